"""A server on loopback answers only to the names that it knows."""

import pytest

import ladderdb

from web_server import in_process, load, serving


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    load(path := tmp_path_factory.mktemp("hosts") / "words.db")
    return path


def status(server, host, route="/api/v1/dictionaries"):
    return server.get(route, headers={"host": host}).status_code


def test_a_page_that_rebinds_its_name_to_loopback_reads_nothing(path):
    with serving("--db", path) as server:
        for route in ("/", "/healthz", "/openapi.json", "/api/v1/dictionaries/default/stats"):
            refused = server.get(route, headers={"host": f"games.example:{server.port}"})
            assert (refused.status_code, refused.json()["error"]["code"]) == (400, "invalid_input")
            assert "--allow-host" in refused.json()["error"]["message"]
        for host in (
            "localhost.games.example",
            "127.0.0.1.games.example",
            "a@localhost",
            "0.0.0.0",
        ):
            assert status(server, host) == 400
        for host in ("localhost", "LocalHost.:80", "a.localhost", "127.0.0.2:1", "[::1]:8000"):
            assert status(server, host) == 200


def test_the_names_that_are_given_are_answered_on_any_port(path):
    with serving("--db", path, "--allow-host=Games.example", "--allow-host=żółw.example") as server:
        hosts = ["games.example", "games.example:443", "xn--w-uga1v8h.example", "a.games.example"]
        assert [status(server, host) for host in hosts] == [200, 200, 200, 400]


@pytest.mark.parametrize(("names", "answer"), [(None, 200), (["*"], 200), ([], 400), (["b"], 400)])
def test_an_application_leaves_the_host_alone_unless_told(path, names, answer):
    assert status(in_process(path, allow_hosts=names), "games.example") == answer


@pytest.mark.parametrize("name", ["https://games.example", "*.example", ""])
def test_what_is_not_a_name_is_refused(path, name):
    with pytest.raises(ladderdb.InvalidInputError, match="takes a name alone"):
        in_process(path, allow_hosts=[name])
