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


def counts(part):
    keys = "answers", "valid", "optimal", "marked_valid", "marked_optimal"
    return tuple(part[key] for key in keys)


def save(rows, name="replies.jsonl"):
    lines = (row if isinstance(row, str) else json.dumps(row) for row in rows)
    Path(name).write_text("\n".join(lines), encoding="utf-8")


def test_the_shares_by_par_and_the_reasons(run):
    save(ROWS)
    scored = run("puzzle score - --json", stdin=Path("replies.jsonl").read_bytes()).json
    assert run("puzzle score replies.jsonl").lines == [
        "par  answers   valid  95% interval  optimal  95% interval  marked valid  marked optimal",
        "2          2    0.0%     0.0-65.8%     0.0%     0.0-65.8%          0.0%            0.0%",
        "3          2  100.0%   34.2-100.0%    50.0%     9.5-90.5%         50.0%           50.0%",
        "all        4   50.0%    15.0-85.0%    25.0%     4.6-69.9%         25.0%           25.0%",
        "",
        "invalid     answers  share",
        "no_move           1  25.0%",
        "unreadable        1  25.0%",
        "",
        f"Dictionary default, fingerprint {scored['fingerprint']}.",
    ]
    assert counts(scored) == (4, 2, 1, 1, 1)
    assert [(it["steps"], counts(it)) for it in scored["by_steps"]] == [
        (2, (2, 0, 0, 0, 0)),
        (3, (2, 2, 1, 1, 1)),
    ]
    assert scored["reasons"] == {"no_move": 1, "unreadable": 1}
    assert "groups" not in scored


@pytest.mark.parametrize(
    ("right", "answers", "interval"),
    # As SciPy's `binomtest(right, answers).proportion_ci(method="wilson")` gives them.
    [(81, 263, (0.2553, 0.3662)), (15, 148, (0.0624, 0.1605)), (0, 20, (0, 0.1611))],
)
def test_an_interval_is_wilsons(make, right, answers, interval):
    scored = make(WORDS).score([ROWS[0]] * right + [ROWS[3]] * (answers - right))
    assert scored.valid_interval == scored.optimal_interval == pytest.approx(interval, abs=5e-5)


def test_groups_come_in_the_order_of_their_first_rows(run):
    models = ["zeta\x1b[2J", 1, True, None, ["a"], "1"]
    save([{**row, "model": it} for row in ROWS for it in models] + ROWS[:1])
    scored = run("puzzle score replies.jsonl --by model --json").json
    assert json.dumps([it["group"] for it in scored["groups"]]) == json.dumps(models)
    assert [counts(it) for it in scored["groups"][2:4]] == [(4, 2, 1, 1, 1), (5, 3, 2, 2, 2)]
    assert scored["groups"][0]["valid_interval"] == pytest.approx([0.15, 0.85], abs=1e-4)
    assert scored["groups"][0]["reasons"] == {"no_move": 1, "unreadable": 1}
    labels = [line.split()[0] for line in run("puzzle score replies.jsonl --by Model").lines[:8]]
    assert labels == ["Model", "zeta\\x1b[2J", "1", "true", "(none)", '["a"]', "1", "all"]


def test_a_key_to_group_by_that_no_row_has_is_refused(run, make):
    with pytest.raises(ladderdb.InvalidInputError, match="one key"):
        make(WORDS).score(ROWS, by=["model", "prompt"])
    save(ROWS)
    result = run("puzzle score replies.jsonl --by modle")
    assert result.code == 2
    assert "--by chooses among 'start', 'end', 'answer'" in result.err


@pytest.mark.parametrize(
    ("row", "why"),
    [
        ({"steps": 4}, "Line 2 gives 4, but par is 3."),
        ({"Steps": "4.0", "authored": "false"}, "Line 2 gives 4, but par is 3."),
        ({"steps": 4, "end": "golf"}, "Line 2 gives 4, but 'golf' is not in the dictionary."),
    ],
)
def test_steps_that_are_not_par_fail_the_score_unless_it_is_forced(run, row, why):
    save([{**ROWS[0], "steps": 3}, {**ROWS[0], **row}, {**ROWS[0], **row}])
    error = run("puzzle score replies.jsonl -o judged.jsonl --json").json["error"]
    assert error["code"] == "invalid_input"
    assert all(it in error["message"] for it in ("2 rows", why, "'default'", "--force"))
    assert not Path("judged.jsonl").exists()
    forced = run("puzzle score replies.jsonl --force --json")
    assert [it["steps"] for it in forced.json["by_steps"]] == [3]
    assert "2 rows" in forced.err


def test_authored_ladders_and_rows_without_a_par_are_exempt(make):
    authored = [{"steps": 4, "authored": it} for it in (True, "TRUE", "yes")]
    no_par = [{"steps": it} for it in (None, "", 0, 3.0, "3", float("nan"), ["think", "say"])]
    scored = make(WORDS).score([{**ROWS[0], **it} for it in authored + no_par])
    assert (scored.optimal, scored.notes) == (10, ())


def test_a_score_has_the_fingerprint_of_its_dictionary(make):
    words = make(f"{WORDS} cat")
    assert words.score(ROWS) == words.snapshot().score(ROWS)
    assert words.score(ROWS).fingerprint != make(WORDS).score(ROWS).fingerprint
    part = words.snapshot(lengths=[4]).score(ROWS)
    assert (part.fingerprint, part.valid) == (None, 2)


@pytest.mark.parametrize("indent", [None, 2])
def test_a_json_array_is_scored_as_json_lines_are(run, indent):
    save(ROWS)
    Path("replies.json").write_text(json.dumps(ROWS, indent=indent))
    assert run("puzzle score replies.json") == run("puzzle score replies.jsonl")


@pytest.mark.parametrize(
    ("reply", "reason"),
    [(float("nan"), "unreadable"), (["lead", "lo4d", "goad", "gold"], "unknown_word")],
)
def test_a_missing_reply_or_a_list_of_words_counts_against_the_model(make, reply, reason):
    assert make(WORDS).score([{**ROWS[0], "answer": reply}]).reasons == {reason: 1}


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
    assert [(it["steps"], counts(it)) for it in scored["by_steps"]] == [(4, (2, 1, 1, 0, 0))]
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
