import datetime
import gc
import importlib.util
import io
import shutil
import sys

import pytest
import sqlalchemy as sa

import ladderdb
from ladderdb._api.games import puzzles
from ladderdb._cli.main import main

import postgres_server
from support import Result, maker, need


def pytest_collection_finish():
    """As the command does, keep the garbage collector from rescanning all that is imported."""
    gc.freeze()
    gc.set_threshold(100_000)


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    """No test may see or touch the user's own database."""
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data-home"))
    for name in ("LADDERDB_DB", "LADDERDB_DICT", "LADDERDB_BUSY_TIMEOUT", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def set_clock(monkeypatch):
    """No test depends on today's date. It is 2026-06-01 until a test sets another time, in UTC."""

    def set_clock(moment):
        moment = datetime.datetime.fromisoformat(str(moment)).replace(tzinfo=datetime.UTC)
        monkeypatch.setattr(puzzles, "clock", moment.timestamp)

    set_clock("2026-06-01")
    return set_clock


@pytest.fixture(scope="session")
def postgres():
    need(postgres_server.programs(), "PostgreSQL is not installed (Debian: postgresql)")
    need(importlib.util.find_spec("psycopg"), "the extra `postgres` is not installed")
    with postgres_server.Server() as server:
        yield server


@pytest.fixture(scope="session")
def migrated(postgres):
    """A database with the tables and no more. Copying it is quicker than migrating another."""
    name = postgres.new_database()
    ladderdb.migrate(postgres.url(name))
    return name


@pytest.fixture(scope="session")
def migrated_file(tmp_path_factory):
    """The same for SQLite."""
    ladderdb.migrate(path := tmp_path_factory.mktemp("migrated") / "words.db")
    return path


@pytest.fixture(params=["sqlite", "postgresql"])
def location(request, tmp_path):
    """Where a database may be created: once a path, once a URL."""
    has_tables = "db" in request.fixturenames
    if request.param == "sqlite":
        if has_tables:
            shutil.copy(request.getfixturevalue("migrated_file"), tmp_path)
        yield str(tmp_path / "words.db")
    else:
        server = request.getfixturevalue("postgres")
        template = request.getfixturevalue("migrated") if has_tables else "template0"
        name = server.new_database(template)
        yield server.url(name)
        server.sql(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def db(location):
    with ladderdb.Database(location, create=True) as database:
        yield database


@pytest.fixture
def engine_for(location):
    """Makes an application's engines. Each has one connection, so taking a second would fail."""
    engines = []

    def engine_for(**options):
        url = sa.URL.create("sqlite", database=location)
        if "://" in location:
            url = sa.make_url(location).set(drivername="postgresql+psycopg")
        options = {"pool_size": 1, "max_overflow": 0, "pool_timeout": 0.2, **options}
        engines.append(sa.create_engine(url, **options))
        return engines[-1]

    yield engine_for
    for engine in engines:
        engine.dispose()


@pytest.fixture
def make(db):
    return maker(db)


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    """Run a command in this process. A string is split at its spaces."""

    def run(line, *more, stdin=b""):
        (tmp_path / ".stdin").write_bytes(stdin)
        with open(tmp_path / ".stdin", "rb") as file, monkeypatch.context() as patch:
            patch.setattr(sys, "stdin", io.TextIOWrapper(file))
            code = main([*line.split(), *map(str, more)])
        return Result(code, *capsys.readouterr())

    return run


@pytest.fixture
def cli(run, location, monkeypatch):
    """`run`, on each backend."""
    monkeypatch.setenv("LADDERDB_DB", location)
    return run
