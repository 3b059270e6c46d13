"""How often a search waits for PostgreSQL."""

import random

import pytest

import ladderdb
from ladderdb import Rules

from relay import Relay


@pytest.mark.parametrize(("fold", "rules"), [("", Rules()), ("q=k", Rules(avoid=["aaaaa"]))])
def test_a_solve_waits_once_for_each_two_steps(postgres, migrated, tmp_path, fold, rules):
    rng = random.Random(3)
    listed = {"".join(rng.choices("abcq", k=5)): rng.randint(1, 99) for _ in range(300)}
    url = postgres.url(postgres.new_database(migrated))
    with (
        Relay(postgres) as relay,
        ladderdb.Database(relay.url(url)) as db,
        ladderdb.Database(tmp_path / "words.db", create=True) as local,
    ):
        words, same = (it.dictionary(create=True) for it in (db, local))
        for each in (words, same):
            each.load(listed, fold=fold)
            each.hide(list(listed)[:10])
        largest = same.components(rules=rules)[0]
        pairs = [rng.sample(largest, 2) for _ in range(100)]
        # An open database has read its settings, and psycopg has prepared the statements.
        for pair in pairs[:40]:
            words.solve(*pair, rules=rules)
        steps = set()
        for pair in pairs:
            before = relay.waits
            ladder = words.solve(*pair, rules=rules)
            assert ladder == same.solve(*pair, rules=rules)
            assert 4 <= relay.waits - before <= ladder.steps / 2 + 4
            steps.add(ladder.steps)
    assert steps >= set(range(2, 9))
