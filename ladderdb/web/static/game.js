// One game: the player's ladder so far. The server's page and an exported site both run this.
//
// What they differ in is the judge, which has two methods. Either may throw a Refusal.
//   step(here, typed)  gives { word } in the dictionary's spelling, or the { reason } it is refused
//   hint(here, end)    gives { next, steps_left }, or null if no hint leads on

import { today } from "./calendar.js";
import { button, counted, form, h, listed, named, once, show, wordInput } from "./dom.js";
import { sameWord, split } from "./letters.js";
import { aside, cause, Refusal } from "./panel.js";
import { isSolved, resumed } from "./progress.js";
import { rails, rung, tiles, trail } from "./tiles.js";

// A quicker answer needs no word about waiting, which would only flicker.
const SLOW_MS = 300;

/**
 * `id` names the game among the saved `games`. `clues` maps words of the solution to their clues.
 * `name` heads a copied result, and `onward` is the button or link to offer at the end.
 * Gives the `element`, and `open` to call once that is on the page.
 */
export function game({ puzzle, dictionary, judge, games, id, name, onward, moves = ["change"], clues = new Map() }) {
  const { end, steps: par, solution } = puzzle;
  let state = resumed(games.load(id), puzzle);
  let turns = Promise.resolve();

  // The field stays in place while the rungs around it change, so a phone keeps its keyboard.
  const entry = entryRung({ onword, onhint, onundo: () => inTurn(takeBack) });
  const wall = rails(solution, dictionary, entry.element);
  const score = h("p", { class: "score" });
  const columns = h("div", { class: "columns" }, h("section", {}, wall));
  let result;

  const here = () => state.played.at(-1);
  const placeOf = (word) => state.played.findIndex((each) => sameWord(each, word, dictionary));

  /** One thing at a time, in the order asked, however slow the network. */
  function inTurn(act, { waiting, failed, retry } = {}) {
    turns = turns.then(async () => {
      const slow = setTimeout(() => entry.say(waiting, "waiting"), SLOW_MS);
      try {
        catchUp();
        return !isSolved(state) && (await act());
      } catch (error) {
        if (error instanceof Refusal) entry.say([failed, ` ${cause(error)} `, button("Try again", retry)], "failed");
        else reportError(error);
        return false;
      } finally {
        clearTimeout(slow);
      }
    });
    return turns;
  }

  /** The same game may have gone on in another tab. */
  function catchUp() {
    const latest = resumed(games.load(id), puzzle);
    if (JSON.stringify(latest) === JSON.stringify(state)) return;
    state = latest;
    draw();
  }

  function change(changes) {
    state = { ...state, ...changes, begun: state.begun ?? today() };
    games.save(id, state);
    draw();
  }

  function onword(typed) {
    return inTurn(() => step(typed), {
      waiting: ["Checking ", named(typed), "…"],
      failed: [named(typed), " is not checked yet."],
      retry: entry.submit,
    });
  }

  function onhint() {
    entry.focus();
    inTurn(hint, { waiting: "Looking for a hint…", failed: "No hint came.", retry: onhint });
  }

  async function step(typed) {
    const refuse = (words) => {
      entry.say(words, "wrong");
      return false;
    };
    const [length, needs] = [split(typed, dictionary).length, nextLengths()];
    if (!needs.includes(length)) return refuse(wrongLength(typed, length, needs));
    if (placeOf(typed) >= 0) return refuse(refusal("played", typed));
    const { word, reason } = await judge.step(here(), typed);
    if (reason) return refuse(refusal(reason, typed, here(), moves));
    // An edit of the dictionary may have changed which spelling of the end it shows.
    change({ played: [...state.played, sameWord(word, end, dictionary) ? end : word] });
    return true;
  }

  function nextLengths() {
    const { length } = split(here(), dictionary);
    const kept = moves.some((move) => move !== "resize");
    const resized = moves.includes("resize");
    return [resized && length - 1, kept && length, resized && length + 1].filter(Boolean);
  }

  function takeBack() {
    entry.focus();
    if (state.played.length > 1) change({ played: state.played.slice(0, -1) });
  }

  async function hint() {
    const found = await judge.hint(here(), end);
    if (!found) {
      entry.say(state.played.length > 1 ? "No hint leads on from here. Undo a step." : "There is no hint for this puzzle.");
      return;
    }
    const { next, steps_left } = found;
    if (!state.hinted.includes(next)) change({ hinted: [...state.hinted, next] });
    const back = state.played.length - 1 - placeOf(next);
    if (placeOf(next) >= 0) entry.say([`Undo ${counted(back, "step")}: the best way on is from `, named(next), "."]);
    else entry.say(["Try ", named(next), `. The end is ${counted(steps_left, "step")} away.`]);
  }

  function draw() {
    const { played, hinted } = state;
    const steps = played.length - 1;
    show(score, `Par ${par} · ${counted(steps, "step")}`, hinted.length > 0 && ` · ${counted(hinted.length, "hint")}`);
    if (result) return;
    const rungs = played.map((word, at) =>
      rung(tiles(word, dictionary, played[at - 1]), { class: (word === end || !at) && "end", "--at": at }),
    );
    for (const other of wall.querySelectorAll("li:not(.entry)")) other.remove();
    entry.element.before(...rungs);
    if (isSolved(state)) finish();
    else drawRest(steps);
  }

  function drawRest(steps) {
    const blank = () => rung(null, { class: "to-come", "aria-hidden": "true" });
    entry.element.after(...Array.from({ length: par - steps - 2 }, blank), rung(tiles(end, dictionary), { class: "end" }));
    entry.undo.disabled = steps === 0;
    const clue = solution.includes(here()) && clues.get(solution[solution.indexOf(here()) + 1]);
    entry.say(clue ? ["Clue: ", h("bdi", {}, clue)] : prompt(here(), end));
  }

  function finish() {
    entry.element.remove();
    wall.classList.add("won");
    result = ending({ ...state, dictionary, name, onward, streak: games.streak() });
    columns.append(result);
    open();
  }

  /** At the end no button takes the focus, so that one Enter too many does nothing. */
  function open() {
    if (!result) return entry.focus();
    result.focus({ preventScroll: true });
    result.scrollIntoView({ block: "nearest" });
  }

  draw();
  return { element: h("div", {}, aside(task(puzzle, moves)), score, columns), open };
}

