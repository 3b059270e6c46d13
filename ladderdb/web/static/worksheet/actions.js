// All that a teacher can do to a draft. Each action is one step of its history, and says what it did.
// Nothing here knows the view, which only calls these and draws the draft. Start reading at `workOn`.

import { builtinClues } from "../api.js";
import { allNamed, counted, download, named } from "../dom.js";
import { normalize, spell } from "../letters.js";
import { cause, Refusal } from "../panel.js";
import { watch } from "../storage.js";
import { among, BLANK, MOST, ownClue, printable, settingsOf, storedDraft, wordsOf } from "./draft.js";
import { dictionaryOf, opened, parsedFile, savedFile, solutionsIn } from "./file.js";
import { readList, wordsIn } from "./pasted.js";
import { Cannot, laddersFor, lookUp, neighborsOf, nextWord, solver, someLadders } from "./questions.js";

export const WIDER = "Try other settings under “1.\u00a0Words”, or write your own ladder.";
// How many ladders are asked for, to choose one from.
const CANDIDATES = 8;

const works = new Map();
const newRun = () => Math.random().toString(36).slice(2);

/** The work on a dictionary's draft. There is one for each dictionary. */
export async function workOn(dictionary) {
  if (!works.has(dictionary)) {
    const [history, builtin] = await Promise.all([storedDraft(dictionary), builtinClues(dictionary)]);
    if (!works.has(dictionary)) works.set(dictionary, newWork(dictionary, history, builtin));
  }
  return works.get(dictionary);
}

function newWork(dictionary, history, builtin) {
  let queue = Promise.resolve();
  let seen = history.now();

  const work = {
    dictionary,
    history,
    // What was last done, or why it could not be.
    said: [],
    // The view sets this.
    draw() {},

    // It is read afresh each time, since another tab may have changed it.
    get draft() {
      return history.now();
    },
    settings: () => settingsOf(work.draft, dictionary),
    builtinClue: (word) => builtin.get(normalize(word, dictionary)) ?? "",
    clueFor: (word) => ownClue(work.draft, word, dictionary) ?? work.builtinClue(word),

    say(...words) {
      [work.said, seen] = [words, history.now()];
      work.draw();
    },

    /** Make a step. `what` names it for Undo, and `said` is for the status line. history.js explains `run`. */
    change(parts, what, { said = [], run } = {}) {
      history.record({ ...work.draft, ...parts }, what, run);
      work.say(said);
    },

    undo() {
      const what = history.undoable();
      history.undo();
      work.say(what ? `Undone: ${what}.` : "There is nothing to undo.");
    },

    redo() {
      const what = history.redoable();
      history.redo();
      work.say(what ? `Redone: ${what}.` : "There is nothing to redo.");
    },

    /** Run `task` when those before it have finished, and say so if it fails. */
    inTurn(task) {
      queue = queue.then(task).catch((error) => {
        if (error instanceof Cannot) work.say(error.words);
        else if (error instanceof Refusal) work.say(`That did not work. ${cause(error)}`);
        else reportError(error);
      });
      return queue;
    },
  };
  watch(() => (history.now() === seen ? work.draw() : work.say()));
  return Object.assign(work, ...[typing, listActions, ladderActions, writing, fileActions].map((part) => part(work)));
}

// ---- Typing

/** Whether `longer` is `text` with characters put in. */
function isWithin(text, longer) {
  let at = 0;
  for (const unit of longer.split("")) if (unit === text[at]) at++;
  return at === text.length;
}

/** Keystrokes in one field make one step, for as long as no step is needed to get back what was typed. */
function typing(work) {
  let last = null;

  function type(parts, what, before, { target, inputType = "", isComposing }) {
    const isDeleting = inputType.startsWith("delete");
    const losesNothing = isDeleting ? last?.isDeleting : isWithin(before, target.value) || (isComposing && last?.isComposing);
    last = { what, isDeleting, isComposing, run: last?.what === what && losesNothing ? last.run : newRun() };
    work.change(parts, what, { run: last.run });
  }

  // Each takes the field's input event.
  return {
    type: (part, what, event) => type({ [part]: event.target.value }, what, work.draft[part], event),
    typeClue(word, event) {
      const clues = { ...work.draft.clues, [spell(word, work.dictionary)]: event.target.value };
      type({ clues }, `typing the clue for “${word}”`, work.clueFor(word), event);
    },
    stopTyping() {
      last = null;
    },
  };
}

