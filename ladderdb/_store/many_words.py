"""Adding and removing many words of one length, writing only the rows that change.

Only a word within one move of a changed word can get a new row, and that row names only words
within two. So the graph of that region is built without the change and with it, and the rows
next to the changed words are written from the second.
"""

from __future__ import annotations

from collections.abc import Sequence
from collections.abc import Set as AbstractSet

import numpy as np
from numpy.typing import NDArray

from ladderdb._memory.graph import PatternHashes, letter_codes
from ladderdb._model.letters import Letters
from ladderdb._search.index import ALONE
from ladderdb._store import schema
from ladderdb._store.length_rows import LengthRows
from ladderdb._store.sql_index import FIGURES
from ladderdb._store.statements import ByEngine
from ladderdb._store.writer import Listings, Writer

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

Numbers = NDArray[np.int64]
Mask = NDArray[np.bool_]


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
