"""The rules, where an example says more than the oracle does."""

import itertools

import pytest

import ladderdb
from ladderdb import Rules

from support import outside_data


def test_knuths_results(make):
    words = make(outside_data("sgb-words.txt"), ranked=True)
    stats = words.stats()
    assert (stats.words, stats.edges, stats.components, stats.isolated) == (5757, 14135, 853, 671)
    assert words.solve("words", "graph").steps == 7
    assert words.solve("words", "graph", rules=Rules(top=2000)).steps == 20
    assert words.solve("words", "graph", cost="alphabet").cost == 65
    assert words.longest().steps == 29
    assert [(hub.word, hub.degree) for hub in words.hubs(limit=2)] == [("bares", 25), ("cores", 25)]


def test_rarity_takes_a_longer_ladder_for_commoner_words(make):
    words = make({"cat": 900, "cap": 500, "cop": 400, "top": 800, "tot": 300, "tat": 1})
    assert str(words.solve("cat", "tot")) == "cat tat tot"
    assert str(words.solve("cat", "tot", cost="rarity")) == "cat cap cop top tot"
    assert str(words.solve("cat", "tot", cost="rarity", rules=Rules(max_steps=3))) == "cat tat tot"


def test_top_ranks_the_whole_dictionary_and_keeps_ties(make):
    words = make({"elephant": 9, "bat": 5, "hat": 5, "mat": 4, "cat": 1, "rat": None})
    assert words.neighbors("cat", rules=Rules(top=1)) == []
    assert words.neighbors("cat", rules=Rules(top=2)) == ["bat", "hat"]
    assert words.neighbors("cat", rules=Rules(top=5)) == ["bat", "hat", "mat"]
    assert words.neighbors("cat", rules=Rules(top=6)) == ["bat", "hat", "mat", "rat"]


def test_moves_are_named(make):
    rules = Rules(moves=["anagram", "resize", "change"])
    ladder = make("cat act acts arts").solve("cat", "arts", rules=rules)
    assert ladder.moves == ("anagram", "resize", "change")


def test_a_via_word_may_recur(make):
    assert str(make("cat cot cog").solve("cat", "cot", via=["cog"])) == "cat cot cog cot"


@pytest.mark.parametrize(
    ("options", "says"),
    [
        ({"via": ["cot"], "steps": 3}, "exclude one another"),
        ({"cost": "alphabet", "steps": 3}, "exclude one another"),
        ({"via": "cot"}, "collection"),
        ({"via": {"cot"}}, "not a set"),
        ({"rules": Rules(avoid=["cot dog"])}, "on its own"),
        ({"cost": "cheap"}, "steps, rarity, alphabet"),
        ({"cost": "rarity"}, "needs frequencies"),
        ({"cost": "alphabet", "rules": Rules(moves=["change", "resize"])}, "changes only"),
        ({"steps": -1}, "0 or more"),
        ({"rules": Rules(top=5)}, "top needs frequencies"),
        ({"rules": Rules(min_frequency=0)}, "min_frequency needs frequencies"),
        ({"rules": Rules(avoid=["CAT"])}, "both asked for and avoided"),
        ({"rules": {"top": 5}}, "ladderdb.Rules"),
    ],
)
def test_bad_questions_are_refused(make, options, says):
    with pytest.raises(ladderdb.InvalidInputError, match=says):
        make("cat cot cog").solve("cat", "cog", **options)


@pytest.mark.parametrize(
    "fields",
    [
        {"unlisted": "end"},
        {"moves": "change"},
        {"moves": []},
        {"moves": ["swap"]},
        {"avoid": "cord"},
        {"avoid": [3]},
        {"top": 0},
        {"include_hidden": "false"},
        {"top": True},
        {"max_steps": 1.5},
        {"min_frequency": float("nan")},
        {"timeout": -1},
        {"timeout": "1"},
    ],
)
def test_bad_rules_are_refused_when_they_are_made(fields):
    with pytest.raises(ladderdb.InvalidInputError):
        Rules(**fields)


def test_running_out_of_time_is_not_no_ladder(make):
    words, no_time = make("cat cot cog dog"), Rules(timeout=0)
    for ask in (
        lambda: words.solve("cat", "dog", rules=no_time),
        lambda: words.count("cat", "dog", rules=no_time),
        lambda: words.neighbors("cat", rules=no_time),
        lambda: words.longest(rules=no_time),
        lambda: words.puzzles(steps=2, rules=no_time),
    ):
        with pytest.raises(ladderdb.GaveUpError, match="timeout"):
            ask()


def test_exact_steps_sees_when_parity_or_size_rules_them_out(make):
    cube = make(["".join(corner) for corner in itertools.product("ab", repeat=7)])
    assert list(cube.solve_all("aaaaaaa", "bbbbbbb", steps=60)) == []
    assert list(cube.solve_all("aaaaaaa", "bbbbbbb", steps=10**9 + 1)) == []
    assert len(set(cube.solve("aaaaaaa", "bbbbbbb", steps=61))) == 62


def test_exact_steps_backs_out_of_a_start_that_walls_off_the_end(make):
    # The end hangs on aab, which the first ladder in order spends at once.
    block = ["".join(letters) + "q" for letters in itertools.product("abcd", repeat=3)]
    ladder = make([*block, "aabz", "aazz"]).solve("aaaq", "aazz", steps=40)
    assert len(set(ladder)) == 41


@pytest.mark.parametrize(
    ("pattern", "found"),
    [
        ("c?t", "cat cut cát"),
        ("C[AU]T", "cat cut"),
        ("???", "cat cog cut cát"),
        ("[?]?", "?!"),
        ("?", ""),
        ("??", "?! பால்"),
    ],
)
def test_match(make, pattern, found):
    words = make("cut cot cát cat cog cart பால் ?!", allow="?!")
    words.hide(["cot"])
    assert words.match(pattern) == found.split()
    assert words.match(pattern, limit=1) == found.split()[:1]


@pytest.mark.parametrize("pattern", ["", "c[at", "c[]", "c*", "c_t", "c\0t"])
def test_a_bad_pattern_is_refused(make, pattern):
    with pytest.raises(ladderdb.InvalidInputError, match="pattern"):
        make("cat").match(pattern)


def test_a_capital_sigma_matches_both_small_ones(make):
    words = make("ΟΔΟΣ ΜΑΣΑ ΜΑΖΑ")
    assert (words.match("ΜΑΣ?"), words.match("???Σ")) == (["μασα"], ["οδος"])


def test_an_alphabet_cost_cannot_price_a_way_through_other_letters(make):
    with pytest.raises(ladderdb.InvalidInputError, match="a to z"):
        make("aa äa äb bb").solve("aa", "bb", cost="alphabet")