// ---- The list of words, and what is known of each

function listActions(work) {
  const { dictionary } = work;
  // What `lookUp` gave, by key.
  const entries = new Map();
  // The words that a search found no ladder for: the `settings` that it had, and the `fault`.
  const misses = new Map();
  const searched = ({ steps, within, moves }) => JSON.stringify([steps, within, moves]);

  /** The list as `readList` gives it. A word also has what `lookUp` gave, and any `fault` that a search found. */
  function list() {
    const { headings, words } = readList(work.draft.text, work.draft.struck, dictionary);
    const settings = searched(work.settings());
    const known = (item) => {
      const entry = { word: item.text, ...entries.get(item.key) };
      const miss = misses.get(entry.word);
      return { ...item, ...entry, fault: entry.fault || (miss?.settings === settings && miss.fault) };
    };
    return { headings, words: words.map(known) };
  }

  const kept = () => list().words.filter(({ isStruck }) => !isStruck);

  async function lookUpWords({ afresh = false } = {}) {
    const due = kept().slice(0, MOST.words).filter(({ key }) => afresh || !entries.has(key));
    await Promise.all(due.map(async ({ key, text }) => entries.set(key, await lookUp(text, dictionary))));
    if (due.length) work.draw();
  }

  return {
    list,
    lookUpWords,
    myWords: () => [...new Set(kept().map(({ word }) => word))],
    usableWords: () => [...new Set(kept().flatMap(({ key, word }) => (entries.get(key)?.fault ? [] : word)))],

    /** The words of the list that are in no ladder. */
    leftOut() {
      const isUsed = among(wordsOf(work.draft.ladders), dictionary);
      return kept().filter(({ word }) => !isUsed(word));
    },

    /** Note that a search found no ladder for these words, and whether any could. */
    async noteMisses(words, settings) {
      for (const word of words) {
        const { length } = await neighborsOf(word, dictionary);
        misses.set(word, { settings: searched(settings), fault: length ? "no_ladder" : "alone" });
      }
    },

    strike(items, isStruck) {
      const struck = { ...work.draft.struck, ...Object.fromEntries(items.map(({ key }) => [key, isStruck])) };
      const texts = items.map(({ text }) => text);
      const said = [isStruck ? "Left out " : "Put back ", allNamed(texts), "."];
      work.change({ struck }, `${isStruck ? "leaving out" : "putting back"} “${texts.join("”, “")}”`, { said });
    },
  };
}

// ---- Making, replacing and removing ladders

/** Where a ladder now stands, or -1. It may have moved or gone while an action waited for the server. */
function placeOf(ladder, { ladders }, expected) {
  const isIt = (each) => JSON.stringify(each) === JSON.stringify(ladder);
  return isIt(ladders[expected]) ? expected : ladders.findIndex(isIt);
}

function requireRoom({ ladders }) {
  if (ladders.length >= MOST.ladders) throw new Cannot(`A sheet takes ${MOST.ladders} ladders at most.`);
}

