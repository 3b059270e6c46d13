"""`serve --access-log` and `--metrics`."""

import importlib.util
import os
import re
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest

import ladderdb

from support import ROOT, need
from web_server import ENDLESS, WORDS, in_process, load, load_maze, serving, until

SOLVE = "/api/v1/dictionaries/default/solve?start=cold&end=warm"
SOLVE_ROUTE = "/api/v1/dictionaries/{name}/solve"
LINE = re.compile(r"(\S+Z) (\S+) (\S+) (\S+) (\d{3}) \d+\.\dms")
ALONE = {"connection": "close"}


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    for module in ("fastapi", "prometheus_client"):
        need(importlib.util.find_spec(module), f"{module} is not installed")
    path = tmp_path_factory.mktemp("watching") / "words.db"
    load(path, words=WORDS)
    load_maze(path)
    return path


def test_the_log_has_one_line_a_request_whatever_the_request_holds(path):
    began = datetime.now(UTC).replace(microsecond=0)
    with serving("--db", path, "--access-log") as server:
        server.get(SOLVE)
        server.client.delete(server.url + "/healthz")
        server.get("/a%0A2027-01-01T00:00:00.000Z%20b?%1B[2J=ż")
        server.get("/healthz", headers={"x-forwarded-for": "a GET /b 200 1.0ms"})
        server.ask("lookup?word=" + "a" * 9000)
        with socket.create_connection(("127.0.0.1", server.port)) as connection:
            connection.sendall(b'GET /"a"\\n HTTP/1.1\r\nHost: here\r\n\r\n')
            connection.recv(1000)
        assert server.get("/metrics").status_code == 404
    _greeting, *lines = server.log.splitlines()
    fields = [LINE.fullmatch(line).groups() for line in lines]
    assert all(began <= datetime.fromisoformat(it[0]) <= datetime.now(UTC) for it in fields)
    long = ("/api/v1/dictionaries/default/lookup?word=" + "a" * 9000)[:1000] + "..."
    assert [(method, target) for _, _, method, target, _ in fields] == [
        ("GET", SOLVE),
        ("DELETE", "/healthz"),
        ("GET", "/a%0A2027-01-01T00:00:00.000Z%20b?%1B[2J=%C5%BC"),
        ("GET", "/healthz"),
        ("GET", long),
        ("GET", "/%22a%22%5Cn"),
        ("GET", "/metrics"),
    ]
    assert [it[-1] for it in fields[:4]] == ["200", "405", "404", "200"]
    assert fields[0][1] == "127.0.0.1"


def test_no_request_can_invent_a_label(path, capsys):
    server = in_process(path, metrics=True)
    for number in range(3):
        server.get(f"/nowhere{number}")
        server.get(f"/static/{number}.js")
        server.ask(f"solve?start=a{number}&end=b", f"missing{number}")
        server.request(f"METHOD{number}", "/healthz")
    server.get(SOLVE)
    counts = {
        (sample.labels.pop("route"), sample.labels.pop("status"), *sample.labels): sample.value
        for sample in server.samples("ladderdb_requests_total")
    }
    assert server.figure("ladderdb_request_duration_seconds_count", route=SOLVE_ROUTE) == 4
    assert server.figure("ladderdb_cache_bytes") > 0
    assert counts == {
        ("other", "404"): 6,
        (SOLVE_ROUTE, "404"): 3,
        ("/healthz", "405"): 3,
        (SOLVE_ROUTE, "200"): 1,
    }
    assert capsys.readouterr().err == ""


def test_a_bug_is_logged_and_counted_as_500(path, capsys):
    server = in_process(path, metrics=True, access_log=True)
    server.app.add_route("/bug", lambda request: 1 / 0)
    assert server.get("/bug").status_code == 500
    assert server.figure("ladderdb_requests_total", status="500") == 1
    assert " GET /bug 500 " in capsys.readouterr().err


