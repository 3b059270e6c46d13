// The judges that need no server: one for a classic puzzle, and one for a clued puzzle. game.js says
// what a judge is, and ladderdb/_games/publishing/site.py packs the contents that they judge by.

import { moveBetween, normalize, split, splitAsSpelled, splitNormalized, typedSpelling } from "../letters.js";
import { difference } from "../tiles.js";

/** Gives a function from one of the site's puzzles to its judge. */
export function judges({ words: packed, clues: cluePairs, dictionary, rules }) {
  const words = unpacked(packed);
  const clues = new Map(cluePairs);
  const normal = (word) => normalize(word, dictionary);
  const isMove = (one, other) => rules.moves.includes(moveBetween(one, other));
  const search = hinter(words, dictionary, rules.moves, isMove);
  const placeIn = (solution, word) => solution.findIndex((each) => normal(each) === normal(word));

  /** The word after `here` in the solution, if `here` is in it. */
  function following(solution, here) {
    const at = placeIn(solution, here);
    return at < 0 ? undefined : solution[at + 1];
  }

  /** Any listed word will do, and so will one that a published day `accepts` from its solution. */
  function classicJudge({ solution, accepts = [] }) {
    const isAccepted = (word) => placeIn(accepts, word) >= 0;
    const isKnown = (word) => words.has(normal(word)) || isAccepted(word);

    function spelling(typed) {
      const listed = words.get(normal(typed));
      if (!listed) return accepts[placeIn(accepts, typed)];
      return typedSpelling(typed, listed.others ?? [], dictionary) ?? listed.spelling;
    }

    return {
      /** This mirrors `first_fault` in ladderdb/_games/judging/verdicts.py. */
      step(here, typed) {
        if (!isKnown(here)) return { reason: "removed" };
        if (!isKnown(typed)) return { reason: "unknown_word" };
        if (rules.avoid.includes(normal(typed)) && !isAccepted(typed)) return { reason: "avoided" };
        if (!isMove(split(here, dictionary), split(typed, dictionary))) return { reason: "no_move" };
        return { word: spelling(typed) };
      },

      hint(here, end) {
        if (!isKnown(here)) return { removed: here };
        // A solution that is not shown is not hinted either.
        const extra = solution.length ? accepts.map(normal) : [];
        const found = search(normal(here), normal(end), extra);
        if (!found) return null;
        const shown = [end, ...solution];
        return { ...found, next: shown[placeIn(shown, found.next)] ?? words.get(found.next).spelling };
      },

      clue(here) {
        const text = clues.get(following(solution, here));
        return text && { text };
      },
    };
  }

  /** Only the solution's next word is right, and a hint shows one more of its letters. */
  function cluedJudge({ solution }) {
    const hintId = (word, at) => `${normal(word)} ${at}`;

    return {
      step(here, typed) {
        const word = following(solution, here);
        return normal(typed) === normal(word) ? { word } : { reason: "not_the_answer" };
      },

      hint(here, _, hinted) {
        const word = following(solution, here);
        const letters = splitAsSpelled(word, dictionary);
        // First the letter where the word changes, since the player can already see the others.
        const { fresh, gap } = difference(split(here, dictionary), split(word, dictionary));
        const order = letters.map((_, more) => ((gap ?? fresh[0]) + more) % letters.length);
        const at = order.find((each) => !hinted.includes(hintId(word, each))) ?? order[0];
        return { letter: letters[at], at, id: hintId(word, at) };
      },

      clue(here, hinted) {
        const word = following(solution, here);
        const [before, after] = [split(here, dictionary), split(word, dictionary)];
        const resize = after.length > before.length ? "add" : "remove";
        return {
          text: clues.get(word),
          move: before.length === after.length ? moveBetween(before, after) : resize,
          letters: splitAsSpelled(word, dictionary).map((letter, at) => (hinted.includes(hintId(word, at)) ? letter : "")),
        };
      },
    };
  }

  return (puzzle) => (puzzle.clued ? cluedJudge(puzzle) : classicJudge(puzzle));
}

