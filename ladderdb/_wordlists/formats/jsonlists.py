"""Finding the list of words in JSON or JSON Lines, however it is wrapped."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import option, quoted
from ladderdb._wordlists import limits
from ladderdb._wordlists.collector import Collector
from ladderdb._wordlists.formats.jsonitems import (
    are_records,
    is_container,
    read_items,
    read_pairs,
    several_lists,
)
from ladderdb._wordlists.formats.jsonscan import Items, Scanner
from ladderdb._wordlists.options import Wanted
from ladderdb._wordlists.source.decoding import Text
from ladderdb._wordlists.tables.headings import is_known, terms, word_grade

Pairs = list[tuple[str, Any]]

# An object with more keys than this is a list of words, not a wrapper around one.
_MOST_WRAPPER_KEYS = 50
_WORDS_KEYS = ("words", "wordlist", "word_list")
_LIST_KEYS = (*_WORDS_KEYS, "word", "data", "entries", "items", "results")
_ABOUT_KEYS = ("meta", "metadata", "info", "settings")
# What stands beside a list to describe it. Any other key may be a word with its definition.
_LABELS = (
    "title name description comment note notes version language lang locale source url author "
    "license licence copyright date created updated id type count total size length status "
    "success ok error message page next previous"
)


def read_json(text: Text, into: Collector, *, lines: bool) -> str:
    """Read either kind, and give the name of the one that it was."""
    scanner = Scanner(text.pieces(), into.name)
    if lines or _holds_several(scanner.fork()):
        read_items(_top_level_values(scanner), into, into.wanted)
        return "jsonl"
    _read_value(scanner, into, into.wanted, 1)
    scanner.expect("")
    return "json"


def _holds_several(ahead: Scanner) -> bool:
    try:
        ahead.value()
    except InvalidInputError:  # too large for a record; any real fault is met again
        return False
    return ahead.peek() in ('"', "[", "{")


def _top_level_values(scanner: Scanner) -> Iterator[Items]:
    while scanner.peek():
        items: list[Any] = []
        lines, start = [], scanner.offset
        while scanner.offset - start < limits.BLOCK and scanner.peek():
            lines.append(scanner.line)
            items.append(scanner.value())
        yield items, lines.__getitem__


def _read_value(scanner: Scanner, into: Collector, wanted: Wanted, depth: int) -> None:
    if depth > limits.MAX_JSON_DEPTH:
        raise scanner.too_deep()
    if scanner.peek() != "{":
        return read_items(scanner.batches(), into, wanted)
    pairs, whole = _preview(scanner.fork())
    values = [value for _, value in pairs]
    few = len(pairs) <= _MOST_WRAPPER_KEYS
    asked, _, inner = (wanted.word or "").partition(".")
    if is_container(dict(pairs).get(asked)) and not are_records(values):
        return _read_under(asked, scanner, into, replace(wanted, word=inner or None), depth)
    if few and whole and not asked.isdecimal() and (field := _word_field(pairs)):
        return _read_one_record(field, pairs, scanner, into, wanted)
    if not few or (asked == "1" and len(pairs) > 1 and _keys_may_be_words(pairs, into)):
        return read_pairs(scanner.batches(), into, wanted)
    if are_records(values) or not any(map(is_container, values)):
        return read_pairs(scanner.batches(), into, wanted)
    # A list too large to see past may hide the key that was asked for.
    if asked and not whole and not any(isinstance(item, tuple | list) for item in values[-1]):
        return _read_under(asked, scanner, into, replace(wanted, word=inner or None), depth)
    return _read_under(_likeliest_key(pairs, into), scanner, into, wanted, depth, guessed=True)


def _preview(ahead: Scanner) -> tuple[Pairs, bool]:
    """An object's first pairs, and whether none was too large to see whole."""
    pairs: Pairs = []
    try:
        for key in islice(ahead.each_key(), _MOST_WRAPPER_KEYS + 1):
            opener, inside = ahead.peek(), ahead.fork()
            try:
                pairs.append((key, ahead.value()))
            except InvalidInputError:
                if opener not in ("[", "{"):
                    break
                pairs.append((key, [[]] if opener == "[" else (("", ()),)))
                if opener == "[":
                    pairs[-1] = (key, next(inside.batches())[0])
                return pairs, False
    except InvalidInputError:  # a real fault is met again by the reader proper
        return pairs, not pairs or not is_container(pairs[-1][1])
    return pairs, True


