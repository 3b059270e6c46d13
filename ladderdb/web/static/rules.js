// The rules of Solve: their names, which are the API's, their labels, and which cannot work.

import { counted, field, figure, h, listed, select, show, wordInput } from "./dom.js";
import { split } from "./letters.js";

export const LABELS = {
  move: "Moves",
  via: "By way of",
  cost: "Prefer",
  unlisted: "Ends that may be unlisted",
  steps: "Exact steps",
  max_steps: "Most steps",
  top: "Only the N commonest words",
  within: "Only words tagged",
  include_hidden: "Allow hidden words",
  avoid: "Avoiding",
};
const CHOICES = {
  move: new Map([["change", "Change a letter"], ["resize", "Add or remove one"], ["anagram", "Rearrange"]]),
  cost: new Map([["", "Fewest steps"], ["rarity", "Everyday words"], ["alphabet", "Small alphabet hops"]]),
  unlisted: new Map([["", "The first"], ["both", "Either"], ["none", "Neither"]]),
};
// An address without `move` means the usual move, so having none needs a name.
const NO_MOVE = "none";
// The server takes one of these at a time.
export const EXCLUSIVE = ["via", "cost", "steps"];

// These mirror ladderdb/web/_limits.py.
const MOST_WORDS = { via: 10, avoid: 200 };
const RANGES = {
  steps: { least: 0, most: 1000 },
  max_steps: { least: 0, most: 999_999_999 },
  top: { least: 1, most: 999_999_999 },
};

const DEFAULTS = { move: "change", cost: "steps", unlisted: "start", include_hidden: "false" };

