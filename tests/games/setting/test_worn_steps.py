"""A schedule spreads its solutions over many steps."""

import itertools
import random
from collections import Counter

from ladderdb._games.setting import schedule

import oracle

LISTED = oracle.random_words(random.Random(1), 380, "abcdefg", (4,))


def test_no_step_is_in_more_than_seven_solutions_of_a_year_where_others_would_do(load, monkeypatch):
    words = load(LISTED)

    def most_uses():
        year = words.schedule(first="2027-01-01", days=365, steps=5, seed=1)
        assert year.relaxed == ()
        steps = (step for it in year for step in itertools.pairwise(it.solution))
        return max(Counter(map(frozenset, steps)).values())

    assert most_uses() == 7
    monkeypatch.setattr(schedule, "_TRIED_FOR_WEAR", 1)
    assert most_uses() > 7
