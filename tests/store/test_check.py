"""`db check` finds what is wrong and names a cure that works; `db info` and `db vacuum`."""

import random
import re
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from ladderdb._store.locations import backend_for
from ladderdb._store.store import HEAD

from support import ROOT

WORDS = "cat cot cog dog emu cold cord"
sqlite_only = pytest.mark.parametrize("location", ["sqlite"], indirect=True)


def tamper(location, statement):
    with closing(backend_for(location).connect()) as driver:
        driver.execute(statement.replace("@", "ladderdb_"))


def problems(cli):
    result = cli("db check --json")
    assert (result.code, result.json["ok"]) == (1, False)
    return result.json["problems"]


def test_a_database_that_has_been_edited_passes(cli, db, make):
    words = make(WORDS)
    words.add(["dot", "card", "zebra"])
    words.remove(["cot", "cog", "zebra"])
    words.hide(["cat", "absent"])
    make([f"大{chr(0x4E00 + number)}" for number in range(70)]).remove(["大一"])
    make(["पानी", "नानी", "it's"], allow="'")
    db.drop(make("ab ac").name)
    result = cli("db check --json")
    assert (result.code, result.json) == (0, {"ok": True, "problems": []})


TAMPERINGS = {
    "DELETE FROM @patterns WHERE members LIKE 'cat%'": "patterns disagree",
    "UPDATE @patterns SET members = 'cat' WHERE length = 3": "patterns disagree",
    "INSERT INTO @patterns VALUES (1, 9, 'x', 'y')": "rows but no words",
    "UPDATE @words SET neighbors = 'dog' WHERE word = 'cat'": "neighbours disagree",
    "UPDATE @words SET neighbors = NULL WHERE word = 'cat'": "neighbours disagree",
    "UPDATE @words SET component = 77 WHERE word = 'dog'": "different components",
    "UPDATE @words SET component = 0": "different components",
    "UPDATE @words SET length = 4 WHERE word = 'cot'": "wrong length",
    "UPDATE @lengths SET words = 99": "figures disagree",
    "UPDATE @lengths SET edges = 99": "figures disagree",
    "UPDATE @lengths SET alphabet = 'c'": "figures disagree",
    "UPDATE @lengths SET last_component = 0": "figures disagree",
    "DELETE FROM @lengths": "figures disagree",
    "INSERT INTO @words VALUES (2, 3, 'cut', NULL, 0, '', NULL, NULL)": "no dictionary",
    "UPDATE @hidden SET length = 9": "wrong length",
    "UPDATE @tags SET length = 9 WHERE word = 'cat'": "wrong length",
    "INSERT INTO @tags VALUES (2, 'pets', 3, 'cat')": "no dictionary",
    "INSERT INTO @changed_words VALUES (2, 1, 'cat', '')": "no dictionary",
    "DROP INDEX ix_@words_frequency": "is missing",
}


def test_reindex_cures_each_kind_of_tampering_with_the_index(cli, make, location):
    make(WORDS, tag="all").hide(["emu"])
    before = [cli(line).out for line in ("export --json", "stats --json", "solve cat dog")]
    for statement, finding in TAMPERINGS.items():
        tamper(location, statement)
        found = problems(cli)
        assert any(finding in problem for problem in found), (statement, found)
        assert all("`ladderdb db reindex`" in problem for problem in found)
        assert cli("db reindex").code == 0
        assert cli("db check").code == 0, statement
        assert [
            cli(line).out for line in ("export --json", "stats --json", "solve cat dog")
        ] == before


def test_reindex_takes_in_words_changed_by_hand_and_open_readers_see_it(cli, make, location):
    words = make(WORDS)
    assert words.stats().words == 7
    tamper(location, "DELETE FROM @words WHERE word IN ('cot', 'cold', 'cord')")
    tamper(location, "INSERT INTO @words VALUES (1, 3, 'cag', NULL, 0, '', NULL, NULL)")
    assert problems(cli)
    assert cli("db reindex --dict default").code == 0
    assert words.solve("cat", "dog").words == ("cat", "cag", "cog", "dog")
    assert words.stats().words == 5


def test_a_word_that_no_query_can_name_is_cured_by_a_reload(cli, make, location):
    words = make(WORDS)
    tamper(location, "UPDATE @words SET word = 'EMU' WHERE word = 'emu'")
    [problem] = problems(cli)
    export, load = re.findall("`ladderdb (.*?)`", problem)
    assert cli(load, stdin=cli(export).out.encode()).code == 0
    assert cli("db check").code == 0
    assert "emu" in words