function ladderActions(work) {
  const { dictionary } = work;
  // The ladders that have been replaced, so that they do not come back.
  const replaced = [];
  const pairOf = ({ words }) => [words[0], words.at(-1)].sort().join(" ");
  const routeOf = ({ words }) => words.toSorted().join(" ");

  /** New ladders take the place of those that were made before. Those written by hand stay. */
  async function makeLadders() {
    if (work.myWords().length > MOST.words) throw new Cannot(`That is too many words. A sheet takes ${MOST.words} at most.`);
    work.say("Looking for ladders…");
    await work.lookUpWords({ afresh: true });
    const [words, settings] = [work.usableWords(), work.settings()];
    if (work.myWords().length && !words.length) throw new Cannot("No ladder was made, as none of these words can be used.");
    const written = () => work.draft.ladders.filter(({ byHand }) => byHand);
    const isWritten = among(wordsOf(written()), dictionary);
    const wanted = words.filter((word) => !isWritten(word));
    const { ladders, unused } = await laddersFor(wanted.length ? wanted : words, settings, dictionary);
    await work.noteMisses(unused, settings);
    if (!ladders.length) throw new Cannot(`No ladder was found. ${WIDER}`);
    const made = ladders.slice(0, Math.max(0, MOST.ladders - written().length));
    work.change({ ladders: [...made, ...written()] }, "making ladders");
    const absent = work.leftOut().filter(({ fault }) => fault).length;
    work.say(
      `Made ${counted(made.length, "ladder")}.`,
      made.length < Number(settings.count) && " No more could be found.",
      absent > 0 && ` ${counted(absent, "word")} could not be used.`,
    );
  }

  /** A ladder that is new by its `nameOf`, with as many of `words` as can be, and then as few others of the sheet. */
  async function another(words, nameOf, avoid) {
    work.say("Looking for a ladder…");
    const { ladders } = await someLadders(words, CANDIDATES, { ...work.settings(), avoid }, dictionary);
    const taken = new Set([...replaced, ...work.draft.ladders].map(nameOf));
    const [isWanted, isUsed] = [words, wordsOf(work.draft.ladders)].map((some) => among(some, dictionary));
    const more = (a, b, test) => a.words.filter(test).length - b.words.filter(test).length;
    const fresh = ladders.filter((ladder) => !taken.has(nameOf(ladder)));
    return fresh.sort((a, b) => more(b, a, isWanted) || more(a, b, isUsed))[0];
  }

  async function addLadder(word) {
    requireRoom(work.draft);
    const ladder = await another([word], pairOf);
    if (!ladder) {
      await work.noteMisses([word], work.settings());
      throw new Cannot("No ladder was found for ", named(word), ".");
    }
    const ladders = [...work.draft.ladders, ladder];
    work.change({ ladders }, `adding ladder ${ladders.length}`, { said: [`Added ladder ${ladders.length}: `, allNamed(ladder.words), "."] });
  }

  /** A ladder with other ends, unless only another way between the same ends keeps all the teacher's words. */
  async function replacementFor(ladder) {
    const words = work.usableWords().filter(among(ladder.words, dictionary));
    const keepsAll = (other) => other && words.every(among(other.words, dictionary));
    const other = await another(words, pairOf);
    if (keepsAll(other)) return other;
    const isMine = among(words, dictionary);
    for (const between of ladder.words.slice(1, -1).filter((word) => !isMine(word)).slice(0, CANDIDATES)) {
      const detour = await another(words, routeOf, between);
      if (keepsAll(detour)) return detour;
    }
    return other;
  }

  async function replace(ladder, expected) {
    if (placeOf(ladder, work.draft, expected) < 0) return;
    await work.lookUpWords();
    const other = await replacementFor(ladder);
    if (!other) throw new Cannot(`No other ladder was found. ${WIDER}`);
    const at = placeOf(ladder, work.draft, expected);
    if (at < 0) return work.say();
    replaced.push(ladder);
    work.change({ ladders: work.draft.ladders.with(at, other) }, `replacing ladder ${at + 1}`);
    work.say(`Ladder ${at + 1} is now `, allNamed(other.words), ".", lostWith(ladder));
  }

  function remove(ladder, expected) {
    const at = placeOf(ladder, work.draft, expected);
    if (at < 0) return;
    work.change({ ladders: work.draft.ladders.toSpliced(at, 1) }, `removing ladder ${at + 1}`);
    work.say(`Removed ladder ${at + 1}.`, lostWith(ladder));
  }

  /** A sentence on the teacher's words that have left the sheet with a ladder. */
  function lostWith(ladder) {
    const lost = work.leftOut().map(({ word }) => word).filter(among(ladder.words, dictionary));
    return lost.length > 0 && [" That leaves out ", allNamed(lost), "."];
  }

  return { makeLadders, addLadder, replace, remove };
}

// ---- Writing a ladder by hand. At most one is `open` at a time.

