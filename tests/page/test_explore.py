"""Explore: its figures, and where it leads."""

from page.browsing import PHONE, press, rungs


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


def test_the_longest_ladder_and_its_words_open_in_solve(page, visit, expect):
    visit(view="explore", length=3, word="cod")
    page.get_by_role("link", name="Open in Solve").click()
    expect(rungs(page)).to_have_text(["cat", "cot", "dot", "dog"])
    page.go_back()
    page.get_by_role("link", name="Solve cot to dog").click()
    expect(rungs(page)).to_have_text(["cot", "dot", "dog"])
    page.go_back()
    page.get_by_role("link", name="Solve from cod").click()
    expect(page.get_by_label("First word")).to_have_value("cod")


def test_on_a_phone_the_next_neighbours_come_into_sight(page, visit, expect):
    page.set_viewport_size(PHONE)
    visit(view="explore", word="cold")
    page.locator(".trail").wait_for()
    # As after scrolling down a long list.
    page.locator(".crowd li").last.evaluate("it => it.scrollIntoView()")
    press(page, "wold")
    expect(page.get_by_text("wold has")).to_be_in_viewport(ratio=1)


def test_a_failed_request_is_tried_again(page, visit, expect):
    page.route("**/default/**", lambda route: route.abort())
    visit(view="explore")
    expect(page.get_by_text("The server did not answer")).to_have_count(2)
    page.unroute_all()
    press(page, "Try again")
    expect(page.locator(".trail")).to_be_visible()
    for tab in ("Solve", "Explore"):
        page.get_by_role("link", name=tab, exact=True).click()
    expect(page.locator(".chart")).to_be_visible()
    expect(page.get_by_role("alert")).to_have_count(0)


def test_hidden_neighbours_are_mentioned_and_not_shown(page, visit, expect):
    visit(view="explore", dict="hidden", word="cog")
    expect(page.get_by_role("status")).to_contain_text("cog has 1 neighbour, and 1 hidden word")
    expect(page.locator(".crowd li")).to_have_text(["dog"])


def test_a_typed_word_outlasts_another_length_and_dictionary(page, visit, expect):
    visit(view="explore")
    page.get_by_label("Word", exact=True).fill("dot")
    page.get_by_label("Word length").select_option("3")
    expect(page.locator(".trail li")).to_have_count(4)
    page.get_by_label("Dictionary").select_option("chain")
    expect(page.get_by_label("Word", exact=True)).to_have_value("dot")
