"""A pasted list is shown as it was read, and each word that is left out has its true reason."""

from page.browsing import PHONE, accessibility_faults, button, ladders, press

READ = """async ([texts, allow]) => {
    const { readList } = await import("./static/worksheet/pasted.js");
    const lists = texts.map((text) => readList(text, {}, { allow, fold: "" }));
    return lists.map((list) => [list.headings, list.words].map((all) => all.map((it) => it.text)));
}"""


def test_words_are_read_as_people_paste_them(page, view):
    view()
    lists = [
        "boat\r\ncôte\r\n\r\ndon't\r\n",
        "boat, côte;don't.",
        "Spelling words:\n1. boat 2) côte\t3.don't",
        "a) boat\n(b) côte\niii. don't",
        "• boat\no\tcôte\n- “don't”",
        '["boat",\xa0"côte"，"don\'t"]',
        "boat -> côte → don't",
        "boat côte\ndon't",
        "boat\t5\ncôte\t2\ndon't\t1\nboat\t1",
    ]
    read = [words for _, words in page.evaluate(READ, [lists, ""])]
    assert read == [["boat", "côte", "don't"]] * len(lists)
    assert page.evaluate(READ, [["1. ice cream, r2d2"], " 2"]) == [[[], ["ice cream", "r2d2"]]]
    headings = {
        "Week 5\nChallenge words\nMonday\ndon't\nboat": ["Week 5", "Challenge words", "Monday"],
        "Week 5: boat, coat\nBonus: road": ["Week 5:", "Bonus:"],
        "Spelling\n1. Boat\n2. Coat": ["Spelling"],
        "Unit 2\nBoat\nCoat": ["Unit 2"],
        "Boat\nCoat\nRoad": [],
        "Boat, coat\nroad, toad": [],
        "boat 5\ncoat 3": [],
        "Boat coat road": [],
    }
    assert [it for it, _ in page.evaluate(READ, [[*headings], ""])] == [*headings.values()]


def test_headings_and_words_are_struck_and_the_reasons_are_in_sight(page, view, says, expect):
    page.set_viewport_size(PHONE)
    view()
    page.get_by_label("Type or paste").fill("Week 5\nHard words\nMonday\ndon't\nboat\ncat\nquiz")
    words = page.get_by_role("toolbar", name="Your words").locator("[aria-pressed=true]")
    press(page, "Week 5")
    expect(words.first).to_contain_text("Hard")
    press(page, "Leave out all")
    expect(words).to_have_text(["don't has an apostrophe", "boat", "cat", "quiz"])
    words.first.focus()
    for key in ("ArrowRight", "ArrowRight", "Space"):
        page.keyboard.press(key)
    says("Left out cat.")
    expect(button(page, "cat")).to_be_focused()
    assert accessibility_faults(page) == []
    press(page, "Make ladders")
    says("Made 1 ladder. 2 words could not be used.")
    reasons = page.locator(".missing p")
    expect(reasons).to_contain_text(["don't (has an apostrophe).", "quiz. No word that a sheet"])
    expect(reasons.last).to_be_in_viewport(ratio=1)
    assert "boat" in ladders(page)[0]
    press(page, "Monday")
    expect(reasons).to_contain_text(["Not in the dictionary: Monday."])
