"""The page counts letters as the dictionary does, in any script."""

import unicodedata

import pytest

from ladderdb._model.letters import Letters

from page.browsing import enter, rungs


@pytest.mark.parametrize(
    ("name", "start", "end", "letters", "changed"),
    [
        ("indic", "பால்", "கால்", ["கா", "ல்"], "கா"),
        ("indic", "क्षमा", "क्षमी", ["क्", "ष", "मी"], "मी"),
        ("spanish", "llama", "chama", ["ch", "a", "m", "a"], "ch"),
    ],
)
def test_tiles_are_the_dictionarys_letters(page, visit, expect, name, start, end, letters, changed):
    visit(dict=name, start=start, end=end)
    expect(rungs(page).last.locator(".tile")).to_have_text(letters)
    expect(page.locator(".fresh")).to_have_text([changed])


def test_hebrew_runs_right_to_left(page, visit):
    visit(dict="hebrew", start="שלום", end="חלון")
    tiles = rungs(page).first.locator(".tile")
    assert tiles.first.bounding_box()["x"] > tiles.last.bounding_box()["x"]


def test_a_folded_word_is_shown_as_spelled_and_marked_as_folded(page, visit, expect):
    visit(dict="french", start="PERE", end="mare")
    expect(rungs(page)).to_have_text(["père", "mère", "mare"])
    expect(page.locator(".fresh")).to_have_text(["m", "a"])
    visit(dict="french", start="coeur", end="chœur", move="resize")
    expect(page.get_by_role("img", name="chœur").locator(".tile")).to_have_text(list("choeur"))
    expect(page.locator(".fresh")).to_have_text(["h"])


def test_any_spelling_may_be_played(page, visit, expect):
    visit(view="play", dict="french", steps="3-4")
    expect(rungs(page)).to_have_count(2)
    start = rungs(page).first.inner_text().replace("\n", "")
    enter(page, *{"père": ["MERE", "maré", "mari"], "mari": ["maré", "MERE", "pere"]}[start])
    expect(page.get_by_role("status")).to_have_text("Solved on par!")
    expect(rungs(page).filter(has_text="mère")).to_have_count(1)


def test_words_are_normalized_and_split_as_ladderdb_does(page, visit):
    scripts = [*range(0x21, 0x250), *range(0x370, 0x530), *range(0x1E00, 0x2000)]
    known = [chr(code) for code in scripts if unicodedata.category(chr(code))[0] in "LM"]
    texts = [*known, *(f"a{letter}\u0301" for letter in known)]
    texts += ["ΝΟΜΟΣ", "l’Été", "I\u0307I", "chllch", "क्\u200dष", "می\u200cروم", "𐐀a", " ế "]
    visit()
    for settings in [
        {},
        {"keep_case": True, "fold": "accents"},
        {"locale": "tr", "fold": "accents,ş=ş,ê=ê"},
        {"fold": "accents,ñ=ñ,œ=oe,ё=е,ς=σ,\u200c=", "sequences": "ch,ll"},
    ]:
        letters = Letters().overridden(**settings)
        dictionary = {**letters._asdict(), "letters": letters.sequences}
        found = page.evaluate(
            """async ([texts, dictionary]) => {
                const { split } = await import("./static/letters.js");
                const cut = (text) => split(text, dictionary).join("|");
                return texts.split("\\n").map(cut).join("\\n");
            }""",
            ["\n".join(texts), dictionary],
        )
        assert found.split("\n") == ["|".join(letters.split(letters.word(it))) for it in texts]
