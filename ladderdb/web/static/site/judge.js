// The judge that needs no server. game.js says what a judge is.

import { normalize, split } from "../letters.js";
import { moveBetween } from "../moves.js";

export function siteJudge({ words, dictionary, rules }) {
  const hint = hinter(words, dictionary, rules);

  return {
    /** This mirrors `first_fault` in ladderdb/_puzzles/play.py. */
    step(here, typed) {
      const word = normalize(typed, dictionary);
      if (!words.has(normalize(here, dictionary))) return { reason: "removed" };
      if (!words.has(word)) return { reason: "unknown_word" };
      if (rules.avoid.includes(word)) return { reason: "avoided" };
      if (!rules.moves.includes(moveBetween(split(here, dictionary), split(word, dictionary)))) return { reason: "no_move" };
      return { word: words.get(word).spelling };
    },

    hint: (here, end) => hint(normalize(here, dictionary), normalize(end, dictionary)),
  };
}

// Hints without a server: the next word of the ladder that ladderdb would choose.

/** Two words that are one move apart share one of these. */
function keysOf(letters) {
  const shorter = letters.map((_, at) => letters.toSpliced(at, 1));
  return [letters, letters.toSorted(), ...shorter].map((key) => key.join("\n"));
}

/**
 * The better of two ways on has the commoner rarest word, then the commoner next rarest, and so on.
 * Of equals it is the first in order. This mirrors `commonest` in ladderdb/_search/shortest_dag.py.
 */
function isBetter(one, other) {
  const at = one.rarestFirst.findIndex((rank, each) => rank !== other.rarestFirst[each]);
  return at < 0 ? one.place < other.place : one.rarestFirst[at] > other.rarestFirst[at];
}

/** Gives a function from two normalized words to a hint. A word of rank 0 is never hinted. */
function hinter(words, dictionary, { moves, max_steps }) {
  let byKey;

  function indexed() {
    const found = new Map();
    for (const [word, { rank }] of words) {
      if (!rank) continue;
      const letters = split(word, dictionary);
      for (const key of new Set(keysOf(letters))) {
        if (!found.has(key)) found.set(key, []);
        found.get(key).push({ word, letters });
      }
    }
    return found;
  }

  const isMove = (one, other) => moves.includes(moveBetween(one, other));

  /** The words one step further from the end than `level`, each with its best way on. */
  function nextLevel(level, seen) {
    const bestAfter = new Map();
    for (const way of level) {
      for (const near of keysOf(way.letters).flatMap((key) => byKey.get(key) ?? [])) {
        if (seen.has(near.word) || !isMove(near.letters, way.letters)) continue;
        const best = bestAfter.get(near.word)?.after;
        if (!best || isBetter(way, best)) bestAfter.set(near.word, { ...near, after: way });
      }
    }
    return [...bestAfter.values()].map(({ word, letters, after }) => {
      const { place, rank } = words.get(word);
      seen.add(word);
      return { word, letters, place, rarestFirst: [...after.rarestFirst, rank].sort((a, b) => a - b) };
    });
  }

  return (here, end) => {
    byKey ??= indexed();
    const letters = split(here, dictionary);
    const seen = new Set([here, end]);
    let level = [{ word: end, letters: split(end, dictionary), rarestFirst: [] }];
    for (let steps = 1; level.length && steps <= (max_steps ?? Infinity); steps++) {
      const ways = level.filter((way) => isMove(letters, way.letters));
      if (ways.length) {
        const best = ways.reduce((one, other) => (isBetter(other, one) ? other : one));
        return { next: words.get(best.word).spelling, steps_left: steps };
      }
      level = nextLevel(level, seen);
    }
    return null;
  };
}
