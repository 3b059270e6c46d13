"""A dictionary that folds answers as one of the folded words does, in the listed spellings."""

import io
import random

import pytest

import ladderdb
from ladderdb import Rules

import oracle

ANY_MOVE = Rules(moves=["change", "resize", "anagram"])


def graph_as_text(words):
    file = io.StringIO()
    words.export_graph(file, format="dot")
    return file.getvalue()


QUESTIONS = [
    lambda it, a, b: it.solve(a, b),
    lambda it, a, b: it.solve(a, b, rules=ANY_MOVE, cost="rarity"),
    lambda it, a, b: it.solve(a, b, steps=4),
    lambda it, a, b: [list(it.solve_all(a, b, steps=steps)) for steps in (None, 3)],
    lambda it, a, b: it.solve_graph(a, b),
    lambda it, a, b: list(it.solve_many([(a, b), (b, a)] * 50))[:2],
    lambda it, a, b: [it.neighbors(a, rules=ANY_MOVE), it.distances(a), it.lookup(b)],
    lambda it, a, b: it.match(a[:2] + "?" * (len(a) - 2)),
    lambda it, a, b: [it.components(limit=2), it.isolated(), it.hubs(), it.longest()],
    lambda it, a, b: graph_as_text(it),
]


@pytest.mark.parametrize("frozen", [False, True])
def test_every_answer_shows_the_listed_spellings(make, frozen):
    rng = random.Random(1)
    frequencies = oracle.random_frequencies(rng, oracle.random_words(rng, 70, "abqx"))
    plain = make(frequencies)
    folded = make({word.replace("x", "ẋ"): it for word, it in frequencies.items()}, fold="accents")
    asked = folded.snapshot() if frozen else folded

    def answer(ask, *arguments):
        try:
            return repr(ask(*arguments))
        except ladderdb.NoLadderError as error:
            return str(error).partition(":")[0]

    with_x = [word for word in frequencies if len(word) == 3 and "x" in word]
    for _ in range(3):
        start, end = rng.sample(with_x, 2)
        for ask in QUESTIONS:
            expected = answer(ask, plain, start, end).replace("x", "ẋ")
            assert answer(ask, asked, start, end.replace("x", "Ẋ")) == expected


def test_a_lookup_names_every_listed_spelling(make):
    words = make({"côté": 9, "côte": 5, "cote": 2, "hôte": 4, "note": 1}, fold="accents")
    for source in (words, words.snapshot()):
        assert source.lookup("COTE").spellings == ("côté", "côte", "cote")
        assert source.lookup("hote").spellings == ("hôte",)
        assert source.lookup("note").spellings == ("note",)
