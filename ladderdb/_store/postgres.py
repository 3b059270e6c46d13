"""The PostgreSQL backend, on psycopg 3.

A pooler such as PgBouncer may lend each transaction another connection to the server. So every
setting and lock here ends with its transaction.
"""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Generator, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from itertools import repeat
from typing import TYPE_CHECKING, Any, ClassVar
from urllib.parse import quote, unquote, urlencode

from ladderdb._model.errors import InvalidInputError, LadderDBError, NotFoundError, StorageError
from ladderdb._model.messages import printable
from ladderdb._store.backend import (
    ROWS_PER_BATCH,
    TABLES,
    VERSION_TABLE,
    VIEWS,
    Backend,
    Driver,
    Wait,
)
from ladderdb._store.statements import Statement

try:
    import psycopg
    from psycopg import pq, sql
    from psycopg.conninfo import conninfo_to_dict
    from psycopg.rows import tuple_row
except ImportError:
    raise InvalidInputError(
        "PostgreSQL needs the extra `postgres`. In ladderdb's folder, run: "
        "pip install '.[postgres]'"
    ) from None

if TYPE_CHECKING:
    from sqlalchemy import URL, Connection, Table

_WRITER_LOCK = 0x4C414444  # "LADD"
# ANALYZE samples a whole table, which takes longer than writing this many rows does.
_ROWS_WORTH_ANALYZING = 1000
_CONNECT_SECONDS = 10
_CANCEL_SECONDS = 1
_SETTINGS = {
    # Compiling a plan takes longer than any of our statements.
    "jit": "off",
    # With fewer, frequencies would come back rounded.
    "extra_float_digits": "3",
    "client_encoding": "UTF8",
}
_SET_OURS = "; ".join(f"SET LOCAL {name} = '{value}'" for name, value in _SETTINGS.items())
# An interrupted statement goes back to here.
_READING = "SAVEPOINT ladderdb_reading"
_UNDO = "ROLLBACK TO ladderdb; RELEASE ladderdb"
_OUR_TABLES = f"relname IN {TABLES!r} AND relkind = 'r' AND pg_table_is_visible(oid)"
_BESIDE_OURS = f"relnamespace IN (SELECT relnamespace FROM pg_class WHERE {_OUR_TABLES})"
# The server silently leaves out of `search_path` each schema that the role may not use.
_FORBIDDEN_SCHEMAS = f"""
    SELECT quote_ident(nspname), quote_ident(current_user)
    FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
    WHERE relname = '{VERSION_TABLE}' AND NOT has_schema_privilege(relnamespace, 'USAGE')
        AND lower(nspname) IN (
            SELECT lower(replace(btrim(named, ' "'), '$user', current_user))
            FROM unnest(string_to_array(current_setting('search_path'), ',')) AS named)
"""
# How the names of libpq's parameters end if their values must never be shown.
_SECRETS = ("password", "secret", "_key")

# By SQLSTATE, or by its beginning.
_CURES = {
    "25006": "This server or connection is read-only. Send writes to the primary.",
    "25P02": "An earlier statement of your transaction failed. Roll it back first.",
    "2BP01": "Nothing was changed. Drop the application's views on ladderdb's, and try again.",
    "40": "Run the whole transaction again. On a standby, set hot_standby_feedback.",
    "42501": "Use a role with that privilege.",
    "53": "Nothing was changed. Give the server more room, and try again.",
    "55P03": "Another session holds a lock. Try again when it is done.",
    "57014": "The server cancelled it. Check statement_timeout, and try again.",
    "57P0": "The server is stopping or starting. Try again when it is up.",
}
# A missing table or column, and broken data or a broken index.
_DAMAGE = ("42P01", "42703", "XX001", "XX002")


