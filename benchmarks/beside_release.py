"""This code beside release 1.0, as a Markdown table. Stops if any answers disagree.

apt-get install wamerican wpolish
python benchmarks/beside_release.py [PART]...

The release's code is taken from git, so this needs a clone. `puzzles` uses Knuth's five-letter
words if SGB_WORDS is the path of his sgb-words.txt, and else those of `wamerican`.
"""

import io
import json
import os
import re
import subprocess
import sys
import tarfile
from compileall import compile_dir
from pathlib import Path

from timing import LISTS, ROOT, agree, at_most, faster, in_turns, process, run_parts

RELEASE = "ceba5d4"
THEN = "release 1.0"


class Bench:
    """Runs a command with each version of the code, each on a database that it loaded itself."""

    def __init__(self, folder):
        self.folder = Path(folder)
        archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(self.folder / "release")
        compile_dir(self.folder / "release", quiet=1)

    def both(self, rounds, db, *arguments):
        def run(code):
            first_in_path = f"import sys; sys.path.insert(0, {str(code)!r})"
            script = f"{first_in_path}; from ladderdb.__main__ import start; sys.exit(start())"
            path = self.folder / f"{db}-{'now' if code == ROOT else 'then'}.db"
            return process(sys.executable, "-c", script, *arguments, "--db", path)

        return in_turns(rounds, lambda: run(ROOT), lambda: run(self.folder / "release"))


def fresh(bench):
    bench.both(1, "english", "load", LISTS["wamerican"])
    now, then = bench.both(41, "english", "solve", "black", "white")
    agree(now.output, then.output)
    at_most("fresh `solve black white`, `wamerican`", now.seconds, THEN, then.seconds)


def other_moves(bench):
    now, then = bench.both(1, "polish", "load", LISTS["wpolish"])
    at_most("`load` of `wpolish`", now.seconds, THEN, then.seconds)
    for line in (
        "neighbors nieprzeczytany --move anagram",
        "solve przeczytany przepisanym --move change,anagram",
        "solve przeczytany zapisywanymi --move change,resize",
    ):
        now, then = bench.both(5, "polish", *line.split())
        agree(now.output, then.output)
        faster(f"fresh `{line}`", now.seconds, THEN, then.seconds, 3)


def puzzles(bench):
    source, name = os.environ.get("SGB_WORDS"), "Knuth's list"
    if source is None:
        words = re.findall(r"(?m)^[a-z]{5}$", Path(LISTS["wamerican"]).read_text(encoding="utf-8"))
        source, name = bench.folder / "five.txt", "the five-letter words of `wamerican`"
        source.write_text("\n".join(words))
    bench.both(1, "five", "load", source)
    wishes = "--steps", 6, "--count", 20_000, "--seed", 1, "--json"
    now, then = runs = bench.both(1, "five", "puzzle", "new", *wishes)
    each = (json.loads(run.output)["puzzles"] for run in runs)
    agree(*([(it["solution"], it["count"]) for it in found] for found in each))
    faster(f"20,000 puzzles of par 6 from {name}", now.seconds, THEN, then.seconds, 10)


if __name__ == "__main__":
    run_parts([fresh, other_moves, puzzles], Bench)
