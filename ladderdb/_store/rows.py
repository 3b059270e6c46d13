"""What the index stores for one word: its patterns, and the links on its row."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import NamedTuple

from ladderdb._model.letters import Letters
from ladderdb._search.moves import around

# The members of a larger pattern are not copied onto each other's rows, since the copies grow
# with the square of its size. No alphabet reaches this; Chinese does.
CROWD = 64
BLANK = "\t"


def patterns_of(word: str, letters: Letters) -> list[str]:
    return [before + BLANK + after for before, after in around(letters.split(word))]


class Links(NamedTuple):
    """A word's columns of the same names."""

    neighbors: str | None
    patterns: str | None


def link_columns(word: str, shared: dict[str, list[str]]) -> Links:
    """One word's `neighbors` and `patterns`, from its shared patterns and their members."""
    if any(len(members) > CROWD for members in shared.values()):
        return Links(None, named(shared))
    return Links("\n".join(w for members in shared.values() for w in members if w != word), None)


def named(patterns: Iterable[str]) -> str:
    return json.dumps(list(patterns), ensure_ascii=False)
