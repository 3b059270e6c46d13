"""`db backup` and `db restore`, and the questions asked before anything is destroyed."""

import os
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

import ladderdb

from support import LADDERDB, unix_only


@pytest.fixture
def location(tmp_path):
    return str(tmp_path / "words.db")


@pytest.fixture
def backed_up(cli):
    """copy.db holds cat and cot. The database, which nothing has open, also holds cog."""
    cli("load -", stdin=b"cat\ncot\n")
    assert cli("db backup copy.db").code == 0
    cli("add cog")


def words_in(run, path):
    assert run("db check --db", path).code == 0
    return run("export --db", path).lines


def test_a_backup_has_the_commits_in_the_log_and_none_of_an_unfinished_write(cli, make):
    words = make("cat cot")
    # An open snapshot keeps the next commit from leaving the log.
    reading = words.solve_many([("cat", "cot")] * 2)
    next(reading)
    words.add(["cog"])
    assert os.path.getsize("words.db-wal")

    def back_up(task, done, total):
        if task == "Saving":
            assert cli("db backup copy.db").code == 0

    words.load(["cold"], replace=True, progress=back_up)
    assert [path.name for path in Path().glob("copy.db*")] == ["copy.db"]
    assert words_in(cli, "copy.db") == ["cat", "cog", "cot"]


def test_a_backup_replaces_a_file_only_when_forced(cli, backed_up):
    assert cli("db backup copy.db").code == 2
    assert words_in(cli, "copy.db") == ["cat", "cot"]
    assert cli("db backup copy.db --force").code == 0
    assert words_in(cli, "copy.db") == ["cat", "cog", "cot"]


def test_a_backup_never_replaces_a_database_in_use(cli, backed_up):
    os.symlink("other.db", "link.db")
    with ladderdb.Database("other.db", create=True) as other:
        other.dictionary(create=True).add(["emu"])
        assert cli("db backup other.db --force").code == 2
        if Path("link.db").is_symlink():  # Wine makes none
            assert cli("db backup link.db --force").code == 2
    assert words_in(cli, "other.db") == ["emu"]


@pytest.mark.parametrize(("path", "code"), [(".", 2), ("new/", 2), ("missing/copy.db", 3)])
def test_a_backup_needs_a_files_name_in_a_folder_that_exists(cli, backed_up, path, code):
    before = sorted(os.listdir())
    assert cli("db backup --force", path).code == code
    assert sorted(os.listdir()) == before


@unix_only
def test_a_backup_may_lie_in_a_folder_with_any_name(db, make):
    words, folder = make("cat"), Path(os.fsdecode(b"50% ?#'\xff"))
    folder.mkdir()
    db.backup(folder / "copy.db")
    words.add(["cot"])
    db.restore(folder / "copy.db")
    assert "cot" not in words


def test_restore_creates_a_missing_database_ready_for_readers_and_writers(run, backed_up):
    assert run("db restore copy.db --yes --db new.db").code == 0
    assert words_in(run, "new.db") == ["cat", "cot"]
    with closing(sqlite3.connect("new.db")) as connection:
        assert connection.execute("PRAGMA journal_mode").fetchone() == ("wal",)


def execute(path, statement):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(statement)


SPOILED = {
    "cut short": lambda: os.truncate("copy.db", 8192),
    "empty": lambda: os.truncate("copy.db", 0),
    "a word list": lambda: Path("copy.db").write_text("cat\n" * 500),
    "a wrong index": lambda: execute("copy.db", "DELETE FROM ladderdb_patterns"),
    "newer": lambda: execute("copy.db", "UPDATE ladderdb_version SET version_num = '9999'"),
    "another project's": lambda: execute("copy.db", "PRAGMA application_id = 7"),
    "missing": lambda: os.remove("copy.db"),
}


@pytest.mark.parametrize("kind", SPOILED)
def test_restore_checks_the_backup_first(cli, backed_up, kind):
    SPOILED[kind]()
    before = Path("words.db").read_bytes()
    result = cli("db restore copy.db --yes")
    assert result.code == (3 if kind == "missing" else 4)
    assert "copy.db" in result.err
    assert Path("words.db").read_bytes() == before
    assert cli("db restore copy.db --yes --db new.db").code == result.code
    assert not Path("new.db").exists()


def test_restore_takes_a_backup_with_another_page_size(cli, backed_up):
    execute("copy.db", "PRAGMA page_size = 16384; VACUUM")
    assert cli("db restore copy.db --yes").code == 0
    assert words_in(cli, "words.db") == ["cat", "cot"]


@pytest.mark.parametrize("size", [0, 600, 4096, 10_000])
def test_restore_works_over_a_file_cut_short(cli, backed_up, size):
    os.truncate("words.db", size)
    assert cli("solve cat cot").code in (3, 4)
    assert cli("db restore copy.db --yes").code == 0
    assert words_in(cli, "words.db") == ["cat", "cot"]


@pytest.mark.parametrize("offset", [0, 16, 32, 52, 100])
def test_restore_over_a_ruined_header_works_or_says_to_move_the_file_aside(cli, backed_up, offset):
    with open("words.db", "r+b") as file:
        file.seek(offset)
        file.write(b"\x20")
    if (first := cli("db restore copy.db --yes")).code:
        assert "move it aside" in first.err
        os.rename("words.db", "aside.db")
        assert cli("db restore copy.db --yes").code == 0
    assert words_in(cli, "words.db") == ["cat", "cot"]


