"""Undo and Redo in the Worksheet view: nothing that a teacher typed is lost."""

import json
import os
import random

import pytest

from page.browsing import button, ladders, open_file, press

# Raise it by hand for a longer search.
SEEDS = range(int(os.environ.get("LADDERDB_SEEDS", "1")))
FILE = json.dumps({"title": "Opened", "puzzles": [{"solution": ["boat", "coat"]}]})
# All that the view shows of a draft. `typed` is what its fields hold.
SHOWN = """() => ({
    typed: [...document.querySelectorAll(".desk :is(textarea, [type=text])")].map((it) => it.value),
    ladders: [...document.querySelectorAll(".draft-ladder")].map(
        (it) => [...it.querySelectorAll(".tiles")].map((word) => word.ariaLabel).join(" ")),
    chosen: [...document.querySelectorAll(".desk :is(select, input:checked)")].map(
        (it) => it.value + it.parentElement.textContent),
})"""
# Press Undo, or Redo, until it has no more to do. Gives what was shown at each step.
WALK = f"""(name) => {{
    const button = [...document.querySelectorAll(".said button")].find((it) => it.textContent === name);
    const shown = [({SHOWN})()];
    while (button.ariaDisabled === "false") {{
        button.click();
        shown.push(({SHOWN})());
    }}
    return shown;
}}"""  # noqa: E501


def test_undo_takes_back_only_the_typing_and_acting_after_it_discards_nothing(
    page, view, says, expect
):
    view()
    open_file(page, FILE)
    clue = page.get_by_label("Clue for coat")
    builtin = clue.input_value()
    clue.select_text()
    page.keyboard.type("Worn out")
    page.keyboard.press("Control+z")
    says("Undone: typing the clue for “coat”.")
    expect(clue).to_have_value(builtin)
    page.reload()
    press(page, "Redo")
    expect(clue).to_have_value("Worn out")
    clue.press("End")
    for key in ["Backspace"] * 3 + [*"in"]:
        page.keyboard.press(key)
    press(page, "New sheet")
    for _ in range(2):
        press(page, "Undo")
    expect(clue).to_have_value("Worn out")
    page.get_by_label("Title").fill("Mine")
    expect(button(page, "Redo")).to_be_disabled()
    assert [it["typed"][1:] for it in page.evaluate(WALK, "Undo")] == [
        ["Worn out", "Mine"],
        ["Worn out", "Opened"],
        [""],
        ["Worn in", "Opened"],
        ["Worn out", "Opened"],
        [builtin, "Opened"],
        [""],
    ]


def test_the_history_keeps_hundreds_of_steps_or_as_many_as_there_is_room_for(page, view):
    view()
    walk = """async ([steps, room]) => {
        const { storedHistory } = await import("./static/worksheet/history.js");
        const { setItem } = Storage.prototype;
        Storage.prototype.setItem = function (key, text) {
            if (text.length > room) throw new DOMException("full");
            setItem.call(this, key, text);
        };
        const history = storedHistory(`room for ${room}`, { clues: {} });
        const clues = (step) => Object.fromEntries([["__proto__", `${step}`]]);
        for (let step = 1; step <= steps; step++) history.record({ clues: clues(step) }, "typing");
        const stored = JSON.parse(localStorage.getItem(`room for ${room}`));
        while (history.undoable()) history.undo();
        Storage.prototype.setItem = setItem;
        return [stored?.now, history.now()].map((it) => Object.values(it?.clues ?? {}).join());
    }"""
    assert page.evaluate(walk, [520, 10**6]) == ["520", "20"]
    newest, oldest = page.evaluate(walk, [60, 2000])
    assert (newest, 20 < int(oldest) < 50) == ("60", True)
    # With no storage at all, the whole history lasts as long as the page.
    assert page.evaluate(walk, [60, 0]) == ["", ""]


class Teacher:
    """Acts at random in a tab. Each action returns once the page has done it."""

    def __init__(self, chance, expect):
        self.chance, self.expect = chance, expect

    def says(self, tab, text):
        self.expect(tab.get_by_role("status")).to_contain_text(text)

    def type(self, tab):
        field = self.chance.choice(tab.locator(".desk :is(textarea, [type=text])").all())
        field.fill(f"{self.chance.choice(['boat', 'rain', 'road'])} {self.chance.random():.6f}")

    def write(self, tab):
        press(tab, "Write my own ladder")
        ladder = self.chance.choice(["rain pain main", "cat act", "sail tail tails", "road toad"])
        tab.get_by_label("First word, or").fill(ladder)
        is_done = self.chance.random() < 0.7
        press(tab, "Done" if is_done else "Add")
        self.says(tab, "on the sheet" if is_done else "Added")

    def make(self, tab):
        press(tab, "Make ladders")
        self.expect(tab.locator("div:focus > .missing")).to_be_attached()

    def remove(self, tab):
        if buttons := tab.get_by_role("button", name="Remove ladder").all():
            self.chance.choice(buttons).click()

    def open(self, tab):
        open_file(tab, FILE, f"{(name := self.chance.random())}.json")
        self.says(tab, f"{name}.json")

    def start_anew(self, tab):
        press(tab, "New sheet")

    def choose(self, tab):
        tab.get_by_label("How long").select_option(self.chance.choice(["2-3", "3-6"]))

    def undo(self, tab):
        for _ in range(self.chance.randint(1, 4)):
            tab.keyboard.press(self.chance.choice(["Control+z"] * 3 + ["Control+Shift+z"]))

    def reload(self, tab):
        tab.reload()
        button(tab, "Make ladders").wait_for()

    def act(self, tab):
        rare = [self.make, self.remove, self.open, self.start_anew, self.choose, self.reload]
        self.chance.choice([*[self.type] * 5, *[self.write, self.undo] * 2, *rare])(tab)


@pytest.mark.parametrize("seed", SEEDS)
def test_undo_finds_all_that_two_tabs_ever_showed(page, view, expect, seed):
    chance = random.Random(seed)
    view()
    tabs, teacher, shown = [page, page.context.new_page()], Teacher(chance, expect), []
    tabs[1].goto(page.url)
    button(tabs[1], "Make ladders").wait_for()
    for _ in range(30):
        chance.shuffle(tabs)
        teacher.act(tabs[0])
        shown.append(tabs[0].evaluate(SHOWN))
        agrees = f"(other) => JSON.stringify(({SHOWN})()) === JSON.stringify(other)"
        tabs[1].wait_for_function(agrees, arg=shown[-1], polling=20)
        # A teacher who turns to the other tab has left the field.
        tabs[0].evaluate("document.activeElement.blur()")
    teacher.reload(page)
    page.evaluate(WALK, "Redo")
    found = page.evaluate(WALK, "Undo")
    assert [it for it in shown if it not in found] == []
    assert (len({json.dumps(it) for it in shown}) > 12, ladders(page)) == (True, [])
    assert page.evaluate(WALK, "Redo") == found[::-1]
