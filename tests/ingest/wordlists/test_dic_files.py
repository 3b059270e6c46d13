"""A Hunspell `.dic` as a word list: its stems, or with `inflect` its forms."""

from pathlib import Path

import pytest

from ladderdb._model.errors import InvalidInputError

from ingest.wordlists.loading import bare, load
from support import need

PLURALS = "SET UTF-8\nSFX S Y 1\nSFX S 0 s .\n"


@pytest.fixture
def dic(tmp_path):
    def dic(aff, content, **options):
        (tmp_path / "xx.aff").write_bytes(aff if isinstance(aff, bytes) else aff.encode())
        return load(content, name=tmp_path / "xx.dic", **options)

    return dic


@pytest.mark.parametrize("encoding", ["iso8859-2", "utf-8-sig", "utf-16"])
def test_stems_follow_the_affix_file_however_the_dic_was_saved(dic, encoding):
    aff = "SET ISO8859-2\nNEEDAFFIX ł\n".encode("iso8859-2")
    found, words = dic(aff, "3\nżółw/x\nkot\nrdzeń/ł\n".encode(encoding))
    assert found == bare("żółw kot")
    assert [(it.reason, it.line) for it in words.skips] == [("not a word without an affix", 4)]
    assert "--inflect" in words.notes[0]


@pytest.mark.parametrize(
    ("aff", "content", "expected"),
    [
        ("SET UTF-8\nIGNORE \u0301\n", "1\nко\u0301т\n", "кот"),
        ("FLAG num\nFORBIDDENWORD 7\n", "2\nfoo/007\nbar\n", "bar"),
        ("FORBIDDENWORD X\n", "3\nfoo/X\nfoo\nbar\n", "bar"),
        (b"SET UTF-8\nNEEDAFFIX \xe4\n", b"2\nfoo/\xe4\nb\xc3\xa4r/\xf6\n", "bär"),
        ("NEEDAFFIX N\nSFX S Y 1\nSFX S 0 0 .\n", "2\nchat/NS\nchev/N\n", "chat"),
    ],
)
def test_stems_are_those_that_hunspell_takes(dic, aff, content, expected):
    assert dic(aff, content)[0] == bare(expected)


def test_a_stem_that_is_not_text_is_refused(dic):
    with pytest.raises(InvalidInputError, match=r"line 3.*--encoding"):
        dic(PLURALS, b"2\ncat\nb\xe4r\n")


def test_debians_french_keeps_its_common_words():
    path = Path("/usr/share/hunspell/fr_FR.dic")
    need(path.exists(), "hunspell-fr-classical is not installed")
    found = load(path)[0]
    assert len(found) > 70_000
    assert found.keys() >= {"chat", "maison", "table"}


@pytest.mark.parametrize(("inflect", "expected"), [(None, "cat cats"), (False, "cat")])
def test_a_language_chooses_among_the_entries(dic, inflect, expected):
    def first_only(entries, affixes, skip):
        skip("a name", entries[1].stem, entries[1].line)
        return entries[:1]

    found, words = dic(PLURALS, "2\ncat/S\nTim/S\n", choose_entries=first_only, inflect=inflect)
    assert found == bare(expected)
    assert [(it.reason, it.example, it.line) for it in words.skips] == [("a name", "Tim", 3)]


def test_inflect_stops_at_eight_letters_unless_told(dic):
    content = "2\ncat/S\nelephant/S\n"
    found, words = dic(PLURALS, content, inflect=True, strict=True)
    assert found == bare("cat cats elephant")
    assert "up to 8 letters" in words.notes[0]
    assert "elephants" in dic(PLURALS, content, inflect=True, max_length=9)[0]


@pytest.mark.parametrize(
    ("name", "message"),
    [("xx.dic", "needs the affix file .*xx.aff"), ("xx.txt", "is not one"), (None, "is not one")],
)
def test_inflect_needs_a_dic_and_its_aff(tmp_path, name, message):
    with pytest.raises(InvalidInputError, match=message):
        load("1\ncat/S\n", name=name and tmp_path / name, inflect=True)
