"""The HTTP API: its bodies, statuses and description."""

import asyncio
import importlib.util
import subprocess
import sys
from urllib.parse import parse_qsl

import pytest

import ladderdb

from support import need
from web_server import WORDS, diamonds, load, ranked, serving

ODD_NAMES = ["a/b", "a/solve", "puzzle", "/", "50% ?#&+", "żółw", "../up"]
ARGUMENTS = ("start", "end", "word", "pattern", "current")


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    path = tmp_path_factory.mktemp("api") / "words.db"
    for name in ("default", "english"):
        load(path, name, ranked(WORDS))
    load(path, "diamonds", diamonds(60))
    for name in ODD_NAMES:
        load(path, name, "cat cot")
    with ladderdb.Database(path) as db:
        db.dictionary().hide(["corm"])
    return path


@pytest.fixture(scope="module")
def server(path):
    with serving("--db", path, "--cors-origin", "https://Games.example/") as server:
        yield server


def command_for(question):
    route, _, query = question.partition("?")
    command = route.split("/")
    for name, value in parse_qsl(query):
        if name in ARGUMENTS and route != "puzzle/new":
            command.append(value)
        else:
            command += ["--" + name.replace("_", "-"), *[value] * (value != "true")]
    return command


@pytest.mark.parametrize(
    ("question", "status"),
    [
        ("solve?start=COLD&end=warm", 200),
        ("solve?start=cold&end=warm&avoid=word,card&include_hidden=true", 200),
        ("solve?start=cold&end=warm&via=bold&via=card", 200),
        ("solve?start=cold&end=warm&cost=alphabet", 200),
        ("solve?start=cold&end=warm&steps=5", 200),
        ("solve?start=act&end=cold&move=change&move=resize&move=anagram", 200),
        ("solve?start=told&end=farm&unlisted=both&min_frequency=1.5", 200),
        ("solve?start=cold&end=wram", 404),
        ("solve?start=cold&end=quiz", 422),
        ("solve?start=cold&end=warm&top=2", 422),
        ("solve?start=cold&end=warm&max_steps=3", 422),
        ("solve?start=cold&end=warm&timeout=0", 422),
        ("solve?start=cold&end=warm&via=word&steps=4", 400),
        ("solve?start=cold&end=warm&move=jump", 400),
        ("solve?start=cold&end=warm&timeout=nan", 400),
        ("solve-all?start=cold&end=warm", 200),
        ("solve-all?start=cold&end=warm&limit=1&steps=5", 200),
        ("solve-all?start=cold&end=cat", 422),
        ("solve-graph?start=cold&end=warm", 200),
        ("count?start=cold&end=warm", 200),
        ("count?start=cold&end=quiz", 200),
        ("neighbors?word=Cord", 200),
        ("lookup?word=corm", 200),
        ("lookup?word=żółw", 404),
        ("match?pattern=[cw]o?d&limit=3", 200),
        ("stats", 200),
        ("stats?length=3", 200),
        ("puzzle/new?steps=2-4&count=2&seed=monday&length=4&top=100", 200),
        ("puzzle/new?steps=2&start=cat&seed=x&unique=true&top=100", 200),
        ("puzzle/new?steps=30", 422),
        ("puzzle/hint?current=cord&end=warm", 200),
        ("puzzle/verify?word=cat&word=cot&word=dot", 200),
        ("puzzle/verify?word=cat&word=dog", 200),
        ("graph/longest?length=4&avoid=bold", 200),
    ],
)
def test_a_body_is_what_the_command_prints(server, path, run, question, status):
    response = server.ask(question)
    assert response.text + "\n" == run("", *command_for(question), "--json", "--db", path).out
    assert response.status_code == status
    assert response.headers["content-type"] == "application/json"


def test_the_list_of_dictionaries_is_that_of_list(server, path, run):
    assert server.get("/api/v1/dictionaries").json() == run("list --json --db", path).json


def test_a_missing_dictionary_lists_those_there_are(server):
    response = server.ask("stats", "klingon")
    assert (response.status_code, response.json()["error"]["code"]) == (404, "unknown_dictionary")
    assert "diamonds" in response.json()["error"]["dictionaries"]


