"""The games, backups, drafts and files that release 1.2 left with its users still open whole."""

import json

import pytest

import ladderdb

from page.browsing import button, move_to, press, restore, shown_game, static_host, statistics
from support import ROOT
from web_server import load, serving

RELEASED = ROOT / "tests" / "compatibility" / "released" / "browser-1.2"
# What local storage held, and what each address then showed.
BROWSER = json.loads((RELEASED / "browser.json").read_text(encoding="utf-8"))
DRAFT = """() => ({
    text: document.querySelector("textarea").value,
    title: document.querySelector("[aria-label='3. Print'] [type=text]").value,
    settings: [...document.querySelectorAll(".settings select")].map((it) => it.value),
    ticked: [...document.querySelectorAll("[type=checkbox]:checked")].map((it) => it.value),
    ladders: [...document.querySelectorAll(".draft-ladder")].map(
        (it) => [...it.querySelectorAll(".tiles")].map((word) => word.ariaLabel)),
    clues: Object.fromEntries(
        [...document.querySelectorAll("[data-word]")].map((it) => [it.dataset.word, it.value])),
})"""


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    path = tmp_path_factory.mktemp("released") / "words.db"
    load(path, words=RELEASED / "english.txt")
    load(path, "french", RELEASED / "french.txt", language="fr")
    with ladderdb.Database(path) as db:
        db.dictionary("default").tag("clued", (RELEASED / "english.txt").read_text().split())
    return path


@pytest.fixture(scope="module")
def server(path):
    with serving("--db", path) as server:
        yield server


@pytest.fixture(scope="module")
def host(path, tmp_path_factory):
    top = tmp_path_factory.mktemp("sites")
    with ladderdb.Database(path) as db:
        export = db.dictionary("default").export_puzzles
        for name in ("daily", "levels"):
            export(RELEASED / f"{name}.json", top / name, format="site")
        export(
            RELEASED / "levels.json", top / "clued", format="site", clued=True, builtin_clues=True
        )
    with static_host(top) as host:
        yield host


def test_the_served_pages_games_show_as_they_did(page, server):
    released = BROWSER["served"]
    restore(page, f"{server.url}/healthz", released["storage"])
    assert {it: shown_game(page, server.url + it) for it in released["shown"]} == released["shown"]


def test_a_sites_games_show_as_they_did(page, host):
    released = BROWSER["sites"]
    restore(page, host, released["storage"])
    assert {it: shown_game(page, host + it) for it in released["shown"]} == released["shown"]


@pytest.mark.parametrize(
    ("where", "name", "backup"),
    [
        ("served", "default", "backup-default.json"),
        ("served", "french", "backup-french.txt"),
        ("sites", "daily", "backup-daily.txt"),
        ("sites", "levels", "backup-levels.json"),
    ],
)
def test_a_backup_comes_in_as_a_file_or_a_code(page, server, host, expect, where, name, backup):
    released, top = BROWSER[where], server.url if where == "served" else host
    addresses = [it for it in released["shown"] if name in it]
    page.goto(top + addresses[0])
    figures = statistics(page)
    if backup.endswith(".json"):
        page.locator("[type=file]").set_input_files(RELEASED / backup)
    else:
        page.locator(".progress [type=text]").fill((RELEASED / backup).read_text())
        page.keyboard.press("Enter")
    expect(figures).to_have_text(released["statistics"][name])
    assert shown_game(page, top + addresses[-1]) == released["shown"][addresses[-1]]


def test_each_dictionarys_draft_shows_as_it_did(page, server, expect):
    released = BROWSER["worksheets"]
    restore(page, f"{server.url}/healthz", released["storage"])
    for name in ("french", "default"):
        move_to(page, f"{server.url}/?view=worksheet&dict={name}")
        button(page, "Make ladders").wait_for()
        assert page.evaluate(DRAFT) == released["shown"][name]
    # The last ladder is still being written, and a clue from an earlier sheet is remembered.
    for _ in range(2):
        press(page, "Take back a word")
    page.get_by_label("Next word").fill("act")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Clue for act")).to_have_value("Play a part on a stage")


@pytest.mark.parametrize("name", ["default", "french"])
def test_a_saved_worksheet_opens_with_its_title_ladders_and_clues(page, server, expect, name):
    page.goto(f"{server.url}/?view=worksheet&dict={name}")
    page.locator("[type=file]").set_input_files(RELEASED / f"worksheet-{name}.json")
    expect(page.get_by_role("status")).to_contain_text("Opened")
    opened, released = page.evaluate(DRAFT), BROWSER["worksheets"]["shown"][name]
    parts = ("title", "ladders", "clues")
    assert [opened[it] for it in parts] == [released[it] for it in parts]
