"""The Worksheet view: from a teacher's list of words to a printed sheet."""

import io
import json
import re
from pathlib import Path

import pytest

import ladderdb
from ladderdb._ingest.wordlists import builtin
from ladderdb.web import _limits

from page.browsing import accessibility_faults, button, press

MARKUP = "<img src=x>"
LADDERS = """() => [...document.querySelectorAll(".draft-ladder")].map(
    (it) => [...it.querySelectorAll(".tiles")].map((word) => word.ariaLabel))"""
# In place of the print dialog, which no test can see.
RECORD_PRINTING = """(frame) => {
    const inner = frame.contentWindow;
    inner.print = () => { window.printed = inner.document.body.innerText; };
}"""


@pytest.fixture
def view(page, visit):
    def view(name="school"):
        visit(view="worksheet", dict=name)
        button(page, "Make ladders").wait_for()

    return view


@pytest.fixture
def says(page, expect):
    return lambda text: expect(page.get_by_role("status")).to_contain_text(text)


@pytest.fixture
def write(page, says):
    def write(ladder):
        press(page, "Write my own ladder")
        page.get_by_label("First word, or").fill(ladder)
        press(page, "Done")
        says("The ladder is on the sheet.")

    return write


def ladders(page):
    return page.evaluate(LADDERS)


def sheet(page):
    return page.frame_locator("iframe")


def printed(page):
    sheet(page).locator("h1").wait_for()
    page.locator("iframe").evaluate(RECORD_PRINTING)
    page.keyboard.press("Control+p")
    return page.wait_for_function("() => window.printed").json_value()


def open_file(page, content):
    file = {"name": "week.json", "mimeType": "application/json", "buffer": content.encode()}
    page.locator("[type=file]").set_input_files(file)


def test_a_pasted_list_becomes_a_printed_sheet_by_keyboard(page, view, says, expect):
    view()
    page.get_by_label("Type or paste").fill("Week 1:\n1. Boat\n2. road\n3. baot\n4. moat\n5. quiz")
    # Past the three menus and the two kinds of step.
    for key in ["Tab"] * 6 + ["Enter"]:
        page.keyboard.press(key)
    says("Made 1 ladder. 3 words could not be used.")
    [ladder] = ladders(page)
    assert {ladder[0], ladder[-1]} == {"boat", "road"}
    expect(page.locator(".missing p")).to_contain_text(
        ["Not in the dictionary: baot.", "Kept off worksheets: moat.", "was found for: quiz."]
    )
    # Past Replace, Edit and Remove, to the first clue.
    for _ in range(4):
        page.keyboard.press("Tab")
    page.keyboard.type(MARKUP)
    text = printed(page)
    assert MARKUP in text
    assert builtin.clues()[ladder[-1]] in text
    assert "\xa0› ".join(ladder) in text
    # The sheet's own styles apply, though the page's policy allows none of that kind.
    expect(sheet(page).locator(".key")).to_have_css("break-before", "page")
    assert accessibility_faults(page) == []


def test_words_are_read_as_people_paste_them(page, view):
    view()
    read = """async ([texts, allow]) => {
        const { wordsIn } = await import("./static/draft.js");
        return texts.map((text) => wordsIn(text, { allow }));
    }"""
    lists = [
        "boat\r\ncôte\r\n\r\ndon't\r\n",
        "boat, côte;don't.",
        "Spelling words:\n1. boat 2) côte\t3.don't",
        "a) boat\n(b) côte\niii. don't",
        "• boat\no\tcôte\n- “don't”",
        '["boat",\xa0"côte"，"don\'t"]',
        "boat -> côte → don't",
    ]
    assert page.evaluate(read, [lists, ""]) == [["boat", "côte", "don't"]] * len(lists)
    assert page.evaluate(read, [["1. ice cream, r2d2"], " 2"]) == [["ice cream", "r2d2"]]
    most = page.evaluate("async () => (await import('./static/draft.js')).MOST")
    assert most == {
        "words": _limits.LISTED_WORDS,
        "ladders": _limits.SHEET_PUZZLES,
        "atOnce": _limits.PUZZLES,
        "title": _limits.TITLE_CHARACTERS,
        "clue": _limits.CLUE_CHARACTERS,
    }


def test_a_ladder_is_replaced_removed_added_and_brought_back(page, view, says, write, expect):
    view()
    write("rain pain")
    page.get_by_label("Type or paste").fill("boat")
    page.get_by_label("How many ladders").select_option("20")
    press(page, "Make ladders")
    says("No more could be found.")
    page.get_by_label("How many ladders").select_option("1")
    press(page, "Make ladders")
    says("Made 1 ladder.")
    made, by_hand = ladders(page)
    press(page, "Replace ladder 1")
    says("Ladder 1 is now")
    expect(button(page, "Replace ladder 1")).to_be_focused()
    other, _ = ladders(page)
    assert (other != made, "boat" in other, by_hand) == (True, True, ["rain", "pain"])
    press(page, "Remove ladder 1")
    press(page, "Add a ladder with boat")
    says("Added ladder 2")
    press(page, "New sheet")
    for _ in range(4):
        press(page, "Undo last change")
    assert ladders(page) == [made, by_hand]


