"""Proves that what is stored agrees with the words."""

from __future__ import annotations

from collections.abc import Iterator

from ladderdb._errors import DamagedError, printable, quoted
from ladderdb._memory.layer import Layer
from ladderdb._progress import Progress
from ladderdb._search.index import ALONE
from ladderdb._store.reads import Reader, SqlIndex
from ladderdb._store.rows import LengthRows
from ladderdb._store.store import Store

_RESTORE = "Restore a backup with `ladderdb db restore`, or load the lists into a new database."
_OF_LENGTH = "WHERE dictionary_id = ? AND length = ?"


def problems(store: Store, progress: Progress) -> list[str]:
    try:
        store.open()
        return _problems(store, progress)
    except DamagedError as error:
        return [str(error)]


def _problems(store: Store, progress: Progress) -> list[str]:
    with store.transaction() as reader:
        progress("Checking the storage", 0, None)
        if damage := store.backend.damage(reader.driver):
            return [f"The database is damaged: {printable(it)}. {_RESTORE}" for it in damage]
        found = list(_orphans(reader))
        for head in reader.heads():
            index, done = SqlIndex(reader, head), 0
            for length in index.stored_lengths():
                progress(f"Checking {head.name}", done, index.total())
                found += [
                    f"In {quoted(head.name)}, at length {length}, {problem}. "
                    "Rebuild its index with `ladderdb db reindex`."
                    for problem in _disagreements(index, length)
                ]
                done += index.size(length)
        return found


def _orphans(reader: Reader) -> Iterator[str]:
    for table in ("words", "patterns", "lengths", "hidden"):
        [(count,)] = reader.rows(
            f"SELECT count(*) FROM ladderdb_{table} "
            "WHERE dictionary_id NOT IN (SELECT id FROM ladderdb_dictionaries)"
        )
        if count:
            yield f"{count:,} rows of ladderdb_{table} belong to no dictionary. {_RESTORE}"


def _disagreements(index: SqlIndex, length: int) -> Iterator[str]:
    def stored(columns: str, table: str, order: str = "") -> list[tuple[object, ...]]:
        sql = f"SELECT {columns} FROM ladderdb_{table} {_OF_LENGTH} {order}"
        return index.reader.rows(sql, index.head.id, length)

    words, _, components = index.column(length)
    if misfit := [word for word in words if len(index.letters.split(word)) != length]:
        yield f"{quoted(misfit[0])} is filed under the wrong length"
        return
    layer = Layer(words, length, index.letters)
    rows = LengthRows(layer, index.letters)
    if stored("pattern, members", "patterns", "ORDER BY pattern") != rows.shared:
        yield "the patterns disagree with the words"
    links = list(zip(rows.neighbors, rows.patterns, strict=True))
    if stored("neighbors, patterns", "words", "ORDER BY word") != links:
        yield "the stored neighbours disagree with the words"
    true_components = zip(layer.roots.tolist(), layer.degrees.tolist(), components, strict=True)
    if any(
        component != components[root] or (degree and component == ALONE)
        for root, degree, component in true_components
    ):
        yield "words that a ladder joins are stored in different components"
    known = index.lengths.get(length)
    if (
        known is None
        or known.words != len(words)
        or known.figures not in (None, layer.figures())
        or not set(layer.alphabet) <= set(known.alphabet)
        or stored("last_component", "lengths") < [(max(components, default=0),)]
    ):
        yield "the stored figures disagree with the words"
