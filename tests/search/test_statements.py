"""What a search asks of SQLite, and what a fresh process imports to ask it."""

import itertools
import sqlite3
import subprocess
import sys

import pytest

import ladderdb
from ladderdb import Rules
from ladderdb._store.reader import Reader

WORDS = ["".join(letters) for letters in itertools.product("abcd", repeat=5)] + ["zzzzz", "zzzzy"]


@pytest.fixture
def words(tmp_path):
    with ladderdb.Database(tmp_path / "words.db", create=True) as db:
        words = db.dictionary(create=True)
        words.load(dict.fromkeys(WORDS, 1))
        yield words


@pytest.fixture
def statements(words, monkeypatch):
    """Each statement that queries go on to run, with its parameters."""
    seen, rows = [], Reader.rows

    def listen(self, statement, **parameters):
        seen.append((self.backend.sql(statement), parameters))
        return rows(self, statement, **parameters)

    monkeypatch.setattr(Reader, "rows", listen)
    return seen


def frontiers(statements):
    return [statement for statement in statements if "w.neighbors" in statement[0]]


def test_each_level_is_one_statement(words, statements):
    assert words.solve("aaaaa", "ddddd").steps == 5
    # Six levels, of which the two ends share a statement.
    assert len(frontiers(statements)) == 5
    assert len(statements) <= 12


def test_words_in_different_components_need_no_frontier(words, statements):
    with pytest.raises(ladderdb.NoLadderError):
        words.solve("aaaaa", "zzzzz")
    assert statements
    assert not frontiers(statements)


@pytest.mark.parametrize(
    "options",
    [
        {"rules": Rules(moves=["change", "resize", "anagram"])},
        {"cost": "alphabet"},
        {"cost": "rarity"},
        {"steps": 7},
    ],
)
def test_no_search_queries_word_by_word(words, statements, options):
    assert words.solve("aaaaa", "ddddd", **options).steps >= 5
    assert len(statements) < 40


@pytest.mark.parametrize("rules", [Rules(), Rules(min_frequency=1)])
def test_the_frontier_statement_uses_the_whole_primary_key(words, statements, tmp_path, rules):
    words.solve("aaaaa", "ddddd", rules=rules)
    sql, parameters = frontiers(statements)[-1]
    connection = sqlite3.connect(tmp_path / "words.db")
    plan = [row[3] for row in connection.execute(f"EXPLAIN QUERY PLAN {sql}", parameters)]
    connection.close()
    assert "SEARCH w USING PRIMARY KEY (dictionary_id=? AND length=? AND word=?)" in plan
    assert "SEARCH p USING PRIMARY KEY (dictionary_id=? AND length=? AND pattern=?)" in plan
    assert all("VIRTUAL TABLE" in step for step in plan if step.startswith("SCAN"))


def test_a_frontier_may_outgrow_the_limit_on_parameters(make, statements):
    # PostgreSQL takes at most 65,535 parameters, and many builds of SQLite half as many.
    letters = [chr(code) for code in (*range(0x4E00, 0x9FA0), *range(0x20000, 0x2A6D0))]
    letters += [chr(code) for code in range(0xAC00, 0xB800)]
    words = make(["aa", "ab", *(f"a{letter}" for letter in letters)])
    assert len(words.distances("aa")) == len(letters) + 2 > 65_535
    sizes = [len(parameters["words"]) for _, parameters in frontiers(statements)]
    assert max(sizes) > 2 * 65_535


def test_a_long_batch_moves_into_memory(words, statements):
    answers = list(words.solve_many([("aaaaa", "ddddd")] * 600))
    assert {ladder.steps for ladder in answers} == {5}
    assert not frontiers(statements)


def test_a_batch_of_unknown_size_moves_once_it_has_proved_long(words, statements):
    answers = words.solve_many(("aaaaa", "ddddd") for _ in range(200))
    assert len(set(answers)) == 1
    assert 0 < len(frontiers(statements)) < 100 * 5


@pytest.mark.parametrize(
    ("command", "allowed"),
    [
        ("solve aaaaa ddddd", []),
        ("count aaaaa ddddd --top 5", []),
        ("lookup aaaaa", ["ladderdb._model.results"]),
        ("puzzle verify aaaaa aaaab --start aaaaa", ["ladderdb._model.results"]),
        ("stats", ["typer", "cachetools", "ladderdb._model.results"]),
    ],
)
def test_a_query_imports_nothing_heavy(words, command, allowed):
    heavy = "alembic fastapi numba numpy prompt_toolkit psycopg rich sqlalchemy typer"
    heavy += " cachetools ladderdb._model.results"
    script = (
        "import sys; from ladderdb._cli.main import main; code = main(); "
        f"print(code, *(name for name in {heavy.split()} if name in sys.modules))"
    )
    arguments = [sys.executable, "-c", script, *command.split(), "--db", "words.db"]
    output = subprocess.run(arguments, capture_output=True, text=True, check=True).stdout
    assert output.splitlines()[-1].split() == ["0", *allowed]
