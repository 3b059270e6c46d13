"""What the manual shows but cannot run as a command: a search's SQL, and a systemd unit."""

import json
import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import ladderdb
from ladderdb._store import statements
from ladderdb._store.connections import Reader

from support import ROOT, commands, need


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def block(text, language):
    return re.search(rf"```{language}\n(.*?)```", text, re.DOTALL)[1]


def table(text, first_heading):
    """The cells of each row of a Markdown table, without backticks."""
    rows = re.search(rf"^\| {first_heading} \|.*\n.*\n((?:\|.*\n)+)", text, re.MULTILINE)[1]
    return [[cell.strip(" `") for cell in row.split("|")[1:-1]] for row in rows.splitlines()]


def test_the_worked_search_shows_the_real_rows_and_statements(monkeypatch):
    text, reads, rows = page("how-it-works.md"), [], Reader.rows

    def recorded(reader, statement, **parameters):
        found = rows(reader, statement, **parameters)
        if statement is statements.FRONTIER:
            shown = "; ".join(f"{word}: {' '.join(near.split())}" for word, near in sorted(found))
            reads.append([json.dumps(sorted(json.loads(parameters["words"]))), shown])
        return found

    with ladderdb.Database("tiny.db", create=True) as db:
        words = db.dictionary(create=True)
        words.add(re.search(r"\$ ladderdb add (.*) --db", text)[1].split())
        monkeypatch.setattr(Reader, "rows", recorded)
        words.solve("cat", "dog")
    assert block(text, "sql").split() == statements.FRONTIER.sqlite.split()
    assert [row[1:3] for row in table(text, "Read")] == reads

    with closing(sqlite3.connect("tiny.db")) as connection:
        for heading, query in {
            "`pattern`": "SELECT pattern, members FROM ladderdb_patterns",
            "`word`": "SELECT word, neighbors, component FROM ladderdb_words",
        }.items():
            assert table(text, heading) == [
                [str(cell).replace("\t", "_").replace("\n", " ") for cell in row]
                for row in connection.execute(query)
            ]


def test_the_systemd_unit_is_valid():
    need(shutil.which("systemd-analyze"), "systemd-analyze is not installed (Debian: systemd)")
    unit = block(page("http.md"), "ini")
    assert set(re.findall(r"--[\w-]+", unit)) <= set(commands()["serve"])

    def complaints(text):
        # It checks that the program exists.
        here = text.replace("/opt/ladderdb/bin", str(Path(sys.executable).parent))
        Path("ladderdb.service").write_text(here)
        command = ["systemd-analyze", "verify", "./ladderdb.service"]
        done = subprocess.run(command, capture_output=True, text=True)
        # A setting that it does not know is only a warning.
        return done.returncode, [it for it in done.stderr.splitlines() if "ladderdb" in it]

    assert complaints(unit) == (0, [])
    assert complaints(unit.replace("PrivateTmp", "PrivateTemp")) != (0, [])
