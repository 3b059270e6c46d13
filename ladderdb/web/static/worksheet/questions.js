// What the Worksheet view asks the server.

import { ask } from "../api.js";
import { named } from "../dom.js";
import { normalize, sameWord, typedSpelling } from "../letters.js";
import { among, MOST } from "./draft.js";

const COUNT_WITHOUT_WORDS = 6;
const EVERY_MOVE = ["change", "resize", "anagram"];

/** Something that the teacher asked for cannot be done. `words` say why, as texts and elements. */
export class Cannot extends Error {
  constructor(...words) {
    super();
    this.words = words;
  }
}

/**
 * A typed `word` in its listed spelling. If no sheet can have it, its `fault` is "hidden", or "unlisted"
 * with the words that it is `like`, or "sign" with a `sign` that no word of the dictionary has.
 */
export async function lookUp(typed, dictionary) {
  try {
    const { word, spellings, hidden } = await ask(dictionary, "lookup", { word: typed });
    return { word: typedSpelling(typed, spellings, dictionary) ?? word, fault: hidden && "hidden" };
  } catch (error) {
    if (!["unknown_word", "invalid_input"].includes(error.code)) throw error;
    const signs = normalize(typed, dictionary).match(/[\p{N}\p{P}\p{S}]/gu) ?? [];
    const sign = signs.find((each) => !dictionary.allow.includes(each));
    return sign ? { word: typed, fault: "sign", sign } : { word: typed, fault: "unlisted", like: error.suggestions ?? [] };
  }
}

export async function neighborsOf(word, dictionary) {
  return (await ask(dictionary, "neighbors", { word, move: EVERY_MOVE })).neighbors;
}

/** The neighbours to offer unasked, which leaves out words that may offend even if nobody hid them. */
export async function choicesAfter(word, dictionary, move = EVERY_MOVE) {
  return (await ask(dictionary, "page/choices", { word, move })).words;
}

/** Some words, without any that the dictionary takes for an earlier one. */
function distinct(words, dictionary) {
  return words.filter((word, at) => words.findIndex((each) => sameWord(each, word, dictionary)) === at);
}

/** Up to `count` ladders that feature `words`, or any if there are none, and the words that fit no ladder. */
export async function someLadders(words, count, settings, dictionary) {
  const { steps, within, moves, avoid } = settings;
  const featuring = distinct(words, dictionary);
  let found;
  try {
    found = await ask(dictionary, "puzzle/new", { featuring, count, steps, within, avoid, move: moves });
  } catch (error) {
    if (error.code !== "no_puzzle") throw error;
    if (!error.found || error.found >= count) return { ladders: [], unused: words };
    return someLadders(words, error.found, settings, dictionary);
  }
  // An answer has each word in its commonest spelling, which may not be the teacher's.
  const spellings = new Map(featuring.map((word) => [normalize(word, dictionary), word]));
  const spelled = (word) => spellings.get(normalize(word, dictionary)) ?? word;
  const unused = new Set((found.unused ?? []).map((word) => normalize(word, dictionary)));
  return {
    ladders: found.puzzles.map(({ solution }) => ({ words: solution.map(spelled) })),
    unused: words.filter((word) => unused.has(normalize(word, dictionary))),
  };
}

/** As many ladders as the settings ask for, or else as it takes to have each word once. */
export async function laddersFor(words, settings, dictionary) {
  if (settings.count || !words.length) return someLadders(words, Number(settings.count) || COUNT_WITHOUT_WORDS, settings, dictionary);
  const [ladders, unused] = [[], []];
  let due = words;
  while (due.length) {
    const before = due;
    const found = await someLadders(due, Math.min(due.length, MOST.atOnce), settings, dictionary);
    unused.push(...found.unused);
    due = due.filter((word) => !found.unused.includes(word));
    for (const ladder of found.ladders) {
      const isOnIt = among(ladder.words, dictionary);
      if (due.some(isOnIt)) ladders.push(ladder);
      due = due.filter((word) => !isOnIt(word));
    }
    if (due.length === before.length) break;
  }
  return { ladders, unused };
}

/** The listed spelling of a typed word that may follow `words`. Any of the three moves will do. */
export async function nextWord(words, typed, dictionary) {
  const { word, fault } = await lookUp(typed, dictionary);
  const isThis = (other) => sameWord(other, word, dictionary);
  if (fault) throw new Cannot(named(typed), fault === "hidden" ? " is kept off worksheets, as it may offend." : " is not in the dictionary.");
  if (words.some(isThis)) throw new Cannot(named(typed), " is in this ladder already.");
  if (words.length >= MOST.words) throw new Cannot(`A ladder takes ${MOST.words} words at most.`);
  if (words.length && !(await neighborsOf(words.at(-1), dictionary)).some(isThis)) {
    throw new Cannot(named(typed), " is more than one step from ", named(words.at(-1)), ".");
  }
  return word;
}

/** A function that finds the ladder for a puzzle of which a file has only the ends. */
export function solver(dictionary) {
  return async (start, end, move) => {
    try {
      return (await ask(dictionary, "solve", { start, end, move, unlisted: "none" })).words;
    } catch (error) {
      if (!["no_ladder", "unknown_word", "invalid_input"].includes(error.code)) throw error;
      throw new Cannot("The file was not opened, as its dictionary has no ladder from ", named(start), " to ", named(end), ".");
    }
  };
}
