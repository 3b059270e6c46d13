"""Shortest ladders, on the cases that other solvers get wrong."""

import itertools
import json

import pytest

import ladderdb
from ladderdb import Rules

from support import outside_data, spawn

BOTH = Rules(unlisted="both")


def diamonds(count):
    """A chain with two ways across each of its `count` links."""
    words = ["aa" * count]
    for done in range(count):
        words += ["bb" * done + link + "aa" * (count - done - 1) for link in ("ab", "ba", "bb")]
    return words


def test_of_equal_ladders_the_first_in_order_is_given(make):
    words = make("log lot dog dot cog hot")
    ladder = words.solve("hit", "cog")
    assert ladder.words == ("hit", "hot", "dot", "dog", "cog")
    assert (ladder.steps, ladder.cost, ladder.unlisted) == (4, 4, ("hit",))
    assert ladder.moves == ("change",) * 4
    assert words.count("hit", "cog") == 2


def test_every_process_gives_the_same_ladder(make, location, monkeypatch):
    make("hot dot dog lot log cog")
    for seed in "123":
        monkeypatch.setenv("PYTHONHASHSEED", seed)
        assert spawn("solve", "hit", "cog", "--db", location).out == "hit hot dot dog cog\n"


def test_the_unlisted_rule_says_which_ends_may_be_missing(make):
    words = make("hot dot dog lot log")
    with pytest.raises(ladderdb.UnknownWordError) as end:
        words.solve("hit", "cog")
    assert (end.value.word, end.value.suggestions) == ("cog", ["dog", "log"])
    with pytest.raises(ladderdb.UnknownWordError, match="unlisted='start'"):
        words.solve("hit", "dog", rules=Rules(unlisted="none"))
    ladder = words.solve("hit", "cog", rules=BOTH)
    assert (ladder.steps, ladder.unlisted) == (4, ("hit", "cog"))


@pytest.mark.parametrize(
    ("listed", "start", "end", "steps"),
    [
        ("bat but hog hug hut pat put", "hug", "pat", 3),
        ("fame faze daze", "fame", "daze", 2),
        ("кот кит", "кот", "кит", 1),
        ("bar bär", "bar", "bär", 1),
        ("bar bär", "bär", "bar", 1),
        ("dog", "dog", "dog", 0),
        ("dog", "pig", "peg", 1),
        ("dog", "pig", "pig", 0),
        ("dog", "lamp", "limp", 1),
    ],
)
def test_steps(make, listed, start, end, steps):
    assert make(listed).solve(start, end, rules=BOTH).steps == steps


def test_an_unlisted_start_reaches_every_component_that_it_touches(make):
    words = make("bat bag cut cup")
    assert words.solve("cat", "bag").steps == words.solve("cat", "cup").steps == 2


def test_forty_diamonds_are_counted_and_sampled_without_listing_them(make):
    assert make(diamonds(2)).count("aaaa", "bbbb") == 4
    words, start, end = make(diamonds(40)), "aa" * 40, "bb" * 40
    assert words.count(start, end) == words.solve_graph(start, end).count == 2**40
    first = list(itertools.islice(words.solve_all(start, end), 5))
    assert first[0] == words.solve(start, end)
    assert [it.words for it in first] == sorted({it.words for it in first})


def test_a_snapshot_chooses_among_ladders_of_hundreds_of_steps(make):
    listed = diamonds(110)
    # Of the two ways across each link, the first in order is the rarer.
    rare = set(listed[1::3])
    words = make({word: 1 if word in rare else 2 for word in listed})
    ladder = words.snapshot().solve(listed[0], listed[-1])
    assert ladder.words == tuple(word for word in listed if word not in rare)


def test_the_rarest_inner_word_decides_between_shortest_ladders(make):
    common = dict.fromkeys(["hot", "cog"], 1)
    assert "lot" in make(common | {"dot": 90, "dog": 4, "lot": 5, "log": 5}).solve("hot", "cog")
    assert "lot" in make(common | {"dot": 6, "dog": 5, "lot": 5, "log": 7}).solve("hot", "cog")
    assert "lot" in make(common | {"dot": 9, "dog": None, "lot": -3, "log": 0}).solve("hot", "cog")


