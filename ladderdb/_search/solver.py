"""Answers one question about ladders: checks its words, picks a search, and explains a no."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from ladderdb._model.errors import InvalidInputError, NoLadderError
from ladderdb._model.ladder import Ladder
from ladderdb._model.messages import quoted
from ladderdb._model.rules import CHANGE_ONLY, Rules
from ladderdb._search import bfs, lookup
from ladderdb._search.batches import frequencies
from ladderdb._search.deadline import Deadline
from ladderdb._search.index import ALONE, Index
from ladderdb._search.moves import move_between
from ladderdb._search.rarity import commonness
from ladderdb._search.ruled_graph import End, RuledGraph
from ladderdb._search.shortest_dag import ShortestDag
from ladderdb._search.word_filter import WordFilter

# For each part that a word can play: the --unlisted rules that excuse it, and the cure.
_ROLES = {
    "start": (("start", "both"), "To start from it anyway, use --unlisted start."),
    "end": (("both",), "To end on it anyway, use --unlisted both."),
    "listed": ((), ""),
}


class Solver:
    """A dictionary, the rules, and a clock that starts now."""

    def __init__(self, index: Index, rules: Rules, deadline: Deadline | None = None) -> None:
        self.index = index
        self.rules = rules
        self.deadline = deadline or Deadline(rules.timeout)
        self.word_filter = WordFilter(index, rules)
        if "resize" in rules.moves:
            index.require(None)

    def under(self, rules: Rules) -> Solver:
        """The same dictionary and clock, with other rules."""
        return Solver(self.index, rules, self.deadline)

    def place(self, text: str, role: str) -> End:
        """Look up a word that the user named, and check that it may play its part."""
        end = lookup.find(self.index, text)
        if end.entry is None:
            excused_by, cure = _ROLES[role]
            if strays := self.index.letters.strays(end.word):
                raise lookup.unknown_word(
                    self.index, end.word, f"{quoted(strays[0])} is not one of its letters."
                )
            if self.rules.unlisted not in excused_by:
                raise lookup.unknown_word(self.index, end.word, cure)
        if end.word in self.word_filter.avoid:
            raise InvalidInputError(
                f"{quoted(end.word)} is both asked for and avoided. Take it out of --avoid."
            )
        return end

    def graph(self, *ends: End) -> RuledGraph:
        return RuledGraph(self.index, self.rules.moves, self.word_filter, ends, self.deadline)

    def shortest(self, start: End, end: End) -> ShortestDag | None:
        """All the shortest ladders, if there are any."""
        self.deadline.check()
        if self._plainly_apart(start, end):
            return None
        word_filter, max_steps = self.word_filter, self.rules.max_steps
        if (
            start.entry
            and end.entry
            and self.rules.moves == CHANGE_ONLY
            and (shortcut := self.index.memory_search(start.length))
        ):
            found = shortcut(
                start.word, end.word, word_filter.avoid, word_filter.floor, word_filter.hidden_too
            )
            return found if found and (max_steps is None or found.steps <= max_steps) else None
        return bfs.shortest_ladders(self.graph(start, end), start.word, end.word, max_steps)

    def _plainly_apart(self, start: End, end: End) -> bool:
        """Whether the ends' own rows show that no search is needed."""
        if start.length != end.length:
            return "resize" not in self.rules.moves
        if start.entry and end.entry and start != end and self.rules.moves == CHANGE_ONLY:
            return start.entry[1] != end.entry[1] or start.entry[1] == ALONE
        return False

    def best_of(self, ladders: ShortestDag, length: int | None) -> tuple[str, ...]:
        """The shortest ladder with the commonest words."""
        if not self.index.has_frequencies or len(ladders.following) == ladders.steps:
            return ladders.first()
        inner = frequencies(self.index, ladders.following.keys() - {ladders.start}, length)
        return ladders.commonest({word: commonness(f) for word, f in inner.items()})

    def solve(self, start: End, end: End, via: Sequence[End] = ()) -> Ladder:
        """The shortest ladder from stop to stop."""
        words: tuple[str, ...] = (start.word,)
        length = None if "resize" in self.rules.moves else start.length
        for here, there in pairwise((start, *via, end)):
            ladders = self.shortest(here, there)
            if ladders is None:
                raise self.why_not(here, there)
            words += self.best_of(ladders, length)[1:]
        if self.rules.max_steps is not None and len(words) - 1 > self.rules.max_steps:
            raise _barred(start, end, f"by way of those words it takes {len(words) - 1} steps")
        return self.ladder(words, start, end)

    def solve_cheapest(self, start: End, end: End, cost: str) -> Ladder:
        from ladderdb._search.weighted import AlphabetCosts, Costs, RarityCosts, cheapest_ladder

        costs: Costs
        if cost == "rarity":
            costs = RarityCosts(self.index, end.word)
        elif self.rules.moves == CHANGE_ONLY:
            costs = AlphabetCosts(self.index.letters.split, start.word, end.word)
        else:
            raise InvalidInputError("--cost alphabet covers changes only. Leave out --move.")
        # The two-ended search settles a no far sooner than the one-ended one below.
        if self.shortest(start, end) is None:
            raise self.why_not(start, end)
        found = cheapest_ladder(
            self.graph(start, end), costs, start.word, end.word, self.rules.max_steps, self.deadline
        )
        if found is None:
            raise InvalidInputError(
                "--cost alphabet covers changes between a to z only, and every such ladder changes "
                "another letter. Use --cost steps or --cost rarity."
            )
        return replace(self.ladder(found[1], start, end), cost=found[0])

    def exactly(self, start: End, end: End, steps: int) -> Iterator[tuple[str, ...]]:
        """The ladders of exactly `steps` steps. Iterating reads nothing more."""
        from ladderdb._search.exact import ExactLadders

        ladders = self.shortest(start, end)
        over = self.rules.max_steps is not None and steps > self.rules.max_steps
        if ladders is None or ladders.steps > steps or over:
            return iter(())
        if ladders.steps == steps:
            return iter(ladders)
        if start == end:
            return iter(())
        graph = self.graph(start, end)
        return iter(ExactLadders(graph, start.word, end.word, steps, self.deadline))

    def ladder(self, words: tuple[str, ...], start: End, end: End) -> Ladder:
        if self.rules.moves == CHANGE_ONLY:
            moves = ("change",) * (len(words) - 1)
        else:
            letters = map(self.index.letters.split, words)
            moves = tuple(str(move_between(a, b)) for a, b in pairwise(letters))
        unlisted: tuple[str, ...] = ()
        if not (start.entry and end.entry):
            unlisted = tuple(dict.fromkeys(e.word for e in (start, end) if not e.entry))
        return Ladder(words=words, moves=moves, cost=len(moves), unlisted=unlisted)

    def why_not(self, start: End, end: End, steps: int | None = None) -> NoLadderError:
        """The error for a search that found nothing, after lifting the rules to see why."""
        if start.length != end.length and "resize" not in self.rules.moves:
            return NoLadderError(
                f"{_no_ladder(start, end)}: they have {start.length} and {end.length} letters. "
                "To add and remove letters, use --move change --move resize.",
                reason="different_lengths",
            )
        rules = self.rules
        free = Rules(moves=rules.moves, include_hidden=rules.include_hidden)
        if steps is not None and rules.max_steps is not None and steps > rules.max_steps:
            return _barred(start, end, f"--steps {steps} is more than --max-steps allows")
        if steps is not None and (found := self.shortest(start, end)):
            return _barred(
                start,
                end,
                f"none has exactly {steps} steps under these rules; the shortest has {found.steps}",
            )
        if found := self.under(free).shortest(start, end):
            flags = {
                "--avoid": rules.avoid or None,
                "--top": rules.top,
                "--min-frequency": rules.min_frequency,
                "--max-steps": rules.max_steps,
            }
            given = " and ".join(flag for flag, value in flags.items() if value is not None)
            return _barred(start, end, f"without {given} there is one of {found.steps} steps")
        if self.under(replace(free, include_hidden=True)).shortest(start, end):
            return _barred(start, end, "each one uses a hidden word; --include-hidden allows them")
        return NoLadderError(
            f"{_no_ladder(start, end)}: {self._gap(start, end)}", reason="disconnected"
        )

    def _gap(self, start: End, end: End) -> str:
        for word, _, entry in (start, end):
            if entry is None:
                hint = lookup.did_you_mean(lookup.suggest(self.index, word))
                return f"{quoted(word)} is not in the dictionary, nor joined to it. {hint}".strip()
        for word, _, entry in (start, end):
            if entry and entry[1] == ALONE and self.rules.moves == CHANGE_ONLY:
                return f"no word is one change from {quoted(word)}."
        return "they lie in parts of the dictionary that no chain of words joins."


def _no_ladder(start: End, end: End) -> str:
    return f"No ladder from {quoted(start.word)} to {quoted(end.word)}"


def _barred(start: End, end: End, why: str) -> NoLadderError:
    return NoLadderError(f"{_no_ladder(start, end)}: {why}.", reason="rules")
