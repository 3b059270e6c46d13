// Words as letter tiles, and ladders of them.

import { h } from "./dom.js";
import { split, splitAsSpelled } from "./letters.js";

/** What one move did: the places of the `fresh` letters, or the `gap` where one was taken out. */
export function difference(before, after) {
  const differing = [...after.keys()].filter((at) => after[at] !== before[at]);
  if (after.length < before.length) return { fresh: [], gap: differing[0] ?? after.length };
  return { fresh: after.length > before.length ? differing.slice(0, 1) : differing };
}

/** A word, with what has changed since the word `before` marked. */
export function tiles(word, dictionary, before) {
  const { fresh, gap } = difference(split(before ?? word, dictionary), split(word, dictionary));
  const row = splitAsSpelled(word, dictionary).map((letter, at) =>
    h("span", { class: `tile${fresh.includes(at) ? " fresh" : ""}${letter.length > 1 ? " wide" : ""}` }, letter),
  );
  if (gap !== undefined) row.splice(gap, 0, h("span", { class: "gap" }));
  return h("span", { class: "tiles", dir: "auto", translate: "no", role: "img", "aria-label": word }, row);
}

export function rung(content, attributes = {}) {
  return h("li", attributes, content);
}

function widest(words, dictionary) {
  return Math.max(...words.map((word) => split(word, dictionary).length));
}

/** Rails around some rungs. The tiles shrink until the longest of `words` fits. */
export function rails(words, dictionary, rungs) {
  return h("div", { class: "wall", "--letters": widest(words, dictionary) }, h("ol", { class: "ladder" }, rungs));
}

/** `wrap` may put something around the tiles of each word between the two ends. */
export function ladder(words, dictionary, wrap = (row) => row) {
  const rungs = words.map((word, at) => {
    const row = tiles(word, dictionary, words[at - 1]);
    const isEnd = at === 0 || at === words.length - 1;
    return rung(isEnd ? row : wrap(row, word), { class: isEnd && "end", "--at": at });
  });
  return rails(words, dictionary, rungs);
}

/** A ladder too long to stand up: its words are numbered, and run down columns. */
export function trail(words, dictionary, wrap = (row) => row) {
  const rungs = words.map((word, at) => rung(wrap(tiles(word, dictionary, words[at - 1]), word), { "data-step": at }));
  return h("ol", { class: "trail", "--letters": widest(words, dictionary) }, rungs);
}
