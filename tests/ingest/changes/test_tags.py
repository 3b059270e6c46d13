"""A tag is a named set of words, which queries can keep within."""

from pathlib import Path

import pytest

import ladderdb
from ladderdb import Rules

WORDS = "cat cot cog dog bat bag bog"


def test_a_ladder_keeps_within_a_tag_but_for_its_ends(cli, make):
    words = make(WORDS)
    assert cli("tag kids BAT bag bog emu --json").json["absent"] == ["emu"]
    assert cli("solve cat dog --within kids").out == "cat bat bag bog dog\n"
    for source in (words, words.snapshot()):
        assert source.solve("cat", "dog", rules=Rules(within="kids")).steps == 4
        assert source.match("?a?", rules=Rules(within="kids")) == ["bag", "bat"]
        assert source.verify("cat cot cog dog", rules=Rules(within="kids")).optimal
        assert source.lookup("bat").tags == ("kids",)
    assert cli("list --json").json["dictionaries"][0]["tags"] == {"kids": 3}
    words.untag("kids", ["bag"])
    assert cli("solve cat dog --within kids --json").json["error"]["blocked_by"] == ["within"]


def test_an_unknown_tag_lists_those_there_are(cli, make):
    make(WORDS, tag=["b", "a's"])
    for line in ("solve cat dog --within kid", "untag kid cat"):
        result = cli(f"{line} --json")
        assert (result.code, result.json["error"]["code"]) == (3, "not_found")
        assert result.json["error"]["tags"] == ["a's", "b"]


def test_a_tag_outlives_its_words_and_an_export_keeps_it(make):
    words = make(WORDS)
    words.tag("pets", ["cat", "dog"])
    words.remove(["cat"])
    words.load(["cat", "cot"], replace=True, discard_edits=True)
    words.export("words.json")
    copy = make(Path("words.json"))
    copy.add(["dog"])
    assert [copy.lookup(it).tags for it in ("cat", "cot", "dog")] == [("pets",), (), ("pets",)]


def test_a_load_tags_every_word_of_its_files(cli, make):
    words = make(WORDS)
    Path("kids.txt").write_text("cat\nemu\n")
    cli("load kids.txt --tag kids")
    assert words.match("???", rules=Rules(within="kids")) == ["cat", "emu"]
    assert cli("untag kids cat --all").code == 2
    assert cli("untag kids --all --json").json["changed"] == 2
    assert words.info().tags == {}


@pytest.mark.parametrize("name", ["", "a\nb", "x" * 101, 7])
def test_a_bad_name_is_refused(make, name):
    with pytest.raises(ladderdb.InvalidInputError, match="cannot name a tag"):
        make(WORDS).tag(name, ["cat"])
