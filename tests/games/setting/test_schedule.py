"""Schedules, and their repair."""

import datetime
import itertools
import json
import random
from pathlib import Path

import networkx as nx
import pytest

import ladderdb
from ladderdb._games.setting import schedule

import oracle

LISTED = oracle.random_words(random.Random(2), 330, "abcdefg", (4,))
WEEK = [3, 4, 4, 5, 5, 6, 7]


def day(entry):
    return datetime.date.fromisoformat(entry["date"])


def runs(entry):
    words = entry["solution"]
    forward = {tuple(words[at : at + 4]) for at in range(len(words) - 3)}
    return forward | {run[::-1] for run in forward}


def broken_rules(entries):
    broken = set()
    for a, b in itertools.combinations(entries, 2):
        apart, shared = abs((day(a) - day(b)).days), {a["start"], a["end"]} & {b["start"], b["end"]}
        if len(shared) == 2:
            broken.add("pairs")
        if shared and apart <= 30:
            broken.add("end_words")
        if apart <= 90 and runs(a) & runs(b):
            broken.add("shared_steps")
    return broken


def holds(entry, graph, hidden):
    solution = entry["solution"]
    return (
        nx.is_path(graph, solution)
        and hidden.isdisjoint(solution)
        and [solution[0], solution[-1]] == [entry["start"], entry["end"]]
        and nx.shortest_path_length(graph, solution[0], solution[-1]) == entry["steps"]
        and len(solution) == entry["steps"] + 1
    )


def entries(path):
    return json.loads(Path(path).read_text())["puzzles"]


def test_a_schedule_holds_before_and_after_an_edit_and_a_repair(load, run):
    words, graph = load(LISTED), oracle.graph(LISTED)
    line = "puzzle schedule --first 2027-01-01 --days 150 --steps 3,4,4,5,5,6,7 --seed 1 -o a.json"
    assert run(line).lines == ["Wrote 150 puzzles to a.json."]
    before = entries("a.json")
    assert [(day(it) - datetime.date(2027, 1, 1)).days for it in before] == list(range(150))
    assert all(it["steps"] == WEEK[day(it).weekday()] for it in before)
    assert all(holds(it, graph, set()) for it in before)
    assert broken_rules(before) == set()

    rng = random.Random(0)
    added = {oracle.random_word(rng, "abcdefg", (4,)) for _ in range(12)} - set(LISTED)
    removed, hidden = set(LISTED[::40]), set(LISTED[7::40])
    words.add(added)
    words.remove(removed)
    words.hide(hidden)
    graph = oracle.graph(set(LISTED) - removed | added)
    text = Path("a.json").read_text().replace('"date"', '"note": "ours", "date"')
    Path("a.json").write_text(text)
    report = run("puzzle repair a.json --first 2027-02-01 -o b.json --json").json
    before, after = entries("a.json"), entries("b.json")
    kinds = set()
    for old, new in zip(before, after, strict=True):
        assert (new["date"], new["steps"], new["note"]) == (old["date"], old["steps"], "ours")
        if old["date"] < "2027-02-01" or holds(old, graph, hidden):
            assert new == old
            continue
        assert holds(new, graph, hidden)
        assert new["count"] == len(oracle.shortest(graph, new["start"], new["end"]))
        ways = (
            oracle.shortest(graph, old["start"], old["end"])
            if {old["start"], old["end"]} <= set(graph)
            else []
        )
        can_stay = any(len(way) == old["steps"] + 1 and hidden.isdisjoint(way) for way in ways)
        assert can_stay == ((new["start"], new["end"]) == (old["start"], old["end"]))
        kinds.add(can_stay)
    assert kinds == {True, False}
    assert broken_rules(after) == set(report["relaxed"]) <= {"shared_steps"}
    new_lines = set(Path("b.json").read_text().splitlines()) - set(text.splitlines())
    new_lines.remove('  "published_before": "2027-02-01",')
    assert len(new_lines) - bool(report["relaxed"]) == len(report["repaired"]) > 20

    audit = run("puzzle audit b.json --json")
    played = [it["date"] for it in after if not holds(it, graph, hidden)]
    assert (audit.code, [it["date"] for it in audit.json["published"]]) == (0, played)
    assert run("puzzle repair b.json --first 2027-01-01 -o b.json --force").code == 0
    assert run("puzzle audit b.json").lines == ["Every puzzle still holds."]


@pytest.mark.parametrize(
    ("listed", "days", "steps", "relaxed"),
    [
        ("cat cot cog", 1, 2, set()),
        ("cat cot cog dog", 2, 2, set()),
        ("cat cot cog dog dig", 2, 3, set()),
        ("cat cot cog dog dig pig", 2, 4, {"shared_steps"}),
        ("cat cot cog dog dig", 3, 2, {"end_words"}),
        ("cat cot cog dog", 3, 2, {"pairs", "end_words"}),
    ],
)
def test_a_small_dictionary_says_which_rules_gave_way(load, run, listed, days, steps, relaxed):
    load(listed)
    done = run(f"puzzle schedule --first 2027-01-01 --days {days} --steps {steps} --seed 1")
    assert set(done.json["relaxed"]) == broken_rules(done.json["puzzles"]) == relaxed
    assert ("too few puzzles" in done.err) == bool(relaxed)


