"""Finding the words that fit a pattern such as c[ao]?d."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from ladderdb._model.errors import InvalidInputError
from ladderdb._model.letters import Letters, can_be_stored, with_marks
from ladderdb._model.messages import quoted
from ladderdb._search.index import Index, batched
from ladderdb._search.solver import Solver

_WORDS_AT_ONCE = 20_000
_MOST_PREFIXES = 64
# It sorts after every character that is, or may become, a letter.
_LAST_CHARACTER = "\U0010ffff"

# The letters allowed in each place of a pattern, or `None` for any.
_Places = list[frozenset[str] | None]


def match(solver: Solver, pattern: str) -> Iterator[str]:
    """Yield the words that fit a pattern and that the rules allow, in order."""
    index, split = solver.index, solver.index.letters.split
    places = _places(index, pattern)
    index.require(len(places))
    solver.deadline.check()
    for words in batched(_candidates(index, places), _WORDS_AT_ONCE, solver.deadline):
        for at, choices in enumerate(places):
            if choices is not None:
                words = [word for word in words if split(word)[at] in choices]
        yield from solver.word_filter.allowed(index, words)


def _candidates(index: Index, places: _Places) -> Sequence[str]:
    """The words to test against a pattern. If it begins with letters, only words that do too."""
    prefixes = [""]
    for choices in places:
        if choices is None or len(prefixes) * len(choices) > _MOST_PREFIXES:
            break
        prefixes = [prefix + letter for prefix in prefixes for letter in choices]
    if prefixes == [""] or _LAST_CHARACTER in index.letters.allow:
        return index.only_words(len(places))
    ranges = (index.words_in_range(len(places), it, it + _LAST_CHARACTER) for it in prefixes)
    # A letter can begin with another, as ch does with c, so the ranges may overlap.
    return sorted(set[str]().union(*ranges))


def _folded_pattern(letters: Letters, pattern: str) -> str:
    """Normalize a pattern as a word would be.

    Letters in brackets are folded one by one, so that the rule òa=oà does not apply to [òa].
    """
    parts = re.split(r"(\[.[^]]*])", letters.spell(pattern))
    for at in range(1, len(parts), 2):
        choices = with_marks(parts[at])
        if several := [it for it in choices if len(letters.split(letters.folded(it))) > 1]:
            raise InvalidInputError(
                f"{quoted(several[0])} in the pattern {quoted(pattern)} is several letters in this "
                f"dictionary, {quoted(letters.folded(several[0]))}, and [ ] is a choice of one. "
                "Write it outside the brackets."
            )
        parts[at] = "".join(map(letters.folded, choices))
    parts[::2] = map(letters.folded, parts[::2])
    return "".join(parts)


def _places(index: Index, pattern: str) -> _Places:
    if not isinstance(pattern, str) or not pattern or not can_be_stored(pattern):
        raise InvalidInputError(f"{quoted(pattern)} is not a pattern. Try one such as c[ao]?d.")
    places: _Places = []
    letters = iter(index.letters.split(_folded_pattern(index.letters, pattern)))
    for letter in letters:
        if letter == "[":
            # The first letter is taken as it is, so []] and [?] match those signs.
            choices = [next(letters, "")]
            while choices[-1] and (choice := next(letters, "")) != "]":
                choices.append(choice)
            if not choices[-1]:
                raise InvalidInputError(
                    f"The pattern {quoted(pattern)} has a [ without letters and a ] after it."
                )
        else:
            choices = [letter]
        if letter != "?" and (stray := index.letters.strays("".join(choices))):
            raise InvalidInputError(
                f"{quoted(stray[0])} in the pattern {quoted(pattern)} is not a letter of this "
                "dictionary. Use ? for any one letter, and [abc] for a choice."
            )
        if not index.letters.keep_case and {"σ", "ς"} & {*choices}:
            # Which of the two Σ becomes depends on its neighbours, and here they may be signs.
            choices += "σς"
        places.append(None if letter == "?" else frozenset(choices))
    return places
