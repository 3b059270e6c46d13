// The end of a game: the result, a best ladder, the streak, and a result to share.

import { button, counted, h, once, show } from "./dom.js";
import { aside } from "./panel.js";
import { trail } from "./tiles.js";

function verdict(steps, par) {
  if (steps === par) return "Solved on par!";
  // Words added to the dictionary after a puzzle was set can open a shorter way.
  return steps < par ? `Solved, ${par - steps} under par!` : `Solved, ${steps - par} over par.`;
}

/** A square for each step, and none of the words. */
function shareable(name, steps, par, hints) {
  const squares = Array.from({ length: steps }, (_, at) => (at < par ? "🟩" : "🟨")).join("");
  const score = `${counted(steps, "step")}, par ${par}, ${hints ? counted(hints, "hint") : "no hints"}`;
  return `${name}\n${squares} ${score}\n${location.href}`;
}

export function ending({ puzzle, played, hinted, begun, dictionary, name, onward, streak }) {
  const steps = played.length - 1;
  const copied = h("div", { class: "copied", "aria-live": "polite" });

  async function copy() {
    const text = shareable(name, steps, puzzle.steps, hinted.length);
    try {
      await navigator.clipboard.writeText(text);
      show(copied, "Copied. It gives no word away.");
    } catch {
      // A page served without HTTPS has no clipboard.
      const box = h("textarea", { readonly: true, rows: 4, "aria-label": "Your result" }, text);
      show(copied, "Copy it from here:", box);
      box.focus();
      box.select();
    }
  }

  return h(
    "section",
    { class: "ending", tabindex: -1, "aria-label": "Result" },
    h("div", { role: "status" }, h("h2", {}, verdict(steps, puzzle.steps))),
    puzzle.date && h("p", { class: "streak" }, `Streak: ${counted(streak, "day")}`),
    puzzle.date && begun !== puzzle.date && aside("Only a puzzle begun on its own day adds to the streak."),
    h("div", { class: "actions" }, button("Copy result", once(copy), { class: "primary" }), onward),
    copied,
    h("h3", {}, "A best ladder"),
    trail(puzzle.solution, dictionary),
  );
}