def test_a_ladder_is_written_by_hand_and_outlasts_a_reload(page, view, says, expect):
    view()
    press(page, "Write my own ladder")
    page.get_by_label("First word, or").wait_for()
    page.keyboard.type("Rain pain\n")
    expect(page.locator(".writer .chip")).to_have_text(["main"])
    press(page, "main")
    says("Added main.")
    for typed, said in [
        ("mian", "“mian” is not in the dictionary."),
        ("rain", "“rain” is in this ladder already."),
        ("moat", "“moat” is kept off worksheets"),
        ("tail", "“tail” is more than one step from “main”."),
    ]:
        page.get_by_label("Next word").fill(typed)
        page.keyboard.press("Enter")
        says(said)
        expect(page.get_by_label("Next word")).to_have_value(typed)
    page.get_by_label("Clue for main").fill("")
    page.get_by_label("Title").fill("Week 2")
    page.reload()
    page.get_by_label("Next word").fill("mail, sail, tail, tali, tails")
    page.keyboard.press("Enter")
    says("“tali” is not")
    page.emulate_media(color_scheme="dark")
    assert accessibility_faults(page) == []
    press(page, "Print")
    says("Write a clue for main, or choose a classic sheet.")
    expect(page.get_by_label("Clue for main")).to_be_focused()
    page.get_by_label("Classic").check()
    text = printed(page)
    # It is not a shortest ladder, since rain to main is one step.
    assert "rain\xa0› pain\xa0› main\xa0› mail\xa0› sail\xa0› tail" in text
    assert re.search("Week 2.*At each step, change one letter.", text, re.S)
    assert builtin.clues()["pain"] not in text


def test_a_saved_file_opens_again_and_exports_the_same_sheet(page, view, says, write, path, expect):
    view()
    write("coat cat act")
    page.get_by_label("Clue for act").fill("Play a part")
    with page.expect_download() as download:
        press(page, "Save as a file")
    saved = Path(download.value.path()).read_text(encoding="utf-8")
    with ladderdb.Database(path) as db:
        exported = io.StringIO()
        db.dictionary("school").export_puzzles(json.loads(saved), exported, format="worksheet")
    assert re.findall('class="(?:clue|instruction)">(.*?)<', exported.getvalue())[2:] == [
        "Take away one letter.",
        "Play a part",
        "Rearrange the letters.",
    ]
    page.get_by_label("Clue for act").fill("Another")
    for content, said in [
        ("boat\ncoat", "is not a saved worksheet"),
        ('{"puzzles": [null]}', "is not a saved worksheet"),
        ('[{"start": "boat", "end": "quiz"}]', "no ladder from “boat” to “quiz”"),
    ]:
        open_file(page, content)
        says(said)
    assert ladders(page) == [["coat", "cat", "act"]]
    open_file(page, '\ufeff[{"start": "pain", "end": "mail"}, {"solution": ["boat", "moat"]}]')
    expect(page.locator(".warning").last).to_contain_text("Ladder 2 has “moat”, which is kept off")
    assert ladders(page)[0] == ["pain", "main", "mail"]
    open_file(page, saved)
    expect(page.get_by_label("Clue for act")).to_have_value("Play a part")
    expect(sheet(page).locator(".clue").last).to_have_text("Play a part")


def test_a_second_tab_and_a_failed_request_lose_nothing(page, view, says, write, expect):
    view()
    other = page.context.new_page()
    other.goto(page.url)
    write("rain pain")
    expect(other.get_by_label("Clue for pain")).to_be_visible()
    page.route("**/puzzle/new?*", lambda route: route.abort())
    press(page, "Replace ladder 1")
    says("The server did not answer.")
    for tab in ("Explore", "Worksheet"):
        page.get_by_role("link", name=tab, exact=True).click()
    expect(sheet(page).locator("li")).to_have_text("rain › pain")


def test_a_french_word_keeps_its_accents_and_gets_no_english_clue(page, view, says, expect):
    view("fr")
    page.get_by_label("Type or paste").fill("Côte, lime")
    press(page, "Make ladders")
    says("Made 1 ladder.")
    assert sorted(ladders(page)[0]) == ["cime", "cité", "côte", "lime"]
    expect(sheet(page).locator(".rules")).to_contain_text("Les accents ne comptent pas")
    expect(sheet(page).locator("li")).to_contain_text("côte")
    page.get_by_label("Clued").check()
    expect(page.locator(".warning").last).to_have_text("3 words still need a clue.")
