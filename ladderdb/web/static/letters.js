// Words and letters as a dictionary counts them. This mirrors ladderdb/_model/letters.py.
// Intl.Segmenter would not: it joins Indic conjuncts, and knows nothing of a dictionary's `letters`.

import { folded } from "./folding.js";

const LETTER = /.(?:\p{M}|\u200c|\u200d)*/gsu;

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

/** The one of a word's listed `spellings` that was typed, if any: côte must not turn into côté. */
export function typedSpelling(typed, spellings, dictionary) {
  return spellings.find((spelling) => sameWord(spelling, typed, { ...dictionary, fold: "" }));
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
