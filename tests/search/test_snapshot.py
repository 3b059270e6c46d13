"""Snapshots and batches. `test_oracle.py` holds snapshots to the same answers as SQL."""

import json
import multiprocessing
import pickle
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import pytest

import ladderdb
from ladderdb import Rules

from support import LADDERDB

WORDS = {"cat": 9, "cot": 3, "cog": 5, "dog": 9, "dot": None, "cats": 20, "cots": 1, "emu": 2}


def test_a_snapshot_answers_everything_as_its_dictionary_does(make):
    words = make(WORDS)
    words.hide(["cots"])
    words.add(["bat"])
    for ask in (
        lambda it: it.stats(),
        lambda it: [it.lookup(word) for word in WORDS],
        lambda it: ["cat" in it, "cut" in it, "cutlery" in it],
        lambda it: it.match("c??", rules=Rules(top=4)),
        lambda it: [it.longest(), it.components(), it.isolated(), it.hubs()],
        lambda it: it.bridges("cat", "emu"),
        lambda it: it.puzzles(steps=3, seed=1),
        lambda it: [it.hint("cat", "dog"), it.verify(["cats", "cots"])],
        lambda it: list(map(str, it.solve_many([("cat", "dgo"), ("cat", "emu"), ("cat", "dog")]))),
    ):
        assert ask(words.snapshot()) == ask(words)


def test_a_snapshot_outlives_edits_and_its_database(make, db):
    words = make(WORDS)
    frozen = words.snapshot()
    words.remove(["cot"])
    db.close()
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda _: str(frozen.solve("cat", "dog")), range(200))) == {
            "cat cot cog dog"
        }


def test_a_snapshot_and_its_answers_can_be_pickled(make):
    frozen = make(WORDS | {"a" + chr(0x4E00 + n): 1 for n in range(70)}).snapshot()
    for ask in (
        lambda it: [it.solve("cat", "dog", rules=Rules(top=5)), it.solve_graph("cat", "dog")],
        lambda it: [it.stats(), it.lookup("cat"), it.hubs(), it.distances("a一")],
        lambda it: [it.puzzles(steps=3, seed=1), it.hint("cat", "dog"), it.verify(["cat"])],
        lambda it: it.neighbors("cat", rules=Rules(moves=["resize", "anagram"])),
    ):
        answer = ask(frozen)
        assert pickle.loads(pickle.dumps(answer)) == answer
        assert ask(pickle.loads(pickle.dumps(frozen))) == answer


def test_a_process_pool_gives_back_ladders_and_errors(make, monkeypatch):
    frozen = make(WORDS).snapshot()
    monkeypatch.setenv("LADDERDB_FAST", "0")
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert str(pool.submit(frozen.solve, "cat", "dog").result()) == "cat cot cog dog"
        for pair in (("cat", "dgo"), ("cat", "cats"), ("cat", "")):
            there, [here] = pool.submit(frozen.solve, *pair).exception(), frozen.solve_many([pair])
            assert (type(there), str(there), vars(there)) == (type(here), str(here), vars(here))


def test_a_damaged_cache_of_the_compiled_search_is_made_anew(tmp_path, monkeypatch):
    pytest.importorskip("numba")
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    # The search takes seconds to compile, so a small function of the same type stands in for it.
    Path("small.py").write_text("def search(a, b, c, d, e, f, g):\n    return [len(a)]\n")
    script = (
        "import small, sys; from ladderdb._memory import fast, kernel; "
        "kernel.search = small.search; print(len(fast.compiled().signatures))"
    )
    command = [sys.executable, "-c", script]
    subprocess.run(command, check=True)
    [index] = tmp_path.glob("cache/**/*.nbi")
    index.write_bytes(b"")
    assert subprocess.run(command, capture_output=True, text=True).stdout == "1\n"
    assert index.stat().st_size > 0


def test_a_narrowed_snapshot_refuses_what_it_cannot_know(make):
    frozen = make(WORDS).snapshot(lengths=[3])
    assert frozen.neighbors("cot", rules=Rules(top=3)) == ["cat"]
    assert frozen.stats(length=3).words == 6
    for ask in (
        lambda: frozen.solve("cats", "cots"),
        lambda: frozen.neighbors("cat", rules=Rules(moves=["resize"])),
        lambda: "cats" in frozen,
        frozen.stats,
        frozen.longest,
    ):
        with pytest.raises(ladderdb.InvalidInputError, match=r"holds only \[3\]"):
            ask()


