// What the game tells a player about the moves, and about a word that it refuses.

import { counted, h, listed, named } from "./dom.js";

const MOVES = {
  change: { order: "change one letter", result: "one letter from" },
  resize: { order: "add or remove a letter", result: "one letter longer or shorter than" },
  anagram: { order: "rearrange the letters", result: "a rearrangement of" },
};

function anyOf(moves, part) {
  return listed(moves.map((move) => MOVES[move][part]), "disjunction");
}

export function task({ start, end }, moves) {
  const how = h("span", { class: "how" }, `At each step, ${anyOf(moves, "order")}.`);
  return ["From ", named(start), " to ", named(end), ". ", how];
}

export function prompt(here, end) {
  return ["From ", named(here), ", towards ", named(end), "."];
}

export function refusal(reason, typed, here, moves) {
  switch (reason) {
    case "unknown_word":
      return [named(typed), " is not in this dictionary."];
    case "avoided":
      return [named(typed), " is not allowed in this puzzle."];
    case "played":
      return [named(typed), " is already on your ladder."];
    case "removed":
      return [named(here), " has left the dictionary. Undo it."];
    default:
      return [named(typed), ` is not ${anyOf(moves, "result")} `, named(here), "."];
  }
}

export function wrongLength(typed, has, needs) {
  return [named(typed), ` has ${counted(has, "letter")}. It needs ${listed(needs.map(String), "disjunction")}.`];
}
