"""The word graph as a whole, against NetworkX."""

import io
import itertools
import random

import networkx as nx
import numpy as np
import pytest

import ladderdb
from ladderdb import Rules
from ladderdb._memory.graph import _alike_but_for

import oracle


@pytest.fixture(params=range(3))
def world(request, make):
    """A dictionary, some rules, and the graph that they leave."""
    rng = random.Random(request.param)
    frequencies = oracle.random_frequencies(
        rng, oracle.random_words(rng, 220, "abcdé", (2, 4, 4, 5))
    )
    words, hidden = make(frequencies), rng.sample(sorted(frequencies), 6)
    words.hide(hidden)
    rules = [Rules(), Rules(include_hidden=True), Rules(min_frequency=0)][request.param]
    return words, rules, oracle.graph(oracle.usable(frequencies, hidden, rules))


def diameter(graph):
    return max(nx.diameter(graph.subgraph(part)) for part in nx.connected_components(graph))


def test_components_isolated_words_and_hubs(world):
    words, rules, graph = world
    components = sorted(map(sorted, nx.connected_components(graph)), key=lambda c: (-len(c), c))
    hubs = sorted(graph.degree, key=lambda hub: (-hub[1], hub[0]))
    for limit in (None, 3):
        options = {"rules": rules, "limit": limit}
        assert words.components(**options) == components[:limit]
        assert words.isolated(**options) == sorted(nx.isolates(graph))[:limit]
        assert [(hub.word, hub.degree) for hub in words.hubs(**options)] == hubs[:limit]
    assert words.components(length=5, rules=rules) == [c for c in components if len(c[0]) == 5]


def test_longest(world):
    words, rules, graph = world
    for length in (None, 2, 4, 5):
        part = graph.subgraph(word for word in graph if length in (None, len(word)))
        ladder = words.longest(length=length, rules=rules)
        assert (
            ladder.steps
            == diameter(part)
            == nx.shortest_path_length(part, ladder.start, ladder.end)
        )
        assert nx.is_path(part, ladder.words)


def test_longest_is_exact_on_many_shapes(make):
    rng = random.Random(0)
    listed = [word for n in range(3, 9) for word in oracle.random_words(rng, 2**n, "ab", (n,))]
    words = make(listed).snapshot()
    for _ in range(40):
        length = rng.randint(3, 8)
        kept = [word for word in listed if len(word) == length and rng.random() < 0.7]
        ladder = words.longest(length=length, rules=Rules(avoid=set(listed) - set(kept)))
        assert ladder.steps == diameter(oracle.graph(kept))


def test_longest_in_tiny_graphs(make):
    words = make("bat cat hat mat zebra")
    assert (words.longest().steps, words.longest(length=5).words) == (1, ("zebra",))
    with pytest.raises(ladderdb.NoLadderError, match="no words of 9 letters"):
        words.longest(length=9)
    with pytest.raises(ladderdb.InvalidInputError, match="changes only"):
        words.longest(rules=Rules(moves=["anagram"]))


def test_bridges_are_the_strings_that_would_join_two_words(make):
    rng = random.Random(2)
    listed = oracle.random_words(rng, 35, "abcd", (4,))
    words, graph = make(listed), oracle.graph(listed)
    unlisted = sorted(set(map("".join, itertools.product("abcd", repeat=4))) - set(listed))
    touches = {s: {w for w in listed if oracle.move(s, w) == "change"} for s in unlisted}
    found = 0
    for start, end in rng.sample(list(itertools.combinations(listed, 2)), 60):
        a, b = (nx.node_connected_component(graph, word) for word in (start, end))
        expected = [s for s in unlisted if a != b and touches[s] & a and touches[s] & b]
        assert words.bridges(start, end) == expected
        found += len(expected)
    assert found > 20


def test_graphml_and_edge_lists_read_back_as_the_same_graph(world):
    words, rules, graph = world
    words.export_graph("words.graphml", rules=rules)
    read_back = nx.read_graphml("words.graphml")
    assert (read_back.is_directed(), set(read_back)) == (False, set(graph))
    assert nx.utils.edges_equal(read_back.edges, graph.edges)
    words.export_graph("words.txt", rules=rules)
    assert nx.utils.edges_equal(nx.read_edgelist("words.txt").edges, graph.edges)


def test_signs_in_words_stay_text(make):
    words = make(['<"a', '&"a', "a\\ b"], allow='<&"\\ ')
    words.export_graph("odd.graphml")
    assert sorted(nx.read_graphml("odd.graphml")) == ['&"a', '<"a', "a\\ b"]
    dot = io.StringIO()
    words.export_graph(dot, format="dot", length=3)
    assert dot.getvalue() == 'graph words {\n  "&\\"a";\n  "<\\"a";\n  "&\\"a" -- "<\\"a";\n}\n'


def test_words_are_grouped_by_their_letters_even_if_every_hash_collides():
    codes = np.array([[1, 1], [2, 2], [3, 1], [4, 3], [5, 2]], dtype=np.uint32)
    ids, first = _alike_but_for(codes, 0, np.zeros(5, dtype=np.uint64))
    assert (ids.tolist(), first.tolist()) == ([0, 2, 1, 4], [True, False, True, False])
