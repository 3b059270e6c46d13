"""Finding the list of words in JSON or JSON Lines, however it is wrapped."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import Any

from ladderdb._model.messages import option, quoted
from ladderdb._wordlists import limits
from ladderdb._wordlists.collector import Batch, Collector
from ladderdb._wordlists.formats.jsonitems import (
    are_records,
    is_container,
    read_items,
    read_pairs,
    several_lists,
)
from ladderdb._wordlists.formats.jsonparsing import (
    Node,
    invalid,
    parse,
    refuse_long_records,
    too_deep,
)
from ladderdb._wordlists.source.text import Text
from ladderdb._wordlists.tables.headings import is_known, word_grade
from ladderdb._wordlists.tables.syntax import terms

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
    values = parse("".join(text.pieces()), into.name)
    first = list(islice(values, 2))
    if len(first) == 1 and not lines:
        _read_value(first[0], into)
        return "json"
    if not lines and first and not isinstance(first[1].value, str | list | tuple):
        raise invalid(into.name, first[1].line(), "expecting the end")
    read_items(_batches_of(chain(first, values)), into)
    return "jsonl"


def _batches_of(values: Iterator[Node]) -> Iterator[Batch]:
    while nodes := list(islice(values, limits.BATCH)):
        items = [node.value for node in nodes]
        spread_out = nodes[-1].start - nodes[0].start > limits.MAX_LINE
        refuse_long_records(items if spread_out else items[-1:], nodes[0].name)
        yield items, partial(_line_of, nodes)


def _line_of(nodes: list[Node], at: int) -> int:
    return nodes[at].line()


def _read_value(node: Node, into: Collector) -> None:
    if len(into.keys) >= limits.MAX_JSON_DEPTH:
        raise too_deep(into.name)
    if not isinstance(node.value, tuple):
        return read_items(node.batches(), into)
    pairs = list(node.value[: _MOST_WRAPPER_KEYS + 1])
    values = [value for _, value in pairs]
    few = len(pairs) <= _MOST_WRAPPER_KEYS
    asked, _, inner = (into.wanted.word or "").partition(".")
    if is_container(dict(pairs).get(asked)) and not are_records(values):
        into.wanted = replace(into.wanted, word=inner or None)
        return _read_under(asked, node, into)
    if few and not asked.isdecimal() and (field := _word_field(pairs)):
        return _read_one_record(field, node, into)
    keys_asked = asked == "1" and len(pairs) > 1 and _keys_may_be_words(pairs, into)
    if not few or keys_asked or are_records(values) or not any(map(is_container, values)):
        return read_pairs(node.batches(), into)
    return _read_under(_likeliest_key(pairs, into), node, into, guessed=True)


def _word_field(pairs: Pairs) -> str | None:
    """The key of the word, if this object could be one record."""
    named = [(key, value) for key, value in pairs if word_grade(key) == 0]
    if any(isinstance(value, list) for _, value in named):
        return None
    return next((key for key, value in named if isinstance(value, str) and value.isalpha()), None)


def _read_one_record(field: str, node: Node, into: Collector) -> None:
    if into.wanted.word is None:
        keys = f"{into.column_option('1')} if the keys themselves are the words"
        if any(not is_known(key) and not isinstance(value, float) for key, value in node.value):
            raise into.error(
                "could be one record, or have a word for each key. Give "
                f"{into.column_option(field)} for a record, or {keys}."
            )
        into.note(f"it was read as one record, with its word under {quoted(field)}. Give {keys}.")
    read_items(_batches_of(iter([node])), into)


def may_be_word(key: str, into: Collector) -> bool:
    return into.is_word(key) and set(terms(key)).isdisjoint([*_LABELS.split(), *_ABOUT_KEYS])


def _keys_may_be_words(pairs: Pairs, into: Collector) -> bool:
    """Whether an object is more than one list and its labels."""
    beside = [key for key, value in pairs if not is_container(value)]
    return len(pairs) - len(beside) > 1 or any(may_be_word(key, into) for key in beside)


def _likeliest_key(pairs: Pairs, into: Collector) -> str:
    held = {key: value for key, value in pairs if is_container(value)}
    known = [key for name in _LIST_KEYS for key in held if key.lower() == name]
    rest = [key for key in held if held[key] and key.lower() not in _ABOUT_KEYS]
    if not known and len(rest) != 1 and len(held) != 1:
        raise several_lists(rest or list(held), into)
    return (known or rest or list(held))[0]


def _read_under(chosen: str, node: Node, into: Collector, *, guessed: bool = False) -> None:
    keys = [key for key, _ in node.value]
    if "ladderdb_export" in keys or keys.count(chosen) > 1:
        key = "ladderdb_export" if "ladderdb_export" in keys else chosen
        raise into.error(f"has the key {quoted(key)} twice or out of place. Save it again.")
    others = [
        key
        for key, value in node.value
        if key != chosen
        and (
            may_be_word(key, into)
            or (is_container(value) and value and key.lower() not in _ABOUT_KEYS)
        )
    ]
    if guessed and others and chosen.lower() not in _WORDS_KEYS:
        raise several_lists([chosen, *others], into)
    into.keys.append(chosen)
    path, depth = quoted(".".join(into.keys)), len(into.keys)
    _read_value(node.item(keys.index(chosen)), into)
    innermost = len(into.keys) == depth
    if guessed and (others or innermost):
        rest = f", leaving out {', '.join(map(quoted, others[:8]))}" if others else ""
        into.note(
            f"words were read from the key {path}{rest}. {option('column', 'KEY')} overrules."
        )
