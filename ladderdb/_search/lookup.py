"""Looking a word up, and suggesting others where it is not listed."""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence

from ladderdb._model.errors import UnknownWordError
from ladderdb._model.messages import quoted
from ladderdb._model.results import Word
from ladderdb._search import moves
from ladderdb._search.deadline import Deadline
from ladderdb._search.index import Index, frequencies
from ladderdb._search.rarity import as_given, commonness
from ladderdb._search.ruled_graph import End
from ladderdb._search.word_filter import WordFilter

SUGGESTIONS = 5


def find(index: Index, text: str) -> End:
    """Spell a user's word as the dictionary does, and look it up."""
    word = index.letters.word(text)
    length = len(index.letters.split(word))
    index.require(length)
    return End(word, length, index.entry(length, word))


def lookup(index: Index, text: str) -> Word:
    word, length, entry = find(index, text)
    if entry is None:
        raise unknown_word(index, word)
    spellings = index.listed_spellings([word])[word]
    return Word(
        word=spellings[0],
        spellings=spellings,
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
        *moves.Resizes(index, Deadline(None)).of(length, [word]).get(word, ()),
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
