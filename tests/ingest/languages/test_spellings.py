"""One letter, two spellings: each language reads as one word what its players do."""

import pytest

import ladderdb
from ladderdb._ingest import languages
from ladderdb._model.letters import Letters


@pytest.fixture
def load(tmp_path, install):
    """Load under a language's letter settings, and only with `whole` its slow tables too."""
    with ladderdb.Database(tmp_path / "words.db", create=True) as db:

        def load(code, words, whole=False):
            dictionary = db.dictionary("default", create=True)
            settings = {"language": code} if whole else languages.language(code).letter_settings
            dictionary.load(words.split(), **settings)
            return dictionary

        yield load


def test_french_ignores_accents_and_shows_the_commonest_spelling(load):
    french = load("fr", "père mère mare cause causé pause", whole=True)
    assert list(french.solve("pere", "mare")) == ["père", "mère", "mare"]
    assert list(french.solve("causé", "pause")) == ["cause", "pause"]
    assert french.info().words == 5


def test_russian_reads_yo_as_ye(load):
    assert load("ru", "ёлка елка белка").info().words == 2


def test_a_word_with_a_look_alike_from_another_script_is_skipped(db):
    report = db.dictionary(create=True).load(["кіт", "кiт", "kit"], language="uk")
    assert [(it.reason, it.example) for it in report.skips] == [("of mixed scripts", "кiт")]
    assert report.kept == 2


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


def test_japanese_is_played_in_either_syllabary(load):
    assert load("ja", "パン ペン").verify(["ぱん", "ぺん"]).valid


def test_a_vietnamese_tone_mark_may_stand_on_either_vowel(load):
    vietnamese = load("vi", "hoa hòa quý quá hoàn hoằn", whole=True)
    for ladder in (["hoa", "hoà"], ["quý", "quá"], ["hoàn", "hoằn"]):
        assert vietnamese.verify(ladder).valid


def test_arabic_vowel_marks_and_the_tatweel_make_no_new_word(load):
    assert load("ar", "كتب كَتَبَ كذب هذا هـذا ـ").info().words == 3


def test_the_catalan_middle_dot_is_kept_but_is_no_letter(load):
    assert list(load("ca", "col·le molle").solve("colle", "molle")) == ["col·le", "molle"]


@pytest.mark.parametrize("language_before", ["vi", "vi_VN"])
def test_a_dictionary_that_exists_keeps_its_letter_settings(language_before):
    with ladderdb.Database("words.db", create=True) as db:
        words = db.dictionary(create=True)
        words.load(["hòa"], language=language_before, fold="")
        words.load(["hoà"], language="vi")
        assert (words.info().fold, words.info().words) == ("", 2)


@pytest.mark.parametrize(
    ("code", "one", "other", "same"),
    [
        ("es", "año", "ano", False),
        ("es", "Pingüino", "pinguino", True),
        ("de", "schon", "schön", False),
        ("de", "Maße", "Masse", False),
        ("fr", "CŒUR", "coeur", True),
        ("pl", "łaska", "laska", False),
        ("ro", "ştiu", "știu", True),
        ("ro", "știu", "stiu", False),
        ("ru", "ма\u0301ма", "мама", True),
        ("uk", "ма\u0301ма", "мама", True),
        ("he", "שָׁלוֹם", "שלום", True),
        ("ru", "мой", "мои", False),
        ("tr", "ISIK", "ısık", True),
        ("tr", "kır", "kir", False),
        ("tr", "kâğıt", "kağıt", True),
        ("ja", "ﾊﾟﾝ", "ぱん", True),
        ("ja", "はん", "ぱん", False),
        ("vi", "THỦY", "thuỷ", True),
        ("vi", "khỏe", "khoẻ", True),
        ("vi", "hòa", "hóa", False),
        ("ar", "أمل", "امل", True),
        ("ar", "على", "علي", False),
        ("ca", "coŀlegi", "col·legi", True),
        ("ca", "caça", "caca", False),
    ],
)
def test_a_language_keeps_apart_only_its_own_letters(code, one, other, same):
    letters = Letters().overridden(**languages.language(code).letter_settings)
    assert (letters.normalize(one) == letters.normalize(other)) is same


def test_hide_builtin_uses_the_list_of_the_stored_language(load):
    words = ["retard", "fagot", "pute", "putes"]
    french = load("fr", " ".join(words), whole=True)
    french.unhide(["pute", "putes"])
    french.hide(builtin=True)
    assert [word for word in words if french.lookup(word).hidden] == ["pute", "putes"]
