"""Play, as a daily game."""

import pytest

import ladderdb

from page.browsing import (
    PHONE,
    TODAY,
    accessibility_faults,
    button,
    days_later,
    enter,
    field,
    press,
    rungs,
    wake,
)
from web_server import load


@pytest.fixture
def daily(path):
    """The solution of a day's puzzle."""

    def daily(date=TODAY, steps="4-6", name="chain"):
        with ladderdb.Database(path) as db:
            return list(db.dictionary(name).puzzles(steps=steps, date=date)[0].solution)

    return daily


@pytest.fixture
def solution(page, visit, daily):
    """Today's puzzle is open, in a dictionary that is one chain of words."""
    visit(view="play", dict="chain")
    field(page).wait_for()
    return daily()


def test_todays_puzzle_shows_its_date_and_hints_lead_to_par(page, solution, expect):
    expect(page.locator(".heading")).to_have_text("Today’s puzzle14 March 2030")
    expect(rungs(page)).to_have_text([solution[0], solution[-1]])
    expect(field(page)).to_be_focused()
    for word in solution[1:]:
        press(page, "Hint")
        expect(page.get_by_role("status")).to_contain_text(f"Try {word}.")
        enter(page, word.upper())
    expect(page.get_by_role("status")).to_have_text("Solved on par!")
    expect(rungs(page)).to_have_text(solution)
    press(page, "Play another")
    expect(page.get_by_role("heading", name="A random puzzle")).to_be_visible()
    expect(page.locator(".score")).to_contain_text("0 steps")


def test_a_game_is_kept_through_whatever_a_player_does(page, solution, expect):
    so_far = [*solution[:3], solution[-1]]
    enter(page, *solution[1:3])
    expect(rungs(page)).to_have_text(so_far)
    page.reload()
    expect(rungs(page)).to_have_text(so_far)
    press(page, "Random")
    expect(page.locator(".score")).to_contain_text("0 steps")
    page.go_back()
    expect(rungs(page)).to_have_text(so_far)
    page.get_by_label("Size of puzzle").select_option("3-4")
    expect(page.locator(".score")).to_contain_text("0 steps")
    page.get_by_label("Size of puzzle").select_option("4-6")
    for tab in ("Explore", "Play"):
        page.get_by_role("link", name=tab).click()
    expect(rungs(page)).to_have_text(so_far)
    days_later(page, 1)
    wake(page)
    expect(page.get_by_role("heading", name="Yesterday’s puzzle")).to_be_visible()
    page.reload()
    expect(rungs(page)).to_have_text(so_far)
    press(page, "Undo")
    expect(rungs(page)).to_have_text([*solution[:2], solution[-1]])
    press(page, "Today’s")
    expect(page.locator("time")).to_have_text("15 March 2030")
    expect(page.locator(".score")).to_contain_text("0 steps")
    page.get_by_role("link", name="14 March 2030 (Medium)").click()
    expect(rungs(page)).to_have_text([*solution[:2], solution[-1]])
    expect(page.get_by_text("Not finished yet")).to_have_count(0)


def test_tabs_follow_each_other_and_a_win_outlasts_a_late_hint(page, solution, expect):
    other, held = page.context.new_page(), []
    other.route("**/puzzle/hint?*", lambda route: held.append(route))
    other.goto(page.url)
    enter(other, *solution[1:3])
    expect(rungs(page)).to_have_text([*solution[:3], solution[-1]])
    press(page, "Undo")
    expect(rungs(other)).to_have_text([*solution[:2], solution[-1]])
    press(other, "Hint")
    expect(other.get_by_role("status")).to_have_text("Looking for a hint…")
    enter(page, *solution[2:])
    expect(page.get_by_role("status")).to_have_text("Solved on par!")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Today’s puzzle")).to_be_visible()
    with other.expect_event("requestfinished"):
        held.pop().continue_()
    expect(other.get_by_role("status")).to_have_text("Solved on par!")
    page.reload()
    expect(page.get_by_role("status")).to_have_text("Solved on par!")
    expect(page.locator(".ending .trail li")).to_have_text(solution)
    assert accessibility_faults(page) == []


