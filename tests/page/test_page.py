"""The page, in a real browser."""

import datetime
import importlib.util
import shutil
from urllib.parse import urlencode

import pytest

import ladderdb

from support import need
from web_server import WORDS, diamonds, load, ranked, serving

MARKUP = '"><img src=x>/'
QUIET = "--disable-gpu --disable-quic --no-first-run --disable-background-networking"
QUIET += " --disable-component-update --disable-sync"


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "words.db"
    load(path, words=ranked(WORDS))
    load(path, "chain", "cat cot dot dog dig big bit")
    load(path, "diamonds", diamonds(60))
    load(path, "hebrew", "שלום חלום חלון")
    load(path, "indic", "பால் கால் क्षमा क्षमी")
    load(path, "spanish", "llama chama", letters="ch,ll")
    load(path, "lonely", "quiz")
    load(path, MARKUP, "<b>a <b>b <i>b", allow="<>")
    return path


@pytest.fixture(scope="module")
def server(path):
    with serving("--db", path) as server:
        yield server


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    need(chromium, "Chromium is not on the PATH (Debian: chromium)")
    need(importlib.util.find_spec("playwright"), "playwright is not installed")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET.split())


@pytest.fixture
def expect(browser):
    from playwright.sync_api import expect

    expect.set_options(timeout=20_000)
    return expect


@pytest.fixture
def page(browser):
    """Fails the test if a script throws, breaks the policy, or fetches from elsewhere."""
    page, faults = browser.new_page(reduced_motion="reduce"), []
    page.on("pageerror", faults.append)
    page.on("console", lambda it: "Content Security Policy" in it.text and faults.append(it.text))
    page.on("request", lambda it: it.url.startswith("http://127.0.0.1:") or faults.append(it.url))
    yield page
    page.close()
    assert faults == []


@pytest.fixture
def visit(page, server):
    return lambda **address: page.goto(f"{server.url}/?{urlencode(address)}")


def rungs(page):
    return page.locator(".ladder [role=img]")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).last.click()


def test_the_page_allows_no_inline_script(server):
    policy = server.get("/").headers["content-security-policy"]
    assert "default-src 'none'; script-src 'self';" in policy
    assert "unsafe" not in policy


def test_solving_by_keyboard_shows_the_ladder_its_changes_and_the_graph(page, visit, expect):
    visit()
    page.get_by_label("First word").focus()
    page.keyboard.type("cold")
    page.keyboard.press("Tab")
    page.keyboard.type("warm\n")
    expect(page.get_by_role("heading", name="6 shortest ladders")).to_be_visible()
    expect(rungs(page)).to_have_text(["cold", "cord", "word", "ward", "warm"])
    expect(page.locator(".fresh")).to_have_text(["r", "w", "a", "m"])
    expect(page.locator(".node")).to_have_count(9)
    expect(page.locator(".graph path.chosen[d]")).to_have_count(4)


def test_an_avoided_word_is_in_the_address_and_can_be_allowed_again(page, visit, expect):
    visit(start="cold", end="warm")
    press(page, "Avoid word")
    expect(rungs(page).nth(2)).to_have_text("card")
    page.reload()
    expect(rungs(page).nth(2)).to_have_text("card")
    press(page, "Allow word again")
    expect(rungs(page).nth(2)).to_have_text("word")
    page.go_back()
    expect(rungs(page).nth(2)).to_have_text("card")


@pytest.mark.parametrize(
    ("start", "end", "meant"),
    [("cold", "WRAM", "warm"), ("clod", "warm", "cold"), ("coldd", "warm", "cold")],
)
def test_a_typo_gets_a_suggestion_that_solves(page, visit, expect, start, end, meant):
    visit(start=start, end=end)
    press(page, meant)
    expect(rungs(page)).to_have_text(["cold", "cord", "word", "ward", "warm"])


def test_rules_change_the_ladder(page, visit, expect):
    visit(start="cod", end="cold")
    press(page, "Allow adding and removing letters")
    expect(page.locator(".fresh")).to_have_text(["l"])
    page.get_by_text("Rules").click()
    expect(page.get_by_label("Add or remove one")).to_be_checked()
    page.get_by_label("By way of").fill("cord")
    page.keyboard.press("Enter")
    expect(rungs(page)).to_have_text(["cod", "cord", "cold"])


@pytest.mark.parametrize(
    ("name", "start", "end", "letters", "changed"),
    [
        ("indic", "பால்", "கால்", ["கா", "ல்"], "கா"),
        ("indic", "क्षमा", "क्षमी", ["क्", "ष", "मी"], "मी"),
        ("spanish", "llama", "chama", ["ch", "a", "m", "a"], "ch"),
    ],
)
def test_tiles_are_the_dictionarys_letters(page, visit, expect, name, start, end, letters, changed):
    visit(dict=name, start=start, end=end)
    expect(rungs(page).last.locator(".tile")).to_have_text(letters)
    expect(page.locator(".fresh")).to_have_text([changed])


def test_hebrew_runs_right_to_left(page, visit):
    visit(dict="hebrew", start="שלום", end="חלון")
    tiles = rungs(page).first.locator(".tile")
    assert tiles.first.bounding_box()["x"] > tiles.last.bounding_box()["x"]


