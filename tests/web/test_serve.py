"""`ladderdb serve`: starting, sharing a database, and what it keeps to itself."""

import importlib.util
import os
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import ladderdb

from support import ROOT, need, spawn
from web_server import load, serving

SOLVE = "solve?start=cat&end=dog"
ONE_WAY, OTHER_WAY = ["cat", "cot", "cog", "dog"], ["cat", "dat", "dag", "dog"]
ALONE = {"connection": "close"}


@pytest.fixture
def path(tmp_path):
    need(importlib.util.find_spec("fastapi"), "fastapi is not installed")
    load(tmp_path / "words.db", words=ONE_WAY)
    return tmp_path / "words.db"


def test_a_new_installation_serves_the_built_in_list_and_stops_cleanly():
    with serving() as server:
        assert server.ask("solve?start=cold&end=warm", "english").json()["steps"] == 4
        foreign = server.get("/healthz", headers={"origin": "https://other.example"})
        assert "access-control-allow-origin" not in foreign.headers
    assert server.process.returncode == 0


def test_two_servers_on_one_database_see_an_edit_at_the_next_request(location):
    load(location, words=ONE_WAY)
    with serving("--db", location) as first, serving("--db", location) as second:
        # Enough for the first to answer from memory, while the second still asks the database.
        for server in [first] * 60 + [second]:
            assert server.ask(SOLVE).json()["words"] == ONE_WAY
        load(location, words=OTHER_WAY, replace=True)
        assert [it.ask(SOLVE).json()["words"] for it in (first, second)] == [OTHER_WAY] * 2
        with ladderdb.Database(location) as db:
            db.drop("default")
        assert [it.ask(SOLVE).status_code for it in (first, second)] == [404, 404]


def test_workers_give_whole_answers_while_the_dictionary_is_replaced(path):
    with serving("--db", path, "--workers", 2) as server, ThreadPoolExecutor(4) as clients:

        def ask(_):
            return server.get(f"/api/v1/dictionaries/default/{SOLVE}", headers=ALONE).json()

        for words in [OTHER_WAY, ONE_WAY] * 3:
            meanwhile = clients.map(ask, range(40))
            load(path, words=words, replace=True)
            assert all(answer["words"] in (ONE_WAY, OTHER_WAY) for answer in meanwhile)
            assert all(answer["words"] == words for answer in clients.map(ask, range(8)))


def test_a_lost_database_is_503_and_only_the_log_says_where_it_was(postgres):
    name = postgres.new_database()
    load(postgres.url(name), words=ONE_WAY)
    url = postgres.url(name, user="admin:s3cret")
    with serving("--db", url, "--workers", 2) as server:
        assert server.ask(SOLVE).json()["words"] == ONE_WAY
        pid = server.process.pid
        listing = subprocess.check_output(["ps", "-Aww", "-o", "ppid=,args="], text=True)
        workers = [line for line in listing.splitlines() if line.split()[0] == str(pid)]
        assert len(workers) >= 2
        assert "s3cret" not in "".join(workers)

        postgres.sql(f"DROP DATABASE {name} WITH (FORCE)")
        for response in (server.ask(SOLVE), server.get("/healthz")):
            assert (response.status_code, response.json()["error"]["code"]) == (503, "storage")
            assert name not in response.text
    assert name in server.log
    assert "s3cret" not in server.log


def test_a_schema_from_a_later_release_is_503_without_the_path(path):
    with serving("--db", path) as server:
        assert server.get("/healthz").status_code == 200
        change = "UPDATE ladderdb_version SET version_num = '9999'"
        script = f"import sqlite3; sqlite3.connect({str(path)!r}).executescript({change!r})"
        subprocess.run([sys.executable, "-c", script], check=True)
        for response in (server.ask(SOLVE), server.get("/healthz")):
            assert response.status_code == 503
            assert response.json()["error"]["code"] == "schema_too_new"
            assert path.name not in response.text


def test_a_port_in_use_is_explained(path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = spawn("serve", "--db", path, "--port", port, timeout=60)
    assert (done.code, done.out) == (2, "")
    assert done.err.startswith(f"Error: Port {port} is in use.")


@pytest.mark.parametrize(
    ("flags", "code", "said"),
    [
        ("--host 127..1", 2, "Cannot listen on '127..1'"),
        ("--cors-origin example.org", 2, "a scheme and a host"),
        ("--time-limit 0", 2, "more than 0"),
        ("--dict klingon", 3, "no dictionary 'klingon'"),
        ("--db mistyped.db", 3, "no database at"),
    ],
)
def test_a_mistake_is_reported_before_anything_starts(path, flags, code, said):
    done = spawn("serve", "--db", path, "--port", 0, "--workers", 2, *flags.split(), timeout=60)
    assert (done.code, len(done.err.splitlines())) == (code, 1)
    assert said in done.err
    assert not Path("mistyped.db").exists()


def test_without_the_extra_both_ways_in_say_what_to_install():
    def without_fastapi(code):
        script = f"import sys; sys.modules['fastapi'] = None; {code}"
        return subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)

    advice = "In ladderdb's folder, run: pip install '.[server]'\n"
    assert without_fastapi("import ladderdb.web").stderr.endswith(advice)
    done = without_fastapi("from ladderdb._cli.main import main; sys.exit(main(['serve']))")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert done.stderr.endswith(advice)


def test_an_application_mounted_in_another_warms_up_and_names_its_routes(path):
    script = f"""
import sys, threading
from fastapi import FastAPI
from ladderdb.web import create_app
from web_server import InProcess

site = InProcess(FastAPI())
site.app.mount("/ladders", create_app({str(path)!r}, metrics=True))
assert "numpy" not in sys.modules
assert site.get("/ladders/healthz").status_code == 200
for thread in threading.enumerate():
    if thread.name == "ladderdb-warm-up":
        thread.join()
assert "numpy" in sys.modules
assert 'route="/healthz",status="200"' in site.get("/ladders/metrics").text
"""
    paths = os.pathsep.join([str(ROOT), str(ROOT / "tests")])
    environment = os.environ | {"LADDERDB_FAST": "0", "PYTHONPATH": paths}
    subprocess.run([sys.executable, "-c", script], check=True, env=environment)
