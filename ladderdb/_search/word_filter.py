"""Which words the rules let a ladder stand on."""

from __future__ import annotations

from collections.abc import Iterable
from collections.abc import Set as AbstractSet
from typing import NamedTuple

from ladderdb._model.errors import InvalidInputError, NotFoundError
from ladderdb._model.messages import option, quoted
from ladderdb._model.rules import Rules
from ladderdb._search.index import Index, WordsOfLength
from ladderdb._search.rarity import commonness


class WordFilter(NamedTuple):
    """The rules about words, resolved against one dictionary.

    It goes whole to every search and into every cache key, so a new field needs only `of` and
    `by_name`. Other files read two of the fields: `floor`, the least frequency, which the indexes
    test as they read a word's row, and `avoid`, which also binds the ends and a player's ladder.
    """

    avoid: frozenset[str] = frozenset()
    floor: float | None = None
    within: str | None = None
    include_hidden: bool = False
    # Words that count as hidden, besides those that the dictionary marks.
    also_hidden: frozenset[str] = frozenset()

    @classmethod
    def of(
        cls, index: Index, rules: Rules, also_hidden: frozenset[str] = frozenset()
    ) -> WordFilter:
        if rules.within is not None:
            require_tag(index, rules.within)
        avoid, floor = _avoided(index, rules), _floor(index, rules)
        return cls(avoid, floor, rules.within, rules.include_hidden, also_hidden)

    def lasting_part(self) -> tuple[WordFilter, frozenset[str]]:
        """This filter without `avoid`, and the words in `avoid`.

        The avoided words differ from one request to the next, so caches are keyed without them.
        """
        return self._replace(avoid=frozenset()), self.avoid

    def by_name(self, index: Index, length: int, words: AbstractSet[str]) -> AbstractSet[str]:
        """The words that pass every test but the floor, which needs a look at each one's row."""
        if self.avoid:
            words = words - self.avoid
        if not self.include_hidden:
            for hidden in filter(None, (index.hidden(length), self.also_hidden)):
                words = words - hidden
        if self.within is not None:
            words = words & index.tagged(self.within, length)
        return words

    def allowed(self, index: Index, words: Iterable[str]) -> list[str]:
        """Those of some listed words that may be offered, in order."""
        kept: list[str] = []
        for length, group in index.by_length(words).items():
            named = self.by_name(index, length, group)
            if self.floor is None:
                kept += named
            else:
                entries = index.entries(length, named).items()
                kept += [word for word, it in entries if commonness(it.frequency) >= self.floor]
        return sorted(kept)

    def allowed_in(self, index: Index, length: int, listed: WordsOfLength) -> list[str]:
        """As `allowed`, for words of one length whose rows have been read already."""
        words = listed.words
        if self.floor is not None:
            rows = zip(words, listed.frequencies, strict=True)
            words = [word for word, frequency in rows if commonness(frequency) >= self.floor]
        named = self.by_name(index, length, set(words))
        return [word for word in words if word in named]


def _avoided(index: Index, rules: Rules) -> frozenset[str]:
    avoid = frozenset(map(index.letters.word, rules.avoid))
    for word in avoid:
        if " " in word and " " not in index.letters.allow:
            raise InvalidInputError(
                f"{quoted(word)} in {option('avoid')} is not one word. Give each word on its own."
            )
    return avoid


def _floor(index: Index, rules: Rules) -> float | None:
    if rules.top is None and rules.min_frequency is None:
        return None
    require_frequencies(index, option("top" if rules.top else "min_frequency"))
    floors = [rules.min_frequency, rules.top and index.ranking().floor(rules.top)]
    return max((float(floor) for floor in floors if floor is not None), default=None)


def require_frequencies(index: Index, what: str) -> None:
    if not index.has_frequencies:
        raise InvalidInputError(
            f"{what} needs frequencies, and this dictionary has none. Load a list with counts, "
            "or a ranked one, commonest first."
        )


def require_tag(index: Index, tag: str) -> None:
    if tag not in (tags := index.tag_names()):
        there = f"Its tags are: {', '.join(map(quoted, tags))}." if tags else "It has no tags."
        raise NotFoundError(
            f"The dictionary {quoted(index.name)} has no tag {quoted(tag)}. {there} "
            f"`ladderdb tag` gives words one, or with {option('builtin', True)} a tag of the "
            "built-in English.",
            tags=list(tags),
        )
