"""The word lists that ship in the package."""

from __future__ import annotations

from pathlib import Path

_DATA = Path(__file__).resolve().parents[1] / "_data"


def clues() -> dict[str, str]:
    """A clue for each short word of `english` that children know. `___` is a gap to fill."""
    lines = (_DATA / "english-clues.tsv").read_text(encoding="utf-8").splitlines()
    return dict(line.split("\t") for line in lines)
