"""The sheet of an .xlsx or .ods workbook, as rows of cells."""

from __future__ import annotations

import re
from array import array
from collections.abc import Iterator
from contextlib import suppress
from typing import IO
from xml.parsers import expat
from zipfile import ZipFile

from ladderdb._io import limits
from ladderdb._io.spreadsheet import Truth, cell_text
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import first_few, quoted

_NEEDS_QUOTES = re.compile(r'[,"\r\n]')
_CELL_ADDRESS = re.compile(r"([A-Za-z]{1,9})([0-9]+)")


def is_workbook(archive: ZipFile) -> bool:
    names = archive.namelist()
    if "mimetype" in names:
        with archive.open("mimetype") as kind:
            return b"opendocument.spreadsheet" in kind.read(100)
    return "xl/workbook.xml" in names


class Sheet:
    """A workbook's first sheet that is shown and has any cells. `notes` name the others."""

    def __init__(self, file: IO[bytes], archive: ZipFile, name: str) -> None:
        from python_calamine import CalamineWorkbook, SheetVisibleEnum

        _SizeCheck(name).check(archive)
        file.seek(0)
        with CalamineWorkbook.from_filelike(file) as book:
            shown = (it for it in book.sheets_metadata if it.visible == SheetVisibleEnum.Visible)
            sheets = (book.get_sheet_by_name(it.name) for it in shown)
            filled = (sheet for sheet in sheets if sheet.height)
            self._sheet = next(filled, None)
            others = [quoted(sheet.name) for sheet in filled]
        self.notes: list[str] = []
        if self._sheet and others:
            self.notes.append(
                f"{name}: the sheet {quoted(self._sheet.name)} was read, and not "
                f"{first_few(others, 20)}. To read another, move it to the front."
            )

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Each row with its number. A date is written as 2027-03-04, however the sheet shows it."""
        if self._sheet is None:
            return
        _, first_column = self._sheet.start or (0, 0)
        for number, values in enumerate(self._sheet.iter_rows(), 1):
            cells = list(map(cell_text, values))
            for column, cell in enumerate(cells, first_column + 1):
                if isinstance(cell, Truth):
                    cell.address = f"{_column_letters(column)}{number}"
            yield number, cells

    def lines(self) -> Iterator[str]:
        """The rows as CSV, one to a line, for whatever reads text."""
        return (",".join(map(_csv_cell, cells)) + "\n" for _, cells in self.rows())


def _csv_cell(cell: str) -> str:
    if isinstance(cell, Truth):
        return f"={cell.upper()}()"
    if _NEEDS_QUOTES.search(cell):
        return '"' + re.sub(r"[\r\n]+", " ", cell.replace('"', '""')) + '"'
    return cell


class _SizeCheck:
    """Refuses a workbook that would fill the memory, before calamine builds it.

    The size of the file says little. calamine allocates the whole rectangle that a sheet's cells
    span, and copies a text into each cell that repeats it. If that fails, it ends the process.
    """

    def __init__(self, name: str) -> None:
        self._name = name
        self._cells_of_earlier_sheets = self._characters = 0
        # An .xlsx file keeps each text once, in a list to which its cells refer by position.
        self._shared_sizes = array("q")
        # The position reached in the sheet, and how far its filled cells extend.
        self._row = self._column = self._height = self._width = 0
        # How many rows and columns the current cell stands for, in an .ods file.
        self._rows = self._columns = 1
        self._is_shared = False
        self._text = ""

    def check(self, archive: ZipFile) -> None:
        parts = [it for it in archive.namelist() if it.lower().startswith(("xl/", "content.xml"))]
        for part in sorted(parts, key=lambda it: "sharedstrings" not in it.lower()):
            parser = expat.ParserCreate()
            parser.buffer_text = True
            parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
            parser.CharacterDataHandler = self._add_text
            with archive.open(part) as file:
                try:
                    parser.ParseFile(file)
                except expat.ExpatError:
                    if part.lower().endswith(".xml"):  # the others are pictures and the like
                        raise

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        match tag.rpartition(":")[2]:
            case "c":
                self._is_shared = attributes.get("t") == "s"
                self._column += 1
                if address := _CELL_ADDRESS.fullmatch(attributes.get("r", "")):
                    self._column, self._row = _column_number(address[1]), int(address[2])
            case "row":
                self._row, self._column = int(attributes.get("r", self._row + 1)), 0
            case "table-cell" | "covered-table-cell":
                self._columns = int(attributes.get("table:number-columns-repeated", 1))
                self._column += self._columns
                if any(key.endswith(("value", "value-type")) for key in attributes):
                    self._fill(len(attributes.get("office:string-value", "")))
            case "table-row":
                self._rows = int(attributes.get("table:number-rows-repeated", 1))
                self._row, self._column = self._row + self._rows, 0
            case "s" if "text:c" in attributes:  # a run of spaces
                self._fill(int(attributes["text:c"]))
            case "sheetData" | "table":
                self._cells_of_earlier_sheets += self._height * self._width
                self._row = self._height = self._width = 0
            case "si" | "v" | "is" | "p":
                self._text = ""

    def _add_text(self, text: str) -> None:
        self._text += text

    def _end(self, tag: str) -> None:
        match tag.rpartition(":")[2]:
            case "si":
                self._shared_sizes.append(len(self._text))
            case "v" if self._is_shared:
                with suppress(IndexError):  # calamine reports that
                    self._fill(self._shared_sizes[int(self._text or 0)])
            case "v" | "is" | "p":
                self._fill(len(self._text))

    def _fill(self, characters: int) -> None:
        self._height, self._width = max(self._height, self._row), max(self._width, self._column)
        self._characters += characters * self._rows * self._columns
        if self._cells_of_earlier_sheets + self._height * self._width > limits.MAX_CELLS:
            raise InvalidInputError(
                f"{self._name} spans over {limits.MAX_CELLS:,} cells, the limit for a workbook: a "
                f"sheet reaches row {self._height:,} and column {self._width:,}. Delete any stray "
                "cell far from the others, or save the sheet as CSV."
            )
        if self._characters > limits.MAX_BYTES:
            raise InvalidInputError(
                f"{self._name} holds more than {limits.MAX_BYTES:,} characters, the limit for a "
                "workbook. Split it into parts."
            )


def _column_number(letters: str) -> int:
    """A is 1, Z is 26 and AA is 27."""
    number = 0
    for letter in letters.upper():
        number = 26 * number + ord(letter) - ord("A") + 1
    return number


def _column_letters(number: int) -> str:
    before, last = divmod(number - 1, 26)
    return (_column_letters(before) if before else "") + chr(ord("A") + last)
