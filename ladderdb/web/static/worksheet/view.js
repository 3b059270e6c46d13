// Worksheet: a teacher's words become ladders, each word gets a clue, and the sheet is printed.
//
// This only shows the draft (draft.js) and calls the actions (actions.js). Each card gives an `element`,
// and a `draw` that is called after every change, whether that came from here, from Undo or from another tab.

import { sheetOf } from "../api.js";
import { allNamed, button, counted, field, form, h, named, once, select, show, wordChip, wordInput } from "../dom.js";
import { sameWord } from "../letters.js";
import { aside, cause, panel, Refusal } from "../panel.js";
import { isKept } from "../storage.js";
import { tiles } from "../tiles.js";
import { WIDER, workOn } from "./actions.js";
import { among, MOST, printable } from "./draft.js";
import { sheetFile } from "./file.js";
import { preview } from "./preview.js";
import { Cannot, choicesAfter, lookUp } from "./questions.js";

// How long typing must pause before the server is asked about it.
const PAUSE_MS = 300;
// Far more than any list needs. A book that is pasted by mistake must not crowd out the history.
const MOST_TYPED = 20_000;

export function worksheet(dictionary, go, page) {
  const body = h("div");
  const waiting = panel(body);
  waiting.fill(async () => desk(await workOn(dictionary), go, page.dictionaries));
  const element = h("div", {}, h("h1", {}, "Make a worksheet"), body);
  return { element, update: waiting.retry, carried: () => ({}) };
}

function desk(work, go, dictionaries) {
  async function openFile(file) {
    const dictionary = await work.openFile(file, dictionaries);
    if (dictionary !== work.dictionary) go({ dict: dictionary.name });
  }

  const ladders = laddersCard(work);
  const [words, printing, bar] = [wordsCard(work, ladders, openFile), printCard(work, ladders), statusBar(work)];
  const cards = h("div", { class: "desk" }, h("div", {}, words.element, ladders.element), printing.element);
  const element = h("div", { onfocusout: work.stopTyping, oncompositionend: work.stopTyping }, cards, bar.element);
  work.draw = () =>
    keepingFocus(element, ladders.top, () => {
      for (const each of [words, ladders, printing, bar]) each.draw();
    });
  work.draw();

  // The browser's own Print would print this view, and its own Undo knows only one field.
  addEventListener("keydown", (event) => {
    const keys = { p: () => work.inTurn(printing.print), z: event.shiftKey ? work.redo : work.undo, y: work.redo };
    const action = element.isConnected && (event.ctrlKey || event.metaKey) && !event.altKey && keys[event.key.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    action();
  });
  return element;
}

// ---- Drawing without disturbing the teacher

/** Redraw. If that replaces what has the focus, the control with its `data-key` takes it, at the same height. */
function keepingFocus(element, fallback, draw) {
  const focused = document.activeElement;
  if (!element.contains(focused)) return draw();
  const { top } = focused.getBoundingClientRect();
  const { selectionStart, selectionEnd, dataset } = focused;
  draw();
  const controls = [focused, ...[...element.querySelectorAll("[data-key]")].filter((each) => each.dataset.key === dataset.key)];
  const heir = controls.find((each) => each.checkVisibility());
  if (document.activeElement !== heir) (heir ?? fallback).focus({ preventScroll: true });
  if (heir && heir !== focused) heir.setSelectionRange?.(selectionStart, selectionEnd);
  const moved = heir ? heir.getBoundingClientRect().top - top : 0;
  if (moved) scrollBy(0, moved);
}

/** A function that calls `draw` only when the data that it is given has changed. */
function onChange(draw) {
  let drawn;
  return (...data) => {
    const text = JSON.stringify(data);
    if (text !== drawn) draw(...data);
    drawn = text;
  };
}

/** Setting a field to what it holds would move the caret. */
function fill(control, value) {
  if (control.value !== value) control.value = value;
}

function afterPause(task) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(task, PAUSE_MS);
  };
}

function card(heading, controls, ...content) {
  const head = h("div", { class: "card-head" }, h("h2", {}, heading), h("div", { class: "actions" }, controls));
  return h("section", { class: "card", "aria-label": heading }, head, content);
}

