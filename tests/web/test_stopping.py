"""Work stops when its request has timed out, or the server is told to stop."""

import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from web_server import ENDLESS, in_process, load, load_maze, serving, until


@pytest.mark.parametrize(("stop", "workers"), [(signal.SIGTERM, 2), (signal.SIGINT, 1)])
def test_a_busy_server_stops_long_before_its_time_limit(tmp_path, stop, workers):
    load_maze(path := tmp_path / "words.db")
    flags = ("--time-limit", 600, "--workers", workers, "--metrics", "--access-log")
    with ThreadPoolExecutor(3) as clients, serving("--db", path, *flags) as server:

        def in_hand():
            names = ("ladderdb_requests_running", "ladderdb_queue_depth")
            return sum(server.figure(name) for name in names)

        asked = [clients.submit(server.ask, ENDLESS, "maze") for _ in range(3)]
        until(lambda: in_hand() == 3)
        server.process.send_signal(stop)
        assert server.process.wait(30) == 0
        for request in asked:
            response = request.result()
            assert (response.status_code, response.headers["retry-after"]) == (503, "1")
            assert "stopping" in response.json()["error"]["message"]
    assert server.log.count(f"{ENDLESS} 503 ") == 3


@pytest.mark.parametrize("route", ["stats", "solve?start=cold&end=warm"])
def test_a_request_stuck_in_a_statement_frees_its_place(postgres, route):
    import psycopg

    load(url := postgres.url(postgres.new_database()))
    server = in_process(url, time_limit=0.3, metrics=True)
    with psycopg.connect(url) as admin:
        admin.execute("LOCK TABLE ladderdb_words")
        assert server.ask(route).json()["error"]["code"] == "timeout"
        until(lambda: server.figure("ladderdb_requests_running") == 0)
        admin.rollback()
        until(lambda: server.ask(route).status_code == 200)
