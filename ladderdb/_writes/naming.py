"""Creating, renaming and dropping dictionaries."""

from __future__ import annotations

from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import quoted
from ladderdb._store.store import Store
from ladderdb._store.writer import writing


def create(store: Store, name: str) -> None:
    with writing(store, name, create=True):
        pass


def rename(store: Store, old: str, new: str) -> None:
    with writing(store, old) as writer:
        if new != old and store.find(writer.reader, new, cached=False):
            raise InvalidInputError(
                f"There is already a dictionary {quoted(new)}. Choose another name, or drop it."
            )
        writer.update(name=new)


def drop(store: Store, name: str) -> None:
    with writing(store, name) as writer:
        writer.drop()
