"""ladderdb beside its peers, in one run, as a Markdown table. Stops if any answers disagree.

apt-get install wamerican wamerican-insane wpolish postgresql
pip install -e '.[benchmarks]'
python benchmarks/run.py [PART]...
"""

import gzip
import json
import os
import random
import sqlite3
import sys
from functools import cached_property
from pathlib import Path

sys.path += [f"{Path(__file__).parent}/{folder}" for folder in ("peers", "../tests")]

import networkx as nx
import textbook
import with_igraph

import ladderdb
from ladderdb._ingest.wordlists.builtin import word_list
from ladderdb._memory import fast
from ladderdb._store.sql_index import SqlIndex

import postgres_server
from timing import (
    LADDERDB,
    LISTS,
    agree,
    at_most,
    faster,
    in_turns,
    medians,
    megabytes,
    process,
    row,
    run_parts,
    span,
    timed,
)

HERE = Path(__file__).resolve().parent


def peer(name, *arguments):
    return process(sys.executable, HERE / "peers" / f"{name}.py", *arguments)


class Bench:
    def __init__(self, folder):
        self.folder = Path(folder)
        self.loads = {}

    def load(self, name, source=None):
        path = self.folder / f"{name}.db"
        path.unlink(missing_ok=True)
        self.loads[name] = process(LADDERDB, "load", source or LISTS[name], "--db", path, "--json")
        return self.loads[name]

    def db(self, name):
        if name not in self.loads:
            self.load(name)
        return self.folder / f"{name}.db"

    def per_word(self, name):
        self.db(name)
        return self.loads[name].seconds / json.loads(self.loads[name].output)["words"]

    @cached_property
    def words(self):
        return ladderdb.Database(self.db("insane")).dictionary()

    @cached_property
    def listed(self):
        return textbook.read(LISTS["insane"])

    @cached_property
    def graphs(self):
        return {length: with_igraph.build(self.listed, length) for length in range(4, 9)}

    def pairs(self, count):
        """Seeded pairs of 4 to 8 letters, from each length's largest component."""
        rng = random.Random(0)
        largest = [
            [listed[n] for n in max(graph.connected_components(), key=len)]
            for listed, _, graph in self.graphs.values()
        ]
        return [tuple(rng.sample(largest[n % len(largest)], 2)) for n in range(count)]


def loading(bench):
    bare = bench.folder / "bare.db"

    def floor():
        bare.unlink(missing_ok=True)
        return peer("bare_insert", LISTS["insane"], bare)

    # Under another name, since earlier parts hold the first file open.
    ours, theirs = in_turns(7, lambda: bench.load("again", LISTS["insane"]), floor)
    bench.db("insane")
    bench.loads["insane"] = ours
    [(stored,)] = sqlite3.connect(bare).execute("SELECT count(*) FROM words")
    agree(json.loads(ours.output)["words"], stored)
    at_most("`load`, whole process", ours.seconds, "bare insert", theirs.seconds, 3)
    sizes = bench.db("insane").stat().st_size, bare.stat().st_size
    at_most("`load`, file size", sizes[0], "bare insert", sizes[1], 3, megabytes)


def large_loads(bench):
    rates = bench.per_word("wpolish"), bench.per_word("insane")
    polish = bench.loads["wpolish"]
    stored = f"{span(polish.seconds)}, {megabytes(bench.db('wpolish').stat().st_size)} on disk"
    peak = f"{polish.peak_mb:.0f} MB at peak"
    row("`load` of `wpolish`", stored, "", peak, "at most 600 MB", polish.peak_mb <= 600)
    at_most("`load` of `wpolish`, a word", rates[0], "`wamerican-insane`", rates[1], 1.5)

    # Ten copies that share no pattern, so that the graph is ten times as large too.
    tenfold, lines = bench.folder / "tenfold.txt", Path(LISTS["insane"]).read_text().split()
    tenfold.write_text("".join(f"{word}{x}{x}\n" for x in "abcdefghij" for word in lines))
    large, small = bench.load("tenfold", tenfold), bench.loads["insane"]
    at_most("`load` of ten times the list", large.seconds, "once", small.seconds)
    at_most(
        "the same, peak memory", large.peak_mb * 1e6, "once", small.peak_mb * 1e6, show=megabytes
    )


