// Reading several spellings as one word. This mirrors ladderdb/_model/folding.py.

// Python goes by a letter's name, in which ª and º are not Latin.
const LATIN_OR_GREEK = /(?![ªº])(?=\p{L})[\p{Script=Latin}\p{Script=Greek}]/u;
// Combining accents, which NFC leaves where a letter has no form with the accent built in.
const LOOSE_ACCENTS = /(.)([\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff]+)/gu;

/** Fold text that is in NFC, by a dictionary's rules, such as "accents,œ=oe". */
export function folded(text, rules) {
  if (!rules) return text;
  const parts = rules.split(",");
  const accents = parts.includes("accents");
  const pairs = new Map(parts.filter((part) => part !== "accents").map(pair));

  function foldOne(character) {
    if (pairs.has(character)) return pairs.get(character);
    if (!accents || !LATIN_OR_GREEK.test(character)) return character;
    // Accents come off one at a time, so that with ê=ê, ế keeps its circumflex.
    const pieces = [...character.normalize("NFD")];
    for (let size = pieces.length - 1; size > 0; size--) {
      const plainer = pieces.slice(0, size).join("").normalize("NFC");
      if (pairs.has(plainer)) return pairs.get(plainer);
    }
    return pieces[0];
  }

  function withoutLooseAccents(found, letter, marks) {
    if (!LATIN_OR_GREEK.test(letter)) return found;
    return letter + [...marks].filter((mark) => pairs.has(mark)).join("");
  }

  const plain = [...text].map(foldOne).join("");
  return (accents ? plain.replace(LOOSE_ACCENTS, withoutLooseAccents) : plain).normalize("NFC");
}

function pair(rule) {
  const [letter, , ...reading] = rule;
  return [letter, reading.join("")];
}
