"""Solve: its answers, its form, and the reasons it gives."""

import re

import pytest

from ladderdb.web import _limits

from page.browsing import DIAMONDS, button, press, rungs

COLD_TO_WARM = ["cold", "cord", "word", "ward", "warm"]


def open_rules(page):
    page.locator("summary").click()


def test_solving_by_keyboard_shows_the_ladder_its_changes_and_the_graph(page, visit, expect):
    visit()
    page.get_by_label("First word").focus()
    page.keyboard.type("cold")
    page.keyboard.press("Tab")
    page.keyboard.type("warm\n")
    expect(page.get_by_role("heading", name="6 shortest ladders")).to_be_visible()
    expect(rungs(page)).to_have_text(COLD_TO_WARM)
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
    expect(rungs(page)).to_have_text(COLD_TO_WARM)


def test_rules_change_the_ladder(page, visit, expect):
    visit(start="cod", end="cold")
    press(page, "Allow adding and removing letters")
    expect(page.locator(".fresh")).to_have_text(["l"])
    open_rules(page)
    expect(page.get_by_role("checkbox", name="Add or remove one")).to_be_checked()
    page.locator("[name=via]").fill("cord")
    page.keyboard.press("Enter")
    expect(rungs(page)).to_have_text(["cod", "cord", "cold"])


def test_a_count_past_two_to_the_53_is_exact(page, visit, expect):
    visit(dict="diamonds", start=DIAMONDS[0], end=DIAMONDS[-1])
    expect(page.locator("h2").last).to_have_text(f"{2**60:,} shortest ladders")


def test_a_leg_without_a_ladder_is_named_and_its_rule_is_in_sight(page, visit, expect):
    visit(start="cat", end="dog", via="cold")
    alert = page.get_by_role("alert")
    expect(alert).to_contain_text("No ladder from cat to cold")
    expect(alert).to_contain_text("cat has 3 letters, and cold has 4 letters.")
    expect(alert).to_contain_text("“By way of” asks for a ladder from cat to dog through cold.")
    press(page, "Clear By way of: cold")
    expect(rungs(page)).to_have_text(["cat", "cot", "dot", "dog"])


def test_a_rule_in_the_way_is_named_by_its_label(page, visit, expect):
    for rules, said, cure in [
        (
            {"steps": 3},
            "exactly 3 steps, as “Exact steps” asks. The shortest has 4.",
            "Exact steps",
        ),
        ({"steps": 4, "max_steps": 3}, "“Exact steps” is more than “Most steps”", "Most steps"),
        ({"max_steps": 3}, "ruled out by “Most steps”.", "Most steps"),
        ({"top": 3}, "ruled out by “Only the N commonest words”.", "Only the N commonest words"),
        # These are never sent.
        ({"via": "cord", "steps": 4}, "“By way of” and “Exact steps” do not work", "By way of"),
        ({"cost": "alphabet", "move": "anagram"}, "only with “Change a letter” alone", "Moves"),
        ({"steps": 1001}, "“Exact steps” can be 1,000 at most.", "Exact steps"),
        ({"via": "cord," * 11}, "“By way of” takes 10 words at most.", "By way of"),
        ({"within": "adults"}, "no tag “adults”", "Only words tagged"),
    ]:
        visit(start="cold", end="warm", **rules)
        expect(page.get_by_role("alert")).to_contain_text(said)
        expect(page.get_by_role("alert")).not_to_contain_text(re.compile("--|_"))
        press(page, f"Clear “{cure}”")
        expect(rungs(page)).to_have_count(5)


def test_the_form_has_the_limits_that_the_server_has(page, visit, expect):
    for rules, most in [
        ({"steps": _limits.STEPS + 1}, _limits.STEPS),
        ({"max_steps": _limits.NUMBER + 1}, _limits.NUMBER),
        ({"top": _limits.NUMBER + 1}, _limits.NUMBER),
        ({"via": "cord," * (_limits.VIA_WORDS + 1)}, _limits.VIA_WORDS),
        ({"avoid": ["cord"] * (_limits.LISTED_WORDS + 1)}, _limits.LISTED_WORDS),
    ]:
        visit(start="cold", end="warm", **rules)
        expect(page.get_by_role("alert")).to_contain_text(re.compile(f" {most:,} (words )?at most"))


