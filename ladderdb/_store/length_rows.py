"""What the index stores for the words of one length. Loads write it, and checks compare it."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ladderdb._memory.grouping import Lists
from ladderdb._memory.pattern_graph import PatternGraph
from ladderdb._model.letters import Letters
from ladderdb._store.rows import BLANK, CROWD, Links, named


class LengthRows:
    """The links of each word, which must be given in order, and the rows of their patterns."""

    def __init__(self, words: Sequence[str], length: int, letters: Letters) -> None:
        self.graph = graph = PatternGraph(words, length, letters)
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
            self.patterns[at] = named(keys[p] for p in items[starts[at] : starts[at + 1]])

    def links(self) -> dict[str, Links]:
        return dict(zip(self.graph.words, map(Links, self.neighbors, self.patterns), strict=True))


def _joined(lists: Lists, words: Sequence[str]) -> list[str]:
    spelled = [words[at] for at in lists.items.tolist()]
    return ["\n".join(spelled[a:b]) for a, b in pairwise(lists.starts.tolist())]
