"""Judging an answer to a puzzle, however it was typed."""

import pytest

import ladderdb
from ladderdb import Rules

WORDS = "cat cot cog dog"


@pytest.mark.parametrize(
    ("ladder", "rules", "expected"),
    [
        ("cat COT dot dog", Rules(), (True, True, 3, None, None)),
        ("cat cot cat cot cog dog", Rules(), (True, False, 3, None, None)),
        ("cat cag cog dog", Rules(), (False, False, 3, 1, "unknown_word")),
        ("cag cat", Rules(), (False, False, None, 0, "unknown_word")),
        ("cat dog", Rules(), (False, False, 3, 1, "no_move")),
        ("cat cat", Rules(), (False, False, 0, 1, "no_move")),
        ("cat cot cog dog", Rules(avoid=["cog"]), (False, False, 3, 2, "avoided")),
        ("cat cats", Rules(), (False, False, None, 1, "no_move")),
        ("cat cats", Rules(moves=["resize"]), (True, True, 1, None, None)),
        ("cat cot cog dog", Rules(top=1, max_steps=1), (True, True, 3, None, None)),
    ],
)
def test_any_legal_ladder_is_valid_and_the_first_fault_is_named(make, ladder, rules, expected):
    words = make("cat cot cog dot dog cats")
    words.hide(["cot"])
    it = words.verify(ladder.split(), rules=rules)
    assert (it.valid, it.optimal, it.shortest_steps, it.position, it.reason) == expected


@pytest.mark.parametrize(
    "typed",
    [
        ["CAT,COT,COG"],
        ["CAT,", "COT,", "COG"],
        ["cat -> cot -> cog"],
        ["cat", "->", "cot", "-->", "cog"],
        ["cat→cot => cog,"],
        ["cat\ncot cog"],
        ["cat - cot; cog"],
        ["cat\xa0cot\u3000cog"],
        ["cat、cot | cog"],
    ],
)
def test_commas_and_arrows_part_the_words(make, cli, typed):
    make(WORDS)
    verdict = cli("puzzle verify --json", *typed).json
    assert (verdict["valid"], verdict["steps"]) == (True, 2)


def test_a_sign_that_is_a_letter_parts_nothing(make):
    words = make(["a,b", "a,c", "a-c", "a c"], allow=",- ")
    assert words.verify("a,b -> a,c->a-c → a c").steps == 3
    assert words.verify(["a,b", "a,c"]).valid


@pytest.mark.parametrize(
    ("answer", "position", "reason"),
    [
        (["cat"], 0, "wrong_end"),
        ("cat cot cog", 2, "wrong_end"),
        ("cot cog dog", 0, "wrong_start"),
        ("cat cog dog", 1, "no_move"),
        (["cat", "c\0t", "dog"], 1, "unknown_word"),
        (["cat", 7, "dog"], 1, "unknown_word"),
        ("cat " + "o" * 999, 1, "unknown_word"),
        *((empty, 0, "wrong_start") for empty in ([], "", " , ", None, "\udcff")),
    ],
)
def test_an_answer_to_a_puzzle_always_gets_a_verdict(make, answer, position, reason):
    verdict = make(WORDS).verify(answer, start="CAT", end="dog")
    assert (verdict.valid, verdict.optimal, verdict.shortest_steps) == (False, False, 3)
    assert (verdict.position, verdict.reason) == (position, reason)


def test_either_end_may_be_given_alone(make, cli):
    words = make(WORDS)
    assert words.verify("cot cog dog", end="dog").optimal
    assert words.verify([], end="dog").reason == "wrong_end"
    assert cli("puzzle verify cat cot cog dog --start cat --end dog").code == 0
    assert cli("puzzle verify --start cat").code == 1
    assert cli("puzzle verify").code == 2
    with pytest.raises(ladderdb.InvalidInputError, match="no ladder to verify"):
        words.verify([])


@pytest.mark.parametrize("ends", [{}, {"start": "cat"}, {"end": "cat"}])
def test_one_word_is_too_short(make, ends):
    verdict = make(WORDS).verify("cat", **ends)
    assert (verdict.valid, verdict.optimal) == (False, False)
    assert (verdict.position, verdict.reason) == (0, "too_short")


def test_one_word_answers_a_puzzle_that_starts_and_ends_with_it(make, cli):
    words = make(WORDS)
    assert words.verify("cat", start="CAT", end="cat").optimal
    assert words.verify("cut").reason == "unknown_word"
    assert cli("puzzle verify cat").code == 1
