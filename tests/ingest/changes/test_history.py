"""Every write is a numbered change that can be looked up and taken back."""

import hashlib
import io
import random
import re
import shutil
from pathlib import Path

import pytest

import ladderdb
from ladderdb._store.locations import backend_for

import oracle
from compatibility.client import RELEASED


def exported(words):
    words.export(text := io.StringIO(), format="json")
    return text.getvalue()


def count_rows(location, table):
    driver = backend_for(location).connect()
    try:
        return driver.execute(f"SELECT count(*) FROM {table}").fetchall()[0][0]
    finally:
        driver.close()


def test_the_wrong_file_is_found_and_taken_back(cli, make, monkeypatch):
    words = make({"cat": 5, "cot": 3})
    before = exported(words)
    content = b"cat 99\nzax 1\n"
    Path("extra.txt").write_bytes(content)
    monkeypatch.setenv("LOGNAME", "admin")
    assert cli("load extra.txt --json -m", "words from the forum").json["change"] == 2

    [change] = cli("history ZAX --json").json["changes"]
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", change.pop("time"))
    assert change == {
        "number": 2,
        "kind": "load",
        "user": "admin",
        "message": "words from the forum",
        "sources": [{"name": "extra.txt", "sha256": hashlib.sha256(content).hexdigest()}],
        "added": 1,
        "removed": 0,
        "updated": 1,
        "undid": None,
        "undone": False,
        "before": None,
        "after": {"word": "zax", "listed": True, "frequency": 1, "hidden": False, "tags": []},
    }
    undone = {"undid": 2, "change": 3, "added": 0, "removed": 1, "updated": 1, "kept": []}
    assert cli("undo --json").json == {"dictionary": "default", **undone}
    assert exported(words) == before
    listed = cli("history --limit 2 --json").json
    assert [(it["kind"], it["undone"]) for it in listed["changes"]] == [
        ("undo", False),
        ("load", True),
    ]
    assert listed["truncated"]


def test_an_edit_names_its_files_too(cli, make):
    make("cat cot")
    cli("remove --file - cot", stdin=b"cat\n")
    [source] = cli("history --limit 1 --json").json["changes"][0]["sources"]
    assert source == {"name": "standard input", "sha256": hashlib.sha256(b"cat\n").hexdigest()}


def test_a_removed_word_comes_back_whole_and_an_undo_can_be_undone(make):
    words = make({"frog": 7, "from": 9})
    words.remove(["frog"])
    undo = words.undo()
    assert words.lookup("frog").frequency == 7
    words.undo(undo.change)
    assert "frog" not in words
    assert words.undo().undid == 2


def test_a_word_that_a_later_change_touched_is_kept(cli, make):
    words = make("cat")
    words.add(["cot", "cog"])
    words.hide(["cog"])
    assert "Kept 1 word that a later change touched: 'cog'" in cli("undo 2").out
    assert ("cot" in words, words.lookup("cog").hidden) == (False, True)


def test_a_first_load_stores_no_words_and_a_replace_only_the_difference(make, location):
    words = make({"cat": 1, "cot": 2, "cog": 3})
    assert count_rows(location, "ladderdb_changed_words") == 0
    assert words.history("cot").changes[0].after.frequency == 2
    words.load({"cat": 1, "cot": 5, "dog": 3}, replace=True)
    assert count_rows(location, "ladderdb_changed_words") == 3
    assert [it.after and it.after.frequency for it in words.history("cog").changes] == [None, 3]


def test_a_write_that_changes_nothing_records_nothing(make):
    words = make({"cat": 1})
    reports = [
        words.load({"cat": 1}, replace=True),
        words.load(["cat"]),
        words.hide([]),
    ]
    assert [it.change for it in reports] == [None] * 3
    assert words.add(["cot"]).change == 2


@pytest.mark.parametrize(
    "line",
    ["add cog", "remove cat", "hide cat", "unhide cot", "tag new cat", "untag old cat", "undo"],
)
def test_a_dry_run_reports_and_stores_nothing(cli, make, line):
    words = make("cat cot", tag="old")
    words.hide(["cot"])
    before = exported(words), words.history()
    rehearsed = cli(f"{line} --dry-run --json").json
    assert (exported(words), words.history()) == before
    assert cli(f"{line} --json").json == {**rehearsed, "change": 3} != rehearsed


def test_frequencies_for_an_emptied_dictionary_leave_no_trace(db, make):
    words = make("cat cot")
    words.hide(["cot"])
    words.remove(["cat", "cot"])
    assert words.load({"cat": 9}, frequencies_only=True).change is None
    assert (words.undo().added, db.check().problems) == (2, ())


