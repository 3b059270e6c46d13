"""Random dictionaries under random mixes of rules, against NetworkX and brute force."""

import itertools
import random
from dataclasses import dataclass

import networkx as nx
import pytest

import ladderdb
from ladderdb import Rules
from ladderdb._memory import fast

import oracle

# Once a snapshot is taken its backend plays no part, so each kind of search gets one of the two.
pytestmark = pytest.mark.parametrize(
    ("worlds", "location"),
    [("sql", "sqlite"), ("sql", "postgresql"), ("snapshot", "sqlite"), ("compiled", "postgresql")],
    indirect=True,
)

SIZE_LIMITS = [
    "ladderdb._memory.index.CROWD",
    "ladderdb._search.moves._CROWD",
    "ladderdb._search.index.LARGE_LENGTH",
    "ladderdb._search.moves.LARGE_LENGTH",
    "ladderdb._store.schema.CROWD",
    "ladderdb._store.sql_index._FEW_WORDS",
]


@dataclass
class World:
    words: object
    frequencies: dict
    hidden: set
    tagged: set
    rng: random.Random

    def question(self, moves=None):
        """Two ends, some rules, and the graph that those leave."""
        rng, listed = self.rng, sorted(self.frequencies)
        moves = moves or rng.choice(
            [["change"]] * 5
            + [["resize"], ["anagram"], ["change", "resize"], ["change", "anagram"]]
            + [["resize", "anagram"], ["change", "resize", "anagram"]]
        )
        length = rng.choice([3, 3, 4])
        start, end = (self.end((3, 4) if "resize" in moves else (length,)) for _ in range(2))
        rules = Rules(
            unlisted="both",
            moves=moves,
            avoid=set(rng.sample(listed, rng.choice([0, 0, 4]))) - {start, end},
            top=rng.choice([None, None, None, len(listed) // 2, len(listed), 10**30]),
            min_frequency=rng.choice([None, None, None, -1, 2.5]),
            within=rng.choice([None, None, None, None, "most"]),
            include_hidden=rng.random() < 0.3,
            max_steps=rng.choice([None, None, None, 0, 2, 4]),
        )
        return start, end, rules, self.graph(rules, start, end)

    def end(self, lengths):
        if self.rng.random() < 0.25:
            return oracle.random_word(self.rng, "abcéz", lengths)
        return self.rng.choice([word for word in sorted(self.frequencies) if len(word) in lengths])

    def graph(self, rules, *ends):
        usable = oracle.usable(self.frequencies, self.hidden, rules)
        if rules.within:
            usable &= self.tagged
        return oracle.graph(usable | set(ends), rules.moves)


@pytest.fixture
def worlds(request, make, monkeypatch):
    """Dictionaries that were each loaded in three merges, the last of them in place.

    In every other one, even small patterns count as crowded, and levels and lengths as large.
    """
    if request.param != "sql":
        if request.param == "compiled":
            pytest.importorskip("numba")
        monkeypatch.setenv("LADDERDB_FAST", "1" if request.param == "compiled" else "0")
        fast.compiled.cache_clear()
        assert (fast.compiled() is not None) == (request.param == "compiled")

    def world(seed, size):
        rng = random.Random(seed)
        listed = oracle.random_words(rng, size)
        rng.shuffle(listed)
        frequencies = oracle.random_frequencies(rng, listed)
        words = make({word: frequencies[word] for word in listed[: size // 3]})
        words.load({word: frequencies[word] for word in listed[size // 4 : -4]})
        words.load({word: frequencies[word] for word in listed[-4:]})
        hidden = set(rng.sample(listed, 4))
        words.hide(hidden)
        tagged = set(rng.sample(listed, len(listed) * 4 // 5))
        words.tag("most", tagged)
        asked = words if request.param == "sql" else words.snapshot()
        return World(asked, frequencies, hidden, tagged, rng)

    def each(count, size=90):
        for seed in range(count):
            with monkeypatch.context() as patch:
                for limit in SIZE_LIMITS if seed % 2 else ():
                    patch.setattr(limit, 2)
                yield world(seed, size)

    yield each
    fast.compiled.cache_clear()


def solved(words, *ends, **options):
    try:
        return words.solve(*ends, **options)
    except ladderdb.NoLadderError:
        return None


def test_shortest_ladders_and_neighbors(worlds):
    longest = []
    for world in worlds(4):
        for _ in range(40):
            start, end, rules, graph = world.question()
            words, expected = world.words, oracle.shortest(graph, start, end, rules.max_steps)
            assert [it.words for it in words.solve_all(start, end, rules=rules)] == expected
            assert words.count(start, end, rules=rules) == len(expected)
            ladder = solved(words, start, end, rules=rules)
            assert bool(ladder) == bool(expected)
            if ladder:
                longest.append(ladder.steps)
                assert ladder.words == oracle.commonest(expected, world.frequencies)
                pairs = itertools.pairwise(ladder.words)
                assert ladder.moves == tuple(itertools.starmap(oracle.move, pairs))
                edges = {edge for each in expected for edge in itertools.pairwise(each)}
                assert sorted(words.solve_graph(start, end, rules=rules).edges) == sorted(edges)
            alone = world.graph(rules, start)
            assert words.neighbors(start, rules=rules) == sorted(alone[start])
            distances = nx.single_source_shortest_path_length(alone, start, rules.max_steps)
            assert words.distances(start, rules=rules) == distances
    assert len(longest) > 50
    assert max(longest) >= 5


def test_a_list_of_pairs_gets_the_answers_that_each_pair_gets_alone(worlds):
    def outcome(ask, *pair, **options):
        try:
            return ask(*pair, **options)
        except ladderdb.LadderDBError as error:
            return error

    ladders = 0
    for world in worlds(2):
        _, _, rules, _ = world.question(["change"])
        pairs = [(world.end((n,)).upper(), world.end((n,))) for n in [3, 4] * 60]
        alone = [outcome(world.words.solve, *pair, rules=rules) for pair in pairs]
        together = list(world.words.solve_many(pairs, rules=rules))
        assert list(map(repr, together)) == list(map(repr, alone))
        ladders += sum(isinstance(it, ladderdb.Ladder) for it in together)
    assert ladders > 50


def test_exact_steps(worlds):
    found = 0
    for world in worlds(3, size=75):
        for _ in range(30):
            start, end, rules, graph = world.question()
            steps = world.rng.randint(0, 5)
            paths = nx.all_simple_paths(graph, start, end, steps)
            expected = sorted(tuple(path) for path in paths if len(path) == steps + 1)
            if rules.max_steps is not None and steps > rules.max_steps:
                expected = []
            every = world.words.solve_all(start, end, rules=rules, steps=steps)
            assert [it.words for it in every] == expected
            ladder = solved(world.words, start, end, rules=rules, steps=steps)
            assert ([ladder.words] if ladder else []) == expected[:1]
            found += len(expected)
    assert found > 30


def test_via(worlds):
    found = 0
    for world in worlds(2):
        for _ in range(30):
            start, end, rules, _ = world.question()
            stops = [w for w in sorted(world.frequencies) if len(w) == len(start)]
            via = world.rng.sample([w for w in stops if w not in rules.avoid], 2)
            legs = [
                oracle.shortest(world.graph(rules, a, b), a, b)
                for a, b in itertools.pairwise([start, *via, end])
            ]
            expected = None
            if all(legs):
                expected = (
                    start,
                    *(w for leg in legs for w in oracle.commonest(leg, world.frequencies)[1:]),
                )
                if rules.max_steps is not None and len(expected) - 1 > rules.max_steps:
                    expected = None
            ladder = solved(world.words, start, end, rules=rules, via=via)
            assert (ladder and ladder.words) == expected
            found += bool(expected)
    assert found > 5


def cheapest(graph, start, end, max_steps, price):
    """Over a graph of (word, steps so far), which is how a bound on steps is honoured."""
    layered = nx.DiGraph()
    layered.add_nodes_from([(start, 0), "end"])
    for steps in range((12 if max_steps is None else max_steps) + 1):
        layered.add_edge((end, steps), "end", weight=0)
        for a, b in graph.to_directed().edges if steps else ():
            if (cost := price(a, b)) is not None:
                layered.add_edge((a, steps - 1), (b, steps), weight=cost)
    if nx.has_path(layered, (start, 0), "end"):
        return nx.shortest_path_length(layered, (start, 0), "end", weight="weight")
    return None


def alphabet_price(a, b):
    [(x, y)] = [(x, y) for x, y in zip(a, b, strict=True) if x != y]
    return abs(ord(x) - ord(y)) if (x + y).isascii() else None


def assert_cheapest(world, start, end, rules, graph, cost, price):
    ladder = solved(world.words, start, end, rules=rules, cost=cost)
    assert (ladder and ladder.cost) == cheapest(graph, start, end, rules.max_steps, price)
    if ladder:
        assert nx.is_path(graph, ladder.words)
        assert (ladder.start, ladder.end) == (start, end)
        assert sum(itertools.starmap(price, itertools.pairwise(ladder.words))) == ladder.cost
    return bool(ladder)


def test_alphabet_cost(worlds):
    found = 0
    for world in worlds(2):
        for _ in range(40):
            start, end, rules, graph = world.question(["change"])
            needs_accent = any(x != y and "é" in x + y for x, y in zip(start, end, strict=True))
            if needs_accent or (
                oracle.shortest(graph, start, end, rules.max_steps)
                and cheapest(graph, start, end, rules.max_steps, alphabet_price) is None
            ):
                with pytest.raises(ladderdb.InvalidInputError, match="a to z"):
                    world.words.solve(start, end, rules=rules, cost="alphabet")
            else:
                found += assert_cheapest(
                    world, start, end, rules, graph, "alphabet", alphabet_price
                )
    assert found > 5


def test_rarity_cost(worlds):
    found = 0
    for world in worlds(2):
        price_of = word_prices(world)
        known = sorted(f for f in price_of if f is not None)
        assert [price_of[f] for f in [None, *known]] == sorted(set(price_of.values()), reverse=True)
        for _ in range(20):
            start, end, rules, graph = world.question()

            def price(a, b, end=end, world=world, price_of=price_of):
                return 1 if b == end else price_of[world.frequencies.get(b)]

            found += assert_cheapest(world, start, end, rules, graph, "rarity", price)
    assert found > 10


def word_prices(world):
    """The formula is not promised, so each price is read off a ladder with one inner word."""
    prices = {}
    for word, frequency in world.frequencies.items():
        if frequency not in prices:
            others = set(world.frequencies) - {word}
            rules = Rules(unlisted="both", avoid=others, include_hidden=True)
            ends = "y" + word[1:], word[:-1] + "y"
            prices[frequency] = world.words.solve(*ends, rules=rules, cost="rarity").cost - 1
    return prices