function writing(work) {
  const openAt = () => work.draft.ladders.findIndex(({ open }) => open);
  const openLadder = () => work.draft.ladders[openAt()];
  const withWords = (words) => work.draft.ladders.with(openAt(), { ...openLadder(), words });

  /** Open the ladder at `at`, or else a new one at the end. Any other is closed, and goes if it has no step. */
  function write(at = work.draft.ladders.length) {
    const others = work.draft.ladders.map((ladder) => ({ ...ladder, open: false }));
    if (!others[at]) requireRoom(work.draft);
    const all = others.toSpliced(at, 1, { words: others[at]?.words ?? [], byHand: true, open: true });
    const ladders = all.filter(({ open, words }) => open || words.length > 1);
    work.change({ ladders, next: "" }, others[at] ? `editing ladder ${at + 1}` : "starting a ladder", { said: "Add words, then press Done." });
  }

  /** Add as many of some words as make steps. The one that does not goes back in the field, with those after it. */
  async function addWords(typed, run) {
    const before = openLadder()?.words;
    if (!before) return;
    const added = [];
    try {
      for (const word of typed) added.push(await nextWord([...before, ...added], word, work.dictionary));
    } finally {
      if (String(openLadder()?.words) === String(before)) {
        const parts = { ladders: withWords([...before, ...added]), next: work.draft.next || typed.slice(added.length).join(", ") };
        work.change(parts, `adding “${typed.join("”, “")}”`, { run, said: added.length > 0 && ["Added ", allNamed(added), "."] });
      }
    }
  }

  /** Add the word or the whole ladder in the field, which is emptied at once for the next. */
  function addTyped(afterwards) {
    const [typed, run] = [wordsIn(work.draft.next, work.dictionary), newRun()];
    work.change({ next: "" }, "adding words", { run });
    return work.inTurn(async () => {
      await addWords(typed, run);
      afterwards?.();
    });
  }

  function takeBackWord() {
    const words = openLadder()?.words;
    if (!words?.length) return;
    work.change({ ladders: withWords(words.slice(0, -1)) }, `taking back “${words.at(-1)}”`, { said: ["Took back ", named(words.at(-1)), "."] });
  }

  function finishLadder() {
    const ladder = openLadder();
    if (!ladder) return;
    const said = ladder.words.length > 1 ? "The ladder is on the sheet." : "A ladder needs two words, so that one was left out.";
    work.change({ ladders: printable(work.draft.ladders.with(openAt(), { ...ladder, open: false })) }, "finishing a ladder", { said });
  }

  return { openAt, openLadder, write, addWords, addTyped, takeBackWord, finishLadder };
}

// ---- A new sheet, and files

function fileActions(work) {
  const { dictionary } = work;

  function newSheet() {
    work.change(BLANK, "starting a new sheet", { said: "This is a new sheet. Undo brings back the last one." });
  }

  /** Open a file into the draft of whichever of `dictionaries` it is for. Gives that dictionary. */
  async function openFile(chosen, dictionaries) {
    const file = parsedFile(await chosen.text().catch(() => ""));
    if (!file) throw new Cannot(`“${chosen.name}” is not a saved worksheet. Choose a .json file that holds ladders.`);
    const own = dictionaryOf(file, [dictionary, ...dictionaries]);
    const target = await workOn(own ?? dictionary);
    const solutions = await solutionsIn(file, solver(target.dictionary));
    const leftOver = file.puzzles.length - solutions.length;
    const said = [
      `Opened ${counted(solutions.length, "ladder")} from “${chosen.name}”`,
      target === work ? "." : `, in its dictionary “${own.name}”.`,
      !own && typeof file.dictionary === "string" && ` Its dictionary “${file.dictionary}” is not here, so this one is used.`,
      leftOver > 0 && ` A sheet has no room for its other ${leftOver}.`,
    ];
    target.change(opened(target.draft, file, solutions, target.dictionary, target.builtinClue), `opening “${chosen.name}”`, { said });
    return target.dictionary;
  }

  function saveFile() {
    const { draft } = work;
    // A classic sheet shows whatever clues its file has, so there the built-in ones are left out.
    const clueFor = (word) => (draft.clued ? work.clueFor(word) : ownClue(draft, word, dictionary))?.trim();
    const file = savedFile(draft, dictionary, clueFor, work.myWords());
    download(`${file.title?.slice(0, 60) ?? "worksheet"}.json`, JSON.stringify(file, null, 2));
    work.say("The file is in your downloads.");
  }

  return { newSheet, openFile, saveFile };
}
