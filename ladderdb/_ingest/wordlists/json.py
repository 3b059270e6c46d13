"""Word lists in JSON or JSON Lines, and ladderdb's own JSON export.

Start at `read_json`, which finds the words in any usual shape: an array, records, a word for each
key, or a list under some key. `read_export` reads an export, as a stream if it is large.

Both parsers, `parse` and `StreamedObject`, give an object as a tuple of pairs, which keeps repeated
keys, and every number as a float.
"""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import Any, NamedTuple

from ladderdb._exports.words import VERSION
from ladderdb._ingest.wordlists import notices
from ladderdb._ingest.wordlists.collector import Batch, Collector, batched
from ladderdb._ingest.wordlists.columns import (
    Choice,
    Row,
    RowReader,
    choose,
    is_known,
    read_rows,
    sample_of,
    word_grade,
)
from ladderdb._io import limits
from ladderdb._io.source import Text
from ladderdb._io.table import terms
from ladderdb._model import validation
from ladderdb._model.errors import AdviceError, InvalidInputError
from ladderdb._model.letters import Letters
from ladderdb._model.messages import option, printable, quoted

# Not strict: a control character in a string should cost one entry, not the file.
_DECODER = json.JSONDecoder(object_pairs_hook=tuple, parse_int=float, strict=False)
# What JSON picks up when it is pasted: comments, Markdown's fences and odd spaces.
_CLUTTER = ("//", "```", "\ufeff", "\x1a", "\xa0", "\u3000", "\f")
_STRING_OR_CLUTTER = re.compile(r'("(?:[^"\\]++|\\.)*+"?)|(?://|```).*|[\ufeff\x1a]|[^\S \n]')
_ANY_START = re.compile(r"\S")
_ITEM_START = re.compile(r"[^\s,:]")


def parse(text: str, name: str) -> Iterator[Node]:
    """The values at the top: one in JSON, and any number in JSON Lines."""
    if any(mark in text for mark in _CLUTTER):
        text = _STRING_OR_CLUTTER.sub(lambda found: found[1] or "", text)
    end = 0
    while found := _ANY_START.search(text, end):
        value, end = _decode(text, found.start(), name)
        yield Node(value, found.start(), text, name)


