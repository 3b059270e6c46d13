"""Finding words: by spelling, by pattern, or near a misspelling."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from ladderdb._model.errors import InvalidInputError, UnknownWordError
from ladderdb._model.letters import can_be_stored
from ladderdb._model.messages import quoted
from ladderdb._model.on_demand import OnDemand
from ladderdb._search import moves
from ladderdb._search.batches import frequencies
from ladderdb._search.index import Index
from ladderdb._search.rarity import as_given, commonness
from ladderdb._search.ruled_graph import End
from ladderdb._search.word_filter import WordFilter

if TYPE_CHECKING:
    from ladderdb._model import results
else:
    results = OnDemand("ladderdb._model.results")

SUGGESTIONS = 5


def find(index: Index, text: str) -> End:
    """Spell a user's word as the dictionary does, and look it up."""
    word = index.letters.word(text)
    length = len(index.letters.split(word))
    index.require(length)
    return End(word, length, index.entries(length, (word,)).get(word))


def lookup(index: Index, text: str) -> results.Word:
    word, length, entry = find(index, text)
    if entry is None:
        raise unknown_word(index, word)
    return results.Word(
        word=index.spellings([word])[word],
        frequency=as_given(entry.frequency),
        hidden=word in index.hidden(length),
        tags=tuple(tag for tag in index.tag_names() if index.with_tag(tag, length, [word])),
    )


def unknown_word(index: Index, word: str, cure: str = "") -> UnknownWordError:
    suggestions = suggest(index, word)
    sentences = [
        f"{quoted(word)} is not in the dictionary {quoted(index.name)}.",
        did_you_mean(suggestions),
        cure,
    ]
    return UnknownWordError(" ".join(filter(None, sentences)), word=word, suggestions=suggestions)


def did_you_mean(suggestions: Sequence[str]) -> str:
    return f"Did you mean {', '.join(map(quoted, suggestions))}?" if suggestions else ""


def suggest(index: Index, word: str) -> list[str]:
    """Listed words one typing slip away: the likeliest slips first, then the commonest words."""
    letters = list(index.letters.split(word))
    length = len(letters)
    likeliest = {word.lower(), word.capitalize(), word.upper()} | {
        "".join([*letters[:at], letters[at + 1], letters[at], *letters[at + 2 :]])
        for at in range(length - 1)
    }
    near = [
        *moves.changes(index, length, word),
        *moves.resizes(index, length, [word]).get(word, ()),
    ]
    likeliest.update(other for other in near if _unaccented(other) == _unaccented(word))
    listed = frequencies(index, likeliest.union(near) - {word})
    best = sorted(
        WordFilter().allowed(index, listed),
        key=lambda w: (w not in likeliest, -commonness(listed[w]), len(w) != len(word)),
    )
    return index.shown(best[:SUGGESTIONS])


def _unaccented(word: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))


def match(index: Index, pattern: str, word_filter: WordFilter) -> Iterator[str]:
    """The words that fit a pattern, in order."""
    places = _places(index, pattern)
    index.require(len(places))
    fixed = [(at, choices) for at, choices in enumerate(places) if choices is not None]
    for word in word_filter.allowed_in(index, len(places), index.words_of_length(len(places))):
        letters = index.letters.split(word)
        for at, choices in fixed:
            if letters[at] not in choices:
                break
        else:
            yield word


def _places(index: Index, pattern: str) -> list[frozenset[str] | None]:
    """The letters allowed in each place of a pattern, or `None` for any."""
    if not isinstance(pattern, str) or not pattern or not can_be_stored(pattern):
        raise InvalidInputError(f"{quoted(pattern)} is not a pattern. Try one such as c[ao]?d.")
    places: list[frozenset[str] | None] = []
    letters = iter(index.letters.split(index.letters.normalize(pattern)))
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
