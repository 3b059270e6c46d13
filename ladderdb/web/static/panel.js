// A part of the page that waits for the server, and what it says when there is no answer.

import { button, h, named, show, wordChip } from "./dom.js";

/** An error body: `code`, `message`, and whatever else the server sent. */
export class Refusal extends Error {
  constructor(body) {
    super(body.message);
    Object.assign(this, body);
  }
}

const CAUSES = new Map([
  ["unreachable", "The server did not answer. Check your connection."],
  ["busy", "The server is busy just now."],
  ["timeout", "That took too long."],
  ["unknown_dictionary", "This dictionary is no longer here. Reload the page."],
]);

/** Why a request failed, for someone who has never heard of the server's options. */
export function cause(error) {
  return CAUSES.get(error.code) ?? "Something went wrong on the server.";
}

function failureNotice(error, retry) {
  return notice("That did not work", h("p", {}, cause(error)), button("Try again", retry));
}

/**
 * `fill` shows in `element` what `build` makes, then calls `shown`. Only its latest call counts.
 * `explain` may put a refusal into words. Any other is a failure, which `retry` or the reader can
 * try again. `failure` may say so in another language.
 */
export function panel(element, failure = failureNotice) {
  let latest, failed;

  async function fill(build, { explain, shown } = {}) {
    const mine = Symbol();
    [latest, failed] = [mine, null];
    element.setAttribute("aria-busy", "true");
    let content;
    try {
      content = await build();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      content = await explain?.(error);
      if (!content && mine === latest) {
        failed = () => fill(build, { explain, shown });
        content = failure(error, failed);
      }
    }
    if (mine !== latest) return;
    show(element, content).removeAttribute("aria-busy");
    shown?.();
  }

  return { fill, retry: () => failed?.() };
}

/**
 * A panel for a lesser part of an answer, which can fail and be tried again on its own. `failed`
 * says what is missing then. Gives the `element`, and a promise of it once it is `filled`.
 */
export function part(element, build, { explain, failed }) {
  const failure = (error, retry) =>
    h("div", { class: "note", role: "alert" }, h("p", {}, failed, ` ${cause(error)}`), button("Try again", retry));
  return { element, filled: panel(element, failure).fill(build, { explain }).then(() => element) };
}

export function notice(title, ...more) {
  return h("div", { class: "notice", role: "alert" }, h("h2", {}, title), more);
}

export function aside(...words) {
  return h("p", { class: "aside" }, words);
}

export function suggestions(words, choose) {
  const chip = (word) => wordChip(word, () => choose(word));
  return words.length > 0 && h("p", { class: "chips" }, "Did you mean ", words.map(chip));
}

export function unknownWord(error, choose) {
  return notice([named(error.word), " is not in this dictionary"], suggestions(error.suggestions, choose));
}
