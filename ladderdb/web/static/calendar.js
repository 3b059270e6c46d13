// Days as YYYY-MM-DD, by the player's own calendar, and what midnight does to an open puzzle.

import { h } from "./dom.js";
import { notice } from "./panel.js";

const HOUR_MS = 3_600_000;
const dateAt = (time) => new Date(time).toISOString().slice(0, 10);

export function today() {
  return dateAt(Date.now() - new Date().getTimezoneOffset() * 60_000);
}

export function addDays(date, days) {
  return dateAt(Date.parse(date) + days * 24 * HOUR_MS);
}

export function isDate(text) {
  return /^[1-9]\d{3}-\d\d-\d\d$/.test(text) && new Date(text).toJSON()?.slice(0, 10) === text;
}

/** Whether a day has begun anywhere, so that a friend's link opens. Kiribati is 14 hours ahead of UTC. */
export function hasBegun(date) {
  return date <= dateAt(Date.now() + 14 * HOUR_MS);
}

/** What stands above a day's puzzle. */
export function dayHeading(date, t) {
  let name = date > today() ? "tomorrow" : "past";
  if (date === today()) name = "today";
  if (date === addDays(today(), -1)) name = "yesterday";
  return [hasBegun(date) && h("h1", {}, t(name)), h("time", { datetime: date }, t.date(date))];
}

export function notYet(date, t) {
  return notice(t("not_yet"), h("p", {}, t("opens_on", { date: t.date(date) })));
}

/** Call `look` twice a minute, and when the player comes back: a sleeping phone runs no timers. */
export function watchClock(look) {
  setInterval(() => document.hidden || look({ isBack: false }), 30_000);
  document.addEventListener("visibilitychange", () => document.hidden || look({ isBack: true }));
}

// An address that names no puzzle means today's, so that a bookmark does too. But a game must outlast
// midnight and a reload. So the tab notes its "sitting" in `history.state`, which a reload keeps and
// a bookmark does not: the `key` of the puzzle shown, the `day` it was opened, and when it was last
// `active`.

/** Begin a sitting at the puzzle with this key, unless the tab is at that puzzle already. */
export function sitDown(key) {
  if (history.state?.key !== key) history.replaceState({ key, day: today(), active: Date.now() }, "");
}

/** The day on which the tab's puzzle was opened, if that was today or yesterday. Else today. */
export function openedOn() {
  return history.state?.day === addDays(today(), -1) ? history.state.day : today();
}

/** The key of the puzzle that the player is still at: one in use this last hour, or one under way. */
export function stillAt(isUnderWay) {
  const { key, day, active } = history.state ?? {};
  const isHeld = day >= addDays(today(), -1) && (Math.abs(Date.now() - active) < HOUR_MS || isUnderWay(key));
  return isHeld ? key : null;
}

addEventListener("submit", () => history.state && history.replaceState({ ...history.state, active: Date.now() }, ""));
// Opening a bookmark of the address that a tab already has may keep the state, as a reload does.
if (performance.getEntriesByType("navigation")[0]?.type === "navigate") history.replaceState(null, "");