/** Undo, Redo, and what was last done. */
function statusBar(work) {
  const said = h("p", { role: "status" });
  const [undo, redo] = [button("Undo", work.undo), button("Redo", work.redo)];
  let shown;

  function draw() {
    if (shown !== work.said) show(said, work.said);
    shown = work.said;
    // A button that is `disabled` would lose the focus.
    for (const [control, what] of [[undo, work.history.undoable()], [redo, work.history.redoable()]]) {
      Object.assign(control, { ariaDisabled: String(!what), title: what ? `${control.textContent} ${what}` : "" });
    }
  }

  return { element: h("div", { class: "said" }, said, h("div", { class: "actions" }, undo, redo)), draw };
}

// ---- 1. The teacher's words, or a file that has them

const LENGTHS = [["2-3", "Short: 2 or 3 steps"], ["3-6", "Medium: 3 to 6 steps"], ["6-9", "Long: 6 to 9 steps"]];
const COUNTS = [["", "Enough for my words"], ...[1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20].map((n) => [`${n}`, `${n}`])];
const MORE_MOVES = [["resize", "Add or take away a letter"], ["anagram", "Rearrange the letters"]];

function signName(sign) {
  return { "'": "an apostrophe", "-": "a hyphen" }[sign] ?? (/\p{N}/u.test(sign) ? "a digit" : `the sign “${sign}”`);
}

// Each fault that keeps a word off the sheet: a label to stand beside it, and what is said before and after such words.
const FAULTS = {
  sign: { label: ({ sign }) => `has ${signName(sign)}`, before: "Not in the dictionary", after: "It takes no word with such a sign." },
  unlisted: { label: () => "not in the dictionary", before: "Not in the dictionary", after: "It may lack names and rare words." },
  hidden: { label: () => "may offend", before: "Kept off worksheets", after: "The dictionary hides words that may offend." },
  alone: { label: () => "fits no ladder", before: "No ladder was found for", after: "No word that a sheet can use is one step away." },
  no_ladder: { label: () => "no ladder found", before: "No ladder was found for", after: WIDER },
};

function wordsCard(work, laddersShown, openFile) {
  const typed = { oninput: (event) => work.type("text", "typing your words", event), translate: "no", spellcheck: "false" };
  const pasted = h("textarea", { rows: 5, maxlength: MOST_TYPED, dir: "auto", ...typed });
  const list = listAsRead(work);
  const tags = Object.keys(work.dictionary.tags).filter((tag) => tag !== "base");
  const tagged = (tag) => [tag, tag === "clued" ? "Easy words, with clues" : `From the list “${tag}”`];
  const set = (parts) => work.change(parts, "changing a setting");
  const setting = (name, choices) => select({ name, onchange: ({ target }) => set({ [name]: target.value }) }, choices);
  const [count, steps] = [setting("count", COUNTS), setting("steps", LENGTHS)];
  const within = setting("within", [...tags.map(tagged), ["", "The commonest words"]]);
  const setMoves = () => set({ moves: ["change", ...moves.filter(({ checked }) => checked).map(({ value }) => value)] });
  const moves = MORE_MOVES.map(([value]) => h("input", { type: "checkbox", value, onchange: setMoves }));
  const picker = h("input", { type: "file", accept: ".json,application/json", hidden: true, onchange: pickFile });

  function pickFile() {
    const [file] = picker.files;
    // Cleared, so that choosing the same file again fires another change event.
    picker.value = "";
    if (file) work.inTurn(() => openFile(file));
  }

  /** The ladders, and the reasons for any words that are left out, come into sight. */
  async function makeLadders() {
    const focused = document.activeElement;
    await work.inTurn(work.makeLadders);
    if (document.activeElement === focused) laddersShown.reveal();
  }

  function newSheet() {
    work.newSheet();
    pasted.focus();
  }

  function draw() {
    fill(pasted, work.draft.text);
    for (const control of [count, steps, within]) fill(control, work.settings()[control.name]);
    for (const box of moves) box.checked = work.draft.moves.includes(box.value);
    list.draw();
  }

  const entry = form(
    {},
    makeLadders,
    field("Type or paste your words", pasted),
    list.element,
    h("div", { class: "settings" }, field("How many ladders", count), field("How long", steps), field("The other words", within)),
    h(
      "fieldset",
      { class: "toggles" },
      h("legend", {}, "A step changes one letter. It may also:"),
      moves.map((box, at) => h("label", { class: "toggle" }, box, MORE_MOVES[at][1])),
    ),
    h("button", { class: "primary" }, "Make ladders"),
  );
  const controls = [button("Open a file", () => picker.click()), picker, button("New sheet", newSheet)];
  return { element: card("1. Words", controls, entry), draw };
}