def editing(bench):
    path = bench.db("wpolish")
    with ladderdb.Database(path) as db:
        words, some = db.dictionary(), ["kot", "lampa", "przekroczyła", "niezapisanymi", "woda"]
        words.add(["xyzzy"])
        edits = [timed(lambda e=e, w=w: e([w])) for w in some for e in (words.remove, words.add)]
    agree({report.changed for _, report in edits}, {1})
    whole = in_turns(
        5, *(lambda e=e: process(LADDERDB, e, "lampa", "--db", path) for e in ("remove", "add"))
    )
    load = bench.loads["wpolish"].seconds
    faster(
        "one word added to or removed from `wpolish`, slowest of 10",
        max(s for s, _ in edits),
        "loading it",
        load,
        100,
    )
    faster("the same, whole process", max(run.seconds for run in whole), "loading it", load, 100)


def fresh(bench):
    def solve(name, *ends):
        return lambda: process(LADDERDB, "solve", *ends, "--db", bench.db(name))

    def script(name, *ends):
        return lambda: peer("textbook", LISTS[name], *ends)

    ends = "black", "white"
    ours, theirs, polish = in_turns(
        21, solve("wamerican", *ends), script("wamerican", *ends), solve("wpolish", *ends)
    )
    agree(len(ours.output.split()), len(theirs.output.split()))
    faster(
        "fresh `solve black white`, `wamerican`",
        ours.seconds,
        "textbook script",
        theirs.seconds,
        1.4,
    )
    at_most("the same on `wpolish`", polish.seconds, "on `wamerican`", ours.seconds, 1.25)
    polish, theirs = in_turns(3, solve("wpolish", *ends), script("wpolish", *ends))
    agree(len(polish.output.split()), len(theirs.output.split()))
    faster("the same on `wpolish`", polish.seconds, "textbook script", theirs.seconds, 40)


def everyday(bench):
    lines = [
        "solve black white --avoid blank --max-steps 12",
        "count black white",
        "neighbors black",
        "lookup black",
        "puzzle hint black white",
        "puzzle verify black blank blink --start black --end blink",
    ]
    where = "--db", bench.db("wamerican")
    theirs, *runs = in_turns(
        21,
        lambda: peer("textbook", LISTS["wamerican"], "black", "white"),
        *(lambda line=line: process(LADDERDB, *line.split(), *where) for line in lines),
    )
    for line, ours in zip(lines, runs, strict=True):
        faster(f"fresh `{line}`", ours.seconds, "textbook script", theirs.seconds, 1.4)


def through_sql(bench):
    alphabets = {n: textbook.alphabet_of(bench.listed, n) for n in bench.graphs}
    ours, theirs = medians(
        bench.pairs(200),
        lambda a, b: bench.words.solve(a, b).words,
        lambda a, b: textbook.solve(bench.listed, alphabets[len(a)], a, b),
    )
    faster("`solve` through SQL, median", ours, "textbook BFS in memory", theirs, 50)

    listed, _, graph = bench.graphs[6]
    first, second = sorted(graph.connected_components(), key=len)[-2:]
    links, frontiers = SqlIndex.links, []
    SqlIndex.links = lambda *arguments: frontiers.append(1) or links(*arguments)
    seconds, count = timed(lambda: bench.words.count(listed[first[0]], listed[second[0]]))
    SqlIndex.links = links
    agree(count, 0)
    queries = f"{len(frontiers)} frontier queries"
    row("two words in different components", span(seconds), "", queries, "none", not frontiers)


