// Worksheet: a teacher's words become ladders, each word gets a clue, and the sheet is printed.
//
// `workOn` holds the draft (see draft.js) and is the only thing that changes it. The three cards,
// and the form for writing a ladder by hand, each give an `element` and a `draw` that shows the
// draft. The questions that they ask the server are at the foot of the file.

import { ask, asTyped, builtinClues, entryOf, sheetOf } from "./api.js";
import { button, counted, download, field, form, h, listed, named, once, select, show, wordInput } from "./dom.js";
import { fromFile, MOST, printable, storedDraft, toFile, wordsIn } from "./draft.js";
import { normalize, sameWord, typedSpelling } from "./letters.js";
import { aside, cause, panel, Refusal } from "./panel.js";
import { preview } from "./preview.js";
import { tiles } from "./tiles.js";

/** Something that the teacher asked for cannot be done. The message says why, in their words. */
class Cannot extends Error {}

export function worksheet(dictionary) {
  const body = h("div");
  const waiting = panel(body);
  waiting.fill(async () => {
    const work = workOn(dictionary, await builtinClues(dictionary), draw);
    const ladders = laddersCard(work);
    const [words, printing] = [wordsCard(work, ladders), printCard(work, ladders)];
    function draw() {
      for (const each of [words, ladders, printing]) each.draw();
    }
    draw();
    return [h("div", { class: "desk" }, h("div", {}, words.element, ladders.element), printing.element), work.status];
  });
  const element = h("div", {}, h("h1", {}, "Make a worksheet"), body);
  return { element, update: waiting.retry, carried: () => ({}) };
}

function card(heading, controls, ...content) {
  const head = h("div", { class: "card-head" }, h("h2", {}, heading), h("div", { class: "actions" }, controls));
  return h("section", { class: "card", "aria-label": heading }, head, content);
}

/** The draft, the ways to change it, and the `status` line that says what was last done. */
function workOn(dictionary, builtin, draw) {
  const store = storedDraft(dictionary, followOtherTab);
  const said = h("p", { role: "status" });
  const undoButton = button("Undo last change", undo, { hidden: true });
  // For Undo: the parts of the draft that each change replaced.
  let earlier = [];
  let queue = Promise.resolve();
  const keyOf = (word) => normalize(word, dictionary);

  function followOtherTab() {
    [work.draft, earlier] = [store.load(), []];
    work.say();
    draw();
  }

  function undo() {
    work.keep(earlier.pop());
    work.say("That was undone.");
    draw();
    if (undoButton.hidden) work.status.focus();
  }

  const work = {
    dictionary,
    draft: store.load(),
    isKept: true,
    // Why searches have left out some of the teacher's words: from word to a key of LEFT_OUT.
    leftOut: new Map(),
    status: h("div", { class: "said", tabindex: -1 }, said, undoButton),
    // Called after any change, even one that needs no drawing.
    listeners: [],

    myWords: () => [...new Map(wordsIn(work.draft.text, dictionary).map((word) => [keyOf(word), word])).values()],
    ownClue: (word) => (Object.hasOwn(work.draft.clues, keyOf(word)) ? work.draft.clues[keyOf(word)] : undefined),
    clueFor: (word) => work.ownClue(word) ?? builtin.get(keyOf(word)) ?? "",
    setClue: (word, clue) => work.keep({ clues: { ...work.draft.clues, [keyOf(word)]: clue } }),
    swapped: (ladder, other) => work.draft.ladders.map((each) => (each === ladder ? other : each)),

    say(...words) {
      show(said, words);
      undoButton.hidden = !earlier.length;
    },

    /** Save parts of the draft without redrawing: for what is typed or ticked, and so shows already. */
    keep(parts) {
      work.draft = { ...work.draft, ...parts };
      work.isKept = store.save(work.draft);
      for (const listener of work.listeners) listener();
    },

    /** Save parts of the draft, redraw, and put `words` in the status line. Undo takes it back. */
    change(parts, ...words) {
      earlier.push(Object.fromEntries(Object.keys(parts).map((part) => [part, work.draft[part]])));
      work.keep(parts);
      work.say(...words);
      draw();
    },

    /** Run `task` when those before it have finished, and say so if it fails. */
    inTurn(task) {
      queue = queue.then(task).catch((error) => {
        if (error instanceof Cannot) work.say(error.message);
        else if (error instanceof Refusal) work.say(`That did not work. ${cause(error)}`);
        else reportError(error);
      });
    },
  };
  return work;
}

