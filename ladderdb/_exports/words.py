"""The formats that a dictionary's words are written in, each as a stream of lines."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator
from typing import Protocol

from ladderdb._io.spreadsheet import csv_line
from ladderdb._model import spellings
from ladderdb._model.reports import DictionaryInfo
from ladderdb._search.rarity import as_given

# Of the JSON export. Version 1 lacks the settings `fold` and `language`, and the keys `tags` and
# `other_spellings`. Any version may lack `notices` and `edits`. Every one is read, and the newest
# is written.
VERSION = 2

_json = json.JSONEncoder(ensure_ascii=False).encode


class Exportable(Protocol):
    """A whole dictionary, with its words in their folded forms."""

    def info(self) -> DictionaryInfo: ...
    def all_hidden(self) -> list[str]: ...
    def all_tags(self) -> dict[str, list[str]]: ...
    def all_edits(self) -> dict[str, list[str]]: ...
    def notices(self) -> dict[str, str]: ...
    def everything(self) -> Iterable[tuple[str, float | None, str | None]]: ...


def _text(dictionary: Exportable) -> Iterator[str]:
    for word, _, packed in dictionary.everything():
        yield f"{spellings.shown(packed or word)}\n"


def _csv(dictionary: Exportable) -> Iterator[str]:
    hidden = set(dictionary.all_hidden())
    yield csv_line(["word", "frequency", "hidden"])
    for word, frequency, packed in dictionary.everything():
        mark = "true" if word in hidden else "false"
        yield csv_line([spellings.shown(packed or word), as_given(frequency), mark])


def _whole(dictionary: Exportable) -> Iterator[str]:
    """The JSON export, which holds everything needed to load the dictionary again."""
    info = dictionary.info()
    names = ["keep_case", "locale", "allow", "letters", "fold", "language"]
    yield f'{{"ladderdb_export": {VERSION}, "dictionary": {_json(info.name)},\n'
    yield f'"settings": {_json({name: getattr(info, name) for name in names})},\n'
    yield f'"hidden": {_json(dictionary.all_hidden())},\n'
    yield f'"tags": {_json(dictionary.all_tags())},\n'
    yield f'"edits": {_json(dictionary.all_edits())},\n'
    if notices := dictionary.notices():
        yield f'"notices": {_json(notices)},\n'
    others: list[tuple[str, float | None]] = []

    def shown_spellings() -> Iterator[tuple[str, float | None]]:
        for row in dictionary.everything():
            first, *rest = spellings.unpacked(*row).items()
            others.extend(rest)
            yield first

    yield from _records("words", shown_spellings())
    if others:
        yield ",\n"
        yield from _records("other_spellings", others)
    yield "}\n"


def _records(key: str, rows: Iterable[tuple[str, float | None]]) -> Iterator[str]:
    yield f'"{key}": ['
    comma = ""
    for word, frequency in rows:
        number = "" if frequency is None else f', "frequency": {as_given(frequency)}'
        yield f'{comma}\n{{"word": {_json(word)}{number}}}'
        comma = ","
    yield "\n]"


FORMATS: dict[str, Callable[[Exportable], Iterator[str]]] = {
    "text": _text,
    "csv": _csv,
    "json": _whole,
}
ENDINGS = {"text": ".txt", "csv": ".csv", "json": ".json"}
