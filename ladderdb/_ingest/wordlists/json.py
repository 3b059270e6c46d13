"""Word lists in JSON or JSON Lines: finding the list, and making rows of it.

Start at `read_json`. `_read_value` goes down through objects to the list, which may be an array of
words, rows or records, or an object with a word for each key. As `AS_PAIRS` parses it, an object
is a tuple of pairs.
"""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice, repeat
from typing import Any

from ladderdb._ingest.wordlists import programs
from ladderdb._ingest.wordlists.collector import Collector
from ladderdb._ingest.wordlists.headings import is_known, word_grade
from ladderdb._ingest.wordlists.rows import MOST_COLUMNS, read_body, read_rows
from ladderdb._ingest.wordlists.wordlist import Wanted
from ladderdb._io import limits
from ladderdb._io.records import AS_PAIRS, BadJson, not_json, parse, too_deep
from ladderdb._io.source import Text
from ladderdb._io.spreadsheet import cell_text
from ladderdb._io.table import terms
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import first_few, option, quoted

Pairs = Sequence[tuple[str, Any]]
# Each item with its line, which inside a value is not known, and is 0.
Items = Iterable[tuple[int, Any]]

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


def read_json(text: Text, wanted: list[Wanted], into: Collector, *, lines: bool) -> str:
    """Read JSON, and return the name of the format that it proved to have.

    `lines` insists on JSON Lines.
    """
    source = text.read()
    into.find_line = partial(line_of, source)
    values = parse(source, into.name, AS_PAIRS)
    try:
        first = list(islice(values, 2))
    except BadJson:
        if not programs.is_one_list(source):
            raise
        programs.read_program(source, into)
        return "words"
    if len(first) == 1 and not lines:
        for each in wanted:
            _read_value(first[0][1], each, into)
        return "json"
    if not lines and first and not isinstance(first[1][1], str | list | tuple):
        raise not_json(into.name, "expecting the end", first[1][0])
    _read_items(chain(first, values), wanted, into)
    return "jsonl"


def line_of(source: str, entry: str) -> int | None:
    """The line on which a string first stands."""
    spellings = (json.dumps(entry, ensure_ascii=escaped) for escaped in (False, True))
    at = next((at for at in map(source.find, spellings) if at >= 0), None)
    return None if at is None else source.count("\n", 0, at) + 1


# Finding the list


def _read_value(value: Any, wanted: Wanted, into: Collector) -> tuple[str, ...]:
    """Read the list that `value` is or holds, and return all the keys that led to it."""
    if len(wanted.under) >= limits.MAX_JSON_DEPTH:
        raise too_deep(into.name)
    if not isinstance(value, tuple):
        _read_items(_unnumbered(value if isinstance(value, list) else [value]), [wanted], into)
        return wanted.under
    asked, _, rest = (wanted.word or "").partition(".")
    are_records = _are_records([it for _, it in value[: limits.SAMPLE]])
    held = [key for key, it in value if _holds(it)]
    if asked and asked in held and not are_records:
        return _read_under(asked, value, replace(wanted, word=rest or None), into)
    is_small = len(value) <= _MOST_WRAPPER_KEYS
    beside = (key for key, it in value if not _holds(it))
    keys_asked = asked == "1" and (held[1:] or any(_may_be_word(key, into) for key in beside))
    if not asked and all(key.isdecimal() and _is_words(it) for key, it in value):
        # These are lists by length or level.
        _read_items(_unnumbered(word for _, it in value for word in it), [wanted], into)
    elif is_small and not asked.isdecimal() and (field := _word_field(value)):
        _read_one_record(field, value, wanted, into)
    elif is_small and held and not keys_asked and not are_records:
        return _read_likeliest(value, wanted, into)
    else:
        _read_object(value, wanted, into)
    return wanted.under


def _read_likeliest(pairs: Pairs, wanted: Wanted, into: Collector) -> tuple[str, ...]:
    """Read the list under a key such as `words`, or under one that has only labels beside it."""
    held = {key: it for key, it in pairs if _holds(it)}
    lists = [key for key in held if held[key] and key.lower() not in _ABOUT_KEYS]
    known = [key for name in _LIST_KEYS for key in held if key.lower() == name]
    chosen = (known or lists or list(held))[0]
    others = [it for it, _ in pairs if it != chosen and (it in lists or _may_be_word(it, into))]
    if others and chosen.lower() not in _WORDS_KEYS:
        raise _several_lists([chosen, *others], wanted, into)
    path = _read_under(chosen, pairs, wanted, into)
    rest = f", leaving out {first_few(list(map(quoted, others)), 8)}" if others else ""
    into.note(
        f"words were read from the key {quoted('.'.join(path))}{rest}. "
        f"{option('column', 'KEY')} overrules."
    )
    return path


def _read_under(key: str, pairs: Pairs, wanted: Wanted, into: Collector) -> tuple[str, ...]:
    keys = [it for it, _ in pairs]
    if "ladderdb_export" in keys or keys.count(key) > 1:
        key = "ladderdb_export" if "ladderdb_export" in keys else key
        raise into.error(f"has the key {quoted(key)} twice or out of place. Save it again.")
    return _read_value(dict(pairs)[key], replace(wanted, under=(*wanted.under, key)), into)


