"""How a ladder is shown to a person."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ladderdb._api import answers
from ladderdb._cli.terminal import interactive, note, styled
from ladderdb._model.letters import attaches
from ladderdb._model.messages import counted, quoted


def show_ladder(ladder: answers.Answer) -> Iterator[str]:
    for word in ladder["unlisted"]:
        note(f"Note: {quoted(word)} is not in the dictionary.")
    yield one_line(ladder["words"], ladder["moves"])
    if interactive():
        counts = [counted(ladder["steps"], "step"), counted(len(ladder["words"]), "word")]
        if ladder["cost"] != ladder["steps"]:
            counts.append(f"cost {ladder['cost']}")
        yield styled(", ".join(counts), "faint")


def one_line(words: Sequence[str], moves: Sequence[str] = ()) -> str:
    """For people, with each new letter marked, and the moves named if any is not a change."""
    if not interactive():
        return " ".join(words)
    named = any(move != "change" for move in moves)
    line = words[0]
    for at in range(1, len(words)):
        arrow = f" ─{moves[at - 1]}→ " if named else " → "
        line += styled(arrow, "faint") + _marked(words[at - 1], words[at])
    return line


def _shared(a: str, b: str) -> int:
    """How many characters two texts begin with in common."""
    unlike = (at for at, (x, y) in enumerate(zip(a, b, strict=False)) if x != y)
    return next(unlike, min(len(a), len(b)))


def _marked(before: str, word: str) -> str:
    first = _shared(before, word)
    last = len(word) - _shared(before[first:][::-1], word[first:][::-1])
    # A letter and its marks must not be styled apart.
    if any(attaches(text[first]) for text in (before, word) if first < len(text)) and first:
        first -= 1
    while 0 < first < len(word) and attaches(word[first]):
        first -= 1
    while last < len(word) and attaches(word[last]):
        last += 1
    return word[:first] + styled(word[first:last], "mark") + word[last:]
