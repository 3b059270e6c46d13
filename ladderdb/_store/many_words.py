"""Adding and removing many words of one length, writing only the rows that change.

Only a word within one move of a changed word can get a new row, and that row names only words
within two. So the index of that region is derived twice, without the change and with it, and
the difference is written. A row at the region's rim is incomplete, but alike in both.
"""

from __future__ import annotations

import random
from collections.abc import Collection, Sequence
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from ladderdb._memory.grouping import letter_codes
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


def change(writer: Writer, length: int, new: Listings, gone: Collection[str]) -> None:
    index = writer.index()
    known = index.lengths[length]
    [(text, numbers)] = index.rows(_WORDS_AND_COMPONENTS, length=length)
    # From here on, a word's number is its place in this list.
    words = [*text.split("\n"), *new.words]
    is_new = np.arange(len(words)) >= len(words) - len(new.words)
    is_gone = np.zeros(len(words), dtype=bool)
    if gone:
        is_gone = np.fromiter(map(set(gone).__contains__, words), bool, len(words))
    stored = np.full(len(words), ALONE, dtype=np.int64)
    stored[~is_new] = np.fromstring(numbers, dtype=np.int64, sep=" ")

    region = _region(words, length, writer.letters, is_new | is_gone)
    was_in, now_in = (
        sorted(np.flatnonzero(region & ~absent).tolist(), key=words.__getitem__)
        for absent in (is_new, is_gone)
    )
    before, after = (
        LengthRows([words[at] for at in numbered], length, writer.letters)
        for numbered in (was_in, now_in)
    )
    old_links, links = before.links(), after.links()
    relinked = {word: it for word, it in links.items() if old_links.get(word, it) != it}

    components = _joined(writer, length, stored, np.array(now_in, dtype=np.int64), after, is_new)
    cut_off = [at for at in now_in if relinked.get(words[at]) == ("", None)]
    components[cut_off] = ALONE

    writer.delete(schema.words, gone, length=length)
    writer.insert_words(
        length,
        new,
        {
            "component": components[is_new].tolist(),
            "neighbors": [links[word].neighbors for word in new.words],
            "patterns": [links[word].patterns for word in new.words],
        },
    )
    writer.update_words(length, {word: it._asdict() for word, it in relinked.items()})
    renumbered = np.flatnonzero((components != stored) & ~is_new & ~is_gone).tolist()
    writer.update_words(
        length, {words[at]: {"component": int(components[at])} for at in renumbered}
    )
    _write_patterns(writer, length, before, after)

    figures: dict[str, int | None] = dict.fromkeys(FIGURES)
    # After a removal one number may cover two components, so they can no longer be counted here.
    if known.counts and not gone:
        more_edges = int(after.graph.degrees.sum() - before.graph.degrees.sum()) // 2
        figures.update(_component_figures(components), edges=known.counts["edges"] + more_edges)
    alphabet = "\n".join(sorted({*known.alphabet, *after.graph.alphabet}))
    size = known.words + len(new.words) - len(gone)
    writer.update_length(length, words=size, alphabet=alphabet, **figures)


def _region(
    words: Sequence[str], length: int, letters: Letters, changed: NDArray[np.bool_]
) -> NDArray[np.bool_]:
    """The words within two moves of the changed ones, and a few more whose hashes collide."""
    codes, _ = letter_codes(words, length, letters)
    salt = random.Random(0)
    weights = [np.uint64(salt.getrandbits(64) | 1) for _ in range(length)]
    hashes = np.zeros(len(words), dtype=np.uint64)
    for place, weight in enumerate(weights):
        hashes += codes[:, place] * weight
    region = changed
    for _ in range(2):
        inside = np.flatnonzero(region)
        region = region.copy()
        bits = min(len(inside).bit_length() + 10, 25)
        for place, weight in enumerate(weights):
            patterns = (hashes - codes[:, place] * weight) >> np.uint64(64 - bits)
            wanted = np.zeros(2**bits, dtype=bool)
            wanted[patterns[inside]] = True
            region |= wanted[patterns]
    return region


def _joined(
    writer: Writer,
    length: int,
    stored: Numbers,
    numbered: Numbers,
    after: LengthRows,
    is_new: NDArray[np.bool_],
) -> Numbers:
    """Each word's component, once new words have joined some. The largest keeps its number."""
    roots = after.graph.roots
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


def _write_patterns(writer: Writer, length: int, before: LengthRows, after: LengthRows) -> None:
    was, now = (dict(zip(it.shared, it.members, strict=True)) for it in (before, after))
    stale = [pattern for pattern, members in was.items() if now.get(pattern) != members]
    writer.delete(schema.patterns, stale, length=length)
    differs = [was.get(pattern) != members for pattern, members in now.items()]
    columns = {"pattern": compress(now, differs), "members": compress(now.values(), differs)}
    writer.insert(schema.patterns, columns, length=length)


def _component_figures(components: Numbers) -> dict[str, int]:
    sizes = np.bincount(components[components != ALONE])
    isolated = int(np.count_nonzero(components == ALONE))
    return {
        "components": int(np.count_nonzero(sizes)) + isolated,
        "isolated": isolated,
        "largest_component": int(sizes.max(initial=1)),
    }
