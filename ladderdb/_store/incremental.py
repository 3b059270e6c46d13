"""Adding, removing and updating words of one length, in whichever way is least work."""

from __future__ import annotations

from collections.abc import Mapping

from ladderdb._store.few_words import FewWords
from ladderdb._store.states import Listing
from ladderdb._store.writer import Listings, Writer

# Up to this many words are always edited one by one, which needs no NumPy.
_FEW = 8
# What one word costs that way, and each string that it must try, counted in words of its length
# passed over by `many_words`.
_WORD_COST, _TRY_COST = 8000, 5
# Once more than this share of a length comes or goes, nearly every row changes.
_REBUILD_SHARE = 0.25


def change_words(
    writer: Writer,
    length: int,
    listed: Mapping[str, Listing],
    wanted: Mapping[str, Listing | None],
) -> None:
    """Make words as `wanted`, where `None` is unlisted. `listed` has those that are there now."""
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
    known = writer.index().lengths.get(length)
    if known is None or len(gone) == known.words or count > max(_FEW, known.words * _REBUILD_SHARE):
        merged = writer.listings(length).by_word() | new
        writer.rebuild(length, Listings.of({w: it for w, it in merged.items() if w not in gone}))
    elif count <= max(_FEW, known.words / (_WORD_COST + _TRY_COST * length * len(known.alphabet))):
        FewWords(writer, length).change(Listings.of(new), gone)
    else:
        from ladderdb._store import many_words

        many_words.change(writer, length, Listings.of(new), gone)
