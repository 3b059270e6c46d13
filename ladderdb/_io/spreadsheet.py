"""Cells as a spreadsheet has them: the text of a value, and CSV that is safe to open in one."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable

# What makes a spreadsheet run a cell, and the apostrophe that we put in front to stop it.
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "'")
# Reading makes a line feed of a carriage return.
_GUARDED = tuple(f"'{start}" for start in (*FORMULA_STARTS, "\n"))


class Truth(str):
    """`true` or `false` where nobody need have typed it: a French spreadsheet makes one of vrai."""

    address = ""


def cell_text(value: object) -> str:
    """A value from a workbook or from JSON, as a cell of CSV would hold it."""
    if isinstance(value, str):
        return value
    if isinstance(value, float):
        text = repr(value).removesuffix(".0")
        # As text, 1.234 could be taken for a thousand and more, which 1.2340 cannot.
        return f"{text}0" if text[-4:-3] == "." else text
    if isinstance(value, bool):
        return Truth(str(value).lower())
    if isinstance(value, list | tuple):
        return "[...]"
    return "" if value is None else str(value)


def unguarded(cell: str) -> str:
    """A cell without its padding, or the apostrophe that `csv_line` put in front."""
    return cell[1:] if cell.startswith(_GUARDED) else cell.strip()


def csv_line(cells: Iterable[object]) -> str:
    """One row of CSV that is safe to open in a spreadsheet.

    Text that would run as a formula gets an apostrophe in front. A cell with a semicolon is quoted,
    since some spreadsheets split there.
    """
    guarded = [
        f"'{cell}" if isinstance(cell, str) and cell.startswith(FORMULA_STARTS) else cell
        for cell in cells
    ]
    line = io.StringIO()
    # The writer quotes any cell that holds a character of the line's ending.
    csv.writer(line, lineterminator=";\r\n").writerow(guarded)
    return line.getvalue().removesuffix(";\r\n") + "\n"
