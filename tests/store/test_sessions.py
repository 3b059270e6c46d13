"""A `Connection` or a `Session` as the location: each call runs in the caller's transaction."""

import io
import itertools
import os
import shutil
import sqlite3
import threading
from contextlib import closing
from pathlib import Path

import pytest
import sqlalchemy as sa
from sqlalchemy.orm import Session, scoped_session, sessionmaker

import ladderdb
from ladderdb._search.deadline import Deadline
from ladderdb._store.connections import Reader
from ladderdb._store.store import HEAD

from relay import Relay
from support import ROOT

on_postgresql = pytest.mark.parametrize("location", ["postgresql"], indirect=True)
on_sqlite = pytest.mark.parametrize("location", ["sqlite"], indirect=True)
INSERT, SELECT = sa.text("INSERT INTO scores VALUES (1)"), sa.text("SELECT n FROM scores")
# Two lists in which aaaa and zzzz have no word in common on their way.
LADDERS = ("aaaa", "aaaz", "aazz", "azzz", "zzzz"), ("aaaa", "zaaa", "zzaa", "zzza", "zzzz")


@pytest.fixture
def words(make):
    return make("cat cot cog dog")


@pytest.fixture
def engine(words, engine_for):
    engine = engine_for()
    with engine.begin() as connection:
        connection.exec_driver_sql("CREATE TABLE scores (n integer)")
    return engine


@pytest.fixture
def session(engine):
    with Session(engine) as session:
        yield session


@pytest.mark.parametrize("kind", [Session, sa.Engine.connect])
@pytest.mark.parametrize("ours_first", [True, False])
@pytest.mark.parametrize("commits", [True, False])
def test_an_edit_stands_or_falls_with_the_callers_own(words, engine, kind, ours_first, commits):
    with kind(engine) as caller:
        mine = ladderdb.Database(caller).dictionary()
        steps = [lambda: mine.remove(["cot"]), lambda: caller.execute(INSERT)]
        for step in steps if ours_first else steps[::-1]:
            step()
        assert (mine.count("cat", "dog"), words.count("cat", "dog")) == (0, 1)
        assert mine.stats().words == 3
        caller.commit() if commits else caller.rollback()
        assert len(caller.execute(SELECT).all()) == commits
        assert mine.stats().words == words.stats().words == 4 - commits
        assert len(mine.history().changes) == 1 + commits


def test_every_kind_of_read_gives_what_it_gives_elsewhere(db, session, make):
    other = make({"père": 3, "mère": 2, "mare": 1, "mer": 1}, fold="accents", tag="kin")
    other.hide(["mare"])

    def answers(database):
        words = database.dictionary(other.name)
        words.export("words.json")
        return [
            *(database.dictionaries(), database.diff("default", other.name), database.info().words),
            *(words.info(), words.history("mare"), words.stats(), words.match("m???")),
            *(words.lookup("mere"), words.hint("pere", "mere"), words.verify(["pere", "mere"])),
            words.solve("mer", "pere", rules=ladderdb.Rules(moves=["change", "resize"], top=3)),
            words.puzzles(steps=1, seed="a", uniform=True),
            words.snapshot().neighbors("pere", rules=ladderdb.Rules(within="kin")),
            words.load(["mer"], replace=True, dry_run=True),
            Path("words.json").read_bytes(),
        ]

    assert answers(ladderdb.Database(session)) == answers(db)


def test_a_call_that_fails_undoes_only_its_own_work(session, words):
    def fail(task, done, total):
        if task == "Saving":
            assert "emu" in mine
            raise RuntimeError

    session.execute(INSERT)
    with ladderdb.Database(session) as db:
        mine = db.dictionary()
        mine.add(["dot"])
        mine.remove(["cat"], dry_run=True)
        with pytest.raises(RuntimeError):
            mine.load(["emu"], replace=True, progress=fail)
        with pytest.raises(ladderdb.StorageError), db._store.transaction() as reader:
            reader.rows("SELECT nothing FROM ladderdb_words")
        with db._store.transaction() as reader:
            reader.stop_at(Deadline(0.05))
            with pytest.raises(ladderdb.GaveUpError):
                reader.rows(
                    "WITH RECURSIVE up (n) AS (SELECT 1 UNION ALL SELECT n FROM up) "
                    "SELECT count(*) FROM up"
                )
        with pytest.raises(ladderdb.InvalidInputError, match=r"Database\(engine\)"):
            db.vacuum()
        assert "emu" not in mine
    session.commit()
    assert session.execute(SELECT).all() == [(1,)]
    assert words.match("???") == ["cat", "cog", "cot", "dog", "dot"]


