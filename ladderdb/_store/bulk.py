"""What the index stores for the words of one length. Loads write it, and checks compare it."""

from __future__ import annotations

from collections.abc import Sequence
from collections.abc import Set as AbstractSet
from dataclasses import asdict
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ladderdb._memory.graph import Lists, PatternGraph, PatternHashes, letter_codes
from ladderdb._model.letters import Letters
from ladderdb._model.progress import Progress, silent
from ladderdb._search.index import ALONE
from ladderdb._store import schema
from ladderdb._store.sql_index import FIGURES, SqlIndex
from ladderdb._store.statements import ByEngine
from ladderdb._store.writer import INDEX_TABLES, Listings, Writer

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
        self.crowded[graph.members.gather(np.flatnonzero(graph.members.sizes() > schema.CROWD))] = (
            True
        )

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
            columns.patterns[at] = schema.packed_patterns(islice(keys, size))
        return columns

    def _keys(self, patterns: Numbers) -> list[str]:
        graph, keys = self.graph, []
        firsts = graph.members.items[graph.members.starts[patterns]].tolist()
        for first, place in zip(firsts, graph.places[patterns].tolist(), strict=True):
            split = self._letters.split(graph.words[first])
            if isinstance(split, str):
                keys.append(f"{split[:place]}{schema.BLANK}{split[place + 1 :]}")
            else:
                keys.append("".join([*split[:place], schema.BLANK, *split[place + 1 :]]))
        return keys

    def _joined(self, lists: Lists) -> list[str]:
        words = self.graph.words
        spelled = [words[at] for at in lists.items.tolist()]
        return ["\n".join(spelled[a:b]) for a, b in pairwise(lists.starts.tolist())]


# Two long texts are read many times as fast as a row for each word.
_WORDS_AND_COMPONENTS = ByEngine(
    sqlite="""
        SELECT group_concat(word, char(10)), group_concat(component, ' ') FROM ladderdb_words
        WHERE dictionary_id = :dictionary AND length = :length
    """,
    postgresql="""
        SELECT string_agg(word, chr(10)), string_agg(component::text, ' ') FROM ladderdb_words
        WHERE dictionary_id = :dictionary AND length = :length
    """,
)

Mask = NDArray[np.bool_]


def rebuild(writer: Writer, length: int, listed: Listings) -> None:
    """Put these words in place of all of one length, and index them."""
    writer.clear(INDEX_TABLES, length=length)
    if not listed.words:
        return
    rows = LengthRows(listed.words, length, writer.letters)
    writer.insert_words(length, listed, rows.graph.components().tolist(), *rows.links())
    writer.insert_patterns(length, rows.patterns())
    writer.connection.execute(
        schema.lengths.insert().values(
            dictionary_id=writer.key.id,
            length=length,
            alphabet="\n".join(rows.graph.alphabet),
            last_component=len(listed.words),
            **asdict(rows.graph.figures()),
        )
    )


def refile(writer: Writer, progress: Progress = silent) -> None:
    """File each word and mark under its length by the present settings, and derive the rest."""
    index = writer.index()
    groups: dict[int, dict[str, tuple[float | None, str | None]]] = {}
    for stored in stored_lengths(index):
        for word, listing in writer.listings(stored).by_word().items():
            groups.setdefault(len(index.letters.split(word)), {})[word] = listing
    groups.pop(0, None)
    hidden, tags = index.all_hidden(), index.all_tags()
    writer.clear([*INDEX_TABLES, schema.hidden, schema.tags])
    for done, length in enumerate(sorted(groups)):
        progress(f"Indexing {index.name}", done, len(groups))
        rebuild(writer, length, Listings.of(groups[length]))
    for length, words in index.by_length(hidden).items():
        writer.insert(schema.hidden, {"word": sorted(words)}, length=length)
    for tag, tagged in tags.items():
        for length, words in index.by_length(tagged).items():
            writer.insert(schema.tags, {"word": sorted(words)}, tag=tag, length=length)


def stored_lengths(index: SqlIndex) -> list[int]:
    """Every length with a row in any table, whatever the table of lengths says."""
    found = set(index.lengths)
    for table in (schema.words, schema.patterns):
        sql = f"SELECT DISTINCT length FROM {table.name} WHERE dictionary_id = :dictionary"
        found.update(length for (length,) in index.rows(sql))
    return sorted(found)


class _Region:
    """Some of a length's words in order, with each one's number in the whole list."""

    def __init__(self, words: Sequence[str], inside: Mask, length: int, letters: Letters) -> None:
        numbers = sorted(np.flatnonzero(inside).tolist(), key=words.__getitem__)
        self.numbers = np.array(numbers, dtype=np.int64)
        self.rows = LengthRows([words[at] for at in numbers], length, letters)
        self.graph = self.rows.graph

    def places(self, mask: Mask) -> Numbers:
        """Where some of the whole list's words stand in this graph."""
        return np.flatnonzero(mask[self.numbers])

    def patterns_of(self, mask: Mask) -> NDArray[np.int32]:
        return np.unique(self.graph.patterns.gather(self.places(mask)))

    def beside(self, mask: Mask) -> Numbers:
        """The numbers of the words that share a pattern with some."""
        return self.numbers[self.graph.members.gather(self.patterns_of(mask))]

    def links(self, places: Numbers) -> dict[str, tuple[str | None, str | None]]:
        words = [self.graph.words[at] for at in places.tolist()]
        return dict(zip(words, zip(*self.rows.links(places), strict=True), strict=True))


