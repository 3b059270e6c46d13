// Explore: a dictionary's size and shape, its longest ladder, and the words around a word.

import { query } from "./address.js";
import { ask, asTyped } from "./api.js";
import { button, counted, figure, form, h, named, once, select, show, wordInput } from "./dom.js";
import { aside, panel, unknownWord } from "./panel.js";
import { tiles, trail } from "./tiles.js";

// Past this, searching every length unasked would spend the server's time on each visit.
const LARGE = 300_000;
const MOST_NEIGHBORS = 200;
const TOTALS = { words: "words", edges: "links", largest_component: "in the largest group", isolated: "with no neighbours" };

export function explore(dictionary, go) {
  const [totals, shape, longest, around] = [h("dl", { class: "totals" }), h("div"), h("div"), h("div", { tabindex: -1 })];
  const panels = { shape: panel(shape), longest: panel(longest), around: panel(around) };
  const anyLength = h("option", { value: "" }, dictionary.words > LARGE ? "Choose a length" : "Any length");
  const length = select({ "aria-label": "Word length", onchange: () => go({ ...shown, length: length.value }) }, []);
  const word = wordInput({ "aria-label": "Word", placeholder: "a word", required: true });
  let shown = {};
  let sample = "";

  const inSolve = (ends) => `?${query({ view: "solve", dict: dictionary.name, ...ends })}`;
  const solveLink = (text, ends) => h("a", { class: "button", href: inSolve(ends) }, text);

  show(length, anyLength);
  panels.shape.fill(async () => {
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
    const opening = (row, each) => {
      const from = each === end ? start : each;
      return h("a", { href: inSolve({ start: from, end }), "aria-label": `Solve ${from} to ${end}` }, row);
    };
    return [
      aside(named(start), " and ", named(end), ` are ${counted(steps, "step")} apart. Click a word to solve from there.`),
      trail(words, dictionary, opening),
      h("p", { class: "links" }, solveLink("Open in Solve", { start, end })),
    ];
  }

  function visit(next) {
    around.focus({ preventScroll: true });
    go({ ...shown, word: next });
  }

  async function neighbors(typed) {
    if (!typed) return aside("Type a word, then wander from one neighbour to the next.");
    const near = (rules) => ask(dictionary, "neighbors", { word: typed, unlisted: "none", ...rules });
    const [found, withHidden, spelled] = await Promise.all([near(), near({ include_hidden: true }), asTyped([typed], dictionary)]);
    found.word = spelled(found.word);
    const all = found.neighbors.length;
    const hidden = withHidden.neighbors.length - all;
    const unshown = hidden > 0 ? `, and ${counted(hidden, "hidden word")} that this page does not show` : "";
    const neighbor = (other) => h("li", {}, button(tiles(other, dictionary, found.word), once(() => visit(other))));
    const cut = all > MOST_NEIGHBORS ? ` Here are the first ${MOST_NEIGHBORS}.` : "";
    return [
      h("p", { class: "aside", role: "status" }, named(found.word), ` has ${counted(all, "neighbour")}${unshown}.${cut}`),
      h("ul", { class: "crowd" }, found.neighbors.slice(0, MOST_NEIGHBORS).map(neighbor)),
      h("p", { class: "links" }, solveLink(["Solve from ", named(found.word)], { start: found.word })),
    ];
  }

  function showNeighbors() {
    const typed = shown.word || sample;
    // What could never be a word is not in the dictionary either.
    const explain = (error) =>
      ["unknown_word", "invalid_input"].includes(error.code) &&
      unknownWord({ word: typed, suggestions: [], ...error }, visit);
    panels.around.fill(() => neighbors(typed), { explain, shown: reveal });
  }

  /** Scroll to the top of the new list, which is above the screen after a tap low in a long one. */
  function reveal() {
    if (document.activeElement === around && around.getBoundingClientRect().top < 0) around.parentElement.scrollIntoView();
  }

  function update(address) {
    const before = shown;
    shown = { length: address.get("length") ?? "", word: address.get("word") ?? "" };
    length.value = shown.length;
    // A word that was typed and not yet looked up stays, unless the address has a new one.
    if (shown.word !== before.word) word.value = shown.word;
    const explain = (error) => ["no_ladder", "invalid_input"].includes(error.code) && unjoined();
    if (shown.length === before.length) panels.longest.retry();
    else panels.longest.fill(() => farthest(shown.length), { explain });
    panels.shape.retry();
    showNeighbors();
  }

  const look = () => go({ ...shown, word: word.value.trim() });
  const lookUp = form({ class: "actions" }, look, word, h("button", {}, "Look"));
  const cards = [card("By length", null, shape), card("Neighbours", lookUp, around), card("Longest ladder", length, longest)];
  const title = h("h1", {}, h("bdi", {}, dictionary.name));
  const element = h("div", { class: "explore" }, title, totals, h("div", { class: "cards" }, cards));
  return { element, update, carried: () => ({ word: word.value.trim() }) };
}

function card(title, control, content) {
  const head = h("div", { class: "card-head" }, h("h2", {}, title), control);
  return h("section", { class: "card", "aria-label": title }, head, content);
}

function unjoined() {
  return aside("No two of these words are joined.");
}

// ---- The figures by word length. The chart is a table, so it can also be read aloud.

const KINDS = [["joined", "In the largest group"], ["apart", "In smaller groups"], ["alone", "No neighbours"]];

function row(length, figures, most) {
  const { words, isolated: alone, largest_component: largest } = figures;
  // Where no two words are joined, the "largest component" is one of the isolated words.
  const joined = largest > 1 ? largest : 0;
  const parts = { joined, apart: words - joined - alone, alone };
  const told = KINDS.map(([kind, label]) => `${label}: ${figure(parts[kind])}`).join(". ");
  const stack = KINDS.map(([kind]) => h("span", { class: kind, "--share": parts[kind] / words }));
  return h(
    "tr",
    {},
    h("th", { scope: "row" }, length),
    h("td", { class: "number" }, figure(words)),
    h("td", {}, h("div", { class: "bar" }, h("span", { class: "words", "--share": words / most }))),
    h("td", {}, h("div", { class: "bar", role: "img", "aria-label": told, title: told }, stack)),
    h("td", { class: "number" }, `${Math.round((100 * joined) / words)}%`),
  );
}

function chart(byLength) {
  const lengths = Object.entries(byLength);
  const most = Math.max(...lengths.map(([, { words }]) => words));
  const heading = (text, colspan) => h("th", { scope: "col", colspan }, text);
  return [
    h(
      "table",
      { class: "chart" },
      h("thead", {}, h("tr", {}, heading("Letters", 1), heading("Words", 2), heading("Connectedness", 2))),
      h("tbody", {}, lengths.map(([length, figures]) => row(length, figures, most))),
    ),
    h("p", { class: "legend" }, KINDS.map(([kind, label]) => h("span", {}, h("i", { class: kind }), label))),
  ];
}
