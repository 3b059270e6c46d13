// "Statistics and backup": a player's figures, and their progress as a file or a code.
//
// The file is JSON, and the code is the same JSON gzipped and in Base64. Bringing either in merges
// it with what is here, and only once all of it has been checked.

import { isDate, today } from "./calendar.js";
import { button, download, form, h, show, wordInput } from "./dom.js";
import { aside } from "./panel.js";
import { isGame } from "./progress.js";

const FORMAT = "ladderdb progress";
// More than a browser's storage holds.
const MOST_BYTES = 20_000_000;

export function figures(statistics, t) {
  const figure = ([name, value]) =>
    value !== null && h("div", {}, h("dt", {}, t(`stat_${name}`)), h("dd", {}, t.number(value)));
  return h("dl", { class: "figures" }, Object.entries(statistics).map(figure));
}

/** Copy `text` and say `done` in `element`. A page without HTTPS has no clipboard, and gets a box. */
export async function copy(text, element, { done, label, t }) {
  try {
    await navigator.clipboard.writeText(await text);
    show(element, done);
  } catch {
    const box = h("textarea", { readonly: true, rows: 4, dir: "auto", "aria-label": label }, await text);
    show(element, t("copy_from_here"), box);
    box.focus();
    box.select();
  }
}

async function toCode(text) {
  const packed = new Blob([text]).stream().pipeThrough(new CompressionStream("gzip"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

/** The JSON in a code. Spaces and line breaks are ignored, and gzip's checksum catches other damage. */
function fromCode(code) {
  const bytes = Uint8Array.from(atob(code.replace(/\s/g, "")), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
}

/** The backup in a file or a code, or null if any of it is wrong. */
async function parsed(blob) {
  if (blob.size > MOST_BYTES) return null;
  try {
    const text = (await blob.text()).trim();
    const backup = JSON.parse(text.startsWith("{") ? text : await fromCode(text));
    const areDays = backup.days.every((day) => typeof day === "string" && isDate(day));
    return backup.format === FORMAT && backup.games.every(isGame) && areDays ? backup : null;
  } catch {
    return null;
  }
}

/**
 * `source` names this game in a backup. One from another source is refused, unless `isOurs` knows
 * one of its games, as it does when a site has moved to a new address.
 */
export function progressPanel({ games, t, source, isOurs = () => false }) {
  const numbers = h("div");
  const said = h("div", { class: "copied", "aria-live": "polite" });
  const picker = h("input", { type: "file", hidden: true, onchange: openFile });
  const code = wordInput({ dir: null, "aria-label": t("paste_code"), placeholder: t("paste_code") });
  const saved = () => JSON.stringify({ format: FORMAT, source, games: [...games.all().values()], days: [...games.days()] });

  const saveFile = () => download(`ladderdb-${today()}.json`, saved());

  async function bringIn(blob) {
    const backup = await parsed(blob);
    if (!backup) return show(said, t("bad_backup"));
    if (backup.source !== source && !backup.games.some(isOurs)) return show(said, t("other_backup"));
    const { news } = games.merge(backup.games, backup.days);
    code.value = "";
    show(said, news ? t("brought_in", { count: news }) : t("nothing_new"));
  }

  async function openFile() {
    if (picker.files.length) await bringIn(picker.files[0]);
    // Cleared, so that choosing the same file again fires another change event.
    picker.value = "";
  }

  const copyCode = () => copy(toCode(saved()), said, { done: t("code_copied"), label: t("your_code"), t });
  const details = h(
    "details",
    { ontoggle: draw },
    h("summary", {}, t("progress")),
    numbers,
    aside(t("backup_why")),
    h("div", { class: "actions" }, button(t("save_file"), saveFile), button(t("copy_code"), copyCode)),
    aside(t("restore_why")),
    h("div", { class: "actions" }, button(t("open_file"), () => picker.click()), picker),
    form({ class: "actions" }, () => bringIn(new Blob([code.value])), code, h("button", {}, t("bring_in"))),
    said,
  );
  const warning = h("p", { class: "warning" });

  function draw() {
    show(numbers, details.open && figures(games.statistics(), t));
    show(warning, !games.isKept() && t("not_kept"));
  }

  games.watch(draw);
  return h("div", { class: "progress" }, warning, details);
}
