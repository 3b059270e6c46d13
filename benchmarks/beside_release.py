"""This code beside release 1.2, as a Markdown table. Stops if any answers disagree.

apt-get install wamerican wamerican-insane wpolish postgresql
python benchmarks/beside_release.py [PART]...

The release's code is taken from git, so this needs a clone.
"""

import io
import json
import random
import statistics
import subprocess
import sys
import tarfile
from compileall import compile_dir
from pathlib import Path

sys.path.append(f"{Path(__file__).parent}/../tests")

import ladderdb

import postgres_server
from relay import Relay
from timing import LISTS, ROOT, agree, at_most, in_turns, process, row, run_parts

RELEASE = "8f72d43"
THEN = "release 1.2"


class Bench:
    """Runs a command with each version of the code, each on a database that it loaded itself."""

    def __init__(self, folder):
        self.folder = Path(folder)
        self.versions = {"now": ROOT, "then": self.folder / "release"}
        archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(self.versions["then"])
        # Alembic loads the installed version's plugin by name, and the release has none.
        plugin = self.versions["then"] / "ladderdb" / "_store" / "autogenerate.py"
        plugin.write_text("def setup(plugin): pass\n", encoding="utf-8")
        compile_dir(self.versions["then"], quiet=1)

    def run(self, version, *arguments):
        first_in_path = f"import sys; sys.path.insert(0, {str(self.versions[version])!r})"
        script = f"{first_in_path}; from ladderdb.__main__ import start; sys.exit(start())"
        return process(sys.executable, "-c", script, *arguments)

    def both(self, rounds, db, *arguments, anew=False):
        def run(version):
            path = self.folder / f"{db}-{version}.db"
            if anew:
                path.unlink(missing_ok=True)
            return self.run(version, *arguments, "--db", path)

        return in_turns(rounds, lambda: run("now"), lambda: run("then"))


def fresh(bench):
    bench.both(1, "english", "load", LISTS["wamerican"])
    now, then = bench.both(41, "english", "solve", "black", "white")
    agree(now.output, then.output)
    at_most("fresh `solve black white`, `wamerican`", now.seconds, THEN, then.seconds, 1.1)


def loading(bench):
    now, then = bench.both(3, "polish", "load", LISTS["wpolish"], "--json", anew=True)
    agree(*(json.loads(run.output)["words"] for run in (now, then)))
    no_slower("`load` of `wpolish`", now, then)


def backups(bench):
    def each(*arguments):
        def run(version):
            copy, db = (bench.folder / f"{name}-{version}.db" for name in ("copy", "polish"))
            return bench.run(version, "db", *arguments, copy, "--db", db)

        return in_turns(3, lambda: run("now"), lambda: run("then"))

    if not (bench.folder / "polish-now.db").exists():
        bench.both(1, "polish", "load", LISTS["wpolish"])
    no_slower("`db backup` of `wpolish`", *each("backup", "--force"))
    no_slower("`db restore` of `wpolish`", *each("restore", "--yes"))


def no_slower(work, now, then):
    at_most(work, now.seconds, THEN, then.seconds, 1)
    row("Its memory", f"{now.peak_mb:.0f} MB", "", "", "under 400 MB", now.peak_mb < 400)


def solver(bench, locations):
    """Load each version's database, and give what times the same pairs on one of them."""
    for version, location in locations.items():
        bench.run(version, "load", LISTS["insane"], "--db", location)
    with ladderdb.Database(locations["now"]) as db:
        largest = [db.dictionary().components(length=n, limit=1)[0] for n in range(4, 9)]
    rng, pairs = random.Random(0), bench.folder / "pairs.txt"
    drawn = (rng.sample(largest[n % len(largest)], 2) for n in range(300))
    pairs.write_text("".join(f"{a} {b}\n" for a, b in drawn), encoding="utf-8")

    def solving(version, location, *how):
        script = Path(__file__).with_name("each_solve.py")
        run = process(sys.executable, script, bench.versions[version], location, pairs, *how)
        answer = json.loads(run.output)
        run.seconds, run.output = statistics.median(answer["seconds"]), answer["ladders"]
        return run

    return solving


def sqlite(bench):
    paths = {version: bench.folder / f"insane-{version}.db" for version in bench.versions}
    solving = solver(bench, paths)
    now, then, anew = in_turns(
        5,
        lambda: solving("now", paths["now"]),
        lambda: solving("then", paths["then"]),
        lambda: solving("now", f"sqlite:///{paths['now']}", "session"),
    )
    agree(now.output, then.output, anew.output)
    at_most("`solve` on SQLite, median", now.seconds, THEN, then.seconds, 1.1)
    at_most("With a new `Database(session)` each time", anew.seconds, "one kept", now.seconds, 1.5)


def postgresql(bench):
    with postgres_server.Server(durable=True) as server:
        urls = {version: server.url(server.new_database()) for version in bench.versions}
        solving = solver(bench, urls)

        def compare(where, reached):
            now, then = in_turns(
                5, *(lambda it=it: solving(it, reached(urls[it])) for it in bench.versions)
            )
            agree(now.output, then.output)
            at_most(f"`solve` on PostgreSQL {where}, median", now.seconds, THEN, then.seconds, 1.1)

        compare("by a local socket", str)
        with Relay(server, delay=0.001) as relay:
            compare("with each reply 1 ms late", relay.url)


if __name__ == "__main__":
    run_parts([fresh, sqlite, loading, backups, postgresql], Bench)
