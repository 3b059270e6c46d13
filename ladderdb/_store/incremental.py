"""Adding and removing words of one length: a few in place, many by indexing the length anew."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from collections.abc import Set as AbstractSet

import sqlalchemy as sa

from ladderdb._search import moves
from ladderdb._search.bfs import BreadthFirst, Level
from ladderdb._search.index import ALONE, Index
from ladderdb._store import schema
from ladderdb._store.rows import CROWD, link_columns, patterns_of
from ladderdb._store.sql_index import unpack
from ladderdb._store.writer import Writer

# One word in place costs about as much as indexing this many afresh.
_IN_PLACE_COST = 400
_FREQUENCY_COST = 4
_ALWAYS_IN_PLACE = 8
_KEYS_PER_STATEMENT = 10_000


def merge(writer: Writer, length: int, words: Mapping[str, float | None], *, add: bool) -> int:
    """Set the given frequencies. Count the words that were not listed and, with `add`, add them."""
    index = writer.index()
    listed = index.entries(length, words)
    new = {word: f for word, f in words.items() if add and word not in listed}
    changed = {w: f for w, (old, _) in listed.items() if (f := words[w]) is not None and f != old}
    if _too_many(index, length, len(new), len(changed)):
        _rebuild(writer, length, new | changed, ())
    else:
        writer.update_words(length, {w: {"frequency": float(f)} for w, f in changed.items()})
        if new:
            _InPlace(writer, length).add(new)
    return len(words) - len(listed)


def remove(writer: Writer, length: int, words: Collection[str]) -> None:
    """Remove listed words."""
    index = writer.index()
    if len(words) == index.size(length) or _too_many(index, length, len(words)):
        _rebuild(writer, length, {}, words)
    elif words:
        _InPlace(writer, length).remove(words)


def _too_many(index: Index, length: int, words: int, frequencies: int = 0) -> bool:
    size = index.size(length)
    cost = words * _IN_PLACE_COST + frequencies * _FREQUENCY_COST
    return cost > (max(size, _ALWAYS_IN_PLACE * _IN_PLACE_COST) if size else 0)


def _rebuild(
    writer: Writer, length: int, put: Mapping[str, float | None], drop: Collection[str]
) -> None:
    column = writer.index().words_of_length(length)
    merged = dict(zip(column.words, column.frequencies, strict=True))
    merged.update(put)
    words = sorted(merged.keys() - drop)
    writer.rebuild(length, words, [merged[word] for word in words])


class _InPlace:
    def __init__(self, writer: Writer, length: int) -> None:
        self._writer = writer
        self._length = length

    def add(self, new: Mapping[str, float | None]) -> None:
        writer, length = self._writer, self._length
        known = writer.index().lengths[length]
        alphabet = {*known.alphabet, *(letter for w in new for letter in writer.letters.split(w))}
        self._recount(words=known.words + len(new), alphabet="\n".join(sorted(alphabet)))
        writer.insert(
            schema.words,
            length,
            word=list(new),
            frequency=[None if f is None else float(f) for f in new.values()],
            component=[ALONE] * len(new),
            neighbors=[""] * len(new),
        )
        index = writer.index()
        neighbors = {word: moves.changes(index, length, word) for word in new}
        members: dict[str, set[str]] = {}
        for word, others in neighbors.items():
            own = set(patterns_of(word, writer.letters))
            for other in others:
                [pattern] = own.intersection(patterns_of(other, writer.letters))
                members.setdefault(pattern, {word}).update((word, other))
        self._set_patterns({p: sorted(words) for p, words in members.items()}, also_relink=new)
        for word, others in neighbors.items():
            if others:
                self._join_components(index, [word, *others])

    def remove(self, words: Collection[str]) -> None:
        """A component that falls apart keeps its one number: too wide misleads no search."""
        writer, length, gone = self._writer, self._length, set(words)
        self._recount(words=writer.index().size(length) - len(gone))
        writer.delete(schema.words, length, gone)
        shared = self._members([p for word in gone for p in patterns_of(word, writer.letters)])
        self._set_patterns({p: [w for w in was if w not in gone] for p, was in shared.items()}, ())

    def _recount(self, **columns: object) -> None:
        outdated = dict.fromkeys(("edges", "components", "isolated", "largest_component"))
        mine = self._writer.rows_of(schema.lengths, self._length)
        statement = schema.lengths.update().where(mine).values({**outdated, **columns})
        self._writer.connection.execute(statement)

    def _members(self, patterns: Sequence[str]) -> dict[str, list[str]]:
        table, found = schema.patterns, {}
        select = sa.select(table.c.pattern, table.c.members)
        select = select.where(self._writer.rows_of(table, self._length))
        for at in range(0, len(patterns), _KEYS_PER_STATEMENT):
            batch = select.where(table.c.pattern.in_(patterns[at : at + _KEYS_PER_STATEMENT]))
            for pattern, members in self._writer.connection.execute(batch):
                found[pattern] = unpack(members)
        return found

    def _set_patterns(self, patterns: dict[str, list[str]], also_relink: Collection[str]) -> None:
        """Store the patterns' new members, and bring those words' rows into line."""
        writer, length = self._writer, self._length
        before = self._members(list(patterns))
        writer.delete(schema.patterns, length, before)
        shared = {p: "\n".join(words) for p, words in patterns.items() if len(words) > 1}
        writer.insert(schema.patterns, length, pattern=shared, members=shared.values())

        # The rows of a pattern that stays crowded only name it, so they need no change.
        stale = set(also_relink).union(
            *(now for p, now in patterns.items() if min(len(now), len(before.get(p, ()))) <= CROWD)
        )
        theirs = {word: patterns_of(word, writer.letters) for word in stale}
        members = self._members(sorted(set[str]().union(*theirs.values())))
        changes = {}
        for word, own in theirs.items():
            neighbors, named = link_columns(word, {p: members[p] for p in own if p in members})
            changes[word] = {"neighbors": neighbors, "patterns": named}
        writer.update_words(length, changes)
        alone = [word for word, row in changes.items() if row["neighbors"] == ""]
        writer.update_words(length, {word: {"component": ALONE} for word in alone})

    def _join_components(self, index: Index, words: list[str]) -> None:
        """Give linked words one component, renumbering the smaller ones.

        Each component is walked at the same pace until only one is unfinished. That one keeps
        its number, so joining a giant costs no more than the other components' size.
        """
        groups: dict[int, list[str]] = {}
        for word, (_, component) in index.entries(self._length, words).items():
            groups.setdefault(component, []).append(word)
        renumber = set(groups.pop(ALONE, ()))
        searches = {
            c: BreadthFirst(_Within(index, self._length, c), seeds) for c, seeds in groups.items()
        }
        while len(searches) > 1:
            component = min(searches, key=lambda c: len(searches[c].seen))
            searches[component].advance()
            if not searches[component].frontier:
                renumber.update(*searches.pop(component).levels)
        survivor = next(iter(searches)) if searches else self._new_component()
        self._writer.update_words(self._length, {w: {"component": survivor} for w in renumber})

    def _new_component(self) -> int:
        last = schema.lengths.c.last_component
        mine = self._writer.rows_of(schema.lengths, self._length)
        self._recount(last_component=last + 1)
        return int(self._writer.connection.execute(sa.select(last).where(mine)).scalar_one())


class _Within:
    """The graph of the words that carry one component's number."""

    def __init__(self, index: Index, length: int, component: int) -> None:
        self._index, self._length, self._component = index, length, component

    def expand(self, frontier: AbstractSet[str]) -> Level:
        entries = self._index.entries(self._length, frontier)
        inside = [word for word, entry in entries.items() if entry.component == self._component]
        return self._index.links(self._length, inside, None)
