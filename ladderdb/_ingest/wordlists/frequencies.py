"""Numbers as people write them, and whether a column of them can be frequencies."""

from __future__ import annotations

import math
import re
from array import array
from collections.abc import Sequence

import numpy as np

from ladderdb._ingest.wordlists.collector import Collector
from ladderdb._ingest.wordlists.wordlist import Frequencies
from ladderdb._model.messages import option, quoted

# What says that there is no number. That includes a spreadsheet's errors, such as #DIV/0!.
_NOTHING = re.compile(r"(?i)\s*(?:[-–—?]|--|n/?a|nan|null|none|\\n|#n/?[avd]|#[\w/¡¿]+[!?])?\s*")
# A doubtful number has two readings: 1,234 is over a thousand in English, and just over one in
# French.
_DOUBTFUL = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}")
_UNGROUPED = re.compile(r"[+-]?(?=[.,]?\d)\d*(?:([.,])\d*)?(?:[eE][+-]?\d+)?")
_GROUPED = re.compile(
    r"[+-]?\d{1,3}(?P<gap>[ '’_\xa0\u2009\u202f.,])(?:\d{2,3}(?P=gap))*\d{3}"
    r"(?:(?!(?P=gap))(?P<mark>[.,])\d+)?"
)
# Plain numbers or empty cells, each followed by a semicolon. A number with exactly three decimals
# does not match, since its point may mark thousands.
_PLAIN_CELLS = re.compile(r"(?:(?:[0-9]{1,20}+(?:\.(?![0-9]{3};)[0-9]{1,20}+)?)?;)*+")
_OTHER_MARK = {".": ",", ",": "."}
_PLAIN_SIGNS = str.maketrans("−－＋．，％٫", "--+.,%.")
_LONGEST = 400


def is_nothing(cell: str) -> bool:
    return len(cell) < _LONGEST and bool(_NOTHING.fullmatch(cell))


def number(cell: str) -> float | None:
    """A cell's value, or None if it is no number. Here both 1,234 and 1.234 are just over one."""
    parsed = _parse(_bare(cell))
    return parsed and parsed[0]


def are_numbers(cells: Sequence[str]) -> bool:
    """Whether at least half of the cells that say anything are numbers."""
    said = [number(cell) is not None for cell in cells if not is_nothing(cell)]
    return any(said) and 2 * sum(said) >= len(said)


def _bare(cell: str) -> str:
    text = cell if cell.isascii() else cell.translate(_PLAIN_SIGNS)
    return text.strip().removeprefix("'").removesuffix("%").rstrip()


def _parse(text: str) -> tuple[float, str | None] | None:
    """A number's value, and the decimal mark that its spelling implies."""
    if len(text) > _LONGEST:
        return None
    if found := _UNGROUPED.fullmatch(text):
        return float(text.replace(",", ".")), found[1]
    if found := _GROUPED.fullmatch(text):
        value = float(text.replace(found["gap"], "").replace(",", "."))
        return value, found["mark"] or _OTHER_MARK.get(found["gap"])
    return None


