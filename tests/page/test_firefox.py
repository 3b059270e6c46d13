"""A whole game in a second engine, against the server and on an exported site."""

import shutil

import pytest

import ladderdb

from page.browsing import CHAIN, levels, static_host
from page.marionette import firefox
from support import need
from web_server import until


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    program = need(shutil.which("firefox-esr"), "Firefox is not on the PATH (Debian: firefox-esr)")
    with firefox(program, tmp_path_factory.mktemp("firefox") / "profile") as browser:
        yield browser


@pytest.fixture(params=["server", "site"])
def solution(request, browser, path, server, tmp_path):
    """A puzzle is open."""
    with ladderdb.Database(path) as db:
        words = db.dictionary("chain")
        [puzzle] = words.puzzles(steps="4-6", seed="x")
        words.export_puzzles([puzzle], tmp_path, format="site")
    with static_host(tmp_path) as site:
        served = f"{server.url}/?view=play&dict=chain&seed=x"
        browser.send("Navigate", url=site if request.param == "site" else served)
        yield puzzle.solution


def test_a_game_is_judged_hinted_kept_and_shared(browser, solution):
    start, second, third, *rest = solution
    browser.wait_for(f"From {start}, towards")
    browser.enter("zzz")
    browser.wait_for("zzz is not in this dictionary.")
    assert browser.evaluate("document.activeElement.value") == "zzz"
    browser.enter(second.upper())
    browser.enter(start)
    browser.wait_for(f"{start} is already on your ladder.")
    browser.enter(third)
    browser.wait_for("2 steps")
    browser.press("Undo")
    browser.press("Hint")
    browser.wait_for(f"Try {third}.")
    browser.send("Refresh")
    browser.wait_for("1 step · 1 hint")
    for word in (third, *rest, ""):
        browser.enter(word)
    browser.wait_for("Solved on par!")
    browser.press("Copy result")
    browser.wait_for("Copied.")


def test_a_site_plays_offline(browser, make, publish, url, is_down):
    publish(make(CHAIN), levels("cat cot dot"))
    browser.send("Navigate", url=url)
    is_kept = "navigator.serviceWorker.ready.then(() => caches.match('ladderdb/contents.bin'))"
    until(lambda: browser.evaluate(f"{is_kept}.then(Boolean)"))
    is_down.set()
    browser.send("Navigate", url=f"{url}?level=1")
    browser.wait_for("From cat, towards")
    for word in ("cot", "dot"):
        browser.enter(word)
    browser.wait_for("Solved on par!")
