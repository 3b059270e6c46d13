"""Many processes and threads on one database."""

import itertools
import multiprocessing
import os
import signal
import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import pytest

import ladderdb

from support import LADDERDB, spawn, unix_only

sqlite_only = pytest.mark.parametrize("location", ["sqlite"], indirect=True)
fork = multiprocessing.get_context("fork" if hasattr(os, "fork") else None)


def strings(alphabet, length):
    return ["".join(letters) for letters in itertools.product(alphabet, repeat=length)]


@contextmanager
def started(*command, **options):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, text=True, **pipes, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def while_writing(words, action):
    """Run `action` when a replacement by the one word `cold` is written but not committed."""
    words.load(["cold"], replace=True, progress=lambda task, *_: task == "Saving" and action())


def test_an_open_database_sees_another_processs_edit_at_its_next_query(make, location):
    words = make("cat cog dog")
    assert words.count("cat", "dog") == 0
    assert spawn("add", "cot", "--db", location).code == 0
    assert words.solve("cat", "dog").steps == 3


def test_a_call_sees_one_state_however_much_is_committed_meanwhile(make, location):
    words = make("cat cot cog dog cold cord")
    answers = words.solve_many([("cat", "dog"), ("cold", "cord")])
    assert next(answers).steps == 3
    with ladderdb.Database(location) as other:
        other.dictionary().load(["emu"], replace=True)
    assert next(answers).words == ("cold", "cord")
    assert "cold" not in words


def test_an_export_that_failed_leaves_no_stale_snapshot_behind(make):
    words = make("cat cog dog")
    # The traceback keeps the export's half-read rows alive, as an interactive session would.
    with pytest.raises(ladderdb.NotFoundError) as raised:
        words.export("missing/words.txt")
    words.add(["cot"])
    assert words.solve("cat", "dog").steps == 3
    del raised


def test_nothing_cached_outlives_a_dictionary_that_is_dropped_and_made_again(make, location):
    words = make("cat cot")
    assert list(words.stats().by_length) == [3]
    with ladderdb.Database(location) as other:
        other.drop("default")
        other.dictionary(create=True).load(["Cold"], keep_case=True)
    assert list(words.stats().by_length) == [4]
    assert "Cold" in words


def test_readers_answer_from_the_old_list_until_a_replace_commits(make, location):
    answers = []
    words = make("cat cot")
    while_writing(words, lambda: answers.append(spawn("solve", "cat", "cot", "--db", location).out))
    assert answers == ["cat cot\n"]
    assert "cat" not in words


READER = """
import sys, threading, ladderdb
(until_closed := threading.Thread(target=sys.stdin.read)).start()
last, held = None, ladderdb.Database(sys.argv[1]).dictionary()
while until_closed.is_alive():
    with ladderdb.Database(sys.argv[1]) as db:
        for words in (held, db.dictionary()):
            ladder = " ".join(words.solve("aaaa", "zzzz").words)
            if ladder != last:
                print(last := ladder, flush=True)
"""


def test_readers_during_replaces_never_fail_and_never_mix_two_lists(make, location):
    # A search that saw part of each list would find no ladder, or a third one.
    ladders = ["aaaa aaaz aazz azzz zzzz", "aaaa zaaa zzaa zzza zzzz"]
    lists = [ladder.split() + strings("bcdefg", 4) for ladder in ladders]
    words = make(lists[0])
    with ExitStack() as stack:
        command = (sys.executable, "-c", READER, location)
        readers = [stack.enter_context(started(*command)) for _ in range(2)]
        for turn in range(10):
            for reader in readers:
                seen = reader.stdout.readline() or reader.stderr.read()
                assert seen == ladders[turn % 2] + "\n"
            words.load(lists[(turn + 1) % 2], replace=True)
        for reader in readers:
            assert (reader.communicate()[1], reader.returncode) == ("", 0)


def create_and_add(location, word, barrier):
    barrier.wait()
    with ladderdb.Database(location, create=True) as db:
        db.dictionary(create=True).add([word])


@unix_only
def test_eight_processes_creating_one_database_all_succeed(location):
    # With the imports done beforehand, all eight reach the database in the same instant.
    create_and_add("warm-up.db", "cat", threading.Barrier(1))
    words, barrier = strings("ab", 3), fork.Barrier(8)
    processes = [fork.Process(target=create_and_add, args=(location, w, barrier)) for w in words]
    for process in processes:
        process.start()
    for process in processes:
        process.join()
    assert [process.exitcode for process in processes] == [0] * 8
    with ladderdb.Database(location) as db:
        assert db.dictionary().count("aaa", "bbb") == 6
        assert db.check().problems == ()


