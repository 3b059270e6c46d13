"""What is particular to PostgreSQL: roles, standbys, restarts, plans and dumps."""

import itertools
import re
import signal
import subprocess
import time
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

import ladderdb
from ladderdb._search.deadline import Deadline
from ladderdb._store.backend import TABLES, VIEWS
from ladderdb._store.locations import backend_for, connections_to
from ladderdb._store.store import Store

from postgres_server import Server, Standby, programs
from support import LADDERDB, ROOT

MANUAL = (ROOT / "docs" / "operations.md").read_text(encoding="utf-8")
WORDS = {"cat": 5, "cot": 4, "cog": 3, "dog": 2, "dot": 1}
QUERIES = (
    *("solve cat dog", "solve-all cat dog", "solve cat dog --top 4", "match c?t", "stats"),
    *("graph longest", "puzzle new --steps 2 --seed a", "export", "list", "db info", "db check"),
    "db backup --force copy.db",
)


@pytest.fixture
def name(postgres):
    name = postgres.new_database()
    yield name
    postgres.sql(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def location(postgres, name):
    return postgres.url(name)


@pytest.fixture(scope="module")
def own_server(postgres):
    """One that may be stopped without disturbing other tests."""
    with Server() as server:
        yield server


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_role_that_may_only_select_runs_every_query(run, make, postgres, name):
    make(WORDS)
    postgres.sql("CREATE ROLE reader LOGIN")
    url = postgres.url(name, user="reader")
    assert "role with that privilege" in run("solve cat dog --db", url).err
    postgres.sql("GRANT SELECT ON ALL TABLES IN SCHEMA public TO reader", name)
    for line in QUERIES:
        assert run(line, "--db", url).code == 0, line
    for line in ("add emu", "drop default --yes", "db reindex", "db vacuum"):
        result = run(line, "--db", url)
        assert (result.code, "role" in result.err) == (4, True), line


def test_a_reader_of_another_schema_is_told_what_it_lacks_and_the_manuals_grants_suffice(
    run, postgres, name
):
    path = "&options=-csearch_path%3Dgames"
    postgres.sql(
        "CREATE SCHEMA games; CREATE TABLE games.theirs (); CREATE ROLE visitor LOGIN", name
    )
    assert run("add cat cot --db", postgres.url(name) + path).code == 0
    postgres.sql("GRANT SELECT ON ALL TABLES IN SCHEMA games TO visitor", name)
    url = postgres.url(name, user="visitor")
    refused = run("solve cat cot --db", url + path)
    assert (refused.code, "GRANT USAGE ON SCHEMA games TO visitor" in refused.err) == (4, True)
    assert "no ladderdb database" in run("solve cat cot --db", url).err
    postgres.sql("REVOKE ALL ON ALL TABLES IN SCHEMA games FROM visitor", name)
    for grant in re.findall("^GRANT .*", MANUAL, re.MULTILINE):
        postgres.sql(grant.replace("public", "games").replace("reader", "visitor"), name)
    for line in ("solve cat cot", "db backup copy.db"):
        assert run(line, "--db", url + path).code == 0
    readable = "SELECT count(*) FROM pg_class WHERE relnamespace = 'games'::regnamespace "
    readable += "AND has_table_privilege('visitor', oid, 'SELECT')"
    assert postgres.sql(readable, name) == [(len(TABLES) + len(VIEWS),)]


def test_a_hot_standby_answers_queries_and_sends_writes_to_the_primary(run, make, postgres, name):
    words = make(WORDS)
    with Standby(postgres) as standby, ladderdb.Database(standby.url(name)) as copy:
        for line in QUERIES:
            assert run(line, "--db", standby.url(name)).code == 0, line
        for line in ("add emu", "db vacuum"):
            assert "primary" in run(line, "--db", standby.url(name)).err
        words.add(["emu"])
        until(lambda: "emu" in copy.dictionary())


def test_an_open_database_recovers_from_a_restart(own_server):
    with ladderdb.Database(own_server.url(own_server.new_database()), create=True) as db:
        words = db.dictionary(create=True)
        words.load(WORDS)
        own_server.stop()
        own_server.start()
        assert words.solve("cat", "dog").steps == 3
        own_server.stop()
        try:
            with pytest.raises(ladderdb.StorageError, match="server is up"):
                words.solve("cat", "dog")
        finally:
            own_server.start()
        assert words.add(["emu"]).words == 6


@contextmanager
def load_held_inside_copy(server, name):
    """A replace by a real process, which a trigger holds in the middle of its statement."""
    with ladderdb.Database(server.url(name), create=True) as db:
        db.dictionary(create=True).load(WORDS)
    server.sql(
        "CREATE FUNCTION hold() RETURNS trigger LANGUAGE plpgsql "
        "AS 'BEGIN PERFORM pg_sleep(300); RETURN NEW; END'; "
        "CREATE TRIGGER hold AFTER INSERT ON ladderdb_patterns EXECUTE FUNCTION hold()",
        name,
    )
    Path("list.txt").write_text("cold\ncord\n")
    with subprocess.Popen(
        [*LADDERDB, "load", "--replace", "list.txt", "--db", server.url(name)],
        stderr=subprocess.PIPE,
        text=True,
        # A suite that runs in the background inherits an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            held = f"SELECT query FROM pg_stat_activity WHERE datname = '{name}' AND wait_event"
            until(lambda: server.sql(f"{held} = 'PgSleep'") or process.poll() is not None)
            assert server.sql(f"{held} = 'PgSleep'")[0][0].startswith("COPY ladderdb_patterns")
            yield process
        finally:
            process.kill()
    with ladderdb.Database(server.url(name), busy_timeout=60) as db:
        assert db.dictionary().solve("cat", "dog").steps == 3
        assert db.dictionary().hide(["dot"]).words == 5
        assert db.check().ok


def test_loads_use_copy_and_ctrl_c_cancels_it(postgres, name):
    with load_held_inside_copy(postgres, name) as process:
        process.send_signal(signal.SIGINT)
        assert (process.communicate()[1], process.returncode) == ("Interrupted.\n", 130)


@pytest.mark.parametrize("mode", ["fast", "immediate"])
def test_a_server_that_stops_during_a_load_keeps_the_old_list(own_server, mode):
    with load_held_inside_copy(own_server, own_server.new_database()) as process:
        own_server.stop(mode)
        own_server.start()
        [said] = process.communicate()[1].splitlines()
        assert (process.returncode, "again" in said) == (4, True)


def test_a_query_that_loses_its_connection_fails_clearly_and_the_next_works(make, postgres, name):
    words = make(WORDS)
    answers = words.solve_many([("cat", "dog"), ("dot", "cog")])
    next(answers)
    postgres.sql(
        f"SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE datname = '{name}'"
    )
    with pytest.raises(ladderdb.StorageError, match="again"):
        next(answers)
    assert words.solve("cat", "dog").steps == 3


def test_a_load_analyzes_and_the_frontier_is_read_by_primary_key(db, make, postgres, name):
    crowd = [f"大大大{chr(0x4E00 + number)}" for number in range(70)]
    spread = ["".join(letters) for letters in itertools.product("abcdefgh", repeat=4)]
    make(dict.fromkeys(crowd + spread, 1))
    estimate = "SELECT reltuples FROM pg_class WHERE relname = 'ladderdb_words'"
    assert postgres.sql(estimate, name) == [(len(crowd + spread),)]

    with db._store.transaction() as reader:
        index, rows, plans = db._store.index(reader, "default"), reader.rows, []

        def explained(statement, **parameters):
            plan = rows(f"EXPLAIN {statement.postgresql}", **parameters)
            plans.append("\n".join(line for (line,) in plan))
            return rows(statement, **parameters)

        reader.rows = explained
        for floor in (None, 1.0):
            assert len(index.links(4, crowd + spread[:500], floor)) == 570
    # The crowded pattern is read once.
    tables = ["words", "words", "patterns", "words", "words"]
    for plan, table in zip(plans, tables, strict=True):
        assert f"Index Scan using pk_ladderdb_{table}" in plan
        assert "Seq Scan" not in plan


def test_upkeep_covers_each_of_our_tables_but_a_small_write_analyzes_none(db, make, postgres, name):
    def tables_where(condition):
        rows = postgres.sql(f"SELECT relname FROM pg_stat_user_tables WHERE {condition}", name)
        return {table for (table,) in rows}

    postgres.sql("CREATE TABLE theirs (word text)", name)
    words = make(WORDS)
    assert tables_where("analyze_count > 0") == set()
    words.load(map("".join, itertools.product("abcdef", repeat=4)))
    assert "ladderdb_words" in tables_where("analyze_count > 0")
    db.vacuum()
    assert tables_where("vacuum_count = 0") == {"theirs"}


def test_frequencies_are_exact_whatever_the_role_rounds_to(postgres, name, location):
    postgres.sql(f"ALTER DATABASE {name} SET extra_float_digits = 0")
    with ladderdb.Database(location, create=True) as db:
        words = db.dictionary(create=True)
        words.load({"cat": 0.1 + 0.2})
        words.remove(["cat"])
        words.undo()
        assert words.lookup("cat").frequency == 0.1 + 0.2


def test_an_upgrade_lets_the_readers_read_its_new_table(run, postgres, name, location):
    with closing(Store(connections_to(location))) as store:
        store.upgrade("0006")
    postgres.sql(
        "CREATE ROLE server LOGIN; GRANT SELECT ON ALL TABLES IN SCHEMA public TO server", name
    )
    assert run("db migrate --db", location).code == run("add cat --db", location).code == 0
    assert run("export --json --db", postgres.url(name, user="server")).code == 0


def test_writers_take_turns_whatever_the_servers_default_isolation(postgres, name, location):
    postgres.sql(f"ALTER DATABASE {name} SET default_transaction_isolation = 'serializable'")
    with ladderdb.Database(location, create=True) as db, db._store.write() as connection:
        level = connection.exec_driver_sql("SHOW transaction_isolation").scalar()
    assert level == "read committed"


def test_an_applications_own_tables_and_migrations_are_left_alone(cli, postgres, name):
    postgres.sql("CREATE TABLE alembic_version AS SELECT '0001' AS version_num", name)
    postgres.sql("CREATE TABLE words AS SELECT 'theirs' AS word", name)
    assert cli("solve cat cot").code == 3
    assert cli("add cat cot").code == cli("db check").code == 0
    assert postgres.sql("SELECT * FROM alembic_version, words", name) == [("0001", "theirs")]


def test_a_query_that_waits_for_a_lock_gives_up_and_the_next_pair_is_answered(make, location):
    import psycopg

    pairs = iter([("cat", "dog"), ("cat", "dog")])
    answers = make(WORDS).solve_many(pairs, rules=ladderdb.Rules(timeout=0.5))
    with psycopg.connect(location) as admin:
        admin.execute("LOCK TABLE ladderdb_words")
        assert isinstance(next(answers), ladderdb.GaveUpError)
    assert next(answers).steps == 3


def test_the_servers_own_statement_timeout_is_not_taken_for_ours(db):
    with pytest.raises(ladderdb.StorageError, match="statement_timeout"):  # noqa: PT012, SIM117
        with db._store.transaction() as reader:
            reader.stop_at(Deadline(600))
            reader.rows("SELECT set_config('statement_timeout', '50', true)")
            reader.rows("SELECT pg_sleep(60)")


@pytest.mark.parametrize(
    ("variable", "query", "seconds"),
    [(None, "", "10"), ("2", "", "2"), ("2", "&connect_timeout=7", "7")],
)
def test_the_wait_for_a_connection_can_be_set(location, monkeypatch, variable, query, seconds):
    monkeypatch.delenv("PGCONNECT_TIMEOUT", raising=False)
    if variable:
        monkeypatch.setenv("PGCONNECT_TIMEOUT", variable)
    with backend_for(location + query).connect() as driver:
        assert driver.info.get_parameters()["connect_timeout"] == seconds


def test_tables_further_along_the_search_path_are_used_and_upgraded_there(postgres, name, location):
    def schemas():
        ours = "SELECT DISTINCT schemaname FROM pg_tables WHERE tablename LIKE 'ladderdb%'"
        return sorted(schema for (schema,) in postgres.sql(ours, name))

    with closing(Store(connections_to(location))) as store:
        store.upgrade("0001")
    postgres.sql("CREATE SCHEMA b", name)
    both = f"{location}&options=-csearch_path%3Db,public"
    ladderdb.migrate(both)
    with ladderdb.Database(both) as db:
        db.dictionary(create=True).load(WORDS)
    assert schemas() == ["public"]
    ladderdb.migrate(f"{location}&options=-csearch_path%3Db")
    assert schemas() == ["b", "public"]
    with ladderdb.Database(both) as db:
        assert db.dictionaries() == []


def test_a_missing_database_or_a_narrow_encoding_names_the_cure(run, postgres):
    missing = run("add cat --db", postgres.url("missing"))
    assert (missing.code, "createdb" in missing.err) == (3, True)
    postgres.sql("CREATE DATABASE narrow TEMPLATE template0 ENCODING 'LATIN1'")
    narrow = run("add cat --db", postgres.url("narrow"))
    assert (narrow.code, "--encoding UTF8" in narrow.err) == (4, True)


def test_the_manuals_pg_dump_restores_with_the_views(cli, make, location, postgres, name):
    def run_from_the_manual(program):
        [line] = re.findall(f"^{program} .*", MANUAL, re.MULTILINE)
        subprocess.run(f"{programs()}/{line}", shell=True, check=True)

    words = make(WORDS)
    run_from_the_manual("pg_dump")
    words.remove(["cot"])
    cli("add emu --dict other")
    postgres.sql("DROP TABLE ladderdb_hidden CASCADE", name)
    run_from_the_manual("pg_restore")
    assert words.solve("cat", "dog").steps == 3
    assert postgres.sql("SELECT count(*) FROM ladderdb_word_view", name) == [(len(WORDS),)]
    assert cli("add emu --dict other").code == cli("db check").code == 0


def test_one_pipe_moves_a_dictionary_between_backends_whole(run, location):
    with ladderdb.Database("here.db", create=True) as db:
        words = db.dictionary(create=True)
        words.load({"Chapa": 2.5, "Capa": 1, "d'o": None}, keep_case=True, allow="'", letters="Ch")
        words.hide(["Capa", "absent"])
    for source, target in (("here.db", location), (location, "back.db")):
        export = [*LADDERDB, "export", "--format", "json", "--db", source]
        with subprocess.Popen(export, stdout=subprocess.PIPE) as exporting:
            load = [*LADDERDB, "load", "-", "--replace", "--db", target]
            subprocess.run(load, stdin=exporting.stdout, check=True)
        assert run("export --json --db", target).json == run("export --json --db here.db").json