def test_the_advice_on_redoing_names_the_dictionary(cli, make):
    make("cat")
    other = make("dog")
    other.add(["dig"])
    [redo] = re.findall("`(.*)`", cli("undo --dict", other.name).out)
    assert cli(redo).code == 0
    assert "dig" in other


def test_a_dry_run_creates_no_database(run):
    assert run("add cat --dry-run --db new.db --json").json["changed"] == 1
    assert not Path("new.db").exists()


def test_a_number_that_cannot_be_undone_is_explained(cli, db, make):
    words = make("cat")
    words.add(["cot"])
    words.add(["cog"])
    words.undo()
    assert cli("db prune --keep 3 --json").json == {"forgotten": 1}
    before = exported(words), words.history()
    for number, code, said in [
        (1, 3, "pruned"),
        (3, 2, "already undone. To bring it back, undo change 4"),
        (10**30, 3, "has not been made"),
        (0, 2, "1 or more"),
    ]:
        result = cli(f"undo {number}")
        assert (result.code, said in result.err) == (code, True), result.err
    assert (exported(words), words.history()) == before
    assert db.prune(keep=0).forgotten == 3
    assert "no change left" in cli("undo").err
    assert words.add(["dog"]).change == 5
    assert db.check().ok


@pytest.mark.parametrize(
    "settings", [{"fold": "accents"}, {"keep_case": True}, {"letters": "ch"}, {"fold": "c=,é=ee"}]
)
def test_settings_are_undone_only_while_nothing_builds_on_them(db, make, settings):
    listed = {"Chat": 3, "chât": 5, "chut": 1, "hat": 2, "thé": None}
    words = make(listed, tag="all")
    words.hide(["chât", "chou"])
    before = exported(words)
    number = words.load({**listed, "char": 4}, replace=True, **settings).change
    after = exported(words)
    words.add(["ours"])
    with pytest.raises(ladderdb.InvalidInputError, match="letter settings"):
        words.undo(number)
    words.undo()
    undo = words.undo(number)
    assert (exported(words), db.check().problems) == (before, ())
    words.undo(undo.change)
    assert (exported(words), db.check().problems) == (after, ())


def test_a_word_that_the_new_settings_cannot_hold_is_not_brought_back(db, make):
    words = make("Cat cot", keep_case=True)
    number = words.remove(["Cat"]).change
    words.load(["cot"], replace=True, keep_case=False)
    assert words.undo(number).kept == ("Cat",)
    assert db.check().ok


def test_undoing_everything_passes_through_each_earlier_export(db):
    rng = random.Random(1)
    words = db.dictionary(create=True)

    def some(count):
        return oracle.random_frequencies(rng, oracle.random_words(rng, count, "abcdeé", (3, 4)))

    exports = []
    for write in [
        lambda: words.hide(["abc"]),
        lambda: words.load(some(600), tag="first"),
        lambda: words.add(some(60)),
        lambda: words.remove(some(90)),
        lambda: words.load(some(400), replace=True, fold="accents", letters="ab"),
        lambda: words.load(some(50), frequencies_only=True),
        lambda: words.untag("first", all=True),
        lambda: words.remove(words.match("???") + words.match("????") + words.match("??")),
        lambda: words.load(some(100)),
    ]:
        exports.append(exported(words))
        assert write().change == len(exports)
    while exports:
        words.undo()
        assert (exported(words), db.check().problems) == (exports.pop(), ())


def test_history_follows_a_rename_and_goes_with_a_drop(db, make):
    make("cat").add(["cot"])
    db.rename("default", "other")
    assert len(db.dictionary("other").history().changes) == 2
    db.drop("other")
    assert db.dictionary("other", create=True).history().changes == ()
    assert db.check().ok


def test_a_released_database_has_words_older_than_its_history(run):
    shutil.copy(RELEASED / "words.db", "old.db")
    assert run("history --db old.db --json").json["changes"] == []
    run("hide cold --db old.db")
    assert "'cold' is older than the history" in run("history cold --db old.db").err
    assert not run("history emu --db old.db --json").json["older_than_history"]
    run("db backup copy.db --db old.db")
    assert run("undo --db copy.db --json").json["updated"] == 1


def test_messages_stay_text(cli, make):
    words = make("cat")
    message = "'); DROP TABLE x; --\x1b[31m\nnext %s :name"
    words.add(["cot"], message=message)
    assert words.history().changes[0].message == message
    assert "\\x1b[31m\\nnext" in cli("history").lines[0]
    for bad in ("a\0b", "\udcff", 7):
        with pytest.raises(ladderdb.InvalidInputError, match="message"):
            words.add(["cog"], message=bad)