@pytest.mark.parametrize("name", ODD_NAMES)
def test_any_name_can_be_asked_for(server, name):
    for question in ("solve?start=cat&end=cot", "puzzle/hint?current=cat&end=cot"):
        assert server.ask(question, name).json()["dictionary"] == name


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("solve?start=cold", "end is missing"),
        ("solve?start=cold&end=warm&db=other.db", "no parameter 'db'"),
        ("solve?start=cold&start=bold&end=warm", "start takes one value"),
        ("solve?start=cold&end=warm&top=many", "top takes one whole number"),
        ("solve?start=cold&end=warm&steps=1001", "from 0 to 1,000"),
        ("solve?start=cold&end=warm&include_hidden=perhaps", "true or false"),
        ("solve?start=cold&end=warm" + "&via=word" * 11, "at most 10"),
        ("solve?start=cold&end=warm&avoid=" + "a," * 201, "at most 200"),
        ("puzzle/new?steps=3&count=21", "from 1 to 20"),
        ("stats?length=" + "9" * 30, "length takes"),
        ("lookup?word=", "empty"),
        ("lookup?word=%FF", "not UTF-8"),
        ("lookup?word=a%00", "control character"),
        ("lookup?word=" + "a" * 16_000, "16,000 bytes"),
    ],
    ids=lambda text: text[:50],
)
def test_bad_input_is_400_and_says_what_is_wrong(server, question, said):
    response = server.ask(question)
    assert (response.status_code, response.json()["error"]["code"]) == (400, "invalid_input")
    assert said in response.json()["error"]["message"]


@pytest.mark.parametrize("route", ["/docs", "/healthz/", "/static/%2e%2e/_app.py", "/static/"])
def test_an_unknown_route_has_the_error_shape(server, route):
    response = server.get(route)
    assert (response.status_code, response.json()["error"]["code"]) == (404, "not_found")


def test_only_reading_is_allowed(server):
    response = server.client.delete(server.url + "/api/v1/dictionaries")
    assert (response.status_code, response.json()["error"]["code"]) == (405, "invalid_input")
    assert "GET" in response.headers["allow"]
    assert server.client.head(server.url + "/healthz").status_code == 200


def test_only_the_given_origins_may_read_from_a_script(server):
    def allowed(origin):
        headers = server.get("/healthz", headers={"origin": origin}).headers
        return headers.get("access-control-allow-origin")

    assert allowed("https://games.example") == "https://games.example"
    assert allowed("https://other.example") is None


def test_endless_ladders_are_cut_short_but_counted_exactly(server):
    answer = server.ask(f"solve-all?start={'a' * 120}&end={'b' * 120}&limit=3", "diamonds").json()
    assert (answer["count"], answer["truncated"], len(answer["ladders"])) == (2**60, True, 3)


def test_an_answer_too_large_to_send_is_refused(server):
    response = server.ask(f"solve-all?start={'a' * 120}&end={'b' * 120}&limit=200", "diamonds")
    assert response.status_code == 400
    assert "2,000,000 bytes" in response.json()["error"]["message"]


def test_the_description_has_every_route_of_the_contract(server):
    routes = "solve solve-all solve-graph count neighbors lookup match stats puzzle/new"
    routes += " puzzle/hint puzzle/verify graph/longest"
    assert set(server.get("/openapi.json").json()["paths"]) == {
        "/healthz",
        "/api/v1/dictionaries",
        *(f"/api/v1/dictionaries/{{name}}/{route}" for route in routes.split()),
    }


def test_schemathesis_finds_no_server_error_and_no_undescribed_answer(server, tmp_path):
    need(importlib.util.find_spec("schemathesis"), "schemathesis is not installed")
    # Left to itself it would seldom name a dictionary that exists.
    (tmp_path / "schemathesis.toml").write_text('[parameters]\n"path.name" = "default"\n')
    checks = "not_a_server_error,status_code_conformance,response_schema_conformance"
    options = f"--seed 1 --max-examples 25 --phases examples,fuzzing --checks {checks}"
    command = [sys.executable, "-c", "from schemathesis.cli import schemathesis as go; go()"]
    done = subprocess.run(
        [*command, "run", f"{server.url}/openapi.json", *options.split()],
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Tested: 14" in done.stdout


def test_create_app_takes_an_open_database_or_a_path(path):
    need(importlib.util.find_spec("fastapi"), "fastapi is not installed")
    import httpx

    from ladderdb.web import create_app

    async def words_in(app):
        async with httpx.AsyncClient(transport=httpx.ASGITransport(app)) as client:
            response = await client.get("http://127.0.0.1/api/v1/dictionaries/default/stats")
        return response.json()["words"]

    with ladderdb.Database(path) as db:
        for given in (db, path):
            assert asyncio.run(words_in(create_app(given))) == len(WORDS.split())
    with pytest.raises(ladderdb.NotFoundError):
        create_app("mistyped.db")
