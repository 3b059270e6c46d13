"""What the index stores for the words of one length. Loads write it, and checks compare it."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ladderdb._memory.graph import Lists, PatternGraph
from ladderdb._model.letters import Letters
from ladderdb._store.rows import BLANK, CROWD, named

Numbers = NDArray[np.integer]

_WORDS_PER_BATCH = 50_000


class LinkColumns(NamedTuple):
    """The columns of the same names, for some words."""

    neighbors: list[str | None]
    patterns: list[str | None]


class LengthRows:
    """Spells out the rows of words, which must be given in order, and of their patterns."""

    def __init__(self, words: Sequence[str], length: int, letters: Letters) -> None:
        self.graph = graph = PatternGraph(words, length, letters)
        self._letters = letters
        self.crowded = np.zeros(len(words), dtype=bool)
        self.crowded[graph.members.gather(np.flatnonzero(graph.members.sizes() > CROWD))] = True

    def patterns(self, which: Numbers | None = None) -> dict[str, str]:
        """The members of some patterns or of all.

        They come in the order of the primary key, which fills SQLite's pages.
        """
        members = self.graph.members
        if which is None:
            which = np.arange(len(self.graph.places))
        keys = self._keys(which)
        joined = self._joined(Lists.of_sizes(members.sizes()[which], members.gather(which)))
        return {keys[at]: joined[at] for at in sorted(range(len(keys)), key=keys.__getitem__)}

    def links(self, which: Numbers | None = None) -> LinkColumns:
        """The links of some words or of all."""
        graph = self.graph
        if which is None:
            which = np.arange(len(graph.words))
        columns = LinkColumns([""] * len(which), [None] * len(which))
        linked = np.flatnonzero((graph.degrees[which] > 0) & ~self.crowded[which])
        for batch in np.array_split(linked, len(linked) // _WORDS_PER_BATCH + 1):
            texts = self._joined(graph.neighbors(which[batch]))
            for at, text in zip(batch.tolist(), texts, strict=True):
                columns.neighbors[at] = text
        crowded = np.flatnonzero(self.crowded[which])
        keys = iter(self._keys(graph.patterns.gather(which[crowded])))
        sizes = graph.patterns.sizes()[which[crowded]]
        for at, size in zip(crowded.tolist(), sizes.tolist(), strict=True):
            columns.neighbors[at] = None
            columns.patterns[at] = named(islice(keys, size))
        return columns

    def _keys(self, patterns: Numbers) -> list[str]:
        graph, keys = self.graph, []
        firsts = graph.members.items[graph.members.starts[patterns]].tolist()
        for first, place in zip(firsts, graph.places[patterns].tolist(), strict=True):
            split = self._letters.split(graph.words[first])
            if isinstance(split, str):
                keys.append(f"{split[:place]}{BLANK}{split[place + 1 :]}")
            else:
                keys.append("".join([*split[:place], BLANK, *split[place + 1 :]]))
        return keys

    def _joined(self, lists: Lists) -> list[str]:
        words = self.graph.words
        spelled = [words[at] for at in lists.items.tolist()]
        return ["\n".join(spelled[a:b]) for a, b in pairwise(lists.starts.tolist())]
