"""The memory and time of queries on the densest and the largest lists, as a Markdown table.

apt-get install wpolish
python benchmarks/costs.py [PART]...
"""

import json
from functools import cache
from pathlib import Path

import hard_lists
from timing import LADDERDB, LISTS, at_most, in_turns, process, row, run_parts, span

MOST_MB = 250
ALL_MOVES = "--move change,resize,anagram"

# START and END stand for two words of the list.
QUERIES = [
    "solve START END",
    "solve START END --steps STEPS",
    "solve START END --cost rarity",
    f"solve START END {ALL_MOVES}",
    "solve-all START END",
    "count START END",
    "neighbors START",
    "match PATTERN",
    "graph distances START",
    f"graph distances START {ALL_MOVES}",
    "graph components",
    "graph isolated",
    "graph hubs",
    "graph longest",
    "graph bridges START END",
    "graph export -o FOLDER/graph.txt",
    "batch FOLDER/pairs.txt",
]


class Bench:
    def __init__(self, folder):
        self.folder = Path(folder)
        hard_lists.write(folder)
        self.db = cache(self._load)

    def _load(self, name):
        path = self.folder / f"{name}.db"
        source = LISTS.get(name, self.folder / f"{name}.tsv")
        digits = ["--allow", "0123456789"] if name == "numbers" else []
        process(LADDERDB, "load", source, "--db", path, *digits)
        return path

    def run(self, name, command):
        words = [word.replace("FOLDER", str(self.folder)) for word in command.split()]
        return process(LADDERDB, *words, "--db", self.db(name))

    def report(self, name, command):
        run = self.run(name, command)
        work, peak = f"`{command.replace('FOLDER/', '')}`, {name}", f"{run.peak_mb:.0f} MB at peak"
        row(work, span(run.seconds), "", peak, f"under {MOST_MB} MB", run.peak_mb < MOST_MB)

    def every_query(self, name, start, end, *more):
        (self.folder / "pairs.txt").write_text(f"{start} {end}\n" * 200, encoding="utf-8")
        steps = json.loads(self.run(name, f"solve {start} {end} --json").output)["steps"]
        filled = {"START": start, "END": end, "STEPS": steps + 2, "PATTERN": "?" * len(start)}
        for command in (*QUERIES, *more):
            self.report(name, " ".join(str(filled.get(word, word)) for word in command.split()))


def chinese_letters(bench):
    start, *_, end = hard_lists.chinese_letters()
    bench.every_query("chinese-letters", start, end, "solve START END --steps 1000")


def chinese_pairs(bench):
    largest = bench.run("chinese-pairs", "graph components --limit 1").output.split()
    bench.every_query("chinese-pairs", largest[-1], largest[-500], "solve START END --steps 30")


def dna(bench):
    more = "solve START END --cost alphabet", "solve START END --steps 30"
    bench.every_query("dna", "a" * 9, "t" * 9, *more)


def small_jobs(bench):
    exact, count = in_turns(
        3,
        lambda: bench.run("numbers", "solve 00000 99999 --steps 6"),
        lambda: bench.run("numbers", "count 00000 99999"),
    )
    at_most("`solve 00000 99999 --steps 6`, numbers", exact.seconds, "`count`", count.seconds, 4)
    for command in (
        f"solve kot dom --steps 8 {ALL_MOVES}",
        "match nieprzeczyta??",
        "graph components --limit 1",
        "neighbors nieprzeczytany --move anagram",
        "solve przeczytany przepisanym --move change,anagram",
        "solve przeczytany zapisywanymi --move change,resize",
    ):
        bench.report("wpolish", command)


if __name__ == "__main__":
    run_parts([chinese_letters, chinese_pairs, dna, small_jobs], Bench)
