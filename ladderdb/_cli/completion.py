"""What the Tab key offers in a shell. Completing a name never changes a database."""

from collections.abc import Callable, Sequence

import typer

from ladderdb._api.catalog import BUILTIN, DEFAULT, named
from ladderdb._api.database import unopened
from ladderdb._model.errors import LadderDBError


def _tags_by_dictionary(context: typer.Context) -> dict[str, list[str]]:
    """Of the database that has been typed so far. One that cannot be read has none to offer."""
    try:
        location = context.params.get("db")
        with unopened(location, None, readonly=True, cache_mb=0, one_shot=True) as database:
            return {it.name: list(it.tags) for it in database.dictionaries()}
    except LadderDBError:
        return {}


def dictionaries(context: typer.Context) -> list[str]:
    return list(_tags_by_dictionary(context))


def tags(context: typer.Context) -> list[str]:
    known = _tags_by_dictionary(context)
    try:
        name = named(context.params.get("dict")) or (DEFAULT if DEFAULT in known else BUILTIN)
    except LadderDBError:
        return []
    return known.get(name, [])


def among(choices: Sequence[str]) -> Callable[[], Sequence[str]]:
    return lambda: choices
