"""Choosing puzzles.

Every choice is made by hashing the seed with words, never by a position in a list. So a seed
gives the same puzzles anywhere, and an edit moves only the puzzles that it touches.
"""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from hashlib import blake2b
from itertools import chain

from ladderdb._errors import InvalidInputError, NoLadderError
from ladderdb._progress import Progress
from ladderdb._puzzles.play import at_par
from ladderdb._puzzles.request import Request
from ladderdb._puzzles.taste import Vocabulary, difficulty, well_matched
from ladderdb._results import Puzzle
from ladderdb._rules import CHANGE_ONLY
from ladderdb._search.bfs import Level, spread
from ladderdb._search.graph import Remembered, by_length
from ladderdb._search.index import ALONE
from ladderdb._search.solver import Solver

# The lengths that players like best come first. Any others follow, shortest first.
_FAVOURITE_LENGTHS = ((4, 5), (3, 6))
# After this many words in a row without a good puzzle, lesser ones will do.
_PATIENCE = 30

# A word to pair with another, after its number of flaws.
_Partner = tuple[int, str]


class Setter:
    def __init__(self, solver: Solver, request: Request, progress: Progress) -> None:
        self._solver, self._request, self._progress = solver, request, progress
        self._index = solver.index
        self._par = at_par(solver)
        self._start = None if request.start is None else solver.place(request.start, "listed")
        self._end = None if request.end is None else solver.place(request.end, "listed")
        given = [end for end in (self._start, self._end) if end]
        if request.length is not None and any(end.length != request.length for end in given):
            raise InvalidInputError("--length disagrees with --start or --end. Leave it out.")
        self._anchor = given[0] if given else None
        if not given:
            self._index.require(request.length)
        max_steps = solver.rules.max_steps
        self._most = request.most if max_steps is None else min(request.most, max_steps)
        self._changes_only = solver.rules.moves == CHANGE_ONLY
        self._graph = Remembered(self._par.graph(), solver.deadline)
        self._words = Vocabulary(self._index, solver.bars)
        self._too_near: set[str] = set()

    def puzzles(self) -> list[Puzzle]:
        wanted = self._request.count_wanted
        pairs: dict[frozenset[str], tuple[str, str]] = {}
        for anchor, partner in chain.from_iterable(map(self._pairs, self._length_groups())):
            pair = (partner, anchor) if self._end and not self._start else (anchor, partner)
            pairs.setdefault(frozenset(pair), pair)
            self._progress("Choosing puzzles", len(pairs), wanted)
            if len(pairs) == wanted:
                return [self._puzzle(*pair) for pair in pairs.values()]
        found = (
            f"Only {len(pairs):,} of the {wanted:,} puzzles exist" if pairs else "No puzzle fits"
        )
        raise NoLadderError(
            f"{found}. Try other --steps or --length, fewer rules, or a large --top to allow "
            "less familiar ends.",
            code="no_puzzle",
        )

    def _length_groups(self) -> list[Sequence[int]]:
        if self._most < self._request.fewest:
            return []
        if length := self._anchor.length if self._anchor else self._request.length:
            return [[length]]
        others = sorted(self._index.lengths.keys() - chain(*_FAVOURITE_LENGTHS))
        return [*_FAVOURITE_LENGTHS, *([length] for length in others)]

    def _hash(self, *parts: object) -> bytes:
        text = "\n".join(map(str, (self._request.seed, *parts)))
        return blake2b(text.encode(errors="backslashreplace"), digest_size=8).digest()

    def _pairs(self, lengths: Sequence[int]) -> Iterator[tuple[str, str]]:
        """Each anchor's best pair, then each one's second best, and so on."""
        waiting: deque[tuple[str, deque[_Partner]]] = deque()
        passed_over: list[tuple[str, str]] = []
        misses = 0
        for anchor, partners in self._anchors(lengths):
            flaws, partner = partners.popleft()
            waiting.append((anchor, partners))
            if flaws and misses < _PATIENCE:
                passed_over.append((anchor, partner))
                misses += 1
            else:
                misses = misses if misses >= _PATIENCE else 0
                yield anchor, partner
        yield from passed_over
        while waiting:
            anchor, partners = waiting.popleft()
            self._solver.deadline.check()
            if partners:
                yield anchor, partners.popleft()[1]
                waiting.append((anchor, partners))

    def _anchors(self, lengths: Sequence[int]) -> Iterator[tuple[str, deque[_Partner]]]:
        """The words that begin a puzzle, in the seed's order, each with its partners."""
        if self._anchor:
            candidates = {self._anchor.word: self._anchor.length}
        else:
            candidates = {word: length for length in lengths for word in self._candidates(length)}
        failures = Counter[int]()
        for word in sorted(candidates, key=self._hash):
            if word in self._too_near:
                continue
            if partners := self._partners(word):
                yield word, deque(partners)
                continue
            length = candidates[word]
            failures[length] += 1
            if failures[length] == _PATIENCE and self._too_narrow(length):
                self._too_near.update(w for w, n in candidates.items() if n == length)

    def _candidates(self, length: int) -> list[str]:
        known, fewest = self._index.lengths.get(length), self._request.fewest
        if known is None:
            return []
        if self._changes_only and known.figures and known.figures.largest_component <= fewest:
            return []
        self._solver.deadline.check()
        self._words.read(length)
        words, _, components = self._index.column(length)
        sizes = Counter(components)
        return [
            word
            for word, component in zip(words, components, strict=True)
            if word in self._words.familiar
            and not (self._changes_only and (component == ALONE or sizes[component] <= fewest))
        ]

    def _too_narrow(self, length: int) -> bool:
        """Whether even the longest ladder of this length is too short."""
        if not self._changes_only:
            return False
        from ladderdb._memory.analysis import farthest_pair

        return farthest_pair(self._par, length, self._progress)[0] < self._request.fewest

    def _partners(self, anchor: str) -> list[_Partner]:
        """Every word that makes a puzzle with `anchor`: fewest flaws first, then by the seed."""
        levels = list(spread(self._graph, anchor, self._most))
        words, split = self._words, self._index.letters.split
        reached = [anchor] if self._changes_only else chain(*levels)
        for length in by_length(self._index, reached):
            words.read(length)
        ends = {self._end.word} if self._start and self._end else words.familiar
        if len(levels) <= self._most:
            self._rule_out_near_words(levels, ends)

        found = []
        solvable = _reached_through(levels, words.allowed)
        easily = _reached_through(levels, words.familiar)
        only_way = _reached_one_way(levels) if self._request.unique else solvable
        for steps in range(self._request.fewest, len(levels)):
            for word in solvable[steps] & only_way[steps] & ends:
                if self._request.length in (None, len(split(word))):
                    flaws = (
                        2 * (word not in easily[steps])
                        + (word in words.inflected or anchor in words.inflected)
                        + (not well_matched(split(anchor), split(word), steps))
                    )
                    # The steps are drawn first, or the largest level would win nearly always.
                    found.append((flaws, self._hash(anchor, steps), self._hash(anchor, word), word))
        return [(flaws, word) for flaws, _, _, word in sorted(found)]

    def _rule_out_near_words(self, levels: list[Level], ends: set[str]) -> None:
        """With a whole component in view: a word `d` off is at most `d + reach` from any end."""
        reach = max((d for d, level in enumerate(levels) if level.keys() & ends), default=0)
        self._too_near.update(*levels[: max(0, self._request.fewest - reach)])

    def _puzzle(self, start: str, end: str) -> Puzzle:
        ends = self._solver.place(start, "listed"), self._solver.place(end, "listed")
        solution, every_way = self._solver.solve(*ends).words, self._par.shortest(*ends)
        assert every_way is not None
        count = every_way.count()
        return Puzzle(
            start=start,
            end=end,
            steps=every_way.steps,
            solution=solution,
            count=count,
            difficulty=difficulty(self._index, solution, count),
            rules=replace(self._solver.rules, timeout=None),
        )


def _reached_through(levels: list[Level], inner: set[str]) -> list[set[str]]:
    """At each level, the words with a shortest ladder whose inner words are all in `inner`."""
    reached, usable = [set(levels[0])], set(levels[0])
    for steps in range(1, len(levels)):
        beyond = set[str]().union(*(levels[steps - 1][word] for word in usable))
        reached.append(beyond & levels[steps].keys())
        usable = reached[-1] & inner
    return reached


def _reached_one_way(levels: list[Level]) -> list[set[str]]:
    """At each level, the words with exactly one shortest ladder."""
    single = [set(levels[0])]
    for steps in range(1, len(levels)):
        before = levels[steps - 1].keys()
        parents = ((word, before & links) for word, links in levels[steps].items())
        single.append({word for word, its in parents if len(its) == 1 and its <= single[-1]})
    return single