/** A test of whether a word, in any spelling, is one of `words`. */
function among(words, dictionary) {
  const keys = new Set(words.map((word) => normalize(word, dictionary)));
  return (word) => keys.has(normalize(word, dictionary));
}

const wordsOf = (ladders) => ladders.flatMap(({ words }) => words);

// ---- 1. The teacher's words, or a file that has them

const LENGTHS = [["2-3", "Short: 2 or 3 steps"], ["3-6", "Medium: 3 to 6 steps"], ["6-9", "Long: 6 to 9 steps"]];
const COUNTS = [["", "Enough for my words"], ...[1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20].map((n) => [`${n}`, `${n}`])];
const MORE_MOVES = [["resize", "Add or take away a letter"], ["anagram", "Rearrange the letters"]];
const WIDER = "Try other settings under “1. Words”, or write your own ladder.";

function wordsCard(work, laddersShown) {
  const { dictionary } = work;
  const keepValue = ({ target }) => work.keep({ [target.name]: target.value });
  const pasted = h("textarea", { name: "text", rows: 5, dir: "auto", spellcheck: "false", translate: "no", oninput: keepValue });
  const tally = aside();
  const tags = Object.keys(dictionary.tags).filter((tag) => tag !== "base");
  const tagged = (tag) => [tag, tag === "clued" ? "Easy words, with clues" : `From the list “${tag}”`];
  const count = select({ name: "count", onchange: keepValue }, COUNTS);
  const steps = select({ name: "steps", onchange: keepValue }, LENGTHS);
  const within = select({ name: "within", onchange: keepValue }, [...tags.map(tagged), ["", "The commonest words"]]);
  const moves = MORE_MOVES.map(([value]) => h("input", { type: "checkbox", value, onchange: keepMoves }));
  const picker = h("input", { type: "file", accept: ".json,application/json", hidden: true, onchange: pickFile });

  function keepMoves() {
    work.keep({ moves: ["change", ...moves.filter(({ checked }) => checked).map(({ value }) => value)] });
    laddersShown.draw();
  }

  /** New ladders take the place of those that were made before. Those written by hand stay. */
  async function makeLadders() {
    const words = work.myWords();
    if (words.length > MOST.words) throw new Cannot(`That is too many words. A sheet takes ${MOST.words} at most.`);
    work.say("Looking for ladders…");
    const written = () => work.draft.ladders.filter(({ byHand }) => byHand);
    const isWritten = among(wordsOf(written()), dictionary);
    const wanted = words.filter((word) => !isWritten(word));
    const { ladders, unused } = await laddersFor(wanted.length ? wanted : words, work.draft, dictionary);
    work.leftOut = await whyLeftOut(unused, dictionary);
    if (!ladders.length) {
      laddersShown.draw();
      throw new Cannot(`No ladder was found. ${WIDER}`);
    }
    const made = ladders.slice(0, MOST.ladders - written().length);
    const isUsed = among(wordsOf(made), dictionary);
    const { length: absent } = unused.filter((word) => !isUsed(word));
    work.change(
      { ladders: [...made, ...written()] },
      `Made ${counted(made.length, "ladder")}.`,
      made.length < Number(work.draft.count) && " No more could be found.",
      absent > 0 && ` ${counted(absent, "word")} could not be used.`,
    );
    laddersShown.focus();
  }

  function pickFile() {
    const [file] = picker.files;
    // Cleared, so that choosing the same file again fires another change event.
    picker.value = "";
    if (file) work.inTurn(() => openFile(file));
  }

  async function openFile(file) {
    const opened = await fromFile(await file.text().catch(() => ""), dictionary, solver(dictionary));
    if (!opened) throw new Cannot(`“${file.name}” is not a saved worksheet. Choose a .json file that holds ladders.`);
    const { parts, leftOver } = opened;
    work.leftOut = new Map();
    work.change(
      { ...parts, clues: { ...work.draft.clues, ...parts.clues } },
      `Opened ${counted(parts.ladders.length, "ladder")} from “${file.name}”.`,
      leftOver > 0 && ` A sheet has no room for its other ${leftOver}.`,
    );
  }

  function startAgain() {
    work.leftOut = new Map();
    work.change({ text: "", title: "", ladders: [] }, "This is a new sheet. The clues that you wrote are remembered.");
    pasted.focus();
  }

  function drawTally() {
    const { length } = work.myWords();
    show(tally, length ? `${counted(length, "word")}.` : "On lines, with commas, or as a numbered list.");
  }

  function draw() {
    for (const control of [pasted, count, steps, within]) control.value = work.draft[control.name];
    for (const box of moves) box.checked = work.draft.moves.includes(box.value);
    drawTally();
  }

  work.listeners.push(drawTally);
  const entry = form(
    {},
    () => work.inTurn(makeLadders),
    field("Type or paste your words", pasted),
    tally,
    h("div", { class: "settings" }, field("How many ladders", count), field("How long", steps), field("The other words", within)),
    h(
      "fieldset",
      { class: "toggles" },
      h("legend", {}, "A step changes one letter. It may also:"),
      moves.map((box, at) => h("label", { class: "toggle" }, box, MORE_MOVES[at][1])),
    ),
    h("button", { class: "primary" }, "Make ladders"),
  );
  const controls = [button("Open a file", () => picker.click()), picker, button("New sheet", startAgain)];
  return { element: card("1. Words", controls, entry), draw };
}