@pytest.mark.parametrize("moved_aside", [False, True])
def test_restore_is_not_undone_by_a_leftover_log(cli, backed_up, moved_aside):
    with closing(sqlite3.connect("words.db")) as connection:
        connection.executescript("DELETE FROM ladderdb_words")
        shutil.copy("words.db-wal", "log")
    os.rename("log", "words.db-wal")
    if moved_aside:
        os.rename("words.db", "aside.db")
    assert cli("db restore copy.db --yes").code == 0
    assert words_in(cli, "words.db") == ["cat", "cot"]


def test_a_reader_finishes_on_the_old_state_and_then_sees_the_restored_one(backed_up, db):
    words = db.dictionary()
    reading = words.solve_many([("cat", "cog")] * 2)
    assert next(reading).steps == 2
    subprocess.run([*LADDERDB, "db", "restore", "copy.db", "--yes"], check=True)
    assert next(reading).steps == 2
    assert "cog" not in words


def test_nothing_cached_outlives_a_restore_followed_by_as_many_edits(cli, db, make):
    words = make("cat cot")
    cli("db backup copy.db")
    cli("add cog")
    assert list(words.stats().by_length) == [3]
    cli("db restore copy.db --yes")
    cli("add cold")
    assert list(words.stats().by_length) == [3, 4]


def scores(path):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute("SELECT n FROM scores").fetchall()


def test_an_applications_tables_are_neither_backed_up_nor_restored(cli, backed_up):
    execute("words.db", "CREATE TABLE scores AS SELECT 1 AS n")
    assert "not the table 'scores'" in cli("db backup new.db").err
    with pytest.raises(sqlite3.OperationalError, match="no such table"):
        scores("new.db")
    # Releases before this one copied the whole file.
    execute("copy.db", "CREATE TABLE scores AS SELECT 2 AS n")
    assert "not the table 'scores'" in cli("db restore copy.db --yes").err
    assert (scores("words.db"), words_in(cli, "words.db")) == ([(1,)], ["cat", "cot"])


def test_a_damaged_file_with_an_applications_tables_is_not_written_over(cli, backed_up):
    execute("words.db", "CREATE TABLE scores AS SELECT 1 AS n")
    with open("words.db", "r+b") as file:
        file.seek(4096)
        file.write(b"\xff" * 30_000)
    result = cli("db restore copy.db --yes")
    assert (result.code, "'scores'" in result.err, scores("words.db")) == (4, True, [(1,)])


def test_a_backup_that_fails_its_check_leaves_the_older_one(cli, backed_up):
    execute("words.db", "DELETE FROM ladderdb_patterns")
    for path in ("copy.db", "new.db"):
        result = cli("db backup --force", path)
        assert (result.code, "db reindex" in result.err) == (4, True)
    assert (words_in(cli, "copy.db"), Path("new.db").exists()) == (["cat", "cot"], False)


@unix_only
def test_every_copy_is_as_private_as_its_original(cli, backed_up):
    os.chmod("words.db", 0o600)
    for line in ("db backup new.db", "db backup copy.db --force", "db restore new.db --yes --db b"):
        assert cli(line).code == 0
    assert {os.stat(it).st_mode & 0o777 for it in ("new.db", "copy.db", "b")} == {0o600}


@pytest.mark.parametrize("damage", ["", "DROP TABLE ladderdb_words"])
def test_no_change_number_is_given_twice_after_a_restore(cli, backed_up, damage):
    execute("words.db", damage)
    cli("db restore copy.db --yes")
    assert cli("add emu --json").json["change"] == 3
    assert (cli("undo 2").code, cli("db check").code) == (3, 0)
    assert cli("db prune --keep 2 --json").json["forgotten"] == 0


def test_restore_waits_for_a_writer(cli, backed_up, monkeypatch):
    monkeypatch.setenv("LADDERDB_BUSY_TIMEOUT", "0.2")
    with closing(sqlite3.connect("words.db")) as writer:
        writer.execute("BEGIN IMMEDIATE")
        assert cli("db restore copy.db --yes --json").json["error"]["code"] == "busy"
    assert words_in(cli, "words.db") == ["cat", "cog", "cot"]


@pytest.mark.parametrize("line", ["drop default", "db restore copy.db"])
@unix_only
def test_destroying_asks_on_a_terminal_and_needs_yes_elsewhere(cli, backed_up, line):
    def answer(typed):
        ours, theirs = os.openpty()
        with open(ours, "r+b", buffering=0) as terminal:
            process = subprocess.Popen([*LADDERDB, *line.split()], stdin=theirs, stderr=theirs)
            os.close(theirs)
            shown = b""
            while b"[y/N]" not in shown:
                shown += terminal.read(1000)
            terminal.write(typed)
            return process.wait()

    piped = cli(line, stdin=b"y\n")
    assert (piped.code, "--yes" in piped.err) == (2, True)
    assert answer(b"\n") == 2
    assert cli("lookup cog").code == 0
    assert answer(b"y\n") == 0
    assert cli("lookup cog").code == 3
