"""The lists in each language's file, which keep puzzles fit to print."""

import gzip
import unicodedata
from collections import Counter

import pytest

import ladderdb
from ladderdb._ingest.languages import catalog
from ladderdb._ingest.wordlists import builtin

from ingest.hunspell.spelling import installed

PUBLISHED = ["de", "el", "en", "es", "fr", "he", "it", "nl", "pl", "pt", "ru", "sv", "tr", "uk"]
LISTS = ["misread", "unfit", "inflected", "function_words", "hidden", "hidden_forms", "harmless"]


@pytest.mark.parametrize("code", PUBLISHED)
def test_each_list_is_spelled_as_a_dictionary_spells_and_repeats_nothing(code):
    profile = catalog.profile(code)
    assert all((profile.has_hidden_words, profile.unfit, profile.function_words))
    for key in LISTS:
        words = getattr(profile, key).split()
        assert [it for it in words if it != unicodedata.normalize("NFC", it.lower())] == []
        assert [word for word, uses in Counter(words).items() if uses > 1] == []
        # A Latin `a` in a Russian word looks right, and matches nothing.
        scripts = {unicodedata.name(it).split()[0] for it in "".join(words) if it.isalpha()}
        assert len(scripts) <= 1


@pytest.mark.parametrize("word", ["nude", "thong", "fanny"])
def test_english_hides_what_a_newspaper_would_not_print(word):
    assert word in builtin.hidden_words()


def test_an_english_stored_without_those_marks_keeps_them_out_of_its_puzzles(tmp_path):
    with ladderdb.Database(tmp_path / "words.db", create=True) as db:
        words = db.dictionary("english", create=True)
        for ladder in ("nude rude ride hide", "thong thing think thank", "fanny funny runny runty"):
            words.add(ladder.split())
        found = words.puzzles(steps=2, count=3)
        with pytest.raises(ladderdb.NoLadderError, match="Only 3 "):
            words.puzzles(steps=2, count=4)
    assert {it.solution[1] for it in found} == {"ride", "think", "runny"}


def test_the_built_in_english_was_built_from_the_present_lists():
    profile = catalog.profile("en")
    unfit = set(profile.unfit.split()).difference(builtin.hidden_words())
    assert builtin.base_words() & {*unfit, *profile.function_words.split()} == set()
    lines = gzip.decompress(builtin.word_list("english").read_bytes()).decode().splitlines()
    frequency = dict(map(str.split, lines))
    assert [word for word in unfit if float(frequency.get(word, 0)) > 75] == []


# A dictionary, the words that release 1.1 put in its puzzles, and everyday words that look alike.
REAL = {
    "it_IT": ("anali cacca cazzo figa figo merda porno", "anni fico fichi tetto tetti"),
    "nl": ("geil gelul hoer homo kloot nazi neger porno slet", "hoera kloof neer piste reu"),
    "sv_SE": ("fitta hora jävel jävla luder penis piss porr skita", "hen höra klamp podd tapp"),
}


@pytest.mark.parametrize("dictionary", REAL)
def test_a_year_of_puzzles_has_no_obscenity_and_no_function_word_for_an_end(dictionary, tmp_path):
    offensive, everyday = (set(it.split()) for it in REAL[dictionary])
    language = catalog.language(dictionary)
    with ladderdb.Database(tmp_path / "words.db", create=True) as db:
        words = db.dictionary("real", create=True)
        words.load(installed(dictionary), language=language.code, max_length=5)
        year = words.schedule(first="2027-01-01", days=365, steps="4-6", seed=1).puzzles
        assert {it for it in offensive | everyday if words.lookup(it).hidden} == offensive
    shown = {word for puzzle in year for word in puzzle.solution}
    assert not shown & {*offensive, *language.profile.hidden.split(), *language.profile.rare_words}
    ends = {word for puzzle in year for word in (puzzle.start, puzzle.end)}
    assert not ends & set(language.profile.function_words.split())


def test_the_built_in_list_keeps_its_unfit_words_out_under_any_name():
    with ladderdb.Database("words.db", create=True) as db:
        words = db.dictionary("mine", create=True)
        words.load(builtin="english", max_length=3)
        words.tag("few", ["bum", "bun"])
        asked = {"steps": 1, "start": "bus", "rules": ladderdb.Rules(within="few")}
        with pytest.raises(ladderdb.NoLadderError, match="Only 1 of"):
            words.puzzles(count=2, **asked)
        assert words.puzzles(**asked)[0].end == "bun"
