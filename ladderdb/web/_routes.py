"""The routes about ladders and words. Each is the twin of a command, and gives its `--json`."""

from collections.abc import Sequence
from typing import Annotated

from ladderdb._api import answers
from ladderdb._api.answers import Answer
from ladderdb._api.dictionary import Dictionary
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.rules import ALL_RULES, WORD_RULES, Cost, Rules
from ladderdb.web import _bodies, _limits
from ladderdb.web._endpoints import Endpoints
from ladderdb.web._parameters import End, Start, about, word

endpoints = Endpoints()

OneWord = Annotated[str, word("The word.", "cold")]
Steps = Annotated[
    int | None, about("Exactly so many steps, with no word twice.", ge=0, le=_limits.STEPS)
]
Length = Annotated[int | None, about("Only words of so many letters.", ge=1, le=_limits.NUMBER)]
Limit = Annotated[
    int,
    about(
        f"The most results to give, up to {_limits.RESULTS}. 0 gives that many.",
        ge=0,
        le=_limits.NUMBER,
    ),
]


def _capped(limit: int) -> int:
    return min(limit or _limits.RESULTS, _limits.RESULTS)


@endpoints.route("solve", _bodies.Ladder, ALL_RULES)
def solve(
    words: Dictionary,
    rules: Rules,
    *,
    start: Start,
    end: End,
    via: Annotated[
        Sequence[str], about("Words to pass through, in order.", max_length=_limits.VIA_WORDS)
    ] = (),
    cost: Annotated[Cost, about("What to make as small as can be.")] = "steps",
    steps: Steps = None,
) -> Answer:
    """Find a shortest ladder."""
    ladder = words.solve(start, end, rules=rules, via=via, cost=cost, steps=steps)
    return answers.ladder(words, ladder)


@endpoints.route("solve-all", _bodies.Ladders, ALL_RULES)
def solve_all(
    words: Dictionary,
    rules: Rules,
    *,
    start: Start,
    end: End,
    limit: Limit = answers.SOLVE_ALL_LIMIT,
    steps: Steps = None,
) -> Answer:
    """List the shortest ladders, in order."""
    head, ladders = answers.all_ladders(words, start, end, rules, steps)
    return answers.some_ladders(head, ladders, _capped(limit))


@endpoints.route("solve-graph", _bodies.Graph, ALL_RULES)
def solve_graph(words: Dictionary, rules: Rules, *, start: Start, end: End) -> Answer:
    """Give all shortest ladders as one graph."""
    graph = words.solve_graph(start, end, rules=rules)
    if len(graph.edges) > _limits.GRAPH_EDGES:
        raise InvalidInputError(
            f"That graph has {len(graph.edges):,} edges, and this server sends at most "
            f"{_limits.GRAPH_EDGES:,}. Ask for count or solve-all."
        )
    return answers.about(words, graph)


@endpoints.route("count", _bodies.Count, ALL_RULES)
def count(words: Dictionary, rules: Rules, *, start: Start, end: End) -> Answer:
    """Count the shortest ladders, exactly."""
    return answers.count(words, start, end, rules)


@endpoints.route("neighbors", _bodies.Neighbors, ALL_RULES)
def neighbors(words: Dictionary, rules: Rules, *, word: OneWord) -> Answer:
    """List the words one move away."""
    return answers.neighbors(words, word, rules)


@endpoints.route("lookup", _bodies.Word)
def lookup(words: Dictionary, *, word: OneWord) -> Answer:
    """Give a word's frequency, hidden mark and tags."""
    return answers.about(words, words.lookup(word))


@endpoints.route("match", _bodies.Matches, WORD_RULES, costly=True)
def match(
    words: Dictionary,
    rules: Rules,
    *,
    pattern: Annotated[str, word("? is any letter, [abc] a choice.", "c[ao]?d")],
    limit: Limit = 0,
) -> Answer:
    """List the words that fit a pattern."""
    return answers.match(words, pattern, rules, _capped(limit))


@endpoints.route("stats", _bodies.Stats, costly=True)
def stats(words: Dictionary, *, length: Length = None) -> Answer:
    """Count the words, edges and components of each length."""
    return answers.about(words, words.stats(length=length))


@endpoints.route("graph/longest", _bodies.Ladder, WORD_RULES, costly=True)
def graph_longest(words: Dictionary, rules: Rules, *, length: Length = None) -> Answer:
    """Find a longest shortest ladder."""
    return answers.ladder(words, words.longest(length=length, rules=rules))
