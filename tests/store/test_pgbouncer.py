"""A pooler in transaction mode lends each transaction whichever connection is free."""

import itertools
from contextlib import ExitStack, closing

import pytest

import ladderdb
from ladderdb._search.deadline import Deadline
from ladderdb._store.locations import connections_to
from ladderdb._store.store import HEAD, Store

from postgres_server import PgBouncer, pgbouncer_program
from support import need

# One ladder of 20 steps, so that a search runs its statement often enough to prepare it.
CHAIN = ["b" * changed + "a" * (20 - changed) for changed in range(21)]


@pytest.fixture(scope="module")
def pooler(postgres):
    need(pgbouncer_program(), "PgBouncer is not installed (Debian: pgbouncer)")
    with PgBouncer(postgres) as pooler:
        yield pooler


@pytest.fixture
def location(postgres, pooler):
    name = postgres.new_database()
    # With all its connections open, the pooler has a choice at each transaction.
    on_each_connection(pooler.url(name), "SELECT 1")
    yield pooler.url(name)
    postgres.sql(f"DROP DATABASE {name} WITH (FORCE)")


def on_each_connection(url, statement):
    import psycopg

    with ExitStack() as stack:
        clients = [stack.enter_context(psycopg.connect(url)) for _ in range(PgBouncer.CONNECTIONS)]
        return [client.execute(statement).fetchall() for client in clients]


def test_the_same_long_search_works_again_and_again(cli, make):
    words = make(CHAIN)
    for _ in range(3):
        assert cli("solve", CHAIN[0], CHAIN[-1]).out.split() == CHAIN
        assert list(words.solve(CHAIN[0], CHAIN[-1])) == CHAIN


def test_writes_and_upkeep_work_and_leave_nothing_on_the_connections(cli, make, location):
    state = """
        SELECT name FROM pg_settings WHERE source = 'session' AND name <> 'application_name'
        UNION ALL SELECT name FROM pg_prepared_statements
        UNION ALL SELECT locktype FROM pg_locks WHERE locktype = 'advisory'
    """
    many = ["".join(letters) for letters in itertools.product("abcdef", repeat=4)]
    words = make([*many, *CHAIN])
    for word in many[:3]:
        assert words.remove([word]).changed == words.add([word]).changed == 1
    words.hide(many[:20])
    for line in ("db reindex", "db vacuum", "db check", "export", "rename default other"):
        assert cli(line).code == 0, line
    assert cli("solve --timeout 60 --dict other", CHAIN[0], CHAIN[-1]).code == 0
    assert on_each_connection(location, state) == [[]] * PgBouncer.CONNECTIONS


def test_an_old_schema_is_upgraded(location):
    with closing(Store(connections_to(location))) as store:
        store.upgrade("0001")
    assert ladderdb.migrate(location).now == HEAD
    with ladderdb.Database(location) as db:
        assert db.check().ok


def test_a_running_statement_is_interrupted(db):
    with db._store.transaction() as reader:
        reader.stop_at(Deadline(0.1))
        with pytest.raises(ladderdb.GaveUpError):
            reader.rows("SELECT pg_sleep(60)")


def test_only_a_direct_connection_prepares_statements(make, location, postgres, pooler):
    def prepared(url):
        with ladderdb.Database(url) as db:
            db.dictionary().solve(CHAIN[0], CHAIN[-1])
            with db._store.transaction() as reader:
                assert reader.rows("SHOW jit") == [("off",)]
                return reader.rows("SELECT name FROM pg_prepared_statements")

    make(CHAIN)
    assert prepared(location.replace(str(pooler.folder), str(postgres.folder)))
    assert not prepared(location)
