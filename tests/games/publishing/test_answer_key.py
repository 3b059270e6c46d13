"""A classic sheet's key says truly whether other answers fit the printed boxes."""

import io
import itertools
import random
import re

import networkx as nx
import pytest

from ladderdb import Rules
from ladderdb._games.publishing import answer_key

import oracle

SEEDS = range(6)
ONLY = "The only answer in this dictionary."


def remarks(words, puzzles, **options):
    words.export_puzzles(puzzles, page := io.StringIO(), format="worksheet", **options)
    return re.findall("<small>(.*?)</small>", page.getvalue())


def authored(*ladders, **rules):
    return {"rules": rules, "puzzles": [{"solution": it, "authored": True} for it in ladders]}


def said(others):
    return {0: ONLY, 1: "1 other answer exists."}.get(others, f"{others} other answers exist.")


@pytest.mark.parametrize("seed", SEEDS)
def test_the_count_is_the_oracles_for_any_ladder_and_rules(make, seed):
    chance = random.Random(seed)
    listed = oracle.random_words(chance, 70, "abcde", (2, 3, 3, 4))
    moves = [("change",), ("change", "resize"), ("change", "resize", "anagram")][seed % 3]
    avoid, hidden = chance.sample(listed, 3), chance.sample(listed, 5)
    words = make(listed)
    words.hide(hidden)
    graph = oracle.graph(set(listed) - set(avoid), moves)
    ladders = []
    while len(ladders) < 12:
        ladder = [chance.choice(sorted(set(graph) - set(hidden)))]
        for _ in range(chance.randint(1, 4)):
            if onward := sorted(set(graph[ladder[-1]]) - {*ladder, *hidden}):
                ladder.append(chance.choice(onward))
        ladders += [ladder] * (len(ladder) > 1)

    def others(ladder):
        paths = nx.all_simple_paths(graph, ladder[0], ladder[-1], len(ladder) - 1)
        return sum([*map(len, it)] == [*map(len, ladder)] for it in paths) - 1

    expected = [said(others(it)) for it in ladders]
    assert remarks(words, authored(*ladders, moves=moves, avoid=avoid)) == expected
    assert len(set(expected)) > 1


def test_a_word_outside_the_tag_that_chose_the_ladder_is_an_answer_too(make):
    words = make("cat cot cog dog dot")
    words.tag("easy", ["cat", "cot", "cog", "dog"])
    puzzles = words.puzzles(steps=3, start="cat", end="dog", rules=Rules(within="easy"))
    assert remarks(words, puzzles) == [said(1)]
    assert remarks(words, puzzles, clued=True, builtin_clues=True) == []


def test_a_ladder_as_short_with_other_boxes_is_no_answer(make):
    words = make("at cat cast oat oast ast")
    ladders = ["oat", "oast", "cast"], ["at", "cat", "cast"]
    assert remarks(words, authored(*ladders, moves=["change", "resize"])) == [ONLY, said(1)]


def test_answers_past_counting_are_said_to_exist(make):
    listed = [*map("".join, itertools.product("a", "bcdefghijklm"))]
    assert remarks(make(listed), authored(listed)) == ["Other answers exist."]


def test_when_time_runs_out_others_may_fit_and_short_ladders_are_still_judged(make, monkeypatch):
    monkeypatch.setattr(answer_key, "_SECONDS", 1.0)
    # A ring, whose second word alone opens on a crowd. Every way through that is a dead end.
    letters = [chr(0x4E00 + at) for at in range(60)]
    ring = [letters[(at + 1) // 2] + letters[at // 2] + "a" for at in range(24)]
    ring.append(letters[12] + letters[0] + "a")
    crowd = [ring[1][:2] + letter for letter in letters[30:]]
    ladders = authored(ring, ring[-3:])
    assert remarks(make(ring + crowd), ladders) == ["Other answers may fit.", ONLY]
