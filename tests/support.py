"""What tests share, other than fixtures."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LADDERDB = [sys.executable, "-m", "ladderdb"]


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
