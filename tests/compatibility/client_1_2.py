"""A program written against release 1.2, with nothing but what that release's manual shows.

`released/1.2/answers.json` holds what that release told it. Neither file may change. The frozen
days lie in 2020 and 2126, so that it does not matter when this runs.
"""

import csv
import json
import shlex
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import sqlalchemy
from fastapi import FastAPI
from fastapi.testclient import TestClient

import ladderdb
from ladderdb.web import create_app

from compatibility.client import RELEASED as FIRST_RELEASE
from compatibility.client import plain

RELEASED = FIRST_RELEASE / "1.2"

CALLS = """
words.info(), db.dictionaries(), db.check(), db.diff("default", "french")
words.history(limit=20), words.history("belt"), words.history("mist"), french.history()
words.lookup("corm"), words.lookup("cord"), french.lookup("PERE"), "belt" in words
words.solve("cold", "warm", rules=Rules(within="easy", top=50, min_frequency=1, timeout=60))
words.solve("cold", "warm", via=["bold"]), words.solve("cold", "gold", cost="rarity").words
words.solve("cold", "cat", via=["warm"])
words.solve("cold", "warm", rules=Rules(max_steps=3))
words.solve_all("cold", "warm", steps=5), words.solve_many([("cat", "dog"), ("cat", "emu")])
words.snapshot(lengths=[4]).solve_graph("cold", "warm"), words.longest(length=3, rules=Rules())
words.hint("cord", "warm"), words.verify("cold -> wold -> word", start="cold", end="word")
words.verify("Answer: LEAD → LOAD → GOAD → GOLD", start="lead", end="gold", reply=True)
words.score([{"start": "lead", "end": "gold", "said": "lead load goad gold"}], answer="said")
words.score([{"start": "cat", "end": "dog", "answer": None}], output="v.csv", rules=Rules())
words.puzzles(start="lead", end="gold", seed=1, unique=True, length=4)
len(words.puzzles(steps="2-3", count=2, featuring=["boat", "road"], exclude="year.json"))
words.puzzles(steps=3, featuring=["boat", "yellow"]).unused
[it.steps for it in words.puzzles(steps=3, date="2126-05-05", ends="easy")]
words.audit("year.json"), words.audit("year.csv"), words.audit("class.json").published
list(words.repair("year.json", first="2126-01-03")), list(words.repair("class.json"))
words.pin("year.json", "2126-01-06", "cat", "dog", output="pinned.json").changed
words.pin("year.json", "2126-01-02", "cat", "dog")
[it.date for it in words.reject("year.json", ["2126-01-03"]).changed]
[(it.date, it.steps) for it in words.schedule(extend="year.json", days=1)]
words.export_puzzles("class.csv", "sheet.html", title="A", clued=True, clues={"load": "B"})
words.export_puzzles("class.json", "c.csv", format="clues", builtin_clues=True)
words.export_puzzles("past.json", "site", format="site", language="fr", notice=["clues.csv"])
words.export("w.csv", format="csv"), words.export_graph("g.dot", length=3, rules=Rules())
words.add({"mist": 3}, message="m", dry_run=True), words.tag("base", builtin=True, dry_run=True)
words.hide(["emu"], builtin=False, all_forms=False), words.unhide(["emu"]), words.undo(3)
words.load("clues.csv", column="word", format="csv", encoding="utf-8", ranked=True, dry_run=True)
words.load(["Emu", "gnu", "zebra"], skip_capitalized=True, max_length=4, tag="new", strict=False)
words.load({"gnu": 5, "yak": 1}, frequencies_only=True), words.lookup("gnu")
other.load(["Chá-s"], keep_case=True, allow="-", letters=["Ch"], fold="accents", locale="")
other.load("export.json", replace=True), other.info(), other.lookup("corm")
db.backup("new.db", force=True), db.restore("backup.db"), db.prune(keep=1), words.info()
ladderdb.migrate("fresh.db").was, "fr" in [it.code for it in ladderdb.languages()]
ladderdb.Database(sqlalchemy.create_engine("sqlite:///python.db")).dictionary().count("cat", "dog")
ladderdb.Database("python.db", readonly=True, busy_timeout=1, cache_mb=1, notify=print).close()
"""

