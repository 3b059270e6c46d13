"""A SQLAlchemy `URL` or `Engine` as the location."""

import multiprocessing
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import sqlalchemy as sa
import sqlalchemy.orm
from fastapi.testclient import TestClient

import ladderdb
from ladderdb.web import create_app

from postgres_server import GUARDED
from support import unix_only

# One ladder of 10 steps, so that a search runs its statement often enough to prepare it.
CHAIN = ["é" * changed + "ж" * (10 - changed) for changed in range(11)]
on_postgresql = pytest.mark.parametrize("location", ["postgresql"], indirect=True)


@pytest.mark.parametrize("given", [lambda it: it, lambda it: it.url], ids=["engine", "url"])
def test_whatever_takes_a_location_takes_an_engine_or_its_url(engine_for, location, given):
    place = given(engine_for())
    assert ladderdb.migrate(place).was is None
    with ladderdb.Database(place) as db:
        db.dictionary(create=True).load(["cat", "cot"])
        assert db.location == location
    with TestClient(create_app(place)) as client:
        assert client.get("/healthz").status_code == 200
    with ladderdb.Database(location) as db:
        assert db.dictionary().neighbors("cat") == ["cot"]


def state_of(engine):
    with engine.connect() as connection:
        driver = connection.connection.driver_connection
        settings = ("autocommit", "isolation_level", "read_only", "prepare_threshold")
        factories = ("row_factory", "cursor_factory", "server_cursor_factory")
        on_client = [getattr(driver, name) for name in (*settings, *factories)]
        on_server = """
            SELECT name || '=' || setting FROM pg_settings WHERE source IN ('session', 'client')
            UNION ALL SELECT name FROM pg_prepared_statements
            UNION ALL SELECT name FROM pg_cursors
            UNION ALL SELECT locktype FROM pg_locks
                WHERE locktype = 'advisory' AND pid = pg_backend_pid()
            UNION ALL SELECT pg_backend_pid()::text
        """
        return on_client, len(driver._notice_handlers), driver.execute(on_server).fetchall()


@on_postgresql
@pytest.mark.parametrize("isolation", ["AUTOCOMMIT", "SERIALIZABLE"])
def test_a_connection_goes_back_as_it_came_after_any_work(db, engine_for, isolation):
    import psycopg

    engine = engine_for(isolation_level=isolation)

    @sa.event.listens_for(engine, "connect")
    def have_habits(driver, record):
        driver.row_factory = psycopg.rows.dict_row
        driver.cursor_factory = psycopg.ClientCursor
        driver.execute("SET client_encoding = 'LATIN1'")
        driver.commit()

    before = state_of(engine)
    with ladderdb.Database(engine) as db:
        words = db.dictionary(create=True)
        words.load(CHAIN)
        assert list(words.solve(CHAIN[0], CHAIN[-1])) == CHAIN
        words.remove(CHAIN[:1], dry_run=True)
        with pytest.raises(ladderdb.NotFoundError):
            words.undo(9)
        db.backup("copy.db")
        db.restore("copy.db")
        db.reindex()
        db.vacuum()
        assert db.check().ok
        assert words.info().words == len(CHAIN)
        assert engine.pool.checkedout() == 0
        assert state_of(engine) == before
    assert state_of(engine) == before


@on_postgresql
def test_an_engine_keeps_its_own_way_of_connecting(postgres, location):
    import psycopg

    name = sa.make_url(location).database
    postgres.sql("CREATE SCHEMA games", name)
    engine = sa.create_engine(
        "postgresql+psycopg://", creator=lambda: psycopg.connect(location), poolclass=sa.NullPool
    )
    sa.event.listen(engine, "checkout", lambda driver, *_: driver.execute("SET search_path=games"))
    with ladderdb.Database(engine, create=True) as db:
        db.dictionary(create=True).add(["cat"])
    assert postgres.sql("SELECT word FROM games.ladderdb_word_view", name) == [("cat",)]


@on_postgresql
def test_a_pool_with_no_connection_free_is_busy(make, engine_for):
    make("cat cot")
    with ladderdb.Database(engine := engine_for()) as db:
        with engine.connect(), pytest.raises(ladderdb.StorageError, match="pool_size") as raised:
            db.dictionaries()
        assert raised.value.code == "busy"
        assert len(db.dictionaries()) == 1


@on_postgresql
def test_lost_connections_cost_no_call_and_are_not_lent_again(make, engine_for, postgres):
    make("cat cot")
    engine = engine_for(pool_size=3)
    with engine.connect(), engine.connect(), engine.connect():
        pass
    with ladderdb.Database(engine) as db:
        words = db.dictionary()
        postgres.sql(
            "SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity "
            f"WHERE datname = '{engine.url.database}'"
        )
        assert [words.neighbors("cat") for _ in range(3)] == [["cot"]] * 3


def test_a_url_may_hold_any_sign_and_its_password_is_never_shown(postgres):
    password, name = "hush@ w+rd/?&%41", postgres.new_database()
    postgres.sql(f"DROP ROLE IF EXISTS {GUARDED}")
    postgres.sql(f"CREATE ROLE {GUARDED} LOGIN SUPERUSER PASSWORD '{password}'")
    options = {"options": "-c work_mem=5MB"}
    url = sa.URL.create("postgresql+psycopg", GUARDED, None, str(postgres.folder), None, name)
    urls = url.set(password=password, query=options), url.set(query={"password": password})
    try:
        for place in (*urls, *(sa.create_engine(it, poolclass=sa.NullPool) for it in urls)):
            with ladderdb.Database(place, create=True) as db:
                assert name in db.location
                assert "hush" not in db.location
    finally:
        postgres.sql(f"DROP DATABASE {name} WITH (FORCE)")
        postgres.sql(f"DROP ROLE {GUARDED}")


