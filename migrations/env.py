"""Connects Alembic to a ladderdb database, whether ladderdb or the `alembic` command runs it."""

from contextlib import closing

from alembic import context
from alembic.util import CommandError
from sqlalchemy import Connection

from ladderdb._model.errors import LadderDBError
from ladderdb._store.backend import TABLES, VERSION_TABLE
from ladderdb._store.locations import connections_to
from ladderdb._store.schema import metadata
from ladderdb._store.store import Store


def is_ours(name: str | None, kind: str, parents: object) -> bool:
    return kind != "table" or name in TABLES


def run(connection: Connection) -> None:
    context.configure(
        connection=connection,
        target_metadata=metadata,
        version_table=VERSION_TABLE,
        include_name=is_ours,
        render_as_batch=True,
        transactional_ddl=True,
    )
    context.run_migrations()


def has_destination() -> bool:
    try:
        return context.get_revision_argument() is not None
    except KeyError:
        return False


def run_from_the_command_line() -> None:
    if context.is_offline_mode():
        raise CommandError("ladderdb's migrations need a connection. Leave out --sql.")
    named = context.get_x_argument(as_dictionary=True).get("db")
    try:
        store = Store(connections_to(named or context.config.get_main_option("sqlalchemy.url")))
        with closing(store):
            # A command that only looks, such as `check`, must not create a mistyped path.
            if store.backend.exists() or not has_destination():
                revision = store.revision()
                store.require_known(revision)
                if revision is None and not has_destination():
                    raise store.empty()
            with store.write(migrating=True) as connection:
                run(connection)
    except LadderDBError as error:
        raise CommandError(str(error)) from None


if "connection" in context.config.attributes:
    run(context.config.attributes["connection"])
else:
    run_from_the_command_line()
