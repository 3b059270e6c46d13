// One game: the ladder so far, the field that the player types in, and the ending. The served page
// and an exported site both run this. Start reading at `game`.
//
// What they differ in is the judge, which has two methods. Either may be slow, or throw a Refusal.
//   step(here, typed)        gives the { word } as its rung is to spell it, or the { reason } against it
//   hint(here, end, hinted)  gives { next, steps_left }, or a { letter, at, id } of the next word, or
//                            the word that is { removed } from the dictionary, or null if nothing helps
// A judge may also have `clue(here)`, which gives the { text } and the { move } for the next word.

import { copy, figures } from "./backup.js";
import { openedOn } from "./calendar.js";
import { button, form, h, named, once, show, wordInput } from "./dom.js";
import { sameWord, split, typedSpelling } from "./letters.js";
import { aside, Refusal } from "./panel.js";
import { hasPar, newGame } from "./progress.js";
import { rails, rung, tiles, trail } from "./tiles.js";

// A quicker answer needs no word about waiting, which would only flicker.
const SLOW_MS = 300;
// How long a word waits for a hint that was asked for before it.
const HINT_MS = 2000;
const MOVES = ["change", "resize", "anagram"];
const CAUSES = new Map([
  ["unreachable", "server_unreachable"],
  ["busy", "server_busy"],
  ["timeout", "server_timeout"],
  ["unknown_dictionary", "server_no_dictionary"],
]);

/** Why a request failed, in the player's language. */
export function causeOf(error, t) {
  return t(CAUSES.get(error.code) ?? "server_failed");
}

/**
 * Play `puzzle`, on from the `saved` state of its game. `shared` has the `name` and `link` for a
 * shared result. `onward` gives a `note` and an `action` to offer at the end, and is given the way to
 * play again. Gives the `element`, `open` to call once that is on the page, and `follow` to call when
 * the saved games change.
 */
