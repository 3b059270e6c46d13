"""Puzzles for data sets."""

import itertools
import math
import random
from collections import Counter

import networkx as nx
import pytest

import ladderdb
from ladderdb import Rules

import oracle


def pairs(puzzles):
    return [frozenset((it.start, it.end)) for it in puzzles]


def eligible(listed, hidden, par, moves=("change",)):
    typable = oracle.graph(listed, moves)
    everyone = dict(nx.shortest_path_length(typable))
    offered = dict(nx.shortest_path_length(typable.subgraph(set(listed) - hidden)))
    return {
        frozenset((a, b))
        for a, b in itertools.combinations(offered, 2)
        if everyone[a].get(b) == offered[a].get(b) == par
    }


def assert_fits(counts, expected):
    """Pearson's statistic lies within four standard deviations of its mean."""
    assert counts.keys() <= expected.keys()
    statistic = sum((counts[key] - mean) ** 2 / mean for key, mean in expected.items())
    freedom = len(expected) - 1
    assert statistic < freedom + 4 * math.sqrt(2 * freedom)


def test_each_pair_of_a_par_is_equally_likely(load):
    rng = random.Random(3)
    listed = oracle.random_words(rng, 45, "abc", (2, 3, 4))
    words, hidden = load(oracle.random_frequencies(rng, listed)), set(listed[::9])
    words.hide(hidden)
    words.tag("base", listed[::2])
    snapshot = words.snapshot()
    drawn = [
        puzzle
        for seed in range(250)
        for puzzle in snapshot.puzzles(steps="2-3", count=8, uniform=True, seed=seed)
    ]
    for par in (2, 3):
        there_are = eligible(listed, hidden, par)
        of_par = [it for it in drawn if it.steps == par]
        assert len(of_par) == 1000
        assert_fits(Counter(pairs(of_par)), dict.fromkeys(there_are, 1000 / len(there_are)))
    assert_fits(Counter(it.start < it.end for it in drawn), {True: 1000, False: 1000})


def test_searching_from_a_sample_of_the_words_favours_none(load):
    """A dense length and a sparse one have as many words, and must not get as many puzzles."""
    dense = ["".join(it) for it in itertools.product("abcdefghij", repeat=3)]
    sparse = [
        a + a + b + b + end
        for a, b in itertools.product("abcdefghijklmnop", repeat=2)
        for end in ("aa", "ab", "bb", "bc")
    ]
    words = load(dense + sparse).snapshot()
    of_length = {3: 1000 * 27 // 2, 6: 256 * 3}
    counts = Counter(
        len(puzzle.start)
        for seed in range(30)
        for puzzle in words.puzzles(steps=1, count=50, uniform=True, seed=seed)
    )
    share = 1500 / sum(of_length.values())
    assert_fits(counts, {length: share * there_are for length, there_are in of_length.items()})


@pytest.mark.parametrize("moves", [["change"], ["change", "resize", "anagram"]])
def test_every_pair_can_be_drawn_once(make, moves):
    listed = oracle.random_words(random.Random(4), 60)
    words, hidden = make(listed), set(listed[::7])
    words.hide(hidden)
    there_are = eligible(listed, hidden, 3, moves)
    options = {"steps": 3, "uniform": True, "rules": Rules(moves=moves)}
    assert set(pairs(words.puzzles(count=len(there_are), **options))) == there_are
    with pytest.raises(ladderdb.NoLadderError, match=f"Only {len(there_are)} of"):
        words.puzzles(count=len(there_are) + 1, **options)


def test_pars_take_turns_and_each_must_exist(load):
    words = load(oracle.random_words(random.Random(4), 60))
    found = words.puzzles(steps="1-3", count=8, uniform=True)
    assert [it.steps for it in found[:6]] == [1, 2, 3, 1, 2, 3]
    assert sorted(Counter(it.steps for it in found).values()) == [2, 3, 3]
    for steps in ("1-30", (1, 10**8)):
        with pytest.raises(ladderdb.NoLadderError, match="equal share"):
            words.puzzles(steps=steps, count=30, uniform=True)


@pytest.mark.parametrize("uniform", ["", "--uniform"])
def test_a_split_shares_no_pair_with_the_excluded_files(load, run, tmp_path, uniform):
    listed = oracle.random_words(random.Random(4), 60)
    words, there_are = load(listed), eligible(listed, set(), 2)
    test = words.puzzles(steps=2, count=30, uniform=True)
    for at, name in enumerate(["a.json", "b.jsonl", "c.csv"]):
        words.export_puzzles(test[at::3], name)
    line = (
        f"puzzle new --steps 2 {uniform} --json --exclude a.json --exclude b.jsonl --exclude c.csv"
    )
    train = run(line, "--count", len(there_are) - 30).json["puzzles"]
    assert {frozenset((it["start"], it["end"])) for it in train} == there_are - set(pairs(test))
    (tmp_path / "c.csv").write_text("word,clue\ncat,pet\n")
    assert "c.csv is not a file of puzzles" in run(line).json["error"]["message"]
