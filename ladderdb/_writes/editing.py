"""Adding, removing, hiding and unhiding words."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from itertools import repeat
from typing import TYPE_CHECKING, NamedTuple

from ladderdb._model import checks
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.letters import Letters
from ladderdb._model.messages import option, quoted, redacted
from ladderdb._model.reports import EditReport, Skipped
from ladderdb._search.batches import frequencies
from ladderdb._store import incremental
from ladderdb._store.store import Store
from ladderdb._store.writer import Writer, writing
from ladderdb._writes.builtin import hidden_words

if TYPE_CHECKING:
    from ladderdb._wordlists import Source


class ListedWords(NamedTuple):
    words: dict[str, float | None]
    skips: tuple[Skipped, ...]


def words_in(store: Store, name: str, source: Source) -> ListedWords:
    """The words of a list, under the dictionary's settings, and what was skipped."""
    from ladderdb._wordlists import ReadOptions, read

    letters = Letters()
    if store.open(required=False):
        with store.transaction() as reader:
            if index := store.find(reader, name):
                letters = index.letters
    try:
        listed = read([source], ReadOptions(), lambda declared: letters)
    except InvalidInputError as error:
        flags = " Only `load` has such flags: an edit needs a plain UTF-8 list." * (
            "--" in str(error)
        )
        raise InvalidInputError(f"{error}{flags}") from None
    found: dict[str, float | None] = {}
    for length in listed.lengths():
        words, given = listed.take(length)
        found.update(zip(words, given or repeat(None), strict=False))
    return ListedWords(found, listed.skips)


def add(store: Store, name: str, words: Iterable[str], *, create: bool) -> EditReport:
    given: dict[str, float | None] = dict.fromkeys(checks.strings("words", words))
    if isinstance(words, Mapping):
        given = {
            word: None if f is None else checks.finite_number(f"The frequency of {quoted(word)}", f)
            for word, f in words.items()
        }
    if create and not store.open(required=False):
        # A bad word must not leave an empty database behind.
        _spelled(given, Letters())
    with writing(store, name, create=create) as writer:
        spelled = _spelled(given, writer.letters)
        added = sum(
            incremental.merge(
                writer, length, {word: spelled[word] for word in sorted(group)}, add=True
            )
            for length, group in writer.index().by_length(spelled).items()
        )
        return _report(writer, added, ())


def _spelled(given: Mapping[str, float | None], letters: Letters) -> dict[str, float | None]:
    spelled: dict[str, float | None] = {}
    for text, frequency in given.items():
        word = letters.word(text)
        if strays := letters.strays(word):
            raise InvalidInputError(
                f"{quoted(word)} holds {quoted(strays)}, which is not a letter of this dictionary, "
                "so nothing was added. Give each word on its own, or make it a letter by loading "
                f"the dictionary with {option('replace', True)} "
                f"{option('allow', letters.allow + strays)}."
            )
        known = [f for f in (frequency, spelled.get(word)) if f is not None]
        spelled[word] = max(known, default=None)
    return spelled


def remove(store: Store, name: str, words: Collection[str]) -> EditReport:
    with writing(store, name) as writer:
        spelled = set(map(writer.letters.word, words))
        listed = frequencies(writer.index(), spelled)
        for length, group in writer.index().by_length(listed).items():
            incremental.remove(writer, length, group)
        return _report(writer, len(listed), spelled - listed.keys())


def mark(
    store: Store, name: str, words: Collection[str], *, hidden: bool, builtin: bool = False
) -> EditReport:
    with writing(store, name) as writer:
        spelled = set(map(writer.letters.word, words))
        marks = spelled | builtin_marks(writer.letters) if builtin else spelled
        listed = frequencies(writer.index(), marks).keys()
        return _report(writer, len(writer.mark(marks, hidden=hidden) & listed), spelled - listed)


def builtin_marks(letters: Letters) -> set[str]:
    """Our English list, in each way that a dictionary which keeps case might hold it."""
    cases = (str.lower, str.capitalize, str.upper) if letters.keep_case else (str.lower,)
    return {case(word) for word in hidden_words() for case in cases}


def _report(writer: Writer, changed: int, absent: Iterable[str]) -> EditReport:
    return EditReport(
        dictionary=writer.key.name,
        words=writer.index().total(),
        changed=changed,
        absent=tuple(sorted(map(redacted, absent))),
    )
