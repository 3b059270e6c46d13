// Solve: the form and its answer, both kept in step with the address. Start reading at `solve`.

import { ask, asTyped } from "./api.js";
import { allNamed, button, counted, figure, form, h, listed, named, once, show, wordInput } from "./dom.js";
import { drawing } from "./graph.js";
import { sameWord, split } from "./letters.js";
import { aside, notice, panel, part, suggestions, unknownWord } from "./panel.js";
import { canHop, EXCLUSIVE, inWords, LABELS, label, moveLabel, problem, relabelled, rulesForm, rulesIn } from "./rules.js";
import { ladder } from "./tiles.js";

export function solve(dictionary, go) {
  const start = wordInput({ name: "start", required: true, "aria-label": "First word" });
  const end = wordInput({ name: "end", required: true, "aria-label": "Last word" });
  const rules = rulesForm(dictionary, () => {
    // Someone who is setting rules wants to stay with them.
    staysPut = true;
    go(inForm());
  });
  const inForce = h("p", { class: "chips in-force" });
  const avoided = h("p", { class: "chips avoided" });
  const commonest = h("p", { class: "aside commonest" });
  const result = h("div", { class: "result", tabindex: -1 });
  const waiting = panel(result);
  let asked = {};
  let [staysPut, isWelcoming] = [false, false];

  const sentence = [h("label", {}, "From", start), h("label", {}, "to", end), h("button", { class: "primary" }, "Solve")];
  const entry = form({ class: "ask" }, () => go(inForm()), h("div", { class: "sentence" }, sentence), rules.element);
  const outcome = h("div", { class: "outcome" }, inForce, avoided, commonest, result);

  function inForm() {
    const ends = { start: start.value.trim(), end: end.value.trim() };
    // What was avoided on the way between two other words would only be a surprise.
    const avoid = ends.start === asked.start && ends.end === asked.end ? asked.avoid : [];
    return { ...ends, ...rules.get(), avoid };
  }

  /** Ask again with some changes. The focus moves first, as the button that was pressed will go. */
  function amend(changes) {
    result.focus({ preventScroll: true });
    go({ ...asked, ...changes });
  }

  const same = (one, other) => sameWord(one, other, dictionary);
  const avoid = (word) => amend({ avoid: [...new Set(asked.avoid).add(word)] });

  function correct(wrong, better) {
    const mended = (word) => (same(word, wrong) ? better : word);
    amend({ start: mended(asked.start), end: mended(asked.end), via: asked.via?.map(mended) });
  }

  /** A note with suggestions, if `word` is unlisted. That is allowed, but is more often a typing slip. */
  function unlistedNote(word) {
    const build = () => ask(dictionary, "lookup", { word }).then(() => null);
    const explain = (error) => {
      if (error.code !== "unknown_word") return null;
      const cures = suggestions(error.suggestions, (better) => correct(word, better));
      return h("div", { class: "note" }, h("p", {}, named(word), " is not in this dictionary."), cures);
    };
    return part(h("div"), build, { explain, failed: ["The spelling of ", named(word), " could not be checked."] }).filled;
  }

  async function solved(question) {
    const { found, element } = await answer(question, dictionary, avoid);
    return [await Promise.all(found.unlisted.map(unlistedNote)), element];
  }

  async function explain(error) {
    if (error.code === "unknown_word") return unknownWord(error, (better) => correct(error.word, better));
    if (error.code === "no_ladder") {
      // The rules let a mistyped end through, and then it only shows as a dead end.
      const more = await Promise.all([asked.start, asked.end].map(unlistedNote));
      return noLadder(error, { asked, dictionary, amend, more });
    }
    if (error.code !== "invalid_input") return null;
    // `problem` has caught the plain mistakes. What is left only a search or the server could find.
    if (error.message.startsWith("cost=alphabet")) {
      return unworkable({ names: ["cost"], text: "Every ladder changes a letter outside a to z." });
    }
    return notice("That cannot be asked", h("p", {}, relabelled(error.message)));
  }

  function unworkable({ names, text }) {
    const cures = names.map((name) => clearing(name, amend));
    return notice("These rules cannot work", h("p", {}, text), h("div", { class: "actions" }, cures));
  }

  async function welcomed() {
    const { element, sample } = await welcome(dictionary, amend);
    if (sample && isWelcoming) rules.offerHops(canHop([sample.start, sample.end], dictionary));
    return element;
  }

  function drawRules(given) {
    const chip = (text, name, changes) => button(text, once(() => amend(changes)), { class: "chip", "aria-label": name });
    const { avoid: words = [], ...others } = given;
    const rule = ([name, values]) => chip(inWords(name, values), `Clear ${inWords(name, values)}`, { [name]: [] });
    const word = (each) => chip(named(each), `Allow ${each} again`, { avoid: words.filter((other) => other !== each) });
    show(inForce, Object.entries(others).map(rule));
    show(avoided, words.length > 0 && [`${LABELS.avoid} `, words.map(word)]);
    rules.set(given);
  }

  async function drawCommonest(question) {
    const text = await admitted(question, dictionary).catch(() => "");
    if (question === asked) show(commonest, text);
  }

  /** Scroll to the answer if it is out of sight, as on a phone, where the form fills the screen. */
  function reveal() {
    const { top, bottom } = result.getBoundingClientRect();
    if (top < 0 || (top > innerHeight * 0.4 && bottom > innerHeight)) outcome.scrollIntoView();
  }

  function update(address) {
    const before = asked;
    const ends = [address.get("start")?.trim() ?? "", address.get("end")?.trim() ?? ""];
    const given = rulesIn(address, dictionary);
    // A word that is asked for cannot also be avoided.
    const stops = [...ends, ...(given.via ?? [])];
    given.avoid &&= given.avoid.filter((word) => !stops.some((stop) => same(stop, word)));
    asked = { start: ends[0], end: ends[1], ...given };
    // A word that was typed and not yet sent stays, unless the address has a new one for its field.
    for (const field of [start, end]) if (asked[field.name] !== before[field.name]) field.value = asked[field.name];
    drawRules(given);
    show(commonest);
    // A link such as "Solve from bold" gives one end, and leaves the other to be typed.
    if (!staysPut && ends.filter(Boolean).length === 1) (asked.start ? end : start).focus();

    const fault = problem(given, ends, dictionary);
    const shown = staysPut ? null : reveal;
    const wasWelcoming = isWelcoming;
    [staysPut, isWelcoming] = [false, !fault && !ends.every(Boolean)];
    if (!isWelcoming) rules.offerHops(canHop(ends, dictionary));
    if (!fault && asked.top && asked.start) drawCommonest(asked);
    if (fault) waiting.fill(() => unworkable(fault), { shown });
    else if (!isWelcoming) waiting.fill(() => solved(asked), { explain, shown });
    else if (wasWelcoming) waiting.retry();
    else waiting.fill(welcomed);
  }

  const element = h("div", {}, h("h1", { class: "unseen" }, "Solve"), entry, outcome);
  return { element, update, carried: inForm };
}