// ---- 2. The ladders and their clues

// What is said before and after the words that were left out for each reason.
const LEFT_OUT = {
  unlisted: ["Not in the dictionary", "Check the spelling."],
  hidden: ["Kept off worksheets", "The dictionary hides words that may offend."],
  no_ladder: ["No ladder was found for", WIDER],
};
// How many ladders are asked for, to choose one from.
const CANDIDATES = 8;

function laddersCard(work) {
  const { dictionary } = work;
  const missing = h("div", { class: "missing" });
  const list = h("div");
  const top = h("div", { tabindex: -1 }, missing, list);
  const writer = handWriter(work, focusOn);
  // The ends of the ladders that have been replaced, so that they do not come back.
  const replaced = new Set();
  const pairOf = ({ words }) => [words[0], words.at(-1)].sort().join(" ");
  const endsOf = ({ words }) => [named(words[0]), " to ", named(words.at(-1))];
  const placeOf = (ladder) => work.draft.ladders.indexOf(ladder);
  const clueInputs = () => [...list.querySelectorAll("[data-word]")];

  /** Focus a ladder's first button, since redrawing has replaced the one that was pressed. */
  function focusOn(ladder) {
    (list.children[placeOf(ladder)]?.querySelector("button") ?? top).focus();
  }

  function requireRoom() {
    if (work.draft.ladders.length >= MOST.ladders) throw new Cannot(`A sheet takes ${MOST.ladders} ladders at most.`);
  }

  /** A new ladder with as many of `words` as can be, and then as few other words of the sheet. */
  async function another(words) {
    work.say("Looking for a ladder…");
    const { ladders } = await someLadders(words, CANDIDATES, work.draft, dictionary);
    const taken = new Set([...replaced, ...work.draft.ladders.map(pairOf)]);
    const [isWanted, isUsed] = [words, wordsOf(work.draft.ladders)].map((some) => among(some, dictionary));
    const more = (a, b, test) => a.words.filter(test).length - b.words.filter(test).length;
    const fresh = ladders.filter((ladder) => !taken.has(pairOf(ladder)));
    return fresh.sort((a, b) => more(b, a, isWanted) || more(a, b, isUsed))[0];
  }

  async function addLadder(word) {
    requireRoom();
    const ladder = await another([word]);
    if (ladder) {
      const ladders = [...work.draft.ladders, ladder];
      work.change({ ladders }, `Added ladder ${ladders.length}: `, endsOf(ladder), ".");
    } else {
      work.leftOut = new Map([...work.leftOut, ...(await whyLeftOut([word], dictionary))]);
      work.say("No ladder was found for ", named(word), ".");
      drawMissing();
    }
    focusOn(ladder);
  }

  async function replace(ladder) {
    // It may have gone while this waited its turn, or may go during the search.
    if (placeOf(ladder) < 0) return;
    const other = await another(work.myWords().filter(among(ladder.words, dictionary)));
    if (!other) throw new Cannot(`No other ladder was found. ${WIDER}`);
    if (placeOf(ladder) < 0) return work.say();
    replaced.add(pairOf(ladder));
    work.change({ ladders: work.swapped(ladder, other) }, `Ladder ${placeOf(ladder) + 1} is now `, endsOf(other), ".");
    focusOn(other);
  }

  function remove(at) {
    const ladders = work.draft.ladders.toSpliced(at, 1);
    work.change({ ladders }, `Removed ladder ${at + 1}.`);
    focusOn(ladders[at] ?? ladders.at(-1));
  }

  function writeNew() {
    requireRoom();
    writer.open(work.draft.ladders.length);
  }

  function clueInput(word) {
    const labels = { "aria-label": `Clue for ${word}`, placeholder: "Write a clue", "data-word": word };
    const input = h("input", { type: "text", dir: "auto", maxlength: MOST.clue, value: work.clueFor(word), ...labels });
    input.addEventListener("input", () => {
      work.setClue(word, input.value);
      // A word has one clue, in whichever ladders it stands.
      for (const other of clueInputs()) if (other !== input) other.value = work.clueFor(other.dataset.word);
    });
    return input;
  }

  function drawn(ladder, at, isMine) {
    const { words, open } = ladder;
    const name = `Ladder ${at + 1}`;
    const action = (verb, press) => button(verb, once(press), { "aria-label": `${verb} ladder ${at + 1}` });
    const actions = [
      action("Replace", () => work.inTurn(() => replace(ladder))),
      action("Edit", () => writer.open(at)),
      action("Remove", () => remove(at)),
    ];
    const beside = (word, step) => (step ? clueInput(word) : aside("Pupils are given this word."));
    const rung = (word, step) =>
      h("li", { class: isMine(word) && "end" }, tiles(word, dictionary, words[step - 1]), work.draft.clued && beside(word, step));
    return h(
      "div",
      { class: "draft-ladder", role: "group", "aria-label": name },
      h("div", { class: "card-head" }, h("h3", {}, name), !open && h("div", { class: "actions" }, actions)),
      words.length > 0 && h("ol", {}, words.map(rung)),
      open && writer.element,
    );
  }

  /** Name the teacher's words that are in no ladder, and say why. */
  function drawMissing() {
    const isUsed = among(wordsOf(work.draft.ladders), dictionary);
    const absent = (reason) => work.myWords().filter((word) => !isUsed(word) && work.leftOut.get(word) === reason);
    const told = ([reason, [before, after]]) => {
      const words = absent(reason).map((word, at) => [at > 0 && ", ", named(word)]);
      return words.length > 0 && h("p", {}, `${before}: `, words, `. ${after}`);
    };
    const add = (word) => once(() => work.inTurn(() => addLadder(word)));
    const chips = absent(undefined).map((word) => button(word, add(word), { class: "chip", "aria-label": `Add a ladder with ${word}` }));
    const untried = chips.length > 0 && h("p", { class: "chips" }, "Not on the sheet yet. Add a ladder with ", chips);
    show(missing, Object.entries(LEFT_OUT).map(told), work.draft.ladders.length > 0 && untried);
  }

  function draw() {
    const isMine = among(work.myWords(), dictionary);
    // The writer is moved into its ladder's new element, which costs it the focus.
    const focused = writer.element.contains(document.activeElement) && document.activeElement;
    const ladders = work.draft.ladders.map((ladder, at) => drawn(ladder, at, isMine));
    show(list, ladders.length ? ladders : aside("Your ladders will be here."));
    drawMissing();
    writer.draw(focused);
  }

  work.listeners.push(drawMissing);
  return {
    element: card("2. Ladders", null, top, button("Write my own ladder", () => work.inTurn(writeNew))),
    draw,
    focus: () => top.focus(),
    focusOnClue: (word) => clueInputs().find(({ dataset }) => dataset.word === word).focus(),
  };
}

