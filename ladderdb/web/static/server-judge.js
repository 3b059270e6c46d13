// The judge that asks the server. game.js says what a judge is.

import { ask } from "./api.js";

export function serverJudge(dictionary) {
  /** What the server says, or null for one of the refusals that are answers in a game. */
  async function answer(route, parameters, refusals) {
    try {
      return await ask(dictionary, route, parameters);
    } catch (error) {
      if (refusals.includes(error.code)) return null;
      throw error;
    }
  }

  return {
    async step(here, typed) {
      const found = await answer("lookup", { word: typed }, ["unknown_word", "invalid_input"]);
      if (!found) return { reason: "unknown_word" };
      const verdict = await ask(dictionary, "puzzle/verify", { word: [here, found.word] });
      if (verdict.valid) return { word: found.word };
      return { reason: verdict.position === 0 ? "removed" : verdict.reason };
    },

    hint: (current, end) => answer("puzzle/hint", { current, end }, ["no_ladder", "unknown_word"]),
  };
}
