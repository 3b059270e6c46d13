"""Which words the rules keep a ladder off."""

from __future__ import annotations

from collections.abc import Iterable
from collections.abc import Set as AbstractSet

from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import quoted
from ladderdb._model.rules import Rules
from ladderdb._search.batches import by_length, in_large_components
from ladderdb._search.index import Index, WordsOfLength
from ladderdb._search.rarity import commonness


class WordFilter:
    def __init__(self, index: Index, rules: Rules) -> None:
        self._index = index
        self.avoid = frozenset(map(index.letters.word, rules.avoid))
        for word in self.avoid:
            if " " in word and " " not in index.letters.allow:
                raise InvalidInputError(
                    f"--avoid {quoted(word)} is not one word. Use commas between words."
                )
        self.hidden_too = not rules.include_hidden
        self.floor: float | None = None
        if rules.top is not None or rules.min_frequency is not None:
            require_frequencies(index, "--top" if rules.top else "--min-frequency")
            floors = [rules.min_frequency, rules.top and index.ranking().floor(rules.top)]
            self.floor = max((float(f) for f in floors if f is not None), default=None)

    def unbarred(self, length: int, words: AbstractSet[str]) -> AbstractSet[str]:
        """Drop the avoided and the hidden words. The floor needs a look at each word's row."""
        if self.avoid:
            words = words - self.avoid
        if self.hidden_too and (hidden := self._index.hidden(length)):
            words = words - hidden
        return words

    def allowed(self, words: Iterable[str]) -> list[str]:
        """Those of some listed words that may be offered, in order."""
        kept: list[str] = []
        for length, group in by_length(self._index, words).items():
            unbarred = self.unbarred(length, group)
            if self.floor is None:
                kept += unbarred
            else:
                entries = self._index.entries(length, unbarred)
                kept += [w for w, entry in entries.items() if commonness(entry[0]) >= self.floor]
        return sorted(kept)

    def whole_length(self, length: int, spanning: int = 0) -> list[str]:
        """Every word of a length that may be offered, in order.

        With `spanning`, only those whose component has room for a ladder of so many steps.
        """
        return self.allowed_in(length, in_large_components(self._index, length, spanning))

    def allowed_in(self, length: int, column: WordsOfLength) -> list[str]:
        """The same, for a length that has been read already."""
        floor = commonness(self.floor)
        barred = self.avoid | self._index.hidden(length) if self.hidden_too else self.avoid
        return [
            word
            for word, frequency in zip(column.words, column.frequencies, strict=True)
            if word not in barred and commonness(frequency) >= floor
        ]


def require_frequencies(index: Index, flag: str) -> None:
    if not index.has_frequencies:
        raise InvalidInputError(
            f"{flag} needs frequencies, and this dictionary has none. Load a list with counts "
            "(add --frequencies-only to keep its words out), or one sorted by use with --ranked."
        )