const IN_THOUSANDS = /^\d{1,3}([,.'’\s])\d{3}(\1\d{3})*$/;

/** What was typed for a rule, as the server takes it: "5,000" is 5000, and "gold bold" two words. */
function valuesOf(name, text, dictionary) {
  if (name in RANGES) {
    const number = text.normalize("NFKC").trim();
    return IN_THOUSANDS.test(number) ? number.replace(/\D/g, "") : number;
  }
  if (name !== "move" && name !== "via") return text;
  return text.split(dictionary.allow.includes(" ") ? /[,;،，、]/ : /[,;،，、\s]/);
}

/** The rules in an address or a form, each a list of texts, without those that are left empty. */
export function rulesIn(fields, dictionary) {
  const rules = {};
  for (const name of Object.keys(LABELS)) {
    const texts = fields.getAll(name).flatMap((text) => valuesOf(name, text, dictionary));
    const values = texts.map((text) => text.trim()).filter(Boolean);
    if (values.length && values.join() !== DEFAULTS[name]) rules[name] = values;
  }
  return rules;
}

export function label(name) {
  return `“${LABELS[name]}”`;
}

/** A message of the server's, with the labels of the form where it names a parameter. */
export function relabelled(message) {
  // Without its value, a name such as `steps` cannot be told from the English word.
  const parameter = /\b([a-z_]+)=\w+|\b[a-z]+_[a-z]+\b/g;
  return message.replace(parameter, (found, name = found) => (Object.hasOwn(LABELS, name) ? label(name) : found));
}

/** A rule as the form shows it, such as "Most steps: 3". */
export function inWords(name, values) {
  if (name === "include_hidden") return LABELS[name];
  return `${LABELS[name]}: ${values.map((value) => CHOICES[name]?.get(value) ?? value).join(", ")}`;
}

/** A move as the form names it, in quotes. */
export function moveLabel(move) {
  return `“${CHOICES.move.get(move)}”`;
}

/** Whether "Small alphabet hops" can work between two words: it measures only the letters a to z. */
export function canHop(words, dictionary) {
  const [start, end] = words.map((word) => split(word, dictionary));
  const isPlain = (letter) => letter === undefined || /^[a-z]$/.test(letter);
  return start.every((letter, at) => letter === end[at] || (isPlain(letter) && isPlain(end[at])));
}

function problemWith(name, values, dictionary) {
  const [value] = values;
  if (name in RANGES) {
    const { least, most } = RANGES[name];
    if (!/^\d+$/.test(value) || value < least) return `${label(name)} takes a whole number, ${least} or more.`;
    if (value > most) return `${label(name)} can be ${figure(most)} at most.`;
  }
  if (name === "move" && value === NO_MOVE) return "Tick at least one kind of move.";
  if (name in CHOICES && !values.every((each) => CHOICES[name].has(each))) return `${label(name)} has no such choice.`;
  if (values.length > MOST_WORDS[name]) return `${label(name)} takes ${MOST_WORDS[name]} words at most.`;
  if ((name === "top" || (name === "cost" && value === "rarity")) && !dictionary.frequencies) {
    return `${label(name)} needs to know how common words are, and this dictionary does not.`;
  }
  if (name === "within" && !Object.hasOwn(dictionary.tags, value)) return `This dictionary has no tag “${value}”.`;
  return null;
}

/** Why these rules cannot be sent: the `names` of those at fault, and a `text`. Else null. */
export function problem(rules, ends, dictionary) {
  for (const [name, values] of Object.entries(rules)) {
    const text = problemWith(name, values, dictionary);
    if (text) return { names: [name], text };
  }
  const rivals = EXCLUSIVE.filter((name) => name in rules);
  if (rivals.length > 1) return { names: rivals, text: `${listed(rivals.map(label))} do not work together. Keep one.` };
  if (rules.cost?.includes("alphabet")) {
    const hops = `“${CHOICES.cost.get("alphabet")}”`;
    if (rules.move) return { names: ["cost", "move"], text: `${hops} works only with “Change a letter” alone.` };
    if (!canHop(ends, dictionary)) return { names: ["cost"], text: `${hops} works only on the letters a to z.` };
  }
  return null;
}

/** The rules as a form that folds away. It offers only what can work with what is set. */
export function rulesForm(dictionary, onchange) {
  const labelled = (control) => field(LABELS[control.name], control);
  // A field of the type "number" would hide what was typed from `problem`, which says what is wrong.
  const number = (name) => labelled(wordInput({ name, inputmode: "numeric", placeholder: "any", dir: null }));
  const toggle = (name, value, text) => h("label", { class: "toggle" }, h("input", { type: "checkbox", name, value }), text);
  const costs = [...CHOICES.cost].filter(([cost]) => cost !== "rarity" || dictionary.frequencies);
  const tags = Object.entries(dictionary.tags).map(([tag, words]) => [tag, `${tag} (${counted(words, "word")})`]);
  const summary = h("summary");
  const whyOff = h("p", { class: "aside" });
  const element = h(
    "details",
    { class: "rules", onchange, oninput: switchOff },
    summary,
    h(
      "div",
      { class: "card" },
      h("div", { class: "toggles" }, [...CHOICES.move].map((move) => toggle("move", ...move))),
      labelled(wordInput({ name: "via", placeholder: "word, word" })),
      labelled(select({ name: "cost" }, costs)),
      number("steps"),
      number("max_steps"),
      dictionary.frequencies && number("top"),
      tags.length > 0 && labelled(select({ name: "within" }, [["", "Any word"], ...tags])),
      labelled(select({ name: "unlisted" }, [...CHOICES.unlisted])),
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
    return rulesIn(fields, dictionary);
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

  /**
   * Disable what cannot work with the rest of the form. What is set stays on, so that it can be
   * cleared. This is done at each keystroke, or Tab would move to a control that is about to go off.
   */
  function switchOff() {
    const typed = get();
    const taken = EXCLUSIVE.find((name) => name in typed);
    const isHopping = typed.cost?.includes("alphabet") ?? false;
    for (const control of controls) {
      if (EXCLUSIVE.includes(control.name)) control.disabled = Boolean(taken) && !(control.name in typed);
      if (control.name === "move") control.disabled = isHopping && control.value !== "change" && !control.checked;
    }
    hops.disabled = !isHopping && (!lettersHop || "move" in typed);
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