def test_a_dry_run_or_a_failed_write_keeps_no_other_writer_waiting(session, location):
    mine = ladderdb.Database(session).dictionary()
    mine.add(["emu"], dry_run=True)
    with pytest.raises(ladderdb.InvalidInputError):
        mine.add(["3"])
    with ladderdb.Database(location, busy_timeout=0) as other:
        other.dictionary().add(["dot"])
        mine.add(["emu"])
        with pytest.raises(ladderdb.StorageError) as raised:
            other.dictionary().add(["hen"])
    assert raised.value.code == "busy"


def test_the_caller_may_work_and_commit_between_the_answers_of_a_batch(session):
    mine = ladderdb.Database(session).dictionary()
    for pairs in ([("cat", "dog")] * 2, iter([("cat", "dog")] * 2)):
        for ladder in mine.solve_many(pairs):
            assert ladder.steps == 3
            session.execute(INSERT)
            session.commit()
    assert len(session.execute(SELECT).all()) == 4


def test_making_a_database_begins_no_transaction(engine):
    for caller in (Session(engine), scoped_session(sessionmaker(engine)), engine.connect()):
        db = ladderdb.Database(caller)
        if isinstance(caller, sa.Connection):
            with caller, caller.begin():
                assert "cat" in db.dictionary()
        else:
            assert caller.begin()
            caller.close()


def test_tables_that_were_made_in_a_transaction_go_with_it(engine_for):
    engine = engine_for()
    with Session(engine) as session:
        with pytest.raises(ladderdb.NotFoundError, match="create=True"):
            ladderdb.Database(session).dictionary(create=True)
        for _ in range(2):
            ladderdb.Database(session, create=True).dictionary(create=True).add(["cat"])
            session.rollback()
            with pytest.raises(ladderdb.NotFoundError, match="create=True"):
                ladderdb.Database(session).dictionary()
    with engine.begin() as connection:
        assert ladderdb.migrate(connection).was is None
    assert ladderdb.Database(engine).dictionaries() == []


def test_a_backup_and_a_restore_are_part_of_the_transaction(session, words):
    db = ladderdb.Database(session)
    db.dictionary().add(["emu"])
    db.backup("copy.db")
    session.rollback()
    session.execute(INSERT)
    db.restore("copy.db")
    assert ("emu" in db.dictionary(), "emu" in words, db.check().ok) == (True, False, True)
    session.commit()
    assert ("emu" in words, session.execute(SELECT).all()) == (True, [(1,)])


def test_on_a_connection_that_autocommits_each_call_is_a_transaction(words, engine_for):
    with engine_for(isolation_level="AUTOCOMMIT").connect() as connection:
        mine = ladderdb.Database(connection).dictionary()
        mine.add(["dot"])
        mine.add(["emu"], dry_run=True)
        assert mine.count("cat", "dog") == words.count("cat", "dog") == 2
        assert "emu" not in mine


def test_a_write_from_a_stale_snapshot_is_busy(words, engine_for, location):
    if "://" in location:
        engine = engine_for(isolation_level="REPEATABLE READ")
    else:
        engine = engine_for(connect_args={"isolation_level": None})
        sa.event.listen(engine, "begin", lambda connection: connection.exec_driver_sql("BEGIN"))
    assert ladderdb.Database(engine).dictionary().add(["hen"]).words == 5
    with Session(engine) as session:
        mine = ladderdb.Database(session).dictionary()
        words.remove(["cot"])
        assert "cot" in mine
        with pytest.raises(ladderdb.StorageError) as raised:
            mine.add(["dot"])
        assert raised.value.code == "busy"
        session.rollback()
        assert mine.add(["dot"]).words == 5


