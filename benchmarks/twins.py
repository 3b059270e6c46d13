"""What each second implementation gains, as a Markdown table. Stops if any answers disagree.

apt-get install wamerican-insane wpolish
python benchmarks/twins.py [PART]...

A second implementation stays only while it is twice as fast as the first on a job that users do.
Each part does one such job with it, and with it switched off.
"""

import random
import sys
from collections import defaultdict
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import numpy as np

import ladderdb
from ladderdb._games.setting import candidates, solutions
from ladderdb._memory import analysis, fast
from ladderdb._memory.graph import Lists

from timing import (
    LADDERDB,
    LISTS,
    agree,
    at_most,
    faster,
    in_turns,
    megabytes,
    process,
    run_parts,
    timed,
)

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
        return on, off


def hashed_words(bench):
    switch_off = "from ladderdb._search import index; index.LARGE_LENGTH = 10**9"
    for line in (
        "solve przeczytany przepisanym --move change,anagram",
        "solve przeczytany zapisywanymi --move change,resize",
    ):
        work = f"`hashed_words.py`: `{line}` on `wpolish`"
        on, off = bench.beside(work, switch_off, *line.split(), "--db", bench.db("wpolish"))
        at_most("Its memory", on.peak_mb * 1e6, OFF, off.peak_mb * 1e6, show=megabytes)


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


def _puzzles_beside(bench, name, *switches_off):
    """Draw a data set in memory, where the simpler way is at its best."""
    database = ladderdb.Database(bench.folder / "english.db", create=True)
    words = database.dictionary("english", create=True)
    words.load(builtin="english")
    wishes = {"steps": "3-7", "count": 100_000, "uniform": True, "seed": 1}
    ours, puzzles = timed(partial(words.snapshot().puzzles, **wishes))
    with ExitStack() as patches:
        for switch_off in switches_off:
            patches.enter_context(mock.patch.object(*switch_off))
        theirs, same = timed(partial(words.snapshot().puzzles, **wishes))
    agree(puzzles, same)
    faster(f"`{name}`: 100,000 `--uniform` puzzles", ours, OFF, theirs, 2)


def best_ladder(bench):
    def each_alone(solver, board, pairs):
        return ((pair, solutions._shortest_of(solver, pair)) for pair in pairs)

    # A data set knows no unfit words.
    no_unfit = solutions, "unfit", lambda solver: frozenset()
    _puzzles_beside(bench, "_walked_back", (solutions, "in_bulk", each_alone), no_unfit)


def move_graph(bench):
    def as_lists(blocks, kept=None):
        which = np.arange(len(blocks)) if kept is None else np.flatnonzero(kept)
        rows, items = blocks.followed(which)
        return Lists.of_sizes(np.bincount(which[rows], minlength=len(blocks)), items)

    def one_source_at_a_time(moves, sources, bits, through=None):
        # A word that ladders may not go on from gets no cliques. In a data set it is no source.
        members, cliques = as_lists(moves.members), as_lists(moves.cliques, through)
        same = SimpleNamespace(
            words=moves.words, places=members.starts[1:], patterns=cliques, members=members
        )
        levels = defaultdict(lambda: np.zeros(len(moves.words), dtype=np.uint64))
        for source, bit in zip(sources, bits, strict=True):
            distances = analysis._distances(same, np.array([source]))
            for steps in range(distances.max() + 1):
                levels[steps][distances == steps] |= bit
        return iter(levels.values())

    switches_off = ((module, "waves", one_source_at_a_time) for module in (candidates, solutions))
    _puzzles_beside(bench, "MoveGraph", *switches_off)


if __name__ == "__main__":
    run_parts([hashed_words, batches, best_ladder, move_graph], Bench)
