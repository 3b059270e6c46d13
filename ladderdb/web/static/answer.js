// Solve's answer: the best ladder, beside all the others that are as short.

import { ask } from "./api.js";
import { button, counted, figure, h, once } from "./dom.js";
import { drawing } from "./graph.js";
import { sameWord, split } from "./letters.js";
import { aside } from "./panel.js";
import { EXCLUSIVE } from "./rules.js";
import { ladder } from "./tiles.js";

const MOST_WORDS_DRAWN = 400;

/** Gives the ladder that was `found`, and its `element`. `avoid` is called with a clicked word. */
export async function answer(question, dictionary, avoid) {
  const isShortest = !EXCLUSIVE.some((name) => name in question);
  const [found, graph] = await Promise.all([
    ask(dictionary, "solve", question),
    // The ladder is worth showing even if the graph is too large to send.
    isShortest && ask(dictionary, "solve-graph", question).catch(() => null),
  ]);
  // A ladder by way of a word can pass through one of its own ends.
  const stops = [question.start, question.end, ...(question.via ?? [])];
  const isStop = (word) => stops.some((stop) => sameWord(stop, word, dictionary));
  const avoidable = (row, word) =>
    isStop(word) ? row : button(row, once(() => avoid(word)), { "aria-label": `Avoid ${word}` });
  const size = `${counted(found.steps, "step")}, ${counted(found.words.length, "word")}`;
  const best = h(
    "section",
    {},
    h("div", { role: "status" }, h("h2", {}, size)),
    found.steps < 2 && aside("Nothing lies between."),
    !found.words.every(isStop) && aside("Click a word to avoid it."),
    ladder(found.words, dictionary, avoidable),
  );
  return { found, element: h("div", { class: "columns" }, best, graph && everyWay(graph, found.words, avoid)) };
}

function everyWay(graph, chosen, avoid) {
  const words = graph.levels.flat().length;
  const fits = words <= MOST_WORDS_DRAWN;
  return h(
    "section",
    {},
    h("h2", {}, counted(graph.count, "shortest ladder")),
    aside(`Through ${counted(words, "word")}${fits ? "." : ": too many to draw."}`),
    fits && drawing(graph, chosen, avoid),
  );
}

/** Words that tie at the cut all stay, so "the N commonest" can be far more than N. */
export async function admitted({ start, top, within, include_hidden }, dictionary) {
  const { length } = split(start, dictionary);
  const found = await ask(dictionary, "match", { pattern: "?".repeat(length), top, within, include_hidden });
  const words = `${found.truncated ? "over " : ""}${counted(found.words.length, "word")} of ${counted(length, "letter")}`;
  const tagged = within ? " with that tag" : "";
  return `The ${figure(Number(top))} commonest words, and all that tie with them, admit ${words}${tagged}.`;
}
