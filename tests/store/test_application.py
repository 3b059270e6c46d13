"""A whole application around ladderdb: FastAPI, a session for each request, and its own Alembic."""

import asyncio
from importlib.metadata import entry_points
from pathlib import Path
from typing import Annotated

import httpx
import pytest
import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from fastapi import Depends, FastAPI, HTTPException
from fastapi.testclient import TestClient
from sqlalchemy.orm import DeclarativeBase, Mapped, Session, mapped_column

import ladderdb

from support import need

LISTED = ["cat", "cot", "cog", "dog", *(f"x{a}{b}" for a in "abcd" for b in "abcde")]
ENV = """
from alembic import context

with context.config.attributes["engine"].begin() as connection:
    context.configure(connection, target_metadata=context.config.attributes["metadata"])
    context.run_migrations()
"""


class Base(DeclarativeBase):
    pass


class Report(Base):
    __tablename__ = "reports"
    word: Mapped[str] = mapped_column(primary_key=True)


class Score(Base):
    __tablename__ = "ladderdb_scores"
    player: Mapped[str] = mapped_column(primary_key=True)


class Word(Base):
    __tablename__ = "ladderdb_word_view"
    dictionary: Mapped[str] = mapped_column(primary_key=True)
    word: Mapped[str] = mapped_column(primary_key=True)


def application(engine):
    app = FastAPI()

    def transaction():
        with Session(engine) as session, session.begin():
            yield session

    Transaction = Annotated[Session, Depends(transaction, scope="function")]

    @app.get("/ladder")
    def ladder(session: Transaction):
        session.scalar(sa.select(sa.func.count(Report.word)))
        return ladderdb.Database(session).dictionary("game").solve("cat", "dog").words

    @app.post("/reports/{word}")
    def report(word: str, session: Transaction):
        session.add(Report(word=word))
        session.flush()
        ladderdb.Database(session).dictionary("game").remove([word], user="moderator-7")
        if word == "cot":
            raise HTTPException(409)

    return app


@pytest.fixture
def alembic(engine_for):
    """The application's own history, made by autogenerate, in a database that has our tables."""
    plugins = entry_points(group="alembic.plugins").names
    need("alembic.autogenerate.ladderdb" in plugins, "ladderdb is not installed: pip install -e .")
    engine = engine_for(pool_size=2, pool_timeout=120)
    ladderdb.Database(engine, create=True).dictionary("game", create=True).load(LISTED)
    config = Config("alembic.ini", attributes={"engine": engine, "metadata": Base.metadata})
    command.init(config, "history")
    Path("history/env.py").write_text(ENV)
    config = Config("alembic.ini", attributes=config.attributes)
    command.revision(config, "first", autogenerate=True)
    command.upgrade(config, "head")
    return config


def test_its_migrations_make_its_own_tables_and_leave_ours_alone(alembic):
    [script] = Path("history/versions").glob("*.py")
    assert "create_table('ladderdb_scores'" in script.read_text()
    assert "ladderdb_word" not in script.read_text()
    command.check(alembic)
    command.downgrade(alembic, "base")
    assert ladderdb.Database(alembic.attributes["engine"]).check().ok


def test_forty_requests_at_once_share_a_pool_of_two(alembic):
    engine = alembic.attributes["engine"]
    reported = ["cot", *LISTED[4:23]]

    async def all_at_once():
        transport = httpx.ASGITransport(application(engine))
        async with httpx.AsyncClient(transport=transport, base_url="http://testserver") as client:
            calls = [(client.post(f"/reports/{it}"), client.get("/ladder")) for it in reported]
            return await asyncio.gather(*(call for pair in calls for call in pair))

    replies = asyncio.run(all_at_once())
    assert [it.status_code for it in replies] == [409] + [200] * 39
    assert all(it.json() == LISTED[:4] for it in replies[1::2])
    with Session(engine) as session:
        assert set(session.scalars(sa.select(Report.word))) == set(reported[1:])
        assert set(session.scalars(sa.select(Word.word))) == set(LISTED) - set(reported[1:])
        words = ladderdb.Database(session).dictionary("game")
        assert {it.user for it in words.history(limit=19).changes} == {"moderator-7"}
        assert words.load(LISTED, replace=True).edits_kept == 19


def test_its_own_tests_run_on_a_database_in_memory():
    engine = sa.create_engine(
        "sqlite://", poolclass=sa.StaticPool, connect_args={"check_same_thread": False}
    )
    words = ladderdb.Database(engine, create=True).dictionary("game", create=True)
    words.load(LISTED)
    Base.metadata.create_all(engine)
    with TestClient(application(engine)) as client:
        assert [client.post(f"/reports/{it}").status_code for it in ("cot", "xaa")] == [409, 200]
        assert client.get("/ladder").json() == LISTED[:4]
    assert "xaa" not in words
    engine.dispose()