// ---- The answer: the best ladder, beside all the others that are as short

const MOST_WORDS_DRAWN = 400;

/** Gives the ladder that was `found`, and its `element`. `avoid` is called with a clicked word. */
async function answer(question, dictionary, avoid) {
  const isShortest = !EXCLUSIVE.some((name) => name in question);
  // A ladder by way of a word can pass through one of its own ends.
  const stops = [question.start, question.end, ...(question.via ?? [])];
  const [found, spelled] = await Promise.all([ask(dictionary, "solve", question), asTyped(stops, dictionary)]);
  found.words = found.words.map(spelled);
  // The ladder is worth showing even if the graph does not come.
  const draw = async () => everyWay(await ask(dictionary, "solve-graph", question), found.words, spelled, avoid);
  const explain = (error) => error.code === "invalid_input" && aside("There are too many shortest ladders to draw.");
  const graph = isShortest && (await part(h("section"), draw, { explain, failed: "The other ladders could not be shown." }).filled);
  const isStop = (word) => stops.some((stop) => sameWord(stop, word, dictionary));
  const avoidable = (row, word) =>
    isStop(word) ? row : button(row, once(() => avoid(word)), { "aria-label": `Avoid ${word}` });
  const size = `${counted(found.steps, "step")}, ${counted(found.words.length, "word")}`;
  const best = h(
    "section",
    {},
    h("div", { role: "status" }, h("h2", {}, size)),
    found.steps < 2 && aside("Nothing lies between."),
    doublingBack(found.words),
    !found.words.every(isStop) && aside("Click a word to avoid it."),
    ladder(found.words, dictionary, avoidable),
  );
  return { found, element: h("div", { class: "columns" }, best, graph) };
}

