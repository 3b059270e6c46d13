"""A workbook is read wherever CSV is, and one that would fill the memory is refused."""

import io
import json
import zipfile
from datetime import date
from pathlib import Path

import openpyxl
import pytest

from ladderdb import InvalidInputError
from ladderdb._ingest.pairs import PAIR_HEADINGS
from ladderdb._io import limits
from ladderdb._io.source import open_text
from ladderdb._io.table import read_table

from ingest.wordlists.loading import bare, load, read_list


def xlsx(*sheets, hidden=0):
    """Each sheet is a list of rows, or a dictionary of cells by their addresses."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for number, content in enumerate(sheets, 1):
        sheet = book.create_sheet(f"Week {number}")
        sheet.sheet_state = "hidden" if number <= hidden else "visible"
        if isinstance(content, dict):
            for address, value in content.items():
                sheet[address] = value
        else:
            for row in content:
                sheet.append(row)
    book.active = hidden
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


def zipped(parts):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return saved.getvalue()


def ods(*rows):
    """Each row is how often it is repeated, and its cells as XML."""
    body = "".join(
        f'<table:table-row table:number-rows-repeated="{times}">{cells}</table:table-row>'
        for times, cells in rows
    )
    spaces = " ".join(
        f'xmlns:{it}="urn:oasis:names:tc:opendocument:xmlns:{it}:1.0"'
        for it in ("office", "table", "text")
    )
    content = (
        f"<office:document-content {spaces}><office:body><office:spreadsheet>"
        f'<table:table table:name="Sheet1">{body}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": kind, "META-INF/manifest.xml": "<m/>", "content.xml": content})


def cell(text, times=1):
    start = f'<table:table-cell table:number-columns-repeated="{times}"'
    filled = f' office:value-type="string"><text:p>{text}</text:p></table:table-cell>'
    return start + (filled if text else "/>")


def test_a_sheet_loads_as_its_csv_does():
    rows = [["My words"], [], ["Word", "Count"], ["cat", 5400], ["cot", 1.234], ["x-ray", 2]]
    found, words = load(xlsx(rows))
    assert found == {"cat": 5400, "cot": 1.234}
    assert [(it.example, it.line) for it in words.skips] == [("My words", 1), ("x-ray", 6)]
    assert words.sources[0].format == "csv (workbook)"


def test_the_first_sheet_with_cells_is_read_and_the_others_are_named():
    found, words = load(xlsx([], {"C3": "cat", "C4": "cot"}, [["dog"]], []))
    assert found == bare("cat cot")
    assert "'Week 2' was read, and not 'Week 3'." in words.notes[0]


def test_a_hidden_sheet_is_passed_over():
    found, words = load(xlsx([["dog"]], [["cat"]], hidden=1))
    assert (found, words.notes[1:]) == (bare("cat"), ())


@pytest.mark.parametrize(
    "cover", [[["Spelling lists"]], [["Spelling lists"], ["made by Class 3"], ["for next term"]]]
)
def test_the_error_for_a_cover_sheet_names_the_others_and_no_flag(cover):
    with pytest.raises(InvalidInputError, match="not 'Week 2'") as caught:
        load(xlsx(cover, [["cat"]]))
    assert "--" not in str(caught.value)


@pytest.mark.parametrize("beside", [{}, {"D4": 9, "D5": 2}])
def test_a_truth_value_is_no_word_and_its_cell_is_named(beside):
    found, words = load(xlsx({"C4": "faute", "C5": True, **beside}))
    assert list(found) == ["faute"]
    assert [(it.example, it.line) for it in words.skips] == [("TRUE in cell C5", 5)]


def test_an_error_in_place_of_a_frequency_is_none_as_in_csv():
    rows = [["word", "count"], ["cat", 5], ["cot", "#DIV/0!"]]
    as_csv = "word,count\ncat,5\ncot,#DIV/0!\n"
    assert load(xlsx(rows))[0] == load(as_csv)[0] == {"cat": 5, "cot": None}


def test_the_empty_cells_that_pad_an_ods_sheet_cost_nothing():
    padded = ods((1, cell("cat") + cell("", 16383)), (1, cell("cot")), (1048574, cell("", 16384)))
    assert load(padded)[0] == bare("cat cot")


def test_dates_are_iso_and_rows_keep_their_numbers():
    rows = [
        ["Start", "End", "Date", "Note"],
        ["'-ed", "-er", date(2027, 3, 4), 'a,\n"b"'],
        ["c", 3],
    ]
    with open_text(io.BytesIO(xlsx(rows)), "x") as text:
        table = read_table(text, PAIR_HEADINGS)
        assert table.header.column("day", "date") == 2
        assert list(table.rows) == [
            (2, ["-ed", "-er", "2027-03-04", 'a,\n"b"']),
            (3, ["c", "3", "", ""]),
        ]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: xlsx({"A1": "cat", "XFD1048576": "cot"}), "row 1,048,576 and column 16,384"),
        (lambda: xlsx([["cat"]], {"A1": "cat", "XFD1048576": 7}), "spans over"),
        (lambda: ods((1048576, cell("cat", 16384))), "spans over"),
        (lambda: ods((1, cell("cat")), (10**6, cell("")), (1, cell("", 999) + cell("a"))), "spans"),
        (lambda: ods((10**6, cell("a" * 2000))), "characters"),
        (lambda: ods((1, cell('a<text:s text:c="2000000000"/>'))), "characters"),
        (lambda: zipped({"xl/workbook.xml": " " * 2 * limits.ANY_RATIO_BELOW}), "500 times"),
        (lambda: zipped({"xl/workbook.xml": "<a>"}), "damaged"),
        (lambda: xlsx([["cat"]])[:-200], "damaged"),
        (lambda: xlsx([]), "holds no words"),
        (lambda: zipped({"[Content_Types].xml": "", "word/document.xml": ""}), "office document"),
    ],
)
def test_a_workbook_that_cannot_be_read_is_refused(make, cause):
    with pytest.raises(InvalidInputError, match=cause):
        read_list(make())


def test_a_text_counts_once_for_each_cell_that_repeats_it(monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 100_000)
    with zipfile.ZipFile(io.BytesIO(xlsx([["cat"]]))) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    parts["xl/sharedStrings.xml"] = f"<sst><si><t>{'a' * 2000}</t></si></sst>"
    rows = '<row><c t="s"><v>0</v></c></row>' * 100
    parts["xl/worksheets/sheet1.xml"] = f"<worksheet><sheetData>{rows}</sheetData></worksheet>"
    with pytest.raises(InvalidInputError, match="100,000 characters"):
        read_list(zipped(parts))


def test_the_commands_take_workbooks(run):
    Path("words.xlsx").write_bytes(xlsx([["word"], ["cat"], ["cog"]]))
    Path("more.ods").write_bytes(ods((1, cell("cot"))))
    assert run("load words.xlsx --db words.db").code == 0
    assert run("add --file more.ods --db words.db").code == 0
    assert run("export --db words.db").lines == ["cat", "cog", "cot"]
    solved = run("batch - --db words.db", stdin=xlsx([["end", "start"], ["cog", "cat"]], [["x"]]))
    assert json.loads(solved.out)["words"] == ["cat", "cot", "cog"]
    assert "not 'Week 2'" in solved.err