class FrequencyColumn:
    """A frequency for each entry. How to read 1,234 is settled by the rest of the column."""

    def __init__(self, *, decimal_mark: str = "", delimiter: str = "") -> None:
        self._values = array("d")
        self._delimiter = delimiter
        self._marks = set(decimal_mark)
        self._doubtful = {".": array("q"), ",": array("q")}
        self._examples: dict[str, str] = {}
        self._padded = False
        self._small_integers = self._large_integers = False

    def append(self, cell: str) -> bool:
        """Add a cell's number, or NaN for an empty cell. Returns False for anything else."""
        text = _bare(cell)
        value, mark = _parse(text) or (math.nan if is_nothing(cell) else math.inf, None)
        if math.isinf(value):
            return False
        if text.isdecimal():
            self._small_integers |= value < 1000
            self._large_integers |= value >= 1000
        elif mark and _DOUBTFUL.fullmatch(text):
            self._doubtful[mark].append(len(self._values))
            self._examples.setdefault(mark, text)
            self._padded |= text.endswith("0")
        elif mark:
            self._marks.add(mark)
        self._values.append(value)
        return True

    def extend(self, cells: list[str]) -> bool:
        """Add all the cells at once. Returns False, adding none, unless each is plain or empty."""
        text = ";".join(cells) + ";"
        if text.count(";") != len(cells) or not _PLAIN_CELLS.fullmatch(text):
            return False
        values = np.array([float(cell or "nan") for cell in cells])
        if "." in text:
            self._marks.add(".")
        whole = values[list(map(str.isdecimal, cells))]
        self._small_integers |= bool((whole < 1000).any())
        self._large_integers |= bool((whole >= 1000).any())
        self._values.frombytes(values.tobytes())
        return True

    def sums_to(self, cell: str) -> bool:
        """Whether `cell` is the sum of the numbers so far, as in a spreadsheet's row of totals."""
        total = number(cell)
        so_far = float(np.nansum(np.array(self._values) / 2**32)) * 2**32  # cannot overflow
        return len(self._values) > 1 and total is not None and math.isclose(so_far, total)

    def settled(self, into: Collector) -> Frequencies:
        """All the numbers, with those such as 1,234 read as the rest of the column implies."""
        values = np.frombuffer(self._values, np.float64)
        for mark, example in self._examples.items():
            if self._separates_thousands(mark, example, into):
                at = np.frombuffer(self._doubtful[mark], np.int64)
                values[at] = np.round(values[at] * 1000)
        return values

    def _separates_thousands(self, mark: str, example: str, into: Collector) -> bool:
        if len(self._marks) == 1:
            return mark not in self._marks
        # Spreadsheets separate cells with semicolons where the comma is the decimal mark.
        thousands = mark == ("." if self._delimiter == ";" else ",")
        sure = not self._marks and len(self._examples) == 1
        if self._large_integers:
            # The column also has numbers such as 12345, so it does not group thousands.
            sure, thousands = sure and not thousands, False
        elif self._small_integers and not thousands:
            # It also has numbers such as 310. If 5.400 were a fraction, that would be 310.000.
            sure, thousands = sure and self._padded, True
        if not sure:
            raise into.error(
                f"has the frequency {quoted(example)}, whose {quoted(mark)} could mark thousands "
                "or decimals. Save the numbers without thousands separators, or use "
                f"{option('ranked', True)}.",
                "ranked",
            )
        if thousands or mark == ",":
            reading = example.replace(mark, "" if thousands else ".")
            into.note(f"numbers such as {example} were read as {reading}.")
        return thousands


def is_serial(numbers: Sequence[float] | Frequencies) -> bool:
    """Whether these are ranks, row numbers or dice rolls, which say nothing of commonness."""
    values = _whole(numbers)
    count = len(values)
    if count < 2:
        return False
    steps = np.diff(values)
    if (steps == 1).all():
        return bool(count > 2 or values[0] <= 1)
    if (steps > 0).all():
        rolls = (re.fullmatch("[1-6]{4,6}", f"{value:.0f}") for value in values)
        if count > 2 and f"{values[0]:.0f}".strip("1") == "" and all(rolls):
            return True
    # A countdown puts the first word on top, as frequencies would.
    if count < 5 or (steps < 0).all():
        return False
    ordered = np.sort(values)
    tied = np.diff(ordered) == 0
    if tied.mean() > 0.05:
        # Ranks with ties run 1, 2, 2, 4.
        places = ordered[1:] == np.arange(2, count + 1)
        return bool(ordered[0] == 1 and (tied | places).all() and tied.mean() < 0.5)
    # Real counts are never both nearly all different and packed this closely.
    return bool(ordered[-1] - ordered[0] < count * (2 if count >= 20 else 1))


def only_rises(numbers: Frequencies) -> bool:
    """Whether these are whole numbers that rise and never fall: ranks, or counts rarest first."""
    steps = np.diff(_whole(numbers))
    return bool(steps.any() and (steps >= 0).all())


def rises_like_ranks(numbers: Frequencies) -> bool:
    """Whether rising numbers may be ranks: too many to rise by chance, and not mostly tied."""
    values = _whole(numbers)
    tied = np.diff(values) == 0
    # Many words share the lowest counts, but few the top rank.
    counts = tied[0] and tied.mean() >= 0.5
    return len(values) >= (5 if values[0] <= 1 else 10) and not counts


def _whole(numbers: Sequence[float] | Frequencies) -> Frequencies:
    """The numbers that are there, or none if any is negative or a fraction."""
    values = np.asarray(numbers, np.float64)
    values = values[np.isfinite(values)]
    return values if ((values >= 0) & (values == np.floor(values))).all() else values[:0]
