// The games that a player has begun, and the streak, kept in this browser.

import { dayBefore, today } from "./calendar.js";

// A browser may refuse storage, or have no room. Then games last as long as the page.
const unsaved = new Map();

function read(key) {
  try {
    return unsaved.get(key) ?? JSON.parse(localStorage.getItem(key));
  } catch {
    return null;
  }
}

function write(key, value) {
  try {
    localStorage.setItem(key, JSON.stringify(value));
  } catch {
    unsaved.set(key, value);
  }
}

/**
 * The games of one dictionary or site. Each has an `id`, and is saved as its `puzzle`, the words
 * `played`, the words `hinted`, and the day it was `begun`. Players' browsers hold this form, so
 * it may only grow.
 */
export function savedGames(name) {
  // Sites in different folders of one host share its storage.
  const key = (id) => JSON.stringify(["ladderdb", new URL(".", location).pathname, name, id]);
  const daysSolved = () => new Set(read(key("days solved")));

  return {
    load: (id) => read(key(id)),

    save(id, game) {
      write(key(id), game);
      if (isSolved(game) && game.begun === game.puzzle.date) {
        write(key("days solved"), [...daysSolved().add(game.begun)]);
      }
    },

    /** Days in a row with a puzzle begun on its own day, and solved. Today's may be still to come. */
    streak() {
      const solved = daysSolved();
      let days = 0;
      for (let day = solved.has(today()) ? today() : dayBefore(today()); solved.has(day); day = dayBefore(day)) days++;
      return days;
    },
  };
}

/** The game of `puzzle` so far. One that was saved for other ends is of no use. */
export function resumed(saved, puzzle) {
  const fits = saved?.puzzle.start === puzzle.start && saved.puzzle.end === puzzle.end;
  return fits ? { ...saved, puzzle } : { puzzle, played: [puzzle.start], hinted: [], begun: null };
}

export function isSolved({ puzzle, played }) {
  return played.at(-1) === puzzle.end;
}
