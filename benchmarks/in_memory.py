"""Snapshots and batches beside NetworKit, as a Markdown table. Stops if any answers disagree.

apt-get install wamerican-insane
pip install -e '.[benchmarks]'
python benchmarks/in_memory.py [PART]...
"""

import json
import os
import random
import sys
from functools import cached_property
from pathlib import Path

sys.path.append(f"{Path(__file__).parent}/peers")

import textbook
import with_networkit

import ladderdb
from ladderdb._memory import fast

import hard_lists
from timing import LADDERDB, LISTS, agree, at_most, faster, in_turns, medians, process, run_parts

LENGTHS = range(4, 9)


class Bench:
    def __init__(self, folder):
        self.folder = Path(folder)
        self.path = self.folder / "insane.db"
        process(LADDERDB, "load", LISTS["insane"], "--db", self.path)
        self.database = ladderdb.Database(self.path)
        self.words = self.database.dictionary()
        self.listed = textbook.read(LISTS["insane"])

    @cached_property
    def graphs(self):
        return {length: with_networkit.build(self.listed, length) for length in LENGTHS}

    def networkit(self, start, end):
        """Something as long as the ladder, which is what `medians` compares."""
        return range(with_networkit.steps(self.graphs[len(start)], start, end) + 1)


def pairs_of(words, count, rules=None):
    """Seeded pairs of 4 to 8 letters, from each length's largest component."""
    rng = random.Random(0)
    largest = [words.components(length=n, limit=1, rules=rules)[0] for n in LENGTHS]
    return [tuple(rng.sample(largest[n % len(largest)], 2)) for n in range(count)]


def snapshots(bench):
    pairs = pairs_of(bench.words, 5000)
    for switch in "10":
        os.environ["LADDERDB_FAST"] = switch
        fast.compiled.cache_clear()
        agree(fast.compiled() is not None, switch == "1")
        # A snapshot keeps the search that it first used.
        solve = bench.words.snapshot(lengths=LENGTHS).solve
        ours, theirs = medians(pairs, lambda a, b, solve=solve: solve(a, b).words, bench.networkit)
        if switch == "1":
            faster("`solve` on a snapshot with `fast`, median", ours, "NetworKit", theirs, 1.5)
        else:
            at_most("the same without `fast`", ours, "NetworKit", theirs)
    del os.environ["LADDERDB_FAST"]
    fast.compiled.cache_clear()


def with_rules(bench):
    """The plain dictionary holds just the words that the rules leave, so the searches are alike."""
    counts = hard_lists.with_frequencies(sorted(w for w in bench.listed if len(w) in LENGTHS))
    ruled = bench.database.dictionary("ruled", create=True)
    ruled.load(counts)
    ruled.hide(random.Random(0).sample(sorted(counts), 1000))
    rules = ladderdb.Rules(top=len(counts) * 9 // 10)
    plain = bench.database.dictionary("plain", create=True)
    plain.load([word for n in LENGTHS for word in ruled.match("?" * n, rules=rules)])
    pairs, ruled, plain = pairs_of(ruled, 5000, rules), ruled.snapshot(), plain.snapshot()
    ours, without = medians(
        pairs,
        lambda a, b: ruled.solve(a, b, rules=rules).words,
        lambda a, b: plain.solve(a, b).words,
    )
    work = "`solve` on a snapshot with frequencies, hidden words and `top`"
    at_most(work, ours, "without them", without, 1.5)


def batches(bench):
    path = bench.folder / "pairs.txt"
    path.write_text("".join(f"{a} {b}\n" for a, b in pairs_of(bench.words, 100_000)))
    fast.compiled()
    script = Path(with_networkit.__file__)
    ours, theirs = runs = in_turns(
        3,
        lambda: process(LADDERDB, "batch", path, "--db", bench.path, "--dict", "default"),
        lambda: process(sys.executable, script, LISTS["insane"], path),
    )
    agree(*([json.loads(line)["steps"] for line in run.output.splitlines()] for run in runs))
    work = "`batch` of 100,000 pairs, whole process"
    faster(work, ours.seconds, "NetworKit script", theirs.seconds, 5)


if __name__ == "__main__":
    run_parts([snapshots, with_rules, batches], Bench)
