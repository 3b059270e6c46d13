// Solve: two words in; their best ladder out, beside all the others that are as short.

import { ask } from "./api.js";
import { button, counted, form, h, named, show, wordInput } from "./dom.js";
import { drawing } from "./graph.js";
import { chips, notice, panel, suggestions, trouble, unknownWord } from "./panel.js";
import { rulesForm, rulesIn } from "./rules.js";
import { ladder } from "./tiles.js";

const MOST_WORDS_DRAWN = 400;
const EXAMPLES = [["cold", "warm"], ["head", "tail"], ["sleep", "dream"], ["flour", "bread"]];
const NO_LADDER = {
  different_lengths: "The two words differ in length.",
  disconnected: "No chain of words in this dictionary joins them.",
  rules: "There is one, but your rules bar it.",
};

export function solve(dictionary, go) {
  const start = wordInput({ name: "start", required: true, "aria-label": "First word" });
  const end = wordInput({ name: "end", required: true, "aria-label": "Last word" });
  const rules = rulesForm(dictionary, () => start.value && end.value && submit());
  const avoided = h("p", { class: "chips avoided" });
  const result = h("div", { class: "result", tabindex: -1 });
  const fill = panel(result);
  let asked = {};

  const entry = form(
    { class: "ask" },
    submit,
    h(
      "div",
      { class: "sentence" },
      h("label", {}, "From", start),
      h("label", {}, "to", end),
      h("button", { class: "primary" }, "Solve"),
    ),
    rules.element,
  );

  function submit() {
    const ends = { start: start.value.trim(), end: end.value.trim() };
    // What was avoided on the way between two other words would only be a surprise.
    const avoid = ends.start === asked.start && ends.end === asked.end ? asked.avoid : [];
    go({ ...ends, ...rulesIn(new FormData(entry)), avoid });
  }

  /** The button that was pressed is about to go, so the keyboard needs somewhere to be. */
  function amend(changes) {
    result.focus({ preventScroll: true });
    go({ ...asked, ...changes });
  }

  const avoid = (word) => amend({ avoid: [...asked.avoid, word] });
  const allow = (word) => amend({ avoid: asked.avoid.filter((each) => each !== word) });

  async function answer(question) {
    const isShortest = !(question.via || question.cost || question.steps);
    const [found, graph] = await Promise.all([
      ask(dictionary, "solve", question),
      // The ladder is worth showing even if the graph is too large to send.
      isShortest && ask(dictionary, "solve-graph", question).catch(() => null),
    ]);
    const avoidable = (row, word) =>
      question.via?.includes(word) ? row : button(row, () => avoid(word), { "aria-label": `Avoid ${word}` });
    const size = `${counted(found.steps, "step")}, ${counted(found.words.length, "word")}`;
    const best = h(
      "section",
      {},
      h("h2", { role: "status" }, size),
      h("p", { class: "aside" }, found.steps > 1 ? "Click a word to avoid it." : "Nothing lies between."),
      ladder(found.words, dictionary, avoidable),
    );
    return [
      await Promise.all(found.unlisted.map(unlistedNote)),
      h("div", { class: "columns" }, best, graph && everyWay(graph, found.words)),
    ];
  }

  function everyWay(graph, chosen) {
    const words = graph.levels.flat().length;
    const fits = words <= MOST_WORDS_DRAWN;
    return h(
      "section",
      {},
      h("h2", {}, counted(graph.count, "shortest ladder")),
      h("p", { class: "aside" }, `Through ${counted(words, "word")}${fits ? "." : ": too many to draw."}`),
      fits && drawing(graph, chosen, avoid),
    );
  }

  /** An unlisted end is allowed, but it is more often a slip of the finger. */
  async function unlistedNote(word) {
    const error = await ask(dictionary, "lookup", { word }).catch((refusal) => refusal);
    if (error.code !== "unknown_word") return null;
    return h(
      "div",
      { class: "note" },
      h("p", {}, named(word), " is not in this dictionary."),
      suggestions(error.suggestions, (better) => correct(word, better)),
    );
  }

  function correct(wrong, better) {
    // The server reports a word in the dictionary's spelling, which may not be as it was typed.
    const isWrong = (typed) => typed.localeCompare(wrong, undefined, { sensitivity: "accent" }) === 0;
    if (asked.via?.some(isWrong)) amend({ via: asked.via.map((word) => (isWrong(word) ? better : word)) });
    else amend(isWrong(asked.start) ? { start: better } : { end: better });
  }

  function explain(error) {
    if (error.code === "unknown_word") return unknownWord(error, (better) => correct(error.word, better));
    if (error.code !== "no_ladder") return trouble(error);
    const resize = () => amend({ move: [...(asked.move ?? ["change"]), "resize"] });
    const more = h("div");
    // The rules let a mistyped end through, and then it only shows as a dead end.
    Promise.all([asked.start, asked.end].map(unlistedNote)).then((notes) => show(more, notes));
    const cure = error.reason === "different_lengths" && button("Allow adding and removing letters", resize);
    const title = ["No ladder from ", named(asked.start), " to ", named(asked.end)];
    return notice(title, h("p", {}, NO_LADDER[error.reason]), more, cure);
  }

  /** Classic pairs where the dictionary has them, and otherwise pairs of its own. */
  async function examples() {
    const counts = await Promise.all(
      EXAMPLES.map(([start, end]) => ask(dictionary, "count", { start, end, unlisted: "none" }).catch(() => ({}))),
    );
    const classics = counts.filter(({ count }) => count);
    if (classics.length) return classics;
    return (await ask(dictionary, "puzzle/new", { steps: "3-6", count: 3, seed: "examples", timeout: 1 })).puzzles;
  }

  async function welcome() {
    const pairs = await examples().catch(() => []);
    const example = ({ start, end }) =>
      button([named(start), " to ", named(end)], () => amend({ start, end }), { class: "chip" });
    const sample = pairs.length && (await ask(dictionary, "solve", { start: pairs[0].start, end: pairs[0].end }));
    return h(
      "div",
      { class: "welcome" },
      h("p", {}, "Turn one word into another, a letter at a time, with a real word on every rung."),
      pairs.length > 0 && [h("p", { class: "chips" }, "Try ", pairs.map(example)), ladder(sample.words, dictionary)],
    );
  }

  function update(address) {
    const given = rulesIn(address);
    asked = { start: address.get("start") ?? "", end: address.get("end") ?? "", ...given, avoid: address.getAll("avoid") };
    [start.value, end.value] = [asked.start, asked.end];
    rules.set(given);
    const undo = chips(asked.avoid, allow);
    undo.forEach((chip) => (chip.ariaLabel = `Allow ${chip.textContent} again`));
    show(avoided, undo.length > 0 && ["Avoiding ", undo]);
    fill(() => (asked.start && asked.end ? answer(asked) : welcome()), explain);
  }

  return { element: h("div", {}, h("h1", { class: "unseen" }, "Solve"), entry, avoided, result), update };
}
