"""What was added, removed or unhidden by hand outlives a load."""

import json
from pathlib import Path

import pytest

import ladderdb

LIST = b"cat\ncot\ncog\n"


@pytest.fixture
def edited(cli):
    cli("load -", stdin=LIST)
    cli("add dot")
    cli("remove cot")


def edits(cli, *where):
    found = cli("export --json", *where).json["edits"]
    return {kind: words for kind, words in found.items() if words}


@pytest.mark.parametrize(("line", "kept"), [("load --replace -", 2), ("load -", 1)])
def test_edits_outlive_a_load_which_names_them(cli, edited, line, kept):
    cli("db prune --keep 0")
    assert "'cot' stays removed" in cli(line, stdin=LIST).out
    report = cli(line, "--json", stdin=LIST).json
    assert [report[it] for it in ("edits_kept", "words", "added", "removed")] == [kept, 3, 0, 0]
    assert report["change"] is None
    assert cli("export").lines == ["cat", "cog", "dot"]


def test_an_edit_holds_even_if_the_word_was_already_that_way(cli):
    cli("load -", stdin=LIST)
    for line in ("add cat", "remove emu", "unhide cog"):
        report = cli(line, "--json").json
        assert (report["changed"], bool(report["change"])) == (0, True)
        assert cli(line, "--json").json["change"] is None
    cli("load --replace -", stdin=b"word,frequency,hidden\nemu,,false\ncog,,true\ncot,,true\n")
    assert cli("export --format csv").lines[1:] == ["cat,,false", "cog,,false", "cot,,true"]


def test_another_edit_or_an_undo_reverses_an_edit(cli, edited):
    for line in ("unhide cat", "hide cat", "add cot", "undo 2"):
        assert cli(line).code == 0
    assert edits(cli) == {"added": ["cot"]}


def test_discarding_the_edits_lets_the_files_decide_and_can_be_undone(cli, edited):
    assert cli("load --replace --discard-edits - --json", stdin=LIST).json["edits_kept"] == 0
    assert (cli("export").lines, edits(cli)) == (["cat", "cog", "cot"], {})
    cli("undo")
    assert edits(cli) == {"added": ["dot"], "removed": ["cot"]}


def test_an_added_word_keeps_its_spelling_and_any_frequency_that_the_files_lack(make):
    words = make({"cote": 1, "mare": 1}, fold="accents")
    words.add({"côté": 9, "mare": 5, "père": 3})
    words.load({"cote": 2, "mare": None, "père": 4}, replace=True)
    found = [words.lookup(it) for it in ("cote", "mare", "pere")]
    assert [(it.word, it.frequency) for it in found] == [("côté", 9), ("mare", 5), ("père", 4)]


def test_an_exports_edits_replace_the_dictionarys_or_else_yield_to_them(cli, edited):
    cli("export -o first.json")
    cli("add cot emu --dict other")
    cli("remove dot --dict other")
    cli("load first.json --dict other")
    assert edits(cli, "--dict", "other") == {"added": ["cot", "emu"], "removed": ["dot"]}
    cli("load first.json --replace --dict other")
    assert edits(cli, "--dict", "other") == edits(cli)
    assert cli("export --dict other").lines == ["cat", "cog", "dot"]


def test_an_export_that_knows_nothing_of_edits_is_a_list_like_any_other(cli, edited):
    old = {"ladderdb_export": 2, "settings": {}, "words": [{"word": "cot"}, {"word": "emu"}]}
    cli("load --replace -", stdin=json.dumps(old).encode())
    assert cli("export").lines == ["dot", "emu"]


def test_edits_follow_a_change_of_letters_which_may_not_lose_an_added_word(make):
    words = make("chapa llama", allow="'")
    words.add(["o'chapa"])
    words.remove(["llama"])
    words.load(["Llama", "cama"], replace=True, keep_case=True, letters="ch")
    assert [it in words for it in ("o'chapa", "Llama", "cama")] == [True, False, True]
    with pytest.raises(ladderdb.InvalidInputError, match=r"o'chapa.*discard_edits"):
        words.load(["cama"], replace=True, allow="")


@pytest.mark.parametrize("dry_run", [["--dry-run"], []])
def test_changes_lists_what_a_load_does_to_each_word(cli, edited, dry_run):
    june = b"cat 5\ncot 1\nemu 2\n"
    assert cli("load --replace - --changes june.csv", *dry_run, stdin=june).code == 0
    assert Path("june.csv").read_text().splitlines() == [
        *("word,change", "cat,updated", "cog,removed", "cot,kept_out", "dot,kept_in", "emu,added")
    ]
    assert cli("lookup emu").code == (3 if dry_run else 0)


@pytest.mark.parametrize("path", ["missing/june.csv", "june.json", "list.csv", "-"])
def test_a_load_whose_changes_cannot_be_written_stores_nothing(cli, edited, path):
    Path("list.csv").write_text("emu\n")
    assert cli("load list.csv --json --changes", path).code in (2, 3)
    assert (cli("lookup emu").code, Path("list.csv").read_text()) == (3, "emu\n")


def test_each_write_can_name_its_user(make):
    words = make("cat cot", user="importer")
    for edit in (words.add, words.hide, words.unhide, words.remove):
        edit(["cog"], user="moderator-7")
    words.tag("pets", ["cat"], user="a\x1b")
    words.untag("pets", all=True, user="b")
    words.undo(user="c")
    users = [it.user for it in reversed(words.history().changes)]
    assert users == ["importer", *["moderator-7"] * 4, "a\\x1b", "b", "c"]
    with pytest.raises(ladderdb.InvalidInputError, match="user takes"):
        words.add(["emu"], user=7)


def test_a_file_for_an_edit_is_read_and_reported_as_by_load(cli):
    cli("add text cat")
    Path("some.csv").write_text("text\ncat\n")
    [note] = cli("load some.csv --dry-run --json").json["notes"]
    hidden = cli("hide --file some.csv --json")
    assert "text" in note
    assert note in hidden.err
    assert hidden.json["notes"] == [note]
    cli("add --file -", stdin=b"word,frequency,hidden\nzip,4,true\n")
    assert cli("lookup zip --json").json["hidden"]


def test_a_list_in_another_language_needs_a_dictionary_of_its_own(cli):
    cli("load - --language eo", stdin=b"kato\n")
    refused = cli("load - --language la", stdin=b"felis\n")
    assert (refused.code, "--dict la" in refused.err) == (2, True)
    assert cli("load - --language la --replace", stdin=b"felis\n").code == 0


def test_adding_to_a_mistyped_name_says_so_and_names_the_like_one(cli):
    cli("add cat")
    said = cli("add dot --dict defualt").err
    assert "Made a new dictionary, 'defualt'. If you meant 'default'" in said
    assert cli("add dog --dict defualt").err == ""


def test_an_index_knows_the_words_that_were_unhidden(make):
    words = make("cat cot")
    words.unhide(["CAT", "emu"])
    for each in (words, words.snapshot()):
        with each._reading() as index:
            assert index.unhidden() == {"cat", "emu"}