def _word_field(pairs: Pairs) -> str | None:
    """The key of the word, if this object could be one record."""
    named = [(key, value) for key, value in pairs if word_grade(key) == 0]
    if any(isinstance(value, list) for _, value in named):
        return None
    return next((key for key, value in named if isinstance(value, str) and value.isalpha()), None)


def _read_one_record(
    field: str, pairs: Pairs, scanner: Scanner, into: Collector, wanted: Wanted
) -> None:
    if wanted.word is None:
        keys = f"{into.column_option('1')} if the keys themselves are the words"
        if any(not is_known(key) and not isinstance(value, float) for key, value in pairs):
            raise into.error(
                "could be one record, or have a word for each key. Give "
                f"{into.column_option(field)} for a record, or {keys}."
            )
        into.note(f"it was read as one record, with its word under {quoted(field)}. Give {keys}.")
    line = scanner.line
    read_items(iter([([scanner.value()], lambda at: line)]), into, wanted)


def _may_be_word(key: str, into: Collector) -> bool:
    return into.is_word(key) and set(terms(key)).isdisjoint([*_LABELS.split(), *_ABOUT_KEYS])


def _keys_may_be_words(pairs: Pairs, into: Collector) -> bool:
    """Whether an object is more than one list and its labels."""
    beside = [key for key, value in pairs if not is_container(value)]
    return len(pairs) - len(beside) > 1 or any(_may_be_word(key, into) for key in beside)


def _likeliest_key(pairs: Pairs, into: Collector) -> str:
    held = {key: value for key, value in pairs if is_container(value)}
    known = [key for name in _LIST_KEYS for key in held if key.lower() == name]
    rest = [key for key in held if held[key] and key.lower() not in _ABOUT_KEYS]
    if not known and len(rest) != 1 and len(held) != 1:
        raise several_lists(rest or list(held), into)
    chosen = (known or rest or list(held))[0]
    others = [key for key, _ in pairs if key != chosen and _may_be_word(key, into)]
    if others and chosen.lower() not in _WORDS_KEYS:
        raise several_lists([chosen, *others], into)
    return chosen


def _read_under(
    chosen: str,
    scanner: Scanner,
    into: Collector,
    wanted: Wanted,
    depth: int,
    *,
    guessed: bool = False,
) -> None:
    found, innermost, others = False, False, []
    for key in scanner.each_key():
        if key == "ladderdb_export" or (key == chosen and found):
            raise into.error(f"has the key {quoted(key)} twice or out of place. Save it again.")
        if key == chosen:
            found = True
            into.keys.append(key)
            _read_value(scanner, into, wanted, depth + 1)
            innermost = len(into.keys) == depth
        elif (scanner.skip() and key.lower() not in _ABOUT_KEYS) or _may_be_word(key, into):
            others.append(key)
    if guessed and others and chosen.lower() not in _WORDS_KEYS:
        del into.keys[depth - 1 :]
        raise several_lists([chosen, *others], into)
    if not found:
        raise into.error(
            f"has no key {quoted(chosen)}. Give {option('column')} the key of the words."
        )
    if guessed and (others or innermost):
        rest = f", leaving out {', '.join(map(quoted, others[:8]))}" if others else ""
        path = quoted(".".join(into.keys[:depth]))
        into.note(
            f"words were read from the key {path}{rest}. {option('column', 'KEY')} overrules."
        )
