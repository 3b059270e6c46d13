"""What choosing puzzles costs, as a Markdown table.

python benchmarks/puzzles.py [PART]...
"""

import json
from functools import partial

from beside_release import THEN, Bench

import ladderdb

import hard_lists
from timing import (
    LADDERDB,
    agree,
    at_most,
    in_turns,
    process,
    row,
    run_parts,
    span,
    timed,
)

MOST_MB = 250


def solutions(run):
    return [it["solution"] for it in json.loads(run.output)["puzzles"]]


def uniform(folder):
    db = ["--db", folder / "english.db"]
    process(LADDERDB, "load", "--builtin", "english", *db)
    wishes = ["--uniform", "--steps", "3-7", "--count", 100_000, "--seed", 1, "--json"]

    def draw():
        return process(LADDERDB, "puzzle", "new", *wishes, *db)

    drawn = solutions(draw())
    (folder / "pairs.txt").write_text("".join(f"{it[0]} {it[-1]}\n" for it in drawn))
    ours, batch = in_turns(3, draw, lambda: process(LADDERDB, "batch", folder / "pairs.txt", *db))
    agree(drawn, [json.loads(line)["words"] for line in batch.output.splitlines()])
    work = "100,000 `--uniform` puzzles of par 3 to 7 from `english`"
    at_most(work, ours.seconds, "`batch` on those pairs", batch.seconds, 4)


def export(folder):
    db = ["--db", folder / "english.db"]
    process(LADDERDB, "load", "--builtin", "english", *db)
    wishes = ["--uniform", "--steps", "3-7", "--count", 100_000, "--seed", 1, "--json"]
    make = partial(process, LADDERDB, "puzzle", "new", *wishes, *db)
    (folder / "set.json").write_text(make().output, encoding="utf-8")
    formats = ("json", "jsonl", "csv", "site")
    command = partial(process, LADDERDB, "puzzle", "export", folder / "set.json", *db)
    exports = (partial(command, "--format", it, "-o", folder / it) for it in formats)
    making, *runs = in_turns(3, make, *exports)
    for name, run in zip(formats, runs, strict=True):
        work = f"Exporting 100,000 puzzles as `{name}`"
        at_most(work, run.seconds, "making them", making.seconds, 2)
        memory = f"{run.peak_mb:.0f} MB"
        row(f"{work}, peak memory", memory, "", "", f"under {MOST_MB} MB", run.peak_mb < MOST_MB)


def beside_release(folder):
    """Each export but the first writes over the one before, which the guard must look at."""
    bench = Bench(folder)
    bench.both(1, "english", "load", "--builtin", "english")

    def compare(work, now, then):
        at_most(work, now.seconds, THEN, then.seconds, 1.1)
        at_most(f"{work}, peak memory", now.peak_mb, THEN, then.peak_mb, 1.1, "{:.0f} MB".format)

    wishes = ["--uniform", "--steps", "3-7", "--count", 100_000, "--seed", 1, "--json"]
    now, then = bench.both(3, "english", "puzzle", "new", *wishes)
    compare("Making 100,000 puzzles", now, then)
    (folder / "set.json").write_text(then.output, encoding="utf-8")

    def export(version, format):
        db, output = folder / f"english-{version}.db", folder / f"{format}-{version}"
        arguments = folder / "set.json", "--format", format, "-o", output, "--db", db
        return bench.run(version, "puzzle", "export", *arguments)

    for format in ("json", "jsonl", "csv", "site"):
        runs = in_turns(3, partial(export, "now", format), partial(export, "then", format))
        compare(f"Exporting them as `{format}`", *runs)


def few_words(folder):
    """Once every pair has been used, a day must not cost more for having many days before it."""
    words = ladderdb.Database(folder / "few.db", create=True).dictionary(create=True)
    words.add(f"{first}{vowel}t" for first in "bchp" for vowel in "aio")

    def plan(days):
        schedule = partial(words.schedule, first="2027-01-01", days=days, steps=2, seed=1)
        return min(timed(schedule)[0] for _ in range(5))

    at_most("A schedule of 3,650 days from twelve words", plan(3650), "365 days", plan(365), 12)


def dense_lists(folder):
    hard_lists.write(folder)
    for name, steps in (("chinese-letters", 1), ("chinese-pairs", 4), ("dna", "3-9")):
        for ending, kind in (("txt", ""), ("tsv", " with frequencies")):
            db = ["--db", folder / f"{name}-{ending}.db"]
            process(LADDERDB, "load", folder / f"{name}.{ending}", *db)
            runs = [
                process(LADDERDB, "puzzle", *wishes.split(), "--steps", steps, *db)
                for wishes in (
                    "new --count 100",
                    "new --count 100 --uniform",
                    "new --date 2027-01-01",
                    "schedule --first 2027-01-01 --days 50",
                )
            ]
            peak, slowest = max(it.peak_mb for it in runs), max(it.seconds for it in runs)
            work = f"Puzzles from `{name}`{kind}, the dearest of four kinds"
            row(work, span(slowest), "", f"{peak:.0f} MB", f"under {MOST_MB} MB", peak < MOST_MB)


if __name__ == "__main__":
    run_parts([uniform, export, beside_release, few_words, dense_lists])
