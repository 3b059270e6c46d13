// Solve: the form, and how it, the address and the answer keep in step.

import { admitted, answer } from "./answer.js";
import { ask } from "./api.js";
import { button, form, h, named, once, show, wordInput } from "./dom.js";
import { sameWord } from "./letters.js";
import { clearing, noLadder } from "./no-ladder.js";
import { notice, panel, suggestions, unknownWord } from "./panel.js";
import { canHop, inWords, LABELS, problem, relabelled, rulesIn } from "./rules.js";
import { rulesForm } from "./rules-form.js";
import { welcome } from "./welcome.js";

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

  /** The button that was pressed is about to go, so the keyboard needs somewhere to be. */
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

  /** An unlisted end is allowed, but it is more often a slip of the finger. */
  async function unlistedNote(word) {
    const error = await ask(dictionary, "lookup", { word }).catch((refusal) => refusal);
    if (error.code !== "unknown_word") return null;
    const cures = suggestions(error.suggestions, (better) => correct(word, better));
    return h("div", { class: "note" }, h("p", {}, named(word), " is not in this dictionary."), cures);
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
    // `problem` has let through only what takes a search, or the server's own limits, to find.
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

  /** On a phone the form fills the screen, and an answer beneath it would go unseen. */
  function reveal() {
    const { top, bottom } = result.getBoundingClientRect();
    if (top < 0 || (top > innerHeight * 0.4 && bottom > innerHeight)) outcome.scrollIntoView();
  }

  function update(address) {
    const before = asked;
    const ends = [address.get("start")?.trim() ?? "", address.get("end")?.trim() ?? ""];
    const given = rulesIn(address);
    // A word that is asked for cannot also be avoided.
    const stops = [...ends, ...(given.via ?? [])];
    given.avoid &&= given.avoid.filter((word) => !stops.some((stop) => same(stop, word)));
    asked = { start: ends[0], end: ends[1], ...given };
    // A word that was typed and not yet sent stays, unless the address has a new one for its field.
    for (const field of [start, end]) if (asked[field.name] !== before[field.name]) field.value = asked[field.name];
    drawRules(given);
    show(commonest);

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
