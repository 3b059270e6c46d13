"""The everyday commands run without Typer, and nobody can tell."""

import random
import subprocess
import sys

import pytest

from ladderdb._cli import short_cut
from ladderdb._model.messages import flag_for
from ladderdb._model.rules import RULES

COMMANDS = {
    "solve": 2,
    "count": 2,
    "neighbors": 1,
    "lookup": 1,
    "puzzle hint": 2,
    "puzzle verify": 3,
}
WORDS = ["cat", "COT", "cog", "dog", "cats", "emu", "cat,cot", ""]
GOOD = {
    "--unlisted": ["both", "none"],
    "--move": ["resize", "change,anagram"],
    "--avoid": ["cot", "bat,bag"],
    "--top": ["3", "09"],
    "--min-frequency": ["2.5", "10", ".5", "3."],
    "--within": ["kids"],
    "--max-steps": ["0", "4"],
    "--timeout": ["60"],
    "--dict": ["default", "other"],
    "--start": ["cat"],
}
BAD = ["", "-1", "0", "nan", "x", "1.5", "--json", "٣", "+9", "1_0", "1e1"]
LOOSE = [
    "--json",
    "--include-hidden",
    "--json=1",
    "--",
    "-",
    "->",
    "--to",
    "-h",
    "--via=cot",
    "--top",
]


def random_line(rng):
    name = rng.choice(list(COMMANDS))
    parts = [[rng.choice(WORDS)] for _ in range(COMMANDS[name] + rng.choice([0] * 10 + [-1, 1]))]
    for _ in range(rng.randrange(4)):
        flag = rng.choice(list(GOOD))
        value = rng.choice(GOOD[flag] if rng.random() < 0.85 else BAD)
        parts.append(rng.choice([[flag, value], [f"{flag}={value}"]]))
    parts += [[rng.choice(LOOSE[:2] * 5 + LOOSE)] for _ in range(rng.randrange(2))]
    rng.shuffle(parts)
    return [*name.split(), *(argument for part in parts for argument in part)]


@pytest.fixture
def words(run, monkeypatch):
    monkeypatch.setenv("LADDERDB_DB", "words.db")
    run("load - --tag kids", stdin=b"cat 9\ncot 3\ncog 2\ndog 8\nbat 20\nbag 7\nbog 5\ncats 1\n")
    run("hide cog")


def test_every_rule_is_tried():
    assert set(map(flag_for, RULES)) <= {*GOOD, *LOOSE}


def test_whatever_it_takes_gives_what_typer_would(run, words, monkeypatch):
    rng = random.Random(0)
    lines = [line for line in (random_line(rng) for _ in range(300)) if short_cut.recognized(line)]
    quick = [run("", *line) for line in lines]
    monkeypatch.setattr(short_cut, "recognized", lambda _: None)
    for line, result in zip(lines, quick, strict=True):
        assert run("", *line) == result, line
    assert len(lines) > 120
    assert {result.code for result in quick} >= {0, 1, 2, 3}


def test_declaring_the_other_commands_does_not_import_numpy():
    script = "import sys, ladderdb._cli.app; sys.exit('numpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)
