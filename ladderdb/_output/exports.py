"""The formats that words and graphs are written in, each as a stream of lines."""

from __future__ import annotations

import csv
import io
import json
import os
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from html import escape
from typing import Protocol

from ladderdb._model import spellings
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.export_format import FORMULA_STARTS, PLAIN_VERSION, VERSION
from ladderdb._model.reports import DictionaryInfo
from ladderdb._model.validation import choice
from ladderdb._search.rarity import as_given

# The words and the edges of each length.
Parts = Iterable[tuple[Sequence[str], Iterable[tuple[str, str]]]]


_json = json.JSONEncoder(ensure_ascii=False).encode


def chosen_format(asked: str | None, file: object, formats: Collection[str]) -> str:
    """The one asked for, else the one that the file's ending names, else the first."""
    ending = os.path.splitext(file)[1][1:].lower() if isinstance(file, str | os.PathLike) else ""
    if ending in ("xlsx", "ods"):
        raise InvalidInputError(
            f"An export is plain text, not .{ending}. A spreadsheet can open a .csv file."
        )
    if ending in ("gz", "bz2", "xz", "zip"):
        raise InvalidInputError(
            f"An export is plain text, not .{ending}. Choose another name, or pipe it to gzip."
        )
    if asked is not None:
        return choice("format", asked, formats)
    return ending if ending in formats else next(iter(formats))


class Exportable(Protocol):
    """A whole dictionary, with its words in their folded forms."""

    def info(self) -> DictionaryInfo: ...
    def all_hidden(self) -> list[str]: ...
    def all_tags(self) -> dict[str, list[str]]: ...
    def notices(self) -> dict[str, str]: ...
    def everything(self) -> Iterable[tuple[str, float | None, str | None]]: ...


def csv_line(cells: Iterable[object]) -> str:
    """One row of CSV that is safe to open in a spreadsheet.

    Text that would run as a formula gets an apostrophe in front. A cell with a semicolon is quoted,
    since some spreadsheets split there.
    """
    guarded = [
        f"'{cell}" if isinstance(cell, str) and cell.startswith(FORMULA_STARTS) else cell
        for cell in cells
    ]
    line = io.StringIO()
    # The writer quotes any cell that holds a character of the line's ending.
    csv.writer(line, lineterminator=";\r\n").writerow(guarded)
    return line.getvalue().removesuffix(";\r\n") + "\n"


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
    info, tags = dictionary.info(), dictionary.all_tags()
    plain = not (info.fold or info.language or tags)
    names = ["keep_case", "locale", "allow", "letters"] + ([] if plain else ["fold", "language"])
    version = PLAIN_VERSION if plain else VERSION
    yield f'{{"ladderdb_export": {version}, "dictionary": {_json(info.name)},\n'
    yield f'"settings": {_json({name: getattr(info, name) for name in names})},\n'
    yield f'"hidden": {_json(dictionary.all_hidden())},\n'
    if not plain:
        yield f'"tags": {_json(tags)},\n'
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


def _edgelist(parts: Parts) -> Iterator[str]:
    """A tab between the two, since a word may hold a space."""
    return (f"{a}\t{b}\n" for _, edges in parts for a, b in edges)


def _graphml(parts: Parts) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="UTF-8"?>\n'
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    yield '<graph edgedefault="undirected">\n'
    for words, edges in parts:
        yield from (f'<node id="{escape(word)}"/>\n' for word in words)
        yield from (f'<edge source="{escape(a)}" target="{escape(b)}"/>\n' for a, b in edges)
    yield "</graph>\n</graphml>\n"


def _dot(parts: Parts) -> Iterator[str]:
    # JSON's quoting of " and \ is also Graphviz's.
    yield "graph words {\n"
    for words, edges in parts:
        yield from (f"  {_json(word)};\n" for word in words)
        yield from (f"  {_json(a)} -- {_json(b)};\n" for a, b in edges)
    yield "}\n"


WORD_FORMATS: dict[str, Callable[[Exportable], Iterator[str]]] = {
    "text": _text,
    "csv": _csv,
    "json": _whole,
}
GRAPH_FORMATS: dict[str, Callable[[Parts], Iterator[str]]] = {
    "edgelist": _edgelist,
    "graphml": _graphml,
    "dot": _dot,
}