def test_the_figures_add_up_over_workers_and_outlive_one(path, tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    flags = ("--metrics", "--access-log", "--workers", 2, "--time-limit", 60)
    with ThreadPoolExecutor(6) as clients, serving("--db", path, *flags, TMPDIR=scratch) as server:

        def workers():
            """Those that have counted a request."""
            return [int(it.stem.removeprefix("counter_")) for it in scratch.glob("*/counter_*.db")]

        def solved():
            return server.figure("ladderdb_requests_total", route=SOLVE_ROUTE, status="200")

        def in_hand():
            names = ("ladderdb_requests_running", "ladderdb_queue_depth")
            return [server.figure(name, pool="costly") for name in names]

        server.client.headers.update(ALONE)
        asked = 0
        while len(workers()) < 2:
            asked += len(list(clients.map(server.get, [SOLVE] * 12)))
        assert {solved() for _ in range(8)} == {asked}

        for _ in range(5):
            clients.submit(server.ask, ENDLESS, "maze")
        until(lambda: sum(in_hand()) == 5)
        assert in_hand()[1] >= 1

        for worker in workers():
            os.kill(worker, signal.SIGKILL)
        until(lambda: in_hand() == [0, 0])
        assert solved() == asked
    assert server.log.count(f" GET {SOLVE} 200 ") == asked
    assert list(scratch.iterdir()) == []


TWO_MOUNTED = f"""
import os, sys
from concurrent.futures import ThreadPoolExecutor
from fastapi import FastAPI
from prometheus_client import Counter
import ladderdb
from ladderdb.web import create_app
from web_server import ENDLESS, InProcess, until

Counter("shop_orders", "The host's own.").inc()
site, apps = InProcess(FastAPI()), []
shared = ladderdb.Database(sys.argv[1])
for prefix, db in (("/a", shared), ("/b", sys.argv[1]), ("/c", shared)):
    apps.append(InProcess(create_app(db, metrics=True, time_limit=60)))
    site.app.mount(prefix, apps[-1].app)
first, second, third = apps

for _ in range(9):
    site.get("/a{SOLVE}")
one_cache = first.figure("ladderdb_cache_bytes")
third.get("/healthz")
assert first.figure("ladderdb_cache_bytes") == one_cache > 0
for _ in range(3):
    site.get("/b{SOLVE}")
for app in apps:
    assert app.figure("ladderdb_requests_total", route="{SOLVE_ROUTE}") == 12
    assert app.figure("ladderdb_request_duration_seconds_count", route="{SOLVE_ROUTE}") == 12
    assert app.figure("ladderdb_cache_bytes") > one_cache
    assert "shop_orders" not in app.get("/metrics").text

clients = ThreadPoolExecutor(2)
for app in (first, second):
    clients.submit(app.ask, ENDLESS, "maze")
until(lambda: third.figure("ladderdb_requests_running", pool="costly") == 2)
os._exit(0)
"""


def test_applications_mounted_in_one_process_add_up_and_leave_out_the_hosts_figures(path, tmp_path):
    # A process of its own, since the library reads the variable once, when it is imported.
    environment = os.environ | {
        "PROMETHEUS_MULTIPROC_DIR": str(tmp_path),
        "LADDERDB_FAST": "0",
        "PYTHONPATH": os.pathsep.join([str(ROOT), str(ROOT / "tests")]),
    }
    subprocess.run([sys.executable, "-c", TWO_MOUNTED, path], check=True, env=environment)


def test_without_a_folder_each_application_has_its_own_figures(path):
    first, second = in_process(path, metrics=True), in_process(path, metrics=True)
    for server in (first, first, second):
        server.get(SOLVE)
    counts = [it.figure("ladderdb_requests_total", route=SOLVE_ROUTE) for it in (first, second)]
    assert counts == [2, 1]


def test_a_missing_folder_for_the_figures_is_named(path, monkeypatch):
    import prometheus_client  # noqa: F401  (Before the variable is set, or it would stay in force.)

    monkeypatch.setenv("PROMETHEUS_MULTIPROC_DIR", "absent")
    with pytest.raises(ladderdb.InvalidInputError, match="'absent', which is not a folder"):
        in_process(path, metrics=True)


def test_metrics_without_their_library_say_what_to_install(path):
    script = (
        "import sys; sys.modules['prometheus_client'] = None; from ladderdb._cli.main import main; "
        f"sys.exit(main(['serve', '--metrics', '--port', '0', '--db', {str(path)!r}]))"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, timeout=60
    )
    assert done.returncode == 2
    assert re.fullmatch(r"Error: --metrics needs .* pip install '\.\[server\]'\n", done.stderr)
