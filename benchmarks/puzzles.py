"""What choosing puzzles costs, as a Markdown table. Stops if a seed's puzzles have changed.

apt-get install wamerican
python benchmarks/puzzles.py [PART]...

`release` compares with the code of release 1.0, which it takes from the history, and so needs a
clone. It uses Knuth's five-letter words if SGB_WORDS is the path of his sgb-words.txt, and else
those of `wamerican`.
"""

import io
import json
import os
import re
import subprocess
import sys
import tarfile
from pathlib import Path

import hard_lists
from timing import (
    LADDERDB,
    LISTS,
    ROOT,
    agree,
    at_most,
    faster,
    in_turns,
    process,
    row,
    run_parts,
    span,
)

RELEASE = "ceba5d4"
MOST_MB = 250


def released_command(folder):
    archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, capture_output=True, check=True)
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder)
    first_in_path = f"import sys; sys.path.insert(0, {str(folder)!r})"
    return sys.executable, "-c", f"{first_in_path}; from ladderdb.__main__ import start; start()"


def solutions(run):
    return [(it["solution"], it["count"]) for it in json.loads(run.output)["puzzles"]]


def release(folder):
    source, name = os.environ.get("SGB_WORDS"), "Knuth's list"
    if source is None:
        words = re.findall(r"(?m)^[a-z]{5}$", Path(LISTS["wamerican"]).read_text(encoding="utf-8"))
        source, name = folder / "five.txt", "the five-letter words of `wamerican`"
        source.write_text("\n".join(words))
    wishes = ["puzzle", "new", "--steps", 6, "--count", 20_000, "--seed", 1, "--json"]
    runs = []
    for command, db in (([LADDERDB], "now.db"), (released_command(folder / "release"), "then.db")):
        process(*command, "load", source, "--db", folder / db)
        runs.append(process(*command, *wishes, "--db", folder / db))
    now, then = runs
    agree(solutions(now), solutions(then))
    faster(f"20,000 puzzles of par 6 from {name}", now.seconds, "release 1.0", then.seconds, 10)


def uniform(folder):
    db = ["--db", folder / "english.db"]
    process(LADDERDB, "load", "--builtin", "english", *db)
    wishes = ["--uniform", "--steps", "3-7", "--count", 100_000, "--seed", 1, "--json"]

    def draw():
        return process(LADDERDB, "puzzle", "new", *wishes, *db)

    drawn = [solution for solution, _ in solutions(draw())]
    (folder / "pairs.txt").write_text("".join(f"{it[0]} {it[-1]}\n" for it in drawn))
    ours, batch = in_turns(3, draw, lambda: process(LADDERDB, "batch", folder / "pairs.txt", *db))
    agree(drawn, [json.loads(line)["words"] for line in batch.output.splitlines()])
    work = "100,000 `--uniform` puzzles of par 3 to 7 from `english`"
    at_most(work, ours.seconds, "`batch` on those pairs", batch.seconds, 4)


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
    run_parts([release, uniform, dense_lists])
