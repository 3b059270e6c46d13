"""What merges, edits, the history and backups cost, as a Markdown table.

apt-get install wamerican-insane wpolish postgresql
python benchmarks/writes.py [PART]...
"""

import json
import random
import shutil
import statistics
import sys
from pathlib import Path
from unittest import mock

sys.path.append(f"{Path(__file__).parent}/../tests")

import ladderdb
from ladderdb._store import bulk, incremental
from ladderdb._store.writer import Journal

import hard_lists
import postgres_server
from timing import (
    LADDERDB,
    LISTS,
    agree,
    at_most,
    faster,
    in_turns,
    medians,
    megabytes,
    process,
    row,
    run_parts,
    span,
    timed,
)


def ladderdb_json(*arguments):
    run = process(LADDERDB, *arguments, "--json")
    return run.seconds, json.loads(run.output)


def merging(folder):
    rng = random.Random(0)
    words = Path(LISTS["wpolish"]).read_text().lower().split()
    new = set(rng.sample(sorted(set(words)), 50_000))
    (folder / "old.txt").write_text("\n".join(word for word in words if word not in new))
    (folder / "new.txt").write_text("\n".join(sorted(new)))
    del words
    where = "--db", folder / "polish.db"
    load, _ = ladderdb_json("load", folder / "old.txt", *where)
    merge, merged = ladderdb_json("load", folder / "new.txt", *where)
    undo, undone = ladderdb_json("undo", *where)
    agree(merged["added"], undone["removed"])
    at_most("Merging 50,000 new words into `wpolish`", merge, "loading it", load, 0.25)
    at_most("Undoing that merge", undo, "the merge", merge, 2)


def single_edits(folder):
    """What the word-by-word edit gains over `bulk.change`, which could do its work."""

    def in_bulk(edit, new, gone):
        bulk.change(edit._writer, edit._length, new, gone)

    with ladderdb.Database(folder / "single.db", create=True) as db:
        words = db.dictionary(create=True)
        words.load(LISTS["insane"])
        rng = random.Random(0)
        some = [it for length in range(5, 11) for it in rng.sample(words.match("?" * length), 4)]

        def edit(word):
            return timed(lambda: (words.remove([word]), words.add([word])))[0] / 2

        def edit_in_bulk(word):
            with mock.patch.object(incremental.FewWords, "change", in_bulk):
                return edit(word)

        times = zip(*((edit(word), edit_in_bulk(word)) for word in some), strict=True)
        ours, theirs = map(statistics.median, times)
    faster("Adding or removing one word, median", ours, "in the way of a merge", theirs, 2)


def moving(folder):
    process(LADDERDB, "load", LISTS["wpolish"], "--db", folder / "all.db")
    with postgres_server.Server(durable=True) as server:
        there = "--db", server.url(server.new_database())
        for work, command in (
            ("`db restore` of `wpolish` to PostgreSQL", ["restore", "--yes", folder / "all.db"]),
            ("`db backup` of it from PostgreSQL", ["backup", folder / "back.db"]),
        ):
            run = process(LADDERDB, "db", *command, *there)
            took = f"{span(run.seconds)}, {run.peak_mb:.0f} MB at peak"
            row(work, took, target="under 400 MB", met=run.peak_mb < 400)


def crowded_edits(folder):
    words = hard_lists.chinese_pairs()
    random.Random(0).shuffle(words)
    (folder / "chinese.txt").write_text("\n".join(words[160:]))
    process(LADDERDB, "load", folder / "chinese.txt", "--db", folder / "chinese.db")

    def adding(count):
        copy = shutil.copy(folder / "chinese.db", folder / "copy.db")
        return process(LADDERDB, "add", *words[:count], "--db", copy)

    fewer, more = in_turns(5, lambda: adding(140), lambda: adding(160))
    at_most("Adding 140 to 60,000 two-letter Chinese words", fewer.seconds, "160", more.seconds)


def history(folder):
    def load(name):
        (folder / name).unlink(missing_ok=True)
        with ladderdb.Database(folder / name, create=True) as db:
            return timed(lambda: db.dictionary(create=True).load(LISTS["insane"]))[0]

    def load_unrecorded():
        silent = dict.fromkeys(
            ("start_from_empty", "touch", "finish_length", "record"), lambda *_: None
        )
        with mock.patch.multiple(Journal, **silent):
            return load("bare.db")

    # The difference is smaller than the machine's noise, which the quickest run has least of.
    rounds = [(load("kept.db"), load_unrecorded()) for _ in range(15)]
    kept, bare = map(min, zip(*rounds, strict=True))
    at_most("A first load", kept, "with no history kept", bare, 1.1)
    sizes = [(folder / name).stat().st_size for name in ("kept.db", "bare.db")]
    at_most("Its file", sizes[0], "with no history kept", sizes[1], 1.1, megabytes)

    with ladderdb.Database(folder / "kept.db") as one, ladderdb.Database(folder / "bare.db") as two:
        edited, fresh = one.dictionary(), two.dictionary()
        words = fresh.components(length=5, limit=1)[0]
        rng = random.Random(0)
        for _ in range(100):
            edited.tag("some", rng.sample(words, 200))
            edited.undo()
        pairs = [rng.sample(words, 2) for _ in range(1000)]
        ours, theirs = medians(
            pairs, lambda a, b: edited.solve(a, b).words, lambda a, b: fresh.solve(a, b).words
        )
    at_most("`solve` after 200 changes, median", ours, "with no history", theirs)


if __name__ == "__main__":
    run_parts([merging, single_edits, crowded_edits, history, moving])