class PostgreSQL(Backend):
    name = "postgresql"
    is_remote = True
    sqlalchemy_settings: ClassVar = {"url": "postgresql+psycopg://", "use_native_hstore": False}
    plain: ClassVar = {
        "row_factory": tuple_row,
        "cursor_factory": psycopg.Cursor,
        "server_cursor_factory": psycopg.ServerCursor,
        # A prepared statement would stay behind.
        "prepare_threshold": None,
    }

    def __init__(self, address: str, *, is_own: bool = True) -> None:
        """`address` is the URL after its `://`."""
        self.is_own = is_own
        address, self._secrets = _without_passwords(address) if is_own else (address, {})
        self._url = f"postgresql://{address}"
        self.label = printable(self._url)

    def connect(self) -> Driver:
        try:
            given = conninfo_to_dict(self._url)
        except (psycopg.Error, UnicodeError) as error:
            raise InvalidInputError(
                f"{self.label} is not a valid URL: {printable(str(error).strip())}. "
                "The form is postgresql://USER@HOST:PORT/NAME."
            ) from None
        settings: dict[str, Any] = {
            "connect_timeout": os.environ.get("PGCONNECT_TIMEOUT") or _CONNECT_SECONDS,
            "fallback_application_name": "ladderdb",
            **given,
            **self._secrets,
            "client_encoding": "utf8",
        }
        driver = psycopg.connect(**settings, autocommit=True)
        if _is_pooled(driver):
            # A prepared statement would stay behind on a connection that others get next.
            driver.prepare_threshold = None
        return driver

    def arrive(self, driver: Any) -> None:
        # The pool's listeners may have set something, such as `search_path`.
        if self.in_transaction(driver):
            driver.commit()

    def is_lost(self, driver: Any) -> bool:
        return bool(driver.broken)

    def in_transaction(self, driver: Any) -> bool:
        return bool(driver.pgconn.transaction_status != pq.TransactionStatus.IDLE)

    def autocommits(self, driver: Any) -> bool:
        return driver.autocommit and not self.in_transaction(driver)

    def attributes(self, driver: Driver, write: bool | None) -> Mapping[str, object]:
        if self.is_own:
            return {}
        # If the engine has a listener that runs a statement, psycopg begins the transaction.
        level = psycopg.IsolationLevel[_level(write=bool(write)).replace(" ", "_")]
        return {**self.plain, "autocommit": write is None, "isolation_level": level}

    def begin(self, driver: Any, *, write: bool) -> None:
        # It is all one wait for the server.
        statements = [_SET_OURS] if write else [_SET_OURS, _READING]
        if not self.in_transaction(driver):
            if not driver.autocommit:
                driver.autocommit = True
            access = " READ ONLY" if driver.read_only or not write else ""
            statements.insert(0, f"BEGIN ISOLATION LEVEL {_level(write=write)}{access}")
        driver.execute("; ".join(statements))

    def lock(self, driver: Driver, wait: Wait, *, dry_run: bool) -> None:
        wait(lambda: _takes(driver, "pg_try_advisory_xact_lock"))

    @contextmanager
    def joined_read(self, driver: Driver, wait: Wait | None) -> Iterator[bool]:
        is_locked = False
        try:
            with _savepoint(driver, write=False) as level:
                is_steady = level in ("repeatable read", "serializable")
                if wait and not is_steady:
                    # Not the transaction's lock, which would outlive the savepoint.
                    wait(lambda: _takes(driver, "pg_try_advisory_lock_shared"))
                    is_steady = is_locked = True
                yield is_steady
        finally:
            if is_locked and not self.is_lost(driver):
                _takes(driver, "pg_advisory_unlock_shared")

    @contextmanager
    def joined_write(self, driver: Driver, wait: Wait) -> Iterator[None]:
        with _savepoint(driver, write=True):
            self.lock(driver, wait, dry_run=False)
            yield

    def names(self, driver: Any) -> list[str]:
        # As bytes, so that no setting need be changed.
        select = "SELECT convert_to(name, 'UTF8') FROM ladderdb_dictionaries ORDER BY name"
        if self.autocommits(driver):
            return [name.decode() for (name,) in driver.execute(select)]
        with _undone_by_an_error(driver):
            cursor = driver.execute(f"SAVEPOINT ladderdb; {select}; RELEASE ladderdb")
        cursor.nextset()
        return [name.decode() for (name,) in cursor]

    def interrupt(self, driver: Any) -> None:
        with suppress(psycopg.Error):
            driver.cancel_safe(timeout=_CANCEL_SECONDS)

    def is_interruption(self, error: Exception) -> bool:
        return isinstance(error, psycopg.errors.QueryCanceled)

    def after_interruption(self, driver: Driver) -> None:
        driver.execute(f"ROLLBACK TO {_READING}")

    def sql(self, statement: Statement) -> str:
        return _for_psycopg(statement if isinstance(statement, str) else statement.postgresql)

    def batch(self, words: Collection[str]) -> str:
        # psycopg converts a list item by item, which costs more than the query itself.
        return "\n".join(sorted(words))

    def tables(self, driver: Driver) -> set[str]:
        # Not to_regclass(), whose cached "no" can outlast the wait for another creator.
        tables = {
            row[0] for row in driver.execute(f"SELECT relname FROM pg_class WHERE {_OUR_TABLES}")
        }
        if not tables:
            self._require_usable(driver)
        return tables

    def _require_usable(self, driver: Driver) -> None:
        """Refuse a database that only seems to have none of our tables, or cannot hold them."""
        for schema, role in driver.execute(_FORBIDDEN_SCHEMAS):
            grant = printable(f"GRANT USAGE ON SCHEMA {schema} TO {role}")
            raise StorageError(
                f"{self.label} has its tables in a schema on which this role lacks the privilege "
                f"USAGE. As its owner, run: {grant}"
            )
        if (encoding := driver.execute("SHOW server_encoding").fetchone()[0]) != "UTF8":
            raise StorageError(
                f"{self.label} is encoded in {encoding}, which cannot hold every language. "
                "Use a database made with `createdb --encoding UTF8 --template template0`."
            )

    def views(self, driver: Driver) -> set[str]:
        rows = driver.execute(
            f"SELECT relname FROM pg_class WHERE relkind = 'v' AND {_BESIDE_OURS}"
        )
        return {name for (name,) in rows}

    def other_tables(self, driver: Driver) -> list[str]:
        kinds = "relkind IN ('r', 'p', 'v', 'm') AND NOT relispartition"
        rows = driver.execute(f"SELECT relname FROM pg_class WHERE {kinds} AND {_BESIDE_OURS}")
        return sorted({name for (name,) in rows}.difference(TABLES, VIEWS))

    def layout(self, driver: Driver) -> set[tuple[str, str]]:
        return set(
            driver.execute(
                f"WITH ours AS (SELECT oid, relname FROM pg_class WHERE {_OUR_TABLES}) "
                "SELECT relname, attname FROM ours JOIN pg_attribute ON attrelid = ours.oid "
                "UNION SELECT ours.relname, i.relname FROM ours, pg_index, pg_class AS i "
                "WHERE indrelid = ours.oid AND indexrelid = i.oid AND indisvalid"
            )
        )

    def insert_many(
        self,
        connection: Connection,
        table: Table,
        same: Mapping[str, int | str],
        columns: Mapping[str, Iterable[Any]],
    ) -> None:
        driver: Any = connection.connection.dbapi_connection
        names = ", ".join([*same, *columns])
        with driver.cursor().copy(f"COPY {table.name} ({names}) FROM STDIN") as copy:
            for row in zip(*map(repeat, same.values()), *columns.values(), strict=False):
                copy.write_row(row)

    def stream(self, driver: Any, select: str) -> Generator[list[Any]]:
        # A cursor with a name stays on the server.
        with driver.cursor("ladderdb_stream", binary=True) as cursor:
            cursor.execute(select)
            while rows := cursor.fetchmany(ROWS_PER_BATCH):
                yield rows

    def before_migration(self, driver: Driver) -> None:
        # New tables go beside those we have, even if `search_path` names another schema first.
        driver.execute(
            "SELECT set_config('search_path', relnamespace::regnamespace::text, true) "
            f"FROM pg_class WHERE {_OUR_TABLES} AND relname = '{VERSION_TABLE}'"
        )

    def after_bulk_load(self, driver: Driver) -> None:
        # Until it is analyzed, the planner takes a new dictionary for an empty one.
        changed = _table_names(
            driver,
            "pg_stat_get_xact_tuples_inserted(oid) + pg_stat_get_xact_tuples_deleted(oid) "
            f">= {_ROWS_WORTH_ANALYZING} OR NOT current_setting('track_counts')::boolean",
        )
        if changed:
            driver.execute(f"ANALYZE {changed}")

    def describe(self, driver: Driver) -> tuple[str, int]:
        version, size = driver.execute(
            "SELECT current_setting('server_version'), sum(pg_total_relation_size(oid)) "
            f"FROM pg_class WHERE {_OUR_TABLES}"
        ).fetchone()
        return version.split()[0], int(size)

    def damage(self, driver: Driver) -> list[str]:
        """Nothing: the server checks each page as it is read, and `db check` reads them all."""
        return []

    def vacuum_statement(self, driver: Driver) -> str:
        # Without ownership, VACUUM would only warn and skip the tables, so check first.
        if not driver.execute(
            "SELECT bool_and(pg_has_role(relowner, 'USAGE') OR pg_has_role(datdba, 'USAGE')) "
            "FROM pg_class, (SELECT datdba FROM pg_database WHERE datname = current_database()) d "
            f"WHERE {_OUR_TABLES}"
        ).fetchone()[0]:
            raise StorageError(f"Cannot vacuum {self.label}. Use the role that owns its tables.")
        # Without names, it would go through an application's own tables too.
        # Not FULL, which would block every query while it runs.
        return f"VACUUM (ANALYZE) {_table_names(driver)}"

    def explain(self, error: BaseException) -> LadderDBError | None:
        if not isinstance(error, psycopg.Error):
            return None
        said = printable(" ".join((error.diag.message_primary or str(error)).split()))
        state = error.sqlstate or ""
        if re.search(r'database ".*" does not exist|no such database', said):
            return NotFoundError(
                f"There is no database at {self.label}. Check its name, or make it with `createdb`."
            )
        if state in _DAMAGE:
            return self.damaged(said)
        cure = next((cure for prefix, cure in _CURES.items() if state.startswith(prefix)), None)
        cure = cure or "Check the URL, the password and that the server is up, then try again."
        # A conflict with another transaction, such as a stale snapshot or a deadlock.
        code = "busy" if state.startswith("40") else None
        return StorageError(f"Cannot use {self.label}: {said.rstrip('.')}. {cure}", code=code)


