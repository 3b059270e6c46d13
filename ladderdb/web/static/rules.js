// The rules of Solve, as a form that folds away. Its fields are named as the API's parameters.

import { h, select, show, wordInput } from "./dom.js";

const MOVES = [["change", "Change a letter"], ["resize", "Add or remove one"], ["anagram", "Rearrange"]];
const UNLISTED = [["", "The first"], ["both", "Either"], ["none", "Neither"]];
const LISTS = ["move", "via"];
const SINGLES = ["top", "cost", "steps", "max_steps", "unlisted", "include_hidden"];

/** The rules in an address or a form, without those that are left empty. */
export function rulesIn(fields) {
  const rules = {};
  for (const name of LISTS) rules[name] = fields.getAll(name).flatMap((it) => it.split(",")).map((it) => it.trim());
  for (const name of SINGLES) rules[name] = [fields.get(name)];
  if (rules.move.join() === "change") rules.move = [];
  const given = Object.entries(rules).map(([name, values]) => [name, values.filter(Boolean)]);
  return Object.fromEntries(given.filter(([, values]) => values.length));
}

export function rulesForm(dictionary, onchange) {
  const field = (label, control) => h("label", { class: "field" }, h("span", {}, label), control);
  const number = (name, min) => h("input", { type: "number", name, min, placeholder: "any" });
  const toggle = (name, value, label) =>
    h("label", { class: "toggle" }, h("input", { type: "checkbox", name, value }), label);
  const costs = [
    ["", "Fewest steps"],
    ...(dictionary.frequencies ? [["rarity", "Everyday words"]] : []),
    ["alphabet", "Small alphabet hops"],
  ];
  const summary = h("summary");
  const element = h(
    "details",
    { class: "rules", onchange },
    summary,
    h(
      "div",
      { class: "card" },
      h("div", { class: "toggles" }, MOVES.map((move) => toggle("move", ...move))),
      field("By way of", wordInput({ name: "via", placeholder: "word, word" })),
      field("Prefer", select({ name: "cost" }, costs)),
      field("Ends that may be unlisted", select({ name: "unlisted" }, UNLISTED)),
      field("Exact steps", number("steps", 0)),
      field("Most steps", number("max_steps", 0)),
      dictionary.frequencies && field("Only the N commonest words", number("top", 1)),
      h("div", { class: "toggles" }, toggle("include_hidden", "true", "Allow hidden words")),
    ),
  );

  function set(rules) {
    const values = { move: ["change"], ...rules };
    for (const control of element.querySelectorAll("[name]")) {
      const given = values[control.name] ?? [];
      if (control.type === "checkbox") control.checked = given.includes(control.value);
      else control.value = given.join(", ");
    }
    const changed = Object.keys(rules).length;
    show(summary, "Rules", changed > 0 && h("span", { class: "badge" }, `${changed} set`));
  }

  return { element, set };
}
