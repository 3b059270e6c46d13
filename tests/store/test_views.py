"""The views that applications read, and the manual's page about them."""

import itertools
import random
import re
import subprocess
from contextlib import closing

import pytest

from ladderdb._store.backend import VIEWS
from ladderdb._store.locations import backend_for
from ladderdb._store.schema import CROWD

from support import ROOT, unix_only

PAGE = (ROOT / "docs" / "sql.md").read_text(encoding="utf-8")


@pytest.fixture
def sql(db, location):
    """Runs a statement on a connection of its own, as an application would."""
    with closing(backend_for(location).connect()) as driver:

        def sql(statement):
            cursor = driver.execute(statement)
            return cursor.fetchall() if cursor.description else []

        yield sql


def one_change_apart(words, split):
    return sorted(
        (a, b)
        for a, b in itertools.permutations(words, 2)
        if len(split(a)) == len(split(b)) and sum(map(str.__ne__, split(a), split(b))) == 1
    )


def neighbors_in(sql, name):
    pairs = f"SELECT word, neighbor FROM ladderdb_neighbor_view WHERE dictionary = '{name}'"
    return sorted(sql(pairs))


@pytest.mark.parametrize("alphabet", ["abc", 'n"\\u', "1e[,'%"])
def test_each_two_words_one_change_apart_are_there_once_each_way_after_any_edit(
    make, sql, alphabet
):
    chance = random.Random(1)
    listed = {"".join(chance.choices(alphabet, k=chance.randint(1, 4))) for _ in range(80)}
    make("abc abd nun")
    words = make(listed, allow="\"\\1[,'%")
    words.hide(sorted(listed)[:5])
    assert neighbors_in(sql, words.name) == one_change_apart(listed, list)
    gone, new = set(sorted(listed)[::9]), {alphabet[0] * 5, alphabet[0] * 4 + alphabet[1]}
    words.remove(gone)
    words.add(new)
    assert neighbors_in(sql, words.name) == one_change_apart(listed - gone | new, list)


def test_a_word_in_crowded_patterns_has_all_its_neighbours(make, sql):
    letters = [chr(0x4E00 + number) for number in range(CROWD + 2)]
    listed = {*(f'"{it}' for it in letters), *(f"{it}\\" for it in letters), '"\\', "a一"}
    make(listed, allow='"\\')
    assert sql("SELECT count(*) FROM ladderdb_words WHERE neighbors IS NULL")[0][0] > 2 * CROWD
    assert neighbors_in(sql, "default") == one_change_apart(listed, list)


def test_words_are_normalized_and_spelled_as_answers_show_them(make, sql):
    listed = {"côté": 7, "cote": 2, "Chute": 1.5, "œil": None}
    words = make(listed, fold="accents,œ=oe", letters="ch")
    words.hide(["chute", "absent"])
    words.tag("near", ["côté", "absent"])
    words.tag("far", ["cote", "œil"])
    assert sorted(sql("SELECT * FROM ladderdb_word_view")) == [
        ("default", "chute", "chute", 4, 1.5, True),
        ("default", "cote", "côté", 4, 7, False),
        ("default", "oeil", "œil", 4, None, False),
    ]
    assert sorted(sql("SELECT * FROM ladderdb_tag_view")) == [
        ("default", "far", "cote"),
        ("default", "far", "oeil"),
        ("default", "near", "cote"),
    ]
    words.add(["chôte"])
    assert neighbors_in(sql, "default") == [
        ("chote", "chute"),
        ("chote", "cote"),
        ("chute", "chote"),
        ("cote", "chote"),
    ]


def test_one_words_rows_are_found_by_index(make, sql, location):
    listed = ["".join(it) for n in (3, 4, 5) for it in itertools.product("abcdefg", repeat=n)]
    make(listed[:6000], tag="all")
    for view in VIEWS:
        query = f"SELECT * FROM {view} WHERE dictionary = 'default' AND word = 'abcd'"
        assert sql(query)
        if "://" in location:
            plan = "\n".join(line for (line,) in sql(f"EXPLAIN {query}"))
            assert not re.search("Seq Scan on ladderdb_(words|tags|patterns)", plan), plan
            by_key = r"pk_ladderdb_words .*\n *Index Cond: .*dictionary_id.*length.*word"
            assert re.search(by_key, plan), plan
        else:
            plan = "\n".join(row[-1] for row in sql(f"EXPLAIN QUERY PLAN {query}"))
            assert not re.search(r"SCAN (?!\w+ VIRTUAL)|AUTOMATIC", plan), plan
            assert "w USING PRIMARY KEY (dictionary_id=? AND length=? AND word=?)" in plan
        assert ("ix_ladderdb_tags_word" in plan) == (view == "ladderdb_tag_view"), plan


def test_check_notices_a_missing_view_or_index_and_reindex_makes_it_again(cli, make, sql):
    make("cat cot", tag="short")
    before = [sql(f"SELECT * FROM {view} ORDER BY word") for view in VIEWS]
    for view in VIEWS:
        sql(f"DROP VIEW {view}")
    sql("DROP INDEX ix_ladderdb_tags_word")
    found = cli("db check")
    assert (found.code, len(found.lines)) == (1, 4)
    assert all(name in found.out for name in (*VIEWS, "ix_ladderdb_tags_word", "db reindex"))
    assert cli("db reindex").code == cli("db check").code == 0
    assert [sql(f"SELECT * FROM {view} ORDER BY word") for view in VIEWS] == before


@unix_only
def test_the_manuals_sql_gives_what_it_shows(cli, sql):
    subprocess.run(re.search(r"\$ (printf .*)", PAGE)[1], shell=True, check=True)
    for line in re.findall(r"\$ ladderdb (.*) --db words.db", PAGE):
        assert cli(line).code == 0
    blocks = re.findall(r"```sql\n(.*?)```", PAGE, re.DOTALL)
    assert len(blocks) >= 3
    for block in blocks:
        *statements, shown = block.split(";")
        *_, rows = map(sql, statements)
        assert ["|".join(map(str, row)) for row in rows] == re.findall("-- (.*)", shown)


@pytest.mark.parametrize("location", ["postgresql"], indirect=True)
def test_the_manuals_join_takes_a_column_with_a_collation_of_its_own(make, sql):
    make("cat cot")
    sql("""CREATE TABLE guesses AS SELECT 'cat' COLLATE "POSIX" AS word""")
    condition = re.search(r"join on `(.*?)`", PAGE)[1]
    for view in ("ladderdb_word_view", "ladderdb_neighbor_view"):
        assert sql(f"SELECT w.word FROM guesses AS g JOIN {view} AS w ON {condition}") == [("cat",)]
