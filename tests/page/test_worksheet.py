"""The worksheet, as Chromium prints it."""

import re
import shutil
import subprocess

import pytest

import ladderdb

from support import need

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def sheet(page, path, tmp_path):
    """Open the worksheet of some ladders of a dictionary."""

    def sheet(name, ends, **options):
        with ladderdb.Database(path) as db:
            words = db.dictionary(name)
            puzzles = [words.puzzles(steps=(1, 999), start=a, end=b)[0] for a, b in ends]
            words.export_puzzles(puzzles, tmp_path / "sheet.html", **options)
        page.set_content((tmp_path / "sheet.html").read_text(encoding="utf-8"))

    return sheet


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_no_ladder_is_cut_and_the_key_has_its_own_page(page, sheet, paper):
    need(shutil.which("pdftotext"), "pdftotext is not installed (Debian: poppler-utils)")
    sheet(
        "chain",
        [("cat", "bit"), ("cat", "dog")] * 7,
        clues={"cat": "FIRST", "bit": "LAST", "dog": "DOG"},
    )
    printed = subprocess.run(
        ["pdftotext", "-", "-"], input=page.pdf(format=paper), capture_output=True, check=True
    )
    *pages, key = printed.stdout.decode().split("\f")[:-1]
    assert (len(pages) > 1, key[:7]) == (True, "Answers")
    assert " ".join(key.split()).count("The only answer in this dictionary.") == 14
    for text in pages:
        ladders = len(re.findall(r"\d steps", text))
        # The longer ladder passes through `dog`, and so has that clue too.
        assert ladders == text.count("FIRST") == text.count("DOG") > 1
    assert [it.count("LAST") for it in pages] == [it.count("6 steps") for it in pages]


def test_only_the_ends_are_given_and_the_key_tells_of_other_answers(page, sheet):
    sheet("ties", [("cat", "dog"), ("cat", "cog")], title=MARKUP, clues={"cot": MARKUP})
    boxes = page.locator("figure").first.locator(".box").all_text_contents()
    assert boxes == [*"cat", *[""] * 6, *"dog"]
    assert page.locator("h1, .clue").all_text_contents() == [MARKUP] * 3
    remarks = ["1 other answer exists.", "The only answer in this dictionary."]
    assert page.locator("li small").all_text_contents() == remarks
    assert page.locator("img, script, link").count() == 0


def test_a_box_holds_one_letter_of_any_script(page, sheet):
    def first_row():
        boxes = page.locator(".row").first.locator(".box").all()
        return [it.text_content() for it in sorted(boxes, key=lambda it: it.bounding_box()["x"])]

    sheet("hebrew", [("שלום", "חלוק")])
    assert first_row() == list("שלום")[::-1]
    sheet("indic", [("काम", "नोक")])
    assert first_row() == ["का", "म"]
    sheet("spanish", [("llama", "chama")])
    assert first_row() == ["ll", "a", "m", "a"]


def test_a_long_ladder_of_long_words_fits_a_page(page, sheet, path):
    with ladderdb.Database(path) as db:
        longest = db.dictionary("diamonds").longest()
    sheet("diamonds", [(longest.start, longest.end)])
    millimetre = 96 / 25.4
    assert page.locator("figure").bounding_box()["height"] < 215 * millimetre
    assert page.evaluate("document.body.scrollWidth") <= 181 * millimetre