def test_the_graph_holds_only_words_and_moves_on_a_shortest_ladder(make):
    graph = make("hot dot dog lot log cog hop dig").solve_graph("hit", "cog")
    assert graph.levels == (("hit",), ("hot",), ("dot", "lot"), ("dog", "log"), ("cog",))
    assert [" ".join(edge) for edge in graph.edges] == [
        *("hit hot", "hot dot", "hot lot", "dot dog", "lot log", "dog cog", "log cog")
    ]


@pytest.mark.parametrize(
    ("start", "end", "rules", "reason", "says"),
    [
        ("cat", "warm", Rules(), "different_lengths", "3 and 4 letters"),
        ("cat", "emu", Rules(), "disconnected", "one change from 'emu'"),
        ("cat", "pie", Rules(), "disconnected", "changes alone"),
        ("cta", "dog", Rules(), "disconnected", "Did you mean 'cat'"),
        ("cat", "pie", Rules(avoid=["cot"]), "disconnected", "changes alone"),
        ("cat", "dog", Rules(avoid=["cot"]), "rules", "without avoid"),
        ("cat", "dog", Rules(max_steps=2), "rules", "one of 3 steps"),
        ("cat", "dug", Rules(), "rules", "include_hidden=True"),
    ],
)
def test_no_ladder_says_why(make, start, end, rules, reason, says):
    words = make("cat cot cog dog dug warm emu pie tie")
    words.hide(["dog"])
    with pytest.raises(ladderdb.NoLadderError, match=says) as error:
        words.solve(start, end, rules=rules)
    assert (error.value.code, error.value.reason) == ("no_ladder", reason)
    assert words.count(start, end, rules=rules) == 0
    assert list(words.solve_all(start, end, rules=rules)) == []


def test_a_hidden_word_is_an_end_but_never_a_rung_or_a_suggestion(make):
    words = make("cat cot cog dog bat bag bog")
    words.hide(["cot"])
    assert str(words.solve("cat", "dog")) == "cat bat bag bog dog"
    assert str(words.solve("cat", "dog", rules=Rules(include_hidden=True))) == "cat cot cog dog"
    assert str(words.solve("dog", "cot")) == "dog cog cot"
    assert words.neighbors("cat") == ["bat"]
    assert words.lookup("cot").hidden
    with pytest.raises(ladderdb.UnknownWordError) as error:
        words.lookup("cut")
    assert error.value.suggestions == ["cat"]


def test_a_swap_of_two_letters_is_the_first_suggestion(make):
    with pytest.raises(ladderdb.UnknownWordError) as error:
        make({"warm": 1, "wrap": 5, "ram": 9, "tram": 7, "cold": 9}).solve("cold", "wram")
    assert error.value.suggestions == ["warm", "ram", "tram", "wrap"]


def test_a_missing_accent_is_the_first_suggestion(make):
    with pytest.raises(ladderdb.UnknownWordError) as error:
        make({"café": 1, "cafs": 9}).lookup("cafe")
    assert error.value.suggestions == ["café", "cafs"]


@pytest.mark.parametrize("name", ["sgb-words.txt", "unixdict.txt", "comp6771-english.txt"])
def test_published_ladders(make, name):
    words = make(outside_data(name))
    lines = outside_data("known-ladders.jsonl").read_text().splitlines()
    cases = [case for case in map(json.loads, lines) if case["list"] == name]
    assert len(cases) == 4
    for case in cases:
        found = words.solve_all(case["start"], case["end"])
        assert (found.steps, found.count) == (case["steps"], case["count"])
        assert len(list(found)) == case["count"]


def test_leetcode(make):
    for case in map(json.loads, outside_data("leetcode.jsonl").read_text().splitlines()):
        start, end, listed = case["begin"], case["end"], case["words"]
        assert ladderdb.ladder_length(start, end, listed) == case["ladder_length"]
        words = make([*listed, "x"])
        if end in listed:
            assert words.count(start, end) == case["count"]
            lengths = {len(ladder.words) for ladder in words.solve_all(start, end)}
            assert lengths == {case["ladder_length"]} - {0}
        else:
            with pytest.raises(ladderdb.UnknownWordError):
                words.count(start, end)


def test_an_unlisted_start_must_be_made_of_letters(make):
    with pytest.raises(ladderdb.UnknownWordError, match="'0' is not one of its letters") as error:
        make("cold cord").solve("c0ld", "cord")
    assert error.value.suggestions == ["cold"]
