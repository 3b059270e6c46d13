"""A worksheet speaks its dictionary's language, and says what that dictionary ignores."""

import html
import io
import json
import re
from pathlib import Path

import pytest

import ladderdb
from ladderdb._games.publishing import wording

from support import maker

LADDER = {"start": "жаб", "end": "шиб", "steps": 2, "date": "2027-03-02"}


@pytest.fixture(scope="module")
def make(tmp_path_factory):
    with ladderdb.Database(tmp_path_factory.mktemp("sheets") / "words.db", create=True) as db:
        yield maker(db)


@pytest.fixture(scope="module")
def cyrillic(make):
    """It has every kind of folding, and no word that could be taken for English."""
    return make("жаб жиб шаб шиб жук", fold="accents,harakat,jamo,kana,ё=е,-=")


def text_of(words, entry, moves=("change",), avoid=(), **options):
    document = {"rules": {"moves": moves, "avoid": avoid}, "puzzles": [entry]}
    words.export_puzzles(document, file := io.StringIO(), format="worksheet", **options)
    return html.unescape(re.sub(r"(?s)<style>.*</style>|<[^>]*>", " ", file.getvalue()))


def both_kinds(words, **options):
    clues = dict.fromkeys(["жиб", "шаб", "шиб"], "?")
    classic = text_of(words, LADDER, avoid=["жук"], **options)
    return classic + text_of(words, LADDER, clued=True, clues=clues, **options)


def test_every_word_on_a_sheet_comes_from_the_wording(cyrillic):
    entries = "".join(f'{key} = "¶"\n' for key in wording.translation("en").sheet)
    Path("own.toml").write_text(f'language = "ru"\n[sheet]\n{entries}', encoding="utf-8")
    text = both_kinds(cyrillic, wording="own.toml")
    assert re.findall("[A-Za-z]+", text) == []
    assert "2 марта 2027" in text


@pytest.mark.parametrize("code", sorted({*wording.translations()} - {"en"}))
def test_no_english_is_left_on_a_sheet(cyrillic, code):
    def phrases(text):
        return set(re.findall(r"(?=\b([a-z]+ [a-z]+|steps|answers)\b)", text.lower()))

    english = phrases(both_kinds(cyrillic))
    assert {"change one", "start here", "other answer", "answers", "not use"} < english
    assert phrases(both_kinds(cyrillic, language=code)) & english == set()
    theirs, ours = wording.translation(code).sheet, wording.translation("en").sheet
    assert {key for key in ours if theirs[key] == ours[key]} <= {"name", "date"}


@pytest.mark.parametrize(
    ("words", "fold", "said"),
    [
        ("vote côté", "accents,œ=oe", "do not count: ô = o. These count as the same: œ = oe."),
        ("año ano", "accents,ñ=ñ", "Accents do not count: é = e, ñ ≠ n."),
        ("パン ペン", "kana", "Katakana and hiragana count as the same."),
        ("한 할", "jamo", "each vowel of a syllable counts as one letter."),
        ("كتب كذب", "harakat", "Vowel marks do not count."),
    ],
)
def test_a_sheet_says_what_is_folded(make, words, fold, said):
    start, end = words.split()
    text = text_of(make(words, fold=fold), {"start": start, "end": end, "steps": 1})
    assert said in text.replace("\xa0", " ")


def export(run, language, *options):
    Path("words.txt").write_text("pain\t9\nmain\t5\nmerde\t2\n")
    Path("a.json").write_text(
        json.dumps({"puzzles": [{"start": "pain", "end": "main", "steps": 1}]})
    )
    assert run(f"load words.txt --db words.db --language {language}").code == 0
    return run("puzzle export a.json --db words.db --format worksheet", *options)


def test_the_language_is_the_dictionarys_unless_another_is_named(run):
    french = export(run, "fr_CH")
    assert (french.err, '<html lang="fr-CH" dir="ltr">' in french.out) == ("", True)
    hebrew = run("puzzle export a.json --db words.db --format worksheet --language he")
    assert '<html lang="he" dir="rtl">' in hebrew.out


def test_a_language_without_a_translation_or_hidden_words_gets_a_note_on_each(run):
    done = export(run, "qqq_XX_variant")
    assert (done.code, "<h2>Answers</h2>" in done.out) == (0, True)
    assert "no translation into 'qqq-XX'" in done.err
    assert "no built-in list of qqq words to hide" in done.err
    assert run("puzzle export a.json --db words.db --format csv").err == ""
