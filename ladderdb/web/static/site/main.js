// An exported site: this reads the address, and shows the puzzle that it names, or the archive.

import { navigation } from "../address.js";
import { progressPanel } from "../backup.js";
import { dayHeading, hasBegun, notYet, sitDown, stillAt, today, watchClock } from "../calendar.js";
import { button, h, once, show } from "../dom.js";
import { game, unfinished } from "../game.js";
import { aside, notice } from "../panel.js";
import { hasPar, newGame, savedGames } from "../progress.js";
import { watch } from "../storage.js";
import { translator } from "../wording.js";
import { judges } from "./judge.js";
import { keepOffline } from "./offline.js";

// How often a page that stays in sight asks whether the site has been exported again.
const RECHECK_MS = 600_000;

/** start.js calls this with the export that it `found`, and the way to fetch the `newest` again. */
export function run(found, newest) {
  const { refresh, start } = site(found.contents, check);
  let checked = { at: Date.now(), day: today() };

  async function check() {
    checked = { at: Date.now(), day: today() };
    // Without a network, the export that is open plays on.
    const latest = await newest().catch(() => found);
    // Games are saved at every move, so a reload loses nothing.
    if (latest.contents.export !== found.contents.export) location.reload();
    else keepOffline(found);
  }

  watchClock(({ isBack }) => {
    if (isBack || checked.day !== today() || Date.now() - checked.at > RECHECK_MS) check();
    refresh();
  });
  addEventListener("online", check);
  start();
  keepOffline(found);
}

