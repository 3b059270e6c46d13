"""Kills, Ctrl-C, full disks, missing permissions and damage: a clear error, and nothing lost."""

import itertools
import multiprocessing
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

import ladderdb

from support import ROOT

# Signals, limits on size and permissions are Unix's own.
pwd, resource = pytest.importorskip("pwd"), pytest.importorskip("resource")
sqlite_only = pytest.mark.parametrize("location", ["sqlite"], indirect=True)


def many_words(count):
    """Half have four letters and half five, so that a load has a halfway point."""
    return [
        "".join(letters)
        for length in (4, 5)
        for letters in itertools.islice(
            itertools.product("abcdefghijklmnopqrstuvwxyz", repeat=length), 0, count * 11, 22
        )
    ]


# The real command, which stops once it has written some of the words and not the rest.
PAUSED_HALFWAY = """
import signal, sys, time
from ladderdb._cli import main, terminal

def pause(task, done, total):
    if task == "Indexing" and done:
        print("halfway", flush=True)
        while True:
            time.sleep(0.01)

signal.signal(signal.SIGINT, signal.default_int_handler)
terminal.silent = pause
sys.exit(main.main())
"""


def stopped_halfway(count, stop):
    Path("list.txt").write_text("\n".join(many_words(count)))
    command = [sys.executable, "-c", PAUSED_HALFWAY, "load", "--replace", "list.txt"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"halfway\n"
        process.send_signal(stop)
        return process.wait(), process.stderr.read()


def test_a_load_killed_halfway_leaves_the_old_list_and_a_rerun_succeeds(cli):
    cli("load -", stdin=b"cat\ncot\n")
    assert stopped_halfway(40_000, signal.SIGKILL)[0] == -signal.SIGKILL
    assert cli("export").lines == ["cat", "cot"]
    assert cli("solve cat cot").out == "cat cot\n"
    assert cli("db check").code == 0
    assert cli("load --replace list.txt --json").json["words"] == 40_000


def test_ctrl_c_halfway_through_a_load_leaves_the_old_list(cli):
    cli("add cat cot --dict default")
    assert stopped_halfway(100, signal.SIGINT) == (130, b"Interrupted.\n")
    assert cli("export").lines == ["cat", "cot"]


@contextmanager
def room_for(size):
    """No file can grow past `size`, as on a full disk."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    with pytest.MonkeyPatch.context() as patch:
        # Or an import meanwhile would leave half a .pyc file behind.
        patch.setattr(sys, "dont_write_bytecode", True)
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
        try:
            yield
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@sqlite_only
def test_a_full_disk_fails_a_load_whole_and_gives_the_space_back(db, make):
    words = make("cat cot")
    with room_for(100_000), pytest.raises(ladderdb.StorageError, match="Nothing was changed"):
        words.load(many_words(5000), replace=True)
    assert Path("words.db-wal").stat().st_size == 0
    assert words.info().words == 2
    assert db.check().ok
    assert words.load(many_words(5000)).words == 5002


@sqlite_only
def test_a_commit_stands_when_only_the_log_has_room_for_it(db, make, run):
    words = make(many_words(5000))
    with room_for(Path("words.db").stat().st_size):
        words.load("".join(letters) for letters in itertools.product("abcdefgh", repeat=3))
        db.close()
    assert Path("words.db-wal").stat().st_size > 0
    assert run("solve aaa hhh --db words.db").code == run("db check --db words.db").code == 0


@sqlite_only
@pytest.mark.parametrize("call", ["export", "backup", "restore", "vacuum"])
def test_a_full_disk_leaves_every_file_as_it_was(db, make, call):
    words = make(many_words(10_000))
    db.backup("copy.db")
    words.export("copy.txt")
    before = {path.name: path.read_bytes() for path in Path().glob("*copy*")}
    calls = {
        "export": lambda: words.export("copy.txt"),
        "backup": lambda: db.backup("copy.db", force=True),
        "restore": lambda: db.restore("copy.db"),
        "vacuum": db.vacuum,
    }
    with room_for(40_000), pytest.raises(ladderdb.StorageError, match=r"room|space"):
        calls[call]()
    assert {p.name: p.read_bytes() for p in Path().iterdir() if "words" not in p.name} == before
    assert db.check().ok


def test_a_disk_too_full_for_a_new_database_spoils_no_later_try():
    with room_for(5000), pytest.raises(ladderdb.StorageError, match="space"):
        ladderdb.Database("words.db", create=True)
    with ladderdb.Database("words.db", create=True) as db:
        assert db.check().ok


@sqlite_only
def test_a_damaged_file_gives_an_error_that_names_the_cure(cli):
    cli("add cat cot")
    with open("words.db", "r+b") as file:
        file.seek(4096)
        file.write(b"\xff" * 30_000)
    for line in ("solve cat cot", "add cog", "export", "db vacuum", "db backup copy.db"):
        result = cli(line)
        assert (result.code, "ladderdb db restore" in result.err) == (4, True), line
    assert not Path("copy.db").exists()


def become_ordinary():
    """Permissions do not bind root."""
    if os.geteuid() == 0:
        user = pwd.getpwnam("nobody")
        os.setgroups([])
        os.setgid(user.pw_gid)
        os.setuid(user.pw_uid)


def ordinarily(call, *arguments):
    """What `call` gives, or the error that it raises, for a user other than root."""
    fork = multiprocessing.get_context("fork")
    ours, theirs = fork.Pipe()

    def main():
        become_ordinary()
        try:
            theirs.send(call(*arguments))
        except ladderdb.LadderDBError as error:
            theirs.send(f"{error.code}: {error}")

    child = fork.Process(target=main)
    child.start()
    theirs.close()
    try:
        return ours.recv()
    finally:
        child.join()


def solve(path):
    with ladderdb.Database(path) as db:
        return db.dictionary().solve("cat", "cot").steps


def add(path):
    with ladderdb.Database(path, create=True) as db:
        return db.dictionary().add(["cog"]).words


def back_up(path, copy):
    with ladderdb.Database(path) as db:
        db.backup(copy, force=True)


@pytest.fixture
def folder():
    """An ordinary user's folder, with words.db, its backup copy.db, and old.db."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with ladderdb.Database(folder / "words.db", create=True) as db:
            db.dictionary(create=True).load(["cat", "cot", "cog"])
        # This also imports all that the user will need, who may be unable to read Python's files.
        for call in (solve, add):
            call(folder / "words.db")
        back_up(folder / "words.db", folder / "copy.db")
        shutil.copyfile(ROOT / "tests" / "frozen" / "0001.db", folder / "old.db")
        if os.geteuid() == 0:
            for path in (folder, *folder.iterdir()):
                shutil.chown(path, "nobody")
        yield folder


def test_a_backup_answers_from_a_read_only_folder(folder):
    (folder / "copy.db").chmod(0o444)
    folder.chmod(0o555)
    assert ordinarily(solve, folder / "copy.db") == 1
    assert "read-only" in ordinarily(add, folder / "copy.db")


def test_a_live_database_in_a_read_only_folder_names_the_cure(folder):
    folder.chmod(0o555)
    assert "ladderdb db backup" in ordinarily(solve, folder / "words.db")
    assert "folder is read-only" in ordinarily(add, folder / "new.db")


def test_a_read_only_file_answers_and_each_obstacle_to_writing_is_named(folder):
    path = folder / "words.db"
    path.chmod(0o444)
    assert ordinarily(solve, path) == 1
    assert "lacks permission on the file" in ordinarily(add, path)
    path.chmod(0o644)
    assert "side files" in ordinarily(add, path)
    for side in folder.glob("words.db-*"):
        side.chmod(0o644)
    assert ordinarily(add, path) == 3


@pytest.mark.parametrize("protected", ["old.db", "."])
def test_an_old_file_that_cannot_be_written_says_to_migrate(folder, protected):
    (folder / protected).chmod(0o555)
    said = ordinarily(solve, folder / "old.db")
    assert said.startswith("schema_outdated")
    assert "ladderdb db migrate" in said


def test_a_file_or_folder_that_cannot_be_read_is_not_called_missing(folder):
    (folder / "words.db").chmod(0)
    assert "lacks permission" in ordinarily(solve, folder / "words.db")
    folder.chmod(0)
    assert "Permission denied" in ordinarily(solve, folder / "copy.db")


def test_a_protected_file_is_not_replaced(folder):
    (folder / "copy.db").chmod(0o444)
    assert "is read-only" in ordinarily(back_up, folder / "words.db", folder / "copy.db")
