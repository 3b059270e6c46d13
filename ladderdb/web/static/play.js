// Play, on the served page: choosing a puzzle, and the judge that asks the server.

import { query } from "./address.js";
import { ask, wordingFor } from "./api.js";
import { progressPanel } from "./backup.js";
import { dayHeading, hasBegun, isDate, notYet, sitDown, stillAt, today, watchClock } from "./calendar.js";
import { button, h, once, select, show } from "./dom.js";
import { causeOf, game, unfinished } from "./game.js";
import { PLAIN, sameWord, typedSpelling } from "./letters.js";
import { aside, notice, panel } from "./panel.js";
import { lastChoice, namesWithGames, newGame, savedGames } from "./progress.js";
import { watch } from "./storage.js";
import { translator } from "./wording.js";

// Each size's range of steps, and the entry that names it.
const SIZES = new Map([["3-4", "size_short"], ["4-6", "size_medium"], ["7-9", "size_long"]]);
const USUAL = "4-6";
const ANY_SIZE = "2-9";
// In a backup, this and a dictionary's name are the source of its games.
const SOURCE = "dictionary ";

/** The view, which first fetches its texts in the dictionary's language. */
export function play(dictionary, go, page) {
  const element = h("div");
  const loading = panel(element);
  let t, view, latest;

  async function build() {
    t = translator(await wordingFor(dictionary));
    view ??= translatedView(dictionary, go, t, page.dictionaries);
    page.drawFrame();
    return view.element;
  }

  function update(address) {
    latest = address;
    if (view?.element.isConnected) view.update(address);
    else loading.fill(build, { shown: () => view?.element.isConnected && view.update(latest) });
  }

  const carried = () => Object.fromEntries(["date", "seed", "steps"].map((name) => [name, latest.get(name)]));
  return { element, update, carried, translator: () => t };
}