def _level(*, write: bool) -> str:
    """A search must see one state, and a writer what the one it waited for has committed."""
    return "READ COMMITTED" if write else "REPEATABLE READ"


def _takes(driver: Driver, function: str) -> bool:
    """Call one of the server's functions on the writers' lock."""
    return bool(driver.execute(f"SELECT {function}({_WRITER_LOCK})").fetchone()[0])


@contextmanager
def _savepoint(driver: Any, *, write: bool) -> Iterator[str]:
    """Work under our settings inside the caller's transaction, whose isolation level it gives.

    The settings would outlive the savepoint, so they are put back.
    """
    names = [*_SETTINGS, "search_path"] if write else list(_SETTINGS)
    ask = ", ".join(f"current_setting('{it}')" for it in ("transaction_isolation", *names))
    with _undone_by_an_error(driver):
        cursor = driver.execute(f"SAVEPOINT ladderdb; SELECT {ask}; {_SET_OURS}; {_READING}")
    cursor.nextset()
    level, *theirs = cursor.fetchone()
    is_undone = False
    try:
        yield level
    except BaseException:
        # After a harmless read, a rollback would only cost the caller's prepared statements.
        is_undone = write or driver.pgconn.transaction_status != pq.TransactionStatus.INTRANS
        if is_undone:
            with suppress(psycopg.Error):
                driver.execute(_UNDO)
        raise
    finally:
        if not is_undone:
            calls = ", ".join(
                f"set_config('{name}', {sql.quote(value, driver)}, true)"
                for name, value in zip(names, theirs, strict=True)
            )
            driver.execute(f"SELECT {calls}; RELEASE ladderdb")


