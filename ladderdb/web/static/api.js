// Calling the server. Addresses are relative, so the page also works under a path prefix.

import { query } from "./address.js";
import { normalize, typedSpelling } from "./letters.js";
import { Refusal } from "./panel.js";

// A connection that hangs must end in an offer to try again.
const PATIENCE_MS = 60_000;

// A reviver for JSON.parse. A count of ladders can be past 2^53, so it then becomes a BigInt.
function exactly(key, value, context) {
  const rounded = key === "count" && value > Number.MAX_SAFE_INTEGER;
  return rounded && context?.source ? BigInt(context.source) : value;
}

/** The server's answer, parsed. Given a `file` of puzzles, this posts it and gives the worksheet's HTML. */
async function request(path, file) {
  const posting = file && { method: "POST", body: JSON.stringify(file), headers: { "content-type": "application/json" } };
  let response, body;
  try {
    response = await fetch(path, { ...posting, signal: AbortSignal.timeout(PATIENCE_MS) });
    const text = await response.text();
    body = file && response.ok ? text : JSON.parse(text, exactly);
  } catch {
    throw new Refusal({ code: "unreachable" });
  }
  // A proxy in front of the server may fail in JSON of its own.
  if (!response.ok) throw new Refusal(body?.error?.code ? body.error : { code: "unreachable" });
  return body;
}

export async function dictionaries() {
  return (await request("api/v1/dictionaries")).dictionaries;
}

const under = (dictionary, route) => `api/v1/dictionaries/${encodeURIComponent(dictionary.name)}/${route}`;

export function ask(dictionary, route, parameters = {}) {
  return request(`${under(dictionary, route)}?${query(parameters)}`);
}

export function sheetOf(dictionary, file) {
  return request(under(dictionary, "puzzle/worksheet"), file);
}

/** The dictionary's entry for a word, or null if it has none. */
export function entryOf(word, dictionary) {
  return ask(dictionary, "lookup", { word }).catch((error) => {
    if (["unknown_word", "invalid_input"].includes(error.code)) return null;
    throw error;
  });
}

/**
 * Answers show each word in its commonest spelling, so one that folds accents gives côté for côte.
 * This gives a function that puts the spellings of the `typed` words back, where those are listed.
 */
export async function asTyped(typed, dictionary) {
  const entries = dictionary.fold ? await Promise.all(typed.map((word) => entryOf(word, dictionary))) : [];
  const spellings = new Map(entries.map((entry, at) => [entry?.word, typedSpelling(typed[at], entry?.spellings ?? [], dictionary)]));
  return (word) => spellings.get(word) ?? word;
}

/** The built-in clues, by normalized word. They are English, so another language has none. */
export async function builtinClues(dictionary) {
  const clues = /^en(_|$)/.test(dictionary.language ?? "en") ? await request("static/clues.json") : {};
  return new Map(Object.entries(clues).map(([word, clue]) => [normalize(word, dictionary), clue]));
}

/** The game's texts in the dictionary's language, or in English. */
export function wordingFor(dictionary) {
  return request(`static/wording.json?${query({ language: dictionary.language })}`);
}
