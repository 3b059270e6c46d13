"""The English that ships in the package: its words, hidden words, tags and clues."""

from __future__ import annotations

import gzip
from collections.abc import Callable, Iterable
from pathlib import Path

from ladderdb._model.errors import InvalidInputError
from ladderdb._model.letters import Letters
from ladderdb._model.messages import quoted

_DATA = Path(__file__).resolve().parents[2] / "_data"


def word_list(name: str) -> Path:
    if name != "english":
        raise InvalidInputError(f"There is no built-in list {quoted(name)}; only english.")
    return _DATA / "english.tsv.gz"


def hidden_words() -> list[str]:
    """English slurs and obscenities."""
    return (_DATA / "hidden-words.txt").read_text(encoding="utf-8").split()


def base_words() -> set[str]:
    """The dictionary forms in `english`: `cat` and `save`, but not `cats` or `saved`."""
    return set(gzip.decompress((_DATA / "english-base.txt.gz").read_bytes()).decode().split())


def clues() -> dict[str, str]:
    """A clue for each short word of `english` that children know. `___` is a gap to fill."""
    lines = (_DATA / "english-clues.tsv").read_text(encoding="utf-8").splitlines()
    return dict(line.split("\t") for line in lines)


TAGS: dict[str, Callable[[], Iterable[str]]] = {"base": base_words, "clued": clues}


def tagged(tag: str, letters: Letters) -> set[str]:
    """The words of `english` that have one of its tags, as a dictionary's letters fold them."""
    if tag not in TAGS:
        raise InvalidInputError(
            f"There is no built-in tag {quoted(tag)}; only {' and '.join(TAGS)}."
        )
    return set(map(letters.folded, TAGS[tag]())) - {""}
