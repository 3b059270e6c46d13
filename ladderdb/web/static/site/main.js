// An exported site: this reads the address, and shows the puzzle that it names, or the archive.

import { navigation } from "../address.js";
import { dayHeading, inWords, isDate, notYet, onNewDay, today } from "../calendar.js";
import { counted, h, show } from "../dom.js";
import { game } from "../game.js";
import { aside, notice, panel } from "../panel.js";
import { isSolved, resumed, savedGames } from "../progress.js";
import { contents } from "./contents.js";
import { siteJudge } from "./judge.js";

const main = document.querySelector("main");
const tabs = { play: document.querySelector("[data-view=play]"), archive: document.querySelector("[data-view=archive]") };
const games = savedGames("");
const { go, start } = navigation(render);
let site, judge, days, levels, atMidnight;

const gameOf = (puzzle) => resumed(games.load(puzzle.id), puzzle);
const link = (text, search) => h("a", { class: "button", href: `?${search}` }, text);
const toArchive = () => link(tabs.archive.textContent, "view=archive");

/** A puzzle's `id` is also its address. */
async function load() {
  site = await contents();
  judge = siteJudge(site);
  days = site.puzzles.filter(({ date }) => date).map((puzzle) => ({ ...puzzle, id: `date=${puzzle.date}` }));
  days.sort((one, other) => one.date.localeCompare(other.date));
  const undated = site.puzzles.filter(({ date }) => !date);
  levels = undated.map((puzzle, at) => ({ ...puzzle, level: at + 1, id: `level=${at + 1}` }));
  if (!days.length) tabs.archive.textContent = "Levels";
}

/** Today's puzzle, else the first level that is not solved. */
function usualPuzzle() {
  return days.find(({ date }) => date === today()) ?? levels.find((level) => !isSolved(gameOf(level))) ?? levels[0];
}

function play(puzzle) {
  const { date, level, id } = puzzle;
  const heading = h("div", { class: "heading" });
  atMidnight = () => {
    const todays = days.find((each) => each.date === today() && each !== puzzle);
    const title = date ? dayHeading(date) : h("h1", {}, `Level ${level}`);
    show(heading, title, date && todays && h("p", {}, link("Go to today’s", todays.id)));
  };
  atMidnight();
  const following = level && levels[level];
  const onward = following ? link("Next level", following.id) : toArchive();
  const name = `${document.title}, ${date ? inWords(date) : `level ${level}`}`;
  const { dictionary, clues, rules } = site;
  const { element, open } = game({ puzzle, dictionary, judge, games, id, name, onward, clues, moves: rules.moves });
  show(main, h("div", { class: "play" }, heading, h("div", { class: "board" }, element)));
  open();
}

function missing(title, date) {
  const next = days.find((each) => each.date > today());
  const isToCome = next && days.some((each) => each.date === date && date > today());
  const said = isToCome ? notYet(date) : notice(title, next && h("p", {}, `The next one opens on ${inWords(next.date)}.`));
  show(main, h("h1", { class: "unseen" }, "Play"), said, h("div", { class: "actions" }, toArchive()));
  atMidnight = start;
}

function render(address) {
  if (!site) return;
  const view = address.get("view") === "archive" ? "archive" : "play";
  for (const [name, tab] of Object.entries(tabs)) tab.ariaCurrent = name === view ? "page" : null;
  const open = days.filter(({ date }) => date <= today());
  const [date, level] = [address.get("date"), address.get("level")];
  if (view === "archive") {
    show(main, archive(tabs.archive.textContent, { days: open, levels }, gameOf));
    atMidnight = start;
  } else if (isDate(date) || level) {
    const puzzle = level ? levels[level - 1] : open.find((each) => each.date === date);
    if (puzzle) play(puzzle);
    else missing("There is no such puzzle", date);
  } else if (usualPuzzle()) {
    // With its date in the address, a game outlasts midnight and a reload.
    go(usualPuzzle().id, { replace: true });
  } else {
    missing("No puzzle today");
  }
}

onNewDay(() => atMidnight?.());
panel(show(main)).fill(load, { shown: start });

// The list of a site's puzzles: its days up to today, and its levels.

function status(game) {
  if (isSolved(game)) return `✓ ${counted(game.played.length - 1, "step")}`;
  return game.played.length > 1 ? "begun" : `par ${game.puzzle.steps}`;
}

/** `gameOf` gives a puzzle's game so far. */
function archive(title, { days, levels }, gameOf) {
  function link(puzzle, text) {
    const game = gameOf(puzzle);
    const attributes = { class: isSolved(game) ? "button solved" : "button", href: `?${puzzle.id}` };
    return h("li", {}, h("a", attributes, text, " ", h("small", {}, status(game))));
  }

  const months = new Map();
  for (const puzzle of days.toReversed()) {
    const month = inWords(puzzle.date, { month: "long", year: "numeric" });
    const day = inWords(puzzle.date, { weekday: "short", day: "numeric" });
    months.set(month, [...(months.get(month) ?? []), link(puzzle, day)]);
  }
  return h(
    "div",
    { class: "archive" },
    h("h1", {}, title),
    levels.length > 0 && h("ul", {}, levels.map((puzzle) => link(puzzle, `Level ${puzzle.level}`))),
    [...months].map(([month, links]) => [h("h2", {}, month), h("ul", {}, links)]),
    days.length + levels.length === 0 && aside("There are no past puzzles yet."),
  );
}