@pytest.mark.parametrize("unique", [False, True])
def test_a_second_solution_is_a_fault_only_where_one_was_asked_for(load, unique):
    words = load("cat cot cog ab ac bc")
    planned = words.schedule(first="2027-01-01", days=1, steps=2, unique=unique)
    words.add(["cag"])
    words.add(["ax", "xx", "xy"])
    mended = words.repair(planned, first=datetime.date(2027, 1, 1))
    assert [it.reason for it in mended.repaired] == (["not_unique"] if unique else [])
    assert (mended[0] == planned[0]) != unique
    assert words.audit(mended) == []


def test_a_repair_keeps_to_what_the_schedule_was_set_with(load):
    words = load(LISTED + oracle.random_words(random.Random(0), 60, "abcde", (3,)))
    theme = words.match("???")[::2] + LISTED[::2]
    words.tag("theme", theme)
    rules = ladderdb.Rules(avoid=theme[:2])
    words.schedule(
        first="2027-01-01",
        days=4,
        steps="2-3",
        length=3,
        ends="theme",
        rules=rules,
        output="a.json",
    )
    words.hide(it["start"] for it in entries("a.json"))
    mended = words.repair("a.json", first="2027-01-01")
    assert len(mended.repaired) == 4
    for puzzle in mended:
        assert {puzzle.start, puzzle.end} <= {word for word in theme if len(word) == 3}
        assert set(theme[:2]).isdisjoint(puzzle.solution)


def test_undated_puzzles_are_mended_without_a_first_day(load):
    words = load("cat cot cog cag")
    published = words.puzzles(steps=2, start="cat")
    words.hide([published[0].solution[1]])
    [puzzle] = words.repair(published)
    assert (puzzle.solution, puzzle.date) == (("cat", "cot", "cog"), None)


def test_a_repair_that_cannot_be_done_names_its_puzzle_and_writes_nothing(load, run):
    words = load("cat cot cog")
    words.schedule(first="2027-01-01", days=1, steps=2, output="a.json")
    text = Path("a.json").read_text()
    words.remove(["cot"])
    failed = run("puzzle repair a.json --first 2027-01-01 -o a.json")
    assert (failed.code, failed.err[:21]) == (1, "Puzzle 1 (2027-01-01,")
    assert Path("a.json").read_text() == text


@pytest.mark.parametrize(
    ("wrong", "named"),
    [
        ("--steps 2,3", "--steps"),
        ("--steps 2,2,2,x,2,2,2", "--steps"),
        ("--days 0", "--days"),
        ("--first 9999-12-31", "--days"),
        ("--first 1/2/2027", "--first"),
    ],
)
def test_bad_arguments_are_named(load, run, wrong, named):
    load("cat cot cog")
    refused = run(f"puzzle schedule --first 2027-01-01 --days 2 --steps 2 {wrong}")
    assert (refused.code, named in refused.err) == (2, True)


@pytest.mark.parametrize(
    ("pinned", "apart", "relaxed"),
    [
        ("cat bat", 30, ("end_words",)),
        ("cat bat", 31, ()),
        ("cot pig", 90, ("shared_steps",)),
        ("cot pig", 91, ()),
    ],
)
def test_a_repeat_is_allowed_from_the_31st_or_the_91st_day(load, pinned, apart, relaxed):
    words = load("bat cat cot cog dog dig pig")
    file = [{"start": "cat", "end": "dig", "date": "2027-06-01"}]
    for days in (apart, -apart):
        date = datetime.date(2027, 6, 1) + datetime.timedelta(days)
        assert words.pin(file, date, *pinned.split()).relaxed == relaxed


def test_pairs_that_must_repeat_are_put_as_far_apart_as_can_be(load):
    planned = load("cat cot cog dog dig").schedule(first="2027-01-01", days=12, steps=2, seed=1)
    pairs = [frozenset((it.start, it.end)) for it in planned]
    assert pairs == pairs[:3] * 4
    assert len(set(pairs)) == 3


def test_rarer_words_are_used_before_a_rule_gives_way(load, monkeypatch):
    monkeypatch.setattr(schedule, "_MOST_TRIED", 20)
    words = load({word: rank for rank, word in enumerate(random.Random(0).sample(LISTED, 300))})
    wishes = {"first": "2027-01-01", "days": 20, "steps": 4, "seed": 1}
    assert words.schedule(**wishes).relaxed == ()
    monkeypatch.setattr(schedule, "LAST_TIER", 0)
    assert words.schedule(**wishes).relaxed != ()


def test_a_schedule_may_end_on_the_last_day_that_there_is(load):
    assert load("cat cot cog").schedule(first="9999-12-29", days=3, steps=2)[2].date == "9999-12-31"


def test_no_day_is_made_to_begin_with_a_hidden_word(load):
    words = load("cat cot cog")
    words.hide(["cat"])
    with pytest.raises(ladderdb.InvalidInputError, match=r"'cat'.* is hidden"):
        words.schedule(first="2027-01-01", days=1, steps=2, start="cat")
