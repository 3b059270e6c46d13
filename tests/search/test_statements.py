"""What a search asks of SQLite, and what a fresh process imports to ask it."""

import itertools
import json
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

import ladderdb
from ladderdb import Rules
from ladderdb._store.connections import Reader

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


def plan_of(folder, sql, parameters):
    """SQLite's steps for a statement, of which none may scan a table."""
    with closing(sqlite3.connect(folder / "words.db")) as connection:
        plan = [row[3] for row in connection.execute(f"EXPLAIN QUERY PLAN {sql}", parameters)]
    assert all("VIRTUAL TABLE" in step for step in plan if step.startswith("SCAN"))
    return plan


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
    plan = plan_of(tmp_path, sql, parameters)
    assert "SEARCH w USING PRIMARY KEY (dictionary_id=? AND length=? AND word=?)" in plan


def test_a_query_reads_a_crowded_pattern_once_by_its_key(words, statements, tmp_path):
    crowd = [chr(0x4E00 + n) for n in range(200)]
    words.add(crowd)
    statements.clear()
    assert len(words.distances(crowd[0])) == 200
    [read] = [it for it in statements if "p.members" in it[0]]
    plan = plan_of(tmp_path, *read)
    assert "SEARCH p USING PRIMARY KEY (dictionary_id=? AND length=? AND pattern=?)" in plan


def test_exact_steps_read_only_around_the_two_ends(words, statements):
    assert words.solve("aaaaa", "aaaab", steps=3).steps == 3
    read = {word for _, it in frontiers(statements) for word in json.loads(it["words"])}
    # Of the 376 words within three steps of the end.
    assert len(read) < 40


def test_match_reads_only_the_ranges_that_its_pattern_begins_with(words, statements, tmp_path):
    assert words.match("a[bd]c?a") == [f"a{x}c{y}a" for x in "bd" for y in "abcd"]
    reads = [it for it in statements if "ladderdb_words" in it[0] and "length" in it[1]]
    assert sorted(parameters["first"] for _, parameters in reads) == ["abc", "adc"]
    [step] = plan_of(tmp_path, *reads[0])
    assert step.endswith("PRIMARY KEY (dictionary_id=? AND length=? AND word>? AND word<?)")


def test_the_largest_component_is_found_in_one_length(words, statements, run):
    words.load([*WORDS, "cat", "cot", "cold", "cord"], replace=True)
    statements.clear()
    answer = run("graph components --limit 1 --json --db words.db").json
    assert (len(answer["components"][0]), answer["truncated"]) == (4**5, True)
    assert {parameters["length"] for _, parameters in statements if "length" in parameters} == {5}


def test_a_few_resizes_read_no_whole_length(words, statements):
    words.load(map("".join, itertools.product("abcd", repeat=6)))
    statements.clear()
    assert len(words.neighbors("abcda", rules=Rules(moves=["resize"]))) == 19
    assert all("words" in it for sql, it in statements if "length" in it and "_words" in sql)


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
        ("lookup aaaaa", []),
        ("puzzle verify aaaaa aaaab --start aaaaa", []),
        ("stats", ["typer", "cachetools", "ladderdb._model.reports"]),
    ],
)
def test_a_query_imports_nothing_heavy(words, command, allowed):
    heavy = "alembic fastapi numba numpy prompt_toolkit psycopg rich sqlalchemy typer"
    heavy += " cachetools ladderdb._model.reports"
    script = (
        "import sys; from ladderdb._cli.main import main; code = main(); "
        f"print(code, *(name for name in {heavy.split()} if name in sys.modules))"
    )
    arguments = [sys.executable, "-c", script, *command.split(), "--db", "words.db"]
    output = subprocess.run(arguments, capture_output=True, text=True, check=True).stdout
    assert output.splitlines()[-1].split() == ["0", *allowed]
