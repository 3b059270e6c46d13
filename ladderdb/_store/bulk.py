"""Indexing many words of one length at once, with NumPy.

`LengthRows` works out what the index stores for a list of words. `rebuild` writes that for a whole
length, `change` writes only the rows that differ, and `db check` compares it with what is stored.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from collections.abc import Set as AbstractSet
from dataclasses import asdict
from itertools import islice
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
Mask = NDArray[np.bool_]
Codes = NDArray[np.uint32]

# Few enough that their texts are still in the processor's cache when they are inserted.
_ROWS_PER_BATCH = 20_000
# From here up, every number is a character, and none is a separator.
_FIRST_STAND_IN = 0x10000


class WordTable:
    """Words of one length as an array: a row for each, of its letters' codes and a line feed.

    Copying rows and decoding them together is much faster than joining Python's strings.
    """

    def __init__(self, codes: Codes, alphabet: Sequence[str] = ()) -> None:
        """Takes what `letter_codes` gives."""
        self.rows = np.full((len(codes), codes.shape[1] + 1), ord("\n"), "<u4")
        self.rows[:, :-1] = codes
        self._letter_of_code: dict[int, str] = {}
        if any(len(letter) > 1 for letter in alphabet):
            # The codes are then places in the alphabet, and a character stands in for each.
            self.rows[:, :-1] += _FIRST_STAND_IN
            self._letter_of_code = dict(enumerate(alphabet, _FIRST_STAND_IN))

    @classmethod
    def of_lines(cls, lines: str, count: int, length: int, letters: Letters) -> WordTable:
        """From `count` words, each followed by a line feed."""
        if len(lines) != count * (length + 1):
            return cls(*letter_codes(lines.split("\n")[:-1], length, letters))
        # Each letter is one character, so the text need not be split into words.
        return cls(np.frombuffer(lines.encode("utf-32-le"), "<u4").reshape(count, -1)[:, :-1])

    def words(self, which: Numbers) -> list[str]:
        return self.spelled(self.rows.take(which, axis=0))

    def joined(self, lists: Lists) -> list[str]:
        """The words of each list, joined by line feeds. No list may be empty."""
        rows = self.rows.take(lists.items, axis=0)
        rows[lists.starts[1:] - 1, -1] = 0
        return self.spelled(rows, "\0")

    def spelled(self, rows: Codes, end: str = "\n") -> list[str]:
        text = rows.tobytes().decode("utf-32-le")
        if self._letter_of_code:
            text = text.translate(self._letter_of_code)
        return text.split(end)[:-1]


class LinkColumns(NamedTuple):
    """The columns `neighbors` and `patterns` of some words."""

    neighbors: list[str | None]
    patterns: list[str | None]


class LengthRows:
    """Works out the rows of the index for words of one length, which must be given in order."""

    def __init__(self, words: Sequence[str], length: int, letters: Letters) -> None:
        coded = letter_codes(words, length, letters)
        self.graph = graph = PatternGraph(words, length, letters, coded)
        self._table = WordTable(*coded)
        self._sizes = graph.members.sizes()
        self.crowded = np.zeros(len(words), dtype=bool)
        self.crowded[graph.members.gather(np.flatnonzero(self._sizes > schema.CROWD))] = True

    def each_batch_of_links(self) -> Iterator[tuple[slice, LinkColumns]]:
        numbers = np.arange(len(self.graph.words))
        for batch in _batches(len(numbers)):
            yield batch, self.links(numbers[batch])

    def each_batch_of_patterns(self) -> Iterator[dict[str, str]]:
        """Yield the patterns' rows in sorted batches. Inserts in key order fill SQLite's pages."""
        keys = self._keys(np.arange(len(self._sizes)))
        order = np.argsort(keys.view(f"<U{keys.shape[1]}").ravel(), kind="stable")
        for batch in _batches(len(order)):
            yield self.patterns(order[batch])

    def patterns(self, which: Numbers) -> dict[str, str]:
        """The columns `pattern` and `members` of some patterns."""
        members = Lists.of_sizes(self._sizes[which], self.graph.members.gather(which))
        keys = self._table.spelled(self._keys(which))
        return dict(zip(keys, self._table.joined(members), strict=True))

    def links(self, which: Numbers) -> LinkColumns:
        graph = self.graph
        neighbors = np.full(len(which), "", dtype=object)
        linked = np.flatnonzero((graph.degrees[which] > 0) & ~self.crowded[which])
        for batch in _batches(len(linked)):
            texts = self._table.joined(graph.neighbors(which[linked[batch]]))
            neighbors[linked[batch]] = np.fromiter(texts, object, len(texts))
        columns = LinkColumns(neighbors.tolist(), [None] * len(which))
        crowded = np.flatnonzero(self.crowded[which])
        keys = iter(self._table.spelled(self._keys(graph.patterns.gather(which[crowded]))))
        sizes = graph.patterns.sizes()[which[crowded]]
        for at, size in zip(crowded.tolist(), sizes.tolist(), strict=True):
            columns.neighbors[at] = None
            columns.patterns[at] = schema.packed_patterns(islice(keys, size))
        return columns

    def _keys(self, patterns: Numbers) -> Codes:
        """Each pattern as a row: its first member, with a blank for one letter."""
        members = self.graph.members
        keys: Codes = self._table.rows.take(members.items[members.starts[patterns]], axis=0)
        keys[np.arange(len(keys)), self.graph.places[patterns]] = ord(schema.BLANK)
        return keys


def _batches(count: int) -> Iterator[slice]:
    return (slice(at, at + _ROWS_PER_BATCH) for at in range(0, count, _ROWS_PER_BATCH))


def rebuild(writer: Writer, length: int, listed: Listings) -> None:
    """Put these words in place of all of one length, and index them."""
    writer.clear(INDEX_TABLES, length=length)
    if not listed.words:
        return
    rows = LengthRows(listed.words, length, writer.letters)
    components = rows.graph.components()
    for batch, links in rows.each_batch_of_links():
        writer.insert_words(length, listed.part(batch), components[batch].tolist(), *links)
    for patterns in rows.each_batch_of_patterns():
        writer.insert_patterns(length, patterns)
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
    """Index a dictionary anew, counting each word's letters by the present settings."""
    index = writer.index()
    groups: dict[int, dict[str, tuple[float | None, str | None]]] = {}
    for stored in stored_lengths(index):
        writer.require_known_letters(stored)
        for word, listing in Listings.stored(index, stored).by_word().items():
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


