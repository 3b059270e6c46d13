"""What `-o` writes is what the file's ending says, and never takes a database's place."""

import csv
import json
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

import ladderdb
from ladderdb._io.spreadsheet import csv_line

from support import unix_only

WRITERS = [
    "export",
    "export --format csv",
    "graph export",
    "puzzle export p.json",
    "puzzle repair p.json",
    "puzzle schedule --first 2126-01-01 --days 1 --steps 2",
    "puzzle score r.jsonl",
]


@pytest.fixture(autouse=True)
def words(run, monkeypatch):
    monkeypatch.setenv("LADDERDB_DB", "words.db")
    run("add cat cot cog dog")
    Path("p.json").write_text('{"puzzles": [{"start": "cat", "end": "dog"}]}')
    Path("r.jsonl").write_text('{"start": "cat", "end": "dog", "answer": "cat cot cog dog"}')


@pytest.mark.parametrize("command", WRITERS)
def test_a_backup_is_not_written_over_whatever_its_name(run, command):
    run("db backup monday.db")
    whole = Path("monday.db").read_bytes()
    Path("monday").write_bytes(whole)
    Path("damaged").write_bytes(whole[:200])
    for name in ("monday.db", "monday", "damaged"):
        before = Path(name).read_bytes()
        assert run(f"{command} -o {name}").code == 2
        assert Path(name).read_bytes() == before
    Path("notes").write_text("x" * 5000)
    assert run(f"{command} -o notes").code == 0


@unix_only
def test_looking_at_an_applications_file_leaves_its_locks_alone():
    with closing(sqlite3.connect("app", isolation_level=None)) as own:
        own.executescript("CREATE TABLE t (x); BEGIN IMMEDIATE")
        with ladderdb.Database() as db, pytest.raises(ladderdb.InvalidInputError, match="SQLite"):
            db.dictionary().export("app")
        other = "import sqlite3; sqlite3.connect('app', timeout=0).execute('BEGIN IMMEDIATE')"
        assert (
            b"locked" in subprocess.run([sys.executable, "-c", other], capture_output=True).stderr
        )


@pytest.mark.parametrize(
    ("command", "cure"),
    [
        ("export -o w.jsonl", ".txt, .csv or .json"),
        ("export -o w.TSV", ".txt, .csv or .json"),
        ("export --format csv -o w.xlsx", "spreadsheet opens a .csv"),
        ("export -o w.db", ".txt"),
        ("graph export -o g.json", ".tsv, .graphml or .dot"),
        ("graph export -o g.csv", ".tsv"),
        ("puzzle export p.json -o p.tsv", ".csv"),
        ("puzzle export p.json -o p.tex", ".html"),
        ("puzzle repair p.json -o p.csv", ".json"),
        ("puzzle schedule --first 2126-01-01 --days 1 --steps 2 -o days.html", ".json"),
        ("puzzle score r.jsonl -o judged.json", ".jsonl or .csv"),
    ],
)
def test_an_ending_that_would_be_untrue_is_refused(run, command, cure):
    refused = run(command)
    assert (refused.code, cure in refused.err) == (2, True)
    assert not Path(command.split()[-1]).exists()


@pytest.mark.parametrize(
    ("command", "begins"),
    [
        ("export -o w.CSV", "word,"),
        ("export -o w.2027", "cat\n"),
        ("export --format text -o w.csv", "cat\n"),
        ("graph export -o g.txt", "cat\tcot"),
        ("graph export -o g.gv", "graph"),
        ("graph export -o g.xml", "<?xml"),
        ("puzzle export p.json -o p.ndjson", '{"start"'),
        ("puzzle export p.json -o p.htm", "<!"),
    ],
)
def test_an_ending_picks_the_format_unless_one_is_named(run, command, begins):
    assert run(command).code == 0
    assert Path(command.split()[-1]).read_text().startswith(begins)


def test_a_plain_dictionary_is_exported_in_the_newest_version(run):
    assert json.loads(run("export --format json").out)["ladderdb_export"] > 1


@pytest.mark.parametrize("text", ["=1+1", "\t=1+1", "\r=1+1", "+1", "@a", "'a"])
def test_a_cell_never_runs_as_a_formula(text):
    assert next(csv.reader([csv_line([text, "a=1"])])) == [f"'{text}", "a=1"]


def test_a_folders_name_promises_nothing(run):
    assert run("puzzle export p.json --format site -o games.db").code == 0
    assert Path("games.db/index.html").exists()


def test_a_score_does_not_replace_a_day_that_was_played(run):
    command, name = "puzzle score r.jsonl", "year.jsonl"
    played = '{"start": "cat", "end": "dog", "date": "2020-01-01"}'
    Path(name).write_text(played)
    refused = run(f"{command} -o {name}")
    assert (refused.code, "published day" in refused.err) == (2, True)
    assert Path(name).read_text() == played
    assert [run(f"{command} -o new-{name}").code for _ in range(2)] == [0, 0]


def test_forgetting_the_word_puzzle_does_not_put_words_in_place_of_puzzles(run):
    before = Path("p.json").read_text()
    refused = run("export -o p.json")
    assert (refused.code, "puzzle export" in refused.err) == (2, True)
    assert Path("p.json").read_text() == before
    run("tag puzzles cat")
    assert [run("export -o w.json").code for _ in range(2)] == [0, 0]
