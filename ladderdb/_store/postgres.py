"""The PostgreSQL backend, on psycopg 3."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from ladderdb._errors import (
    InvalidInputError,
    LadderDBError,
    NotFoundError,
    StorageError,
    printable,
)
from ladderdb._store.backend import VERSION_TABLE, Backend, Driver

try:
    import psycopg
    from psycopg.conninfo import conninfo_to_dict
except ImportError:
    raise InvalidInputError(
        "PostgreSQL needs the extra `postgres`. In ladderdb's folder, run: "
        "pip install '.[postgres]'"
    ) from None

if TYPE_CHECKING:
    from sqlalchemy import Connection, Table

_WRITER_LOCK = 0x4C414444  # "LADD"
_TABLES = "ladderdb_words, ladderdb_patterns, ladderdb_lengths, ladderdb_hidden"
_OUR_TABLES = "relname LIKE 'ladderdb\\_%' AND relkind = 'r' AND pg_table_is_visible(oid)"

# By SQLSTATE, or by its class.
_CURES = {
    "25006": "This server is a standby or read-only. Send writes to the primary.",
    "40001": "The standby cancelled it to catch up. Try again, or set hot_standby_feedback.",
    "42501": "Use a role with that privilege.",
    "53": "Nothing was changed. Give the server more room, and try again.",
    "XX": "It may be damaged: run `ladderdb db check`, or restore a dump.",
}


class PostgreSQL(Backend):
    name = "postgresql"
    sqlalchemy_url = "postgresql+psycopg://"
    # Under the default level, each statement of a search could see a different dictionary.
    begin_read = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"

    # OFFSET 0 keeps one index lookup a word, whatever the planner believes of the table.
    words_in = """unnest(string_to_array(?, chr(10))) AS batch (word), LATERAL (
        SELECT * FROM ladderdb_words
        WHERE dictionary_id = ? AND length = ? AND word = batch.word OFFSET 0) AS w WHERE true"""
    crowded_neighbors = """SELECT string_agg(p.members, chr(10)) FROM ladderdb_patterns AS p
        WHERE p.dictionary_id = w.dictionary_id AND p.length = w.length
        AND p.pattern = ANY(ARRAY(SELECT json_array_elements_text(w.patterns::json)))"""

    def __init__(self, address: str) -> None:
        """`address` is the URL after its `://`."""
        address, self._secrets = _without_passwords(address)
        self._url = f"postgresql://{address}"
        self.label = printable(self._url)

    def exists(self) -> bool:
        return True

    def connect(self, *, write: bool = False, create: bool = False) -> Driver:
        try:
            given = conninfo_to_dict(self._url)
        except (psycopg.Error, UnicodeError) as error:
            raise InvalidInputError(
                f"{self.label} is not a valid URL: {printable(str(error).strip())}. "
                "The form is postgresql://USER:PASSWORD@HOST:PORT/NAME."
            ) from None
        settings: dict[str, Any] = {
            "connect_timeout": 10,
            "fallback_application_name": "ladderdb",
            **given,
            **self._secrets,
            "client_encoding": "utf8",
        }
        driver = psycopg.connect(**settings, autocommit=True)
        # Compiling a plan takes longer than any of our statements.
        driver.execute("SET jit = off")
        if write:
            # A writer must see what the one it waited for has committed.
            driver.isolation_level = psycopg.IsolationLevel.READ_COMMITTED
            driver.autocommit = False
        return driver

    def statement(self, sql: str) -> str:
        return sql.replace("?", "%s")

    def batch(self, words: Collection[str]) -> str:
        # psycopg converts a list item by item, which costs more than the query itself.
        return "\n".join(words)

    def revision(self, driver: Driver) -> str | None:
        # Not to_regclass(), whose cached "no" can outlast the wait for another creator.
        tables = {
            row[0] for row in driver.execute(f"SELECT relname FROM pg_class WHERE {_OUR_TABLES}")
        }
        if VERSION_TABLE in tables:
            row = driver.execute(f"SELECT version_num FROM {VERSION_TABLE}").fetchone()
            return row and str(row[0])
        if (encoding := driver.execute("SHOW server_encoding").fetchone()[0]) != "UTF8":
            raise StorageError(
                f"{self.label} is encoded in {encoding}, which cannot hold every language. "
                "Use a database made with `createdb --encoding UTF8 --template template0`."
            )
        return None

    def try_lock(self, driver: Driver) -> bool:
        lock = f"SELECT pg_try_advisory_xact_lock({_WRITER_LOCK})"
        return bool(driver.execute(lock).fetchone()[0])

    def insert_many(
        self, connection: Connection, table: Table, columns: dict[str, Iterable[Any]]
    ) -> None:
        driver: Any = connection.connection.driver_connection
        with driver.cursor().copy(f"COPY {table.name} ({', '.join(columns)}) FROM STDIN") as copy:
            for row in zip(*columns.values(), strict=False):
                copy.write_row(row)

    def after_bulk_load(self, driver: Driver) -> None:
        # Until then the planner takes a new dictionary for an empty one.
        driver.execute(f"ANALYZE {_TABLES}")

    def is_lost_connection(self, error: Exception) -> bool:
        return isinstance(error, psycopg.OperationalError)

    def describe(self, driver: Driver) -> tuple[str, int]:
        version, size = driver.execute(
            "SELECT current_setting('server_version'), sum(pg_total_relation_size(oid)) "
            f"FROM pg_class WHERE {_OUR_TABLES}"
        ).fetchone()
        return version.split()[0], int(size)

    def damage(self, driver: Driver) -> list[str]:
        """The server checks each page as it is read, and our own check reads them all."""
        invalid = driver.execute(
            "SELECT indexrelid::regclass::text FROM pg_index WHERE NOT indisvalid "
            f"AND indrelid IN (SELECT oid FROM pg_class WHERE {_OUR_TABLES})"
        )
        return [f"the index {row[0]} is invalid" for row in invalid]

    def vacuum(self, driver: Any) -> bool:
        driver.autocommit = True
        # Not FULL, which would block every query while it runs.
        driver.execute(f"VACUUM (ANALYZE) {_TABLES}")
        return True

    def explain(self, error: BaseException) -> LadderDBError | None:
        if not isinstance(error, psycopg.Error):
            return None
        said = printable(" ".join((error.diag.message_primary or str(error)).split()))
        state = error.sqlstate or ""
        if re.search(r'database ".*" does not exist', said):
            return NotFoundError(
                f"There is no database at {self.label}. Check its name, or make it with `createdb`."
            )
        cure = _CURES.get(state) or _CURES.get(state[:2])
        cure = cure or "Check the URL, the password and that the server is up, then try again."
        return StorageError(f"Cannot use {self.label}: {said.rstrip('.')}. {cure}")


def _without_passwords(address: str) -> tuple[str, dict[str, str]]:
    """Take the passwords out, so that no error of the driver's can quote them."""
    secrets = {}
    while found := re.search(r"(?<=[?&])((?:ssl)?password)=([^&]*)&?", address):
        secrets[found[1]] = unquote(found[2])
        address = (address[: found.start()] + address[found.end() :]).rstrip("?&")
    # Up to the last @, for a password with an unquoted @ or /, unless that @ is in a parameter.
    if found := re.match(r"([^:/@]*):(?!\d+/[^@]*\?\w+=)(.*?)@(?=[^@]*(?:\?\w+=.*)?$)", address):
        secrets["password"] = unquote(found[2])
        address = f"{found[1]}@{address[found.end() :]}"
    return address, secrets
