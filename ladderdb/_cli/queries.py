"""What the everyday commands do: solve, count, neighbors and lookup.

Typer's commands and the short cut both call these, so nothing here imports Typer.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ladderdb._api import answers
from ladderdb._api.answers import Answer
from ladderdb._cli.context import Context
from ladderdb._cli.terminal import interactive, note, styled, word_list
from ladderdb._model.letters import attaches
from ladderdb._model.messages import counted, quoted
from ladderdb._model.rules import Cost, Rules


def solve(
    context: Context,
    rules: Rules,
    start: str,
    end: str,
    *,
    via: Sequence[str] = (),
    cost: Cost = "steps",
    steps: int | None = None,
) -> None:
    words = context.dictionary()
    ladder = words.solve(start, end, rules=rules, via=via, cost=cost, steps=steps)
    context.answer(answers.ladder(words, ladder), show_ladder)


def count(context: Context, rules: Rules, start: str, end: str) -> int:
    answer = answers.count(context.dictionary(), start, end, rules)
    context.answer(answer, _show_count)
    return 0 if answer["count"] else 1


def _show_count(answer: Answer) -> Iterator[str]:
    if interactive() and answer["count"]:
        yield f"{counted(answer['count'], 'ladder')} of {counted(answer['steps'], 'step')}"
    else:
        yield str(answer["count"])


def neighbors(context: Context, rules: Rules, word: str) -> None:
    answer = answers.neighbors(context.dictionary(), word, rules)
    context.answer(answer, lambda it: word_list(it["neighbors"]))


def lookup(context: Context, word: str) -> None:
    words = context.dictionary()
    context.answer(answers.about(words, words.lookup(word)), _show_word)


def _show_word(word: Answer) -> Iterator[str]:
    frequency = "no frequency" if word["frequency"] is None else f"frequency {word['frequency']}"
    facts = [frequency, "hidden"] if word["hidden"] else [frequency]
    facts += [f"tag {tag}" for tag in word["tags"]]
    yield f"{word['word']}: {', '.join(facts)}"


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
    """A ladder as one line: in a pipe, its words with spaces between.

    A terminal gets arrows and each new letter in colour. If any move is not a change, the arrows
    name the moves.
    """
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
    """`word`, with the part that differs from `before` in colour."""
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
