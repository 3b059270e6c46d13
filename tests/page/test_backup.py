"""A player's statistics, and moving their games to another device as a file or a code."""

import json
import textwrap

import pytest

from page.browsing import (
    CHAIN,
    PHONE,
    accessibility_faults,
    dated,
    days_later,
    enter,
    field,
    levels,
    open_afresh,
    press,
    rungs,
    statistics,
)

DAYS = dated("cat cot dot", "cot dot dog", "dot dog dig", "dog dig big")


@pytest.fixture
def words(make):
    return make(f"{CHAIN} cut")


def play(page, expect, address, day, *typed):
    days_later(page, day)
    open_afresh(page, address)
    field(page).wait_for()
    enter(page, *typed)
    expect(page.locator(".score")).to_contain_text(f"· {len(typed)} step")


def said(page):
    return page.locator(".progress .copied")


def bring_in(page, code):
    page.get_by_label("Paste a code").fill(code)
    press(page, "Bring in")


def test_games_are_counted_and_merge_into_those_elsewhere(
    page, words, publish, folder, url, expect
):
    publish(words, DAYS)
    # Another folder has storage of its own, as another phone has.
    publish(words, DAYS, folder / "moved")
    play(page, expect, url, 0, "cut", "cot", "dot")
    play(page, expect, url, 1, "dot", "dog")
    play(page, expect, url, 2, "dog")
    play(page, expect, url, 3, "dig")
    expect(statistics(page)).to_have_text(["4", "2", "1", "0", "2"])
    assert accessibility_faults(page) == []
    press(page, "Copy as a code")
    expect(said(page)).to_have_text("Copied. Paste it on your other device.")
    code = page.evaluate("navigator.clipboard.readText()")

    play(page, expect, f"{url}moved/", 2, "dog", "dig")
    expect(statistics(page)).to_have_text(["1", "1", "1", "1", "1"])
    # A message may break the code into lines.
    bring_in(page, "\n".join(textwrap.wrap(code, 72)))
    expect(said(page)).to_have_text("Brought in 3 games.")
    expect(page.locator(".streak")).to_have_text("Streak: 3 days")
    expect(statistics(page)).to_have_text(["4", "3", "2", "3", "3"])
    bring_in(page, code)
    expect(said(page)).to_have_text("All of those games are here already.")
    with page.expect_download() as download:
        press(page, "Save as a file")

    page.goto(f"{url}?date=2030-03-16")
    page.locator("[type=file]").set_input_files(download.value.path())
    expect(page.get_by_role("status")).to_have_text("Solved on par!")
    expect(statistics(page)).to_have_text(["4", "3", "2", "3", "3"])


def test_bad_input_changes_nothing(page, words, publish, url, expect):
    publish(words, levels("cat cot dot"))
    play(page, expect, url, 0, "cot")
    expect(statistics(page)).to_have_text(["1", "0", "0"])
    press(page, "Copy as a code")
    expect(said(page)).to_contain_text("Copied.")
    code = page.evaluate("navigator.clipboard.readText()")
    with page.expect_download() as download:
        press(page, "Save as a file")
    backup = json.loads(download.value.path().read_text())
    won = {**backup["games"][0], "played": ["cat", "cot", "dot"]}
    # Any change shows by the checksum. Without one, as release 1.2 saved it, each game is checked.
    bad = [json.dumps({**backup, "games": [won]})]
    del backup["checksum"]
    faults = [None, {}, {**won, "played": []}, {**won, "begun": "soon"}, {**won, "hinted": [1]}]
    faults += [{**won, "played": it.split()} for it in ("cat dot", "cot dot", "cat c0g dot")]
    faults += [{**won, "puzzle": {**won["puzzle"], "steps": 7}}]
    bad += [json.dumps({**backup, "games": [won, fault]}) for fault in faults]
    bad += [json.dumps({**backup, "games": [won], "days": ["2030-02-30"]}), "{}", "hello", ""]
    bad += [json.dumps({**backup, "games": [won], "others": [{**backup, "games": [{}]}]})]
    bad += [code[:-8], code[:40] + code[40:44].swapcase()[::-1] + code[44:]]
    elsewhere = {**backup, "source": "elsewhere", "games": [{**won, "place": "date=2030-03-14"}]}
    before = page.evaluate("({...localStorage})")
    for text in bad:
        said(page).evaluate("it => it.replaceChildren()")
        bring_in(page, text)
        expect(said(page)).to_have_text(
            "That is not a whole saved file or code. Nothing has changed."
        )
    bring_in(page, json.dumps(elsewhere))
    expect(said(page)).to_have_text("That was saved from another game. Nothing has changed.")
    assert page.evaluate("({...localStorage})") == before
    # As an editor on Windows saves it.
    content = json.dumps({**backup, "games": [won]}, indent=1).replace("\n", "\r\n")
    file = {"name": "a.txt", "mimeType": "text/plain", "buffer": content.encode("utf-8-sig")}
    page.locator("[type=file]").set_input_files(file)
    expect(page.get_by_role("status")).to_have_text("Solved on par!")


def test_a_servers_backup_has_every_dictionarys_games(page, visit, expect):
    puzzles = {"chain": "cat cot dot", "french": "père mère mare", "default": "cold cord card"}
    for name, ladder in puzzles.items():
        given = dated(ladder)
        page.route(f"**/{name}/puzzle/new?*", lambda route, _, it=given: route.fulfill(json=it))
        visit(view="play", dict=name)
        expect(rungs(page).first).to_have_text(ladder.split()[0])
        enter(page, *ladder.split()[1:])
        expect(page.locator(".streak")).to_have_text("Streak: 1 day")
    page.set_viewport_size(PHONE)
    expect(statistics(page)).to_have_text(["1"] * 5)
    before = page.evaluate("({...localStorage})")
    press(page, "Clear progress")
    with page.expect_download() as download:
        page.keyboard.press("Enter")
    press(page, "Clear all games")
    expect(page.locator(".score")).to_contain_text("0 steps")
    assert page.evaluate("localStorage.length") == 0

    # The server that it is brought to lacks one of the dictionaries.
    listed = page.request.get(page.url.partition("?")[0] + "api/v1/dictionaries").json()
    listed["dictionaries"] = [it for it in listed["dictionaries"] if it["name"] != "chain"]
    page.route("**/dictionaries", lambda route: route.fulfill(json=listed))
    page.reload()
    expect(statistics(page)).to_have_text(["0"] * 5)
    page.locator("[type=file]").set_input_files(download.value.path())
    expect(said(page)).to_have_text("Brought in 3 games. Dictionaries: default, chain and french.")
    expect(page.get_by_role("status")).to_have_text("Solved on par!")
    expect(said(page)).to_be_in_viewport(ratio=1)
    assert page.evaluate("({...localStorage})") == before


def test_on_a_phone_what_was_copied_is_said_in_sight(page, words, publish, url, expect):
    publish(words, dated("cat cot dot dog dig big"))
    page.set_viewport_size({**PHONE, "height": 560})
    play(page, expect, url, 0, "cot", "dot", "dog", "dig", "big")
    page.get_by_role("button", name="Copy result").evaluate("it => it.scrollIntoView(false)")
    press(page, "Copy result")
    expect(page.get_by_text("Copied.")).to_be_in_viewport(ratio=1)
