"""The Worksheet view: from a teacher's list of words to a printed sheet."""

import io
import json
import re
from pathlib import Path

import ladderdb
from ladderdb._ingest.wordlists import builtin
from ladderdb.web import _limits

from page.browsing import accessibility_faults, button, ladders, open_file, press, sheet

MARKUP = "<img src=x>"
STORED_DRAFT = """(name) => {
    const { now } = JSON.parse(localStorage[`ladderdb drafts / ${name}`]);
    return { ...now, ladders: now.ladders.map((it) => [it.words, !!it.byHand, !!it.open]) };
}"""
# In place of the print dialog, which no test can see.
RECORD_PRINTING = """(frame) => {
    const inner = frame.contentWindow;
    inner.print = () => { window.printed = inner.document.body.innerText; };
}"""


def printed(page):
    sheet(page).locator("h1").wait_for()
    page.locator("iframe").evaluate(RECORD_PRINTING)
    page.keyboard.press("Control+p")
    return page.wait_for_function("() => window.printed").json_value()


def test_a_pasted_list_becomes_a_printed_sheet_by_keyboard(page, view, says, expect):
    view()
    page.get_by_label("Type or paste").fill("Week 1:\n1. Boat\n2. road\n3. baot\n4. moat\n5. quiz")
    # Past the headings, the words, the three menus and the two kinds of step.
    for key in ["Tab"] * 8 + ["Enter"]:
        page.keyboard.press(key)
    says("Made 1 ladder. 3 words could not be used.")
    [ladder] = ladders(page)
    assert {ladder[0], ladder[-1]} == {"boat", "road"}
    expect(page.locator(".missing p")).to_contain_text(
        [
            "Not in the dictionary: baot (did you mean boat?).",
            "Kept off worksheets: moat.",
            "was found for: quiz.",
        ]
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


def test_the_limits_are_the_servers(page, view):
    view()
    most = page.evaluate("async () => (await import('./static/worksheet/draft.js')).MOST")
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
        press(page, "Undo")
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
        ("mian", "mian is not in the dictionary."),
        ("rain", "rain is in this ladder already."),
        ("moat", "moat is kept off worksheets"),
        ("tail", "tail is more than one step from main."),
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
    says("tali is not")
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
        ('[{"start": "boat", "end": "quiz"}]', "no ladder from boat to quiz"),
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


def test_a_failed_request_and_another_view_lose_nothing(page, view, says, write, expect):
    view()
    write("rain pain")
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


def test_each_spelling_has_its_clue_and_a_file_opens_whole_in_its_dictionary(
    page, view, says, write, expect
):
    view("fr")
    page.get_by_label("Type or paste").fill("Semaine 2\ncôte, côté, lime")
    press(page, "Semaine 2")
    page.get_by_label("How long").select_option("2-3")
    write("hôte côte")
    write("cité côté")
    page.get_by_label("Clued").check()
    clues = {"côte": "Le rivage", "côté": "Le flanc"}
    for word, clue in clues.items():
        page.get_by_label(f"Clue for {word}").fill(clue)
    expect(sheet(page).locator(".clue")).to_have_text([*clues.values()])
    press(page, "Write my own ladder")
    page.get_by_label("First word, or").fill("lime, cim")
    page.keyboard.press("Enter")
    says("cim is not")
    before = page.evaluate(STORED_DRAFT, "fr")
    with page.expect_download() as download:
        press(page, "Save as a file")
    page.evaluate("localStorage.clear()")
    view("school")
    write("rain pain")
    open_file(page, download.value.path().read_text(encoding="utf-8"))
    says("in its dictionary “fr”")
    expect(page.get_by_label("Dictionary")).to_have_value("fr")
    assert page.evaluate(STORED_DRAFT, "fr") == before
    view("school")
    assert ladders(page) == [["rain", "pain"]]


def test_replace_keeps_both_words_or_says_which_goes_and_the_focus_stays(page, view, says, expect):
    view("wide")
    page.get_by_label("Type or paste").fill("aaaaiii bbbbiii")
    press(page, "Make ladders")
    says("Made 1 ladder.")
    [first] = ladders(page)
    press(page, "Replace ladder 1")
    says("Ladder 1 is now")
    [second] = ladders(page)
    assert (sorted(second) != sorted(first), {"aaaaiii", "bbbbiii"} < {*second}) == (True, True)
    expect(button(page, "Replace ladder 1")).to_be_focused()

    view("chain")
    page.get_by_label("Type or paste").fill("cat bit")
    press(page, "Make ladders")
    says("Made 1 ladder.")
    held = []
    page.route("**/puzzle/new?*", lambda route: held.append(route), times=1)
    press(page, "Replace ladder 1")
    says("Looking for a ladder")
    page.get_by_label("Title").fill("Week")
    held.pop().continue_()
    says("Ladder 1 is now")
    [lost] = {"cat", "bit"} - {*ladders(page)[0]}
    says(f"That leaves out {lost}.")
    expect(page.get_by_label("Title")).to_be_focused()