// ---- Writing a ladder by hand

const MOST_NEIGHBORS = 60;

/** The form beneath the one ladder that is `open`. `closed` is called with that ladder when it is done. */
function handWriter(work, closed) {
  const { dictionary } = work;
  const label = h("span");
  const next = wordInput({ name: "next" });
  const takeBack = button("Take back a word", () => work.inTurn(removeWord));
  const choices = h("div", { tabindex: -1 });
  const waiting = panel(choices);
  const current = () => work.draft.ladders.find(({ open }) => open);
  const setWords = (words, ...told) => work.change({ ladders: work.swapped(current(), { ...current(), words }) }, told);

  /** Open the ladder at `at`, or a new one at the end. Any other is closed, and goes if it has no step. */
  function open(at) {
    const others = work.draft.ladders.map((ladder) => ({ ...ladder, open: false }));
    const ladders = others.toSpliced(at, 1, { words: others[at]?.words ?? [], byHand: true, open: true });
    work.change({ ladders: ladders.filter((ladder) => ladder.open || ladder.words.length > 1) }, "Add words, then press Done.");
    next.value = "";
    next.focus();
  }

  async function addWord(typed) {
    const ladder = current();
    if (!ladder) return;
    const word = await nextWord(ladder.words, typed, dictionary);
    if (ladder === current()) setWords([...ladder.words, word], "Added ", named(word), ".");
  }

  /** The field takes one word or a whole ladder. A word that is refused comes back, with those after it. */
  function addTyped(afterwards) {
    const typed = wordsIn(next.value, dictionary);
    next.value = "";
    work.inTurn(async () => {
      try {
        for (; typed.length; typed.shift()) await addWord(typed[0]);
      } finally {
        next.value ||= typed.join(", ");
      }
      afterwards?.();
    });
  }

  function removeWord() {
    const words = current()?.words;
    if (words?.length) setWords(words.slice(0, -1), "Took back ", named(words.at(-1)), ".");
  }

  function finish() {
    if (!current()) return;
    const ladder = { ...current(), open: false };
    const told = ladder.words.length > 1 ? "The ladder is on the sheet." : "A ladder needs two words, so that one was left out.";
    work.change({ ladders: work.swapped(current(), ladder).filter(({ words }) => words.length > 1) }, told);
    closed(ladder);
  }

  function choose(word) {
    choices.focus({ preventScroll: true });
    work.inTurn(() => addWord(word));
  }

  /** The words that may come next: first the teacher's own, and then those that have a clue. */
  async function nextWords(words) {
    if (!words.length) return null;
    const { neighbors } = await ask(dictionary, "neighbors", { word: words.at(-1), move: work.draft.moves });
    const [isMine, isUsed] = [work.myWords(), words].map((some) => among(some, dictionary));
    const rank = (word) => 2 * isMine(word) + Boolean(work.clueFor(word));
    const fresh = neighbors.filter((word) => !isUsed(word)).sort((a, b) => rank(b) - rank(a));
    if (!fresh.length) return aside("No new word is one step from ", named(words.at(-1)), ". Take it back, or press Done.");
    const chip = (word) => button(word, once(() => choose(word)), { class: isMine(word) ? "chip mine" : "chip" });
    return h("p", { class: "chips" }, "Or choose one: ", fresh.slice(0, MOST_NEIGHBORS).map(chip));
  }

  function draw(focused) {
    const words = current()?.words;
    if (!words) return;
    show(label, words.length ? "Next word" : "First word, or the whole ladder");
    takeBack.hidden = !words.length;
    // The choices for the word before must not be taken for this one's.
    show(choices);
    waiting.fill(() => nextWords(words));
    if (focused) (focused.hidden || !focused.isConnected ? next : focused).focus();
  }

  const controls = [field(label, next), h("button", {}, "Add"), takeBack, button("Done", () => addTyped(finish))];
  return { element: h("div", { class: "writer" }, form({ class: "actions" }, addTyped, controls), choices), draw, open };
}

