"""What each second implementation gains, as a Markdown table. Stops if any answers disagree.

apt-get install wamerican-insane wpolish
python benchmarks/twins.py [PART]...

A second implementation stays only while it is twice as fast as the first on a job that users do.
Each part does one such job with it, and with it switched off.
"""

import random
import sys
from pathlib import Path
from unittest import mock

import ladderdb
from ladderdb._memory import fast
from ladderdb._memory import index as in_memory

from timing import LADDERDB, LISTS, agree, faster, in_turns, medians, process, run_parts

LENGTHS = range(4, 9)
OFF = "without it"


class Bench:
    def __init__(self, folder):
        self.folder = Path(folder)

    def db(self, name):
        path = self.folder / f"{name}.db"
        if not path.exists():
            process(LADDERDB, "load", LISTS[name], "--db", path)
        return path

    def words_and_pairs(self, count):
        words, rng = ladderdb.Database(self.db("insane")).dictionary(), random.Random(0)
        largest = [words.components(length=n, limit=1)[0] for n in LENGTHS]
        return words, [tuple(rng.sample(largest[n % len(largest)], 2)) for n in range(count)]

    def beside(self, work, switch_off, *arguments):
        """Time a command as it is, and after the Python statement `switch_off`."""

        def run(first):
            script = f"{first}; from ladderdb.__main__ import start; raise SystemExit(start())"
            return process(sys.executable, "-c", script, *arguments)

        on, off = in_turns(3, lambda: run("pass"), lambda: run(switch_off))
        agree(on.output, off.output)
        faster(work, on.seconds, OFF, off.seconds, 2)


def hashed_words(bench):
    switch_off = "from ladderdb._search import index; index.LARGE_LENGTH = 10**9"
    for line in (
        "solve przeczytany przepisanym --move change,anagram",
        "solve przeczytany zapisywanymi --move change,resize",
    ):
        work = f"`hashed_words.py`: `{line}` on `wpolish`"
        bench.beside(work, switch_off, *line.split(), "--db", bench.db("wpolish"))


def batches(bench):
    _, pairs = bench.words_and_pairs(100_000)
    fast.compiled()
    for name, count, switch_off in (
        ("kernel.py", 10_000, "import os; os.environ['LADDERDB_FAST'] = '0'"),
        (
            "QuickSolver",
            100_000,
            "from ladderdb._search import batch; batch.QuickSolver.search = lambda *_: None",
        ),
    ):
        path = bench.folder / "pairs.txt"
        path.write_text("".join(f"{a} {b}\n" for a, b in pairs[:count]), encoding="utf-8")
        work = f"`{name}`: `batch` of {count:,} pairs"
        bench.beside(work, switch_off, "batch", path, "--db", bench.db("insane"))


def adjacency(bench):
    """With no pattern small enough to be spelled out, it holds just what `PatternGraph` does."""
    words, pairs = bench.words_and_pairs(2000)
    for compiled, kind in ((fast.compiled(), "with"), (None, "without")):
        direct = words.snapshot(lengths=LENGTHS)
        with mock.patch.object(in_memory, "CROWD", 1):
            through_patterns = words.snapshot(lengths=LENGTHS)
        solvers = (lambda a, b, it=it: it.solve(a, b).words for it in (direct, through_patterns))
        with mock.patch.object(fast, "compiled", lambda compiled=compiled: compiled):
            ours, theirs = medians(pairs, *solvers)
        faster(f"`Adjacency`: `solve` on a snapshot {kind} `fast`, median", ours, OFF, theirs, 2)


if __name__ == "__main__":
    run_parts([hashed_words, batches, adjacency], Bench)
