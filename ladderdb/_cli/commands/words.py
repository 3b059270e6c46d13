"""Looking words up."""

from typing import Annotated

from typer import Argument

from ladderdb._api import answers
from ladderdb._cli import everyday
from ladderdb._cli.context import Context
from ladderdb._cli.options import Limit, OneWord, command, new_app
from ladderdb._cli.terminal import word_list
from ladderdb._model.rules import ALL_RULES, WORD_RULES, Rules

app = new_app()


@command(app, "neighbors", ALL_RULES)
def neighbors(context: Context, rules: Rules, word: OneWord) -> None:
    """List the words one move away."""
    everyday.neighbors(context, rules, word)


@command(app, "lookup")
def lookup(context: Context, word: OneWord) -> None:
    """Show a word's frequency, hidden mark and tags."""
    everyday.lookup(context, word)


@command(app, "match", WORD_RULES)
def match(
    context: Context,
    rules: Rules,
    pattern: Annotated[str, Argument(metavar="PATTERN", help="? is any letter, [abc] a choice.")],
    limit: Limit = 0,
) -> None:
    """List the words that fit a pattern, such as 'c[ao]?d'."""
    answer = answers.match(context.dictionary(), pattern, rules, limit)
    context.answer(answer, lambda it: word_list(it["words"], truncated=it["truncated"]))
