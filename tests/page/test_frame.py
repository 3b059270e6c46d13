"""What holds for every view: the policy, odd dictionaries, phones and accessibility."""

from urllib.parse import urlencode

import pytest

from page.browsing import MARKUP, PHONE, accessibility_faults, press
from web_server import serving

# Each view, in a state that shows most of it, and what it draws last.
VIEWS = [
    ({"start": "cold", "end": "warm", "avoid": "card", "max_steps": 9}, ".graph"),
    ({"view": "play"}, ".entry"),
    ({"view": "explore", "word": "cold"}, ".trail"),
    ({"view": "worksheet"}, ".desk"),
]


def test_the_page_allows_no_inline_script(server):
    policy = server.get("/").headers["content-security-policy"]
    assert "default-src 'none'; script-src 'self';" in policy
    assert "unsafe" not in policy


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


def test_a_page_that_could_not_start_tries_again(page, visit, expect):
    page.route("**/dictionaries", lambda route: route.fulfill(status=502, json={"why": "down"}))
    visit()
    expect(page.get_by_role("alert")).to_contain_text("The server did not answer")
    page.unroute_all()
    press(page, "Try again")
    expect(page.get_by_label("First word")).to_be_visible()


def settle(page, last):
    page.locator(last).wait_for()
    page.locator("[aria-busy]").first.wait_for(state="detached")


@pytest.mark.parametrize(("address", "last"), VIEWS)
def test_each_view_fits_a_phone_and_a_thumb(page, visit, address, last):
    page.set_viewport_size({"width": 320, "height": 640})
    visit(**address)
    settle(page, last)
    page.locator("details").evaluate_all("all => all.forEach((it) => { it.open = true; })")
    assert page.locator("html").evaluate("it => it.scrollWidth") == 320
    controls = page.locator("button, select, summary, [type=text], .toggle, nav a, main a")
    heights = controls.locator("visible=true").evaluate_all("all => all.map(it => it.offsetHeight)")
    assert min(heights) >= 44


@pytest.mark.parametrize(("address", "last"), VIEWS)
def test_axe_finds_no_fault_and_words_are_not_to_be_translated(page, visit, address, last):
    visit(**address)
    settle(page, last)
    words = page.locator(".tile, .node, .named, textarea")
    assert set(words.evaluate_all("all => all.map((it) => it.translate)")) == {False}
    assert accessibility_faults(page) == []
    page.locator("details").evaluate_all("all => all.forEach((it) => { it.open = true; })")
    page.emulate_media(color_scheme="dark")
    assert accessibility_faults(page) == []


def test_on_a_phone_the_answer_comes_into_sight(page, visit, expect):
    page.set_viewport_size(PHONE)
    visit()
    page.locator("summary").click()
    page.get_by_label("First word").fill("cold")
    page.get_by_label("Last word").fill("warm")
    press(page, "Solve")
    expect(page.get_by_role("heading", name="4 steps")).to_be_in_viewport()
    expect(page.locator(".result .ladder")).to_be_in_viewport(ratio=1)


def test_on_a_phone_letters_are_14_pixels_or_more(page, visit):
    page.set_viewport_size(PHONE)
    visit(view="explore", dict="indic")
    settle(page, ".trail")
    sizes = "all => all.map((it) => parseFloat(getComputedStyle(it).fontSize))"
    assert min(page.locator("main *").evaluate_all(sizes)) >= 14


def test_a_graph_says_that_it_scrolls_only_when_it_does(page, visit, expect):
    visit(dict="wide", start="aaaaiii", end="bbbbiii")
    page.locator(".graph path[d]").first.wait_for(state="attached")
    expect(page.get_by_text("Scroll sideways")).to_be_hidden()
    page.set_viewport_size(PHONE)
    expect(page.get_by_text("Scroll sideways")).to_be_visible()
