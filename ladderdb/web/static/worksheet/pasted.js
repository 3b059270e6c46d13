// Reading a list of words as people type or paste it: on lines, with commas or spaces, numbered or with bullets.

import { spell } from "../letters.js";

// "1." and "12)" anywhere, "a)" and "iv." at the start of a line, and the bullet that Word pastes as an o.
const MARKER = /(?<![\p{L}\d])\d+[.)]|^\s*(?:\(?(?:[a-z]|[ivx]+)[.)](?=\s|$)|o\t)/giu;
const BULLET = /^\s*[^\p{L}\d\s]/u;
const BETWEEN = /[\n\t,;|/،؛，、；→>]/u;
const COLON = /[:：]\s*$/u;

function wordsOnLine(line, { allow }) {
  const isLetter = (character) => /[\p{L}\p{M}]/u.test(character) || allow.includes(character);
  const trimmed = (piece) => {
    const characters = [...piece.trim()];
    return characters.slice(characters.findIndex(isLetter), characters.findLastIndex(isLetter) + 1).join("");
  };
  const pieces = line.replace(MARKER, "\n").split(BETWEEN);
  const words = pieces.flatMap((piece) => (allow.includes(" ") ? piece : piece.split(/\s/))).map(trimmed);
  return words.map((word) => word.trim()).filter(Boolean);
}

/**
 * Each line that has words: its `text`, its `words`, and whether it `isHeading`, for having a colon
 * and nothing after it. What stands before a colon and more words counts as a line, and `isLabel`.
 */
function linesIn(text, dictionary) {
  const lines = text.split(/[\n\r\u2028\u2029]/).flatMap((line) => {
    if (COLON.test(line)) return [{ text: line, isHeading: true }];
    const [, label, rest] = line.match(/^(.*?[:：])\s(.*)$/u) ?? [];
    return label ? [{ text: label, isLabel: true }, { text: rest }] : [{ text: line }];
  });
  const read = (line) => ({ ...line, text: line.text.trim(), words: wordsOnLine(line.text, dictionary) });
  return lines.map(read).filter(({ words }) => words.length > 0);
}

/** A test of whether a line may be a heading: it is no list itself, and looks unlike the other `lines`. */
function standsOut(lines) {
  const isItem = ({ text }) => text.search(MARKER) === 0 || BULLET.test(text);
  const signs = [({ text }) => /\s/.test(text), ({ text }) => /\d/.test(text), () => true];
  const telling = signs.filter((has) => lines.filter((line) => !isItem(line) && has(line)).length * 2 <= lines.length);
  if (lines.some(({ words }) => /^\p{Ll}/u.test(words[0]))) telling.push(({ words }) => /^\p{Lu}/u.test(words[0]));
  return (line) => !isItem(line) && !BETWEEN.test(line.text) && telling.some((has) => has(line));
}

/**
 * The `headings` that a list may have, and the `words` of its other lines, once each. Every one has its
 * `text`, and whether it `isStruck` from the list. That is for `struck` to say, under its `key`.
 */
export function readList(text, struck, dictionary) {
  const item = (typed, byDefault = false) => {
    const key = spell(typed, dictionary);
    return { text: typed, key, isStruck: Object.hasOwn(struck, key) ? struck[key] : byDefault };
  };
  const once = (items) => [...new Map(items.map((each) => [each.key, each])).values()];
  const lines = linesIn(text, dictionary);
  const mayBeHeading = standsOut(lines);
  const [headings, words] = [[], []];
  for (const line of lines) {
    const heading = (line.isHeading || line.isLabel || mayBeHeading(line)) && item(line.text, line.isHeading);
    if (heading) headings.push(heading);
    if (!heading.isStruck) words.push(...line.words.map((word) => item(word)));
  }
  return { headings: once(headings), words: once(words) };
}

/** Every word of a text, in order and with any repeats. */
export function wordsIn(text, dictionary) {
  return linesIn(text, dictionary).flatMap(({ words, isHeading }) => (isHeading ? [] : words));
}