class _Region:
    """The graph of the words near a change, as it is before the change or after it.

    A word has two indexes: its number in the whole length, which the masks go by, and its place in
    this smaller graph. `numbers` maps a place to its number.
    """

    def __init__(self, table: WordTable, inside: Mask, length: int, letters: Letters) -> None:
        numbers = np.flatnonzero(inside)
        words = table.words(numbers)
        self.numbers = numbers[sorted(range(len(words)), key=words.__getitem__)]
        self.rows = LengthRows(table.words(self.numbers), length, letters)
        self.graph = self.rows.graph

    def places(self, mask: Mask) -> Numbers:
        return np.flatnonzero(mask[self.numbers])

    def patterns_of(self, mask: Mask) -> NDArray[np.int32]:
        return np.unique(self.graph.patterns.gather(self.places(mask)))

    def beside(self, mask: Mask) -> Numbers:
        """The numbers of the words that share a pattern with those of the mask."""
        return self.numbers[self.graph.members.gather(self.patterns_of(mask))]

    def links(self, places: Numbers) -> dict[str, tuple[str | None, str | None]]:
        words = [self.graph.words[at] for at in places.tolist()]
        return dict(zip(words, zip(*self.rows.links(places), strict=True), strict=True))


def change(writer: Writer, length: int, new: Listings, gone: AbstractSet[str]) -> None:
    """Add and remove many words, and write only the rows that differ.

    Those are the rows of their neighbours, which are worked out from the words within two moves.
    """
    index = writer.index()
    known = index.lengths[length]
    [(text, numbers)] = index.rows(_WORDS_AND_COMPONENTS, length=length)
    old_components = np.fromstring(numbers, dtype=np.int64, sep=" ")
    stored = np.concatenate((old_components, np.full(len(new.words), ALONE)))
    # A word's number is its row in this table: first the stored words, and then the new.
    lines = "\n".join([text, *new.words, ""])
    table = WordTable.of_lines(lines, len(stored), length, writer.letters)
    everything = np.arange(len(stored))
    is_new, is_gone = everything >= len(old_components), np.zeros(len(stored), dtype=bool)
    if gone:
        is_gone = np.fromiter(map(gone.__contains__, table.words(everything)), bool, len(stored))

    near = _within_two_moves(table, is_new | is_gone)
    before = _Region(table, near & ~is_new, length, writer.letters)
    after = _Region(table, near & ~is_gone, length, writer.letters)
    beside = np.zeros(len(stored), dtype=bool)
    beside[before.beside(is_gone)] = beside[after.beside(is_new)] = True
    beside &= ~is_new & ~is_gone
    components = _joined_components(writer, length, stored, after, is_new)
    components[after.numbers[beside[after.numbers] & (after.graph.degrees == 0)]] = ALONE

    writer.delete(schema.words, gone, length=length)
    links = after.rows.links(after.places(is_new))
    writer.insert_words(length, new, components[is_new].tolist(), *links)
    _write_links(writer, length, before, after, beside)
    renumbered = np.flatnonzero((components != stored) & ~is_new & ~is_gone)
    writer.update_words(length, table.words(renumbered), component=components[renumbered].tolist())
    shrunk = {
        pattern: "\n".join(word for word in members.split("\n") if word not in gone)
        for pattern, members in before.rows.patterns(before.patterns_of(is_gone)).items()
    }
    patterns = shrunk | after.rows.patterns(after.patterns_of(is_new))
    writer.delete(schema.patterns, patterns, length=length)
    writer.insert_patterns(length, {key: it for key, it in sorted(patterns.items()) if "\n" in it})

    figures: dict[str, int | None] = dict.fromkeys(FIGURES)
    # After a removal one number may cover two components, so they can no longer be counted here.
    if known.counts and not gone:
        more_edges = int(after.graph.degrees.sum() - before.graph.degrees.sum()) // 2
        figures.update(_component_figures(components), edges=known.counts["edges"] + more_edges)
    alphabet = "\n".join(sorted({*known.alphabet, *after.graph.alphabet}))
    size = known.words + len(new.words) - len(gone)
    writer.update_length(length, words=size, alphabet=alphabet, **figures)