def test_the_moves_that_would_join_two_words_are_offered(page, visit, expect):
    alert, cures = page.get_by_role("alert"), page.locator(".notice button")
    visit(start="cold", end="warm", move="anagram")
    expect(alert).to_contain_text("They cannot be joined by “Rearrange” alone.")
    expect(cures).to_have_text(["Allow “Change a letter”"])
    cures.click()
    expect(rungs(page)).to_have_text(COLD_TO_WARM)
    visit(dict="school", start="act", end="boat", move="resize")
    press(page, "Allow “Change a letter” and “Rearrange”")
    expect(rungs(page)).to_have_text(["act", "cat", "coat", "boat"])
    visit(start="cat", end="act")
    expect(alert).to_contain_text("They cannot be joined by “Change a letter” alone.")
    expect(cures).to_have_text(["Allow “Rearrange”"])
    visit(start="cold", end="quiz")
    expect(alert).to_contain_text("The other kinds of move do not join them either.")


def test_a_button_for_more_moves_leads_to_a_ladder_whatever_the_rules(page, visit, expect):
    resize = "Allow adding and removing letters"
    for asked, cure, ladder in [
        ({"end": "act", "max_steps": 2}, "Allow “Rearrange”", "cat act"),
        ({"end": "boat", "max_steps": 2}, resize, "cat coat boat"),
        ({"end": "boat", "avoid": "coat"}, f"{resize}, and clear “Avoiding”", "cat coat boat"),
    ]:
        visit(dict="school", start="cat", **asked)
        expect(page.locator(".notice button")).to_have_text([cure])
        press(page, cure)
        expect(rungs(page)).to_have_text(ladder.split())


def test_numbers_and_lists_are_taken_as_people_type_them(page, visit, expect):
    visit(start="cold", end="warm")
    open_rules(page)
    page.locator("[name=top]").fill("5,000")
    page.locator("[name=via]").fill("bold corm")
    page.keyboard.press("Tab")
    # The two controls after "By way of" are off while it is set.
    expect(page.locator("[name=max_steps]")).to_be_focused()
    expect(page).to_have_url(re.compile("via=bold&via=corm&top=5000"))
    expect(page.get_by_text("this ladder doubles back. It comes again to cold.")).to_be_visible()


def test_a_graph_or_a_spelling_check_that_fails_can_be_tried_again(page, visit, expect):
    page.route(re.compile("solve-graph|lookup"), lambda route: route.abort())
    visit(start="colt", end="warm")
    expect(rungs(page).last).to_have_text("warm")
    expect(page.get_by_role("alert")).to_contain_text(
        ["The spelling of colt could not be checked.", "The other ladders could not be shown."]
    )
    page.unroute_all()
    press(page, "Try again")
    expect(page.locator(".graph")).to_be_visible()
    press(page, "Try again")
    expect(page.get_by_text("colt is not in this dictionary.")).to_be_visible()


def test_a_listed_spelling_stays_as_it_was_typed(page, visit, expect):
    visit(view="explore", dict="fr", word="côte")
    page.get_by_role("link", name="Solve from côte").click()
    expect(page.get_by_label("Last word")).to_be_focused()
    page.keyboard.type("cime\n")
    expect(rungs(page)).to_have_text(["côte", "cité", "cime"])
    expect(page.locator(".node")).to_have_text(["côte", "cité", "cime"])
    visit(dict="fr", start="cote", end="cime")
    expect(rungs(page).first).to_have_text("côté")


def test_a_hidden_word_in_the_way_is_explained(page, visit, expect):
    visit(dict="hidden", start="cat", end="dog")
    expect(page.get_by_role("alert")).to_contain_text("Every ladder uses a hidden word.")
    expect(page.get_by_role("alert")).not_to_contain_text("rule")
    press(page, "Allow hidden words")
    expect(rungs(page)).to_have_text(["cat", "cot", "cog", "dog"])