/** Gives `start`, to show the address, and `refresh`, to call as time passes. */
function site(contents, onNavigation) {
  const { dictionary, rules, title } = contents;
  const t = translator(contents.wording);
  const games = savedGames("", dictionary);
  const judgeOf = judges(contents);

  const days = contents.puzzles.filter(({ date }) => date).sort((one, other) => one.date.localeCompare(other.date));
  const levels = contents.puzzles.filter(({ date }) => !date);
  for (const day of days) Object.assign(day, { place: `date=${day.date}`, address: `date=${day.date}` });
  for (const [at, level] of levels.entries()) {
    // An author may write two ladders between the same ends.
    const place = level.authored ? `level ${level.solution.join(" ")}` : "level";
    Object.assign(level, { place, level: at + 1, address: `level=${at + 1}` });
  }
  const idOf = (puzzle) => games.idOf({ place: puzzle.place, puzzle });
  const byId = new Map(contents.puzzles.map((puzzle) => [idOf(puzzle), puzzle]));

  const tabs = document.querySelectorAll("nav a");
  const listName = t(days.length ? "archive" : "levels");
  const link = (text, search) => h("a", { class: "button", href: `?${search}` }, text);
  const toArchive = () => link(listName, "view=archive");
  const view = h("div");
  const offers = h("div");
  const source = new URL(".", location).href;
  const isOurs = (saved) => byId.has(games.idOf(saved));
  const parts = () => [{ source, ...games.contents() }];
  // A site that has moved to a new address knows its backups by their games.
  const homeOf = (part) => (part.source === source || part.games.some(isOurs)) && games;
  show(document.querySelector("main"), view, progressPanel({ games, t, title, parts, homeOf, oncleared: startAfresh }));

  // What is on the screen: the `puzzle` and its `game`, if any, the `day`, and how to `redraw` for a new day.
  let shown;

  /** Gives a function from a puzzle to its game. A puzzle that was moved to another day takes its game along. */
  function gameFinder() {
    const saved = games.all();
    const moved = new Map([...saved.values()].filter((each) => !isOurs(each)).map((each) => [games.endsOf(each.puzzle), each]));
    return (puzzle) => saved.get(idOf(puzzle)) ?? moved.get(games.endsOf(puzzle)) ?? newGame(puzzle.place, puzzle);
  }

  /** The first level that is not solved, going round from the one `after` this. */
  function unsolvedLevel(after = 0) {
    const gameOf = gameFinder();
    return [...levels.slice(after), ...levels.slice(0, after)].find((level) => !games.isSolved(gameOf(level)));
  }

  /** The next player begins where a first visit would, and not at the puzzle that this tab was at. */
  function startAfresh() {
    history.replaceState(null, "");
    go("", { replace: true });
  }

  function drawOffers() {
    const gameOf = gameFinder();
    const puzzleOf = (left) => days.find((day) => games.idOf(gameOf(day)) === games.idOf(left));
    const left = games.leftUnfinished().map(puzzleOf).filter((day) => day && day !== shown.puzzle && hasBegun(day.date));
    show(offers, unfinished(left.map(({ date, address }) => ({ name: t.date(date), address })), t));
  }

  /** The puzzle that an address names. With none named it is today's, else the first unsolved level. */
  function puzzleAt(address) {
    const [date, level] = [address.get("date"), address.get("level")];
    if (address.get("view") === "archive") return undefined;
    if (level) return levels.find((each) => each.level === Number(level));
    if (date) return days.find((each) => each.date === date && hasBegun(date));
    const held = byId.get(stillAt((id) => byId.has(id) && games.isUnderWay(gameFinder()(byId.get(id)))));
    return held ?? days.find((each) => each.date === today()) ?? unsolvedLevel() ?? levels.at(-1);
  }

  function onward({ date, level }, playAgain) {
    if (date) return { note: date === days.at(-1).date && t("last_day"), action: toArchive() };
    const [next, again] = [unsolvedLevel(level), button(t("play_again"), once(playAgain))];
    if (!next) return { note: t("all_levels"), action: [toArchive(), again] };
    return { note: level === levels.length && t("last_level"), action: [link(t("next_level"), next.address), again] };
  }

  function play(puzzle) {
    const { date, level } = puzzle;
    const saved = gameFinder()(puzzle);
    sitDown(idOf(puzzle));
    // A solved puzzle that was moved to today cannot be solved again, and must not cost the streak.
    if (date === today() && games.isSolved(saved)) games.merge([], [date]);
    const heading = h("div", { class: "heading" });

    function redraw() {
      const isOtherDay = date && date !== today() && days.some((each) => each.date === today());
      const name = date ? dayHeading(date, t) : h("h1", {}, t("level", { number: level }));
      show(heading, name, isOtherDay && h("p", {}, link(t("go_to_today"), "")));
    }

    const shared = {
      name: date ? t("shared_day", { title, date: t.date(date) }) : t("shared_level", { title, number: level }),
      link: new URL(`?${puzzle.address}`, location),
    };
    const judge = judgeOf(puzzle);
    const made = game({ puzzle, saved, games, dictionary, judge, t, shared, moves: rules.moves, onward: (again) => onward(puzzle, again) });
    redraw();
    show(view, h("div", { class: "play" }, heading, offers, h("div", { class: "board" }, made.element)));
    made.open();
    return { game: made, redraw };
  }

  function whyMissing(address) {
    const date = address.get("date");
    if (days.some((each) => each.date === date)) return notYet(date, t);
    const next = days.find((each) => each.date > today());
    const last = days.at(-1)?.date;
    return notice(
      t(date || address.get("level") ? "no_such_puzzle" : "no_puzzle_today"),
      next && h("p", {}, t("next_opens_on", { date: t.date(next.date) })),
      last < today() && h("p", {}, t("run_out", { date: t.date(last) })),
    );
  }

  function archive() {
    const gameOf = gameFinder();

    function item(puzzle, text) {
      const saved = gameOf(puzzle);
      const isSolved = games.isSolved(saved);
      let status = hasPar(puzzle) ? t("archive_par", { par: puzzle.steps }) : t("steps", { count: puzzle.steps });
      if (saved.played.length > 1) status = isSolved ? `✓ ${t("steps", { count: saved.played.length - 1 })}` : t("begun");
      const attributes = { class: isSolved ? "button solved" : "button", href: `?${puzzle.address}` };
      return h("li", {}, h("a", attributes, text, " ", h("small", {}, status)));
    }

    const months = new Map();
    for (const puzzle of days.filter(({ date }) => date <= today()).reverse()) {
      const month = t.date(puzzle.date, { month: "long", year: "numeric" });
      months.set(month, [...(months.get(month) ?? []), item(puzzle, t.date(puzzle.date, { weekday: "short", day: "numeric" }))]);
    }
    return h(
      "div",
      { class: "archive" },
      h("h1", {}, listName),
      levels.length > 0 && h("ul", {}, levels.map((puzzle) => item(puzzle, t("level", { number: puzzle.level })))),
      [...months].map(([month, items]) => [h("h2", {}, month), h("ul", {}, items)]),
      months.size + levels.length === 0 && aside(t("archive_empty")),
    );
  }

  function render(address) {
    const isArchive = address.get("view") === "archive";
    for (const tab of tabs) tab.ariaCurrent = (tab.dataset.view === "archive") === isArchive ? "page" : null;
    const puzzle = puzzleAt(address);
    const missing = () => [h("h1", { class: "unseen" }, t("play")), whyMissing(address), offers, h("div", { class: "actions" }, toArchive())];
    const redraw = () => show(view, isArchive ? archive() : missing());
    shown = { puzzle, day: today(), redraw, ...(puzzle && play(puzzle)) };
    if (!puzzle) redraw();
    drawOffers();
  }

  function refresh() {
    const address = new URLSearchParams(location.search);
    if (puzzleAt(address) !== shown.puzzle) return render(address);
    if (shown.day === today()) return;
    shown.day = today();
    shown.redraw();
    drawOffers();
  }

  watch(() => {
    if (shown.game) shown.game.follow();
    else shown.redraw();
    drawOffers();
  });
  const { go, start } = navigation((address) => {
    if (shown) onNavigation();
    render(address);
  });
  return { start, refresh };
}
