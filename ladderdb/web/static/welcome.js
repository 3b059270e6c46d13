// What Solve shows before it is asked anything: some pairs to try, and one of them solved.

import { ask } from "./api.js";
import { button, h, named, once } from "./dom.js";
import { ladder } from "./tiles.js";

const CLASSICS = [["cold", "warm"], ["head", "tail"], ["sleep", "dream"], ["flour", "bread"]];

/** Classic pairs where the dictionary has them, and otherwise pairs of its own. */
async function examples(dictionary) {
  const counts = await Promise.all(
    CLASSICS.map(([start, end]) => ask(dictionary, "count", { start, end, unlisted: "none" }).catch(() => ({}))),
  );
  const classics = counts.filter(({ count }) => count);
  if (classics.length) return classics;
  return (await ask(dictionary, "puzzle/new", { steps: "2-6", count: 3, seed: "examples", timeout: 1 })).puzzles;
}

/** Gives the `element`, and the `sample` ladder in it, if there is one. */
export async function welcome(dictionary, choose) {
  const pairs = await examples(dictionary).catch(() => []);
  const example = ({ start, end }) =>
    button([named(start), " to ", named(end)], once(() => choose({ start, end })), { class: "chip" });
  const sample = pairs.length > 0 && (await ask(dictionary, "solve", { start: pairs[0].start, end: pairs[0].end }));
  const element = h(
    "div",
    { class: "welcome" },
    h("p", {}, "Turn one word into another, a letter at a time, with a real word on every rung."),
    sample && [h("p", { class: "chips" }, "Try ", pairs.map(example)), ladder(sample.words, dictionary)],
  );
  return { element, sample };
}