def _within_two_moves(table: WordTable, changed: Mask) -> Mask:
    """The words within two moves of the changed ones, and a few more whose hashes collide."""
    # Stored by columns, since each is read three times.
    each_place = PatternHashes(np.asfortranarray(table.rows[:, :-1]))
    region = changed
    for _ in range(2):
        inside = np.flatnonzero(region)
        region = region.copy()
        for hashes in each_place:
            region[_probably_among(hashes, hashes[inside])] = True
    return region


def _probably_among(hashes: NDArray[np.uint64], wanted: NDArray[np.uint64]) -> Numbers:
    """Where the wanted hashes stand, and about one in a thousand of the others: a Bloom filter.

    Two small tables are faster than one large one, as they fit in the processor's cache.
    """
    bits = min(len(wanted).bit_length() + 5, 24)

    def top_bits_among(some: NDArray[np.uint64], others: NDArray[np.uint64]) -> Numbers:
        table = np.zeros(2**bits, dtype=bool)
        table[others >> np.uint64(64 - bits)] = True
        return np.flatnonzero(table.take((some >> np.uint64(64 - bits)).view(np.int64)))

    found = top_bits_among(hashes, wanted)
    return found[top_bits_among(hashes[found] << np.uint64(bits), wanted << np.uint64(bits))]


def _joined_components(
    writer: Writer, length: int, stored: Numbers, after: _Region, is_new: Mask
) -> Numbers:
    """Each word's component, once new words have joined some. The largest keeps its number."""
    roots, numbered = after.graph.roots, after.numbers
    joining = np.isin(roots, roots[is_new[numbered]]) & (after.graph.degrees > 0)
    members = numbered[joining]
    groups, group_of = np.unique(roots[joining], return_inverse=True)
    fresh = group_of + writer.new_components(length, len(groups))
    components = stored.copy()
    components[members] = np.where(stored[members] == ALONE, fresh, stored[members])

    # Union-find over the numbers that meet in a group.
    counts = np.bincount(components, minlength=int(fresh.max(initial=0)) + 1)
    pairs = set(zip(fresh.tolist(), components[members].tolist(), strict=True))
    survivor = {number: number for pair in pairs for number in pair}
    sizes = dict(zip(survivor, counts[list(survivor)].tolist(), strict=True))

    def find(number: int) -> int:
        while survivor[number] != number:
            number = survivor[number]
        return number

    for pair in sorted(pairs):
        smaller, larger = sorted(map(find, pair), key=sizes.__getitem__)
        if smaller != larger:
            survivor[smaller] = larger
            sizes[larger] += sizes[smaller]
    final = np.arange(len(counts))
    final[list(survivor)] = list(map(find, survivor))
    return final[components]


def _write_links(
    writer: Writer, length: int, before: _Region, after: _Region, beside: Mask
) -> None:
    # The row of a word in a crowded pattern only names its patterns, so it may stay as it is.
    places = before.places(beside)
    crowded = before.links(places[before.rows.crowded[places]])
    now = after.links(after.places(beside))
    writer.set_links(length, {word: it for word, it in now.items() if crowded.get(word) != it})


def _component_figures(components: Numbers) -> dict[str, int]:
    sizes = np.bincount(components[components != ALONE])
    isolated = int(np.count_nonzero(components == ALONE))
    return {
        "components": int(np.count_nonzero(sizes)) + isolated,
        "isolated": isolated,
        "largest_component": int(sizes.max(initial=1)),
    }