export function game({ puzzle, saved, games, dictionary, judge, t, shared, onward, moves = ["change"] }) {
  const { end, solution, clued } = puzzle;
  let state = fitted(games.latest(saved) ?? saved);
  let turns = Promise.resolve();
  // Undo starts a new round. What was asked in an earlier one is dropped.
  let round = 0;
  let result;

  // The field stays in place while the rungs around it change, so a phone keeps its keyboard.
  const entry = entryRung({ onword, onhint, onundo: !clued && takeBack, t });
  const wall = rails([puzzle.start, end, ...solution], dictionary, entry.element);
  const score = h("p", { class: "score" });
  const columns = h("div", { class: "columns" }, h("section", {}, wall));

  const here = () => state.played.at(-1);
  const placeOf = (word) => state.played.findIndex((each) => sameWord(each, word, dictionary));

  /** A saved game, cut back to the words that are still right if its clued ladder has changed since. */
  function fitted(found) {
    if (!clued || games.isSolved(found)) return found;
    const wrong = found.played.findIndex((word, at) => !sameWord(word, solution[at] ?? "", dictionary));
    return wrong < 0 ? found : { ...found, played: found.played.slice(0, Math.max(wrong, 1)) };
  }

  /** Take up what another tab has played, or cleared. Gives whether the ladder changed. */
  function follow() {
    const before = state;
    state = fitted(games.latest(state) ?? newGame(state.place, puzzle));
    const hasMoved = String(state.played) !== String(before.played);
    if (hasMoved) draw();
    else {
      drawScore();
      result?.count();
    }
    return hasMoved;
  }

  function change(changes) {
    const begun = state.begun ?? openedOn();
    // The puzzle is saved as it is now, since its par or its date may have changed.
    const current = newGame(state.place, puzzle).puzzle;
    state = fitted(games.save({ ...state, ...changes, puzzle: current, begun, changes: state.changes + 1 }));
    draw();
  }

  /**
   * `ask` the judge, after whatever was asked before, and `use` its answer. An answer is dropped if
   * the ladder has changed while it was on its way. Resolves to what `use` gives, else to false.
   */
  async function inTurn({ ask, use, waiting, failed, retry }) {
    const asked = round;
    await turns;
    follow();
    if (asked !== round || result) return false;
    const ladder = String(state.played);
    const isWanted = () => asked === round && ladder === String(state.played);
    const slow = setTimeout(() => isWanted() && entry.say(waiting, "waiting"), SLOW_MS);
    try {
      const answer = await ask();
      follow();
      return isWanted() && use(answer);
    } catch (error) {
      if (!(error instanceof Refusal)) reportError(error);
      else if (isWanted()) entry.say([failed, ` ${causeOf(error, t)} `, button(t("try_again"), retry)], "failed");
      return false;
    } finally {
      clearTimeout(slow);
    }
  }

  function onword(typed) {
    const word = named(typed);
    turns = inTurn({
      ask: () => plainlyWrong(typed) ?? judge.step(here(), typed),
      use: (answer) => step(typed, answer),
      waiting: t("checking", { word }),
      failed: t("not_checked", { word }),
      retry: entry.submit,
    });
    return turns;
  }

  /** The refusals that need no judge. */
  function plainlyWrong(typed) {
    const count = split(typed, dictionary).length;
    const needed = nextLengths();
    if (!needed.includes(count)) return { reason: "wrong_length", count, needed: t.list(needed, "disjunction") };
    return placeOf(typed) >= 0 ? { reason: "played" } : null;
  }

  function nextLengths() {
    if (clued) return [split(solution[state.played.length], dictionary).length];
    const { length } = split(here(), dictionary);
    const kept = moves.some((move) => move !== "resize");
    const resized = moves.includes("resize");
    return [resized && length - 1, kept && length, resized && length + 1].filter(Boolean);
  }

  function step(typed, { word, reason, ...details }) {
    if (!reason) {
      // The dictionary may show the last word in another spelling than the puzzle does.
      const isEndRespelled = sameWord(word, end, dictionary) && !typedSpelling(typed, [word], dictionary);
      change({ played: [...state.played, isEndRespelled ? end : word] });
      return true;
    }
    const noMove = String(moves) === "change" ? "not_one_letter" : "not_one_step";
    const values = { word: named(typed), previous: named(here()), ...details };
    entry.say(reason === "removed" ? removal(here()) : t(reason === "no_move" ? noMove : reason, values), "wrong");
    return false;
  }

  function removal(word) {
    return t(placeOf(word) > 0 ? "removed" : "end_removed", { word: named(word) });
  }

  /** Undo the last word, without waiting for the judge. If another tab has moved, show that instead. */
  function takeBack() {
    entry.focus();
    entry.forget();
    round++;
    turns = Promise.resolve();
    if (!follow() && state.played.length > 1) change({ played: state.played.slice(0, -1) });
  }

  function playAgain() {
    change({ replay: (state.replay ?? 0) + 1, played: [puzzle.start], hinted: [] });
    open();
  }

  function onhint() {
    entry.focus();
    const before = turns;
    const turn = inTurn({
      ask: () => judge.hint(here(), end, state.hinted),
      use: hint,
      waiting: t("hint_waiting"),
      failed: t("hint_failed"),
      retry: onhint,
    });
    turns = before.then(() => Promise.race([turn, new Promise((done) => setTimeout(done, HINT_MS))]));
  }

  function hint(found) {
    if (!found) return entry.say(t(state.played.length > 1 ? "hint_dead_end" : "hint_none"));
    if (found.removed) return entry.say(removal(found.removed));
    const { next, steps_left, letter, at, id = next } = found;
    if (!state.hinted.includes(id)) change({ hinted: [...state.hinted, id] });
    if (letter) return entry.say(t("hint_letter", { number: at + 1, letter: named(letter) }));
    const word = named(next);
    if (placeOf(next) < 0) return entry.say(t("hint_try", { word, count: steps_left }));
    return entry.say(t("hint_undo", { word, count: state.played.length - 1 - placeOf(next) }));
  }

  function drawScore() {
    const isSolved = games.isSolved(state);
    // A win keeps the par that it was won against.
    const { steps: par, authored } = isSolved ? state.puzzle : puzzle;
    const [count, hints] = [state.played.length - 1, state.hinted.length];
    const labels = [];
    if (clued && !isSolved) labels.push(t("step_of", { number: count + 1, total: par }));
    else if (clued || state.puzzle.clued) labels.push(t("steps", { count }));
    else labels.push(authored ? t("authors_steps", { count: par }) : t("par", { par }), t("steps", { count }));
    if (hints) labels.push(t("hints", { count: hints }));
    show(score, labels.join(" · "));
  }

  function draw() {
    const { played } = state;
    const isSolved = games.isSolved(state);
    drawScore();
    const rungs = played.map((word, at) => {
      const isEnd = at === 0 || (isSolved && at === played.length - 1);
      return rung(tiles(word, dictionary, played[at - 1]), { class: isEnd && "end", "--at": at });
    });
    for (const other of wall.querySelectorAll("li:not(.entry)")) other.remove();
    wall.firstChild.prepend(...rungs);
    wall.classList.toggle("won", isSolved);
    result?.element.remove();
    result = null;
    if (isSolved) finish();
    else drawRest(played.length - 1);
  }

  function drawRest(steps) {
    if (!wall.contains(entry.element)) wall.firstChild.append(entry.element);
    const blank = () => rung(null, { class: "to-come", "aria-hidden": "true" });
    const blanks = Array.from({ length: puzzle.steps - steps - (clued ? 1 : 2) }, blank);
    entry.element.after(...blanks, ...(clued ? [] : [rung(tiles(end, dictionary), { class: "end" })]));
    entry.undo.disabled = steps === 0;
    const clue = judge.clue?.(here(), state.hinted);
    show(
      entry.clue,
      clue && h("p", {}, t("clue", { clue: h("bdi", {}, clue.text) })),
      clued && h("p", { class: "move" }, t(`do_${clue.move}`, { word: named(here()) })),
      clued && pattern(clue.letters),
    );
    entry.say(!clued && t("prompt", { word: named(here()), end: named(end) }));
  }

  function finish() {
    entry.element.remove();
    result = ending({ state, puzzle, games, dictionary, t, shared, ...onward(playAgain) });
    columns.append(result.element);
    open();
  }

  function open() {
    // Leave the focus in a menu: each arrow key there opens another puzzle while the player chooses.
    if (document.activeElement?.matches("select, .progress *")) return;
    (result ?? entry).focus();
  }

  const isFirstVisit = hasPar(puzzle) && games.all().size === 0;
  const intro = [aside(task(puzzle, moves, t), ignored(dictionary, t)), isFirstVisit && aside(t("first_visit"))];
  draw();
  return { element: h("div", {}, intro, score, columns), open, follow };
}