/**
 * Each normalized word, in ladderdb's order, to its `place` in that order, its `rank` as a hint, the
 * `spelling` to show, and any `others` that are listed.
 */
function unpacked({ shared, endings, ranks, spellings, other_spellings }) {
  const words = new Map();
  const [spelled, others] = [new Map(spellings), new Map(other_spellings)];
  let word = "";
  for (const [place, ending] of endings.entries()) {
    word = [...word].slice(0, shared[place]).join("") + ending;
    words.set(word, { place, rank: ranks[place], spelling: spelled.get(place) ?? word, others: others.get(place) });
  }
  return words;
}

// Hints: a breadth-first search from the end, for the ladder that ladderdb would choose.

/** Two words that are one of the `moves` apart share one of these keys. Some others do too. */
function keysOf(letters, moves) {
  const keys = letters.map((_, at) => letters.toSpliced(at, 1).join(""));
  if (moves.includes("resize")) keys.push(letters.join(""));
  if (moves.includes("anagram")) keys.push(letters.toSorted().join(""));
  return keys;
}

/**
 * The better of two ways on has the commoner rarest word, then the commoner next rarest, and so on.
 * Of equals it is the first in order. This mirrors the choice in `ShortestDag`.
 */
function isBetter(one, other) {
  const at = one.rarestFirst.findIndex((rank, each) => rank !== other.rarestFirst[each]);
  return at < 0 ? one.place < other.place : one.rarestFirst[at] > other.rarestFirst[at];
}

/**
 * Gives a function from two normalized words to the `next` word between them and the `steps_left`.
 * It goes by the words with a rank above 0, and by the `extra` words that it is given.
 */
function hinter(words, dictionary, moves, isMove) {
  const byKey = new Map();
  const indexedLengths = new Set();

  /** Only when a search first needs them: a language may have 100,000 words of one length. */
  function indexWordsOf(length) {
    if (indexedLengths.has(length)) return;
    indexedLengths.add(length);
    for (const [word, { place, rank }] of words) {
      const letters = rank && word.length >= length ? splitNormalized(word, dictionary) : [];
      if (letters.length !== length) continue;
      const indexed = { word, letters, place, rank };
      for (const key of keysOf(letters, moves)) {
        if (!byKey.has(key)) byKey.set(key, []);
        byKey.get(key).push(indexed);
      }
    }
  }

  function candidatesNear(letters) {
    for (const more of moves.includes("resize") ? [-1, 0, 1] : [0]) indexWordsOf(Math.max(1, letters.length + more));
    return keysOf(letters, moves).flatMap((key) => byKey.get(key) ?? []);
  }

  /** The words one step further from the end than `level`, each with its best way on. */
  function nextLevel(level, seen, extra) {
    const bestAfter = new Map();
    for (const way of level) {
      for (const near of [...candidatesNear(way.letters), ...extra]) {
        if (seen.has(near.word) || !isMove(near.letters, way.letters)) continue;
        const best = bestAfter.get(near.word)?.after;
        if (!best || isBetter(way, best)) bestAfter.set(near.word, { ...near, after: way });
      }
    }
    return [...bestAfter.values()].map(({ after, ...near }) => {
      seen.add(near.word);
      return { ...near, rarestFirst: [...after.rarestFirst, near.rank].sort((a, b) => a - b) };
    });
  }

  return (here, end, extraWords) => {
    const extra = extraWords.map((word) => ({ word, letters: split(word, dictionary), place: words.size, rank: 0 }));
    const letters = split(here, dictionary);
    const seen = new Set([here, end]);
    let level = [{ word: end, letters: split(end, dictionary), rarestFirst: [] }];
    for (let steps = 1; level.length; steps++) {
      const ways = level.filter((way) => isMove(letters, way.letters));
      if (ways.length) return { next: ways.reduce((one, other) => (isBetter(other, one) ? other : one)).word, steps_left: steps };
      level = nextLevel(level, seen, extra);
    }
    return null;
  };
}