@contextmanager
def _undone_by_an_error(driver: Any) -> Iterator[None]:
    """For a statement that begins by making our savepoint."""
    try:
        yield
    except psycopg.errors.InFailedSqlTransaction:
        raise
    except BaseException:
        with suppress(psycopg.Error):
            driver.execute(_UNDO)
        raise


def address_of(url: URL, *, secrets: bool = True) -> str:
    """A SQLAlchemy URL as libpq would have it, after its `://`. The two quote differently."""
    from sqlalchemy.dialects.postgresql.psycopg import dialect

    _, given = dialect().create_connect_args(url)  # type: ignore[no-untyped-call]
    in_address = {"context", "user", "dbname", *({"host", "port"} if url.host else ())}
    parameters = {
        name: value
        for name, value in given.items()
        if name not in in_address and (secrets or not name.endswith(_SECRETS))
    }
    user, host, port, database = (
        quote(str(given.get(name, "")), safe="") if name in in_address else ""
        for name in ("user", "host", "port", "dbname")
    )
    query = urlencode(parameters, safe="/,", quote_via=quote)
    return f"{user and f'{user}@'}{host}{port and f':{port}'}/{database}{query and f'?{query}'}"


def _is_pooled(driver: Any) -> bool:
    """Whether a pooler is in between. One gives clients a process id that is not the server's."""
    [actual] = driver.execute("SELECT pg_backend_pid()").fetchone()
    return bool(actual != driver.info.backend_pid)


