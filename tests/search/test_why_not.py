"""`no_ladder` says which rules are in the way, and on which leg."""

import pytest

import ladderdb
from ladderdb import Rules

# Two ways lead from cat to dog: by cot and cog, and the long way by bat, bag and bog.
WORDS = {"cat": 9, "dog": 9, "bat": 8, "bag": 8, "bog": 8, "cot": 2, "cog": 2, "emu": 1}


def refusal(words, start="cat", end="dog", *, via=(), steps=None, **rules):
    with pytest.raises(ladderdb.NoLadderError) as caught:
        words.solve(start, end, via=via, steps=steps, rules=Rules(**rules))
    return caught.value


@pytest.mark.parametrize(
    ("options", "blocked_by"),
    [
        ({"max_steps": 2}, ["max_steps"]),
        ({"max_steps": 2, "avoid": ["emu"], "top": 99}, ["max_steps"]),
        ({"max_steps": 3, "top": 5}, ["top", "max_steps"]),
        ({"avoid": ["cog", "bog"], "min_frequency": 99}, ["avoid", "min_frequency"]),
        ({"steps": 2}, ["steps"]),
        ({"steps": 4, "max_steps": 3}, ["max_steps", "steps"]),
    ],
)
def test_only_the_rules_in_the_way_are_named(make, options, blocked_by):
    error = refusal(make(WORDS), **options)
    assert error.details == {"reason": "rules", "blocked_by": blocked_by}


def test_hidden_words_are_blamed_only_where_nothing_else_would_do(make):
    words = make(WORDS)
    words.hide(["cog"])
    assert refusal(words, avoid=["bog"]).blocked_by == ["avoid"]
    words.hide(["bog"])
    assert refusal(words).blocked_by == ["include_hidden"]
    assert refusal(words, max_steps=9).blocked_by == ["include_hidden"]
    assert refusal(words, max_steps=2).blocked_by == ["max_steps", "include_hidden"]


def test_the_leg_is_named_only_by_way_of_other_words(make, cli):
    words = make(WORDS)
    assert refusal(words, "cat", "emu").details == {"reason": "disconnected"}
    assert refusal(words, via=["bag", "emu"]).leg == ["bag", "emu"]
    error = cli("solve cat dog --via bag --max-steps 3 --json").json["error"]
    assert (error["blocked_by"], error["leg"]) == (["max_steps"], ["cat", "dog"])


def test_leaving_out_changes_is_a_rule_in_the_way(make):
    words = make(WORDS)
    error = refusal(words, moves=["anagram"])
    assert error.details == {"reason": "rules", "blocked_by": ["moves"]}
    assert "with moves=['change', 'anagram'] there is one of 3 steps" in str(error)
    assert refusal(words, moves=["resize"], max_steps=2).blocked_by == ["moves", "max_steps"]
    assert refusal(words, "cat", "emu", moves=["anagram"]).reason == "disconnected"


def test_being_disconnected_is_said_of_the_moves_that_were_allowed(make, cli):
    make("cat cot co do dog dig emu")
    for pair in ("cat dog", "cat emu"):
        result = cli(f"solve {pair} --json").json["error"]
        assert result["reason"] == "disconnected"
        assert "changes alone" in result["message"]
    cure = result["message"].partition("try ")[2].rstrip(".")
    assert cli(f"solve cat dog {cure}").out == "cat cot co do dog\n"
    assert "no chain of moves" in cli(f"solve cat emu {cure}").err