/** The list as it was read. A click strikes a word or a heading from it, or puts it back. */
function listAsRead(work) {
  const element = h("div", { class: "as-read" });
  // "Make ladders" looks them up again, and says so if that fails.
  const lookUpSoon = afterPause(() => work.lookUpWords().catch((error) => error instanceof Refusal || reportError(error)));

  /** The list is one stop for Tab, and the arrow keys move within it. */
  function onkeydown(event) {
    const chips = [...event.currentTarget.querySelectorAll("button")];
    const by = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
    if (!by) return;
    event.preventDefault();
    chips.at((chips.indexOf(event.target) + by) % chips.length).focus();
  }

  function chips(label, items, ...more) {
    const chip = (item, at) => {
      const { text, key, isStruck, fault } = item;
      const content = [h("bdi", { translate: "no" }, text), fault && !isStruck && [" ", h("small", {}, FAULTS[fault].label(item))]];
      const attributes = { "data-key": `${label} ${key}`, tabindex: at > 0 && -1, title: isStruck ? "Put back" : "Leave out" };
      return button(content, once(() => work.strike([item], !isStruck)), { class: "chip", "aria-pressed": String(!isStruck), ...attributes });
    };
    return h("div", { class: "chips", role: "toolbar", "aria-label": label, onkeydown }, items.map(chip), more);
  }

  const drawList = onChange((headings, words) => {
    const { length } = words.filter(({ isStruck }) => !isStruck);
    const offered = headings.filter(({ isStruck }) => !isStruck);
    const strikeAll = once(() => work.strike(offered, true));
    const all = offered.length > 1 && button("Leave out all", strikeAll, { class: "chip all", "data-key": `Headings ${offered[0].key}` });
    const onHeadings = offered.length ? "Are these headings? Click one to leave it out." : "Left out as headings:";
    show(
      element,
      headings.length > 0 && [aside(onHeadings), chips("Headings", headings.slice(0, MOST.words), all)],
      aside(words.length ? `${counted(length, "word")}. Click one to leave it out.` : "On lines, with commas, or as a numbered list."),
      words.length > 0 && chips("Your words", words.slice(0, 2 * MOST.words)),
    );
    lookUpSoon();
  });

  function draw() {
    const { headings, words } = work.list();
    const isLeftOut = among(work.leftOut().map(({ word }) => word), work.dictionary);
    drawList(headings, words.map((item) => ({ ...item, fault: isLeftOut(item.word) && item.fault })));
  }

  return { element, draw };
}

// ---- 2. The ladders and their clues

