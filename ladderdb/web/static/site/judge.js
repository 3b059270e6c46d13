// The judge that needs no server. game.js says what a judge is.

import { normalize, split } from "../letters.js";
import { moveBetween } from "../moves.js";
import { hinter } from "./hints.js";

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
