// A worksheet in the making: what it holds, and how it is kept.
//
// A draft is plain JSON, and holds all that the teacher has typed or chosen. It is never changed in
// place: each action makes a new one, which history.js keeps.
//   text, struck   the pasted list, and which of its words and headings are left out
//   ladders        each has `words`, and may have been written `byHand`, or be `open` for more
//   next           what is typed for the open ladder, and not added yet
//   clues          the teacher's own, by spelling. They outlast the sheet that they were written for.
// The rest are the settings for making ladders, the `title`, and whether the sheet is `clued`.

import { entryOf } from "../api.js";
import { normalize, spell } from "../letters.js";
import { read, remove } from "../storage.js";
import { storedHistory } from "./history.js";

// These mirror ladderdb/web/_limits.py.
export const MOST = { words: 200, ladders: 100, atOnce: 20, title: 200, clue: 300 };

/** The parts of a draft that belong to one sheet, as a new sheet has them. */
export const BLANK = { text: "", struck: {}, ladders: [], next: "", title: "" };

/** `count` is "" for as many ladders as the words need. `within` is a tag, or "" for none. */
function emptyDraft(dictionary) {
  const isClued = Object.hasOwn(dictionary.tags, "clued");
  // Clued ladders add and remove letters as a matter of course, and far more words then fit one.
  const moves = isClued ? ["change", "resize"] : ["change"];
  return { ...BLANK, count: "", steps: "3-6", within: isClued ? "clued" : "", moves, clued: isClued, clues: {} };
}

/** The draft's settings, without a tag that the dictionary no longer has. */
export function settingsOf({ count, steps, within, moves }, dictionary) {
  return { count, steps, moves, within: Object.hasOwn(dictionary.tags, within) ? within : "" };
}

export const wordsOf = (ladders) => ladders.flatMap(({ words }) => words);
export const printable = (ladders) => ladders.filter(({ words }) => words.length > 1);

/** A test of whether a word is one of `words`. Spelling counts here, so côte is not côté. */
export function among(words, dictionary) {
  const spellings = new Set(words.map((word) => spell(word, dictionary)));
  return (word) => spellings.has(spell(word, dictionary));
}

export function ownClue({ clues }, word, dictionary) {
  const spelling = spell(word, dictionary);
  return Object.hasOwn(clues, spelling) ? clues[spelling] : undefined;
}

/** The history of a dictionary's draft. A draft that release 1.2 left becomes its latest step. */
export async function storedDraft(dictionary) {
  const [key, oldKey] = ["drafts", "worksheet"].map((kind) => `ladderdb ${kind} ${location.pathname} ${dictionary.name}`);
  const history = storedHistory(key, emptyDraft(dictionary));
  const old = read(oldKey);
  if (old && history.record(await upgraded(old, dictionary), "opening your earlier draft")) remove(oldKey);
  return history;
}

/** That release kept a clue under its normalized word, for all of the word's spellings. */
async function upgraded(old, dictionary) {
  const draft = { ...emptyDraft(dictionary), ...old };
  const bySpelling = async ([word, clue]) => {
    const listed = (dictionary.fold && (await entryOf(word, dictionary))?.spellings) || [word];
    const used = wordsOf(draft.ladders).filter((each) => normalize(each, dictionary) === word);
    return [...listed, ...used].map((spelling) => [spell(spelling, dictionary), clue]);
  };
  const clues = await Promise.all(Object.entries(draft.clues).map(bySpelling));
  return { ...draft, clues: Object.fromEntries(clues.flat()) };
}