/** An offer of the first few of some games that were left unfinished. Each has a `name` and an `address`. */
export function unfinished(left, t) {
  const link = ({ name, address }) => h("a", { class: "button chip", href: `?${address}` }, name);
  return left.length > 0 && h("p", { class: "chips unfinished" }, t("unfinished"), left.slice(0, 3).map(link));
}

// What the player is told to do.

function sentence(text) {
  return [" ", h("span", { class: "how" }, text)];
}

function task({ start, end, clued }, moves, t) {
  if (clued) return t("task_clued", { start: named(start) });
  const allowed = MOVES.filter((move) => moves.includes(move));
  return [t("task", { start: named(start), end: named(end) }), sentence(t(`moves_${allowed.join("_")}`))];
}

/** What a dictionary's `fold`, such as "accents,ñ=ñ,œ=oe", means for a player. */
function ignored({ fold }, t) {
  const rules = fold.split(",").filter(Boolean);
  const pairs = rules.map((rule) => rule.match(/^(.+?)=(.*)$/su)?.slice(1)).filter(Boolean);
  const kept = pairs.filter(([from, to]) => from === to).map(([from]) => from);
  const alike = pairs.filter(([from, to]) => to && from !== to).map((pair) => pair.join("\u00a0=\u00a0"));
  const dropped = pairs.filter(([from, to]) => !to && /[^\p{C}\p{Z}]/u.test(from)).map(([from]) => from);
  const some = (texts) => h("bdi", { translate: "no" }, [...texts.slice(0, 6), ...(texts.length > 6 ? ["…"] : [])].join(", "));
  const sentences = [
    rules.includes("accents") && t(kept.length ? "ignores_accents_except" : "ignores_accents", { letters: t.list(kept) }),
    ...["kana", "harakat", "jamo"].map((rule) => rules.includes(rule) && t(`ignores_${rule}`)),
    alike.length > 0 && t("ignores_pairs", { pairs: some(alike) }),
    dropped.length > 0 && t("ignores_characters", { letters: some(dropped) }),
  ];
  return sentences.filter(Boolean).map(sentence);
}

/** A box for each letter of a clued word, filled where it has been hinted. A hint also says it aloud. */
function pattern(letters) {
  const boxes = letters.map((letter) => h("span", { class: letter ? "tile fresh" : "tile" }, letter));
  return h("p", { class: "tiles pattern", translate: "no", "aria-hidden": "true" }, boxes);
}

// The rung that a player types on. The clue, the field, its message and the buttons stay in sight.

