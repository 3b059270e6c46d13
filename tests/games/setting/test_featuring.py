"""Puzzles on a teacher's list of words."""

import random
from collections import Counter

import networkx as nx
import pytest
from fastapi.testclient import TestClient

import ladderdb
import ladderdb.web
from ladderdb import Rules

import oracle

LISTED = oracle.random_words(random.Random(3), 300, "abcdef", (4,))
random.Random(0).shuffle(LISTED)
RANKED = dict(zip(LISTED, range(len(LISTED), 0, -1), strict=True))
GRAPH = oracle.graph(LISTED)


@pytest.mark.parametrize("seed", range(3))
def test_each_word_has_its_turn_and_the_other_words_are_familiar(load, seed):
    words, rng = load(RANKED), random.Random(seed)
    words.tag("known", known := LISTED[:200])
    featured = rng.sample(LISTED[150:], 9)
    found = words.puzzles(
        featuring=featured, steps="3-5", count=12, seed=seed, rules=Rules(within="known")
    )
    usable = set(featured) - set(found.unused)
    assert len(usable) > 6
    times = Counter(dict.fromkeys(usable, 0))
    for puzzle in found:
        assert nx.is_path(GRAPH, puzzle.solution)
        assert 3 <= nx.shortest_path_length(GRAPH, puzzle.start, puzzle.end) == puzzle.steps <= 5
        assert set(puzzle.solution) <= {*known, *featured}
        own = usable & {puzzle.start, puzzle.end}
        assert own
        times.update(own)
        assert max(times.values()) < 2 or min(times.values()) > 0
    assert len({frozenset((it.start, it.end)) for it in found}) == 12
    assert usable >= {found[0].start, found[0].end}


def test_a_featured_word_need_not_be_familiar(load):
    words = load(RANKED)
    [puzzle] = words.puzzles(featuring=[LISTED[-1]], steps="1-3")
    assert puzzle.end == LISTED[-1]
    assert set(puzzle.solution[:-1]) <= set(LISTED[:75])


def test_a_word_outside_the_tag_is_given_and_not_asked_for(load):
    words = load("cat cot cog")
    words.tag("clued", ["cot", "cog"])
    [puzzle] = words.puzzles(featuring="cat", steps=2, rules=Rules(within="clued"))
    assert puzzle.solution == ("cat", "cot", "cog")


def test_a_sheet_uses_no_word_twice_where_it_can(load):
    found = load(LISTED).puzzles(featuring=LISTED[:10], steps="3-4", count=5, seed=1)
    shown = [word for puzzle in found for word in puzzle.solution]
    assert len(shown) == len(set(shown))


def test_without_a_count_each_word_that_fits_is_an_end_once(load):
    featured = [*LISTED[:15], "zebra"]
    found = load(LISTED).puzzles(featuring=featured, steps="3-4", seed=1)
    ends = Counter(word for puzzle in found for word in (puzzle.start, puzzle.end))
    assert found.unused == ("zebra",)
    assert [ends[word] for word in LISTED[:15]] == [1] * 15
    assert len(found) == 8


def test_the_words_that_cannot_be_used_are_named(load, run):
    words = load("cat cot cog dog dot emu")
    words.hide(["dot"])
    line = "puzzle new --steps 3 --featuring Cat,emu,,dot --featuring cta,c@t,DOG"
    answer = run(f"{line} --json").json
    assert answer["unused"] == ["emu", "dot", "cta", "c@t"]
    assert "emu, dot, cta, c@t" in run(line).err
    with TestClient(ladderdb.web.create_app(ladderdb.Database())) as client:
        query = f"steps=3&seed={answer['seed']}&featuring=Cat,emu,dot&featuring=cta,c@t,DOG"
        assert client.get(f"/api/v1/dictionaries/default/puzzle/new?{query}").json() == answer
    assert run(f"{line} --count 2 --json").json["error"]["found"] == 1
    assert run("puzzle new --steps 3 --featuring emu").code == 1
    for wrong in ("--start cat", "--date 2027-01-01", "--uniform"):
        assert "--featuring and" in run(f"{line} {wrong}").err
