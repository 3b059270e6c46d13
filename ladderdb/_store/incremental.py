"""Adding, removing and updating words of one length, in whichever way is least work.

`change_words` chooses: `FewWords` for a few, `bulk.change` for more, `bulk.rebuild` for a large
share of the length.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from collections.abc import Set as AbstractSet
from typing import NamedTuple

import sqlalchemy as sa

from ladderdb._model.letters import Letters
from ladderdb._search import moves
from ladderdb._search.bfs import BreadthFirst
from ladderdb._search.index import ALONE, Index
from ladderdb._search.links import Level
from ladderdb._search.moves import around
from ladderdb._store import schema
from ladderdb._store.history import Listing
from ladderdb._store.sql_index import FIGURES, unpack
from ladderdb._store.writer import Listings, Writer

# Up to this many words are always edited one by one, which needs no NumPy.
_FEW = 8
# The cost of editing one word that way, and of each possible neighbour that it looks up. The unit
# is what `bulk.change` spends on reading one stored word.
_WORD_COST, _TRY_COST = 8000, 5
# Once more than this share of a length comes or goes, nearly every row changes.
_REBUILD_SHARE = 0.25


def change_words(
    writer: Writer,
    length: int,
    listed: Mapping[str, Listing],
    wanted: Mapping[str, Listing | None],
) -> None:
    """Give words the listings in `wanted`, where `None` removes one.

    `listed` has the present listings of those among them that are stored.
    """
    differing = {word: it for word, it in wanted.items() if it != listed.get(word)}
    writer.journal.touch(differing)
    gone = {word for word, it in differing.items() if it is None}
    new = {word: it for word, it in differing.items() if it is not None and word not in listed}
    writer.set_listings(
        length, {word: it for word, it in differing.items() if it is not None and word in listed}
    )
    count = len(new) + len(gone)
    if not count:
        return
    writer.require_known_letters(length)
    known = writer.index().lengths.get(length)
    if known is None or len(gone) == known.words or count > max(_FEW, known.words * _REBUILD_SHARE):
        from ladderdb._store import bulk

        stored = Listings.stored(writer.index(), length)
        bulk.rebuild(writer, length, stored.changed({**new, **dict.fromkeys(gone)}))
    elif count <= max(_FEW, known.words / (_WORD_COST + _TRY_COST * length * len(known.alphabet))):
        FewWords(writer, length).change(Listings.of(new), gone)
    else:
        from ladderdb._store import bulk

        bulk.change(writer, length, Listings.of(new), gone)


_KEYS_PER_STATEMENT = 10_000


class FewWords:
    """Edits the index word by word, looking up only what lies next to each.

    `bulk.change` would do the same, but reads every word of the length first. This is kept because
    it adds or removes a word of a large list over twice as fast: see `benchmarks/writes.py`.
    """

    def __init__(self, writer: Writer, length: int) -> None:
        self._writer = writer
        self._length = length

    def change(self, new: Listings, gone: Collection[str]) -> None:
        if gone:
            self._remove(gone)
        if new.words:
            self._add(new)

    def _add(self, listed: Listings) -> None:
        writer, length, new = self._writer, self._length, listed.words
        known = writer.index().lengths[length]
        alphabet = {*known.alphabet, *(letter for w in new for letter in writer.letters.split(w))}
        self._recount(words=known.words + len(new), alphabet="\n".join(sorted(alphabet)))
        writer.insert_words(length, listed, [ALONE] * len(new), [""] * len(new))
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

    def _remove(self, words: Collection[str]) -> None:
        """Remove words. A component that falls apart keeps its one number.

        That is safe: a search concludes only that words with different numbers have no ladder.
        """
        writer, length, gone = self._writer, self._length, set(words)
        self._recount(words=writer.index().size(length) - len(gone))
        writer.delete(schema.words, gone, length=length)
        shared = self._members([p for word in gone for p in patterns_of(word, writer.letters)])
        self._set_patterns({p: [w for w in was if w not in gone] for p, was in shared.items()}, ())

    def _recount(self, **columns: object) -> None:
        """Update the length's row, and clear the figures that this edit outdates."""
        self._writer.update_length(self._length, **dict.fromkeys(FIGURES), **columns)

    def _members(self, patterns: Sequence[str]) -> dict[str, list[str]]:
        """The stored members of those of the patterns that are shared."""
        table, found = schema.patterns, {}
        select = sa.select(table.c.pattern, table.c.members)
        select = select.where(self._writer.rows_of(table, length=self._length))
        for at in range(0, len(patterns), _KEYS_PER_STATEMENT):
            batch = select.where(table.c.pattern.in_(patterns[at : at + _KEYS_PER_STATEMENT]))
            for pattern, members in self._writer.connection.execute(batch):
                found[pattern] = unpack(members)
        return found

    def _set_patterns(self, patterns: dict[str, list[str]], also_relink: Collection[str]) -> None:
        """Store the patterns' new members, and bring those words' rows into line."""
        writer, length = self._writer, self._length
        before = self._members(list(patterns))
        writer.delete(schema.patterns, before, length=length)
        shared = {p: "\n".join(words) for p, words in patterns.items() if len(words) > 1}
        writer.insert_patterns(length, shared)

        # The rows of a pattern that stays crowded only name it, so they need no change.
        stale = set(also_relink).union(
            *(
                now
                for p, now in patterns.items()
                if min(len(now), len(before.get(p, ()))) <= schema.CROWD
            )
        )
        theirs = {word: patterns_of(word, writer.letters) for word in stale}
        members = self._members(sorted(set[str]().union(*theirs.values())))
        links = {
            word: link_columns(word, {p: members[p] for p in own if p in members})
            for word, own in theirs.items()
        }
        writer.set_links(length, links)
        alone = [word for word, it in links.items() if it.neighbors == ""]
        writer.update_words(length, alone, component=[ALONE] * len(alone))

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
        survivor = (
            next(iter(searches)) if searches else self._writer.new_components(self._length, 1)
        )
        self._writer.update_words(self._length, renumber, component=[survivor] * len(renumber))


class _Within:
    """The graph of the words that carry one component's number."""

    def __init__(self, index: Index, length: int, component: int) -> None:
        self._index, self._length, self._component = index, length, component

    def expand(self, frontier: AbstractSet[str]) -> Level:
        entries = self._index.entries(self._length, frontier)
        inside = [word for word, entry in entries.items() if entry.component == self._component]
        return self._index.links(self._length, inside, None)


def patterns_of(word: str, letters: Letters) -> list[str]:
    """The word with a blank for each letter in turn."""
    return [before + schema.BLANK + after for before, after in around(letters.split(word))]


class Links(NamedTuple):
    """A word's columns `neighbors` and `patterns`."""

    neighbors: str | None
    patterns: str | None


def link_columns(word: str, shared: dict[str, list[str]]) -> Links:
    """One word's `neighbors` and `patterns`, from its shared patterns and their members."""
    if any(len(members) > schema.CROWD for members in shared.values()):
        return Links(None, schema.packed_patterns(shared))
    return Links("\n".join(w for members in shared.values() for w in members if w != word), None)
