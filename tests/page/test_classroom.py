"""A site on a browser that pupils share: playing a level again, and clearing progress."""

import pytest

from page.browsing import (
    CHAIN,
    PHONE,
    accessibility_faults,
    button,
    enter,
    field,
    levels,
    press,
    rungs,
    statistics,
)


@pytest.fixture
def site(page, make, publish, url):
    publish(make(f"{CHAIN} cut"), levels("cat cot dot", "cot dot dog", "dot dog dig"))
    return url


def test_next_level_is_the_next_that_is_not_solved(page, site, expect):
    page.goto(f"{site}?level=2")
    for typed, following in [("dot dog", 3), ("dog dig", 1)]:
        enter(page, *typed.split())
        page.get_by_role("link", name="Next level").click()
        expect(page.get_by_role("heading", name=f"Level {following}")).to_be_visible()
    page.goto(f"{site}?level=2")
    expect(page.get_by_role("link", name="Next level")).to_have_attribute("href", "?level=1")


def test_a_level_is_played_again_and_its_best_win_stays(page, site, expect):
    page.goto(f"{site}?level=1")
    enter(page, "cut", "cot", "dot")
    other = page.context.new_page()
    other.goto(f"{site}?view=archive")
    best = other.locator(".archive li").first
    press(page, "Play again")
    expect(field(page)).to_be_focused()
    enter(page, "cot")
    expect(rungs(page)).to_have_count(3)
    page.reload()
    expect(page.locator(".score")).to_have_text("Par 2 · 1 step")
    expect(best).to_have_text("Level 1 ✓ 3 steps")
    enter(page, "dot")
    expect(best).to_have_text("Level 1 ✓ 2 steps")
    press(page, "Play again")
    enter(page, "cut", "cot", "dot")
    expect(page.get_by_role("status")).to_have_text("Solved, 1 over par.")
    expect(statistics(page)).to_have_text(["1", "1", "1"])
    expect(best).to_have_text("Level 1 ✓ 2 steps")


def test_progress_is_cleared_in_every_tab_after_a_backup_is_offered(page, site, expect):
    page.set_viewport_size(PHONE)
    page.goto(site)
    enter(page, "cot", "dot")
    other = page.context.new_page()
    other.goto(f"{site}?level=1")
    page.get_by_role("link", name="Next level").click()
    enter(page, "dot")
    expect(statistics(page)).to_have_text(["2", "1", "1"])
    press(page, "Clear progress")
    press(page, "Keep them")
    expect(statistics(page)).to_have_text(["2", "1", "1"])
    # The focus is back on "Clear progress", and moves from there to the offer of a backup.
    page.keyboard.press("Enter")
    expect(button(page, "Clear all games")).to_be_in_viewport(ratio=1)
    assert accessibility_faults(page) == []
    with page.expect_download() as download:
        page.keyboard.press("Enter")
    press(page, "Clear all games")
    expect(page.get_by_text("All games were cleared.")).to_be_in_viewport(ratio=1)
    expect(page.get_by_role("heading", name="Level 1")).to_be_visible()
    expect(other.locator(".score")).to_have_text("Par 2 · 0 steps")
    assert page.evaluate("localStorage.length") == 0
    page.locator("[type=file]").set_input_files(download.value.path())
    expect(statistics(page)).to_have_text(["2", "1", "1"])
    expect(other.get_by_role("status")).to_have_text("Solved on par!")