/** A note on any word that comes twice, as it can with `via`, where each leg is solved on its own. */
function doublingBack(words) {
  const again = [...new Set(words.filter((word, at) => words.indexOf(word) < at))];
  return again.length > 0 && aside(`To keep to ${label("via")}, this ladder doubles back. It comes again to `, allNamed(again), ".");
}

function everyWay({ count, levels, edges }, chosen, spelled, avoid) {
  const words = levels.flat().length;
  const fits = words <= MOST_WORDS_DRAWN;
  const respelled = (rows) => rows.map((row) => row.map(spelled));
  const graph = { levels: respelled(levels), edges: respelled(edges), start: chosen[0], end: chosen.at(-1) };
  return [
    h("h2", {}, counted(count, "shortest ladder")),
    aside(`Through ${counted(words, "word")}${fits ? "." : ": too many to draw."}`),
    fits && drawing(graph, chosen, avoid),
  ];
}

/** A sentence on how many words `top` lets in. Words that tie at the cut all stay, so it can exceed N. */
async function admitted({ start, top, within, include_hidden }, dictionary) {
  const { length } = split(start, dictionary);
  const found = await ask(dictionary, "match", { pattern: "?".repeat(length), top, within, include_hidden });
  const words = `${found.truncated ? "over " : ""}${counted(found.words.length, "word")} of ${counted(length, "letter")}`;
  const tagged = within ? " with that tag" : "";
  return `The ${figure(Number(top))} commonest words, and all that tie with them, admit ${words}${tagged}.`;
}

// ---- No ladder: why, in the words of the form, with a button for each cure

const HIDDEN =
  "Hidden words, such as slurs and obscenities, are in the dictionary but are not offered unless you allow them.";

/** A button that takes a rule away. */
function clearing(name, amend) {
  return button(name === "avoid" ? "Stop avoiding" : `Clear ${label(name)}`, once(() => amend({ [name]: [] })));
}

async function exactSteps(asked, dictionary) {
  const { steps, ...question } = asked;
  const none = `None has exactly ${counted(Number(steps), "step")}, as ${label("steps")} asks.`;
  const shortest = await ask(dictionary, "count", question).catch(() => null);
  return shortest?.count ? `${none} The shortest has ${shortest.steps}.` : none;
}

async function blockedBy(names, asked, dictionary) {
  if (names.includes("steps") && Number(asked.steps) > Number(asked.max_steps)) {
    return [`${label("steps")} is more than ${label("max_steps")} allows.`];
  }
  const rules = names.filter((name) => name in LABELS && name !== "steps" && name !== "include_hidden");
  const barring = rules.map((name) => (name === "avoid" ? "the words that you avoid" : label(name)));
  return [
    names.includes("moves") && `They cannot be joined by ${listed(asked.move.map(moveLabel))} alone.`,
    names.includes("steps") && (await exactSteps(asked, dictionary)),
    rules.length > 0 && `Every ladder is ruled out by ${listed(barring)}.`,
    names.includes("include_hidden") && `${rules.length ? "Each also" : "Every ladder"} uses a hidden word. ${HIDDEN}`,
  ].filter(Boolean);
}

const MOVES = ["change", "resize", "anagram"];
const NARROWING = ["via", "steps", "max_steps", "top", "within", "avoid"];

/**
 * Buttons that are known to lead to a ladder: one for each further move that does, or else one for all
 * of them together. If the other rules stand in the way even then, the buttons clear those too.
 */