def test_what_cannot_work_together_is_not_offered(page, visit, expect):
    visit(start="cold", end="warm", via="cord")
    open_rules(page)
    expect(page.locator("[name=steps]")).to_be_disabled()
    expect(page.locator("[name=cost]")).to_be_disabled()
    page.locator("[name=via]").fill("")
    page.keyboard.press("Enter")
    page.locator("[name=cost]").select_option("alphabet")
    expect(page.get_by_role("checkbox", name="Rearrange")).to_be_disabled()
    page.locator("[name=cost]").select_option("")
    page.get_by_role("checkbox", name="Rearrange").check()
    expect(page.locator("[value=alphabet]")).to_have_attribute("disabled", "")


def test_alphabet_hops_are_not_offered_in_hindi(page, visit, expect):
    visit(dict="indic")
    expect(page.locator("[value=alphabet]")).to_have_attribute("disabled", "")
    visit(dict="indic", start="काम", end="नाक", cost="alphabet")
    expect(page.get_by_role("alert")).to_contain_text("only on the letters a to z")


def test_what_only_the_server_can_refuse_is_put_in_the_forms_words(page, visit, expect):
    visit(dict="accents", start="ab", end="cd", cost="alphabet")
    expect(page.get_by_role("alert")).to_contain_text("changes a letter outside a to z")
    visit(start="a" * 256, end="warm")
    expect(page.get_by_role("alert")).to_contain_text("a word has at most 255 letters")
    relabel = "async (text) => (await import('./static/rules.js')).relabelled(text)"
    said = page.evaluate(relabel, "Lower steps=9 or max_steps, in 3 steps.")
    assert said == "Lower “Exact steps” or “Most steps”, in 3 steps."


def test_a_bad_number_in_the_folded_form_is_reported(page, visit, expect):
    visit()
    open_rules(page)
    page.locator("[name=steps]").fill("-1")
    open_rules(page)
    page.get_by_label("First word").fill("cold")
    page.get_by_label("Last word").fill("warm")
    press(page, "Solve")
    expect(page.get_by_role("alert")).to_contain_text("“Exact steps” takes a whole number, 0 or")


def test_the_commonest_words_are_counted_with_their_ties(page, visit, expect):
    visit(dict="ties", start="cat", end="dog", top=2)
    expect(page.locator(".commonest")).to_contain_text("admit 4 words of 3 letters")


def test_the_dictionarys_tags_are_offered(page, visit, expect):
    visit(start="cold", end="warm")
    open_rules(page)
    page.get_by_label("Only words tagged").select_option(label="kids (3 words)")
    expect(rungs(page)).to_have_text(["cold", "wold", "word", "worm", "warm"])


def test_a_double_click_avoids_one_word(page, visit, expect):
    visit(start="cold", end="warm")
    page.locator(".ladder").get_by_label("Avoid word").click()
    # Between the two clicks, another word comes under the pointer.
    expect(rungs(page).nth(2)).to_have_text("card")
    rungs(page).nth(2).hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    expect(page.locator(".avoided .chip")).to_have_text(["word"])


def test_what_was_typed_outlasts_an_example_a_tab_and_a_dictionary(page, visit, expect):
    visit()
    button(page, "cold to warm").wait_for()
    open_rules(page)
    page.locator("[name=max_steps]").fill("7")
    press(page, "cold to warm")
    expect(rungs(page)).to_have_text(COLD_TO_WARM)
    page.get_by_label("First word").fill("cat")
    for tab in ("Explore", "Solve"):
        page.get_by_role("link", name=tab, exact=True).click()
    page.get_by_label("Last word").fill("dog")
    page.get_by_label("Dictionary").select_option("chain")
    expect(rungs(page)).to_have_text(["cat", "cot", "dot", "dog"])
    expect(page.locator("[name=max_steps]")).to_have_value("7")


def test_the_usual_move_stays_unticked(page, visit, expect):
    visit(start="cat", end="act")
    open_rules(page)
    page.get_by_role("checkbox", name="Change a letter").uncheck()
    expect(page.get_by_role("alert")).to_contain_text("Tick at least one kind of move.")
    page.get_by_role("checkbox", name="Rearrange").check()
    expect(rungs(page)).to_have_text(["cat", "act"])
    expect(page.get_by_role("checkbox", name="Change a letter")).not_to_be_checked()
