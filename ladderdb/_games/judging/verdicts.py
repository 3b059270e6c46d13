"""The judging of a player's ladder. Start at `verify`."""

from __future__ import annotations

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ladderdb._games.judging.separators import split_ladder
from ladderdb._games.par import par
from ladderdb._model import validation
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.letters import Letters
from ladderdb._model.messages import counted, printable, quoted
from ladderdb._search.index import frequencies
from ladderdb._search.moves import move_between
from ladderdb._search.solver import Solver


@dataclass(frozen=True, kw_only=True)
class Verdict:
    """The judgement on a player's ladder.

    For an invalid one, `position` is its first bad word, from 0, and `reason` is
    `unknown_word`, `avoided`, `no_move`, `wrong_start`, `wrong_end` or `too_short`. A model's reply
    in which no ladder can be found is `unreadable`. `message` says it for people, and `words` is
    the ladder as it was read. For a reply, `marked` says whether that stood in an answer's mark,
    and not in prose.
    """

    valid: bool
    optimal: bool
    steps: int
    shortest_steps: int | None
    position: int | None
    reason: str | None
    message: str
    words: tuple[str, ...] = ()
    marked: bool | None = None


class Fault(NamedTuple):
    """The first thing wrong with a ladder."""

    position: int
    reason: str
    message: str


def verify(solver: Solver, answer: object, start: str | None, end: str | None) -> Verdict:
    """Judge a ladder.

    If `start` or `end` is given, it is a player's answer to that puzzle. Then even a malformed one
    gets a verdict, and not an error.
    """
    letters = solver.index.letters
    first, last = (None if it is None else letters.word(it) for it in (start, end))
    judging = first is not None or last is not None
    typed = _typed_words(answer, letters, forgiving=judging)
    if not typed and not judging:
        raise InvalidInputError("There is no ladder to verify. Give its words, from start to end.")
    # What could never be a word stands as "", which no dictionary lists.
    words = [_word_or_blank(it, letters) if judging else letters.word(it) for it in typed]

    ends = first or "".join(words[:1]), last or "".join(words[-1:])
    shortest = par(solver, *ends) if all(ends) else None
    return judged(solver, words, typed, first, last, shortest)


def judged(
    solver: Solver,
    words: Sequence[str],
    typed: Sequence[str],
    first: str | None,
    last: str | None,
    shortest: int | None,
    listed: Container[str] | None = None,
    marked: bool | None = None,
) -> Verdict:
    """The verdict on a ladder that must run from `first` to `last`, in `shortest` steps at best."""
    steps = max(0, len(words) - 1)
    fault = (
        _wrong_end(solver, words[:1], first, 0, "start")
        or first_fault(solver, words, typed, listed)
        or _wrong_end(solver, words[-1:], last, steps, "end")
        or _too_short(words, first, last)
    )
    beside_par = "which is par" if steps == shortest else f"and par is {shortest}"
    return Verdict(
        valid=fault is None,
        optimal=fault is None and steps == shortest,
        steps=steps,
        shortest_steps=shortest,
        position=fault.position if fault else None,
        reason=fault.reason if fault else None,
        message=fault.message if fault else f"Valid: {counted(steps, 'step')}, {beside_par}.",
        words=tuple(map(printable, typed)),
        marked=marked,
    )


def _typed_words(answer: object, letters: Letters, *, forgiving: bool) -> list[str]:
    parts: Sequence[str]
    if isinstance(answer, str):
        parts = [answer]
    elif not forgiving:
        parts = validation.in_order("verify", answer)
    elif isinstance(answer, Iterable) and not isinstance(answer, set | frozenset):
        parts = [part if isinstance(part, str) else "\0" for part in answer]
    else:
        parts = []
    return [word for part in parts for word in split_ladder(part, letters)]


def _word_or_blank(text: str, letters: Letters) -> str:
    try:
        return letters.word(text)
    except InvalidInputError:
        return ""


def _wrong_end(
    solver: Solver, played: Sequence[str], wanted: str | None, position: int, which: str
) -> Fault | None:
    if wanted is None or wanted in played:
        return None
    [shown] = solver.shown([wanted])
    return Fault(position, f"wrong_{which}", f"The ladder must {which} with {quoted(shown)}.")


def _too_short(words: Sequence[str], first: str | None, last: str | None) -> Fault | None:
    """One word is a ladder only for a puzzle that both starts and ends with it."""
    if len(words) > 1 or first == last == words[0]:
        return None
    return Fault(0, "too_short", "A ladder needs at least two words.")


def first_fault(
    solver: Solver,
    words: Sequence[str],
    typed: Sequence[str] | None = None,
    listed: Container[str] | None = None,
) -> Fault | None:
    """The first word that is not listed, is avoided, or is not one move from the word before.

    `words` are normalized, and messages quote them as `typed`. A caller with many ladders may look
    up all their words at once, and give those that are `listed`.
    """
    if listed is None:
        listed = frequencies(solver.index, words)
    index, avoid, moves = solver.index, solver.word_filter.avoid, solver.rules.moves
    names, split, before = typed or words, index.letters.split, None
    for at, word in enumerate(words):
        letters = split(word)
        if word not in listed:
            index.require(len(letters))
            return Fault(at, "unknown_word", f"{quoted(names[at])} is not in the dictionary.")
        if word in avoid:
            return Fault(at, "avoided", f"{quoted(names[at])} is one of the words to avoid.")
        if before is not None and move_between(before, letters) not in moves:
            kinds = " or ".join(moves)
            message = f"{quoted(names[at])} is not one {kinds} from {quoted(names[at - 1])}."
            return Fault(at, "no_move", message)
        before = letters
    return None
