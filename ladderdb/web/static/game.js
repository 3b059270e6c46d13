// One game: the player's ladder so far, with each step judged by the server.

import { ask, Refusal } from "./api.js";
import { button, counted, form, h, named, show, wordInput } from "./dom.js";
import { split } from "./letters.js";
import { blanks, rails, rung, tiles, trail } from "./tiles.js";

export function game(puzzle, dictionary, another) {
  const { start, end, steps: par } = puzzle;
  const length = split(start, dictionary).length;
  const played = [start];
  let hints = 0;
  let turns = Promise.resolve();

  // The input stays in place while the rungs around it change, so a phone keeps its keyboard.
  const input = wordInput({ "aria-label": "Next word", placeholder: "next word", enterkeyhint: "go" });
  const entry = rung(form({}, submit, input), { class: "entry" });
  const wall = rails([start], dictionary, entry);
  const score = h("p", { class: "score" });
  const message = h("p", { class: "message", role: "status" });
  const undo = button("Undo", () => inTurn(takeBack));
  const actions = h(
    "div",
    { class: "actions" },
    button("Add word", submit, { class: "primary" }),
    button("Hint", () => inTurn(hint)),
    undo,
  );
  const ending = h("div", { class: "ending" });

  /** One thing at a time, in the order asked, however slow the network. */
  function inTurn(act) {
    turns = turns.then(() => played.at(-1) !== end && act()).catch((error) => {
      if (error instanceof Refusal) say(error.message, "wrong");
      else reportError(error);
    });
  }

  function say(words, tone = "") {
    show(message, words).dataset.tone = tone;
  }

  function submit() {
    const typed = input.value.trim();
    input.value = "";
    input.focus();
    if (typed) inTurn(() => step(typed));
  }

  async function step(typed) {
    const here = played.at(-1);
    const verdict = await ask(dictionary, "puzzle/verify", { word: [here, typed] });
    if (!verdict.valid) {
      const unknown = verdict.reason === "unknown_word";
      const why = unknown ? " is not in this dictionary." : [" is not one letter from ", named(here), "."];
      say([named(unknown && verdict.position === 0 ? here : typed), why], "wrong");
      return;
    }
    // The dictionary's spelling, which may differ in case and accents from what was typed.
    played.push((await ask(dictionary, "lookup", { word: typed })).word);
    say("");
    draw();
  }

  function takeBack() {
    if (played.length > 1) played.pop();
    say("");
    draw();
    input.focus();
  }

  async function hint() {
    try {
      const { next, steps_left } = await ask(dictionary, "puzzle/hint", { current: played.at(-1), end });
      hints++;
      say(["Try ", named(next), `. The end is ${counted(steps_left, "step")} away.`]);
    } catch (error) {
      if (error.code !== "no_ladder") throw error;
      say("No hint leads on from here. Undo a step.");
    }
    draw();
    input.focus();
  }

  function draw() {
    const steps = played.length - 1;
    const won = played.at(-1) === end;
    const rungs = played.map((word, at) =>
      rung(tiles(word, dictionary, played[at - 1]), { class: (word === end || !at) && "end" }),
    );
    const empty = Array.from({ length: par - steps - 2 }, () => rung(blanks(length), { "aria-hidden": "true" }));
    for (const other of [...entry.parentNode.children]) if (other !== entry) other.remove();
    entry.before(...rungs);
    show(score, `Par ${par} · ${counted(steps, "step")}`, hints > 0 && ` · ${counted(hints, "hint")}`);
    undo.disabled = steps === 0;
    if (won) finish(steps);
    else entry.after(...empty, rung(tiles(end, dictionary), { class: "end" }));
  }

  function finish(steps) {
    entry.remove();
    wall.classList.add("won");
    [...wall.querySelectorAll("li")].forEach((each, at) => each.style.setProperty("--at", at));
    say(steps <= par ? "Solved on par!" : `Solved, ${steps - par} over par.`, "won");
    const next = button("Play another", another, { class: "primary" });
    show(actions, next);
    next.focus();
    if (steps > par) show(ending, h("p", { class: "aside" }, `One way in ${par}:`), trail(puzzle.solution, dictionary));
  }

  draw();
  const task = h("p", { class: "aside" }, "From ", named(start), " to ", named(end), ", changing one letter a step.");
  return [task, score, wall, message, actions, ending];
}
