"""The routes under a dictionary. Each is the twin of a command, and gives its `--json`."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from ladderdb._api import answers
from ladderdb._api.answers import Answer
from ladderdb._api.dictionary import Dictionary
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.rules import COSTS, Rules
from ladderdb.web import _bodies, _limits
from ladderdb.web._parameters import (
    ALL_RULES,
    WORD_RULES,
    Given,
    Parameter,
    several,
    switch,
    text,
    whole,
    word,
)

Answerer = Callable[[Dictionary, Rules, Given], Answer]


@dataclass(frozen=True)
class Endpoint:
    path: str
    answer: Answerer
    body: type
    parameters: Mapping[str, Parameter]
    always_costly: bool

    def is_costly(self, given: Given) -> bool:
        """Whether it may read a whole length, or search further than the shortest ladders."""
        return (
            self.always_costly
            or "steps" in given
            or given.get("cost", "steps") != "steps"
            or any(move != "change" for move in given.get("move", ()))
        )


ENDPOINTS: list[Endpoint] = []
_COSTLY = True


def _endpoint(
    path: str, body: type, costly: bool = False, /, **parameters: Parameter
) -> Callable[[Answerer], Answerer]:
    def register(answer: Answerer) -> Answerer:
        ENDPOINTS.append(Endpoint(path, answer, body, parameters, costly))
        return answer

    return register


def _own(given: Given) -> Given:
    """The parameters other than the rules. They are named as the methods' arguments are."""
    return {name: value for name, value in given.items() if name not in ALL_RULES}


def _limit(given: Given, default: int) -> int:
    return min(int(given.get("limit", default)) or _limits.RESULTS, _limits.RESULTS)


_START = word("The first word.", "cold")
_END = word("The last word.", "warm")
_WORD = word("The word.", "cold")
_RANGE = "^[0-9]{1,9}(-[0-9]{1,9})?$"
_STEPS = whole("Exactly so many steps, with no word twice.", 0, _limits.STEPS)
_LENGTH = whole("Only words of so many letters.", 1)
_LIMIT = whole(f"The most results to give. 0, or more than {_limits.RESULTS}, gives that many.", 0)


@_endpoint(
    "solve",
    _bodies.Ladder,
    start=_START,
    end=_END,
    via=several("Words to pass through, in order.", _limits.VIA_WORDS),
    cost=text("What to make as small as can be.", enum=COSTS),
    steps=_STEPS,
    **ALL_RULES,
)
def solve(words: Dictionary, rules: Rules, given: Given) -> Answer:
    """Find a shortest ladder."""
    return answers.ladder(words, words.solve(rules=rules, **_own(given)))


@_endpoint(
    "solve-all", _bodies.Ladders, start=_START, end=_END, limit=_LIMIT, steps=_STEPS, **ALL_RULES
)
def solve_all(words: Dictionary, rules: Rules, given: Given) -> Answer:
    """List the shortest ladders, in order."""
    found = answers.all_ladders(words, given["start"], given["end"], rules, given.get("steps"))
    return answers.some_ladders(*found, _limit(given, answers.SOLVE_ALL_LIMIT))


@_endpoint("solve-graph", _bodies.Graph, start=_START, end=_END, **ALL_RULES)
def solve_graph(words: Dictionary, rules: Rules, given: Given) -> Answer:
    """Give all shortest ladders as one graph."""
    graph = words.solve_graph(rules=rules, **_own(given))
    if len(graph.edges) > _limits.GRAPH_EDGES:
        raise InvalidInputError(
            f"That graph has {len(graph.edges):,} edges, and this server sends at most "
            f"{_limits.GRAPH_EDGES:,}. Ask for count or solve-all."
        )
    return answers.about(words, graph)


@_endpoint("count", _bodies.Count, start=_START, end=_END, **ALL_RULES)
def count(words: Dictionary, rules: Rules, given: Given) -> Answer:
    """Count the shortest ladders, exactly."""
    return answers.count(words, given["start"], given["end"], rules)


@_endpoint("neighbors", _bodies.Neighbors, word=_WORD, **ALL_RULES)
def neighbors(words: Dictionary, rules: Rules, given: Given) -> Answer:
    """List the words one move away."""
    return answers.neighbors(words, given["word"], rules)


@_endpoint("lookup", _bodies.Word, word=_WORD)
def lookup(words: Dictionary, rules: Rules, given: Given) -> Answer:
    """Give a word's frequency, hidden mark and tags."""
    return answers.about(words, words.lookup(given["word"]))


@_endpoint(
    "match",
    _bodies.Matches,
    _COSTLY,
    pattern=word("? is any letter, [abc] a choice.", "c[ao]?d"),
    limit=_LIMIT,
    **WORD_RULES,
)
def match(words: Dictionary, rules: Rules, given: Given) -> Answer:
    """List the words that fit a pattern."""
    return answers.match(words, given["pattern"], rules, _limit(given, 0))


@_endpoint("stats", _bodies.Stats, _COSTLY, length=_LENGTH)
def stats(words: Dictionary, rules: Rules, given: Given) -> Answer:
    """Count the words, edges and components of each length."""
    return answers.about(words, words.stats(**given))


@_endpoint(
    "puzzle/new",
    _bodies.Puzzles,
    _COSTLY,
    steps=text("The par, or a range of pars.", required=True, pattern=_RANGE, examples=["4-6"]),
    length=text("The letters in a word, or a range of such numbers.", pattern=_RANGE),
    date=text("Give this day's one puzzle.", format="date"),
    count=whole("How many puzzles.", 1, _limits.PUZZLES),
    seed=text("The same seed gives the same puzzles."),
    start=text("Begin with this word."),
    end=text("End on this word."),
    ends=text("Both ends carry this tag."),
    unique=switch("Only puzzles with one solution."),
    **ALL_RULES,
)
def puzzle_new(words: Dictionary, rules: Rules, given: Given) -> Answer:
    """Choose puzzles, each with its par and a solution."""
    return answers.puzzles(words, rules, **{"seed": None, **_own(given)})


@_endpoint(
    "puzzle/hint",
    _bodies.Hint,
    current=word("Where the player stands.", "cold"),
    end=_END,
    **ALL_RULES,
)
def puzzle_hint(words: Dictionary, rules: Rules, given: Given) -> Answer:
    """Give the next word from wherever the player stands."""
    return answers.about(words, words.hint(rules=rules, **_own(given)))


@_endpoint(
    "puzzle/verify",
    _bodies.Verdict,
    word=several("The ladder's words, in order.", _limits.LISTED_WORDS),
    start=text("The word that it must begin with."),
    end=text("The word that it must end on."),
    **ALL_RULES,
)
def puzzle_verify(words: Dictionary, rules: Rules, given: Given) -> Answer:
    """Judge a player's ladder."""
    own = _own(given)
    return answers.about(words, words.verify(own.pop("word", ()), rules=rules, **own))


@_endpoint("graph/longest", _bodies.Ladder, _COSTLY, length=_LENGTH, **WORD_RULES)
def graph_longest(words: Dictionary, rules: Rules, given: Given) -> Answer:
    """Find a longest shortest ladder."""
    return answers.ladder(words, words.longest(rules=rules, **_own(given)))
