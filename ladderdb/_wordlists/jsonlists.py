"""Finding the list of words in JSON or JSON Lines, however it is wrapped."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

from ladderdb._errors import InvalidInputError, quoted
from ladderdb._wordlists import limits
from ladderdb._wordlists.collector import Collector
from ladderdb._wordlists.decoding import Text
from ladderdb._wordlists.headings import word_grade
from ladderdb._wordlists.jsonitems import (
    are_records,
    is_container,
    read_items,
    read_pairs,
    several_lists,
)
from ladderdb._wordlists.jsonscan import Items, Scanner
from ladderdb._wordlists.options import Wanted

Pairs = list[tuple[str, Any]]

# An object with more keys than this is a list of words, not a wrapper around one.
_MOST_WRAPPER_KEYS = 50
_LIST_KEYS = ("words", "wordlist", "word_list", "word", "data", "entries", "items", "results")
_ABOUT_KEYS = ("meta", "metadata", "info", "settings")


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
    if few and whole and _is_one_record(pairs):
        line = scanner.line
        return read_items(iter([([scanner.value()], lambda at: line)]), into, wanted)
    if not few or (asked == "1" and len(pairs) > 1 and all(map(is_container, values))):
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


def _is_one_record(pairs: Pairs) -> bool:
    return any(
        word_grade(key) == 0 and isinstance(value, str) and value.isalpha() for key, value in pairs
    ) and not any(isinstance(value, list) and word_grade(key) == 0 for key, value in pairs)


def _likeliest_key(pairs: Pairs, into: Collector) -> str:
    held = {key: value for key, value in pairs if is_container(value)}
    known = [key for name in _LIST_KEYS for key in held if key.lower() == name]
    rest = [key for key in held if held[key] and key.lower() not in _ABOUT_KEYS]
    if known or len(rest) == 1 or len(held) == 1:
        return (known or rest or list(held))[0]
    raise several_lists(rest or list(held), into)


def _read_under(
    chosen: str,
    scanner: Scanner,
    into: Collector,
    wanted: Wanted,
    depth: int,
    *,
    guessed: bool = False,
) -> None:
    found, others = False, []
    for key in scanner.each_key():
        if key == "ladderdb_export" or (key == chosen and found):
            raise into.error(f"has the key {quoted(key)} twice or out of place. Save it again.")
        if key == chosen:
            found = True
            _read_value(scanner, into, wanted, depth + 1)
        elif scanner.skip() and key.lower() not in _ABOUT_KEYS:
            others.append(key)
    if not found:
        raise into.error(f"has no key {quoted(chosen)}. Give --column the key of the words.")
    if guessed and others and chosen.lower() not in _LIST_KEYS:
        raise several_lists([chosen, *others], into)
    if guessed and others:
        into.note(
            f"words were read from the key {quoted(chosen)}, leaving out "
            f"{', '.join(map(quoted, others[:8]))}. --column KEY overrules."
        )
