// Play: choosing a puzzle. Its date or seed is in the address, so a friend gets the same one.

import { ask } from "./api.js";
import { dayHeading, inWords, isDate, notYet, onNewDay, today } from "./calendar.js";
import { button, h, once, select, show } from "./dom.js";
import { game } from "./game.js";
import { aside, notice, panel } from "./panel.js";
import { savedGames } from "./progress.js";

const SIZES = new Map([["3-4", "Short"], ["4-6", "Medium"], ["7-9", "Long"]]);
const USUAL = "4-6";
const ANY_SIZE = "2-9";

export function play(dictionary, go) {
  const [games, judge] = [savedGames(dictionary.name), serverJudge(dictionary)];
  const heading = h("div", { class: "heading" });
  const size = select({ "aria-label": "Size of puzzle", onchange: () => go({ ...wish, steps: size.value }) }, [...SIZES]);
  const random = () => go({ seed: Math.random().toString(36).slice(2, 8), steps: wish.steps });
  const daily = button("Today’s", () => go({ date: today(), steps: wish.steps }));
  const board = h("div", { class: "board" });
  const waiting = panel(board);
  let wish, current;

  /** A game that is under way keeps its puzzle, whatever has happened to the dictionary since. */
  async function puzzleFor(id, asked) {
    const saved = games.load(id);
    if (saved?.played.length > 1) return saved.puzzle;
    const found = await ask(dictionary, "puzzle/new", asked).catch((error) => {
      if (error.code !== "no_puzzle") throw error;
      return ask(dictionary, "puzzle/new", { ...asked, steps: ANY_SIZE });
    });
    return found.puzzles[0];
  }

  async function build(asked) {
    if (asked.date > today()) return notYet(asked.date);
    const id = asked.date ? `${asked.date} ${asked.steps}` : `seed ${asked.seed} ${asked.steps}`;
    const puzzle = await puzzleFor(id, asked);
    const [fewest, most] = asked.steps.split("-").map(Number);
    const isOtherSize = puzzle.steps < fewest || puzzle.steps > most;
    const name = `Word ladder, ${asked.date ? inWords(asked.date) : "random"} (${SIZES.get(asked.steps)})`;
    const onward = button("Play another", once(random));
    const made = game({ puzzle, dictionary, judge, games, id, name, onward });
    if (asked === wish) current = made;
    return [isOtherSize && aside("This dictionary has no puzzle of that size, so here is another."), made.element];
  }

  function explain(error) {
    const why = h("p", {}, "Too few of this dictionary’s words are joined by ladders.");
    return error.code === "no_puzzle" && notice("No puzzles here", why);
  }

  function drawHeading() {
    show(heading, wish.date ? dayHeading(wish.date) : h("h1", {}, "A random puzzle"));
    daily.ariaPressed = String(wish.date === today());
  }

  function update(address) {
    const [seed, date] = [address.get("seed"), address.get("date")];
    const steps = SIZES.has(address.get("steps")) ? address.get("steps") : USUAL;
    // With its date in the address, a game outlasts midnight and a reload.
    if (!seed && !isDate(date)) return go({ date: today(), steps }, { replace: true });
    const asked = seed ? { seed, steps } : { date, steps };
    if (current && JSON.stringify(asked) === JSON.stringify(wish)) return current.open();
    [wish, current, size.value] = [asked, null, steps];
    drawHeading();
    show(board);
    waiting.fill(() => build(asked), { explain, shown: () => current?.open() });
  }

  onNewDay(drawHeading);
  const choices = h("div", { class: "actions" }, daily, button("Random", random), size);
  return { element: h("div", { class: "play" }, heading, choices, board), update, carried: () => wish };
}

// The judge that asks the server. game.js says what a judge is.

function serverJudge(dictionary) {
  /** What the server says, or null for one of the refusals that are answers in a game. */
  async function answer(route, parameters, refusals) {
    try {
      return await ask(dictionary, route, parameters);
    } catch (error) {
      if (refusals.includes(error.code)) return null;
      throw error;
    }
  }

  return {
    async step(here, typed) {
      const found = await answer("lookup", { word: typed }, ["unknown_word", "invalid_input"]);
      if (!found) return { reason: "unknown_word" };
      const verdict = await ask(dictionary, "puzzle/verify", { word: [here, found.word] });
      if (verdict.valid) return { word: found.word };
      return { reason: verdict.position === 0 ? "removed" : verdict.reason };
    },

    hint: (current, end) => answer("puzzle/hint", { current, end }, ["no_ladder", "unknown_word"]),
  };
}