def test_a_count_past_two_to_the_53_is_exact(page, visit, expect):
    visit(dict="diamonds", start="a" * 120, end="b" * 120)
    expect(page.locator("h2").last).to_have_text(f"{2**60:,} shortest ladders")


def test_markup_in_words_and_names_stays_text(page, path, expect):
    with serving("--db", path, "--dict", MARKUP) as server:
        for address, shown in [
            ({"start": "<b>a", "end": "<i>b"}, ".node"),
            ({"start": "<b>a", "end": "<b>c"}, ".notice .chip"),
            ({"view": "explore", "word": "<b>a"}, ".crowd li"),
        ]:
            page.goto(f"{server.url}/?{urlencode(address)}")
            expect(page.locator(shown).filter(has_text="<b>b")).to_be_visible()
            expect(page.get_by_label("Dictionary")).to_have_value(MARKUP)
            expect(page.locator("b, img[src=x]")).to_have_count(0)


def test_todays_puzzle_is_seeded_by_the_date_and_hints_lead_to_par(page, path, visit, expect):
    page.clock.set_fixed_time(datetime.datetime(2030, 3, 14, 12))
    with ladderdb.Database(path) as db:
        [puzzle] = db.dictionary("chain").puzzles(steps="4-6", seed="2030-03-14")
    visit(view="play", dict="chain")
    expect(rungs(page)).to_have_text([puzzle.start, puzzle.end])
    for word in puzzle.solution[1:]:
        press(page, "Hint")
        expect(page.get_by_role("status")).to_contain_text(f"Try {word}.")
        page.keyboard.type(f"{word.upper()}\n")
    expect(page.get_by_role("status")).to_have_text("Solved on par!")
    expect(rungs(page)).to_have_text(list(puzzle.solution))
    press(page, "Play another")
    expect(page.get_by_role("heading", name="A random puzzle")).to_be_visible()
    expect(page.locator(".score")).to_contain_text("0 steps")


def test_each_step_is_checked_and_can_be_undone(page, path, visit, expect):
    with ladderdb.Database(path) as db:
        [puzzle] = db.dictionary("chain").puzzles(steps="4-6", seed="x")
    start, second, *rest, end = puzzle.solution
    visit(view="play", dict="chain", seed="x")
    page.get_by_label("Next word").focus()
    for typed, said in [("zzz", "not in this dictionary"), (end, f"not one letter from {start}")]:
        page.keyboard.type(f"{typed}\n")
        expect(page.get_by_role("status")).to_contain_text(said)
    page.keyboard.type(f"{second}\n")
    expect(rungs(page)).to_have_text([start, second, end])
    for tab in ("Explore", "Play"):
        page.get_by_role("link", name=tab).click()
    press(page, "Undo")
    expect(rungs(page)).to_have_text([start, end])
    page.keyboard.type("\n".join([second, start, second, *rest, end, ""]))
    expect(page.get_by_role("status")).to_have_text("Solved, 2 over par.")


def test_explore_charts_a_dictionary_and_walks_its_neighbours(page, visit, expect):
    visit(view="explore")
    expect(page.locator("tbody tr").last.locator(".number")).to_have_text(["11", "91%"])
    page.get_by_label("Word length").select_option("3")
    expect(page.locator(".trail li")).to_have_text(["cat", "cot", "dot", "dog"])
    page.get_by_label("Word", exact=True).fill("cat")
    page.keyboard.press("Enter")
    expect(page.locator(".crowd li")).to_have_text(["cot"])
    press(page, "cot")
    expect(page.locator(".crowd li")).to_have_text(["cat", "cod", "dot"])
    page.get_by_label("Dictionary").select_option("chain")
    expect(page.locator(".totals dd")).to_have_text(["7", "6", "7", "0"])


def test_a_dictionary_without_ladders_or_frequencies_still_opens(page, visit, expect):
    visit(dict="lonely")
    expect(page.get_by_text("Turn one word into another")).to_be_visible()
    expect(page.locator("[name=top]")).to_have_count(0)
    page.get_by_role("link", name="Play").click()
    expect(page.get_by_role("alert")).to_contain_text("No puzzles here")
    page.get_by_role("link", name="Explore").click()
    expect(page.get_by_text("No two of these words are joined.")).to_be_visible()


def test_a_shared_address_with_a_missing_dictionary_says_so(page, visit, expect):
    visit(dict="klingon")
    expect(page.get_by_role("alert")).to_contain_text("no such dictionary")
    page.get_by_label("Dictionary").select_option("chain")
    expect(page.get_by_label("First word")).to_be_visible()


@pytest.mark.parametrize(
    ("view", "last"), [("solve", ".graph"), ("play", ".entry"), ("explore", ".trail")]
)
def test_each_view_fits_a_phone(page, visit, view, last):
    page.set_viewport_size({"width": 320, "height": 640})
    visit(view=view, start="cold", end="warm")
    page.locator(last).wait_for()
    assert page.locator("html").evaluate("it => it.scrollWidth") == 320
