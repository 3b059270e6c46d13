"""This code beside release 1.1, as a Markdown table. Stops if any answers disagree.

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
from timing import LISTS, ROOT, agree, at_most, faster, in_turns, process, row, run_parts

RELEASE = "0e2a835"
THEN = "release 1.1"


class Bench:
    """Runs a command with each version of the code, each on a database that it loaded itself."""

    def __init__(self, folder):
        self.folder = Path(folder)
        self.versions = {"now": ROOT, "then": self.folder / "release"}
        archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(self.versions["then"])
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
    at_most("fresh `solve black white`, `wamerican`", now.seconds, THEN, then.seconds, 1.15)


def loading(bench):
    now, then = bench.both(3, "polish", "load", LISTS["wpolish"], "--json", anew=True)
    agree(*(json.loads(run.output)["words"] for run in (now, then)))
    faster("`load` of `wpolish`", now.seconds, THEN, then.seconds, 1.25)
    row("Its memory", f"{now.peak_mb:.0f} MB", "", "", "under 400 MB", now.peak_mb < 400)


def postgresql(bench):
    with postgres_server.Server(durable=True) as server:
        urls = {version: server.url(server.new_database()) for version in bench.versions}
        for version, url in urls.items():
            bench.run(version, "load", LISTS["insane"], "--db", url)
        with ladderdb.Database(urls["now"]) as db:
            largest = [db.dictionary().components(length=n, limit=1)[0] for n in range(4, 9)]
        rng, pairs = random.Random(0), bench.folder / "pairs.txt"
        drawn = (rng.sample(largest[n % len(largest)], 2) for n in range(300))
        pairs.write_text("".join(f"{a} {b}\n" for a, b in drawn), encoding="utf-8")

        def solving(version, url):
            script = Path(__file__).with_name("each_solve.py")
            run = process(sys.executable, script, bench.versions[version], url, pairs)
            answer = json.loads(run.output)
            run.seconds, run.output = statistics.median(answer["seconds"]), answer["ladders"]
            return run

        def compare(where, reached):
            now, then = in_turns(
                5, *(lambda it=it: solving(it, reached(urls[it])) for it in bench.versions)
            )
            agree(now.output, then.output)
            faster(f"`solve` on PostgreSQL {where}, median", now.seconds, THEN, then.seconds, 1)

        compare("by a local socket", str)
        with Relay(server, delay=0.001) as relay:
            compare("with each reply 1 ms late", relay.url)


if __name__ == "__main__":
    run_parts([fresh, loading, postgresql], Bench)
