"""Writing CSV that is safe to open in a spreadsheet."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable

# What makes a spreadsheet run a cell, and the apostrophe that we put in front to stop it.
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "'")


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