COMMANDS = """
solve cold warm --within easy --move change --avoid wold --unlisted none --max-steps 4
puzzle verify --start lead --end gold --reply '<answer>lead, load, goad, gold</answer>'
puzzle score year.jsonl --answer start -o judged.jsonl
puzzle audit class.csv
puzzle reject year.json 2126-01-01 -o year.json
puzzle pin year.json 2126-01-06 cat dog -o year.json
puzzle export class.json --clued --builtin-clues --language de --title A -o class.html
puzzle export past.json --format site --title 'Daily rungs' -o site
load clues.csv --extract '^(\\w+),[A-Z]' --tag clued --dict clues -m why
db restore backup.db --yes
history belt --limit 1
"""

VIEWS = [
    "SELECT dictionary, word, spelling, length, frequency, hidden FROM ladderdb_word_view",
    "SELECT dictionary, word, neighbor FROM ladderdb_neighbor_view WHERE word = 'cord'",
    "SELECT dictionary, tag, word FROM ladderdb_tag_view",
]

ROUTES = """
solve?start=cold&end=warm&via=bold&within=easy
solve?start=cold&end=warm&max_steps=3
solve?start=cold&end=warm&colour=red
puzzle/new?start=lead&end=gold&seed=x&unique=true
puzzle/verify?start=cold&end=warm&word=cold,cord,word,ward,warm
"""


def python_answers():
    shutil.copytree(RELEASED, ".", dirs_exist_ok=True)
    with ladderdb.Database(shutil.copy("words.db", "python.db")) as db:
        names = {"ladderdb": ladderdb, "sqlalchemy": sqlalchemy, "Rules": ladderdb.Rules, "db": db}
        names |= {"words": db.dictionary(), "french": db.dictionary("french")}
        for call in CALLS.strip().splitlines():
            if call.startswith("other"):
                names["other"] = db.dictionary("other", create=True)
            try:
                yield call, plain(eval(call, names))
            except ladderdb.LadderDBError as error:
                yield call, plain(error)


def command_answers():
    shutil.copytree(RELEASED, ".", dirs_exist_ok=True)
    program = shutil.which("ladderdb", path=Path(sys.executable).parent) or "ladderdb"

    def run(line):
        command = [program, *shlex.split(line), "--db", "words.db"]
        return subprocess.run(command, capture_output=True, encoding="utf-8")

    rows = csv.DictReader(run("puzzle export class.json --format csv").stdout.splitlines())
    yield "class.json as CSV", plain(list(rows))
    for line in COMMANDS.strip().splitlines():
        done = run(f"{line} --json")
        yield line, [done.returncode, plain(json.loads(done.stdout))]
    yield "year.json, edited", plain(json.loads(Path("year.json").read_text(encoding="utf-8")))
    with closing(sqlite3.connect("words.db")) as connection:
        for query in VIEWS:
            yield query, plain(sorted(connection.execute(query)))


def route_answers():
    ladderdb.migrate(shutil.copy(RELEASED / "words.db", "served.db"))
    site = FastAPI()
    options = {"dictionary": "default", "cors_origins": ["*"], "time_limit": 60, "cache_mb": 9}
    site.mount("/ladders", create_app("served.db", access_log=False, metrics=False, **options))
    browser, base = TestClient(site), "/ladders/api/v1/dictionaries/default"
    for route in ROUTES.strip().splitlines():
        response = browser.get(f"{base}/{route}")
        yield route, [response.status_code, plain(response.json())]
    for name in ("class.json", "class.csv", "clues.csv"):
        response = browser.post(f"{base}/puzzle/worksheet", content=(RELEASED / name).read_bytes())
        yield name, [response.status_code, response.headers["content-type"].partition(";")[0]]
