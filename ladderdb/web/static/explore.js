// Explore: a dictionary's size and shape, its longest ladder, and the words around a word.

import { ask } from "./api.js";
import { chart } from "./charts.js";
import { button, counted, figure, form, h, named, select, show, wordInput } from "./dom.js";
import { panel, trouble, unknownWord } from "./panel.js";
import { tiles, trail } from "./tiles.js";

// Past this, searching every length unasked would spend the server's time on each visit.
const LARGE = 300_000;
const MOST_NEIGHBORS = 200;
const TOTALS = { words: "words", edges: "links", largest_component: "in the largest group", isolated: "with no neighbours" };

export function explore(dictionary, go) {
  const [totals, shape, longest, around] = [h("dl", { class: "totals" }), h("div"), h("div"), h("div", { tabindex: -1 })];
  const [fillLongest, fillAround] = [panel(longest), panel(around)];
  const anyLength = h("option", { value: "" }, dictionary.words > LARGE ? "Choose a length" : "Any length");
  const length = select({ "aria-label": "Word length", onchange: () => go({ ...shown, length: length.value }) }, []);
  const word = wordInput({ "aria-label": "Word", placeholder: "a word", required: true });
  let shown = {};
  let sample = "";

  show(length, anyLength);
  panel(shape)(async () => {
    const stats = await ask(dictionary, "stats");
    const total = ([key, label]) => h("div", {}, h("dt", {}, label), h("dd", {}, figure(stats[key])));
    show(totals, Object.entries(TOTALS).map(total));
    const linked = Object.keys(stats.by_length).filter((n) => stats.by_length[n].edges);
    show(length, anyLength, linked.map((n) => h("option", { value: n }, counted(n, "letter")))).value = shown.length;
    return stats.words ? chart(stats.by_length) : aside("This dictionary is empty.");
  });

  async function farthest(letters) {
    if (!letters && dictionary.words > LARGE) return aside("This dictionary is large, so take one length at a time.");
    const { start, end, steps, words } = await ask(dictionary, "graph/longest", { length: letters });
    if (!steps) return unjoined();
    // Until the reader names a word, one from this ladder is a better start than an empty card.
    sample ||= words[steps >> 1];
    if (!shown.word) showNeighbors();
    return [aside(named(start), " and ", named(end), ` are ${counted(steps, "step")} apart.`), trail(words, dictionary)];
  }

  function visit(next) {
    around.focus({ preventScroll: true });
    go({ ...shown, word: next });
  }

  async function neighbors(typed) {
    if (!typed) return aside("Type a word, then wander from one neighbour to the next.");
    const found = await ask(dictionary, "neighbors", { word: typed, unlisted: "none" });
    const all = found.neighbors.length;
    const neighbor = (other) => h("li", {}, button(tiles(other, dictionary, found.word), () => visit(other)));
    const cut = all > MOST_NEIGHBORS ? ` Here are the first ${MOST_NEIGHBORS}.` : "";
    return [
      h("p", { class: "aside", role: "status" }, named(found.word), ` has ${counted(all, "neighbour")}.${cut}`),
      h("ul", { class: "crowd" }, found.neighbors.slice(0, MOST_NEIGHBORS).map(neighbor)),
    ];
  }

  function showNeighbors() {
    fillAround(
      () => neighbors(shown.word || sample),
      (error) => (error.code === "unknown_word" ? unknownWord(error, visit) : trouble(error)),
    );
  }

  function update(address) {
    const before = shown;
    shown = { length: address.get("length") ?? "", word: address.get("word") ?? "" };
    [length.value, word.value] = [shown.length, shown.word];
    if (shown.length !== before.length) {
      fillLongest(() => farthest(shown.length), (error) => (error.code === "no_ladder" ? unjoined() : trouble(error)));
    }
    showNeighbors();
  }

  const look = () => go({ ...shown, word: word.value.trim() });
  const lookUp = form({ class: "actions" }, look, word, h("button", {}, "Look"));
  const cards = [card("By length", null, shape), card("Neighbours", lookUp, around), card("Longest ladder", length, longest)];
  const element = h("div", { class: "explore" }, h("h1", {}, h("bdi", {}, dictionary.name)), totals, h("div", { class: "cards" }, cards));
  return { element, update };
}

function card(title, control, content) {
  return h("section", { class: "card", "aria-label": title }, h("div", { class: "card-head" }, h("h2", {}, title), control), content);
}

function aside(...words) {
  return h("p", { class: "aside" }, words);
}

function unjoined() {
  return aside("No two of these words are joined.");
}