function laddersCard(work) {
  const { dictionary } = work;
  const missing = h("div", { class: "missing" });
  const list = h("div");
  const top = h("div", { tabindex: -1 }, missing, list);
  const writer = handWriter(work, (at) => (list.children[at]?.querySelector("[data-key^=Edit]") ?? top).focus());
  const clueInputs = () => [...list.querySelectorAll("[data-word]")];

  async function write(at) {
    await work.inTurn(() => work.write(at));
    writer.focus();
  }

  function clueInput(word, key) {
    const labels = { "aria-label": `Clue for ${word}`, placeholder: "Write a clue", "data-word": word, "data-key": key };
    return h("input", { type: "text", dir: "auto", maxlength: MOST.clue, oninput: (event) => work.typeClue(word, event), ...labels });
  }

  function drawn(ladder, at, isMine, isClued) {
    const { words, open } = ladder;
    const name = `Ladder ${at + 1}`;
    const action = (verb, press) => button(verb, once(press), { "aria-label": `${verb} ladder ${at + 1}`, "data-key": `${verb} ${at}` });
    const actions = [
      action("Replace", () => work.inTurn(() => work.replace(ladder, at))),
      action("Edit", () => write(at)),
      action("Remove", () => work.remove(ladder, at)),
    ];
    const beside = (word, step) => (step ? clueInput(word, `Clue ${at} ${word}`) : aside("Pupils are given this word."));
    const rung = (word, step) => h("li", { class: isMine(word) && "end" }, tiles(word, dictionary, words[step - 1]), isClued && beside(word, step));
    return h(
      "div",
      { class: "draft-ladder", role: "group", "aria-label": name },
      h("div", { class: "card-head" }, h("h3", {}, name), !open && h("div", { class: "actions" }, actions)),
      words.length > 0 && h("ol", {}, words.map(rung)),
      open && writer.element,
    );
  }

  const drawLadders = onChange((ladders, mine, isClued) => {
    const isMine = among(mine, dictionary);
    show(list, ladders.length ? ladders.map((ladder, at) => drawn(ladder, at, isMine, isClued)) : aside("Your ladders will be here."));
  });

  /** Name the teacher's words that are in no ladder, and say why. */
  const drawMissing = onChange((leftOut, hasLadders) => {
    const guess = ([first]) => first && [" (did you mean ", named(first), "?)"];
    const explained = (item, at) => [at > 0 && ", ", named(item.text), item.like && guess(item.like), item.sign && ` (${FAULTS.sign.label(item)})`];
    const told = ([name, { before, after }]) => {
      const words = leftOut.filter(({ fault }) => fault === name);
      return words.length > 0 && h("p", {}, `${before}: `, words.map(explained), `. ${after}`);
    };
    const chip = ({ word }) => wordChip(word, () => work.inTurn(() => work.addLadder(word)), { "aria-label": `Add a ladder with ${word}` });
    const chips = leftOut.filter(({ fault }) => !fault).map(chip);
    const untried = hasLadders && chips.length > 0 && h("p", { class: "chips" }, "Not on the sheet yet. Add a ladder with ", chips);
    show(missing, Object.entries(FAULTS).map(told), untried);
  });

  function draw() {
    const { ladders, clued } = work.draft;
    drawLadders(ladders, work.myWords(), clued);
    // A word has one clue, in whichever ladders it stands.
    for (const input of clueInputs()) fill(input, work.clueFor(input.dataset.word));
    drawMissing(work.leftOut().slice(0, MOST.words), ladders.length > 0);
    writer.draw();
  }

  const element = card("2. Ladders", null, top, button("Write my own ladder", () => write()));

  function reveal() {
    top.focus({ preventScroll: true });
    element.scrollIntoView();
  }

  return { element, top, draw, reveal, focusOnClue: (word) => clueInputs().find(({ dataset }) => dataset.word === word).focus() };
}

const MOST_NEIGHBORS = 60;

/** The form beneath the ladder that is open. `closed` is called with that ladder's place when it is done. */
function handWriter(work, closed) {
  const { dictionary } = work;
  const label = h("span");
  const next = wordInput({ "data-key": "writer", maxlength: MOST_TYPED, oninput: (event) => work.type("next", "typing a ladder", event) });
  const takeBack = button("Take back a word", () => work.inTurn(work.takeBackWord), { "data-key": "writer" });
  const choices = h("div", { tabindex: -1 });
  const waiting = panel(choices);

  function finish() {
    const at = work.openAt();
    work.finishLadder();
    closed(at);
  }

  function choose(word) {
    choices.focus({ preventScroll: true });
    work.inTurn(() => work.addWords([word]));
  }

  /** The words that may come next: first the teacher's own, and then those that have a clue. */
  async function nextWords(words, moves) {
    if (!words.length) return null;
    const neighbors = await choicesAfter(words.at(-1), dictionary, moves);
    const mine = work.myWords();
    const isMine = among(mine, dictionary);
    const spelled = (word) => mine.find((each) => sameWord(each, word, dictionary)) ?? word;
    const rank = (word) => 2 * isMine(word) + Boolean(work.clueFor(word));
    const fresh = neighbors.filter((word) => !words.some((each) => sameWord(each, word, dictionary))).map(spelled);
    if (!fresh.length) return aside("No new word is one step from ", named(words.at(-1)), ". Take it back, or press Done.");
    const chip = (word) => wordChip(word, () => choose(word), { class: isMine(word) ? "chip mine" : "chip" });
    return h("p", { class: "chips" }, "Or choose one: ", fresh.sort((a, b) => rank(b) - rank(a)).slice(0, MOST_NEIGHBORS).map(chip));
  }

  const drawChoices = onChange((words, moves) => {
    show(label, words.length ? "Next word" : "First word, or the whole ladder");
    takeBack.hidden = !words.length;
    // The choices for the word before must not be taken for this one's.
    show(choices);
    waiting.fill(() => nextWords(words, moves));
  });

  function draw() {
    fill(next, work.draft.next);
    drawChoices(work.openLadder()?.words ?? [], work.draft.moves);
  }

  const controls = [field(label, next), h("button", {}, "Add"), takeBack, button("Done", () => work.addTyped(finish))];
  const element = h("div", { class: "writer" }, form({ class: "actions" }, work.addTyped, controls), choices);
  return { element, draw, focus: () => next.focus() };
}