/** `onword` is given what was typed, and resolves to whether the word was played. */
function entryRung({ onword, onhint, onundo, t }) {
  const input = wordInput({
    "aria-label": t("next_word"),
    "aria-describedby": "clue message",
    placeholder: t("next_word_placeholder"),
    enterkeyhint: "go",
    // Browsers do not all scroll to a focused field's message and buttons.
    onfocus: reveal,
  });
  const clue = h("div", { id: "clue", class: "clue", "aria-live": "polite" });
  const message = h("p", { id: "message", class: "message", role: "status" });
  const undo = button(t("undo"), onundo || null, { hidden: !onundo });
  const add = h("button", { class: "primary" }, t("add_word"));
  const buttons = h("div", { class: "actions" }, add, button(t("hint"), onhint), undo);
  const element = rung(form({}, submit, clue, h("div", { class: "on-rung" }, input), message, buttons), { class: "entry" });
  let waitingFor = null;

  /** The word stays in the field until it is played. It is selected, so the next one replaces it. */
  async function submit() {
    const typed = input.value;
    focus();
    input.select();
    if (!typed.trim() || typed === waitingFor) return;
    waitingFor = typed;
    const wasPlayed = await onword(typed.trim());
    if (waitingFor === typed) forget();
    if (wasPlayed && input.value === typed) input.value = "";
  }

  /** Let the word that is being checked be sent again. */
  function forget() {
    waitingFor = null;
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

  return { element, clue, undo, say, focus, submit, forget };
}

// The end of a game: the verdict, the streak, a result to share, and a solution.

function verdict({ puzzle, played }, t) {
  const over = played.length - 1 - puzzle.steps;
  if (!hasPar(puzzle)) return t("solved");
  if (over === 0) return t("on_par");
  // Words added to the dictionary after a puzzle was set can open a shorter way.
  return t(over > 0 ? "over_par" : "under_par", { number: Math.abs(over) });
}

/** A square for each step, and none of the words. */
function shareable({ puzzle, played, hinted }, { name, link }, t) {
  const squares = played.slice(1).map((_, at) => (at < puzzle.steps ? "🟩" : "🟨"));
  const score = t(hasPar(puzzle) ? "shared_score" : "shared_score_no_par", {
    steps: t("steps", { count: squares.length }),
    par: puzzle.steps,
    hints: hinted.length ? t("hints", { count: hinted.length }) : t("no_hints"),
  });
  return `${name}\n${squares.join("")} ${score}\n${link}`;
}

function ending({ state, puzzle, games, dictionary, t, shared, note, action }) {
  const copied = h("div", { class: "copied", "aria-live": "polite" });
  const text = shareable(state, shared, t);
  const copyResult = () => copy(text, copied, { done: t("copied"), label: t("your_result"), t });
  // An AbortError says that the player closed the share sheet.
  const share = () => navigator.share({ text }).catch((error) => error.name === "AbortError" || copyResult());
  const sharing = [navigator.share && button(t("share"), once(share)), button(t("copy"), once(copyResult))].filter(Boolean);
  sharing[0].classList.add("primary");

  const streak = h("p", { class: "streak" });
  const offStreak = aside(t("streak_rule"));
  const numbers = h("div");

  /** Draw the streak and the statistics, which another tab or a backup can change. */
  function count() {
    const statistics = games.statistics();
    show(streak, t("streak", { count: statistics.streak ?? 0 }));
    offStreak.hidden = games.days().has(puzzle.date);
    show(numbers, figures(statistics, t));
  }

  const heading = h("div", { role: "status" }, h("h2", {}, verdict(state, t)));
  const top = h(
    "div",
    { class: "verdict" },
    heading,
    puzzle.date && [streak, offStreak],
    note && h("p", {}, note),
    h("div", { class: "actions" }, sharing, action),
  );
  const hasSolution = !puzzle.clued && puzzle.solution.length > 0;
  const element = h(
    "section",
    { class: "ending", tabindex: -1, "aria-label": t("result") },
    top,
    copied,
    numbers,
    hasSolution && [h("h3", {}, t(puzzle.authored ? "authors_ladder" : "best_ladder")), trail(puzzle.solution, dictionary)],
  );

  /** Focus the result itself and not a button, so that one Enter too many does nothing. */
  function focus() {
    element.focus({ preventScroll: true });
    // On a low screen not all of it fits, and then the verdict matters most.
    for (const part of [top, heading]) part.scrollIntoView({ block: "nearest" });
  }

  count();
  return { element, focus, count };
}
