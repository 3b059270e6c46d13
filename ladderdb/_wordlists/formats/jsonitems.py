"""The items of a JSON array or object as entries: words, pairs or records."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import quoted
from ladderdb._wordlists import limits
from ladderdb._wordlists.collector import Collector
from ladderdb._wordlists.formats.jsonparsing import Items
from ladderdb._wordlists.options import Wanted
from ladderdb._wordlists.tables.columns import Choice, choose
from ladderdb._wordlists.tables.headings import word_grade
from ladderdb._wordlists.tables.layout import read_table, sample_of
from ladderdb._wordlists.tables.table import Table


def read_pairs(batches: Iterator[Items], into: Collector, wanted: Wanted) -> None:
    """An object with a word for each key, or for each value."""
    first = next(batches, None)
    if first is None:
        return None
    values = [value for _, value in first[0][: limits.SAMPLE]]
    batches = chain([first], batches)
    if are_records(values):
        named = any(word_grade(key) == 0 for key, _ in values[0])
        records = (
            ([_keyed_record(key, value, named) for key, value in pairs], line_of)
            for pairs, line_of in batches
        )
        return read_items(records, into, wanted)
    if 2 * sum(map(is_container, values)) > len(values) and wanted.word != "1":
        raise several_lists([key for key, _ in first[0]], into)
    table = Table(choose(None, sample_of(first[0]), wanted, into), into)
    for batch in batches:
        table.add(*batch)
    table.finish()
    return None


def _keyed_record(key: str, value: object, named: bool) -> object:
    fields = value if isinstance(value, tuple) else ()
    return fields if named else (("word", key), *fields)


def read_items(batches: Iterator[Items], into: Collector, wanted: Wanted) -> None:
    first = next(batches, None)
    if first is None:
        return None
    sample = first[0][: limits.SAMPLE]
    batches = chain([first], batches)
    records = [item for item in sample if isinstance(item, tuple)]
    if len(records) > 1 and all(len(r) == 1 for r in records) and not are_records(records):
        pairs = ((list(map(_one_pair, items)), line_of) for items, line_of in batches)
        return read_pairs(pairs, into, wanted)
    if records:
        return _read_records(first[0], batches, into, wanted)
    if 2 * sum(isinstance(item, list) for item in sample) > len(sample):
        rows = (([_as_row(item) for item in items], line_of) for items, line_of in batches)
        return read_table(rows, into, wanted)
    choose(None, [[""]], wanted, into)  # refuses a column that a list of words cannot have
    table = Table(Choice(0, None, certain=True), into)
    for items, line_of in batches:
        if set(map(type, items)) == {str}:
            into.add(items, line_of)
        else:
            table.add([[item] for item in items], line_of)
    table.finish()
    return None


def _one_pair(item: object) -> object:
    return item[0] if isinstance(item, tuple) and len(item) == 1 else (item, None)


def _as_row(item: object) -> list[object]:
    return (item or [None]) if isinstance(item, list) else [item]


def _read_records(
    first: list[Any], batches: Iterator[Items], into: Collector, wanted: Wanted
) -> None:
    records = [dict(item) for item in sample_of(first) if isinstance(item, tuple)]
    # The records that have a frequency may all come later.
    keys = list(islice(dict.fromkeys(chain(*records, ["frequency"])), 200))
    choice = choose(keys, [[record.get(key) for key in keys] for record in records], wanted, into)
    frequency = None if choice.frequency is None else keys[choice.frequency]
    add_records(batches, into, keys[choice.word], frequency, certain=choice.certain)


def add_records(
    batches: Iterator[Items], into: Collector, word: str, frequency: str | None, *, certain: bool
) -> None:
    """Read records by their keys. A bare word among them is a word."""
    table = Table(Choice(0, None if frequency is None else 1, certain), into)
    table.names = (word, frequency or "")
    for items, line_of in batches:
        rows = [
            (record.get(word, item), record.get(frequency))
            if isinstance(item, tuple) and (record := dict(item))
            else (item,)
            for item in items
        ]
        table.add(rows, line_of)
    table.finish()


def is_container(value: object) -> bool:
    return isinstance(value, list | tuple)


def are_records(values: list[Any]) -> bool:
    """Whether these are objects with a field in common, unlike words grouped by initial."""
    if len(values) < 2 or not all(isinstance(value, tuple) for value in values):
        return False
    fields = Counter(key for value in values for key in dict(value))
    # pandas writes a column to a key, and the row numbers inside.
    return 2 * max(fields.values(), default=0) > len(values) and "0" not in fields


def several_lists(keys: list[str], into: Collector) -> InvalidInputError:
    names = ", ".join(quoted(key, 30) for key in keys[:8]) + (" and more" if len(keys) > 8 else "")
    return into.error(
        f"has several keys that could hold the words: {names}. Choose one with "
        f"{into.column_option('KEY')}, or give {into.column_option('1')} if the keys themselves "
        "are "
        "the words."
    )
