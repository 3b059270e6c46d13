"""Rebuilding a dictionary's index: the cure for what `db check` finds wrong with it."""

from __future__ import annotations

from ladderdb._model.progress import Progress
from ladderdb._store.check import stored_lengths
from ladderdb._store.store import Store
from ladderdb._store.writer import writing


def reindex(store: Store, name: str, progress: Progress) -> None:
    """Derive everything anew from the words and their frequencies alone."""
    with writing(store, name) as writer:
        index = writer.index()
        groups: dict[int, dict[str, float | None]] = {}
        for stored in stored_lengths(index):
            column = index.words_of_length(stored)
            for word, frequency in zip(column.words, column.frequencies, strict=True):
                groups.setdefault(len(index.letters.split(word)), {})[word] = frequency
        groups.pop(0, None)
        writer.clear()
        for done, (length, group) in enumerate(sorted(groups.items())):
            progress(f"Indexing {name}", done, len(groups))
            words = sorted(group)
            writer.rebuild(length, words, [group[word] for word in words])
