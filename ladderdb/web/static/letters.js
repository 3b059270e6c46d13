// Letters as the dictionary counts them. This mirrors `Letters.split` in ladderdb/_letters.py.
// Intl.Segmenter would not: it joins Indic conjuncts, and knows nothing of `--letters`.

const LETTER = /.[\p{M}\u200c\u200d]*/gsu;

export function split(word, dictionary) {
  const single = word.match(LETTER) ?? [];
  const longest = Math.max(1, ...dictionary.letters.map((sequence) => sequence.length));
  const letters = [];
  for (let at = 0; at < single.length; ) {
    let size = Math.min(longest, single.length - at);
    while (size > 1 && !dictionary.letters.includes(single.slice(at, at + size).join(""))) size--;
    letters.push(single.slice(at, at + size).join(""));
    at += size;
  }
  return letters;
}

/** What one move did: the places of the `fresh` letters, or the `gap` where one was taken out. */
export function difference(before, after) {
  const differing = [...after.keys()].filter((at) => after[at] !== before[at]);
  if (after.length < before.length) return { fresh: [], gap: differing[0] ?? after.length };
  return { fresh: after.length > before.length ? differing.slice(0, 1) : differing };
}