@unix_only
def test_a_second_writer_waits_says_so_and_can_be_interrupted(make, location):
    words = make("cat")
    with ExitStack() as stack:
        writers = {}

        def contend():
            for word in ("cord", "bold"):
                command = (*LADDERDB, "add", word, "--db", location)
                # A suite that runs in the background inherits an ignored SIGINT.
                heed = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
                writers[word] = stack.enter_context(started(*command, preexec_fn=heed))
            for writer in writers.values():
                assert "Waiting for another process" in writer.stderr.readline()
            writers["bold"].send_signal(signal.SIGINT)
            assert writers["bold"].wait() == 130
            assert writers["bold"].stderr.read() == "Interrupted.\n"

        while_writing(words, contend)
        assert writers["cord"].wait() == 0
    assert words.neighbors("cold") == ["cord"]


def test_a_second_writer_gives_up_after_the_busy_timeout(cli, make, monkeypatch):
    words, results = make("cat"), []
    monkeypatch.setenv("LADDERDB_BUSY_TIMEOUT", "0.2")
    while_writing(words, lambda: results.append(cli("add cord --json")))
    assert (results[0].code, results[0].json["error"]["code"]) == (4, "busy")
    assert "cord" not in words


@pytest.mark.parametrize("text", ["soon", "-1", "nan"])
def test_a_busy_timeout_must_be_a_number_of_seconds(run, monkeypatch, text):
    monkeypatch.setenv("LADDERDB_BUSY_TIMEOUT", text)
    assert "LADDERDB_BUSY_TIMEOUT" in run("list").err


@sqlite_only
def test_the_first_write_to_a_backup_waits_out_a_reader(db, make):
    make("cat")
    db.backup("copy.db")
    with closing(sqlite3.connect("copy.db")) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM ladderdb_words").fetchall()
        with ladderdb.Database("copy.db", notify=lambda waiting: reader.rollback()) as copy:
            assert copy.dictionary().add(["cot"]).words == 2
        assert not reader.in_transaction


def test_threads_share_one_database_for_reading_and_writing(db, make):
    words = make("cat cot cog dog")

    def work(word):
        assert words.solve("cat", "dog").steps == 3
        words.add([word])
        assert word in words

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(work, strings("ab", 4)))
    assert words.count("aaaa", "bbbb") == 24
    assert db.check().problems == ()


@unix_only
def test_a_forked_child_and_its_parent_query_side_by_side(make):
    words = make("cat cot cog dog cold cord")

    def ask(start, end, steps):
        assert {words.solve(start, end).steps for _ in range(100)} == {steps}

    ask("cat", "dog", 3)
    child = fork.Process(target=ask, args=("cold", "cord", 1))
    child.start()
    ask("cat", "dog", 3)
    child.join()
    assert child.exitcode == 0
    ask("cat", "dog", 3)


@sqlite_only
@unix_only
def test_a_forked_childs_edit_outlasts_its_parent_closing_the_database(db, make, location):
    words, barrier = make("cat"), fork.Barrier(2, timeout=120)

    def let_the_parent_act():
        barrier.wait()
        barrier.wait()

    def edit():
        # An open snapshot keeps the commit in the log, which a parent that sees no lock deletes.
        reading = words.solve_many([("cat", "cat")] * 2)
        next(reading)
        while_writing(words, let_the_parent_act)
        let_the_parent_act()

    child = fork.Process(target=edit, daemon=True)
    child.start()
    barrier.wait()
    db.close()
    barrier.wait()
    barrier.wait()
    exported = spawn("export", "--db", location).lines
    barrier.wait()
    child.join()
    assert exported == ["cold"]


@unix_only
def test_a_fork_in_the_middle_of_a_call_harms_neither_side(make, location):
    words = make("cat cot")
    reading = words.solve_many([("cat", "cot")] * 2)
    next(reading)

    def in_the_child():
        reading.close()
        if "://" in location:
            words.remove(["cot"])
        else:
            with pytest.raises(ladderdb.StorageError, match="forked"):
                words.remove(["cot"])

    child = fork.Process(target=in_the_child)
    child.start()
    child.join()
    assert child.exitcode == 0
    assert next(reading).steps == 1


@sqlite_only
def test_the_log_is_emptied_after_a_load_while_the_database_stays_open(make):
    words = make(strings("abcdefgh", 4))
    assert "abcd" in words
    assert Path("words.db-wal").stat().st_size == 0
