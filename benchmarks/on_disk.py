"""ladderdb beside peers that also keep the graph on disk, as a Markdown table.

apt-get install wamerican-insane postgresql postgresql-15-pgrouting
pip install -e '.[benchmarks]'
python benchmarks/on_disk.py [PART]...

Each peer has the edges of each length already stored and indexed, and is asked only for the steps.
It stops if any answers disagree.
"""

import random
import sqlite3
import sys
from pathlib import Path

sys.path.append(f"{Path(__file__).parent}/../tests")

import ladybug
import psycopg

import ladderdb

import postgres_server
from timing import LADDERDB, LISTS, faster, medians, process, run_parts

LENGTHS = range(4, 9)
# Ladybug takes no greater bound unless it is configured to.
MOST_STEPS = 30


class Bench:
    def __init__(self, folder):
        self.folder = Path(folder)
        process(LADDERDB, "load", LISTS["insane"], "--db", self.folder / "words.db")
        self.words = ladderdb.Database(self.folder / "words.db").dictionary()
        with sqlite3.connect(self.folder / "words.db") as stored:
            view = "SELECT word, neighbor FROM ladderdb_neighbor_view WHERE length(word) = ?"
            self.edges = {n: stored.execute(view, [n]).fetchall() for n in LENGTHS}
        rng = random.Random(0)
        largest = [self.words.components(length=n, limit=1)[0] for n in LENGTHS]
        drawn = (tuple(rng.sample(largest[n % len(largest)], 2)) for n in range(200))
        self.pairs = [it for it in drawn if self.words.solve(*it).steps <= MOST_STEPS][:40]

    def beside(self, engine, words, peer, steps, target=12):
        ours, theirs = medians(
            self.pairs, lambda a, b: words.solve(a, b).moves, lambda a, b: range(steps(a, b))
        )
        faster(f"`solve` on {engine}, median", ours, peer, theirs, target)


def recursive_cte(bench):
    """SQLite walks breadth-first, and stops at the first row that reaches the end."""
    edges = sqlite3.connect(bench.folder / "edges.db")
    edges.execute("CREATE TABLE edges (a TEXT, b TEXT, PRIMARY KEY (a, b)) WITHOUT ROWID")
    with edges:
        for length in LENGTHS:
            edges.executemany("INSERT INTO edges VALUES (?, ?)", bench.edges[length])
    walk = """
        WITH RECURSIVE walk (word, steps) AS (
            VALUES (?, 0) UNION SELECT b, steps + 1 FROM walk JOIN edges ON a = word
        )
        SELECT steps FROM walk WHERE word = ? LIMIT 1
    """
    bench.beside(
        "SQLite",
        bench.words,
        "a recursive CTE",
        lambda *ends: edges.execute(walk, ends).fetchone()[0],
    )


def in_ladybug(bench):
    graph = ladybug.Connection(ladybug.Database(str(bench.folder / "graph.lbug")))
    for length, edges in bench.edges.items():
        nodes, links = bench.folder / "nodes.csv", bench.folder / "links.csv"
        nodes.write_text("".join(f"{word}\n" for word in dict(edges)), encoding="utf-8")
        links.write_text("".join(f"{a},{b}\n" for a, b in edges), encoding="utf-8")
        graph.execute(f"CREATE NODE TABLE Word{length} (word STRING PRIMARY KEY)")
        graph.execute(f"CREATE REL TABLE Step{length} (FROM Word{length} TO Word{length})")
        # Or the word "null" would be read as a missing value.
        options = "(header=false, auto_detect=false, null_strings=['?'])"
        graph.execute(f"COPY Word{length} FROM '{nodes}' {options}")
        graph.execute(f"COPY Step{length} FROM '{links}' {options}")

    def steps(start, end):
        word, step = f"Word{len(start)}", f"Step{len(start)}"
        path = (
            f"(:{word} {{word: $a}})-[p:{step}* SHORTEST 1..{MOST_STEPS}]->(:{word} {{word: $b}})"
        )
        return graph.execute(f"MATCH {path} RETURN length(p)", {"a": start, "b": end}).get_next()[0]

    bench.beside("SQLite", bench.words, f"Ladybug {ladybug.__version__}", steps)


def pgrouting(bench):
    with postgres_server.Server(durable=True) as server:
        url = server.url(server.new_database())
        process(LADDERDB, "load", LISTS["insane"], "--db", url)
        with psycopg.connect(url, autocommit=True) as sql, ladderdb.Database(url) as db:
            sql.execute("CREATE EXTENSION pgrouting CASCADE")
            numbers = {}
            for length, edges in bench.edges.items():
                numbers.update((word, at) for at, word in enumerate(dict(edges), 1))
                sql.execute(f"CREATE TABLE edges{length} (id serial, source int, target int)")
                copying = f"COPY edges{length} (source, target) FROM STDIN"
                with sql.cursor().copy(copying) as copy:
                    for a, b in edges:
                        if a < b:
                            copy.write_row((numbers[a], numbers[b]))
            sql.execute("ANALYZE")

            def steps(start, end):
                edges = f"SELECT id, source, target, 1 AS cost FROM edges{len(start)}"
                search = "SELECT count(*) - 1 FROM pgr_bdDijkstra(%s, %s::int, %s::int, false)"
                return sql.execute(search, [edges, numbers[start], numbers[end]]).fetchone()[0]

            [(version,)] = sql.execute("SELECT pgr_version()")
            bench.beside("PostgreSQL", db.dictionary(), f"pgRouting {version}", steps)


if __name__ == "__main__":
    run_parts([recursive_cte, in_ladybug, pgrouting], Bench)