class Node(NamedTuple):
    """A value, and where it starts in the text of the source `name`."""

    value: Any
    start: int
    text: str
    name: str

    def line(self) -> int:
        return self.text.count("\n", 0, self.start) + 1

    def item(self, at: int) -> Node:
        """An array's item, or the value of an object's pair.

        `json` keeps no positions, so this parses what stands before the item again.
        """
        keyed = isinstance(self.value, tuple)
        end = self.start + 1
        for _ in range(2 * at + 1 if keyed else at):
            _, end = _decode(self.text, self._item_after(end), self.name)
        value = self.value[at][1] if keyed else self.value[at]
        return self._replace(value=value, start=self._item_after(end))

    def batches(self) -> Iterator[Batch]:
        """An array's items or an object's pairs, about a block of text at a time."""
        if not isinstance(self.value, list | tuple):
            raise invalid(self.name, self.line(), "expecting an array or an object")
        size = max(limits.BATCH, len(self.value) * limits.BLOCK // len(self.text))
        for first in range(0, len(self.value), size):
            items = self.value[first : first + size]
            if len(self.text) > limits.MAX_LINE:
                refuse_long_records(items, self.name)
            yield items, partial(self._line_of, first)

    def _line_of(self, first: int, at: int) -> int:
        return self.item(first + at).line()

    def _item_after(self, offset: int) -> int:
        return next(_ITEM_START.finditer(self.text, offset)).start()


def _decode(text: str, start: int, name: str) -> tuple[Any, int]:
    try:
        return _DECODER.raw_decode(text, start)
    except json.JSONDecodeError as error:
        raise invalid(name, error.lineno, error.msg.removesuffix(" starting at").lower()) from None


def refuse_long_records(items: Sequence[Any], name: str) -> None:
    if len(json.dumps(items, ensure_ascii=False, check_circular=False)) > limits.MAX_LINE:
        if len(items) == 1:
            raise too_long(name)
        refuse_long_records(items[: len(items) // 2], name)
        refuse_long_records(items[len(items) // 2 :], name)


def invalid(name: str, line: int, problem: str) -> InvalidInputError:
    return AdviceError(
        f"{name} is not valid JSON on line {line}: {problem}. "
        f"Mend it, or if it is not JSON, name its format with {option('format')}.",
        "format",
    )


def too_long(name: str) -> InvalidInputError:
    return InvalidInputError(
        f"{name} has a JSON record of over {limits.MAX_LINE:,} characters. "
        "Save the words as a flat array."
    )


def too_deep(name: str) -> InvalidInputError:
    return InvalidInputError(
        f"{name} is JSON nested over {limits.MAX_JSON_DEPTH} levels deep. "
        "Save the words as a flat array."
    )


# ijson tells no position, but fed a line at a time it is never past the line of its last event.
# It makes all the events of one feed at once, and is twice as fast when they are few.
_LONGEST_FEED = 4096
_FEED = re.compile(rf".{{1,{_LONGEST_FEED}}}\n?|\n")
_AS_PARSED = ("string", "null")


class StreamedObject:
    """One JSON object, parsed piece by piece so that its large arrays are never held whole."""

    def __init__(self, pieces: Iterator[str], name: str) -> None:
        self._line = 1
        self._since_last_item = 0
        self._events = chain.from_iterable(self._parsed(pieces, name))

    def fields(self, lazy_keys: Container[str]) -> Iterator[tuple[str, Any]]:
        """Yield each key and value.

        An array under one of `lazy_keys` comes as an iterator of batches, which must be used up
        before the next key is asked for.
        """
        for event, key in self._events:
            if event == "map_key":
                event, value = next(self._events)
                lazy = key in lazy_keys and event == "start_array"
                yield key, batched(self._items()) if lazy else self._value(event, value)

    def _parsed(self, pieces: Iterator[str], name: str) -> Iterator[list[tuple[str, Any]]]:
        import ijson

        # Not `ijson.items`, which would take a pass for each key and has no limit on nesting.
        events = ijson.sendable_list()
        parser = ijson.basic_parse_coro(events)
        try:
            for feed in chain.from_iterable(map(_FEED.findall, pieces)):
                if self._since_last_item > limits.MAX_LINE + _LONGEST_FEED:
                    raise too_long(name)
                self._since_last_item += len(feed)
                parser.send(feed.encode(errors="replace"))
                yield events
                events.clear()
                if feed.endswith("\n"):
                    self._line += 1
            parser.close()
        except (ijson.JSONError, ArithmeticError, UnicodeError) as error:
            problem = printable(str(error).partition("\n")[0].rstrip(".")[:100])
            raise invalid(name, self._line, problem) from None

    def _items(self) -> Iterator[tuple[Any, int]]:
        for event, value in self._events:
            if event == "end_array":
                return
            self._since_last_item = 0
            line = self._line
            yield self._value(event, value), line

    def _value(self, event: str, value: Any) -> Any:
        if event == "start_map":
            pairs = []
            for event, key in self._events:
                if event == "end_map":
                    break
                event, value = next(self._events)
                pairs.append((key, value if event in _AS_PARSED else self._value(event, value)))
            return tuple(pairs)
        if event == "start_array":
            return [item for item, _ in self._items()]
        return float(value) if event == "number" else value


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
    """Read JSON or JSON Lines, and return which it was. `lines` insists on JSON Lines."""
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
                f"{into.column_option(field)} for a record, or {keys}.",
                "column",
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


def read_pairs(batches: Iterator[Batch], into: Collector) -> None:
    """Read an object's pairs. The words are its keys, its values, or a field of each value."""
    first, batches = _peek(batches)
    values = [value for _, value in first[: limits.SAMPLE]]
    if are_records(values):
        named = any(word_grade(key) == 0 for key, _ in values[0])
        read_items(_converted(batches, partial(_keyed_record, named)), into)
    elif 2 * sum(map(is_container, values)) > len(values) and into.wanted.word != "1":
        raise several_lists([key for key, _ in first], into)
    elif first:
        RowReader(choose(None, sample_of(first), into), into).read(batches)


def read_items(batches: Iterator[Batch], into: Collector) -> None:
    """Read an array's items, which may be words, rows or records."""
    first, batches = _peek(batches)
    sample = first[: limits.SAMPLE]
    records = [item for item in sample if isinstance(item, tuple)]
    if len(records) > 1 and all(len(r) == 1 for r in records) and not are_records(records):
        read_pairs(_converted(batches, _one_pair), into)
    elif records:
        _read_records(first, batches, into)
    elif 2 * sum(isinstance(item, list) for item in sample) > len(sample):
        read_rows(_converted(batches, _as_row), into)
    elif first:
        choose(None, [[""]], into)  # refuses a column that a list of words cannot have
        for items, line_of in batches:
            if set(map(type, items)) == {str}:
                into.add(items, line_of)
            else:
                rows = [[item] for item in items]
                RowReader(Choice(0, None, certain=True), into).read([(rows, line_of)])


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
    RowReader(choice, into, names=(word, frequency or "")).read(_converted(batches, as_row))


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
        "are the words.",
        "column",
    )


_SETTING_TYPES = {
    "keep_case": bool,
    "locale": str,
    "allow": str,
    "letters": list,
    "fold": str,
    "language": str,
}
_ENTRY_KEYS = ("words", "other_spellings")

# A key of the export with its value, which for an array of entries is its batches.
Field = tuple[str, Any]


def is_export(text: Text) -> bool:
    return bool(re.match(r"\s*\{", text.head) and re.search(r'"ladderdb_export"\s*:', text.head))


def read_export(text: Text, start: Callable[[Letters], Collector]) -> Collector:
    """Read an export into the collector that `start` gives for its settings."""
    name = text.name
    rest: dict[str, Any] = {}
    batches = _entries(_fields(text), rest, name)
    first = list(islice(batches, 1))
    into = start(_letters(rest["settings"], name))
    into.set_language(language := dict(rest["settings"]).get("language"))
    add_records(chain(first, batches), into, "word", "frequency", certain=True)
    into.hidden.update(_marked(rest.get("hidden", []), "hidden", into))
    into.add_notices(_notices(rest.get("notices", ()), name) or notices.assumed(language))
    if not isinstance(tags := rest.get("tags", ()), tuple):
        raise _damaged(name, "'tags' is not an object")
    for tag, words in tags:
        try:
            checked = validation.tag_name(tag)
        except InvalidInputError as error:
            raise into.error(f"has a bad name under 'tags'. {error}") from None
        into.tags.setdefault(checked, set()).update(_marked(words, checked, into))
    return into


def _fields(text: Text) -> Iterator[Field]:
    """The export's keys and values.

    Only a large one is streamed, since ijson refuses some things that an edited file may hold, such
    as NaN.
    """
    pieces = text.pieces()
    start = list(islice(pieces, limits.STREAM_JSON_OVER // limits.BLOCK))
    if (more := next(pieces, None)) is not None:
        yield from StreamedObject(chain(start, [more], pieces), text.name).fields(_ENTRY_KEYS)
        return
    export, *others = islice(parse("".join(start), text.name), 2)
    if others:
        raise invalid(text.name, others[0].line(), "expecting the end")
    for at, (key, value) in enumerate(export.value):
        batched = key in _ENTRY_KEYS and isinstance(value, list)
        yield key, export.item(at).batches() if batched else value


def _entries(fields: Iterator[Field], rest: dict[str, Any], name: str) -> Iterator[Batch]:
    """Yield the export's words in batches, and put its other fields in `rest`.

    Words that come before the settings are held back, since they cannot be read without them.
    """
    early: list[Batch] = []
    for key, value in fields:
        if key in rest:
            raise _damaged(name, "a key is repeated")
        rest[key] = value
        if key == "ladderdb_export":
            _check_version(value, name)
        elif key in _ENTRY_KEYS:
            if not isinstance(value, Iterator):
                raise _damaged(name, f"'{key}' is not an array")
            if "settings" in rest and "ladderdb_export" in rest:
                yield from value
            else:  # some program has reordered the keys
                early += value
    if not rest.keys() >= {"ladderdb_export", "settings", "words"}:
        raise _damaged(name, "it lacks 'ladderdb_export', 'settings' or 'words'")
    yield from early


def _marked(words: object, key: str, into: Collector) -> set[str]:
    if not isinstance(words, list):
        raise _damaged(into.name, f"{quoted(key)} is not an array")
    try:
        return set(map(into.letters.word, words))
    except InvalidInputError as error:
        raise into.error(f"has a bad entry under {quoted(key)}. {error}") from None


def _notices(pairs: object, name: str) -> dict[str, str]:
    if not isinstance(pairs, tuple) or not all(
        isinstance(text, str) and not re.search("[\ud800-\udfff]", source + text)
        for source, text in pairs
    ):
        raise _damaged(name, "'notices' is not an object of texts")
    return dict(pairs)


def _damaged(name: str, problem: str) -> InvalidInputError:
    return InvalidInputError(f"{name} is a damaged ladderdb export: {problem}. Export it again.")


def _check_version(version: object, name: str) -> None:
    if not isinstance(version, float) or not version.is_integer() or version < 1:
        raise _damaged(name, "'ladderdb_export' is not a version number")
    if version > VERSION:
        raise InvalidInputError(
            f"{name} was exported by a newer ladderdb (export format {version:.0f}; this release "
            f"reads {VERSION}). Upgrade ladderdb, or export it as CSV."
        )


def _letters(settings: object, name: str) -> Letters:
    if not isinstance(settings, tuple):
        raise _damaged(name, "'settings' is not an object")
    given = dict(settings)
    for key, kind in _SETTING_TYPES.items():
        if given.get(key) is not None and not isinstance(given[key], kind):
            raise _damaged(name, f"the setting '{key}' has the wrong type")
    try:
        return Letters().overridden(
            keep_case=given.get("keep_case"),
            locale=given.get("locale"),
            allow=given.get("allow"),
            sequences=given.get("letters"),
            fold=given.get("fold"),
        )
    except InvalidInputError as error:
        raise InvalidInputError(f"{name} has bad settings. {error}") from None
