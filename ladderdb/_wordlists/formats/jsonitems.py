"""The items of a JSON array or object as entries: words, pairs or records."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from typing import Any

from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import quoted
from ladderdb._wordlists import limits
from ladderdb._wordlists.collector import Batch, Collector
from ladderdb._wordlists.tables.columns import Choice, choose
from ladderdb._wordlists.tables.headings import Row, word_grade
from ladderdb._wordlists.tables.layout import read_table, sample_of
from ladderdb._wordlists.tables.table import Table


def read_pairs(batches: Iterator[Batch], into: Collector) -> None:
    """An object with a word for each key, or for each value."""
    first, batches = _peek(batches)
    values = [value for _, value in first[: limits.SAMPLE]]
    if are_records(values):
        named = any(word_grade(key) == 0 for key, _ in values[0])
        read_items(_converted(batches, partial(_keyed_record, named)), into)
    elif 2 * sum(map(is_container, values)) > len(values) and into.wanted.word != "1":
        raise several_lists([key for key, _ in first], into)
    elif first:
        Table(choose(None, sample_of(first), into), into).read(batches)


def read_items(batches: Iterator[Batch], into: Collector) -> None:
    first, batches = _peek(batches)
    sample = first[: limits.SAMPLE]
    records = [item for item in sample if isinstance(item, tuple)]
    if len(records) > 1 and all(len(r) == 1 for r in records) and not are_records(records):
        read_pairs(_converted(batches, _one_pair), into)
    elif records:
        _read_records(first, batches, into)
    elif 2 * sum(isinstance(item, list) for item in sample) > len(sample):
        read_table(_converted(batches, _as_row), into)
    elif first:
        choose(None, [[""]], into)  # refuses a column that a list of words cannot have
        for items, line_of in batches:
            if set(map(type, items)) == {str}:
                into.add(items, line_of)
            else:
                rows = [[item] for item in items]
                Table(Choice(0, None, certain=True), into).read([(rows, line_of)])


def _peek(batches: Iterator[Batch]) -> tuple[Sequence[Any], Iterator[Batch]]:
    """The items of the first batch, and all the batches."""
    items, line_of = next(batches, ([], lambda at: None))
    return items, chain([(items, line_of)], batches)


def _converted(batches: Iterator[Batch], convert: Callable[[Any], object]) -> Iterator[Batch]:
    return ((list(map(convert, items)), line_of) for items, line_of in batches)


def _keyed_record(named: bool, pair: tuple[str, object]) -> object:
    key, value = pair
    fields = value if isinstance(value, tuple) else ()
    return fields if named else (("word", key), *fields)


def _one_pair(item: object) -> object:
    return item[0] if isinstance(item, tuple) and len(item) == 1 else (item, None)


def _as_row(item: object) -> list[object]:
    return (item or [None]) if isinstance(item, list) else [item]


def _read_records(first: Sequence[Any], batches: Iterator[Batch], into: Collector) -> None:
    records = [dict(item) for item in sample_of(first) if isinstance(item, tuple)]
    # The records that have a frequency may all come later.
    keys = list(islice(dict.fromkeys(chain(*records, ["frequency"])), 200))
    choice = choose(keys, [[record.get(key) for key in keys] for record in records], into)
    frequency = None if choice.frequency is None else keys[choice.frequency]
    add_records(batches, into, keys[choice.word], frequency, certain=choice.certain)


def add_records(
    batches: Iterator[Batch], into: Collector, word: str, frequency: str | None, *, certain: bool
) -> None:
    """Read records by their keys. A bare word among them is a word."""

    def as_row(item: object) -> Row:
        if isinstance(item, tuple) and (record := dict(item)):
            return record.get(word, item), record.get(frequency)
        return (item,)

    choice = Choice(0, None if frequency is None else 1, certain)
    Table(choice, into, names=(word, frequency or "")).read(_converted(batches, as_row))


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
        "are the words."
    )
