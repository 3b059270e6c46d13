"""The neighbours of a word, held so that memory grows with the words and not with the edges.

Most words' links are a plain list. But 8,000 one-letter Chinese words all fit one pattern, and
a list for each would hold 64 million items. So such words share one `Group`, and the functions
here go through each group once, however many words name it.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from collections.abc import Set as AbstractSet
from heapq import merge
from typing import Any, TypeVar

T = TypeVar("T")

# Words and their neighbours. A word may be among its own.
Level = Mapping[str, Sequence[str]]


class Group(tuple[str, ...]):
    """Words, in order, that many words link to. It is hashed by identity, so in constant time."""

    __slots__ = ()

    def __hash__(self) -> int:
        return id(self)


class GroupedLinks(Sequence[str]):
    """The words of several groups, in order."""

    __slots__ = ("groups",)

    def __init__(self, groups: Sequence[Group]) -> None:
        self.groups = groups

    def __iter__(self) -> Iterator[str]:
        return merge(*self.groups)

    def __len__(self) -> int:
        return sum(map(len, self.groups))

    def __getitem__(self, at: Any) -> Any:
        return list(self)[at]


def groups_of(links: Sequence[str]) -> Sequence[Sequence[str]]:
    return links.groups if type(links) is GroupedLinks else (links,)


def in_order(links: Sequence[str]) -> Iterator[str]:
    return iter(links if type(links) is GroupedLinks else sorted(links))


def joined(links: Sequence[str], more: Sequence[str]) -> Sequence[str]:
    if type(links) is not GroupedLinks and type(more) is not GroupedLinks:
        return [*links, *more]
    groups = (*groups_of(links), *groups_of(more))
    return GroupedLinks([it if type(it) is Group else Group(sorted(it)) for it in groups if it])


def reached(every: Collection[Sequence[str]]) -> set[str]:
    """All the words among many words' links."""
    if GroupedLinks in map(type, every):
        every = {id(group): group for links in every for group in groups_of(links)}.values()
    words: set[str] = set()
    words.update(*every)
    return words


def per_group(work: Callable[[Sequence[str]], T]) -> Callable[[Sequence[str]], list[T]]:
    """Make a function that applies `work` to each group in a word's links, and lists the results.

    The result for a shared `Group` is computed once and remembered.
    """
    done: dict[Group, T] = {}

    def on_each(links: Sequence[str]) -> list[T]:
        if type(links) is not GroupedLinks:
            return [work(links)]
        for group in links.groups:
            if group not in done:
                done[group] = work(group)
        return [done[group] for group in links.groups]

    return on_each


def narrowed(level: Level, kept: AbstractSet[str]) -> dict[str, Sequence[str]]:
    """Each word's links to the words of `kept` only, in order."""
    if GroupedLinks not in map(type, level.values()):
        return {word: sorted(filter(kept.__contains__, links)) for word, links in level.items()}
    narrow = per_group(lambda group: Group(sorted(filter(kept.__contains__, group))))
    return {word: GroupedLinks(list(filter(None, narrow(links)))) for word, links in level.items()}
