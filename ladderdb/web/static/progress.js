// A player's games and streak: keeping them in this browser, merging them, and counting them.
//
// A game is its `place`, its `puzzle`, the words `played`, what was `hinted`, the day it was `begun`,
// and how many `changes` the player has made to it. The place tells apart games with the same two
// ends: it is a date, say, but never a position in a file. A solved puzzle that is played again has
// a second game, with the number of that `replay`, so that the win stays. Players' browsers and
// backups hold this form, so it may only grow.

import { addDays, isDate, today } from "./calendar.js";
import { moveBetween, normalize, PLAIN, sameWord, split } from "./letters.js";
import { read, remove, storedKeys, write } from "./storage.js";

// For how many days an unfinished game is offered.
const OFFERED_DAYS = 7;

// Sites in different folders of one host share its storage.
const keyOf = (...parts) => JSON.stringify(["ladderdb", new URL(".", location).pathname, ...parts]);
const keysUnder = (...parts) => storedKeys().filter((key) => key.startsWith(`${keyOf(...parts).slice(0, -1)},`));

// Bring up to date the games of release 1.1, which kept their place in the key, and had no `changes`.
for (const key of keysUnder()) {
  const game = read(key);
  if (!game?.played || game.place) continue;
  const place = JSON.parse(key).at(-1).replace(/^level=.*/, "level");
  write(key, { ...game, place, changes: game.played.length - 1 + game.hinted?.length });
}

/** `work`, done only once for each object that it is given. */
function remembered(work) {
  const results = new WeakMap();
  return (object) => {
    if (!results.has(object)) results.set(object, work(object));
    return results.get(object);
  };
}

/** The dictionary and the size that were last played on the served page. */
export const lastChoice = {
  get: () => read(keyOf("choice")) ?? {},
  set: (choice) => write(keyOf("choice"), choice),
};

/** Whether a value from storage or from a backup has the form of a game. */
export function isGame(game) {
  const areTexts = (list) => Array.isArray(list) && list.every((each) => typeof each === "string" && each);
  const isCount = (number, most) => Number.isInteger(number) && number >= 0 && number <= most;
  const { place, puzzle, played, hinted, begun, changes, replay = 0 } = game ?? {};
  return (
    [[place, puzzle?.start, puzzle?.end], puzzle?.solution, played, hinted].every(areTexts) &&
    played.length > 0 &&
    isCount(puzzle.steps, 10_000) &&
    [changes, replay].every((count) => isCount(count, 1e9)) &&
    [begun, puzzle.date ?? begun].every((date) => typeof date === "string" && isDate(date))
  );
}

/** The name of each dictionary that has games here. A site's one name is "". */
export function namesWithGames() {
  const keys = keysUnder().filter((key) => key !== keyOf("choice"));
  return [...new Set(keys.map((key) => JSON.parse(key)[2]))].sort();
}

/** Remove every game and streak of this site, or of all this server's dictionaries. */
export function clearGames() {
  for (const key of keysUnder()) remove(key);
}

/** Whether par applies. An authored ladder need not be shortest, and a clued one has only one way. */
export function hasPar(puzzle) {
  return !puzzle.authored && !puzzle.clued;
}