async function otherMoves(asked, dictionary, amend) {
  const ticked = asked.move ?? ["change"];
  const others = MOVES.filter((move) => !ticked.includes(move));
  const rules = NARROWING.filter((name) => name in asked);

  async function cure(added, cleared) {
    const cost = asked.cost?.filter((each) => each !== "alphabet");
    const changes = { move: [...ticked, ...added], cost, ...Object.fromEntries(cleared.map((name) => [name, []])) };
    try {
      await ask(dictionary, "solve", { ...asked, ...changes });
    } catch (error) {
      if (error.code === "no_ladder") return null;
      throw error;
    }
    const allow = String(added) === "resize" ? "Allow adding and removing letters" : `Allow ${listed(added.map(moveLabel))}`;
    return button([allow, cleared.length > 0 && `, and clear ${listed(cleared.map(label))}`], once(() => amend(changes)));
  }

  for (const cleared of rules.length ? [[], rules] : [[]]) {
    let cures = (await Promise.all(others.map((move) => cure([move], cleared)))).filter(Boolean);
    if (!cures.length && others.length > 1) cures = [await cure(others, cleared)].filter(Boolean);
    const said = `With more kinds of move${cleared.length ? " and fewer rules" : ""}, there is a ladder.`;
    if (cures.length) return [h("p", {}, said), h("div", { class: "actions" }, cures)];
  }
  return h("p", {}, "The other kinds of move do not join them either.");
}

/** `more` is anything else to say, and `amend` asks again with some changes. */
async function noLadder(error, { asked, dictionary, amend, more }) {
  const stops = [asked.start, asked.end, ...(asked.via ?? [])];
  const typed = (word) => stops.find((stop) => sameWord(stop, word, dictionary)) ?? word;
  const [from, to] = error.leg?.map(typed) ?? stops;
  const ticked = asked.move ?? ["change"];
  const hasEveryMove = MOVES.every((move) => ticked.includes(move));
  const blocked = error.blocked_by ?? [];
  const cures = blocked.filter((name) => name in asked && name !== "include_hidden").map((name) => clearing(name, amend));
  const cure = (text, changes) => cures.push(button(text, once(() => amend(changes))));
  const only = hasEveryMove ? "any kind of move" : `${listed(ticked.map(moveLabel))} alone`;
  let reasons = [`They cannot be joined by ${only}.`];
  if (error.reason === "rules") reasons = await blockedBy(blocked, asked, dictionary);
  if (error.reason === "different_lengths") {
    const [one, other] = [from, to].map((word) => counted(split(word, dictionary).length, "letter"));
    reasons = [[named(from), ` has ${one}, and `, named(to), ` has ${other}.`]];
  }
  if (blocked.includes("include_hidden")) cure(LABELS.include_hidden, { include_hidden: "true" });
  if (asked.via) {
    const route = [named(asked.start), " to ", named(asked.end), " through ", named(asked.via.join(", "))];
    reasons.push([`${label("via")} asks for a ladder from `, route, "."]);
    cures.unshift(clearing("via", amend));
  }
  const title = ["No ladder from ", named(from), " to ", named(to)];
  // These searches can be slow, so the reason does not wait for them.
  const tryMoves = () => otherMoves(asked, dictionary, amend);
  const needsMoves = blocked.includes("moves") || (error.reason !== "rules" && !hasEveryMove);
  const moves = needsMoves && part(h("div"), tryMoves, { failed: "Other kinds of move could not be tried." }).element;
  return notice(title, reasons.map((reason) => h("p", {}, reason)), more, moves, h("div", { class: "actions" }, cures));
}

// ---- Before anything is asked: some pairs to try, and one of them solved

const CLASSICS = [["cold", "warm"], ["head", "tail"], ["sleep", "dream"], ["flour", "bread"]];

/** Classic pairs where the dictionary has them, and otherwise pairs of its own. */
async function examples(dictionary) {
  const counts = await Promise.all(
    CLASSICS.map(([start, end]) => ask(dictionary, "count", { start, end, unlisted: "none" }).catch(() => ({}))),
  );
  const classics = counts.filter(({ count }) => count);
  if (classics.length) return classics;
  return (await ask(dictionary, "puzzle/new", { steps: "2-6", count: 3, seed: "examples", timeout: 1 })).puzzles;
}

/** Gives the `element`, and the `sample` ladder in it, if there is one. */
async function welcome(dictionary, choose) {
  const pairs = await examples(dictionary).catch(() => []);
  const example = ({ start, end }) =>
    button([named(start), " to ", named(end)], once(() => choose({ start, end })), { class: "chip" });
  const sample = pairs.length > 0 && (await ask(dictionary, "solve", { start: pairs[0].start, end: pairs[0].end }));
  const element = h(
    "div",
    { class: "welcome" },
    h("p", {}, "Turn one word into another, a letter at a time, with a real word on every rung."),
    sample && [h("p", { class: "chips" }, "Try ", pairs.map(example)), ladder(sample.words, dictionary)],
  );
  return { element, sample };
}
