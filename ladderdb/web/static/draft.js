// A worksheet in the making: what it holds, how it is kept, and how it becomes a file of puzzles.
//
// A draft is plain JSON. Each of its `ladders` has `words`, and may have been written `byHand` or
// still be `open` for more words. `clues` holds the teacher's own, by normalized word.

import { normalize, split } from "./letters.js";
import { difference } from "./tiles.js";

// These mirror ladderdb/web/_limits.py.
export const MOST = { words: 200, ladders: 100, atOnce: 20, title: 200, clue: 300 };

/** `count` is "" for as many ladders as the words need. `within` is a tag, or "" for none. */
export function emptyDraft(dictionary) {
  const isClued = Object.hasOwn(dictionary.tags, "clued");
  // Clued ladders add and remove letters as a matter of course, and far more words then fit one.
  const moves = isClued ? ["change", "resize"] : ["change"];
  const settings = { count: "", steps: "3-6", within: isClued ? "clued" : "", moves };
  return { text: "", ...settings, title: "", clued: isClued, ladders: [], clues: {} };
}

/** The draft in the browser's storage. `changed` is called when another tab has saved it. */
export function storedDraft(dictionary, changed) {
  const key = `ladderdb worksheet ${location.pathname} ${dictionary.name}`;
  addEventListener("storage", (event) => event.key === key && changed());
  return {
    load() {
      const draft = emptyDraft(dictionary);
      try {
        Object.assign(draft, JSON.parse(localStorage.getItem(key)));
      } catch {
        // Storage is switched off, and `save` will report that.
      }
      if (!Object.hasOwn(dictionary.tags, draft.within)) draft.within = "";
      return draft;
    },

    /** Gives false if the browser will not keep it. */
    save(draft) {
      try {
        localStorage.setItem(key, JSON.stringify(draft));
        return true;
      } catch {
        return false;
      }
    },
  };
}

// ---- Pasted words

const HEADING = /^.*[:：]\s*$/gmu;
// "1." and "12)" anywhere, "a)" and "iv." at the start of a line, and the bullet that Word pastes as an o.
const MARKER = /(?<![\p{L}\d])\d+[.)]|^\s*(?:\(?(?:[a-z]|[ivx]+)[.)](?=\s)|o\t)/gimu;
const BETWEEN = /[\n\r\t,;|/،؛，、；→>]/u;

/** The words of a list as people type it: on lines, with commas or spaces, numbered or with bullets. */
export function wordsIn(text, dictionary) {
  const isLetter = (character) => /[\p{L}\p{M}]/u.test(character) || dictionary.allow.includes(character);
  const trimmed = (piece) => {
    const characters = [...piece.trim()];
    return characters.slice(characters.findIndex(isLetter), characters.findLastIndex(isLetter) + 1).join("");
  };
  const pieces = text.replace(HEADING, "").replace(MARKER, "\n").split(BETWEEN);
  const words = pieces.flatMap((piece) => (dictionary.allow.includes(" ") ? piece : piece.split(/\s/))).map(trimmed);
  return words.map((word) => word.trim()).filter(Boolean);
}

// ---- Files of puzzles

/** The moves that some ladders make, so that a classic sheet states no rule that it does not need. */
function movesIn(ladders, dictionary) {
  const moves = new Set(["change"]);
  for (const { words } of ladders) {
    const rungs = words.map((word) => split(word, dictionary));
    for (const [at, after] of rungs.slice(1).entries()) {
      if (after.length !== rungs[at].length) moves.add("resize");
      else if (difference(rungs[at], after).fresh.length > 1) moves.add("anagram");
    }
  }
  return [...moves];
}

export function printable(draft) {
  return draft.ladders.filter(({ words }) => words.length > 1);
}

/**
 * The draft as a file of puzzles, with the clue that `clueFor` gives for each word.
 *
 * Every ladder is marked as authored, so it prints as the teacher saw it, even if a word or a move
 * is added that makes a shorter one.
 */
export function toFile(draft, dictionary, clueFor) {
  const ladders = printable(draft);
  const clues = ladders.flatMap(({ words }) => words.slice(1)).map((word) => [word, clueFor(word)]);
  return {
    dictionary: dictionary.name,
    title: draft.title.trim() || undefined,
    clued: draft.clued,
    featuring: wordsIn(draft.text, dictionary),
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

const isText = (value) => typeof value === "string";
const texts = (value) => (Array.isArray(value) && value.every(isText) ? value : []);

/**
 * The `parts` of a draft that the JSON of a file of puzzles gives, and how many puzzles are
 * `leftOver`; or null if it is no such file. `solve` is called for a puzzle that has only its ends.
 */
export async function fromFile(text, dictionary, solve) {
  let file;
  try {
    file = JSON.parse(text);
  } catch {
    return null;
  }
  if (Array.isArray(file)) file = { puzzles: file };
  const isPuzzle = (entry) => texts(entry?.solution).length > 1 || (isText(entry?.start) && isText(entry?.end));
  if (!Array.isArray(file?.puzzles) || !file.puzzles.length || !file.puzzles.every(isPuzzle)) return null;

  const [ladders, clues] = [[], []];
  for (const entry of file.puzzles.slice(0, MOST.ladders)) {
    const given = texts(entry.solution);
    const words = given.length > 1 ? given : await solve(entry.start, entry.end, texts(file.rules?.moves));
    ladders.push({ words, byHand: entry.authored === true && !entry.generated });
    if (entry.clues?.length === given.length) clues.push(...given.map((word, at) => [word, entry.clues[at]]));
  }
  clues.push(...Object.entries(file.clues ?? {}));
  const own = clues.filter(([, clue]) => isText(clue)).map(([word, clue]) => [normalize(word, dictionary), clue]);
  return {
    parts: {
      text: texts(file.featuring).join("\n"),
      title: isText(file.title) ? file.title : "",
      ...(typeof file.clued === "boolean" && { clued: file.clued }),
      ladders,
      clues: Object.fromEntries(own),
    },
    leftOver: file.puzzles.length - ladders.length,
  };
}