@on_sqlite
def test_an_applications_file_keeps_its_own_settings_and_an_old_one_its_rows(run, engine_for):
    def settings():
        with closing(sqlite3.connect("words.db")) as connection:
            names = ("journal_mode", "application_id", "user_version")
            return [connection.execute(f"PRAGMA {it}").fetchone()[0] for it in names]

    with closing(sqlite3.connect("words.db")) as connection:
        connection.executescript("PRAGMA user_version = 3; CREATE TABLE ladderdb_scores (n)")
    assert "db migrate" in run("add cat --db words.db").err
    for line in ("db migrate", "add cat cot", "db backup b", "db restore b --yes", "db vacuum"):
        assert run(line, "--db", "words.db").code == 0, line
    assert (run("db check --db words.db").code, settings()) == (0, ["delete", 0, 3])

    os.replace(shutil.copy(ROOT / "tests" / "frozen" / "0001.db", "old"), "words.db")
    engine = engine_for()
    sa.event.listen(engine, "connect", lambda driver, _: driver.execute("PRAGMA foreign_keys = ON"))
    with engine.begin() as connection:
        with pytest.raises(ladderdb.SchemaError):
            ladderdb.Database(connection)
        assert ladderdb.migrate(connection).now == HEAD
        assert ladderdb.Database(connection).dictionary().lookup("card").hidden
        assert connection.exec_driver_sql("PRAGMA busy_timeout").scalar() == 5000
        connection.rollback()
    assert ladderdb.Database(engine).info().schema == HEAD
    assert [it.name for it in Path().glob("*.bak")] == ["words.db.0001.bak"]


@on_sqlite
def test_an_applications_file_in_utf_16_is_refused(location, engine_for):
    with closing(sqlite3.connect(location)) as connection:
        connection.executescript("PRAGMA encoding = 'UTF-16'; CREATE TABLE scores (n)")
    for place in (location, engine_for()):
        with pytest.raises(ladderdb.StorageError, match="UTF-16"):
            ladderdb.migrate(place)


@on_postgresql
def test_the_callers_settings_and_locks_are_as_they_were(session):
    state = sa.text(
        "SELECT name, setting FROM pg_settings "
        "UNION ALL SELECT mode, '' FROM pg_locks WHERE mode = 'ShareLock' AND locktype = 'advisory'"
    )
    session.execute(sa.text("SET LOCAL client_encoding = 'LATIN1'; SET extra_float_digits = 0"))
    before = session.execute(state).all()
    db = ladderdb.Database(session)
    db.dictionary("кот", create=True).add({"кот": 0.1 + 0.2})
    assert db.dictionary("кот").lookup("кот").frequency == 0.1 + 0.2
    db.reindex()
    assert db.check().ok
    assert session.execute(state).all() == before


@on_postgresql
def test_a_commit_before_any_statement_of_a_search_never_mixes_two_states(
    words, session, monkeypatch
):
    """The writer replaces the list before the n-th statement, or before every one that it can."""
    mine, rows = ladderdb.Database(session).dictionary(), Reader.rows
    lists = itertools.cycle(LADDERS)
    words.load(next(lists), replace=True)
    words._store._busy_timeout = 0

    def interfering(reader, statement, **parameters):
        if reader.driver is session.connection().connection.dbapi_connection and next(turns):
            try:
                words.load(next(lists), replace=True)
            except ladderdb.StorageError:
                kept_out.append(statement)
        return rows(reader, statement, **parameters)

    monkeypatch.setattr(Reader, "rows", interfering)
    kept_out = []
    for nth in range(8):
        turns = (turn == nth for turn in itertools.count())
        assert mine.solve("aaaa", "zzzz", via=iter(["zzzz"])).words in LADDERS
    assert not kept_out
    turns = itertools.repeat(True)
    assert mine.solve("aaaa", "zzzz").words in LADDERS
    mine.export(text := io.StringIO())
    assert set(text.getvalue().split()) in map(set, LADDERS)
    assert kept_out


@on_postgresql
def test_no_answer_mixes_two_states_while_a_writer_commits_all_the_while(words, session):
    words.load(LADDERS[0], replace=True)
    mine, seen, done = ladderdb.Database(session).dictionary(), [], threading.Event()

    def write():
        for turn in range(1, 15):
            words.load(LADDERS[turn % 2], replace=True)
        done.set()

    threading.Thread(target=write).start()
    while not done.is_set():
        seen.append(mine.solve("aaaa", "zzzz").words)
    assert set(seen) == set(LADDERS)


@on_postgresql
def test_a_database_made_for_one_solve_waits_twice_more_than_a_lasting_one(
    words, postgres, location
):
    with Relay(postgres) as relay, ladderdb.Database(relay.url(location)) as lasting:
        url = relay.url(location).replace("postgresql:", "postgresql+psycopg:")
        engine, kept = sa.create_engine(url), lasting.dictionary()

        def waits(call):
            before = relay.waits
            call()
            return relay.waits - before

        for _ in range(2):
            with Session(engine) as session:
                anew = waits(lambda: ladderdb.Database(session).dictionary().solve("cat", "dog"))
            usual = waits(lambda: kept.solve("cat", "dog"))
        engine.dispose()
    # One of the two is the session's own BEGIN.
    assert anew == usual + 2