function translatedView(dictionary, go, t, dictionaries) {
  const [games, judge] = [savedGames(dictionary.name, dictionary), serverJudge(dictionary)];
  // `wish` is the size and the date or seed that is shown. The address may leave today's date out.
  let address, wish, current;

  const heading = h("div", { class: "heading" });
  const resize = () => go({ date: address.get("date"), seed: wish.seed, steps: size.value });
  const size = select({ "aria-label": t("size"), onchange: resize }, [...SIZES].map(([steps, name]) => [steps, t(name)]));
  const random = () => go({ seed: Math.random().toString(36).slice(2, 8), steps: wish.steps });
  const daily = button(t("choose_today"), () => go({ steps: wish.steps }));
  const offers = h("div");
  const board = h("div", { class: "board", "data-waiting": t("waiting") });
  const failure = (error, retry) => notice(t("failed"), h("p", {}, causeOf(error, t)), button(t("try_again"), retry));
  const waiting = panel(board, failure);

  const placeOf = ({ date, seed, steps }) => (date ? `${date} ${steps}` : `seed ${seed} ${steps}`);

  /** The `name` and the `address` of the puzzle at a place. */
  function linkTo(place) {
    const [, seed, date, steps] = place.match(/^(?:seed (.*)|(\S+)) (\S+)$/s) ?? [];
    if (!SIZES.has(steps) || !(seed || isDate(date))) return [];
    const name = `${date ? t.date(date) : t("random_puzzle")} (${t(SIZES.get(steps))})`;
    return { name, address: query({ view: "play", dict: dictionary.name, date, seed, steps }) };
  }

  function drawOffers() {
    const left = games.leftUnfinished().filter((each) => each.place !== placeOf(wished()));
    show(offers, unfinished(left.flatMap(({ place }) => linkTo(place)), t));
  }

  /** The game that is furthest on. An edit of the dictionary can give one day a second puzzle. */
  function savedFor(asked) {
    const here = [...games.all().values()].filter(({ place }) => place === placeOf(asked));
    return here.sort(games.compare).at(-1);
  }

  /** A game that is under way keeps its puzzle, whatever has happened to the dictionary since. */
  async function gameFor(asked) {
    const saved = savedFor(asked);
    if (saved?.played.length > 1) return saved;
    const found = await ask(dictionary, "puzzle/new", asked).catch((error) => {
      if (error.code !== "no_puzzle") throw error;
      return ask(dictionary, "puzzle/new", { ...asked, steps: ANY_SIZE });
    });
    const fresh = newGame(placeOf(asked), found.puzzles[0]);
    return { ...games.save(fresh), puzzle: fresh.puzzle };
  }

  async function build(asked) {
    if (asked.date && !hasBegun(asked.date)) return notYet(asked.date, t);
    const saved = await gameFor(asked);
    const { puzzle } = saved;
    const [fewest, most] = asked.steps.split("-").map(Number);
    const values = { size: t(SIZES.get(asked.steps)), date: asked.date && t.date(asked.date) };
    const shared = {
      name: t(asked.date ? "shared_daily" : "shared_random", values),
      link: new URL(`?${query({ view: "play", dict: dictionary.name, ...asked })}`, location),
    };
    const onward = () => ({ action: button(t("play_another"), once(random)) });
    const made = game({ puzzle, saved, games, dictionary, judge, t, shared, onward });
    if (asked === wish) current = made;
    return [(puzzle.steps < fewest || puzzle.steps > most) && aside(t("other_size")), made.element];
  }

  function explain(error) {
    return error.code === "no_puzzle" && notice(t("no_puzzles"), h("p", {}, t("too_few_words")));
  }

  function wished() {
    const [seed, date, steps] = ["seed", "date", "steps"].map((name) => address.get(name));
    if (seed) return { seed, steps };
    return { date: date ?? stillAt((day) => games.isUnderWay(savedFor({ date: day, steps }))) ?? today(), steps };
  }

  /** Show what the address means at this hour. Gives whether that is another puzzle. */
  function draw() {
    const asked = wished();
    const isOther = JSON.stringify(asked) !== JSON.stringify(wish);
    sitDown(asked.date ?? asked.seed);
    show(heading, asked.date ? dayHeading(asked.date, t) : h("h1", {}, t("random_puzzle")));
    daily.ariaPressed = String(asked.date === today());
    drawOffers();
    if (!isOther) return false;
    [wish, current, size.value] = [asked, null, asked.steps];
    show(board);
    waiting.fill(() => build(asked), { explain, shown: () => current?.open() });
    return true;
  }

  function update(asked) {
    const [seed, date] = [asked.get("seed"), asked.get("date")];
    const steps = [asked.get("steps"), lastChoice.get().steps, USUAL].find((each) => SIZES.has(each));
    // The address gains the size and the dictionary, so that a choice in another tab leaves it alone.
    if (steps !== asked.get("steps") || !asked.has("dict") || (date !== null && !isDate(date))) {
      return go({ seed, date: isDate(date) && date, steps }, { replace: true });
    }
    lastChoice.set({ dict: dictionary.name, steps });
    address = asked;
    // Without a game, the last try has failed, or is still waiting.
    if (!current) wish = null;
    if (!draw()) current.open();
  }

  const choices = h("div", { class: "actions" }, daily, button(t("choose_random"), random), size);
  // A dictionary that the server no longer has may come back, so its games are saved and brought in too.
  const gamesOf = (name) => savedGames(name, dictionaries.find((each) => each.name === name) ?? PLAIN);
  const names = () => [...new Set([dictionary.name, ...namesWithGames()])];
  const parts = () => names().map((name) => ({ source: SOURCE + name, ...gamesOf(name).contents() }));
  const homeOf = ({ source }) => source.startsWith(SOURCE) && gamesOf(source.slice(SOURCE.length));
  const progress = progressPanel({ games, t, title: "ladderdb", parts, homeOf });
  const element = h("div", { class: "play", ...t.attributes }, heading, choices, offers, board, progress);
  watchClock(() => element.isConnected && address && draw());
  watch(() => {
    current?.follow();
    if (address) drawOffers();
  });
  return { element, update };
}

/** The judge that asks the server. game.js says what a judge is. */
function serverJudge(dictionary) {
  /** The server's answer, or `{ refusal }` for an error whose code is in `refusals`. Others are thrown. */
  async function answer(route, parameters, refusals) {
    try {
      return await ask(dictionary, route, parameters);
    } catch (refusal) {
      if (refusals.includes(refusal.code)) return { refusal };
      throw refusal;
    }
  }

  return {
    async step(here, typed) {
      const { word: usual, spellings, refusal } = await answer("lookup", { word: typed }, ["unknown_word", "invalid_input"]);
      if (refusal) return { reason: "unknown_word" };
      const word = typedSpelling(typed, spellings, dictionary) ?? usual;
      const verdict = await ask(dictionary, "puzzle/verify", { word: [here, word] });
      if (verdict.valid) return { word };
      return { reason: verdict.position === 0 ? "removed" : verdict.reason };
    },

    async hint(current, end) {
      const found = await answer("puzzle/hint", { current, end, unlisted: "none" }, ["no_ladder", "unknown_word"]);
      if (found.refusal?.code !== "unknown_word") return found.refusal ? null : found;
      return { removed: sameWord(found.refusal.word, end, dictionary) ? end : current };
    },
  };
}
