"""Kill writers at random moments, and see that the old state or the new one is left, whole.

    python scripts/kill_test.py [--postgres] [--kills 100] [--words 100000] [--seed 1]

Each victim is the real command, which also reports when it takes the write lock, starts to commit
and is done. Half the kills are aimed between the first two reports and half between the last two,
since a kill at any moment of the process would mostly land in Python's start-up.
"""

import argparse
import dataclasses
import hashlib
import io
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import ladderdb
from ladderdb._store.locations import connections_to
from ladderdb._store.store import REVISIONS, Store

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "tests"))

from postgres_server import Server  # noqa: E402

VICTIM = """
import contextlib, os, sys
from ladderdb._cli.main import main
from ladderdb._store.store import Store

@contextlib.contextmanager
def reporting(store, locked=Store.locked, **options):
    with locked(store, **options) as connection:
        os.write(1, b"locked\\n")
        yield connection
        os.write(1, b"committing\\n")
    os.write(1, b"done\\n")

Store.locked = reporting
sys.stdout = open(os.devnull, "w")
sys.exit(main())
"""
REPORTS = ("locked", "committing", "done")
COLUMNS = ("kills", "while writing", "while committing", "afterwards", "old", "new", "FAILED")
# A little past the end, so that the last moments of a slower run are hit too.
OVERSHOOT = 1.1


class Files:
    """Named SQLite databases."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def create(self, name: str) -> str:
        return str(self.folder / f"{name}.db")

    @contextmanager
    def copy_of(self, name: str) -> Iterator[str]:
        with tempfile.TemporaryDirectory(dir=self.folder) as folder:
            yield shutil.copy(self.create(name), folder)


class Databases:
    """The same on a PostgreSQL server."""

    def __init__(self, server: Server) -> None:
        self.server = server

    def create(self, name: str) -> str:
        self.server.sql(f"CREATE DATABASE {name}")
        return self.server.url(name)

    @contextmanager
    def copy_of(self, name: str) -> Iterator[str]:
        self.server.sql(f"CREATE DATABASE victim TEMPLATE {name}")
        yield self.server.url("victim")
        self.server.sql("DROP DATABASE victim WITH (FORCE)")


def prepare(places: Files | Databases, folder: Path, size: int, chance: random.Random) -> dict:
    """Make the databases to start from, and give each operation's database and command."""

    def some_words() -> dict[str, int]:
        words: dict[str, int] = {}
        while len(words) < size:
            word = "".join(chance.choices("abcdefghijkl", k=chance.randint(4, 8)))
            words[word] = chance.randint(1, 10**6)
        return words

    words = some_words()
    for name in ("newest", "oldest"):
        with ladderdb.Database(location := places.create(name), create=True) as db:
            db.dictionary("default", create=True).load(words)
    alembic = [sys.executable, "-m", "alembic", "-x", f"db={location}"]
    subprocess.run([*alembic, "downgrade", REVISIONS[0]], cwd=ROOT, check=True)
    other = folder / "other.tsv"
    other.write_text("".join(f"{word}\t{count}\n" for word, count in some_words().items()))
    sample = chance.sample(sorted(words), 20)
    with ladderdb.Database(places.create("merged"), create=True) as db:
        for source in (words, other):
            db.dictionary("default", create=True).load(source)
        db.backup(backup := folder / "backup.db")
    return {
        "load": ("newest", ["load", other]),
        "replace": ("newest", ["load", "--replace", other]),
        "add": ("newest", ["add", *(f"z{word[1:]}" for word in sample)]),
        "remove": ("newest", ["remove", *sample]),
        "undo": ("merged", ["undo"]),
        "prune": ("merged", ["db", "prune", "--keep", "0"]),
        "migrate": ("oldest", ["db", "migrate"]),
        "restore": ("newest", ["db", "restore", "--yes", backup]),
    }


def state(location: str) -> tuple:
    """The schema as it was left, the words and the history. Fails unless `db check` passes."""
    with closing(Store(connections_to(location))) as store, store.transaction() as reader:
        schema = store.backend.revision(reader.driver), store.backend.layout(reader.driver)
    # This is also the rerun of a killed migration.
    ladderdb.migrate(location)
    with ladderdb.Database(location) as db:
        if problems := db.check().problems:
            raise ladderdb.StorageError(problems[0])
        db.dictionary("default").export(text := io.StringIO(), format="json")
        changes = [
            dataclasses.replace(change, time="")
            for change in db.dictionary("default").history().changes
        ]
        # The dead writer must not be holding the lock.
        db.dictionary("default").hide(["abc"])
    return schema, hashlib.sha256(text.getvalue().encode()).hexdigest(), changes


def start(command: list, location: str) -> subprocess.Popen:
    victim = [sys.executable, "-c", VICTIM, *command, "--db", location]
    return subprocess.Popen(victim, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)


def rehearse(command: list, location: str) -> list[float]:
    """Run undisturbed, and give the seconds spent writing and committing."""
    with start(command, location) as process:
        times = [time.perf_counter() for _ in process.stdout]
    if process.returncode or len(times) != len(REPORTS):
        sys.exit(f"`ladderdb {command[0]}` failed without being killed.")
    return [times[1] - times[0], times[2] - times[1]]


def kill(command: list, location: str, phase: int, delay: float) -> int:
    """Kill `delay` seconds into a phase, and give the phase that the victim had reached."""
    with start(command, location) as process:
        for report in REPORTS[: phase + 1]:
            if process.stdout.readline().strip() != report:
                sys.exit(f"`ladderdb {command[0]}` failed without being killed.")
        time.sleep(delay)
        process.kill()
        return phase + len(process.stdout.readlines())


def trials(
    places: Files | Databases, origin: str, command: list, kills: int, chance: random.Random
) -> Counter[str]:
    with places.copy_of(origin) as location:
        old = state(location)
    with places.copy_of(origin) as location:
        seconds = rehearse(command, location)
        new = state(location)
    assert old != new
    tally = Counter(kills=kills)
    for trial in range(kills):
        with places.copy_of(origin) as location, closing(Store(connections_to(location))) as other:
            if trial % 4 >= 2:
                # SQLite recovers differently while another process has the file open.
                other.revision()
            phase = trial % 2
            reached = kill(command, location, phase, chance.uniform(0, seconds[phase] * OVERSHOOT))
            tally[COLUMNS[1 + reached]] += 1
            try:
                left = state(location)
            except ladderdb.LadderDBError as error:
                left = error
            # A write that had not begun to commit must be gone, and a finished one must stand.
            if left in ([old], [old, new], [new])[reached]:
                tally["old" if left == old else "new"] += 1
            else:
                tally["FAILED"] += 1
                print(f"Killed {COLUMNS[1 + reached]}, {command[0]} left {left}", file=sys.stderr)
    return tally


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--postgres", action="store_true", help="on a temporary server")
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--words", type=int, default=100_000, help="in each list")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    chance, total = random.Random(options.seed), Counter[str]()

    def show(name: str, tally: Counter[str]) -> None:
        print(f"{name:<8}", *(f"{tally[it]:>{len(it)}}" for it in COLUMNS), sep="  ", flush=True)

    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        places = Databases(stack.enter_context(Server())) if options.postgres else Files(folder)
        operations = prepare(places, folder, options.words, chance)
        print(" " * 8, *COLUMNS, sep="  ")
        for number, (name, (origin, command)) in enumerate(operations.items()):
            share = len(range(number, options.kills, len(operations)))
            show(name, tally := trials(places, origin, command, share, chance))
            total += tally
        show("all", total)
    return 1 if total["FAILED"] else 0


if __name__ == "__main__":
    sys.exit(main())
