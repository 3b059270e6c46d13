"""A program written against release 1.1: folding, tags, the history and files of puzzles.

`released/1.1/answers.json` holds what that release told it. Neither file may change.
"""

import io
import json
import shlex
import shutil
from contextlib import redirect_stderr, redirect_stdout

from fastapi.testclient import TestClient

import ladderdb
import ladderdb.web
from ladderdb._cli.main import main

from compatibility import client

RELEASED = client.RELEASED / "1.1"

CALLS = """
words.info(), db.dictionaries(), db.check()
words.solve("PERE", "mari"), words.normalize("Sœur"), words.lookup("mere")
words.solve("père", "mari", rules=Rules(within="famille"))
words.solve("père", "mari", rules=Rules(within="nulle"))
words.solve("lire", "mère", rules=Rules(avoid=["pire"]))
words.solve("gare", "seul")
words.solve_all("rire", "mère"), words.neighbors("pare"), words.match("?[ea]re")
words.snapshot().solve("pere", "mari", rules=Rules(within="famille"))
words.history(), words.history("rare"), words.history(limit=1)
words.puzzles(steps=3, start="rire", end="pari", ends=None, seed=1)
len(words.puzzles(steps=2, count=3, uniform=True, exclude=RELEASED / "schedule.json"))
[(it.date, it.steps) for it in words.schedule(first="2027-01-01", days=3, steps=2, seed=1)]
words.audit(RELEASED / "schedule.json")
words.export_puzzles(RELEASED / "schedule.json", io.StringIO(), format="jsonl")
words.undo(dry_run=True), words.undo(), words.lookup("rare"), words.undo(3)
words.tag("mer", ["mare", "ile"], message="x"), words.untag("mer", all=True)
words.add(["cire"], dry_run=True), words.load(["Cire"], tag="neuf", max_length=4)
words.hide(["cire"], message="x"), words.history("cire")
db.prune(keep=1), words.history()
words.undo(1)
"""

PIPED = """
solve PERE mari
export --format json
puzzle export schedule.json --format jsonl
puzzle export schedule.json --format csv
"""

COMMANDS = """
list
lookup PERE
solve pere mari --within famille
history
history rare --limit 1
puzzle audit schedule.json
puzzle repair schedule.json --first 2027-01-02 -o repaired.json
puzzle schedule --first 2027-01-01 --days 2 --steps 2 --seed 1 -o new.json
puzzle export schedule.json -o sheet.html --title Titre
puzzle export schedule.json --format site -o public
tag mer mare -m why
untag mer --all --dry-run
undo
undo 1 --dry-run
remove mari
puzzle audit schedule.json
puzzle export schedule.json -o broken.csv
db prune --keep 2
"""

ROUTES = """
solve?start=PERE&end=mari&within=famille
solve?start=pere&end=mari&within=nulle
lookup?word=mere
neighbors?word=pare&within=famille
puzzle/new?steps=3&start=rire&end=pari&seed=x
puzzle/verify?word=pere&word=mere&start=père&end=mère
"""


def plain(value):
    """As for 1.0, and without the time and user of a change, or the whole file of a schedule."""

    def cut(it):
        if isinstance(it, dict):
            return {key: cut(it[key]) for key in it if key not in ("time", "user", "_document")}
        return list(map(cut, it)) if isinstance(it, list) else it

    return cut(client.plain(value))


def python_answers():
    with ladderdb.Database(shutil.copy(RELEASED / "words.db", "python.db")) as db:
        names = {**globals(), "Rules": ladderdb.Rules, "db": db, "words": db.dictionary()}
        for call in CALLS.strip().splitlines():
            try:
                yield call, plain(eval(call, names))
            except ladderdb.LadderDBError as error:
                yield call, plain(error)


def command_answers():
    shutil.copytree(RELEASED, ".", dirs_exist_ok=True)

    def run(line):
        with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()):
            return main([*shlex.split(line), "--db", "words.db"]), out.getvalue()

    for line in PIPED.strip().splitlines():
        yield line, list(run(line))
    for number, line in enumerate(COMMANDS.strip().splitlines(), 1):
        code, out = run(f"{line} --json")
        yield f"{number}. {line} --json", [code, plain(json.loads(out))]


def route_answers():
    with ladderdb.Database(shutil.copy(RELEASED / "words.db", "served.db")) as db:
        browser = TestClient(ladderdb.web.create_app(db, time_limit=60))
        under = (f"/api/v1/dictionaries/default/{it}" for it in ROUTES.strip().splitlines())
        for route in ("/api/v1/dictionaries", *under):
            response = browser.get(route)
            yield route, [response.status_code, plain(response.json())]
