"""The page counts letters as the dictionary does, in any script."""

import contextlib
import json
import random
import unicodedata

import pytest

from ladderdb import InvalidInputError
from ladderdb._ingest.languages import language
from ladderdb._model.letters import FOLD_KINDS, Letters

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


def assert_the_browser_agrees(page, cases):
    """Each case is some letter settings, and texts to cut into letters and into tiles."""
    found = page.evaluate(
        """async (cases) => {
            const { split, splitAsSpelled } = await import("./static/letters.js");
            return JSON.stringify(JSON.parse(cases).map(([dictionary, texts]) =>
                texts.map(([text, spelling]) => [split(text, dictionary), splitAsSpelled(spelling, dictionary)])));
        }""",  # noqa: E501
        json.dumps(
            [
                [{**it._asdict(), "letters": it.sequences}, [(x, it.spell(x)) for x in texts]]
                for it, texts in cases
            ]
        ),
    )
    for (letters, texts), answers in zip(cases, json.loads(found), strict=True):
        for text, answer in zip(texts, answers, strict=True):
            cut = list(letters.split(letters.normalize(text)))
            assert answer == [cut, letters.split_as_spelled(letters.spell(text))], (letters, text)


def test_every_letter_is_folded_as_ladderdb_does(page, visit):
    scripts = [(0x21, 0x700), (0x8F0, 0x8F4), (0x1100, 0x1200), (0x1D00, 0x2190), (0x3040, 0x3190)]
    codes = [code for span in [*scripts, (0xFF21, 0xFFA0)] for code in range(*span)]
    codes += [*range(0xAC00, 0xD7A4, 29), 0xD7A3]
    known = [chr(code) for code in codes if unicodedata.category(chr(code))[0] in "LM"]
    texts = [f"{letter}a{letter}\u0301" for letter in known]
    texts += ["ΝΟΜΟΣ", "l’Été", "I\u0307I", "chllch", "क्\u200dष", "می\u200cروم", "𐐀a"]
    visit()
    settings = [
        {},
        {"keep_case": True, "fold": "accents,harakat,jamo,kana"},
        {"locale": "tr", "fold": "accents,ş=ş,ê=ê,œ=oe,ё=е,ς=σ,\u200c=", "sequences": "ch,ll"},
    ]
    assert_the_browser_agrees(page, [(Letters().overridden(**it), texts) for it in settings])


def test_each_languages_rules_fold_as_ladderdb_does(page, visit):
    texts = ["HÒA", "thủy", "quý", "col·le", "coŀle", "façana", "ﾊﾟﾝ", "ゲーム", "أَمَـل", "ٱسم"]
    visit()
    settings = [language(code).letter_settings for code in ("ar", "ca", "ja", "vi")]
    assert_the_browser_agrees(page, [(Letters().overridden(**it), texts) for it in settings])


def test_random_rules_fold_random_words_as_ladderdb_does(page, visit):
    chance, cases = random.Random(0), []
    characters = "aeéêßΣς-.$𐐀\u0301\u0323\u200cハはパァぁﾊﾟ\u3099한하ㄴ\u11abكاـ\u064e\u0654"

    def text(alphabet, least, most):
        return "".join(chance.choices(alphabet, k=chance.randint(least, most)))

    while len(cases) < 400:
        alphabet = chance.sample(characters, 5)
        rules = [f"{text(alphabet, 1, 3)}={text(alphabet, 0, 2)}" for _ in range(3)]
        fold = ",".join(it for it in [*FOLD_KINDS, *rules] if chance.random() < 0.6)
        with contextlib.suppress(InvalidInputError):
            letters = Letters().overridden(fold=fold, sequences=chance.choice(["", "ae,aa"]))
            cases.append((letters, [text(alphabet, 1, 8) for _ in range(15)]))
    visit()
    assert_the_browser_agrees(page, cases)
