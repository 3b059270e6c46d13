"""Each word's neighbours, as the searches in memory want them."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ladderdb._memory.grouping import Lists
from ladderdb._memory.pattern_graph import PatternGraph
from ladderdb._search.links import Group, GroupedLinks

# A search is quickest from word straight to word, but those links grow with the square of a
# pattern's size. So the words of a larger pattern than this link to a node that stands for it.
CROWD = 32
_WORDS_AT_ONCE = 10_000


class Adjacency(dict[str, Sequence[str]]):
    """Node `n` links to `links[starts[n]:starts[n + 1]]`: first the words, then crowded patterns.

    As a mapping it gives a word's links as words, spelling them out when first asked.
    """

    def __init__(self, graph: PatternGraph) -> None:
        self.words = words = graph.words
        self.starts, self.links = _links(graph)
        self.numbers = dict(zip(words, range(len(words)), strict=True))
        self._groups: dict[int, Group] = {}

    def _linked(self, node: int) -> list[int]:
        linked: list[int] = self.links[self.starts[node] : self.starts[node + 1]].tolist()
        return linked

    def _group(self, node: int) -> Group:
        if node not in self._groups:
            self._groups[node] = Group(map(self.words.__getitem__, self._linked(node)))
        return self._groups[node]

    def __missing__(self, word: str) -> Sequence[str]:
        words, nodes = self.words, self._linked(self.numbers[word])
        links: Sequence[str]
        if max(nodes, default=0) < len(words):
            links = tuple(map(words.__getitem__, nodes))
        else:
            own = Group(words[node] for node in sorted(nodes) if node < len(words))
            crowds = [self._group(node) for node in nodes if node >= len(words)]
            links = GroupedLinks([own, *crowds] if own else crowds)
        self[word] = links
        return links


def _links(graph: PatternGraph) -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
    words, members = len(graph.words), graph.members
    sizes = members.sizes()
    crowds = np.flatnonzero(sizes > CROWD)
    degrees = graph.summed(np.where(sizes > CROWD, 1, sizes - 1))
    targets = _targets(members, crowds, words) if len(crowds) else members
    starts = np.cumsum(np.concatenate(([0], degrees, sizes[crowds])), dtype=np.uint32)
    links = np.empty(starts[-1], np.uint32)
    links[starts[words] :] = members.gather(crowds)
    pattern_counts, target_counts = graph.patterns.sizes(), targets.sizes()
    for first in range(0, words, _WORDS_AT_ONCE):
        batch = np.arange(first, min(first + _WORDS_AT_ONCE, words))
        patterns = graph.patterns.gather(batch)
        own = np.repeat(np.repeat(batch, pattern_counts[batch]), target_counts[patterns])
        reached = targets.gather(patterns)
        links[starts[first] : starts[batch[-1] + 1]] = reached[reached != own]
    return starts, links


def _targets(members: Lists, crowds: NDArray[np.intp], words: int) -> Lists:
    """Where each pattern leads: to its words, or if it is crowded to its own node."""
    sizes, items = members.sizes(), members.items.copy()
    items[members.starts[crowds]] = words + np.arange(len(crowds))
    kept = np.repeat(sizes <= CROWD, sizes)
    kept[members.starts[crowds]] = True
    sizes[crowds] = 1
    return Lists.of_sizes(sizes, items[kept])
