"""The puzzle of a date."""

import datetime
import random
from collections import Counter

import networkx as nx
import pytest

import ladderdb
from ladderdb._games.setting import daily, preferences

import oracle

FIRST = datetime.date(2027, 1, 1)
MANY = oracle.random_words(random.Random(1), 480, "abcdefg", (4,))


def series(words, days, **options):
    dates = [FIRST + datetime.timedelta(day) for day in range(days)]
    return [puzzle for date in dates for puzzle in words.puzzles(date=date, **options)]


def pairs(puzzles):
    return [frozenset((it.start, it.end)) for it in puzzles]


def test_no_pair_recurs_within_1000_days(load):
    puzzles = series(load(MANY).snapshot(), 1001, steps="3-5")
    assert len(set(pairs(puzzles))) == 1001
    graph = oracle.graph(MANY)
    assert all(nx.shortest_path_length(graph, it.start, it.end) == it.steps for it in puzzles)
    assert min(Counter(it.steps for it in puzzles)[par] for par in (3, 4, 5)) > 250


@pytest.mark.parametrize("count", [40, 260])
def test_with_few_pairs_each_waits_as_long_as_can_be(load, count):
    graph = oracle.graph(MANY[:count])
    there_are = sum(list(to.values()).count(2) for _, to in nx.shortest_path_length(graph)) // 2
    days = min(there_are, 1001)
    assert len(set(pairs(series(load(MANY[:count]).snapshot(), days, steps=2)))) == days > 20


def test_other_arguments_give_an_unrelated_series(load):
    words = load(MANY).snapshot()
    plain = series(words, 30, steps="3-5")
    assert plain == series(words, 30, steps=(3, 5), rules=ladderdb.Rules(timeout=99))
    for other in ({"steps": "2-4"}, {"seed": "club"}, {"length": 4}):
        days = zip(plain, series(words, 30, **{"steps": "3-5", **other}), strict=True)
        assert sum(a.start == b.start for a, b in days) < 3


def test_an_edit_moves_only_the_days_that_it_touches(load):
    words = load(MANY)
    before = series(words, 30, steps="3-5")
    words.remove([before[0].start])
    after = series(words, 30, steps="3-5")
    assert after[0] != before[0]
    assert sum(a == b for a, b in zip(pairs(before), pairs(after), strict=True)) > 22


def test_an_excluded_pair_is_never_the_days(load):
    for words, steps in ((load(MANY), "3-5"), (load(MANY[:40]), 2)):
        today = series(words, 1, steps=steps)
        assert pairs(series(words, 1, steps=steps, exclude=today)) != pairs(today)


def test_a_date_is_the_same_in_the_shell_and_in_python(load, run):
    [puzzle] = load(MANY).puzzles(steps=4, date=datetime.datetime(2027, 3, 4, 23, 59))
    [entry] = run("puzzle new --steps 4 --date 2027-03-04 --json").json["puzzles"]
    assert (entry["solution"], entry["date"]) == (list(puzzle.solution), "2027-03-04")
    assert run("puzzle new --steps 4 --json").json["puzzles"][0]["date"] is None
    assert run("puzzle new --steps 99 --date 2027-03-04").code == 1
    for wrong in (
        "2027-02-30",
        "20270304",
        "today",
        "2027-03-04 --count 2",
        "2027-03-04 --uniform",
    ):
        refused = run(f"puzzle new --steps 4 --date {wrong}")
        assert (refused.code, "--date" in refused.err) == (2, True)


@pytest.mark.parametrize("order", [1, -1])
def test_a_rule_of_zero_has_a_puzzle_of_its_own(load, order):
    listed = {"cat": 5, "cot": None, "cog": 5, "hen": 1, "pen": 1, "pin": 1}
    rules = [ladderdb.Rules(), ladderdb.Rules(min_frequency=0)][::order]
    words = load(listed)
    found = [words.puzzles(steps=2, date="2027-01-02", rules=it)[0] for it in rules][::order]
    assert pairs(found) == [{"cat", "cog"}, {"hen", "pin"}]


def test_a_day_without_a_familiar_solution_gets_the_least_rare(load, monkeypatch):
    monkeypatch.setattr(daily, "_PLENTY", 1)
    monkeypatch.setattr(daily, "CYCLE", 64)
    ranked = random.Random(0).sample(MANY, len(MANY))
    words = load({word: len(ranked) - at for at, word in enumerate(ranked)}).snapshot()

    def rarest_ranks():
        return [max(map(ranked.index, it.solution)) for it in series(words, 10, steps="7-9")]

    compared = rarest_ranks()
    monkeypatch.setattr(daily, "grades", lambda eligible: preferences.grades(eligible)[-1:])
    assert sum(compared) < sum(rarest_ranks())


def test_a_day_does_not_depend_on_what_was_asked_before(load):
    words = load({word: len(MANY) - at for at, word in enumerate(MANY)})
    dates = [FIRST + datetime.timedelta(day) for day in range(5)]
    fresh = [words.snapshot().puzzles(steps="4-7", date=date) for date in dates]
    words.puzzles(steps="4-7", count=100, seed=1)
    assert [words.puzzles(steps="4-7", date=date) for date in dates] == fresh
