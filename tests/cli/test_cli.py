"""What the command line prints into pipes, and how it exits."""

import os
import subprocess
from pathlib import Path

import pytest

import ladderdb

from support import LADDERDB, spawn, unix_only

WORDS = "hot dot dog lot log cog emu hit żółw"


@pytest.fixture
def words(run, monkeypatch):
    monkeypatch.setenv("LADDERDB_DB", "words.db")
    run(f"add {WORDS}")


@pytest.mark.parametrize(
    ("line", "output"),
    [
        ("solve HIT cog", "hit hot dot dog cog"),
        ("solve hit cog --avoid dot,emu --avoid żółw", "hit hot lot log cog"),
        ("solve hit cog --via lot --via dog", "hit hot lot dot dog cog"),
        ("solve hit dot --steps 3", "hit hot lot dot"),
        ("solve-all hit cog", "hit hot dot dog cog|hit hot lot log cog"),
        ("solve-all hit cog --limit 1", "hit hot dot dog cog"),
        ("solve-graph hot cog", "hot|dot lot|dog log|cog"),
        ("count hit cog", "2"),
        ("neighbors hot", "dot|hit|lot"),
        ("lookup ŻÓŁW", "żółw: no frequency"),
        ("match [dh]?t", "dot|hit|hot"),
        ("graph components --limit 2", "cog dog dot hit hot log lot|emu"),
        ("graph isolated", "emu|żółw"),
        ("graph hubs --limit 1", "dog\t3"),
        ("graph distances hit --max-steps 1", "hit\t0|hot\t1"),
        ("graph export --avoid dog,log,lot", "dot\thot|hit\thot"),
        ("--dict default count hit cog", "2"),
        ("--db=words.db graph isolated --length 3", "emu"),
    ],
)
def test_a_pipe_gets_bare_results(cli, make, line, output):
    make(WORDS)
    cli(f"add {WORDS} --db words.db")
    result = cli(line)
    assert (result.code, "|".join(result.lines)) == (0, output)


@pytest.mark.parametrize(
    ("line", "code", "name"),
    [
        ("solve hit emu", 1, "no_ladder"),
        ("solve-all hit emu", 1, "no_ladder"),
        ("solve-all hit cog --steps 2", 1, "no_ladder"),
        ("puzzle new --steps 30", 1, "no_puzzle"),
        ("solve hit", 2, "invalid_input"),
        ("solve hit cog --top many", 2, "invalid_input"),
        ("solve hit cog --move leap", 2, "invalid_input"),
        ("solve-all hit cog --limit -1", 2, "invalid_input"),
        ("solve hit -dom", 2, "invalid_input"),
        ("sovle hit cog", 2, "invalid_input"),
        ("solve hit c\udcffg", 2, "invalid_input"),
        ("solve hit cgo", 3, "unknown_word"),
        ("solve hit cog --dict other", 3, "unknown_dictionary"),
        ("solve hit cog --db wrods.db", 3, "not_found"),
        ("solve hit cog --db .", 4, "storage"),
        ("solve hit cog --timeout 0", 5, "timeout"),
    ],
)
def test_each_error_has_its_exit_code_and_its_json(run, words, line, code, name):
    plain, as_json = run(line), run(f"{line} --json")
    assert (plain.code, plain.out, as_json.code) == (code, "", code)
    assert as_json.json["error"]["code"] == name
    assert plain.err.removeprefix("Error: ") == as_json.json["error"]["message"] + "\n"
    assert not Path("wrods.db").exists()


def test_no_ladders_count_as_zero(run, words):
    result = run("count hit emu --json")
    assert (result.code, result.json["steps"], result.json["count"]) == (1, None, 0)


def test_solve_all_says_whether_it_was_cut_short(run, words):
    def answer(flags):
        found = run(f"solve-all hit cog --json {flags}").json
        return len(found["ladders"]), found["count"], found["truncated"]

    assert answer("--limit 1") == (1, 2, True)
    assert answer("--limit 2") == answer("--limit 0") == (2, 2, False)
    assert answer("--steps 5 --limit 1") == (1, None, True)
    assert answer("--steps 5") == answer("--steps 5 --limit 0") == (4, 4, False)


def test_our_own_bug_is_not_an_answer(run, words, monkeypatch):
    monkeypatch.setattr(ladderdb.Dictionary, "solve", lambda *_, **__: 1 / 0)
    result = run("solve hit cog")
    assert (result.code, "ZeroDivisionError" in result.err) == (70, True)


@pytest.fixture
def endless(run):
    links = [
        "bb" * n + link + "aa" * (39 - n) for n in range(40) for link in ("aa", "ab", "ba", "bb")
    ]
    run("load - --db words.db", stdin="\n".join(links).encode())
    return ["solve-all", "aa" * 40, "bb" * 40, "--limit", "0", "--db", "words.db"]


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_a_closed_pipe_ends_an_endless_stream_quietly(endless, flags):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*LADDERDB, *endless, *flags], **pipes) as process:
        assert process.stdout.read(1000)
        process.stdout.close()
        assert (process.wait(), process.stderr.read()) == (141, b"")


def test_a_stream_that_runs_out_of_time_is_still_one_object(run, endless):
    result = run("", *endless, "--json", "--timeout", 0.3)
    assert (result.code, result.json["error"]["code"]) == (5, "timeout")


def test_a_narrow_output_encoding_loses_nothing(words):
    assert spawn("lookup", "żółw", env=os.environ | {"PYTHONIOENCODING": "cp1252"}).out.startswith(
        "żółw"
    )


def test_the_shell_reads_a_script_and_outlives_mistakes(run, words):
    script = (
        'hit cog\nhit cgo\n"\n:nope\n:rules --avoid dot\nhit cog\nhot\n:count hit cog\n:rules\n'
    )
    result = run("shell --max-steps 9", stdin=f"{script}:count hit cog\nquit\nhot\n".encode())
    assert result.lines == ["hit hot dot dog cog", "hit hot lot log cog", "hit", "lot", "1", "2"]
    assert (result.code, result.err.count("Error:")) == (0, 3)


def test_the_shells_rules_also_hold_for_match(run, words):
    assert run("shell --avoid dot --max-steps 3", stdin=b":match ?ot").lines == ["hot", "lot"]


@pytest.mark.parametrize(
    ("line", "code"), [("load - <&-", 2), ("solve hit cog >&-", 0), ("solve hit cgo 2>&-", 3)]
)
@unix_only
def test_a_closed_stream_does_not_change_the_answer(words, line, code):
    assert subprocess.run(["sh", "-c", f'"$@" {line}', "sh", *LADDERDB]).returncode == code
