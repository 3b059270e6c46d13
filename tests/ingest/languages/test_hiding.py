"""Hidden words in all their forms: the language's own, the dictionary's marks, and a user's."""

import json

import pytest

import ladderdb
from ladderdb._ingest import languages
from ladderdb._ingest.languages import catalog, hiding, system
from ladderdb._model.letters import Letters

NOSUGGEST = "NOSUGGEST !\n"


def dictionary_of(code, words, **settings):
    """An export with a language, which loads without that language's tables."""
    export = {"ladderdb_export": 2, "settings": {"language": code, **settings}}
    return json.dumps({**export, "words": [{"word": it} for it in words.split()]}).encode()


def hidden(run):
    export = run("export --format json").json
    return {it["word"] for it in export["words"] if run("lookup --json", it["word"]).json["hidden"]}


def offensive(code, dic):
    return hiding.offensive_forms(catalog.profile(code), *system.parsed(dic))


def test_all_forms_hides_and_unhides_what_the_affixes_make(install, run):
    install("xx", "2\npédé/S\npède/T\n", more_rules="SFX T Y 1\nSFX T 0 nt .\n")
    run("load -", stdin=dictionary_of("xx", "pédé pédés pèdent", fold="accents"))
    run("hide PEDE")
    assert hidden(run) == {"pédé"}
    rehearsal = run("hide PEDE --all-forms --dry-run")
    assert "forms in the dictionary: pédés." in rehearsal.err
    assert run("hide PEDE --all-forms --json").json["changed"] == 1
    assert hidden(run) == {"pédé", "pédés"}
    run("unhide --file - --all-forms", stdin="pédé\n".encode())
    assert hidden(run) == set()


def test_forms_that_are_entries_of_their_own_come_from_simplemma(install, run):
    install("nl", "4\nkaffer\nkaffers\nkoffer/S\nzwĳn/S\n", more_rules="OCONV 1\nOCONV ĳ ij\n")
    run("load -", stdin=dictionary_of("nl", "kaffer kaffers koffer koffers zwijn zwijns"))
    run("hide kaffers zwijn --all-forms")
    assert hidden(run) == {"kaffer", "kaffers", "zwijn", "zwijns"}
    marks = hiding.builtin(languages.language("nl"), Letters(keep_case=True))
    assert {"kaffers", "Kaffers", "KAFFERS"} <= marks


def test_english_is_assumed_and_its_affixes_are_not_trusted(install, run):
    install("en_US", "1\nbutt/SR\n", more_rules="SFX R Y 1\nSFX R 0 er .\n")
    run("load -", stdin=b"butt\nbutts\nbutter\n")
    run("hide butt --all-forms")
    assert hidden(run) == {"butt", "butts"}


def test_where_no_forms_are_known_nothing_is_hidden_and_the_cure_is_named(install, run):
    run("load -", stdin=dictionary_of("eu", "etxe etxeak"))
    refused = run("hide etxe --all-forms")
    assert refused.code != 0
    assert "hunspell-eu" in refused.err
    assert hidden(run) == set()


def test_a_stem_with_countless_forms_has_its_shorter_ones_hidden(install, monkeypatch):
    monkeypatch.setattr(hiding, "_MOST_FORMS", 0)
    endings = [a + b + "xyz" for a in "abcd" for b in "abcde"]
    rules = "".join(
        f"SFX {flag} Y 20\n" + "".join(f"SFX {flag} 0 {it}{more} .\n" for it in endings)
        for flag, more in [("A", "/B"), ("B", "")]
    )
    install("xx", "1\nbad/A\n", more_rules=rules)
    forms = hiding.all_forms(languages.language("xx"), ["bad"], Letters())
    assert forms == {"bad", *(f"bad{it}" for it in endings)}


def test_nosuggest_hides_only_where_it_means_offensive(install):
    dic = install("xx", "5\nbad/!S\ngood/S\nLy/!S\nwél/!\ndoctor/!S\n", more_rules=NOSUGGEST)
    assert offensive("da", dic) == {"bad", "bads", "wél"}
    assert offensive("nl", dic) == {"bad", "bads", "doctor", "doctors"}
    assert offensive("fr", dic) == offensive("xx", dic) == set()


def test_hiding_the_builtin_words_needs_the_dictionarys_marks(install, run):
    run("load -", stdin=dictionary_of("cs", "cat cot bad bads"))
    assert "Install hunspell-cs" in run("hide --builtin").err
    install("cs_CZ", "1\nbad/!S\n", more_rules=NOSUGGEST)
    run("hide --builtin")
    assert hidden(run) == {"bad", "bads"}


def test_all_forms_must_be_a_switch():
    with (
        ladderdb.Database("words.db", create=True) as db,
        pytest.raises(ladderdb.InvalidInputError, match="all_forms"),
    ):
        db.dictionary(create=True).hide(["cat"], all_forms="no")
