// Days as YYYY-MM-DD, by the player's own calendar.

import { h } from "./dom.js";
import { notice } from "./panel.js";

const DAY_MS = 86_400_000;

export function today() {
  const now = new Date();
  return new Date(now - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

export function dayBefore(date) {
  return new Date(Date.parse(date) - DAY_MS).toISOString().slice(0, 10);
}

export function isDate(text) {
  return /^[1-9]\d{3}-\d\d-\d\d$/.test(text) && new Date(text).toJSON()?.slice(0, 10) === text;
}

/** "14 March 2027", or with other `parts`, other parts of the date. */
export function inWords(date, parts = { dateStyle: "long" }) {
  return new Date(date).toLocaleDateString("en-GB", { ...parts, timeZone: "UTC" });
}

/** What stands above a day's puzzle. */
export function dayHeading(date) {
  let name = "A past puzzle";
  if (date > today()) name = "A puzzle to come";
  if (date === today()) name = "Today’s puzzle";
  if (date === dayBefore(today())) name = "Yesterday’s puzzle";
  return [h("h1", {}, name), h("time", { datetime: date }, inWords(date))];
}

export function notYet(date) {
  return notice("Not yet", h("p", {}, `This puzzle opens on ${inWords(date)}.`));
}

/** Call `act` when the day has changed. A sleeping phone runs no timers, so it looks on waking too. */
export function onNewDay(act) {
  let day = today();
  const look = () => {
    if (day === today()) return;
    day = today();
    act();
  };
  setInterval(look, 30_000);
  document.addEventListener("visibilitychange", look);
}