/** The games of one site, or of the served dictionary with this `name`. A game is never changed in place. */
export function savedGames(name, dictionary) {
  const daysKey = keyOf(name, "days solved");

  const endsOf = ({ start, end }) => JSON.stringify([normalize(start, dictionary), normalize(end, dictionary)]);
  const idOf = remembered(({ place, puzzle }) => `${place} ${endsOf(puzzle)}`);
  const isSolved = remembered(({ puzzle, played }) => sameWord(played.at(-1), puzzle.end, dictionary));
  const slotOf = (game) => (game.replay ? `replay ${idOf(game)}` : idOf(game));
  const isStoredGame = remembered(isGame);
  const isUnderWay = (game) => Boolean(game?.begun) && !isSolved(game);
  const stateOf = (game) => JSON.stringify(game && [game.played, game.hinted, game.begun, game.changes, game.replay]);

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
    if (one.replay !== other.replay) return one.replay > other.replay ? one : other;
    const later = compare(one, other) > 0 ? one : other;
    if (isSolved(later)) return later;
    const hinted = [...new Set([...one.hinted, ...other.hinted])].sort();
    return { ...later, hinted, begun: [one.begun, other.begun].filter(Boolean).sort()[0] };
  }

  /** Every game and replay, by its slot. Keys are not relied on, since a dictionary's folding can change. */
  function slots() {
    const games = new Map();
    for (const game of keysUnder(name).map(read)) {
      if (game instanceof Object && isStoredGame(game)) games.set(slotOf(game), merged(game, games.get(slotOf(game))));
    }
    return games;
  }

  /** Each puzzle's best game, by its id. */
  function all() {
    return new Map([...slots()].filter(([, game]) => !game.replay));
  }

  /** Merge a game with its stored state, and store the outcome if it differs. */
  function keep(game, games) {
    const stored = games.get(slotOf(game));
    const outcome = merged(game, stored);
    if (outcome.begun && stateOf(outcome) !== stateOf(stored)) {
      write(keyOf(name, "game", slotOf(game)), outcome);
      games.set(slotOf(game), outcome);
    }
    return outcome;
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
  }

  /** Save some games and days. Gives the games as they then stand, and as `news` how many changed. */
  function merge(incoming, moreDays = []) {
    const games = slots();
    const before = new Map(games);
    const kept = incoming.map((game) => keep(game, games));
    // A replay that is solved may be a better win.
    for (const { replay, ...win } of kept.filter(isSolved)) if (replay) keep(win, games);
    addDaysSolved([...moreDays, ...[...incoming, ...kept].map(earnedDay).filter(Boolean)]);
    const changed = [...games.values()].filter((game) => before.get(slotOf(game)) !== game);
    return { kept, news: new Set(changed.map(idOf)).size };
  }

  /** The stored game that a player of this one's puzzle is at, if any. */
  function latest(game) {
    const games = slots();
    return games.get(slotOf({ ...game, replay: true })) ?? games.get(idOf(game));
  }

  /** The games that were begun in the last few days, before today, and left after a move. Newest first. */
  function leftUnfinished() {
    const isRecent = ({ begun }) => begun < today() && begun >= addDays(today(), -OFFERED_DAYS);
    const left = [...all().values()].filter((game) => isUnderWay(game) && game.played.length > 1 && isRecent(game));
    return left.sort((one, other) => other.begun.localeCompare(one.begun));
  }

  /** Whether a game's words, and its solution's, make ladders. The dictionary may have folded accents then. */
  function isSound({ puzzle: { start, end, steps, solution }, played }) {
    const isSoundBy = (letters) => {
      const isStep = (one, other) => moveBetween(split(one, letters), split(other, letters));
      const isLadder = (words) => sameWord(words[0], start, letters) && words.slice(1).every((word, at) => isStep(words[at], word));
      const isSolution = () => solution.length === steps + 1 && isLadder(solution) && sameWord(solution.at(-1), end, letters);
      return isLadder(played) && (solution.length === 0 || isSolution());
    };
    return [dictionary, { ...PLAIN, fold: "accents" }].some(isSoundBy);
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
    name,
    all,
    compare,
    days,
    endsOf,
    idOf,
    isSolved,
    isSound,
    isUnderWay,
    latest,
    leftUnfinished,
    merge,
    statistics,
    save: (game) => merge([game]).kept[0],
    /** What a backup holds of them. */
    contents: () => ({ games: [...slots().values()], days: [...days()] }),
  };
}

/** A game before its first move. It is not stored until it has one. */
export function newGame(place, { start, end, steps, solution, date, authored, clued }) {
  const puzzle = { start, end, steps, solution, date, authored, clued };
  return { place, puzzle, played: [start], hinted: [], begun: null, changes: 0 };
}
