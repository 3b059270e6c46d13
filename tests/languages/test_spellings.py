"""One letter, two spellings: each language reads as one word what its players do."""

import pytest

import ladderdb
from ladderdb import _languages
from ladderdb._model.letters import Letters


@pytest.fixture
def load(tmp_path):
    with ladderdb.Database(tmp_path / "words.db", create=True) as db:

        def load(code, words):
            dictionary = db.dictionary("default", create=True)
            dictionary.load(words.split(), language=code)
            return dictionary

        yield load


def test_french_ignores_accents_and_shows_the_commonest_spelling(load):
    french = load("fr", "père mère mare cause causé pause")
    assert list(french.solve("pere", "mare")) == ["père", "mère", "mare"]
    assert list(french.solve("causé", "pause")) == ["cause", "pause"]
    assert french.info().words == 5


def test_russian_reads_yo_as_ye(load):
    assert load("ru", "ёлка елка белка").info().words == 2


def test_greek_capitals_find_accents_and_the_final_sigma(load):
    assert list(load("el", "νόμος τόμος").solve("ΝΟΜΟΣ", "ΤΟΜΟΣ")) == ["νόμος", "τόμος"]


def test_a_hebrew_final_form_is_the_same_letter(load):
    rules = ladderdb.Rules(moves=["anagram"])
    assert load("he", "לחם מלח").solve("לחם", "מלח", rules=rules).steps == 1


def test_persian_takes_either_kaf_and_an_optional_non_joiner(load):
    arabic_kaf, joined = "\u0643تاب", "می\u200cرود"
    persian = load("fa", f"{arabic_kaf} {joined}")
    assert persian.lookup("\u06a9تاب").word == arabic_kaf
    assert persian.lookup("میرود").word == joined


@pytest.mark.parametrize(
    ("code", "one", "other", "same"),
    [
        ("es", "año", "ano", False),
        ("es", "Pingüino", "pinguino", True),
        ("de", "schon", "schön", False),
        ("de", "Maße", "Masse", False),
        ("fr", "CŒUR", "coeur", True),
        ("pl", "łaska", "laska", False),
        ("ru", "мой", "мои", False),
        ("tr", "ISIK", "ısık", True),
        ("tr", "kır", "kir", False),
        ("tr", "kâğıt", "kağıt", True),
    ],
)
def test_a_language_keeps_apart_only_its_own_letters(code, one, other, same):
    letters = Letters().overridden(**_languages.language(code).letter_settings)
    assert (letters.normalize(one) == letters.normalize(other)) is same


def test_hide_builtin_uses_the_list_of_the_stored_language(load):
    words = ["retard", "fagot", "pute", "putes"]
    french = load("fr", " ".join(words))
    french.unhide(["pute", "putes"])
    french.hide(builtin=True)
    assert [word for word in words if french.lookup(word).hidden] == ["pute", "putes"]
