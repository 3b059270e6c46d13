"""A table gives the same rows whatever its delimiter and titles, with a header or without."""

import io

import pytest

from ladderdb._io.source import open_text
from ladderdb._io.spreadsheet import csv_line
from ladderdb._io.table import read_table


def rows(content):
    with open_text(io.StringIO(content, newline="")) as text:
        return [cells for _, cells in read_table(text, [("name", "note")]).rows]


@pytest.mark.parametrize(
    "content",
    [
        "load,Cargo\ngoad,Spur on\n",
        "Clues, week 3\nload\tCargo\ngoad\tSpur on\n",
        "Clues, week 3\nload,Cargo\ngoad,Spur on\n",
        "Clues;\n;\nload;Cargo\ngoad;Spur on\n",
        "Clues, week 3\n\nName|Note\nload|Cargo\ngoad|Spur on\n",
        "```\nsome clues\nload,Cargo\ngoad,Spur on\n```\n",
    ],
)
def test_titles_are_left_out(content):
    assert rows(content) == [["load", "Cargo"], ["goad", "Spur on"]]


@pytest.mark.parametrize(("delimiter", "note"), [(",", "a; b"), (";", "a, b"), ("\t", "a, b; c")])
def test_punctuation_in_every_row_is_not_taken_for_the_delimiter(delimiter, note):
    assert rows(f"x{delimiter}{note}\n" * 3) == [["x", note]] * 3


@pytest.mark.parametrize("cell", ["=1+1", "'tis", "-ish", "\t=1+1", "\r=1+1"])
def test_a_guarded_cell_reads_back(cell):
    assert rows("name,note\n" + csv_line(["x", cell])) == [["x", cell.replace("\r", "\n")]]
