"""A SQLAlchemy `URL` or `Engine` as the location."""

from pathlib import Path

import pytest
import sqlalchemy as sa
from fastapi.testclient import TestClient

import ladderdb
from ladderdb.web import create_app

from postgres_server import GUARDED

# One ladder of 10 steps, so that a search runs its statement often enough to prepare it.
CHAIN = ["é" * changed + "ж" * (10 - changed) for changed in range(11)]
on_postgresql = pytest.mark.parametrize("location", ["postgresql"], indirect=True)


@pytest.fixture
def engine_for(location):
    """Makes engines. On PostgreSQL each has one connection, so a second borrowed would fail."""
    engines = []

    def engine_for(**options):
        if "://" in location:
            url = sa.make_url(location).set(drivername="postgresql+psycopg")
            options = {"pool_size": 1, "max_overflow": 0, "pool_timeout": 0.2, **options}
        else:
            url = sa.URL.create("sqlite", database=location)
        engines.append(sa.create_engine(url, **options))
        return engines[-1]

    yield engine_for
    for engine in engines:
        engine.dispose()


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
def test_lost_connections_cost_one_call_and_are_not_lent_again(make, engine_for, postgres):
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
        with pytest.raises(ladderdb.StorageError, match="again"):
            words.neighbors("cat")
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


@pytest.mark.parametrize(
    "place",
    [
        lambda: sa.create_engine("sqlite://"),
        lambda: sa.create_engine("sqlite:///file:it?mode=memory&uri=true", poolclass=sa.NullPool),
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