def _word_field(pairs: Pairs) -> str | None:
    """The key of the word, if this object could be one record."""
    named = [(key, value) for key, value in pairs if word_grade(key) == 0]
    if any(isinstance(value, list) for _, value in named):
        return None
    return next((key for key, value in named if isinstance(value, str) and value.isalpha()), None)


def _read_one_record(field: str, pairs: Pairs, wanted: Wanted, into: Collector) -> None:
    if wanted.word is None:
        keys = f"{wanted.option('1')} if the keys themselves are the words"
        if any(not is_known(key) and not isinstance(value, float) for key, value in pairs):
            raise into.error(
                "could be one record, or have a word for each key. Give "
                f"{wanted.option(field)} for a record, or {keys}.",
                "column",
            )
        into.note(f"it was read as one record, with its word under {quoted(field)}. Give {keys}.")
    _read_items(_unnumbered([pairs]), [wanted], into)


def _may_be_word(key: str, into: Collector) -> bool:
    return into.is_word(key) and set(terms(key)).isdisjoint([*_LABELS.split(), *_ABOUT_KEYS])


def _holds(value: object) -> bool:
    return isinstance(value, list | tuple)


def _is_words(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(it, str) for it in value)


def _are_records(values: Sequence[Any]) -> bool:
    """Whether these are objects with a field in common, unlike words grouped by initial."""
    if len(values) < 2 or not all(isinstance(value, tuple) for value in values):
        return False
    fields = Counter(key for value in values for key in dict(value))
    # pandas writes a column to a key, and the row numbers inside.
    return 2 * max(fields.values(), default=0) > len(values) and "0" not in fields


def _several_lists(keys: list[str], wanted: Wanted, into: Collector) -> InvalidInputError:
    names = first_few([quoted(key, 30) for key in keys], 8)
    return into.error(
        f"has several keys that could hold the words: {names}. Give {wanted.option('KEY')} for "
        f"each one to read, or {wanted.option('1')} if the keys themselves are the words.",
        "column",
    )


# Making rows of it


def _unnumbered(items: Iterable[Any]) -> Iterator[tuple[int, Any]]:
    return zip(repeat(0), items)


def _read_object(pairs: Pairs, wanted: Wanted, into: Collector) -> None:
    """Read an object whose words are its keys, its values, or a field of each value."""
    values = [value for _, value in pairs[: limits.SAMPLE]]
    if _are_records(values):
        fields = ((key, it if isinstance(it, tuple) else ()) for key, it in pairs)
        is_named = any(word_grade(key) == 0 for key, _ in values[0])
        records = (it if is_named else (("word", key), *it) for key, it in fields)
        _read_items(_unnumbered(records), [wanted], into)
    elif 2 * sum(map(_holds, values)) > len(values) and wanted.word != "1":
        raise _several_lists([key for key, _ in pairs], wanted, into)
    elif pairs:
        read_body(None, ((0, [key, cell_text(it)]) for key, it in pairs), [wanted], into)


def _read_items(items: Items, wanted: list[Wanted], into: Collector) -> None:
    """Read an array's items, which may be words, rows or records."""
    items = iter(items)
    first = list(islice(items, limits.SAMPLE))
    items = chain(first, items)
    records = [item for _, item in first if isinstance(item, tuple)]
    if records[1:] and all(len(it) == 1 for it in records) and not _are_records(records):
        # Each is one pair of a long object, as in {"cat": 5400}.
        rows = ((line, _cells(it[0] if isinstance(it, tuple) and it else it)) for line, it in items)
        read_body(None, rows, wanted, into)
    elif records:
        # The records that have a frequency may all come later.
        fields = chain((key for record in records for key, _ in record), ["frequency"])
        keys = list(dict.fromkeys(fields))[:MOST_COLUMNS]
        word = min(keys, key=lambda it: 9 if (grade := word_grade(it)) is None else grade)
        read_body(keys, ((at, record_cells(it, keys, word)) for at, it in items), wanted, into)
    elif 2 * sum(isinstance(item, list) for _, item in first) > len(first):
        read_rows(((line, _cells(item)) for line, item in items), wanted, into)
    elif first:
        read_body(None, ((line, [cell_text(item)]) for line, item in items), wanted, into)


def _cells(item: Any) -> list[str]:
    return list(map(cell_text, item)) if _holds(item) else [cell_text(item)]


def record_cells(item: Any, keys: Sequence[str], word: str) -> list[str]:
    """A record's values under `keys`. A bare word among records stands under the key `word`."""
    record = dict(item) if isinstance(item, tuple) else {word: item}
    cells = [cell_text(record.get(key)) for key in keys]
    # One that has none of the keys is not blank, and must be counted as skipped.
    return cells if any(cells) or not record else [*cells, *map(cell_text, record.values())]
