"""A program written against release 1.0: its Python calls, its commands and its routes.

`released/answers.json` holds what that release told it. Neither file may change.
"""

import dataclasses
import io
import json
import shlex
import shutil
from collections.abc import Iterator, Mapping
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

from fastapi.testclient import TestClient

import ladderdb
import ladderdb.web
from ladderdb._cli.main import main

RELEASED = Path(__file__).with_name("released")

CALLS = """
words.solve("cold", "warm")
words.solve("COLD", "Warm", rules=Rules(avoid=["cord"], max_steps=6, timeout=60))
words.solve("cold", "warm", rules=Rules(include_hidden=True))
words.solve("cold", "warm", rules=Rules(top=12))
words.solve("cold", "warm", rules=Rules(min_frequency=1000))
words.solve("cold", "warm", via=["bold"])
words.solve("cold", "warm", cost="alphabet")
words.solve("cold", "warm", steps=5)
words.solve("cat", "card", rules=Rules(moves=["change", "resize", "anagram"]))
words.solve("xold", "warx", rules=Rules(unlisted="both"))
words.solve("xold", "warm", rules=Rules(unlisted="none"))
words.solve("cat", "warm")
words.solve("cold", "quiz")
words.solve("cold", "wram")
words.solve_all("cold", "warm")
words.solve_all("cold", "warm", steps=5)
words.solve_graph("cold", "warm")
words.solve_many([("cat", "dog"), ("cat", "emu"), ("cat",)])
words.count("cold", "warm"), words.count("cold", "quiz")
words.neighbors("cord"), words.normalize("CAT"), "cat" in words, "emu" in words
words.match("?o[lr]d", limit=3)
words.lookup("worm"), words.lookup("card"), words.lookup("quiz")
words.stats(), words.stats(length=3)
words.longest(length=3), words.components(limit=2), words.isolated(), words.hubs(limit=2)
words.distances("cat"), words.bridges("cold", "mile")
words.hint("cord", "warm"), words.hint("warm", "warm")
words.verify(["cold", "cord", "card", "ward", "warm"]), words.verify(["cold", "warm"])
words.verify(["cold"])
words.puzzles(steps=(3, 5), start="cold", end="warm", seed=1)
words.puzzles(steps=30)
words.audit(RELEASED / "puzzles.json")
words.snapshot().solve("cold", "warm"), words.snapshot(lengths=[3]).count("cat", "dog")
words.info(), db.dictionaries(), db.check(), db.diff("default", "spanish")
db.dictionary("spanish").solve("chapa", "cama")
db.dictionary("nowhere")
Rules(top=0)
ladderdb.ladder_length("hit", "cog", ["hot", "dot", "dog", "cog"])
words.add({"wart": 4}), words.hide(["wart", "emu"]), words.unhide(["wart"]), words.remove(["wart"])
words.load(["cut", "can't", "Cut"]), words.load(["emu"], replace=True, dry_run=True)
db.dictionary("copy", create=True).load(RELEASED / "export.json"), db.dictionary("copy").info()
db.rename("copy", "other"), db.drop("other"), db.reindex(), db.vacuum(), db.info().words
ladderdb.Puzzle(start="a", end="b", steps=1, solution=(), count=1, difficulty=1.0, rules=Rules())
ladderdb.Word(word="a", frequency=None, hidden=False)
ladderdb.EditReport(dictionary="a", words=1, changed=1, absent=())
"""

# A pipe gets bare lines, which scripts read too.
PIPED = """
solve cold warm
solve-all cold warm --limit 2
count cold warm --avoid cord,wold
neighbors cord
match c?t
graph distances cat
graph export --length 3 --format dot
export --format csv
export --format json
batch pairs.txt
"""

COMMANDS = """
solve cold warm --avoid cord --max-steps 6 --timeout 60 --include-hidden --unlisted none
solve cold warm --via bold
solve cold warm --cost alphabet
solve cold warm --max-steps 2
solve cat card --move change --move resize
solve cold wram
solve cold warm --top 0
solve cold warm --dict nowhere
solve-all cold warm --steps 5 --limit 0
solve-graph cold warm --min-frequency 3
count cold quiz
neighbors cord --top 8
lookup card
match ?o?d --limit 2
stats --length 4
list
diff default spanish
graph longest --length 4
graph components
graph isolated
graph hubs --limit 3
graph bridges cold mile
puzzle new --steps 4 --start cold --end warm --seed x
puzzle new --steps 30
puzzle hint cord warm
puzzle verify cold cord word ward warm
puzzle verify cold cord emu
puzzle audit puzzles.json
add wart
hide wart
unhide wart
remove wart emu
load export.json --dict copy
export -o out.txt --dict copy
rename copy other
drop other --yes
db check
db reindex
"""

ROUTES = """
solve?start=cold&end=warm&avoid=cord&max_steps=6&include_hidden=true
solve?start=cat&end=card&move=change,resize
solve?start=cold&end=quiz
solve?start=cold&end=wram
solve?start=cold&end=warm&top=0
solve-all?start=cold&end=warm&limit=2
solve-graph?start=cold&end=warm&top=14
count?start=cold&end=warm&min_frequency=3
neighbors?word=cord
lookup?word=card
match?pattern=c?t
stats
puzzle/new?steps=4&start=cold&end=warm&seed=x
puzzle/hint?current=cord&end=warm
puzzle/verify?word=cold&word=cord
graph/longest?length=3
"""

# The wording for people and the formula for difficulty are not promised.
UNPROMISED = ("message", "notes", "sources", "source", "difficulty")


def plain(value):
    """A result as JSON would hold it."""
    if isinstance(value, ladderdb.LadderDBError):
        return {"raised": type(value).__name__, "code": value.code, **plain(value.details)}
    if dataclasses.is_dataclass(value):
        return plain({it.name: getattr(value, it.name) for it in dataclasses.fields(value)})
    if isinstance(value, Mapping):
        return {str(key): plain(it) for key, it in value.items() if key not in UNPROMISED}
    if isinstance(value, list | tuple | Iterator):
        return [plain(it) for it in value]
    return value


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
    Path("pairs.txt").write_text("cold warm\ncat,dog\n")

    def run(line):
        with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()):
            return main([*shlex.split(line), "--db", "words.db"]), out.getvalue()

    for line in PIPED.strip().splitlines():
        yield line, list(run(line))
    for line in COMMANDS.strip().splitlines():
        code, out = run(f"{line} --json")
        yield f"{line} --json", [code, plain(json.loads(out))]


def route_answers():
    path = shutil.copy(RELEASED / "words.db", "served.db")
    with ladderdb.Database(path) as db:
        client = TestClient(ladderdb.web.create_app(db, time_limit=60))
        under = (f"/api/v1/dictionaries/default/{it}" for it in ROUTES.strip().splitlines())
        for route in ("/healthz", "/api/v1/dictionaries", *under):
            response = client.get(route)
            yield route, [response.status_code, plain(response.json())]