def test_a_late_hint_does_not_undo_a_win_after_a_change_of_size(page, solution, expect):
    held = []
    page.route("**/puzzle/hint?*", lambda route: held.append(route))
    press(page, "Hint")
    for size in ("3-4", "4-6"):
        page.get_by_label("Size of puzzle").select_option(size)
        field(page).click()
    enter(page, *solution[1:])
    expect(page.get_by_role("status")).to_have_text("Solved on par!")
    with page.expect_event("requestfinished"):
        held.pop().continue_()
    page.reload()
    expect(page.get_by_role("status")).to_have_text("Solved on par!")


def test_undo_does_not_wait_for_a_request_that_hangs(page, solution, expect):
    enter(page, solution[1])
    expect(rungs(page)).to_have_count(3)
    page.route("**/lookup?*", lambda route: None, times=1)
    enter(page, solution[2])
    expect(page.get_by_role("status")).to_have_text(f"Checking {solution[2]}…")
    press(page, "Undo")
    expect(rungs(page)).to_have_count(2)
    field(page).fill("")
    enter(page, *solution[1:])
    expect(page.get_by_role("status")).to_have_text("Solved on par!")


def test_the_size_menu_keeps_the_focus_and_the_choice_is_remembered(page, solution, expect):
    size = page.get_by_label("Size of puzzle")
    size.press("ArrowDown")
    expect(page.get_by_text("no puzzle of that size")).to_be_visible()
    expect(size).to_be_focused()
    page.goto(page.url.partition("?")[0] + "?view=play")
    expect(size).to_have_value("7-9")
    expect(page.get_by_label("Dictionary")).to_have_value("chain")


def test_a_hint_says_that_the_word_stood_on_or_the_goal_was_removed(page, path, visit, expect):
    load(path, "shrinking", "cat cot dot dog")
    puzzle = {"start": "cat", "end": "dog", "steps": 3, "solution": ["cat", "cot", "dot", "dog"]}
    page.route("**/puzzle/new?*", lambda route: route.fulfill(json={"puzzles": [puzzle]}))
    visit(view="play", dict="shrinking", seed="x")
    enter(page, "cot")
    expect(rungs(page)).to_have_count(3)
    with ladderdb.Database(path) as db:
        db.dictionary("shrinking").remove(["cot"])
        press(page, "Hint")
        expect(page.get_by_role("status")).to_have_text("cot has left the dictionary. Undo it.")
        press(page, "Undo")
        db.dictionary("shrinking").remove(["dog"])
        press(page, "Hint")
        expect(page.get_by_role("status")).to_contain_text("dog has left the dictionary, so this")


def test_a_copied_or_shared_result_has_the_link_and_no_word(page, solution, expect):
    press(page, "Hint")
    enter(page, *solution[1:])
    press(page, "Copy result")
    expect(page.get_by_text("Copied.")).to_be_visible()
    steps = len(solution) - 1
    result = (
        f"Word ladder, 14 March 2030 (Medium)\n{'🟩' * steps} {steps} steps, par {steps}, 1 hint"
    )
    result += "\n" + page.url.replace("&steps", f"&date={TODAY}&steps")
    assert page.evaluate("navigator.clipboard.readText()") == result
    # As on a page that is served without HTTPS.
    page.evaluate("delete Navigator.prototype.clipboard")
    press(page, "Copy result")
    expect(page.get_by_label("Your result")).to_have_value(result)
    # As on a phone.
    page.add_init_script("navigator.share = async (shared) => { window.shared = shared; }")
    page.reload()
    press(page, "Share result")
    assert page.evaluate("shared") == {"text": result}


