// A player's games and streak: keeping them in this browser, merging them, and counting them.
//
// A game is its `place`, its `puzzle`, the words `played`, what was `hinted`, the day it was `begun`,
// and how many `changes` the player has made to it. The place tells apart games with the same two
// ends: it is a date, say, but never a position in a file. Players' browsers and backups hold this
// form, so it may only grow.

import { addDays, isDate, today } from "./calendar.js";
import { normalize, sameWord } from "./letters.js";

// A browser may refuse storage, or have no room. Then games last as long as the page.
const unsaved = new Map();
// The `text` that each key last held, and its `value`. Years of games are read at every move.
const parsed = new Map();
const watchers = new Set();

// Sites in different folders of one host share its storage.
const keyOf = (...parts) => JSON.stringify(["ladderdb", new URL(".", location).pathname, ...parts]);

function read(key) {
  if (unsaved.has(key)) return unsaved.get(key);
  try {
    const text = localStorage.getItem(key);
    if (parsed.get(key)?.text !== text) parsed.set(key, { text, value: JSON.parse(text) });
    return parsed.get(key).value;
  } catch {
    return null;
  }
}

function write(key, value) {
  try {
    localStorage.setItem(key, JSON.stringify(value));
    unsaved.delete(key);
  } catch {
    unsaved.set(key, value);
  }
}

function storedKeys() {
  try {
    return [...unsaved.keys(), ...Object.keys(localStorage)];
  } catch {
    return [...unsaved.keys()];
  }
}

/** `work`, done only once for each object that it is given. */
function remembered(work) {
  const results = new WeakMap();
  return (object, ...more) => {
    if (!results.has(object)) results.set(object, work(object, ...more));
    return results.get(object);
  };
}

function announce() {
  for (const watcher of watchers) queueMicrotask(watcher);
}

addEventListener("storage", announce);
// A tab that was frozen, or kept for Back, has missed those events.
document.addEventListener("visibilitychange", announce);

/** The dictionary and the size that were last played on the served page. */
export const lastChoice = {
  get: () => read(keyOf("choice")) ?? {},
  set: (choice) => write(keyOf("choice"), choice),
};

/** Whether a value from storage or from a backup has the form of a game. */
export function isGame(game) {
  const areTexts = (list) => Array.isArray(list) && list.every((each) => typeof each === "string" && each);
  const isCount = (number, most) => Number.isInteger(number) && number >= 0 && number <= most;
  const { place, puzzle, played, hinted, begun, changes } = game ?? {};
  return (
    [[place, puzzle?.start, puzzle?.end], puzzle?.solution, played, hinted].every(areTexts) &&
    played.length > 0 &&
    isCount(puzzle.steps, 10_000) &&
    isCount(changes, 1e9) &&
    [begun, puzzle.date ?? begun].every((date) => typeof date === "string" && isDate(date))
  );
}

/** A game saved by release 1.1, in today's form. That kept its place in the key, and had no `changes`. */
function upgraded(game, key) {
  if (!game.played || game.place) return game;
  const place = JSON.parse(key).at(-1).replace(/^level=.*/, "level");
  return { ...game, place, changes: game.played.length - 1 + game.hinted?.length };
}

/** Whether par applies. An authored ladder need not be shortest, and a clued one has only one way. */
export function hasPar(puzzle) {
  return !puzzle.authored && !puzzle.clued;
}