// The rung that a player types on. The field, its message and the buttons stay together, in sight.

/** `onword` is given what was typed, and resolves to whether the word was played. */
function entryRung({ onword, onhint, onundo }) {
  const input = wordInput({
    "aria-label": "Next word",
    "aria-describedby": "message",
    placeholder: "next word",
    enterkeyhint: "go",
    // Browsers do not all scroll to a focused field's message and buttons.
    onfocus: reveal,
  });
  const message = h("p", { id: "message", class: "message", role: "status" });
  const undo = button("Undo", onundo);
  const buttons = h("div", { class: "actions" }, h("button", { class: "primary" }, "Add word"), button("Hint", onhint), undo);
  const element = rung(form({}, submit, h("div", { class: "on-rung" }, input), message, buttons), { class: "entry" });
  let waitingFor = null;

  /** The word stays in the field until it is played. It is selected, so the next one replaces it. */
  async function submit() {
    const typed = input.value;
    focus();
    input.select();
    if (!typed.trim() || typed === waitingFor) return;
    waitingFor = typed;
    const wasPlayed = await onword(typed.trim());
    if (waitingFor === typed) waitingFor = null;
    if (wasPlayed && input.value === typed) input.value = "";
  }

  function say(words, tone = "") {
    show(message, words).dataset.tone = tone;
    input.ariaInvalid = String(tone === "wrong");
    reveal();
  }

  function focus() {
    input.focus({ preventScroll: true });
  }

  function reveal() {
    element.scrollIntoView({ block: "nearest" });
  }

  // A phone's keyboard comes up some time after the field has the focus.
  visualViewport.addEventListener("resize", () => document.activeElement === input && reveal());

  return { element, say, focus, undo, submit };
}

// The end of a game: the result, a best ladder, the streak, and a result to share.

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

function ending({ puzzle, played, hinted, begun, dictionary, name, onward, streak }) {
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

// What the game tells a player about the moves, and about a word that it refuses.

const MOVES = {
  change: { order: "change one letter", result: "one letter from" },
  resize: { order: "add or remove a letter", result: "one letter longer or shorter than" },
  anagram: { order: "rearrange the letters", result: "a rearrangement of" },
};

function anyOf(moves, part) {
  return listed(moves.map((move) => MOVES[move][part]), "disjunction");
}

function task({ start, end }, moves) {
  const how = h("span", { class: "how" }, `At each step, ${anyOf(moves, "order")}.`);
  return ["From ", named(start), " to ", named(end), ". ", how];
}

function prompt(here, end) {
  return ["From ", named(here), ", towards ", named(end), "."];
}

function refusal(reason, typed, here, moves) {
  switch (reason) {
    case "unknown_word":
      return [named(typed), " is not in this dictionary."];
    case "avoided":
      return [named(typed), " is not allowed in this puzzle."];
    case "played":
      return [named(typed), " is already on your ladder."];
    case "removed":
      return [named(here), " has left the dictionary. Undo it."];
    default:
      return [named(typed), ` is not ${anyOf(moves, "result")} `, named(here), "."];
  }
}

function wrongLength(typed, has, needs) {
  return [named(typed), ` has ${counted(has, "letter")}. It needs ${listed(needs.map(String), "disjunction")}.`];
}
