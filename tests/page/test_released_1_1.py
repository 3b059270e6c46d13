"""The games and streaks that release 1.1 left in a browser still show as they did."""

import json

import pytest

import ladderdb

from page.browsing import enter, press, restore, rungs, shown_game, static_host, statistics
from support import ROOT
from web_server import load, serving

RELEASED = ROOT / "tests" / "compatibility" / "released" / "browser-1.1"
# What local storage held, what each address then showed, and the files of an exported site.
BROWSER = json.loads((RELEASED / "browser.json").read_text(encoding="utf-8"))


@pytest.fixture
def words():
    load("words.db", words=RELEASED / "words.txt", fold="accents")
    with ladderdb.Database("words.db") as db:
        yield db.dictionary()


def test_the_served_pages_games_show_as_they_did(page, words):
    released = BROWSER["served"]
    with serving("--db", "words.db") as server:
        restore(page, f"{server.url}/healthz", released["storage"])
        assert {it: shown_game(page, server.url + it) for it in released["shown"]} == released[
            "shown"
        ]


def test_a_sites_days_and_levels_show_as_they_did(page, words, tmp_path):
    released = BROWSER["sites"]
    for name in ("daily", "levels"):
        words.export_puzzles(RELEASED / f"{name}.json", tmp_path / name, format="site")
    with static_host(tmp_path) as host:
        restore(page, host, released["storage"])
        assert {it: shown_game(page, host + it) for it in released["shown"]} == released["shown"]


def test_a_released_game_is_played_on_and_outlasts_a_change_of_levels(
    page, words, tmp_path, expect
):
    puzzles = json.loads((RELEASED / "levels.json").read_text(encoding="utf-8"))
    del puzzles["puzzles"][1]
    words.export_puzzles(puzzles, tmp_path / "levels", format="site")
    with static_host(tmp_path) as host:
        restore(page, host, BROWSER["sites"]["storage"])
        page.goto(f"{host}/levels/")
        expect(rungs(page)).to_have_text(["rire", "pire", "paré", "pari"])
        press(page, "Undo")
        page.reload()
        expect(rungs(page)).to_have_text(["rire", "pire", "pari"])
        enter(page, "paré", "pari")
        expect(statistics(page)).to_have_text(["4", "4", "4"])