def test_a_streak_counts_days_in_a_row_played_on_their_day(page, visit, daily, expect):
    for today, day, streak in [(14, 14, 1), (15, 15, 2), (17, 16, 0), (17, 17, 1)]:
        days_later(page, today - 14)
        visit(view="play", dict="chain", date=f"2030-03-{day}")
        expect(page.locator(".score")).to_contain_text("0 steps")
        enter(page, *daily(f"2030-03-{day}")[1:])
        expect(page.locator(".streak")).to_contain_text(f"Streak: {streak} day")


def test_a_refused_word_stays_in_the_field_with_its_reason(page, solution, expect):
    start, second, *_, end = solution
    enter(page, second)
    expect(field(page)).to_have_value("")
    for typed, said in [
        ("zzz", "zzz is not in this dictionary."),
        (end, f"{end} is not one letter from {second}."),
        ("cold", "cold has 4 letters. It needs 3."),
        (start.upper(), f"{start.upper()} is already on your ladder."),
    ]:
        enter(page, typed)
        expect(page.get_by_role("status")).to_have_text(said)
        expect(field(page)).to_have_value(typed)
    expect(rungs(page)).to_have_text([start, second, end])


@pytest.mark.parametrize("height", [720, 400])
def test_the_field_its_message_and_the_buttons_stay_in_sight(page, solution, expect, height):
    page.set_viewport_size({**PHONE, "height": height})
    for word in solution[1:-1]:
        enter(page, word, "zzz")
        expect(page.get_by_role("status")).to_contain_text("zzz is not in")
        last_played = page.get_by_role("img", name=word)
        for part in (last_played, field(page), page.get_by_role("status"), button(page, "Undo")):
            expect(part).to_be_in_viewport(ratio=1)
    enter(page, solution[-1])
    expect(button(page, "Copy result")).to_be_in_viewport()


def test_a_hint_counts_once_and_one_that_leads_back_says_to_undo(page, visit, expect):
    puzzle = {"start": "cot", "end": "dog", "steps": 2, "solution": ["cot", "dot", "dog"]}
    page.route("**/puzzle/new?*", lambda route: route.fulfill(json={"puzzles": [puzzle]}))
    visit(view="play", seed="x")
    for _ in range(2):
        press(page, "Hint")
    enter(page, "cat")
    expect(page.locator(".score")).to_have_text("Par 2 · 1 step · 1 hint")
    press(page, "Hint")
    expect(page.get_by_role("status")).to_have_text("Undo 1 step: the best way on is from cot.")
    press(page, "Undo")
    enter(page, "dot", "dog")
    expect(page.get_by_role("status")).to_have_text("Solved on par!")


def test_a_slow_request_shows_and_a_failed_one_can_be_retried(page, solution, expect):
    held = []
    page.route("**/lookup?*", lambda route: held.append(route))
    enter(page, solution[1], "")
    expect(page.get_by_role("status")).to_have_text(f"Checking {solution[1]}…")
    held.pop().abort()
    expect(page.get_by_role("status")).to_contain_text("not checked yet. The server did not answer")
    expect(field(page)).to_have_value(solution[1])
    page.unroute_all()
    press(page, "Try again")
    expect(rungs(page)).to_have_text([*solution[:2], solution[-1]])


def test_a_game_goes_on_where_the_browser_keeps_nothing(page, visit, daily, expect):
    page.add_init_script("Storage.prototype.setItem = () => { throw new DOMException('full'); }")
    visit(view="play", dict="chain")
    enter(page, *daily()[1:])
    expect(page.locator(".streak")).to_have_text("Streak: 1 day")


def test_a_size_that_the_dictionary_lacks_and_a_day_to_come_say_so(page, visit, expect):
    visit(view="play", dict="chain", steps="7-9", date="2030-02-31")
    expect(page.get_by_text("no puzzle of that size")).to_be_visible()
    expect(page.locator("time")).to_have_text("14 March 2030")
    visit(view="play", dict="chain", date="2030-03-16")
    expect(page.get_by_role("alert")).to_contain_text("This puzzle opens on 16 March 2030.")
