// Why Solve found no ladder, in the words of its form, with a button for each cure.

import { ask } from "./api.js";
import { button, counted, h, listed, named, once } from "./dom.js";
import { split } from "./letters.js";
import { notice } from "./panel.js";
import { LABELS, label } from "./rules.js";

const HIDDEN =
  "Hidden words, such as slurs and obscenities, are in the dictionary but are not offered unless you allow them.";

/** A button that takes a rule away. */
export function clearing(name, amend) {
  return button(name === "avoid" ? "Stop avoiding" : `Clear ${label(name)}`, once(() => amend({ [name]: [] })));
}

async function exactSteps(asked, dictionary) {
  const { steps, ...question } = asked;
  const none = `None has exactly ${counted(Number(steps), "step")}, as ${label("steps")} asks.`;
  const shortest = await ask(dictionary, "count", question).catch(() => null);
  return shortest?.count ? `${none} The shortest has ${shortest.steps}.` : none;
}

async function blockedBy(names, asked, dictionary) {
  if (names.includes("steps") && Number(asked.steps) > Number(asked.max_steps)) {
    return [`${label("steps")} is more than ${label("max_steps")} allows.`];
  }
  const rules = names.filter((name) => name in LABELS && name !== "steps" && name !== "include_hidden");
  const barring = rules.map((name) => (name === "avoid" ? "the words that you avoid" : label(name)));
  return [
    names.includes("steps") && (await exactSteps(asked, dictionary)),
    rules.length > 0 && `Every ladder is ruled out by ${listed(barring)}.`,
    names.includes("include_hidden") && `${rules.length ? "Each also" : "Every ladder"} uses a hidden word. ${HIDDEN}`,
  ].filter(Boolean);
}

/** `more` is anything else to say, and `amend` asks again with some changes. */
export async function noLadder(error, { asked, dictionary, amend, more }) {
  const [from, to] = error.leg ?? [asked.start, asked.end];
  const blocked = error.blocked_by ?? [];
  const cures = blocked.filter((name) => name in asked && name !== "include_hidden").map((name) => clearing(name, amend));
  const cure = (text, changes) => cures.push(button(text, once(() => amend(changes))));
  let reasons = ["No chain of words in this dictionary joins them."];
  if (error.reason === "rules") reasons = await blockedBy(blocked, asked, dictionary);
  if (error.reason === "different_lengths") {
    const [one, other] = [from, to].map((word) => counted(split(word, dictionary).length, "letter"));
    reasons = [[named(from), ` has ${one}, and `, named(to), ` has ${other}.`]];
    const cost = asked.cost?.filter((each) => each !== "alphabet");
    cure("Allow adding and removing letters", { move: [...(asked.move ?? ["change"]), "resize"], cost });
  }
  if (blocked.includes("include_hidden")) cure(LABELS.include_hidden, { include_hidden: "true" });
  if (asked.via) {
    const route = [named(asked.start), " to ", named(asked.end), " through ", named(asked.via.join(", "))];
    reasons.push([`${label("via")} asks for a ladder from `, route, "."]);
    cures.unshift(clearing("via", amend));
  }
  const title = ["No ladder from ", named(from), " to ", named(to)];
  return notice(title, reasons.map((reason) => h("p", {}, reason)), more, h("div", { class: "actions" }, cures));
}
