// The rules of Solve: their names, which are the API's, their labels, and which cannot work.

import { figure, listed } from "./dom.js";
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
export const CHOICES = {
  move: new Map([["change", "Change a letter"], ["resize", "Add or remove one"], ["anagram", "Rearrange"]]),
  cost: new Map([["", "Fewest steps"], ["rarity", "Everyday words"], ["alphabet", "Small alphabet hops"]]),
  unlisted: new Map([["", "The first"], ["both", "Either"], ["none", "Neither"]]),
};
// An address without `move` means the usual move, so having none needs a name.
export const NO_MOVE = "none";
// The server takes one of these at a time.
export const EXCLUSIVE = ["via", "cost", "steps"];

// These mirror ladderdb/web/_limits.py.
const MOST_WORDS = { via: 10, avoid: 200 };
const RANGES = {
  steps: { least: 0, most: 1000 },
  max_steps: { least: 0, most: 999_999_999 },
  top: { least: 1, most: 999_999_999 },
};

const LISTS = ["move", "via"];
const DEFAULTS = { move: "change", cost: "steps", unlisted: "start", include_hidden: "false" };

/** The rules in an address or a form, each a list of texts, without those that are left empty. */
export function rulesIn(fields) {
  const rules = {};
  for (const name of Object.keys(LABELS)) {
    const texts = fields.getAll(name).flatMap((text) => (LISTS.includes(name) ? text.split(/[,،，、]/) : text));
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

/** Hops are measured along a to z. */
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
