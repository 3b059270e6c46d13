"""`puzzle hint` and `puzzle verify`."""

from typing import Annotated

from typer import Argument, Option

from ladderdb._cli import queries
from ladderdb._cli.context import Context
from ladderdb._cli.options import End, command, new_app
from ladderdb._model.rules import ALL_RULES, Rules

app = new_app()


@command(app, "hint", ALL_RULES)
def hint(
    context: Context,
    rules: Rules,
    current: Annotated[str, Argument(metavar="CURRENT", help="Where the player stands.")],
    end: End,
) -> None:
    """Give the next word from wherever the player stands."""
    queries.hint(context, rules, current, end)


@command(app, "verify", ALL_RULES)
def verify(
    context: Context,
    rules: Rules,
    ladder: Annotated[
        list[str] | None,
        Argument(metavar="WORD...", help="Commas or arrows may part them.", show_default=False),
    ] = None,
    start: Annotated[str | None, Option(metavar="W", help="The word it must begin with.")] = None,
    end: Annotated[str | None, Option(metavar="W", help="The word it must end on.")] = None,
) -> int:
    """Judge a player's ladder. Of the rules, only --move and --avoid bear on it."""
    return queries.verify(context, rules, *ladder or (), start=start, end=end)
