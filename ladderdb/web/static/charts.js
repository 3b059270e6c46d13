// A dictionary's figures by word length. The chart is a table, so it can also be read aloud.

import { figure, h } from "./dom.js";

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

export function chart(byLength) {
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
