"""What a puzzle setter asks for, checked."""

from __future__ import annotations

import os
import re
from typing import NamedTuple

from ladderdb._model.checks import whole_number
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import option, quoted


class Request(NamedTuple):
    fewest: int
    most: int
    length: int | None
    count_wanted: int
    seed: str
    start: str | None
    end: str | None
    unique: bool


def step_range(steps: object) -> tuple[int, int]:
    """Read 5, "5", "4-6", (4, 6) or range(4, 7)."""
    bounds: tuple[object, ...] = (steps, steps)
    if isinstance(steps, str) and (m := re.fullmatch(r"([0-9]{1,9})(?:-([0-9]{1,9}))?", steps)):
        bounds = int(m[1]), int(m[2] or m[1])
    elif isinstance(steps, range) and steps.step == 1:
        bounds = steps.start, steps.stop - 1
    elif isinstance(steps, tuple | list) and len(steps) == 2:
        bounds = tuple(steps)
    elif isinstance(steps, str):
        raise InvalidInputError(
            f"{option('steps')} takes a number or a range, as 4-6; not {quoted(steps)}."
        )
    fewest, most = (whole_number("steps", bound, 1) for bound in bounds)
    if fewest > most:
        raise InvalidInputError(
            f"{option('steps', f'{fewest}-{most}')} runs backwards. Put the smaller first."
        )
    return fewest, most


def seed_text(seed: object) -> str:
    """Any seed is taken as its text, so a date gives the puzzle of that day."""
    return os.urandom(6).hex() if seed is None else str(seed)
