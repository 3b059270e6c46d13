"""What `load --language` supplies, and that each option overrules it."""

import os
import sys

import pytest

import ladderdb
from ladderdb._ingest import languages
from ladderdb._ingest.languages import hiding, loading
from ladderdb._ingest.wordlists import ReadOptions
from ladderdb._model.letters import Letters

FRENCH = "8\nchat/S\nmaison/S\nParis\nkm\nhoc po:loc.adv\npute/S\nmarc\néléphant/S\n"
GERMAN = "5\nHaus\nhaus/O\nPeter\nBerlin\nberlin/O\nStraße\nstraße/O\ngut\n"


def read(code, *sources, **options):
    """Each spelling's frequency, and the rest of what was read."""
    language = languages.language(code)
    letters = Letters().overridden(**language.letter_settings)
    options = ReadOptions(**{"inflect": None, "skip_capitalized": None, **options})
    words = loading.read(language, sources, options, lambda declared: letters)
    found = {}
    for length in words.lengths():
        spellings, frequencies = words.take(length)
        found.update(zip(spellings, frequencies or [None] * len(spellings), strict=True))
    return found, words


def test_the_system_dictionary_is_inflected_without_names_or_fragments(install):
    install("fr_FR", FRENCH)
    found, words = read("fr")
    assert " ".join(sorted(found)) == "chat chats maison maisons marc pute putes éléphant"
    assert {(skip.example, skip.line) for skip in words.skips} == {("Paris", 4), ("km", 5)}
    assert found["maison"] > found["chat"] > found["éléphant"] > found["marc"]
    assert words.tags["base"] == {"chat", "maison", "pute", "elephant"}
    assert words.hidden & found.keys() == {"pute", "putes"}
    assert (words.language, words.kept, words.with_frequency) == ("fr", 8, 8)


def test_options_overrule_the_language(install):
    install("fr_FR", FRENCH)
    found, _ = read("fr", inflect=False, skip_capitalized=False, max_length=5)
    assert found.keys() == {"chat", "marc", "paris", "pute"}


def test_a_dic_and_a_plain_list_load_together(install):
    found, _ = read("fr", install("mine", "1\nchat/S\n"), ["anticonstitutionnel", "Lyon"])
    assert found.keys() == {"chat", "chats", "anticonstitutionnel"}


def test_a_list_keeps_its_own_frequencies_and_base_suits_the_spelling_shown(install):
    found, words = read("fr", {"cause": 1, "causé": 9, "porte": 9, "porté": 1, "chat": None})
    assert (found["causé"], found["chat"]) == (9, None)
    assert words.tags["base"] == {"porte", "chat"}


def test_german_nouns_stay_and_names_go(install):
    install("de_CH", GERMAN)
    found, words = read("de-ch")
    assert found.keys() == words.tags["base"] == {"haus", "straße", "gut"}
    assert found["straße"] > 4
    assert (words.language, words.capitalized) == ("de_CH", 0)


def test_a_plain_german_list_loses_the_names_that_the_dictionary_knows(install):
    install("de_DE", f"{GERMAN}Gut\n")
    found, words = read("de", {"Haus": 3, "Peter": 2, "Gut": 1, "Zebra": 4})
    assert found == {"haus": 3, "gut": 1, "zebra": 4}
    assert [(skip.example, skip.flag) for skip in words.skips] == [
        ("peter", "skip_capitalized=False")
    ]


def test_a_name_keeps_the_forms_that_a_prefix_puts_in_lower_case(install):
    rules = "PFX L Y 2\nPFX L P p P\nPFX L B b B\nSFX I Y 1\nSFX I 0 i/LS .\n"
    install("xx", "4\nPest/IS\nBécs/I\nRóma/S\nház\n", more_rules=rules)
    assert read("xx")[0].keys() == {"pesti", "pestis", "bécsi", "bécsis", "ház"}
    assert read("xx", inflect=False)[0].keys() == {"ház"}


def test_a_mistyped_line_of_an_aff_is_noted(install):
    install("mn_MN", "1\nном/A\n", more_rules="SFX A Y 2\nSFX A 0 ын .\nSFT A 0 оор .\n")
    found, words = read("mn")
    assert found.keys() == {"ном", "номын", "номоор"}
    assert any("line 7 of" in note and "'SFT'" in note for note in words.notes)


def test_another_language_loads_and_is_told_what_it_lacks(install):
    install("eu_ES", "2\netxe/S\ncasa\n")
    found, words = read("eu")
    # wordfreq would gladly give the Spanish frequency of casa.
    assert found == {"etxe": None, "etxes": None, "casa": None}
    notes = " ".join(words.notes)
    for lack in ("no frequencies for Basque", "no list of Basque words", "forms of Basque are not"):
        assert lack in notes
    with pytest.raises(ladderdb.InvalidInputError, match="no built-in list of Basque words"):
        hiding.builtin(languages.language("eu"), Letters())


def test_the_first_folder_wins_and_then_the_usual_region(install, tmp_path, monkeypatch):
    for code in ("pt_BR", "pt_PT", "sv_FI", "it_IT"):
        install(code, "0\n", tmp_path / "second")
    install("it_CH", "0\n", tmp_path / "first")
    folders = (str(tmp_path / name) for name in ("missing", "first", "second"))
    monkeypatch.setenv("DICPATH", os.pathsep.join(folders))
    chosen = [languages.language(code).dictionary().stem for code in ("pt", "PT-br", "sv", "it")]
    assert chosen == ["pt_PT", "pt_BR", "sv_FI", "it_CH"]


@pytest.mark.parametrize(
    ("code", "advice"),
    [
        ("fr", "install hunspell-fr-classical"),
        ("fr_CA", "install hunspell-fr-classical"),
        ("de_CH", "install hunspell-de-ch"),
        ("pt-BR", "install hunspell-pt-br"),
        ("xx", "set DICPATH to a folder with xx.dic"),
    ],
)
def test_a_missing_dictionary_names_what_to_install(install, code, advice):
    install("de_DE", GERMAN)
    with pytest.raises(ladderdb.NotFoundError, match=advice):
        read(code)


@pytest.mark.parametrize(
    ("code", "advice"),
    [("French", "such as fr, not"), ("../fr", "de_CH"), ("", "de_CH"), (7, "de")],
)
def test_what_is_no_code_is_refused(code, advice):
    with pytest.raises(ladderdb.InvalidInputError, match=advice):
        languages.language(code)


def test_without_the_extra_a_load_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "wordfreq", None)
    with pytest.raises(ladderdb.InvalidInputError, match=r"pip install '\.\[languages\]'"):
        read("fr", ["chat"])
    assert not any(info.frequencies for info in ladderdb.languages())


def test_languages_says_what_there_is_for_each(install):
    install("fr_BE", "0\n")
    install("xx_XX", "0\n")
    listed = {
        it.code: (it.name, it.installed, it.frequencies, it.hidden_words)
        for it in ladderdb.languages()
    }
    assert listed["fr"] == ("French", True, True, True)
    assert listed["fi"] == ("Finnish", False, True, False)
    assert listed["eu"] == ("Basque", False, False, False)
    assert listed["xx"] == ("xx", True, False, False)


def test_every_language_has_valid_letter_settings():
    for info in ladderdb.languages():
        letters = Letters().overridden(**languages.language(info.code).letter_settings)
        assert letters.normalize("abc") == "abc"