@pytest.mark.parametrize(
    "statement",
    [
        "DELETE FROM @changed_words WHERE number = 2",
        "DELETE FROM @changes WHERE number = 2",
        "UPDATE @changes SET added = 5 WHERE number = 2",
    ],
)
def test_a_damaged_history_is_cured_by_forgetting_that_far(cli, make, location, statement):
    words = make(WORDS)
    words.add(["dot"])
    words.remove(["emu"])
    tamper(location, statement)
    [problem] = problems(cli)
    assert cli(re.findall("`ladderdb (.*?)`", problem)[0]).code == cli("db check").code == 0
    assert words.undo().added == 1


def test_spellings_that_disagree_with_their_word_are_found(cli, make, location):
    words = make({"père": 3, "mère": 2}, fold="accents")
    tamper(location, "UPDATE @words SET frequency = 9 WHERE word = 'pere'")
    assert "spellings of 'pere'" in problems(cli)[0]
    words.remove(["père"])
    assert cli("db check").code == 0


@sqlite_only
def test_a_backup_may_hold_letters_that_are_newer_than_this_python(cli, make, location):
    make("ಕಮಲ ಜಗಳ cat")
    # U+0CF3 is a mark from Unicode 15 on. U+0CF4 stands for one that is still to come.
    tamper(location, "UPDATE @words SET word = 'ಕಮಲ\u0cf4' WHERE word = 'ಕಮಲ'")
    cli("db backup copy.db")
    assert cli("db restore copy.db --yes").code == 0
    assert "ಕಮಲ\u0cf4" in cli("export").lines


def test_no_edit_reindexes_words_whose_letters_are_newer_than_this_python(cli, make, location):
    make("ಕಮಲ ಜಗಳ cold")
    tamper(location, "UPDATE @words SET word = 'ಕಮಲ\u0cf4' WHERE word = 'ಕಮಲ'")
    tamper(location, "UPDATE @lengths SET alphabet = alphabet || '\nಲ\u0cf4' WHERE length = 3")
    for line in ("add cat", "remove ಜಗಳ", "db reindex"):
        result = cli(line)
        assert (result.code, "Unicode" in result.err) == (2, True), line
    assert cli("add cord").code == 0


@pytest.mark.parametrize(
    "statement",
    [
        "DROP TABLE @changes",
        "ALTER TABLE @words DROP COLUMN component",
        "DROP TABLE @version",
        "DELETE FROM @version",
    ],
)
def test_a_broken_schema_names_the_way_to_restore(cli, make, location, statement):
    make(WORDS)
    tamper(location, statement)
    [problem] = problems(cli)
    assert "ladderdb db restore" in problem


@sqlite_only
@pytest.mark.parametrize(
    "statement",
    [
        "DROP TABLE @version",
        "DROP TABLE @words",
        "UPDATE @words SET frequency = 'often'",
        "UPDATE @words SET word = x'00ff' WHERE word = 'cat'",
        "UPDATE @words SET word = CAST(x'63ff74' AS TEXT) WHERE word = 'cat'",
        "UPDATE @lengths SET words = 'many'",
    ],
)
def test_restore_cures_what_no_reindex_can(cli, make, location, statement):
    make(WORDS)
    cli("db backup copy.db")
    tamper(location, statement)
    assert "`ladderdb db restore`" in problems(cli)[0]
    assert cli("db restore copy.db --yes").code == 0
    assert cli("db check").code == 0


def test_check_finds_the_loss_of_any_page_and_restore_cures_it(run):
    backup = shutil.copy(ROOT / "tests" / "frozen" / f"{HEAD}.db", "backup.db")
    whole = Path(backup).read_bytes()
    for start in range(0, len(whole), 4096):
        # The header stays: without it the file cannot be told from someone else's.
        start, end = max(start, 100), start + 4096
        noise = random.Random(start).randbytes(end - start)
        Path("words.db").write_bytes(whole[:start] + noise + whole[end:])
        result = run("db check --db words.db")
        assert (result.code, result.err) == (1, ""), start
        assert "ladderdb db restore" in result.out
        assert run("db restore backup.db --yes --db words.db").code == 0, start
        assert run("db check --db words.db").code == 0


def test_info_counts_what_is_stored(cli, make, location):
    make(WORDS)
    make("ab ac")
    info = cli("db info --json").json
    assert info.pop("size") > 0
    assert re.fullmatch(r"\d+(\.\d+)+", info.pop("version"))
    assert info == {
        "location": location,
        "backend": "postgresql" if "://" in location else "sqlite",
        "schema": HEAD,
        "dictionaries": 2,
        "words": 9,
    }


def test_vacuum_gives_back_the_space_of_a_dropped_dictionary(cli, db, make):
    words = make(WORDS)
    db.drop(make([f"{number:04}" for number in range(5000)], allow="0123456789").name)
    sizes = cli("db vacuum --json").json
    assert sizes["now"] < sizes["was"] * 0.75
    assert words.solve("cat", "dog").steps == 3
