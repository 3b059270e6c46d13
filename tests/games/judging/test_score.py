"""Scoring a file of a language model's replies."""

import csv
import json
import random
from pathlib import Path

import networkx as nx
import pytest

import ladderdb

WORDS = "lead load goad gold head held hold bold emus"
ROWS = [
    {"start": "lead", "end": "gold", "answer": "Answer: lead, load, goad, gold"},
    {"start": "lead", "end": "gold", "answer": "lead\nhead\nheld\nhold\ngold"},
    {"start": "LEAD", "end": "GOAD", "answer": "lead, goad"},
    {"start": "lead", "end": "goad", "answer": None},
]


@pytest.fixture(autouse=True)
def words(run, monkeypatch):
    monkeypatch.setenv("LADDERDB_DB", "words.db")
    run(f"add {WORDS}")


def save(rows, name="replies.jsonl"):
    lines = (row if isinstance(row, str) else json.dumps(row) for row in rows)
    Path(name).write_text("\n".join(lines), encoding="utf-8")


def test_the_shares_by_par_and_the_reasons(run):
    save(ROWS)
    assert run("puzzle score replies.jsonl").lines == [
        "par  answers   valid  optimal",
        "2          2    0.0%     0.0%",
        "3          2  100.0%    50.0%",
        "all        4   50.0%    25.0%",
        "",
        "invalid     answers  share",
        "no_move           1  25.0%",
        "unreadable        1  25.0%",
    ]
    scored = run("puzzle score - --json", stdin=Path("replies.jsonl").read_bytes()).json
    assert (scored["answers"], scored["valid"], scored["optimal"]) == (4, 2, 1)
    assert scored["by_steps"][1] == {"steps": 3, "answers": 2, "valid": 2, "optimal": 1}
    assert scored["reasons"] == {"no_move": 1, "unreadable": 1}


def test_a_table_is_scored_as_json_lines_are(run):
    save(ROWS)
    with open("replies.csv", "w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, delimiter=";")
        writer.writerows([["Start", "End", "Output"], *(row.values() for row in ROWS)])
    from_table = run("puzzle score replies.csv --answer output")
    assert from_table == run("puzzle score replies.jsonl")


@pytest.mark.parametrize(
    ("row", "why"),
    [
        ('{"start": "lead", "end": "go', "not a JSON object"),
        ({"start": "lead", "answer": "lead"}, "lacks a word"),
        ({"start": "lead", "end": "gold"}, "has no 'answer'"),
        ({"start": "lead", "end": "gold", "answer": {"text": "lead"}}, "not text"),
        ({"start": "lead", "end": "golf", "answer": "lead"}, "'golf' is not in the dictionary"),
        ({"start": "leaf", "end": "gold", "answer": "leaf"}, "'leaf' is not in the dictionary"),
        ({"start": "lead", "end": "emus", "answer": "none"}, "no ladder joins"),
        ({"start": "lead", "end": "lead", "answer": "lead"}, "start is its end"),
    ],
)
def test_a_row_that_is_no_puzzle_is_named_and_not_counted(run, row, why):
    save([ROWS[0], "", row])
    result = run("puzzle score replies.jsonl --json -o judged.jsonl")
    assert (result.json["answers"], result.json["reasons"]) == (1, {})
    assert "line 3" in result.err
    assert why in result.err
    assert json.loads(Path("judged.jsonl").read_text().splitlines()[1])["verdict"] is None


def test_a_wrong_key_names_those_there_are_and_leaves_the_output_alone(run):
    save([{"start": "lead", "end": "gold", "output": "lead"}])
    Path("judged.jsonl").write_text("kept")
    result = run("puzzle score replies.jsonl -o judged.jsonl")
    assert result.code == 2
    assert "--answer chooses among 'start', 'end', 'output'" in result.err
    assert Path("judged.jsonl").read_text() == "kept"


def test_rows_are_written_with_their_verdicts(run):
    save([{**ROWS[0], "model": "=1+1"}])
    run("puzzle score replies.jsonl -o judged.csv")
    with open("judged.csv", encoding="utf-8", newline="") as file:
        [row] = csv.DictReader(file)
    assert (row["model"], row["verdict.words"]) == ("'=1+1", "lead load goad gold")
    run("puzzle score replies.jsonl -o replies.jsonl")
    row = json.loads(Path("replies.jsonl").read_text())
    assert (row["model"], row["verdict"]["optimal"]) == ("=1+1", True)


def test_rules_bear_on_par_and_on_the_reply(run):
    save(ROWS[:2])
    scored = run("puzzle score replies.jsonl --avoid load --json").json
    assert scored["by_steps"] == [{"steps": 4, "answers": 2, "valid": 1, "optimal": 1}]
    assert scored["reasons"] == {"avoided": 1}


def test_random_replies_get_the_verdicts_of_networkx(make):
    chance = random.Random(3)
    listed = sorted({"".join(chance.choices("abcd", k=3)) for _ in range(30)})
    graph = nx.Graph((a, b) for a in listed for b in listed if sum(map(str.__ne__, a, b)) == 1)
    words = make(listed)
    words.hide(listed[::5])
    joined, rows, valid, optimal = sorted(max(nx.connected_components(graph), key=len)), [], 0, 0
    for _ in range(300):
        start, via, end = chance.sample(joined, 3)
        ladder = nx.shortest_path(graph, start, via)[:-1] + nx.shortest_path(graph, via, end)
        if chance.random() < 0.3:
            del ladder[1]
        is_valid = nx.is_path(graph, ladder)
        valid += is_valid
        optimal += is_valid and len(ladder) - 1 == nx.shortest_path_length(graph, start, end)
        rows.append({"start": start, "end": end, "answer": f"<answer>{','.join(ladder)}</answer>"})
    scored = words.score(rows)
    assert (scored.answers, scored.valid, scored.optimal) == (300, valid, optimal)
    assert 0 < optimal < valid < 300
    with pytest.raises(ladderdb.InvalidInputError, match="no row"):
        words.score([])
