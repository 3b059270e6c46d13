"""What the index stores for the words of one length. Loads write it, and checks compare it."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from ladderdb._model.letters import Letters
from ladderdb._search.moves import around

if TYPE_CHECKING:
    from ladderdb._memory.grouping import Lists
    from ladderdb._memory.pattern_graph import PatternGraph

# The members of a larger pattern are not copied onto each other's rows, since the copies grow
# with the square of its size. No alphabet reaches this; Chinese does.
CROWD = 64
BLANK = "\t"


def patterns_of(word: str, letters: Letters) -> list[str]:
    return [before + BLANK + after for before, after in around(letters.split(word))]


def link_columns(word: str, shared: dict[str, list[str]]) -> tuple[str | None, str | None]:
    """One word's `neighbors` and `patterns`, from its shared patterns and their members."""
    if any(len(members) > CROWD for members in shared.values()):
        return None, _named(shared)
    return "\n".join(w for members in shared.values() for w in members if w != word), None


def _named(patterns: Iterable[str]) -> str:
    return json.dumps(list(patterns), ensure_ascii=False)


class LengthRows:
    """The same for a whole length at once, and the rows of its patterns."""

    def __init__(self, graph: PatternGraph, letters: Letters) -> None:
        import numpy as np

        words = graph.words
        firsts = graph.members.items[graph.members.starts[:-1]].tolist()
        keys = []
        for first, place in zip(firsts, graph.places.tolist(), strict=True):
            split = letters.split(words[first])
            if isinstance(split, str):
                keys.append(f"{split[:place]}{BLANK}{split[place + 1 :]}")
            else:
                keys.append("".join([*split[:place], BLANK, *split[place + 1 :]]))
        # In the order of the primary key, which fills SQLite's pages.
        order = sorted(range(len(keys)), key=keys.__getitem__)
        self.shared = [keys[at] for at in order]
        self.members = list(map(_joined(graph.members, words).__getitem__, order))

        crowded = np.zeros(len(words), dtype=bool)
        crowded[graph.members.gather(np.flatnonzero(graph.members.sizes() > CROWD))] = True
        linked = np.flatnonzero((graph.degrees > 0) & ~crowded)
        self.neighbors: list[str | None] = [""] * len(words)
        for batch in np.array_split(linked, len(linked) // 50_000 + 1):
            for at, text in zip(
                batch.tolist(), _joined(graph.neighbors(batch), words), strict=True
            ):
                self.neighbors[at] = text
        self.patterns: list[str | None] = [None] * len(words)
        self.any_crowded = bool(crowded.any())
        starts, items = graph.patterns
        for at in np.flatnonzero(crowded).tolist():
            self.neighbors[at] = None
            self.patterns[at] = _named(keys[p] for p in items[starts[at] : starts[at + 1]])


def _joined(lists: Lists, words: Sequence[str]) -> list[str]:
    spelled = [words[at] for at in lists.items.tolist()]
    return ["\n".join(spelled[a:b]) for a, b in pairwise(lists.starts.tolist())]
