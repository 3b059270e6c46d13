"""No request can take all of the server."""

import itertools
from concurrent.futures import ThreadPoolExecutor, as_completed

import pytest

from web_server import ENDLESS, load, load_maze, serving

CUBE = ["".join(letters) for letters in itertools.product("ab", repeat=10)]
ENDS = f"start={'a' * 10}&end={'b' * 10}"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    path = tmp_path_factory.mktemp("limits") / "words.db"
    load(path)
    load(path, "cube", CUBE)
    load(path, "larger", ["".join(letters) for letters in itertools.product("ab", repeat=12)])
    load_maze(path)
    with serving("--db", path, "--time-limit", 2) as server:
        yield server


@pytest.mark.parametrize("limit", [0, 5000])
def test_lists_stop_at_a_thousand_and_say_so(server, limit):
    ladders = server.ask(f"solve-all?{ENDS}&limit={limit}", "cube").json()
    assert (len(ladders["ladders"]), ladders["truncated"]) == (1000, True)
    words = server.ask(f"match?pattern={'?' * 10}&limit={limit}", "cube").json()
    assert (words["words"], words["truncated"]) == (CUBE[:1000], True)


def test_a_huge_graph_is_refused(server):
    response = server.ask(f"solve-graph?start={'a' * 12}&end={'b' * 12}", "larger")
    assert response.status_code == 400
    assert "24,576 edges" in response.json()["error"]["message"]


def test_a_request_cannot_raise_the_time_limit(server):
    response = server.ask(f"{ENDLESS}&timeout=600", "maze")
    assert (response.status_code, response.json()["error"]["code"]) == (422, "timeout")
    assert "after 2 seconds" in response.json()["error"]["message"]


def test_plain_requests_are_answered_while_costly_ones_are_turned_away(server):
    with ThreadPoolExecutor(14) as clients:
        flood = [clients.submit(server.ask, ENDLESS, "maze") for _ in range(14)]
        refused = next(as_completed(flood)).result()
        assert (refused.status_code, refused.json()["error"]["code"]) == (503, "busy")
        assert refused.headers["retry-after"] == "1"
        assert server.ask("solve?start=cold&end=warm").json()["steps"] == 4
        assert server.get("/healthz").json() == {"ok": True}
        assert not all(request.done() for request in flood)
    assert {request.result().json()["error"]["code"] for request in flood} == {"busy", "timeout"}
    assert server.ask("stats").status_code == 200