def _table_names(driver: Driver, condition: str = "true") -> str:
    """Those of our tables that meet a condition on `pg_class`, quoted and joined by commas."""
    names = "string_agg(relnamespace::regnamespace || '.' || relname, ', ' ORDER BY relname)"
    found = driver.execute(f"SELECT {names} FROM pg_class WHERE {_OUR_TABLES} AND ({condition})")
    return found.fetchone()[0] or ""


@cache
def _for_psycopg(statement: str) -> str:
    """Turn each `:name` into `%(name)s`."""
    return re.sub(r"(?<!:):(\w+)", r"%(\1)s", statement)


def _without_passwords(address: str) -> tuple[str, dict[str, str]]:
    """Take the passwords out, so that no error of the driver's can quote them.

    People paste passwords unquoted, so one may hold any of a URL's own signs.
    """
    known = {"ssl", *(option.keyword.decode() for option in pq.Conninfo.get_defaults())}
    secrets, kept = {}, []
    # The parameters begin at the first that PostgreSQL knows, or else after the last @.
    start = re.search(rf"\?(?=(?:{'|'.join(known)})=|[^@]*$)", address)
    address, query = (address[: start.start()], address[start.end() :]) if start else (address, "")
    for parameter in filter(None, re.split(r"&(?=\w+=)", query)):
        name, _, value = parameter.partition("=")
        if name not in known:
            # The message does not name it, since it may be the rest of a password.
            raise InvalidInputError(
                "The URL has a parameter that PostgreSQL does not know. Check the spelling after "
                "its ?, and write any & in a password as %26."
            )
        if name.endswith(_SECRETS):
            secrets[name] = value
        else:
            kept.append(parameter)
    credentials, at, server = address.rpartition("@")
    user, colon, password = credentials.partition(":")
    if colon:
        secrets.setdefault("password", password)
    elif re.match(r"[^/\[,]*:(?!\d*(?:[/,]|$))", server):
        raise InvalidInputError(
            "The URL's port is not a number. If that is a password, follow it with @ and the host."
        )
    secrets = {name: unquote(value, errors="surrogateescape") for name, value in secrets.items()}
    if any(re.search("[\0\ud800-\udfff]", value) for value in secrets.values()):
        raise InvalidInputError("The URL's password is not UTF-8 text. Write any % in it as %25.")
    address = user.replace("@", "%40") + at + server
    return f"{address}?{'&'.join(kept)}" if kept else address, secrets
