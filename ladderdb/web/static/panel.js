// A part of the page that waits for the server, and what it says when there is no answer.

import { Refusal } from "./api.js";
import { button, h, named, show } from "./dom.js";

/** Gives a function that fills `element` with what `build` makes. Only its latest call counts. */
export function panel(element) {
  let latest;
  return async (build, explain = trouble) => {
    const mine = (latest = Symbol());
    element.setAttribute("aria-busy", "true");
    let content;
    try {
      content = await build();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      content = explain(error);
    }
    if (mine === latest) show(element, content).removeAttribute("aria-busy");
  };
}

export function notice(title, ...more) {
  return h("div", { class: "notice", role: "alert" }, h("h2", {}, title), more);
}

export function trouble(error) {
  return notice(error.code === "timeout" ? "That took too long" : "That did not work", h("p", {}, error.message));
}

export function chips(words, choose) {
  return words.map((word) => button(word, () => choose(word), { class: "chip", dir: "auto" }));
}

export function suggestions(words, choose) {
  return words.length > 0 && h("p", { class: "chips" }, "Did you mean ", chips(words, choose));
}

export function unknownWord(error, choose) {
  return notice([named(error.word), " is not in this dictionary"], suggestions(error.suggestions, choose));
}