// ---- 3. Printing and saving

// How long typing must pause before the sheet is drawn again.
const PAUSE_MS = 300;

function printCard(work, laddersShown) {
  const { dictionary } = work;
  const title = h("input", { type: "text", dir: "auto", maxlength: MOST.title, oninput: () => work.keep({ title: title.value }) });
  const [clued, classic] = [true, false].map((is) => h("input", { type: "radio", name: "kind", onchange: () => choose(is) }));
  const unkept = h("p", { class: "warning", hidden: true }, "This browser will not keep your work. Save it as a file.");
  const trouble = h("p", { class: "warning", "aria-live": "polite" });
  const sheet = preview();
  let [timer, latest] = [0, null];

  function choose(isClued) {
    work.keep({ clued: isClued });
    laddersShown.draw();
  }

  function withoutClue() {
    const words = work.draft.clued ? work.draft.ladders.flatMap((ladder) => ladder.words.slice(1)) : [];
    return [...new Set(words)].filter((word) => !work.clueFor(word).trim());
  }

  /** Have the server draw the sheet, with dots for any missing clue. Gives why it would not, if so. */
  async function refresh() {
    clearTimeout(timer);
    const file = toFile(work.draft, dictionary, (word) => work.draft.clued && (work.clueFor(word).trim() || "…"));
    latest = file;
    let [html, fault] = ["", ""];
    try {
      if (file.puzzles.length) html = await sheetOf(dictionary, file);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      fault = await whyRefused(error, file, dictionary);
    }
    if (file !== latest) return "The sheet changed meanwhile. Press Print again.";
    const { length } = withoutClue();
    show(trouble, fault || (length > 0 && `${counted(length, "word")} still ${length === 1 ? "needs" : "need"} a clue.`));
    sheet.show(html);
    return fault;
  }

  function refreshSoon() {
    unkept.hidden = work.isKept;
    clearTimeout(timer);
    timer = setTimeout(refresh, PAUSE_MS);
  }

  function requireLadders() {
    if (!printable(work.draft).length) throw new Cannot("There are no ladders yet. Make some, or write your own.");
  }

  async function print() {
    requireLadders();
    const words = withoutClue();
    if (words.length) {
      laddersShown.focusOnClue(words[0]);
      const some = words.length > 6 ? [...words.slice(0, 5), `${words.length - 5} more`] : words;
      throw new Cannot(`Write a clue for ${listed(some)}, or choose a classic sheet.`);
    }
    const fault = await refresh();
    if (fault) throw new Cannot(fault);
    work.say("The answers are on the last page.");
    sheet.print();
  }

  function saveFile() {
    requireLadders();
    // A classic sheet shows whatever clues its file has, so there the built-in ones are left out.
    const clueFor = work.draft.clued ? work.clueFor : work.ownClue;
    const file = toFile(work.draft, dictionary, (word) => clueFor(word)?.trim());
    download(`${file.title?.slice(0, 60) ?? "worksheet"}.json`, JSON.stringify(file, null, 2));
    work.say("The file is in your downloads.");
  }

  function draw() {
    title.value = work.draft.title;
    (work.draft.clued ? clued : classic).checked = true;
    refreshSoon();
  }

  const choice = (input, name, about) => h("label", { class: "toggle" }, input, h("span", {}, h("b", {}, name), about));
  const element = card(
    "3. Print",
    null,
    field("Title", title),
    h(
      "fieldset",
      { class: "toggles", "aria-label": "Kind of sheet" },
      choice(clued, "Clued", ": pupils get the first word, and a clue for each of the others."),
      choice(classic, "Classic", ": pupils get the first and last words, and no clues."),
    ),
    h(
      "div",
      { class: "actions" },
      button("Print", () => work.inTurn(print), { class: "primary" }),
      button("Save as a file", () => work.inTurn(saveFile)),
    ),
    unkept,
    trouble,
    sheet.element,
  );
  // The browser's own Print would print this view, and not the sheet.
  addEventListener("keydown", (event) => {
    if (!element.isConnected || event.key !== "p" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    work.inTurn(print);
  });
  work.listeners.push(refreshSoon);
  return { element, draw };
}

// ---- Asking the server

const COUNT_WITHOUT_WORDS = 6;
const EVERY_MOVE = ["change", "resize", "anagram"];

/** A map from each of some unused words to a key of LEFT_OUT. */
async function whyLeftOut(words, dictionary) {
  const reasons = new Map();
  for (const word of words) {
    const entry = await entryOf(word, dictionary);
    if (!entry) reasons.set(word, "unlisted");
    else reasons.set(word, entry.hidden ? "hidden" : "no_ladder");
  }
  return reasons;
}

/** Up to `count` ladders that feature `words`, or any if there are none, and the words that fit no ladder. */
async function someLadders(words, count, { steps, within, moves }, dictionary) {
  let found;
  try {
    found = await ask(dictionary, "puzzle/new", { featuring: words, count, steps, within, move: moves });
  } catch (error) {
    if (error.code !== "no_puzzle") throw error;
    if (!error.found || error.found >= count) return { ladders: [], unused: words };
    return someLadders(words, error.found, { steps, within, moves }, dictionary);
  }
  const spelled = await asTyped(words, dictionary);
  const ladders = found.puzzles.map(({ solution }) => ({ words: solution.map(spelled) }));
  return { ladders, unused: found.unused ?? [] };
}

/** As many ladders as the draft asks for, or else as it takes to have each word once. */
async function laddersFor(words, draft, dictionary) {
  if (draft.count || !words.length) return someLadders(words, Number(draft.count) || COUNT_WITHOUT_WORDS, draft, dictionary);
  const [ladders, unused] = [[], []];
  let due = words;
  while (due.length) {
    const before = due;
    const found = await someLadders(due, Math.min(due.length, MOST.atOnce), draft, dictionary);
    unused.push(...found.unused);
    due = due.filter((word) => !found.unused.includes(word));
    for (const ladder of found.ladders) {
      const rest = due.filter((word) => !ladder.words.some((each) => sameWord(each, word, dictionary)));
      if (rest.length < due.length) ladders.push(ladder);
      due = rest;
    }
    if (due.length === before.length) break;
  }
  return { ladders, unused };
}

/** The listed spelling of a typed word that may follow `words`. Any of the three moves will do. */
async function nextWord(words, typed, dictionary) {
  const entry = await entryOf(typed, dictionary);
  if (!entry) throw new Cannot(`“${typed}” is not in the dictionary.`);
  if (entry.hidden) throw new Cannot(`“${typed}” is kept off worksheets, as it may offend.`);
  if (words.some((word) => sameWord(word, typed, dictionary))) throw new Cannot(`“${typed}” is in this ladder already.`);
  if (words.length >= MOST.words) throw new Cannot(`A ladder takes ${MOST.words} words at most.`);
  if (words.length) {
    const { neighbors } = await ask(dictionary, "neighbors", { word: words.at(-1), move: EVERY_MOVE });
    if (!neighbors.includes(entry.word)) throw new Cannot(`“${typed}” is more than one step from “${words.at(-1)}”.`);
  }
  return typedSpelling(typed, entry.spellings, dictionary) ?? entry.word;
}

/** A function that finds the ladder for a puzzle of which a file has only the ends. */
function solver(dictionary) {
  return async (start, end, move) => {
    try {
      return (await ask(dictionary, "solve", { start, end, move, unlisted: "none" })).words;
    } catch (error) {
      if (!["no_ladder", "unknown_word", "invalid_input"].includes(error.code)) throw error;
      throw new Cannot(`The file was not opened, as this dictionary has no ladder from “${start}” to “${end}”.`);
    }
  };
}

/** Why the server would not draw a file. Most often, a word has been hidden or removed since. */
async function whyRefused(error, file, dictionary) {
  if (error.code !== "invalid_input") return `The sheet could not be drawn. ${cause(error)}`;
  // The message begins with the first puzzle at fault, if it is about one.
  const number = error.message.match(/^Puzzle (\d+)/)?.[1];
  if (!number) return error.message;
  const [ladder, words] = [`Ladder ${number}`, file.puzzles[number - 1].solution];
  const reasons = await whyLeftOut(words, dictionary).catch(() => new Map());
  const [word, reason] = [...reasons].find(([, each]) => each !== "no_ladder") ?? [];
  if (!word) return `${ladder} has a step that is not allowed, or a word twice. Edit it or replace it.`;
  const why = reason === "hidden" ? "is kept off worksheets" : "is not in the dictionary";
  return `${ladder} has “${word}”, which ${why}. Edit it or replace it.`;
}
