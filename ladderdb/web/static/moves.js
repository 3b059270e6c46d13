// The moves from one word's letters to another's.

/** The name of the move, or null. This mirrors `move_between` in ladderdb/_search/moves.py. */
export function moveBetween(one, other) {
  const same = (a, b) => a.length === b.length && a.every((letter, at) => letter === b[at]);
  if (one.length === other.length) {
    const differences = one.filter((letter, at) => letter !== other[at]).length;
    if (differences === 1) return "change";
    return differences > 0 && same(one.toSorted(), other.toSorted()) ? "anagram" : null;
  }
  const [short, long] = one.length < other.length ? [one, other] : [other, one];
  return long.some((_, at) => same(short, long.toSpliced(at, 1))) ? "resize" : null;
}

/** What one move did: the places of the `fresh` letters, or the `gap` where one was taken out. */
export function difference(before, after) {
  const differing = [...after.keys()].filter((at) => after[at] !== before[at]);
  if (after.length < before.length) return { fresh: [], gap: differing[0] ?? after.length };
  return { fresh: after.length > before.length ? differing.slice(0, 1) : differing };
}
