// Play: choosing a puzzle. Its seed is in the address, so a friend gets the same one.

import { ask } from "./api.js";
import { button, h, select } from "./dom.js";
import { game } from "./game.js";
import { notice, panel, trouble } from "./panel.js";

const SIZES = [["3-4", "Short"], ["4-6", "Medium"], ["7-9", "Long"]];
const USUAL = "4-6";

/** By the player's own calendar. */
function today() {
  const now = new Date();
  return new Date(now - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

export function play(dictionary, go) {
  const title = h("h1");
  const size = select({ "aria-label": "Size of puzzle", onchange: () => go({ seed, steps: size.value }) }, SIZES);
  const random = () => go({ seed: Math.random().toString(36).slice(2, 8), steps: size.value });
  const daily = button("Today’s", () => go({ steps: size.value }));
  const board = h("div", { class: "board" });
  const fill = panel(board);
  let seed, shown;

  async function choose(wish) {
    try {
      return await ask(dictionary, "puzzle/new", wish);
    } catch (error) {
      if (error.code !== "no_puzzle") throw error;
      // A small dictionary may have only shorter ones.
      return ask(dictionary, "puzzle/new", { ...wish, steps: "2-9" });
    }
  }

  function explain(error) {
    shown = null;
    if (error.code !== "no_puzzle") return trouble(error);
    return notice("No puzzles here", h("p", {}, "Too few of this dictionary’s words are joined by ladders."));
  }

  async function update(address) {
    seed = address.get("seed");
    const wish = { seed: seed || today(), steps: address.get("steps") || USUAL };
    title.textContent = seed ? "A random puzzle" : "Today’s puzzle";
    daily.ariaPressed = String(!seed);
    size.value = wish.steps;
    if (shown === JSON.stringify(wish)) return;
    shown = JSON.stringify(wish);
    await fill(async () => game((await choose(wish)).puzzles[0], dictionary, random), explain);
  }

  const choices = h("div", { class: "actions" }, daily, button("Random", random), size);
  return { element: h("div", { class: "play" }, title, choices, board), update };
}
