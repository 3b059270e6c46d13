"""The formats that the word graph is written in, each as a stream of lines."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from html import escape

# The words and the edges of each length.
Parts = Iterable[tuple[Sequence[str], Iterable[tuple[str, str]]]]

_json = json.JSONEncoder(ensure_ascii=False).encode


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


FORMATS: dict[str, Callable[[Parts], Iterator[str]]] = {
    "edgelist": _edgelist,
    "graphml": _graphml,
    "dot": _dot,
}
ENDINGS = {"edgelist": ".tsv", "graphml": ".graphml", "dot": ".dot"}
