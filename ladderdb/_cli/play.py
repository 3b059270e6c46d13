"""What `puzzle hint` and `puzzle verify` do, for Typer's commands and for the short cut."""

from __future__ import annotations

from collections.abc import Iterator

from ladderdb._api import answers
from ladderdb._api.answers import Answer
from ladderdb._cli.context import Context
from ladderdb._cli.terminal import interactive, note
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import counted
from ladderdb._model.rules import Rules


def hint(context: Context, rules: Rules, current: str, end: str) -> None:
    words = context.dictionary()
    context.answer(answers.about(words, words.hint(current, end, rules=rules)), _show_hint)


def _show_hint(answer: Answer) -> Iterator[str]:
    if answer["next"] is None:
        note("That is the end already.")
    elif interactive():
        yield f"Try {answer['next']}. The end is {counted(answer['steps_left'], 'step')} from you."
    else:
        yield answer["next"]


def verify(
    context: Context,
    rules: Rules,
    *ladder: str,
    start: str | None = None,
    end: str | None = None,
    reply: str | None = None,
) -> int:
    if ladder and reply is not None:
        raise InvalidInputError("--reply takes the whole reply as one argument. Put it in quotes.")
    words, answer = context.dictionary(), ladder if reply is None else reply
    verdict = words.verify(answer, start=start, end=end, reply=reply is not None, rules=rules)
    where = "" if verdict.position is None else f"Invalid at word {verdict.position + 1}: "
    context.answer(answers.about(words, verdict), lambda _: [where + verdict.message])
    return 0 if verdict.valid else 1
