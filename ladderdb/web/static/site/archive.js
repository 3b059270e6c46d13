// The list of a site's puzzles: its days up to today, and its levels.

import { inWords } from "../calendar.js";
import { counted, h } from "../dom.js";
import { aside } from "../panel.js";
import { isSolved } from "../saved.js";

function status(game) {
  if (isSolved(game)) return `✓ ${counted(game.played.length - 1, "step")}`;
  return game.played.length > 1 ? "begun" : `par ${game.puzzle.steps}`;
}

/** `gameOf` gives a puzzle's game so far. */
export function archive(title, { days, levels }, gameOf) {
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
