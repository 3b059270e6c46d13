"""The HTTP API: its bodies, statuses and description."""

import importlib.util
import itertools
import json
import re
import subprocess
import sys
from urllib.parse import parse_qsl

import pytest

import ladderdb

from support import need
from web_server import WORDS, diamonds, in_process, load, ranked, serving

ODD_NAMES = ["a/b", "a/solve", "puzzle", "/", "50% ?#&+", "żółw", "../up"]
ARGUMENTS = ("start", "end", "word", "pattern", "current")
# A whole shell command, in backticks, may hold flags.
FLAG = re.compile(r"^[^`]*(`[^`]*`[^`]*)*--[a-z]")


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
        db.dictionary().tag("easy", ["cold", "wold", "word", "worm", "warm"])
    return path


@pytest.fixture(scope="module")
def server(path):
    origins = ["https://Games.example/", "https://a.example:443", "http://b.example:443"]
    with serving("--db", path, *(f"--cors-origin={origin}" for origin in origins)) as server:
        yield server


def command_for(asked):
    route, _, query = asked.partition("?")
    command = route.split("/")
    for name, value in parse_qsl(query):
        if name in ARGUMENTS and route != "puzzle/new":
            command.append(value)
        else:
            flag = "--" + name.replace("_", "-")
            command += [flag] if value == "true" else [flag, value]
    return command


@pytest.mark.parametrize(
    ("asked", "status"),
    [
        ("solve?start=COLD&end=warm", 200),
        ("solve?start=cold&end=warm&avoid=word,card&include_hidden=true", 200),
        ("solve?start=cold&end=warm&via=bold&via=card", 200),
        ("solve?start=cold&end=warm&cost=alphabet", 200),
        ("solve?start=cold&end=warm&steps=5", 200),
        ("solve?start=act&end=cold&move=change&move=resize&move=anagram", 200),
        ("solve?start=told&end=farm&unlisted=both&min_frequency=1.5", 200),
        ("solve?start=cold&end=warm&within=easy", 200),
        ("solve?start=cold&end=warm&within=hard", 404),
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
        ("puzzle/new?steps=2-4&date=2027-01-01&length=3-4&top=100", 200),
        ("puzzle/new?steps=2-4&seed=a&ends=easy", 200),
        ("puzzle/new?steps=2&ends=hard", 404),
        ("puzzle/new?steps=2&date=2027-02-30", 400),
        ("puzzle/new?steps=2&date=2027-01-01&count=2", 400),
        ("puzzle/new?steps=2&length=5-3", 400),
        ("puzzle/new?steps=30", 422),
        ("puzzle/hint?current=cord&end=warm", 200),
        ("puzzle/verify?word=cat&word=cot&word=dot", 200),
        ("puzzle/verify?word=cat&word=dog", 200),
        ("puzzle/verify?word=cat,cot,dot", 200),
        ("graph/longest?length=4&avoid=bold", 200),
    ],
)
def test_a_body_is_what_the_command_prints(server, path, run, asked, status):
    response = server.ask(asked)
    printed = run("", *command_for(asked), "--json", "--db", path).out
    if status == 200:
        assert response.text + "\n" == printed
    else:
        # A message spells options for its reader.
        sent, shown = response.json()["error"], json.loads(printed)["error"]
        assert not FLAG.search(sent.pop("message"))
        del shown["message"]
        assert sent == shown
    assert response.status_code == status
    assert response.headers["content-type"] == "application/json"


@pytest.mark.parametrize(
    ("asked", "named"),
    [
        ("solve?start=cold&end=warm&max_steps=3", "max_steps"),
        ("solve?start=cold&end=warm&top=2", "top"),
        ("solve?start=cold&end=warm&min_frequency=nan", "min_frequency"),
        ("solve?start=cold&end=warm&move=jump", "move"),
        ("solve?start=cold&end=cat", "move=resize"),
        ("solve?start=cold&end=wram", "unlisted=both"),
        ("solve?start=cold&end=warm&timeout=0", "timeout"),
        ("solve?start=cold&end=warm&via=word&steps=4", "via"),
    ],
)
def test_a_message_names_parameters_and_never_a_flag(server, asked, named):
    message = server.ask(asked).json()["error"]["message"]
    assert re.search(rf"\b{named}\b", message)
    assert not FLAG.search(message)


def test_no_wrong_value_of_any_parameter_brings_a_flag_into_a_message(server):
    right = {"start": "cold", "end": "warm", "word": "cold", "current": "cold", "steps": "2"}
    messages = set()
    for path, methods in server.get("/openapi.json").json()["paths"].items():
        parameters = methods.get("get", {}).get("parameters", [])
        parameters = [it for it in parameters if it["in"] == "query"]
        required = {it["name"]: right.get(it["name"], "c?t") for it in parameters if it["required"]}
        for parameter, value in itertools.product(parameters, ["0", "1", "quiz"]):
            query = {**required, parameter["name"]: value}
            body = server.get(path.format(name="default"), params=query).json()
            messages.add(body.get("error", body).get("message") or "")
    assert len(messages) > 30
    assert [message for message in messages if FLAG.search(message)] == []


