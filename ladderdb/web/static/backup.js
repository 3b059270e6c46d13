// "Statistics and backup": a player's figures, and their progress as a file or a code.
//
// A backup has the `source`, `games` and `days` of the game that it was saved from, and as `others`
// the same three for each other dictionary on that server. The file is JSON, and the code is the same
// JSON gzipped and in Base64. Bringing either in merges it with what is here, and only once all of it
// has been checked.

import { isDate, today } from "./calendar.js";
import { button, download, form, h, once, show, wordInput } from "./dom.js";
import { aside } from "./panel.js";
import { clearGames, isGame } from "./progress.js";
import { isKept, watch } from "./storage.js";

const FORMAT = "ladderdb progress";
// More than a browser's storage holds.
const MOST_BYTES = 20_000_000;

export function figures(statistics, t) {
  const figure = ([name, value]) =>
    value !== null && h("div", {}, h("dt", {}, t(`stat_${name}`)), h("dd", {}, t.number(value)));
  return h("dl", { class: "figures" }, Object.entries(statistics).map(figure));
}

/** Say something in `element`, and bring it into sight once the rest of the page has followed suit. */
function tell(element, ...words) {
  show(element, words);
  requestAnimationFrame(() => element.scrollIntoView({ block: "nearest" }));
}

/** Copy `text` and say `done` in `element`. A page without HTTPS has no clipboard, and gets a box. */
export async function copy(text, element, { done, label, t }) {
  try {
    await navigator.clipboard.writeText(await text);
    tell(element, done);
  } catch {
    const box = h("textarea", { readonly: true, rows: 4, dir: "auto", "aria-label": label }, await text);
    tell(element, t("copy_from_here"), box);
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

/** The 32-bit FNV-1a hash of a value's JSON. A page without HTTPS has no hash from the browser. */
function checksumOf(value) {
  const bytes = new TextEncoder().encode(JSON.stringify(value));
  return bytes.reduce((hash, byte) => Math.imul(hash ^ byte, 0x01000193), 0x811c9dc5) >>> 0;
}

/** The `parts` of the backup in a file or a code, and whether it `hasChecksum`. Null if any of it is wrong. */
async function parsed(blob) {
  if (blob.size > MOST_BYTES) return null;
  const isPart = ({ source, games, days }) =>
    typeof source === "string" && games.every(isGame) && days.every((day) => typeof day === "string" && isDate(day));
  try {
    const text = (await blob.text()).trim();
    const { checksum, ...backup } = JSON.parse(text.startsWith("{") ? text : await fromCode(text));
    const [parts, hasChecksum] = [[backup, ...(backup.others ?? [])], checksum !== undefined];
    const isWhole = backup.format === FORMAT && parts.every(isPart) && (!hasChecksum || checksum === checksumOf(backup));
    return isWhole ? { parts, hasChecksum } : null;
  } catch {
    return null;
  }
}

/**
 * The panel under `games`. `parts` gives all that is to be saved, theirs first, in a file called after
 * `title`. `homeOf` gives the saved games that a part of a backup belongs with, if any.
 */
export function progressPanel({ games, t, title, parts, homeOf, oncleared }) {
  const numbers = h("div");
  const said = h("div", { class: "copied", "aria-live": "polite" });
  const picker = h("input", { type: "file", hidden: true, onchange: openFile });
  const code = wordInput({ dir: null, translate: null, "aria-label": t("paste_code"), placeholder: t("paste_code") });
  const clearing = h("div", { class: "clearing" });
  const clearButton = button(t("clear"), once(askToClear));

  function saved() {
    const [own, ...others] = parts();
    const backup = { format: FORMAT, ...own, others };
    return JSON.stringify({ ...backup, checksum: checksumOf(backup) });
  }

  const saveFile = () => download(`${title.slice(0, 60)}-${today()}.json`, saved());
  const copyCode = () => copy(toCode(saved()), said, { done: t("code_copied"), label: t("your_code"), t });

  async function bringIn(blob) {
    const backup = await parsed(blob);
    if (!backup) return tell(said, t("bad_backup"));
    const homes = backup.parts.map(homeOf);
    if (!homes.every(Boolean)) return tell(said, t("other_backup"));
    // The backups of release 1.2 have no checksum, so damage can only show in their ladders.
    const isSound = backup.hasChecksum || backup.parts.every((part, at) => part.games.every(homes[at].isSound));
    if (!isSound) return tell(said, t("bad_backup"));
    const count = backup.parts.reduce((sum, part, at) => sum + homes[at].merge(part.games, part.days).news, 0);
    const names = homes.filter((_, at) => backup.parts[at].games.length).map(({ name }) => name);
    const where = names.some((name) => name !== games.name) && ` ${t("in_dictionaries", { names: t.list(names) })}`;
    code.value = "";
    tell(said, count ? t("brought_in", { count }) : t("nothing_new"), where);
  }

  async function openFile() {
    if (picker.files.length) await bringIn(picker.files[0]);
    // Cleared, so that choosing the same file again fires another change event.
    picker.value = "";
  }

  function askToClear() {
    const save = button(t("save_file"), once(saveFile), { class: "primary", "aria-describedby": "clear-why" });
    const answers = [save, button(t("clear_now"), once(clear), { class: "warning" }), button(t("clear_not"), once(stopAsking))];
    show(said);
    tell(clearing, h("p", { id: "clear-why" }, t("clear_why")), h("div", { class: "actions" }, answers));
    save.focus();
  }

  function stopAsking() {
    show(clearing, clearButton);
    clearButton.focus();
  }

  function clear() {
    stopAsking();
    clearGames();
    oncleared?.();
    tell(said, t("cleared"));
  }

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
    show(clearing, clearButton),
  );
  const warning = h("p", { class: "warning" });

  function draw() {
    show(numbers, details.open && figures(games.statistics(), t));
    show(warning, !isKept() && t("not_kept"));
  }

  watch(draw);
  return h("div", { class: "progress" }, warning, details);
}
