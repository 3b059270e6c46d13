// The rules of Solve, as a form that folds away. It offers only what can work with what is set.

import { counted, h, select, show, wordInput } from "./dom.js";
import { CHOICES, EXCLUSIVE, LABELS, label, NO_MOVE, rulesIn } from "./rules.js";

export function rulesForm(dictionary, onchange) {
  const field = (control) => h("label", { class: "field" }, h("span", {}, LABELS[control.name]), control);
  // A field of the type "number" would hide what was typed from `problem`, which says what is wrong.
  const number = (name) => field(wordInput({ name, inputmode: "numeric", placeholder: "any", dir: null }));
  const toggle = (name, value, text) => h("label", { class: "toggle" }, h("input", { type: "checkbox", name, value }), text);
  const costs = [...CHOICES.cost].filter(([cost]) => cost !== "rarity" || dictionary.frequencies);
  const tags = Object.entries(dictionary.tags).map(([tag, words]) => [tag, `${tag} (${counted(words, "word")})`]);
  const summary = h("summary");
  const whyOff = h("p", { class: "aside" });
  const element = h(
    "details",
    { class: "rules", onchange },
    summary,
    h(
      "div",
      { class: "card" },
      h("div", { class: "toggles" }, [...CHOICES.move].map((move) => toggle("move", ...move))),
      field(wordInput({ name: "via", placeholder: "word, word" })),
      field(select({ name: "cost" }, costs)),
      number("steps"),
      number("max_steps"),
      dictionary.frequencies && number("top"),
      tags.length > 0 && field(select({ name: "within" }, [["", "Any word"], ...tags])),
      field(select({ name: "unlisted" }, [...CHOICES.unlisted])),
      h("div", { class: "toggles" }, toggle("include_hidden", "true", LABELS.include_hidden)),
      whyOff,
    ),
  );
  const controls = [...element.querySelectorAll("[name]")];
  const hops = element.querySelector("option[value=alphabet]");
  let [inForce, lettersHop] = [{}, true];

  /** The rules as they stand in the form. */
  function get() {
    const fields = new URLSearchParams();
    for (const { name, value, type, checked } of controls) if (type !== "checkbox" || checked) fields.append(name, value);
    if (!fields.has("move")) fields.append("move", NO_MOVE);
    return rulesIn(fields);
  }

  /** Only the rules that have changed are written, so that one which is being typed stays. */
  function set(rules) {
    for (const control of controls) {
      const [before, now] = [inForce, rules].map((each) => ({ move: ["change"], ...each })[control.name] ?? []);
      if (control.type === "checkbox") control.checked = now.includes(control.value);
      else if (before.join() !== now.join()) control.value = now.join(", ");
    }
    inForce = rules;
    const changed = Object.keys(rules).filter((name) => name !== "avoid").length;
    show(summary, "Rules", changed > 0 && h("span", { class: "badge" }, `${changed} set`));
    switchOff();
  }

  /** What is set is never switched off, or it could not be cleared. */
  function switchOff() {
    const taken = EXCLUSIVE.find((name) => name in inForce);
    const isHopping = inForce.cost?.includes("alphabet") ?? false;
    for (const control of controls) {
      if (EXCLUSIVE.includes(control.name)) control.disabled = Boolean(taken) && !(control.name in inForce);
      if (control.name === "move") control.disabled = isHopping && control.value !== "change" && !control.checked;
    }
    hops.disabled = !isHopping && (!lettersHop || "move" in inForce);
    const others = EXCLUSIVE.filter((name) => name !== taken).map(label).join(" and ");
    show(whyOff, taken && `${others} are off while ${label(taken)} is set.`, isHopping && " So are the other moves.");
    whyOff.hidden = !taken;
  }

  function offerHops(can) {
    lettersHop = can;
    switchOff();
  }

  return { element, get, set, offerHops };
}
