// A draft as a file of puzzles, and back.
//
// A saved file has what `puzzle export` reads, and under `draft` only what that has no place for. So a
// title, a ladder or a clue that is edited in the file shows when it is opened.

import { moveBetween, sameWord, spell, split } from "../letters.js";
import { among, BLANK, MOST, printable, wordsOf } from "./draft.js";

/** The moves that some ladders make, so that a classic sheet states no rule that it does not need. */
function movesIn(ladders, dictionary) {
  const move = (one, other) => moveBetween(split(one, dictionary), split(other, dictionary));
  const moves = ladders.flatMap(({ words }) => words.slice(1).map((word, at) => move(words[at], word)));
  return [...new Set(["change", ...moves.filter(Boolean)])];
}

/**
 * The sheet as a file of puzzles, with the clue that `clueFor` gives for each word.
 *
 * Every ladder is marked as authored, so it prints as the teacher saw it, even if a word or a move
 * is added that makes a shorter one.
 */
export function sheetFile(draft, dictionary, clueFor) {
  const ladders = printable(draft.ladders);
  const clues = ladders.flatMap(({ words }) => words.slice(1)).map((word) => [word, clueFor(word)]);
  return {
    dictionary: dictionary.name,
    title: draft.title.trim() || undefined,
    clued: draft.clued,
    rules: { moves: movesIn(ladders, dictionary) },
    puzzles: ladders.map(({ words, byHand }) => ({
      start: words[0],
      end: words.at(-1),
      steps: words.length - 1,
      solution: words,
      authored: true,
      generated: byHand ? undefined : true,
    })),
    clues: Object.fromEntries(clues.filter(([, clue]) => clue)),
  };
}

/** The whole draft. `open` is the place of the ladder that is being written, and `begun` its first word. */
export function savedFile(draft, dictionary, clueFor, featuring) {
  const { title: _title, clued: _clued, ladders, ...rest } = draft;
  const open = ladders.findIndex((ladder) => ladder.open);
  const begun = ladders[open]?.words.length < 2 ? ladders[open].words : undefined;
  return { ...sheetFile(draft, dictionary, clueFor), featuring, draft: { ...rest, open, begun, language: dictionary.language } };
}

const isText = (value) => typeof value === "string";
const areTexts = (value) => Array.isArray(value) && value.every(isText);
const texts = (value) => (areTexts(value) ? value : []);
const entriesOf = (value, type) => Object.entries(Object(value)).filter(([, each]) => typeof each === type);

/** The file of puzzles in some JSON, or null if it holds none. */
export function parsedFile(text) {
  let file;
  try {
    file = JSON.parse(text);
  } catch {
    return null;
  }
  if (Array.isArray(file)) file = { puzzles: file };
  const isPuzzle = (entry) => texts(entry?.solution).length > 1 || (isText(entry?.start) && isText(entry?.end));
  const isWhole = Array.isArray(file?.puzzles) && file.puzzles.every(isPuzzle);
  return isWhole && (file.puzzles.length > 0 || isText(file.draft?.text)) ? file : null;
}

/** The one of some dictionaries that a file is for, if any. On another server it may have another name. */
export function dictionaryOf(file, dictionaries) {
  const language = file.draft?.language;
  const alike = dictionaries.filter((each) => language && each.language === language);
  const isNamed = ({ name }) => name === file.dictionary;
  return alike.length ? (alike.find(isNamed) ?? alike[0]) : dictionaries.find(isNamed);
}

/** The words of each puzzle that a sheet has room for. `solve` is called for one that has only its ends. */
export async function solutionsIn(file, solve) {
  const solutions = [];
  for (const { solution, start, end } of file.puzzles.slice(0, MOST.ladders)) {
    solutions.push(texts(solution).length > 1 ? solution : await solve(start, end, texts(file.rules?.moves)));
  }
  return solutions;
}

/** The clues of the file's sheet. One for a spelling that is not on the sheet serves those that are. */
function cluesIn(file, words, dictionary) {
  const listed = ({ solution, clues }) =>
    areTexts(solution) && clues?.length === solution.length ? solution.map((word, at) => [word, clues[at]]) : [];
  const rows = [...file.puzzles.flatMap(listed).filter(([, clue]) => isText(clue)), ...entriesOf(file.clues, "string")];
  const isUsed = among(words, dictionary);
  const spellings = (word) => words.filter((each) => sameWord(each, word, dictionary));
  const respelled = rows.flatMap(([word, clue]) => (isUsed(word) ? [] : spellings(word).map((each) => [each, clue])));
  return [...respelled, ...rows].map(([word, clue]) => [spell(word, dictionary), clue]);
}

/** The draft after opening a file. It keeps the clues, and any settings, that the file does not give. */
export function opened(draft, file, solutions, dictionary, builtin) {
  const saved = Object(file.draft);
  const ladders = solutions.map((words, at) => ({ words, byHand: file.puzzles[at].authored === true && !file.puzzles[at].generated }));
  if (areTexts(saved.begun)) ladders.splice(saved.open, 0, { words: saved.begun, byHand: true, open: true });
  else if (Number.isInteger(saved.open) && ladders[saved.open]) ladders[saved.open].open = true;

  const clues = new Map([...Object.entries(draft.clues), ...entriesOf(saved.clues, "string")]);
  // A built-in clue that the file only repeats does not become the teacher's own.
  for (const [word, clue] of cluesIn(file, wordsOf(ladders), dictionary)) {
    if (clue !== (clues.get(word) ?? builtin(word)).trim()) clues.set(word, clue);
  }
  const typed = entriesOf(saved, "string").filter(([name]) => ["text", "next", "count", "steps", "within"].includes(name));
  return {
    ...draft,
    ...BLANK,
    text: texts(file.featuring).join("\n"),
    ...Object.fromEntries(typed),
    struck: Object.fromEntries(entriesOf(saved.struck, "boolean")),
    moves: areTexts(saved.moves) ? saved.moves : draft.moves,
    title: isText(file.title) ? file.title : "",
    clued: typeof file.clued === "boolean" ? file.clued : draft.clued,
    ladders,
    clues: Object.fromEntries(clues),
  };
}
