"""A file of puzzles goes to a spreadsheet, is edited there, and comes back."""

import csv
import json
from pathlib import Path

import pytest

FILE = {
    "dictionary": "default",
    "seed": "x",
    "steps": "2",
    "title": "Ours",
    "team": ["Ann"],
    "rejected": [["ab", "bc"]],
    "rules": {"max_steps": 9},
    "puzzles": [
        {"start": "cat", "end": "cog", "date": "2027-01-01", "pinned": True, "by": ["Ann"]},
        {
            "solution": ["hen", "pen", "pin"],
            "clues": ["Bird", "Ink | nib", None],
            "date": "2027-01-02",
        },
        {"solution": ["cat", "cag", "cog", "cot"], "authored": True, "date": "2027-01-03"},
    ],
}
BACK = "puzzle export year.csv -o year.json"


@pytest.fixture
def words(load):
    words = load("cat cot cog cag dog hen pen pin hin ab ac bc cats")
    words.export_puzzles(FILE, "year.json")
    words.export_puzzles("year.json", "year.csv")
    return words


def document():
    return json.loads(Path("year.json").read_text())


def edit_row(at, **cells):
    with open("year.csv", newline="") as file:
        rows = list(csv.DictReader(file))
    rows[at] |= cells
    with open("year.csv", "w", newline="") as file:
        writer = csv.DictWriter(file, rows[at])
        writer.writeheader()
        writer.writerows(rows)


@pytest.mark.parametrize("is_bare", [False, True])
def test_a_trip_through_a_spreadsheet_changes_nothing(words, run, is_bare):
    if is_bare:
        rows = [f"{it['date']},{it['start']},{it['end']}" for it in document()["puzzles"]]
        Path("year.csv").write_text("\n".join(["Day,Start,End", *rows]))
    before = Path("year.json").read_text()
    done = run(BACK)
    assert (done.code, done.err, Path("year.json").read_text()) == (0, "", before)


def test_a_pair_may_be_typed_over_another_whose_cells_are_left(words, run):
    before = document()
    edit_row(1, start="cot", end="dog")
    assert run(BACK).code == 0
    after = document()
    assert after["puzzles"][::2] == before["puzzles"][::2]
    assert after["puzzles"][1]["solution"] == ["cot", "cog", "dog"]
    assert (after["rejected"], after["clues"]) == (
        [["ab", "bc"]],
        {"hen": "Bird", "pen": "Ink | nib"},
    )


def test_a_row_takes_its_pin_and_its_keys_to_another_day(words, run):
    Path("year.csv").write_text("date,start,end\n2027-01-09,cat,cog\n2027-01-02,hen,pin\n")
    done = run(BACK)
    moved = document()["puzzles"][0]
    assert (moved["date"], moved["pinned"], moved["by"]) == ("2027-01-09", True, ["Ann"])
    assert "1 authored ladder (2027-01-03: cat to cot)" in done.err


def test_a_note_names_a_rejected_pair_that_a_row_brings_back(words, run):
    edit_row(1, start="bc", end="ab")
    assert "rejected or excluded: bc to ab" in run(BACK).err


def test_a_column_or_a_flag_overrules_the_file(words, run):
    edit_row(0, pinned="no", by="Bo", moves="change resize")
    assert run(BACK, "--title", "New").code == 0
    after = document()
    assert (after["title"], after["rules"]["moves"], after["rules"]["max_steps"]) == (
        "New",
        ["change", "resize"],
        9,
    )
    assert ("pinned" in after["puzzles"][0], after["puzzles"][0]["by"]) == (False, "Bo")


def test_clues_stay_with_their_words_when_a_solution_is_retyped_or_breaks(words, run):
    edit_row(1, solution="hen hin pin")
    assert run(BACK).code == 0
    assert document()["puzzles"][1]["clues"] == ["Bird", None, None]
    words.hide(["hin"])
    edit_row(1, solution="", clues="")
    assert run(BACK).code == 0
    assert document()["puzzles"][1]["clues"] == ["Bird", "Ink | nib", None]


def test_a_clue_that_is_rewritten_in_a_cell_overrules_the_files(words, run):
    Path("year.json").write_text(json.dumps(document() | {"clues": {"pen": "Sty"}}))
    edit_row(1, clues="Bird | Quill | ")
    assert run(BACK).code == 0
    assert "pen,Quill" in run("puzzle export year.json --format clues").lines


def test_a_table_cannot_change_a_published_day(words, run, set_clock):
    set_clock("2027-01-02")
    edit_row(1, start="cot", end="dog")
    assert "2027-01-02: hen to pin, par 2" in run(BACK).err
    edit_row(1, start="hen", end="pin", steps="", solution="")
    assert run(BACK).code == 0


def test_a_table_takes_the_dictionary_of_what_it_replaces(words, load, run):
    kids = load("cat cot cog cag hen pen pin")
    assert "is for the dictionary 'default'" in run(BACK, "--dict", "words2").err
    assert run(BACK, "--dict", "words2", "--force").code == 0
    kids.export_puzzles("year.json", "year.json", title="Kids")
    kids.export_puzzles("year.json", "public", format="site", title="Rungs")
    assert run(BACK).code == 0
    assert (document()["dictionary"], document()["title"]) == ("words2", "Kids")
    assert run("puzzle export year.csv --format site -o public").code == 0
    assert "<title>Rungs" in Path("public/index.html").read_text(encoding="utf-8")


def test_two_clues_may_be_swapped_in_a_table(words, run):
    Path("year.json").write_text(json.dumps(document() | {"clues": {"cat": "Bed", "cog": "Pet"}}))
    edit_row(0, clues="Pet | | Bed")
    assert run(BACK).code == 0
    assert document()["clues"] == {"cat": "Pet", "cog": "Bed"}


def test_a_day_whose_solution_is_withheld_from_the_table_keeps_its_clues(words, run, set_clock):
    set_clock("2027-01-02")
    words.export_puzzles("year.json", "year.json", clues={"cat": "Pet"})
    words.hide(["pen"])
    words.export_puzzles("year.json", "year.csv")
    edit_row(0, clues="Feline | | ")
    assert run(BACK).code == 0
    assert document()["puzzles"][1]["clues"] == ["Bird", "Ink | nib", None]


def test_a_pair_that_another_day_has_may_be_typed_over_a_row(words):
    edit_row(2, start="hen", end="pin")
    words.export_puzzles("year.csv", "year.json")
    typed = document()["puzzles"][2]
    assert (typed["solution"], typed["steps"]) == (["hen", "pen", "pin"], 2)
    assert "authored" not in typed
