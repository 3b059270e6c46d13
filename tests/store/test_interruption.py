"""A statement that is already running stops when its time is up."""

import os
import signal
import threading
from contextlib import suppress

import pytest

import ladderdb
from ladderdb._search.deadline import Deadline

from support import unix_only

COUNTING = "WITH RECURSIVE up (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up WHERE n < {})"
# Each takes a minute or more, and needs little memory.
LONG = """
    WITH RECURSIVE up (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up WHERE n < 1500)
    SELECT a.n FROM up AS a, up AS b, up AS c WHERE a.n + b.n + c.n {}
"""
NO_ROW_FOR_LONG = LONG.format("< 0")
A_FEW_ROWS_THEN_NONE_FOR_LONG = LONG.format("< 6")
WORD_COUNT = "SELECT count(*) FROM ladderdb_words"


@pytest.fixture
def reader(db, make):
    make("cat cot")
    with db._store.transaction() as reader:
        yield reader


def test_a_statement_gives_up_and_its_transaction_goes_on_with_the_same_state(db, reader):
    assert reader.rows(WORD_COUNT) == [(2,)]
    db.dictionary().add(["cog"])
    for _ in range(2):
        reader.stop_at(Deadline(0.05))
        with pytest.raises(ladderdb.GaveUpError, match=r"after 0\.05 seconds"):
            reader.rows(NO_ROW_FOR_LONG)
        reader.stop_at(Deadline(60))
        assert reader.rows(WORD_COUNT) == [(2,)]


def test_rows_that_are_fetched_as_they_are_used_give_up_too(reader):
    reader.stop_at(Deadline(0.05))
    with pytest.raises(ladderdb.GaveUpError):
        list(reader.each_row(A_FEW_ROWS_THEN_NONE_FOR_LONG))

    reader.stop_at(deadline := Deadline(60))
    rows = iter(reader.each_row(f"{COUNTING.format(5000)} SELECT n FROM up"))
    assert next(rows) == (1,)
    deadline.expire()
    with pytest.raises(ladderdb.GaveUpError):
        list(rows)


def test_an_enclosing_deadline_stops_a_statement_that_has_none(db, make):
    words = make("cat cot")
    request = Deadline(600)
    threading.Timer(0.1, request.expire).start()
    with request.enclosing():
        with db._store.transaction() as reader, pytest.raises(ladderdb.GaveUpError):
            reader.rows(NO_ROW_FOR_LONG)
        with pytest.raises(ladderdb.GaveUpError):
            words.stats()
    assert words.stats().words == 2


def test_a_deadline_that_passes_as_a_statement_ends_spoils_no_later_one(reader, monkeypatch):
    monkeypatch.setattr("ladderdb._store.connections._SECONDS_BETWEEN_LOOKS", 0.0001)
    brief = f"{COUNTING.format(3000)} SELECT max(n) FROM up"
    for turn in range(100):
        reader.stop_at(Deadline(turn / 50_000))
        with suppress(ladderdb.GaveUpError):
            assert reader.rows(brief) == [(3000,)]
        reader.stop_at(Deadline(None))
        assert reader.rows(brief) == [(3000,)]


@unix_only
def test_ctrl_c_is_not_taken_for_a_timeout(reader):
    # A suite that runs in the background inherits an ignored SIGINT.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    reader.stop_at(deadline := Deadline(600))

    def press_ctrl_c():
        os.kill(os.getpid(), signal.SIGINT)
        threading.Timer(0.2, deadline.expire).start()

    threading.Timer(0.1, press_ctrl_c).start()
    try:
        with pytest.raises(KeyboardInterrupt):
            reader.rows(NO_ROW_FOR_LONG)
    finally:
        signal.signal(signal.SIGINT, before)