def test_the_list_of_dictionaries_is_that_of_list(server, path, run):
    assert server.get("/api/v1/dictionaries").json() == run("list --json --db", path).json


def test_a_tag_narrows_the_search_and_a_missing_one_lists_those_there_are(server):
    ladder = server.ask("solve?start=cold&end=warm&within=easy").json()
    assert ladder["words"] == ["cold", "wold", "word", "worm", "warm"]
    error = server.ask("match?pattern=c???&within=hard").json()["error"]
    assert (error["code"], error["tags"]) == ("not_found", ["easy"])


@pytest.mark.parametrize(
    ("answer", "valid"), [("&word=cat,cot,dot", True), ("&word=cat", False), ("", False)]
)
def test_an_answer_is_judged_against_its_puzzle(server, answer, valid):
    assert server.ask(f"puzzle/verify?start=cat&end=dot{answer}").json()["valid"] is valid


def test_a_missing_dictionary_lists_those_there_are(server):
    response = server.ask("stats", "klingon")
    assert (response.status_code, response.json()["error"]["code"]) == (404, "unknown_dictionary")
    assert "diamonds" in response.json()["error"]["dictionaries"]


@pytest.mark.parametrize("name", ODD_NAMES)
def test_any_name_can_be_asked_for(server, name):
    for asked in ("solve?start=cat&end=cot", "puzzle/hint?current=cat&end=cot"):
        assert server.ask(asked, name).json()["dictionary"] == name


@pytest.mark.parametrize(
    ("asked", "said"),
    [
        ("solve?start=cold", "end is missing"),
        ("solve?start=cold&end=warm&db=other.db", "no parameter 'db'"),
        ("solve?start=cold&start=bold&end=warm", "start takes one value"),
        (
            "solve?start=cold&end=warm&top=many",
            "top cannot be 'many'. Input should be a valid integer",
        ),
        ("solve?start=cold&end=warm&steps=1001", "less than or equal to 1000"),
        ("solve?start=cold&end=warm&include_hidden=perhaps", "valid boolean"),
        ("solve?start=cold&end=warm" + "&via=word" * 11, "at most 10"),
        ("solve?start=cold&end=warm&avoid=" + "a," * 201, "at most 200"),
        ("puzzle/new?steps=3&count=21", "less than or equal to 20"),
        ("puzzle/new?steps=3&exclude=old.json", "no parameter 'exclude'"),
        ("puzzle/new?steps=3&length=" + "9" * 5000, "length"),
        ("puzzle/new?steps=3&length=0", "length"),
        ("stats?length=" + "9" * 30, "length cannot be"),
        ("lookup?word=", "empty"),
        ("lookup?word=%FF", "not UTF-8"),
        ("lookup?word=a%00", "control character"),
        ("lookup?word=" + "a" * 16_000, "16,000 bytes"),
    ],
    ids=lambda text: text[:50],
)
def test_bad_input_is_400_and_says_what_is_wrong(server, asked, said):
    response = server.ask(asked)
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

    # A browser leaves out the port that is usual for the scheme.
    for origin in ("https://games.example", "https://a.example", "http://b.example:443"):
        assert allowed(origin) == origin
    assert allowed("https://other.example") is allowed("http://b.example") is None


@pytest.mark.parametrize(("origin", "status"), [("https://a.example", 200), ("http://c.test", 400)])
def test_only_those_origins_may_post_for_a_worksheet(server, origin, status):
    asking = {"access-control-request-method": "POST", "origin": origin}
    asking["access-control-request-headers"] = "content-type"
    url = f"{server.url}/api/v1/dictionaries/default/puzzle/worksheet"
    assert server.client.options(url, headers=asking).status_code == status


def test_endless_ladders_are_cut_short_but_counted_exactly(server):
    answer = server.ask(f"solve-all?start={'a' * 120}&end={'b' * 120}&limit=3", "diamonds").json()
    assert (answer["count"], answer["truncated"], len(answer["ladders"])) == (2**60, True, 3)


def test_an_answer_too_large_to_send_is_refused(server):
    response = server.ask(f"solve-all?start={'a' * 120}&end={'b' * 120}&limit=200", "diamonds")
    assert response.status_code == 400
    assert "2,000,000 bytes" in response.json()["error"]["message"]


def test_the_description_has_every_route_of_the_contract(server):
    routes = "solve solve-all solve-graph count neighbors lookup match stats puzzle/new"
    routes += " puzzle/hint puzzle/verify puzzle/worksheet graph/longest"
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
    assert "Tested: 15" in done.stdout


def test_create_app_takes_an_open_database_or_a_path(path):
    with ladderdb.Database(path) as db:
        for given in (db, path):
            assert in_process(given).ask("stats").json()["words"] == len(WORDS.split())
    with pytest.raises(ladderdb.NotFoundError):
        in_process("mistyped.db")