def change(writer: Writer, length: int, new: Listings, gone: AbstractSet[str]) -> None:
    index = writer.index()
    known = index.lengths[length]
    [(text, numbers)] = index.rows(_WORDS_AND_COMPONENTS, length=length)
    # From here on, a word's number is its place in this list.
    words = [*text.split("\n"), *new.words]
    is_new = np.arange(len(words)) >= len(words) - len(new.words)
    is_gone = np.zeros(len(words), dtype=bool)
    if gone:
        is_gone = np.fromiter(map(gone.__contains__, words), bool, len(words))
    stored = np.full(len(words), ALONE, dtype=np.int64)
    stored[~is_new] = np.fromstring(numbers, dtype=np.int64, sep=" ")

    near = _within_two_moves(words, length, writer.letters, is_new | is_gone)
    before = _Region(words, near & ~is_new, length, writer.letters)
    after = _Region(words, near & ~is_gone, length, writer.letters)
    beside = np.zeros(len(words), dtype=bool)
    beside[before.beside(is_gone)] = beside[after.beside(is_new)] = True
    beside &= ~is_new & ~is_gone
    components = _joined(writer, length, stored, after, is_new)
    components[after.numbers[beside[after.numbers] & (after.graph.degrees == 0)]] = ALONE

    writer.delete(schema.words, gone, length=length)
    links = after.rows.links(after.places(is_new))
    writer.insert_words(length, new, components[is_new].tolist(), *links)
    _write_links(writer, length, before, after, beside)
    renumbered = np.flatnonzero((components != stored) & ~is_new & ~is_gone).tolist()
    writer.update_words(
        length, {words[at]: {"component": int(components[at])} for at in renumbered}
    )
    shrunk = {
        pattern: "\n".join(word for word in members.split("\n") if word not in gone)
        for pattern, members in before.rows.patterns(before.patterns_of(is_gone)).items()
    }
    patterns = shrunk | after.rows.patterns(after.patterns_of(is_new))
    writer.delete(schema.patterns, patterns, length=length)
    writer.insert_patterns(length, {key: it for key, it in patterns.items() if "\n" in it})

    figures: dict[str, int | None] = dict.fromkeys(FIGURES)
    # After a removal one number may cover two components, so they can no longer be counted here.
    if known.counts and not gone:
        more_edges = int(after.graph.degrees.sum() - before.graph.degrees.sum()) // 2
        figures.update(_component_figures(components), edges=known.counts["edges"] + more_edges)
    alphabet = "\n".join(sorted({*known.alphabet, *after.graph.alphabet}))
    size = known.words + len(new.words) - len(gone)
    writer.update_length(length, words=size, alphabet=alphabet, **figures)


def _within_two_moves(words: Sequence[str], length: int, letters: Letters, changed: Mask) -> Mask:
    """The words within two moves of the changed ones, and a few more whose hashes collide."""
    # Stored by columns, since each is read three times.
    each_place = PatternHashes(np.asfortranarray(letter_codes(words, length, letters)[0]))
    region = changed
    for _ in range(2):
        inside = np.flatnonzero(region)
        region = region.copy()
        bits = min(len(inside).bit_length() + 10, 25)
        wanted = np.zeros(2**bits, dtype=bool)
        for hashes in each_place:
            patterns = (hashes >> np.uint64(64 - bits)).view(np.int64)
            wanted[patterns[inside]] = True
            region |= wanted[patterns]
            wanted[patterns[inside]] = False
    return region


def _joined(writer: Writer, length: int, stored: Numbers, after: _Region, is_new: Mask) -> Numbers:
    """Each word's component, once new words have joined some. The largest keeps its number."""
    roots, numbered = after.graph.roots, after.numbers
    joining = np.isin(roots, roots[is_new[numbered]]) & (after.graph.degrees > 0)
    members = numbered[joining]
    groups, group_of = np.unique(roots[joining], return_inverse=True)
    fresh = group_of + writer.new_components(length, len(groups))
    components = stored.copy()
    components[members] = np.where(stored[members] == ALONE, fresh, stored[members])

    sizes = np.bincount(components, minlength=int(fresh.max(initial=0)) + 1).tolist()
    survivor = list(range(len(sizes)))

    def find(number: int) -> int:
        while survivor[number] != number:
            number = survivor[number]
        return number

    pairs = set(zip(fresh.tolist(), components[members].tolist(), strict=True))
    for pair in sorted(pairs):
        smaller, larger = sorted(map(find, pair), key=sizes.__getitem__)
        if smaller != larger:
            survivor[smaller] = larger
            sizes[larger] += sizes[smaller]
    for number in {number for pair in pairs for number in pair}:
        survivor[number] = find(number)
    return np.array(survivor, dtype=np.int64)[components]


def _write_links(
    writer: Writer, length: int, before: _Region, after: _Region, beside: Mask
) -> None:
    # The row of a word in a crowded pattern only names its patterns, so it may stay as it is.
    places = before.places(beside)
    crowded = before.links(places[before.rows.crowded[places]])
    changes = {
        word: {"neighbors": neighbors, "patterns": patterns}
        for word, (neighbors, patterns) in after.links(after.places(beside)).items()
        if crowded.get(word) != (neighbors, patterns)
    }
    writer.update_words(length, changes)


def _component_figures(components: Numbers) -> dict[str, int]:
    sizes = np.bincount(components[components != ALONE])
    isolated = int(np.count_nonzero(components == ALONE))
    return {
        "components": int(np.count_nonzero(sizes)) + isolated,
        "isolated": isolated,
        "largest_component": int(sizes.max(initial=1)),
    }
