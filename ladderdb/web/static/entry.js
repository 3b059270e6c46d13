// The rung that a player types on. The field, its message and the buttons stay together, in sight.

import { button, form, h, show, wordInput } from "./dom.js";
import { rung } from "./tiles.js";

/** `onword` is given what was typed, and resolves to whether the word was played. */
export function entryRung({ onword, onhint, onundo }) {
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
