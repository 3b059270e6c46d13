"""What tests share, other than fixtures."""

import itertools
import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
import typer

from ladderdb._cli.app import app

ROOT = Path(__file__).parents[1]
LADDERDB = [sys.executable, "-m", "ladderdb"]
unix_only = pytest.mark.skipif(os.name == "nt", reason="Windows has no such signal, file or call")


def need(found, reason):
    """Skip for want of a program, unless LADDERDB_NO_SKIP says that it must be there."""
    if not found:
        (pytest.fail if os.environ.get("LADDERDB_NO_SKIP") else pytest.skip)(reason)
    return found


def outside_data(name):
    """Other people's files, which may not be copied into the project."""
    path = ROOT.parent / "shared" / "data" / name
    if not path.exists():
        pytest.skip(f"the outside data file {name} is not beside the checkout")
    return path


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def lines(self):
        return self.out.splitlines()


def spawn(*arguments, **options):
    """Run ladderdb as a process of its own."""
    done = subprocess.run(
        [*LADDERDB, *map(str, arguments)], capture_output=True, encoding="utf-8", **options
    )
    return Result(done.returncode, done.stdout, done.stderr)


def commands():
    """Each command's name, and its flags."""

    def walk(group, prefix):
        for name, command in group.commands.items():
            if hasattr(command, "commands"):
                yield from walk(command, f"{name} ")
            else:
                flags = (flag for it in command.params for flag in (*it.opts, *it.secondary_opts))
                yield prefix + name, sorted(flag for flag in flags if flag.startswith("-"))

    return dict(walk(typer.main.get_command(app), ""))


def maker(db):
    """What loads a dictionary, the first one being `default`. A string is split at its spaces."""
    names = itertools.chain(["default"], map("words{}".format, itertools.count(2)))

    def make(words, **options):
        dictionary = db.dictionary(next(names), create=True)
        dictionary.load(words.split() if isinstance(words, str) else words, **options)
        return dictionary

    return make