@pytest.mark.parametrize(
    ("url", "file"),
    [
        (sa.URL.create("sqlite", database="50% a#b.db"), "50% a#b.db"),
        (sa.make_url("sqlite:///file:words.db?uri=true"), "words.db"),
    ],
)
def test_a_sqlite_engine_stands_for_its_file(url, file):
    ladderdb.migrate(sa.create_engine(url))
    assert [path.name for path in Path().iterdir()] == [file]


def test_a_sqlite_engine_keeps_its_file_and_its_mode():
    engine = sa.create_engine("sqlite:///words.db")
    os.mkdir("elsewhere")
    os.chdir("elsewhere")
    with ladderdb.Database(engine, create=True) as db:
        db.dictionary(create=True).add(["cat"])
        with pytest.raises(ladderdb.InvalidInputError, match="database itself"):
            db.dictionary().load("../words.db")
    engine.dispose()
    assert os.listdir() == []
    url = sa.make_url("sqlite:///file:../words.db?mode=ro&uri=true")
    for place in (url, sa.create_engine(url, poolclass=sa.NullPool)):
        with ladderdb.Database(place) as db:
            assert "cat" in db.dictionary()
            with pytest.raises(ladderdb.StorageError, match="read-only"):
                db.dictionary().add(["cot"])


def test_a_database_in_memory_lasts_as_long_as_it_does_and_threads_may_share_it():
    with ladderdb.Database(":memory:") as db, ThreadPoolExecutor(4) as pool:
        words = db.dictionary(create=True)
        list(pool.map(lambda word: words.add([word]), CHAIN))
        for ladder in words.solve_many(iter([(CHAIN[0], CHAIN[-1])] * 2)):
            assert words.hide([f"x{ladder.steps}"]).absent == ("x10",)
        db.backup("copy.db")
        db.restore("copy.db")
        db.vacuum()
        assert (db.check().ok, db.location) == (True, ":memory:")
    assert ladderdb.Database(":memory:").dictionaries() == []
    assert os.listdir() == ["copy.db"]


@pytest.mark.parametrize("pool", [sa.StaticPool, sa.SingletonThreadPool])
def test_work_on_a_pools_one_connection_is_neither_committed_nor_dropped(location, pool):
    url = (
        location.replace("postgresql:", "postgresql+psycopg:") if "://" in location else "sqlite://"
    )
    engine = sa.create_engine(url, poolclass=pool)
    words = ladderdb.Database(engine, create=True).dictionary(create=True)
    with engine.connect() as connection:
        connection.exec_driver_sql("CREATE TABLE scores (n integer)")
        connection.commit()
        connection.exec_driver_sql("INSERT INTO scores VALUES (1)")
        assert "cat" not in words
        with pytest.raises(ladderdb.InvalidInputError, match="Session or Connection"):
            words.add(["cat"])
        assert connection.exec_driver_sql("SELECT n FROM scores").all() == [(1,)]
        connection.rollback()
        assert connection.exec_driver_sql("SELECT n FROM scores").all() == []
    assert words.add(["cat"]).words == 1
    engine.dispose()


@on_postgresql
@pytest.mark.parametrize(
    "statement",
    ["SET LOCAL search_path = games", "SELECT set_config('search_path', 'games', true)"],
)
def test_a_search_path_that_is_set_as_each_transaction_begins_is_obeyed(
    engine_for, postgres, statement
):
    engine = engine_for()
    postgres.sql("CREATE SCHEMA games", engine.url.database)
    sa.event.listen(engine, "begin", lambda connection: connection.exec_driver_sql(statement))
    with ladderdb.Database(engine, create=True) as db:
        db.dictionary(create=True).add(["cat"])
        with db._store.transaction() as reader:
            assert reader.rows("SHOW transaction_isolation") == [("repeatable read",)]
        db.vacuum()
    vacuumed = "SELECT DISTINCT schemaname FROM pg_stat_user_tables WHERE vacuum_count > 0"
    assert postgres.sql(vacuumed, engine.url.database) == [("games",)]
    assert postgres.sql("SELECT word FROM games.ladderdb_word_view", engine.url.database) == [
        ("cat",)
    ]


@on_postgresql
def test_a_read_only_engine_does_not_write(make, engine_for):
    make("cat")
    with ladderdb.Database(engine_for().execution_options(postgresql_readonly=True)) as db:
        with pytest.raises(ladderdb.StorageError, match="read-only"):
            db.dictionary().add(["cot"])
        assert "cat" in db.dictionary()


@unix_only
def test_a_forked_child_takes_no_connection_from_its_parents_pool(make, engine_for):
    make("cat cot cog dog cold cord")
    words = ladderdb.Database(engine_for()).dictionary()

    def ask(start, end, steps):
        assert {words.solve(start, end).steps for _ in range(100)} == {steps}

    child = multiprocessing.get_context("fork").Process(target=ask, args=("cold", "cord", 1))
    child.start()
    ask("cat", "dog", 3)
    child.join()
    assert child.exitcode == 0


@pytest.mark.parametrize(
    "place",
    [
        lambda: sa.create_engine("sqlite://").execution_options(schema_translate_map={None: "a"}),
        lambda: sa.orm.Session(),
        pytest.param(
            lambda: sa.create_engine("postgresql+psycopg_async://me:secret@/words"),
            id="postgresql for asyncio",
        ),
        lambda: sa.make_url("mysql://me:secret@/words"),
        lambda: sa.create_mock_engine("postgresql://me:secret@/words", print),
    ],
)
def test_any_other_engine_is_refused(place):
    with pytest.raises(ladderdb.InvalidInputError) as raised:
        ladderdb.Database(place(), create=True)
    assert "secret" not in str(raised.value)
    assert list(Path().iterdir()) == []
