"""The formats that words and graphs are written in, each as a stream of lines."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from html import escape

from ladderdb._model.checks import choice
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.export_format import FORMULA_STARTS, PLAIN_VERSION
from ladderdb._model.reports import DictionaryInfo
from ladderdb._search.rarity import as_given

Rows = Iterable[tuple[str, float | None]]
# The words and the edges of each length.
Parts = Iterable[tuple[Sequence[str], Iterable[tuple[str, str]]]]


_json = json.JSONEncoder(ensure_ascii=False).encode


def chosen_format(asked: str | None, file: object, formats: Collection[str]) -> str:
    """The one asked for, else the one that the file's ending names, else the first."""
    ending = os.path.splitext(file)[1][1:].lower() if isinstance(file, str | os.PathLike) else ""
    if ending in ("gz", "bz2", "xz", "zip", "xlsx"):
        raise InvalidInputError(
            f"An export is plain text, not .{ending}. Choose another name, or pipe it to gzip."
        )
    if asked is not None:
        return choice("--format", asked, formats)
    return ending if ending in formats else next(iter(formats))


def _text(info: DictionaryInfo, hidden: list[str], rows: Rows) -> Iterator[str]:
    return (f"{word}\n" for word, _ in rows)


def _csv(info: DictionaryInfo, hidden: list[str], rows: Rows) -> Iterator[str]:
    marks = set(hidden)
    yield "word,frequency,hidden\n"
    for word, frequency in rows:
        cell = f"'{word}" if word.startswith(FORMULA_STARTS) else word
        # A semicolon too: where that is the separator, what follows would be a cell of its own.
        if "," in cell or '"' in cell or ";" in cell:
            cell = '"' + cell.replace('"', '""') + '"'
        number = "" if frequency is None else as_given(frequency)
        yield f"{cell},{number},{'true' if word in marks else 'false'}\n"


def _whole(info: DictionaryInfo, hidden: list[str], rows: Rows) -> Iterator[str]:
    settings = {key: getattr(info, key) for key in ("keep_case", "locale", "allow", "letters")}
    yield f'{{"ladderdb_export": {PLAIN_VERSION}, "dictionary": {_json(info.name)},\n'
    yield f'"settings": {_json(settings)},\n"hidden": {_json(hidden)},\n"words": ['
    comma = ""
    for word, frequency in rows:
        number = "" if frequency is None else f', "frequency": {as_given(frequency)}'
        yield f'{comma}\n{{"word": {_json(word)}{number}}}'
        comma = ","
    yield "\n]}\n"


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


WORD_FORMATS: dict[str, Callable[[DictionaryInfo, list[str], Rows], Iterator[str]]] = {
    "text": _text,
    "csv": _csv,
    "json": _whole,
}
GRAPH_FORMATS: dict[str, Callable[[Parts], Iterator[str]]] = {
    "edgelist": _edgelist,
    "graphml": _graphml,
    "dot": _dot,
}
