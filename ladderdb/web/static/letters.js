// Words and letters as a dictionary counts them. This mirrors ladderdb/_model/letters.py.
// Intl.Segmenter would not: it joins Indic conjuncts, and knows nothing of a dictionary's `letters`.

import { folded } from "./folding.js";

const LETTER = /.(?:\p{M}|\u200c|\u200d)*/gsu;

/** The letter settings of a dictionary that has none of its own. */
export const PLAIN = { keep_case: false, locale: null, letters: [], fold: "" };

/** The form that the dictionary indexes `text` under. */
export function normalize(text, dictionary) {
  let word = text.trim().replace(/[\u2019\u02bc]/g, "'");
  if (!dictionary.keep_case) {
    if (dictionary.locale) word = word.normalize("NFC").replaceAll("İ", "i").replaceAll("I", "ı");
    word = word.toLowerCase();
  }
  return folded(word.normalize("NFC"), dictionary.fold);
}

export function sameWord(one, other, dictionary) {
  return normalize(one, dictionary) === normalize(other, dictionary);
}

/** `text` as the dictionary would spell it: in its case, but with the accents and all else that it folds. */
export function spell(text, dictionary) {
  return normalize(text, { ...dictionary, fold: "" });
}

/** The one of a word's listed `spellings` that was typed, if any: côte must not turn into côté. */
export function typedSpelling(typed, spellings, dictionary) {
  return spellings.find((spelling) => spell(spelling, dictionary) === spell(typed, dictionary));
}

/** Characters, each with the marks that it carries. */
function singles(text) {
  return text.match(LETTER) ?? [];
}

/** The letters that lengths and moves go by, for a word in any spelling. */
export function split(word, dictionary) {
  return splitNormalized(normalize(word, dictionary), dictionary);
}

export function splitNormalized(word, dictionary) {
  const single = singles(word);
  if (!dictionary.letters.length) return single;
  const longest = Math.max(1, ...dictionary.letters.map((sequence) => sequence.length));
  const letters = [];
  for (let at = 0; at < single.length; ) {
    let size = Math.min(longest, single.length - at);
    while (size > 1 && !dictionary.letters.includes(single.slice(at, at + size).join(""))) size--;
    letters.push(single.slice(at, at + size).join(""));
    at += size;
  }
  return letters;
}

/** The same letters as this spelling writes them: père keeps its è, but œ=oe makes two of œ. */
export function splitAsSpelled(word, dictionary) {
  const letters = split(word, dictionary);
  const written = singles(word).flatMap((single) => {
    const read = singles(folded(single, dictionary.fold));
    return read.length === 1 ? single : read;
  });
  if (written.length !== singles(letters.join("")).length) return letters;
  return letters.map((letter) => written.splice(0, singles(letter).length).join(""));
}

/** The move between two lists of letters, or null. This mirrors `move_between` in ladderdb/_search/moves.py. */
export function moveBetween(one, other) {
  const same = (a, b) => a.length === b.length && a.every((letter, at) => letter === b[at]);
  if (one.length === other.length) {
    const differences = one.filter((letter, at) => letter !== other[at]).length;
    if (differences === 1) return "change";
    return differences > 0 && same(one.toSorted(), other.toSorted()) ? "anagram" : null;
  }
  const [short, long] = one.length < other.length ? [one, other] : [other, one];
  return long.some((_, at) => same(short, long.toSpliced(at, 1))) ? "resize" : null;
}