def snapshots(bench):
    pairs = bench.pairs(2000)
    networks = {
        length: nx.Graph((listed[a], listed[b]) for a, b in graph.get_edgelist())
        for length, (listed, _, graph) in bench.graphs.items()
    }
    for switch in "10":
        os.environ["LADDERDB_FAST"] = switch
        fast.compiled.cache_clear()
        agree(fast.compiled() is not None, switch == "1")
        # A snapshot keeps the search that it first used.
        solve = bench.words.snapshot(lengths=bench.graphs).solve
        ours, *theirs = medians(
            pairs,
            lambda a, b, solve=solve: solve(a, b).words,
            lambda a, b: with_igraph.solve(bench.graphs[len(a)], a, b),
            lambda a, b: nx.bidirectional_shortest_path(networks[len(a)], a, b),
        )
        best, name = min(zip(theirs, ("igraph", "NetworkX"), strict=True))
        if switch == "1":
            faster("`solve` on a snapshot with `fast`, median", ours, name, best, 3)
        else:
            at_most("the same without `fast`", ours, name, best, 2)
    del os.environ["LADDERDB_FAST"]
    fast.compiled.cache_clear()


def batches(bench):
    path = bench.folder / "pairs.txt"
    path.write_text("".join(f"{a} {b}\n" for a, b in bench.pairs(10_000)))
    fast.compiled()
    runs = in_turns(
        5,
        lambda: process(LADDERDB, "batch", path, "--db", bench.db("insane")),
        lambda: peer("with_igraph", LISTS["insane"], path),
    )
    agree(*([json.loads(line)["steps"] for line in run.output.splitlines()] for run in runs))
    faster(
        "`batch` of 10,000 pairs, whole process",
        runs[0].seconds,
        "igraph script",
        runs[1].seconds,
        3,
    )


def longest(bench):
    ours = process(LADDERDB, "graph", "longest", "--length", 6, "--db", bench.db("insane"))
    theirs, diameter = timed(bench.graphs[6][2].diameter)
    agree(len(ours.output.split()) - 1, diameter)
    faster(
        "`graph longest --length 6`, whole process", ours.seconds, "igraph's `diameter`", theirs, 20
    )


def puzzles(bench):
    bench.load("english", "--builtin=english")
    wishes = "--steps", "4-7", "--count", 365, "--seed", "year", "--json"
    ours = process(LADDERDB, "puzzle", "new", *wishes, "--db", bench.db("english"))
    year = json.loads(ours.output)["puzzles"]
    listed = set(gzip.decompress(word_list("english").read_bytes()).decode().split()[::2])
    alphabet = textbook.alphabet_of(listed, 5)
    theirs, ladders = timed(
        lambda: [textbook.solve(listed, alphabet, it["start"], it["end"]) for it in year]
    )
    agree([it["steps"] + 1 for it in year], list(map(len, ladders)))
    faster(
        "365 puzzles from `english`, whole process",
        ours.seconds,
        "365 textbook BFS runs",
        theirs,
        1,
    )


def postgresql(bench):
    with postgres_server.Server(durable=True) as server:
        url = server.url(server.new_database())
        load = process(LADDERDB, "load", LISTS["insane"], "--db", url)
        with ladderdb.Database(url) as db:
            solvers = (
                lambda a, b, w=w: w.solve(a, b).words for w in (db.dictionary(), bench.words)
            )
            ours, on_sqlite = medians(bench.pairs(500), *solvers)
    at_most("`solve` on PostgreSQL, median", ours, "SQLite", on_sqlite)
    at_most("`load` on PostgreSQL", load.seconds, "SQLite", bench.loads["insane"].seconds)


PARTS = [
    fresh,
    everyday,
    through_sql,
    snapshots,
    batches,
    longest,
    puzzles,
    loading,
    large_loads,
    editing,
    postgresql,
]


if __name__ == "__main__":
    run_parts(PARTS, Bench)