// ---- 3. Printing and saving

function printCard(work, laddersShown) {
  const { dictionary } = work;
  const title = h("input", { type: "text", dir: "auto", maxlength: MOST.title, oninput: (event) => work.type("title", "typing the title", event) });
  const choose = (isClued) => work.change({ clued: isClued }, `choosing a ${isClued ? "clued" : "classic"} sheet`);
  const [clued, classic] = [true, false].map((is) => h("input", { type: "radio", name: "kind", onchange: () => choose(is) }));
  const unkept = h("p", { class: "warning", hidden: true }, "This browser will not keep your work. Save it as a file.");
  const trouble = h("p", { class: "warning", "aria-live": "polite" });
  const sheet = preview();

  /** The sheet's file, with dots for any missing clue. */
  const currentFile = () => sheetFile(work.draft, dictionary, (word) => work.draft.clued && (work.clueFor(word).trim() || "…"));

  function withoutClue() {
    const words = work.draft.clued ? work.draft.ladders.flatMap((ladder) => ladder.words.slice(1)) : [];
    return [...new Set(words)].filter((word) => !work.clueFor(word).trim());
  }

  /** Have the server draw the sheet. Gives why it would not, if so. */
  async function refresh() {
    const file = currentFile();
    let [html, fault] = ["", ""];
    try {
      if (file.puzzles.length) html = await sheetOf(dictionary, file);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      fault = await whyRefused(error, file, dictionary);
    }
    if (JSON.stringify(file) !== JSON.stringify(currentFile())) return "The sheet changed meanwhile. Press Print again.";
    const { length } = withoutClue();
    show(trouble, fault || (length > 0 && `${counted(length, "word")} still ${length === 1 ? "needs" : "need"} a clue.`));
    sheet.show(html);
    return fault;
  }

  const drawSheet = onChange(afterPause(refresh));

  async function print() {
    if (!printable(work.draft.ladders).length) throw new Cannot("There are no ladders yet. Make some, or write your own.");
    const words = withoutClue();
    if (words.length) {
      laddersShown.focusOnClue(words[0]);
      const some = words.length > 6 ? [allNamed(words.slice(0, 5)), ` and ${words.length - 5} more`] : allNamed(words);
      throw new Cannot("Write a clue for ", some, ", or choose a classic sheet.");
    }
    const fault = await refresh();
    if (fault) throw new Cannot(fault);
    work.say("The answers are on the last page.");
    sheet.print();
  }

  function draw() {
    fill(title, work.draft.title);
    (work.draft.clued ? clued : classic).checked = true;
    unkept.hidden = isKept();
    drawSheet(currentFile());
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
      button("Save as a file", () => work.inTurn(work.saveFile)),
    ),
    unkept,
    trouble,
    sheet.element,
  );
  return { element, draw, print };
}

/** Why the server would not draw a file. Most often, a word has been hidden or removed since. */
async function whyRefused(error, file, dictionary) {
  if (error.code !== "invalid_input") return `The sheet could not be drawn. ${cause(error)}`;
  // The message begins with the first puzzle at fault, if it is about one.
  const number = error.message.match(/^Puzzle (\d+)/)?.[1];
  if (!number) return error.message;
  const entries = await Promise.all(file.puzzles[number - 1].solution.map((word) => lookUp(word, dictionary))).catch(() => []);
  const { word, fault } = entries.find((entry) => entry.fault) ?? {};
  if (!word) return `Ladder ${number} has a step that is not allowed, or a word twice. Edit it or replace it.`;
  const why = fault === "hidden" ? "is kept off worksheets" : "is not in the dictionary";
  return `Ladder ${number} has “${word}”, which ${why}. Edit it or replace it.`;
}
