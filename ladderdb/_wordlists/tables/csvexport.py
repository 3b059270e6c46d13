"""ladderdb's own CSV export, which brings hidden marks and guards words against spreadsheets."""

from __future__ import annotations

from ladderdb._model.export_format import FORMULA_STARTS
from ladderdb._model.letters import can_be_stored
from ladderdb._model.messages import option, quoted
from ladderdb._wordlists.collector import Batch, Collector
from ladderdb._wordlists.tables.frequencies import is_blank
from ladderdb._wordlists.tables.headings import Row, cell_at, position

EXPORT_HEADER = ["word", "frequency", "hidden"]
_GUARDED = tuple(f"'{start}" for start in FORMULA_STARTS)


def export_columns(header: Row) -> list[int]:
    """Where a CSV export's three columns are, as a spreadsheet may have moved them."""
    places = [at for name in EXPORT_HEADER if (at := position(header, name)) is not None]
    return places if len(places) == len(EXPORT_HEADER) else []


def from_export(batch: Batch, header: Row, places: list[int], into: Collector) -> Batch:
    """Note the hidden marks, and drop the quote that kept a word from being a formula."""
    rows, line_of = batch
    word_at, _, mark_at = places
    plain = list(rows)
    for at, row in enumerate(rows):
        word = str(cell_at(row, word_at) or "")
        if word.startswith(_GUARDED):
            word = word[1:]
            plain[at] = [*row[:word_at], word, *row[word_at + 1 :]]
        mark = cell_at(row, mark_at)
        if mark == "false" or is_blank(mark) or row == header:
            continue
        mark = str(mark).strip().lower()
        if mark in ("true", "yes", "1"):
            word = into.letters.normalize(into.trim(word))
            if word and can_be_stored(word) and not into.letters.too_long(word):
                into.hidden.add(word)
        elif mark not in ("false", "no", "0"):
            raise into.error(
                f"has {quoted(mark)} under 'hidden' on line {line_of(at)}. Write true or false, "
                f"or leave the column out with {option('column', 'word,frequency')}."
            )
    return plain, line_of