/** The games of one site, or of the served dictionary with this `name`. A game is never changed in place. */
export function savedGames(name, dictionary) {
  const prefix = `${keyOf(name).slice(0, -1)},`;
  const daysKey = keyOf(name, "days solved");

  const endsOf = ({ start, end }) => JSON.stringify([normalize(start, dictionary), normalize(end, dictionary)]);
  const idOf = remembered(({ place, puzzle }) => `${place} ${endsOf(puzzle)}`);
  const isSolved = remembered(({ puzzle, played }) => sameWord(played.at(-1), puzzle.end, dictionary));
  const asGame = remembered((value, key) => [upgraded(value, key)].find(isGame));
  const stateOf = (game) => JSON.stringify(game && [game.played, game.hinted, game.begun, game.changes]);

  /** Positive if `one` is further on: solved, then solved better, or else changed more often. */
  function compare(one, other) {
    const rank = (game) =>
      isSolved(game) ? [1, -game.played.length, -game.hinted.length] : [0, game.changes, game.played.length];
    const theirs = rank(other);
    return rank(one).map((mine, at) => mine - theirs[at]).find(Boolean) ?? (stateOf(one) < stateOf(other) ? 1 : -1);
  }

  /**
   * Two states of one game as one. Every save goes through this, so an older state never replaces a
   * newer. It asks no clock, since two devices' clocks may differ.
   */
  function merged(one, other) {
    if (!other) return one;
    const later = compare(one, other) > 0 ? one : other;
    if (isSolved(later)) return later;
    const hinted = [...new Set([...one.hinted, ...other.hinted])].sort();
    return { ...later, hinted, begun: [one.begun, other.begun].filter(Boolean).sort()[0] };
  }

  /** Every game, by its id. What 1.1 saved is read with the rest, and never written to. */
  function all() {
    const games = new Map();
    for (const key of storedKeys().filter((each) => each.startsWith(prefix))) {
      const value = read(key);
      const game = value instanceof Object && asGame(value, key);
      if (game) games.set(idOf(game), merged(game, games.get(idOf(game))));
    }
    return games;
  }

  /** Merge a game with its stored state, and store the outcome if it differs. */
  function keep(game, games) {
    const stored = games.get(idOf(game));
    const latest = merged(game, stored);
    if (latest.begun && stateOf(latest) !== stateOf(stored)) {
      write(keyOf(name, "game", idOf(game)), latest);
      games.set(idOf(game), latest);
      announce();
    }
    return latest;
  }

  const earnedDay = (game) => isSolved(game) && game.begun <= game.puzzle.date && game.puzzle.date;

  /** The days that count for a streak. They are listed too, as 1.1 kept some without their games. */
  function days(games = all()) {
    const found = new Set([read(daysKey), [...games.values()].map(earnedDay)].flat());
    return new Set([...found].filter(isDate).sort());
  }

  function addDaysSolved(more) {
    const listed = new Set([read(daysKey) ?? []].flat());
    if (more.every((day) => listed.has(day))) return;
    write(daysKey, [...new Set([...listed, ...more])]);
    announce();
  }

  /** Save some games and days. Gives the games as they then stand, and as `news` how many changed. */
  function merge(incoming, moreDays = []) {
    const games = all();
    const before = new Map(games);
    const kept = incoming.map((game) => keep(game, games));
    addDaysSolved([...moreDays, ...[...incoming, ...kept].map(earnedDay).filter(Boolean)]);
    return { kept, news: [...games].filter(([id, game]) => before.get(id) !== game).length };
  }

  function statistics() {
    const games = all();
    const played = [...games.values()];
    const solved = played.filter(isSolved);
    // The length of the streak that ends on each day.
    const streaks = new Map();
    for (const day of days(games)) streaks.set(day, (streaks.get(addDays(day, -1)) ?? 0) + 1);
    const none = played.length === 0;
    const isDated = none || streaks.size > 0 || played.some(({ puzzle }) => puzzle.date);
    const onPar = solved.filter((game) => hasPar(game.puzzle) && game.played.length - 1 <= game.puzzle.steps);
    return {
      played: played.length,
      solved: solved.length,
      on_par: none || played.some(({ puzzle }) => hasPar(puzzle)) ? onPar.length : null,
      // Today's puzzle may be still to come, and a friend's link may have opened tomorrow's.
      streak: isDated ? Math.max(...[-1, 0, 1].map((from) => streaks.get(addDays(today(), from)) ?? 0)) : null,
      longest: isDated ? Math.max(0, ...streaks.values()) : null,
    };
  }

  return {
    all,
    days,
    endsOf,
    idOf,
    isSolved,
    merge,
    statistics,
    compare,
    isUnderWay: (game) => Boolean(game?.begun) && !isSolved(game),
    isKept: () => unsaved.size === 0,
    save: (game) => merge([game]).kept[0],
    /** Call `watcher` whenever a game may have changed, in this tab or another. */
    watch: (watcher) => watchers.add(watcher),
  };
}

/** A game before its first move. It is not stored until it has one. */
export function newGame(place, { start, end, steps, solution, date, authored, clued }) {
  const puzzle = { start, end, steps, solution, date, authored, clued };
  return { place, puzzle, played: [start], hinted: [], begun: null, changes: 0 };
}
