"""The textbook function."""

import random

import pytest

from ladderdb import InvalidInputError, ladder_length

import oracle


@pytest.mark.parametrize(
    ("start", "end", "words", "unlisted", "length"),
    [
        ("a", "c", "a b c", "start", 2),
        ("hot", "dog", "hot dog", "start", 0),
        ("red", "tax", "ted tex red tax tad den rex pee", "start", 4),
        ("hit", "cog", "hot dot dog lot log", "start", 0),
        ("hit", "cog", "hot dot dog lot log", "both", 5),
        ("hit", "cog", "hot dot dog cog", "none", 0),
        ("dog", "dog", "dog", "none", 1),
        ("dog", "dog", "", "start", 0),
        ("dog", "dog", "", "both", 1),
        ("", "", "", "both", 0),
        ("dog", "dogs", "dog dogs", "both", 0),
        ("CAT", "cot", "cat cot", "start", 0),
        ("a*c", "ab*", "ab*", "start", 0),
    ],
)
def test_counts_words(start, end, words, unlisted, length):
    assert ladder_length(start, end, iter(words.split()), unlisted=unlisted) == length


def test_none_gives_zero():
    assert ladder_length(None, "a", ["a"]) == ladder_length("a", None, ["a"]) == 0
    assert ladder_length("a", "a", None) == 0


def test_a_bare_string_and_an_unknown_rule_are_refused():
    with pytest.raises(InvalidInputError, match="collection"):
        ladder_length("a", "c", "abc")
    with pytest.raises(InvalidInputError, match="start, both, none"):
        ladder_length("a", "c", ["c"], unlisted="end")


def test_agrees_with_networkx():
    rng = random.Random(1)
    for _ in range(150):
        words = oracle.random_words(rng, rng.randint(0, 40), "ab*\n", (3,))
        start, end = (oracle.random_word(rng, "ab*\n", (3,)) for _ in range(2))
        ladders = oracle.shortest(oracle.graph([*words, start, end]), start, end)
        expected = len(ladders[0]) if ladders else 0
        assert ladder_length(start, end, words, unlisted="both") == expected