def test_solve_many_yields_each_error_in_its_place(make):
    pairs = [("cat", "dog"), ("cat", "emu"), ("cat", "dgo"), ("cat",), "ab", ("cot", "cat")]
    answers = [getattr(it, "code", None) or it.steps for it in make(WORDS).solve_many(pairs)]
    assert answers == [3, "no_ladder", "unknown_word", "invalid_input", "invalid_input", 1]


def test_a_timeout_holds_for_each_pair_of_a_long_list(make):
    words, pairs = make(WORDS), [("cat", "dog")] * 1600
    assert {it.code for it in words.solve_many(pairs, rules=Rules(timeout=0))} == {"timeout"}
    assert {it.steps for it in words.solve_many(pairs, rules=Rules(timeout=60))} == {3}


def test_a_long_list_keeps_its_order(make):
    pairs = [(a, b) for a in WORDS for b in WORDS if a != b and len(a) == len(b)] * 150
    answers = make([*WORDS, "eat", "eau", "eon", "emt"]).solve_many(pairs)
    assert [(it.start, it.end) for it in answers] == pairs


def test_pairs_from_an_iterator_are_read_only_as_they_are_answered(make):
    pairs = iter([("cat", "dog")] * 500)
    assert next(make(WORDS).snapshot().solve_many(pairs)).steps == 3
    assert len(list(pairs)) == 499


def test_batch_prints_for_each_pair_what_solve_prints(cli, make, db):
    make(["a{", "a}", "b}", "a\\", 'b"', "bé"], allow='{}"\\')
    db.rename("default", "{0} \\ud800")
    pairs = [("a{", "b}"), ("b}", "a{"), ("a\\", "a{"), ("b}", "bé"), ("c}", "a{"), ("a\\", 'b"')]
    options = "--dict", "{0} \\ud800"
    printed = cli("batch -", *options, stdin="".join(f"{a} {b}\n" for a, b in pairs).encode())
    assert printed.out == "".join(cli("solve --json", *pair, *options).out for pair in pairs)


def test_bad_arguments_raise_at_the_call(make):
    words = make("cat cot")
    with pytest.raises(ladderdb.UnknownWordError):
        words.solve_all("cat", "dog")
    with pytest.raises(ladderdb.InvalidInputError):
        words.solve_many([], rules=Rules(top=3))
    with pytest.raises(ladderdb.InvalidInputError):
        words.solve_many("cat cot")


def test_a_batch_that_moved_into_memory_does_not_hide_a_later_edit(make):
    words = make(WORDS)
    assert {it.steps for it in words.solve_many([("cat", "dog")] * 600)} == {3}
    words.hide(["cot"])
    assert {it.code for it in words.solve_many([("cat", "dog")] * 600)} == {"no_ladder"}


def test_batch_keeps_order_and_reports_bad_lines_in_place(cli, make):
    make(WORDS)
    lines = b'\xef\xbb\xbfcat dog\r\n\r\n# note\ncat\nc\xffg,dog\ncat\temu\r"cot";"cat"'
    Path("pairs.txt").write_bytes(lines)
    result = cli("batch pairs.txt")
    answers = list(map(json.loads, result.lines))
    assert answers[0] == cli("solve cat dog --json").json
    assert [(it["line"], it["error"]["code"]) for it in answers[1:4]] == [
        (4, "invalid_input"),
        (5, "invalid_input"),
        (6, "no_ladder"),
    ]
    assert (len(answers), answers[4]["steps"], result.code) == (5, 1, 0)
    assert json.loads(cli("batch -", stdin="cat dog\r\n".encode("utf-16")).out) == answers[0]
    assert "error" in json.loads(cli("batch -", stdin=b"cat dog\xc3").out)
    assert (cli("batch missing.txt").code, cli("batch .").code) == (3, 2)


def test_batch_answers_each_line_before_it_waits_for_the_next(make, location):
    words = make(WORDS)
    command = [*LADDERDB, "batch", "-", "--db", location]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
    ) as batch:
        batch.stdin.write(b"cat dog\n")
        assert json.loads(batch.stdout.readline())["steps"] == 3
        words.remove(["cot"])
        batch.stdin.write(b"cat dog\n")
        assert json.loads(batch.stdout.readline())["error"]["code"] == "no_ladder"
