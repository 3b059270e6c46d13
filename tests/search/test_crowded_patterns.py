"""Thousands of words that fit one pattern share it. `test_oracle.py` checks more such answers."""

import tracemalloc
from contextlib import contextmanager

import pytest

import ladderdb
from ladderdb import Rules

LETTERS = [chr(0x4E00 + n) for n in range(1600)]


@contextmanager
def memory_in_step_with(words):
    """One pointer for each link would be over 6,000 bytes a word in these lists."""
    tracemalloc.start()
    try:
        yield
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 1500 * len(words)


@pytest.fixture(params=["sql", "snapshot"])
def load(request, tmp_path):
    def load(listed):
        words = db.dictionary(create=True)
        words.load({word: 1 + at % 7 for at, word in enumerate(listed)})
        asked = words if request.param == "sql" else words.snapshot()
        # What a first query imports or compiles is not its memory.
        for options in ({}, {"cost": "rarity"}, {"steps": 0}):
            asked.solve(listed[0], listed[0], **options)
        asked.solve(*listed[:2])
        return asked

    with ladderdb.Database(tmp_path / "words.db", create=True) as db:
        yield load


def test_every_word_next_to_every_other(load):
    words, first, last = load(LETTERS), LETTERS[0], LETTERS[-1]
    with memory_in_step_with(LETTERS):
        assert sorted(words.distances(first).values()) == [0] + [1] * 1599
        assert words.solve(first, last, steps=3).words == (*LETTERS[:3], last)
        assert words.solve(first, last, cost="rarity", rules=Rules(max_steps=5)).steps == 1
        assert ladderdb.ladder_length(first, last, LETTERS) == 2


def test_ladders_that_cross_a_crowded_pattern_in_every_way(load):
    ours, theirs = LETTERS[:800], LETTERS[800:]
    listed = [f"{it}{end}" for it in ("a", *ours) for end in ("aa", "ab")]
    listed += [f"{it}{end}" for it in ("z", *theirs) for end in ("ab", "bb")]
    words, rules = load(listed), Rules(avoid=["aab", "zab"])
    with memory_in_step_with(listed):
        assert words.count("aaa", "zbb", rules=rules) == 800 * 800
        assert words.solve("aaa", "zbb", rules=rules).steps == 5
        first = next(words.solve_all("aaa", "zbb", rules=rules))
    assert str(first) == f"aaa 一aa 一ab {theirs[0]}ab {theirs[0]}bb zbb"


def test_the_longest_ladder_among_words_that_are_all_as_far_out(load):
    assert load([a + b + "x" + c for a in "abc" for b in "ab" for c in "abcd"]).longest().steps == 3
