// Reading several spellings as one word. This mirrors `Folding` in ladderdb/_model/letters.py.

// Python asks whether a letter's name starts with LATIN or GREEK. That leaves out full-width and
// raised letters, such as ª, and takes in the lowered ones.
const LATIN_OR_GREEK =
  /(?![\p{Lm}ªºℲⅎↃ\uff21-\uff5a])(?=\p{L})[\p{Script=Latin}\p{Script=Greek}]|[\u037a\u1d62-\u1d6a\u2090-\u209c\u2c7c]/u;
// Combining accents, which NFC leaves where a letter has no form with the accent built in.
const LOOSE_ACCENTS = /(.)([\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff]+)/gu;
const HARAKAT = /[\u064b-\u0652\u0656-\u065e\u0670\u06e1\u08f0-\u08f2\u0640]/u;
const KATAKANA = /[\u30a1-\u30fa\u30fd\u30fe\uff66-\uff9f]/u;
const WITH_HIRAGANA = /[\u30a1-\u30f6\u30fd\u30fe]/gu;
const HANGUL = /[\u1100-\u11ff\uac00-\ud7a3]/u;
const JAMO = new Map(
  [
    [0x1100, "ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ"],
    [0x1161, "ㅏㅐㅑㅒㅓㅔㅕㅖㅗㅘㅙㅚㅛㅜㅝㅞㅟㅠㅡㅢㅣ"],
    [0x11a8, "ㄱㄲㄳㄴㄵㄶㄷㄹㄺㄻㄼㄽㄾㄿㅀㅁㅂㅄㅅㅆㅇㅈㅊㅋㅌㅍㅎ"],
  ].flatMap(([first, letters]) => [...letters].map((letter, at) => [String.fromCodePoint(first + at), letter])),
);
const MOST_PASSES = 2000;

const parsed = new Map();

/** A dictionary's `fold`, such as "accents,œ=oe", as its named `kinds` and its `pairs`. */
export function foldRules(fold) {
  if (!parsed.has(fold)) {
    const parts = (fold ? fold.split(",") : []).map((part) => part.split("="));
    const kinds = new Set(parts.filter((part) => part.length === 1).flat());
    const pairs = new Map(parts.filter((part) => part.length === 2));
    // The left sides that have several characters, longest first, as the longest match wins.
    const runs = [...pairs.keys()].filter((left) => [...left].length > 1).sort((a, b) => b.length - a.length);
    parsed.set(fold, { kinds, pairs, runs });
  }
  return parsed.get(fold);
}

/** Fold text that is in NFC, so that folding it again would change nothing. */
export function folded(text, fold) {
  if (!fold) return text;
  const rules = foldRules(fold);
  let word = text;
  for (let pass = 0; pass < MOST_PASSES; pass++) {
    const before = word;
    const replaced = once(word, rules);
    word = replaced.normalize("NFC");
    // A pass may bring together a run, or a letter and a mark, that folds in its turn.
    if (word === (rules.runs.length ? before : replaced)) break;
  }
  return word;
}

/** One pass over the text, from left to right. */
function once(text, rules) {
  let replaced = "";
  for (let at = 0; at < text.length; ) {
    const piece = rules.runs.find((run) => text.startsWith(run, at)) ?? String.fromCodePoint(text.codePointAt(at));
    replaced += rules.pairs.get(piece) ?? foldOne(piece, rules);
    at += piece.length;
  }
  if (!rules.kinds.has("accents")) return replaced;
  return replaced.replace(LOOSE_ACCENTS, (found, letter, marks) =>
    LATIN_OR_GREEK.test(letter) ? letter + [...marks].filter((mark) => rules.pairs.has(mark)).join("") : found,
  );
}

function foldOne(character, { kinds, pairs }) {
  // With ぁ=あ, the katakana ァ is あ too.
  const paired = (read) => [...read.normalize("NFC")].map((it) => pairs.get(it) ?? it).join("");
  if (kinds.has("accents") && LATIN_OR_GREEK.test(character)) return withoutAccents(character, pairs);
  if (kinds.has("harakat") && HARAKAT.test(character)) return "";
  if (kinds.has("jamo") && HANGUL.test(character)) {
    return paired([...character.normalize("NFD")].map((part) => JAMO.get(part) ?? part).join(""));
  }
  if (kinds.has("kana") && KATAKANA.test(character)) {
    return paired(character.normalize("NFKD").replace(WITH_HIRAGANA, (it) => String.fromCodePoint(it.codePointAt(0) - 0x60)));
  }
  return character;
}

/** Accents come off one at a time, so that with ê=ê, ế keeps its circumflex. */
function withoutAccents(character, pairs) {
  const parts = [...character.normalize("NFD")];
  for (let size = parts.length - 1; size > 0; size--) {
    const plainer = parts.slice(0, size).join("").normalize("NFC");
    if (pairs.has(plainer)) return pairs.get(plainer);
  }
  return parts[0];
}
