"""Rebuilding a dictionary's index: the cure for what `db check` finds wrong with it."""

from __future__ import annotations

from ladderdb._model.progress import Progress, silent
from ladderdb._store import schema
from ladderdb._store.check import stored_lengths
from ladderdb._store.store import Store
from ladderdb._store.writer import INDEX_TABLES, Listings, Writer, writing


def reindex(store: Store, name: str, progress: Progress) -> None:
    with writing(store, name) as writer:
        refile(writer, progress)


def refile(writer: Writer, progress: Progress = silent) -> None:
    """File each word and mark under its length by the present settings, and derive the rest."""
    index = writer.index()
    groups: dict[int, dict[str, tuple[float | None, str | None]]] = {}
    for stored in stored_lengths(index):
        for word, listing in writer.listings(stored).by_word().items():
            groups.setdefault(len(index.letters.split(word)), {})[word] = listing
    groups.pop(0, None)
    hidden, tags = index.all_hidden(), index.all_tags()
    writer.clear([*INDEX_TABLES, schema.hidden, schema.tags])
    for done, length in enumerate(sorted(groups)):
        progress(f"Indexing {index.name}", done, len(groups))
        writer.rebuild(length, Listings.of(groups[length]))
    for length, words in index.by_length(hidden).items():
        writer.insert(schema.hidden, {"word": sorted(words)}, length=length)
    for tag, tagged in tags.items():
        for length, words in index.by_length(tagged).items():
            writer.insert(schema.tags, {"word": sorted(words)}, tag=tag, length=length)
