"""An exported site, on a plain file server and under a path."""

import contextlib
import dataclasses
import itertools
import random
from pathlib import Path
from unittest.mock import ANY

import pytest

import ladderdb
from ladderdb import InvalidInputError, Rules

from page.browsing import (
    CHAIN,
    MARKUP,
    accessibility_faults,
    dated,
    days_later,
    enter,
    field,
    levels,
    open_afresh,
    press,
    rungs,
    wake,
)

EVERY_MOVE = ("change", "resize", "anagram")


def test_a_schedule_has_today_an_archive_and_no_future(page, make, publish, url, expect):
    days = dated("cat cot dot", "cot dot dog dig", "dot dog dig big", first="2030-03-13")
    publish(make(CHAIN), days)
    page.goto(url)
    enter(page, "dot")
    press(page, "Hint")
    expect(page.get_by_role("status")).to_have_text("Try dog. The end is 2 steps away.")
    page.reload()
    enter(page, "dog", "dig")
    expect(page.locator(".streak")).to_have_text("Streak: 1 day")
    page.get_by_role("link", name="Archive").last.click()
    expect(page.locator(".archive li")).to_have_text(["Thu 14 ✓ 3 steps", "Wed 13 par 2"])
    assert accessibility_faults(page) == []
    page.get_by_role("link", name="Wed 13").click()
    expect(rungs(page)).to_have_text(["cat", "dot"])
    assert accessibility_faults(page) == []
    # Until 10:00 UTC, tomorrow has begun nowhere.
    days_later(page, -0.1)
    page.goto(f"{url}?date=2030-03-15")
    expect(page.get_by_role("alert")).to_contain_text("This puzzle opens on 15 March 2030.")
    days_later(page, 1)
    page.reload()
    enter(page, "dog", "dig", "big")
    expect(page.get_by_text("That was the last puzzle for now.")).to_be_visible()
    for days, said in [(2, "The last puzzle was on 15 March"), (-5, "next one opens on 13 March")]:
        days_later(page, days)
        page.goto(url)
        expect(page.get_by_role("alert")).to_contain_text(said)


def test_undated_puzzles_are_levels_and_texts_stay_text(page, make, publish, url, expect):
    Path("notice.txt").write_text("© Żaneta", encoding="utf-8")
    texts = {"title": f"</title>{MARKUP}", "clues": {"cot": MARKUP}, "notice": "notice.txt"}
    publish(make(CHAIN), levels("cat cot dot", "dot dog dig big"), **texts)
    page.goto(url)
    expect(page.get_by_role("heading", name="Level 1")).to_be_visible()
    expect(page).to_have_title(f"</title>{MARKUP}")
    expect(page.get_by_text("Par is the fewest steps")).to_be_visible()
    enter(page, "cut")
    expect(page.get_by_role("status")).to_have_text("cut is not in this dictionary.")
    expect(page.locator("#clue")).to_have_text(f"Clue: {MARKUP}")
    expect(page.locator("img[src=x]")).to_have_count(0)
    enter(page, "cot", "dot")
    page.get_by_role("link", name="Next level").click()
    expect(field(page)).to_be_focused()
    page.goto(f"{url}index.html")
    expect(page.get_by_text("Par is the fewest steps")).to_be_hidden()
    enter(page, "dog", "dig", "big")
    expect(page.get_by_text("You have solved every level.")).to_be_visible()
    page.get_by_role("link", name="Where the words come from").click()
    expect(page.locator("body")).to_contain_text("© Żaneta")


def test_a_site_plays_by_its_puzzles_moves(page, make, publish, url, expect):
    words = make("cat act acts arts cut")
    rules = Rules(moves=EVERY_MOVE, avoid=["cut"])
    publish(words, words.puzzles(steps=3, start="cat", end="arts", rules=rules))
    page.goto(url)
    expect(page.get_by_text("add or remove a letter or rearrange the letters")).to_be_visible()
    for typed, said in [("cut", "not allowed in this puzzle"), ("carts", "It needs 2, 3 or 4.")]:
        enter(page, typed)
        expect(page.get_by_role("status")).to_contain_text(said)
    enter(page, "act", "acts", "arts")
    expect(page.get_by_role("status")).to_have_text("Solved on par!")


def test_a_hidden_word_may_be_played_but_is_never_hinted(page, make, publish, url, expect):
    words = make({"cat": 1, "cot": 9, "bat": 2, "bot": 1})
    words.hide(["cot"])
    rules = Rules(include_hidden=True)
    publish(words, words.puzzles(steps=2, start="cat", end="bot", rules=rules))
    page.goto(url)
    press(page, "Hint")
    expect(page.get_by_role("status")).to_contain_text("Try bat.")
    enter(page, "cot", "bot")
    expect(page.get_by_role("status")).to_have_text("Solved on par!")


def test_a_hint_is_true_of_a_word_outside_the_puzzles_tag(page, make, publish, url, expect):
    words = make("cat cot dot dog cag dag")
    words.tag("kids", ["cat", "cot", "dot", "dog"])
    publish(words, words.puzzles(steps=3, start="cat", end="dog", rules=Rules(within="kids")))
    page.goto(url)
    press(page, "Hint")
    expect(page.get_by_role("status")).to_have_text("Try cot. The end is 3 steps away.")
    enter(page, "cag")
    press(page, "Hint")
    expect(page.get_by_role("status")).to_have_text("Try dag. The end is 2 steps away.")


def test_a_published_day_accepts_its_solution_and_shows_no_hidden_word(
    page, make, publish, url, expect
):
    words = make(CHAIN)
    days = dated("dot dog dig big", "cat cot dot", first="2030-03-13")
    words.remove(["dig"])
    words.hide(["cot"])
    publish(words, {**days, "published_before": "2030-03-15"}, clues={"cot": "A small bed"})
    page.goto(url)
    press(page, "Hint")
    expect(page.get_by_role("status")).to_have_text("There is no hint for this puzzle.")
    expect(page.locator("#clue")).to_be_empty()
    enter(page, "cot", "dot")
    expect(page.get_by_role("status")).to_have_text("Solved on par!")
    expect(page.locator(".trail")).to_have_count(0)
    page.goto(f"{url}?date=2030-03-13")
    enter(page, "dog")
    press(page, "Hint")
    expect(page.get_by_role("status")).to_have_text("Try dig. The end is 2 steps away.")
    enter(page, "dig", "big")
    expect(page.get_by_role("status")).to_have_text("Solved on par!")


def test_a_hint_says_that_the_word_stood_on_was_removed(page, make, publish, url, expect):
    words = make(f"{CHAIN} bat")
    publish(words, levels("cat cot dot"))
    page.goto(url)
    enter(page, "bat")
    expect(rungs(page)).to_have_count(3)
    words.remove(["bat"])
    publish(words, levels("cat cot dot"))
    page.reload()
    press(page, "Hint")
    expect(page.get_by_role("status")).to_have_text("bat has left the dictionary. Undo it.")


def test_a_level_keeps_its_game_when_an_earlier_one_is_deleted(page, make, publish, url, expect):
    words, ladders = make(CHAIN), ["cat cot dot", "cot dot dog", "dot dog dig", "dog dig big"]
    publish(words, levels(*ladders))
    page.goto(url)
    for ladder in ladders[:3]:
        enter(page, *ladder.split()[1:])
        page.get_by_role("link", name="Next level").click()
    del ladders[1]
    publish(words, levels(*ladders))
    page.goto(f"{url}?view=archive")
    shown = ["Level 1 ✓ 2 steps", "Level 2 ✓ 2 steps", "Level 3 par 2"]
    expect(page.locator(".archive li")).to_have_text(shown)


def test_a_page_left_open_overnight_gets_the_newest_export(page, make, publish, url, expect):
    words = make(CHAIN)
    publish(words, dated("cat cot dot", "cot dot dog"))
    page.goto(url)
    enter(page, "cot", "dot")
    expect(page.locator(".streak")).to_have_text("Streak: 1 day")
    # This is what a bookmark would keep.
    assert page.url == url
    publish(words, dated("cat cot dot", "dog dig big"))
    days_later(page, 1)
    wake(page)
    expect(rungs(page)).to_have_text(["dog", "big"])
    enter(page, "dig", "big")
    page.reload()
    expect(page.locator(".streak")).to_have_text("Streak: 2 days")


def test_a_puzzle_opened_before_midnight_counts_for_its_day(page, make, publish, url, expect):
    publish(make(CHAIN), dated("cat cot dot", "dog dig big"))
    days_later(page, 718 / 1440)
    page.goto(url)
    field(page).wait_for()
    days_later(page, 721 / 1440)
    wake(page)
    expect(page.get_by_role("heading", name="Yesterday’s puzzle")).to_be_visible()
    enter(page, "cot", "dot")
    expect(page.locator(".streak")).to_have_text("Streak: 1 day")
    page.get_by_role("link", name="Go to today’s").click()
    enter(page, "dig", "big")
    expect(page.locator(".streak")).to_have_text("Streak: 2 days")


def test_a_game_left_unfinished_is_offered_for_a_week(page, make, publish, url, expect):
    publish(make(CHAIN), dated("cat cot dot", "dog dig big"))
    page.goto(url)
    enter(page, "cot")
    expect(rungs(page)).to_have_count(3)
    for days, offered in [(8, []), (7, ["14 March 2030"]), (1, ["14 March 2030"])]:
        days_later(page, days)
        open_afresh(page, url)
        page.locator(".progress").wait_for()
        expect(page.locator(".unfinished a")).to_have_text(offered)
    page.locator(".unfinished a").click()
    enter(page, "dot")
    expect(page.locator(".streak")).to_have_text("Streak: 1 day")


def test_a_link_to_a_day_that_has_begun_in_sydney_opens_in_london(page, make, publish, url, expect):
    publish(make(CHAIN), dated("cat cot dot", "dog dig big"))
    days_later(page, 8 / 24)
    page.goto(f"{url}?date=2030-03-15")
    expect(page.get_by_role("heading", name="Tomorrow’s puzzle")).to_be_visible()
    enter(page, "dig", "big")
    expect(page.locator(".streak")).to_have_text("Streak: 1 day")


def test_the_verdict_of_a_long_ladder_is_in_sight_on_a_low_screen(page, make, publish, url, expect):
    ladder = "aa ab bb bc cc cd dd de ee ef ff fg gg"
    publish(make(ladder), levels(ladder, " ".join(reversed(ladder.split()))))
    page.set_viewport_size({"width": 1366, "height": 650})
    page.goto(url)
    enter(page, *ladder.split()[1:])
    expect(page.get_by_role("status")).to_have_text("Solved on par!")
    expect(page.get_by_role("status")).to_be_in_viewport(ratio=1)
    page.set_viewport_size({"width": 720, "height": 320})
    page.get_by_role("link", name="Next level").click()
    enter(page, *ladder.split()[-2::-1])
    expect(page.get_by_role("status")).to_have_text("Solved on par!")
    expect(page.get_by_role("status")).to_be_in_viewport(ratio=1)


def test_a_clued_ladder_is_played_rung_by_rung(page, make, publish, url, expect):
    clues = {"cot": "A small bed", "coat": "Worn outdoors", "taco": "Mexican food"}
    ladder = {"solution": ["cat", "cot", "coat", "taco"], "authored": True}
    puzzles = {"rules": {"moves": list(EVERY_MOVE)}, "puzzles": [ladder]}
    publish(make("cat cot cut coat taco"), puzzles, clued=True, clues=clues)
    page.goto(url)
    enter(page, "cut")
    expect(page.get_by_role("status")).to_have_text("cut is not the answer to this clue.")
    expect(page.locator("#clue")).to_have_text("Clue: A small bedChange one letter of cat.")
    assert "taco" not in page.content()
    enter(page, "COT")
    expect(page.locator("#clue")).to_have_text("Clue: Worn outdoorsAdd a letter to cot.")
    for said in ("Letter 3 is a.", "Letter 4 is t."):
        press(page, "Hint")
        expect(page.get_by_role("status")).to_have_text(said)
    page.reload()
    expect(page.locator(".pattern .tile")).to_have_text(["", "", "a", "t"])
    expect(page.locator(".score")).to_have_text("Step 2 of 3 · 2 hints")
    assert accessibility_faults(page) == []
    enter(page, "coat")
    expect(page.locator("#clue")).to_contain_text("Rearrange the letters of coat.")
    enter(page, "taco")
    expect(page.get_by_role("status")).to_have_text("Solved!")


def test_an_authored_ladder_has_no_par_and_a_game_of_its_own(page, make, publish, url, expect):
    ladder = {"solution": ["cat", "cut", "cot", "dot"], "authored": True}
    other = {"solution": ["cat", "cot", "dot"], "authored": True}
    publish(make(f"{CHAIN} cut"), {"puzzles": [ladder, other]})
    page.goto(url)
    enter(page, "cot", "dot")
    expect(page.get_by_role("status")).to_have_text("Solved!")
    expect(page.locator(".score")).to_have_text("The author took 3 steps · 2 steps")
    expect(page.locator(".trail li")).to_have_text(ladder["solution"])
    page.get_by_role("link", name="Next level").click()
    expect(page.locator(".score")).to_have_text("The author took 2 steps · 0 steps")


JUDGE = """async ({ ladders, hints }) => {
    const { contents } = await (await import("./ladderdb/start.js")).newest();
    const { judges } = await import(`./ladderdb/${contents.scripts}/site/judge.js`);
    const judge = judges(contents)({ solution: [] });
    const firstFault = (words) => {
        const reasons = words.slice(1).map((word, at) => judge.step(words[at], word).reason);
        const at = reasons.findIndex(Boolean);
        return at < 0 ? [null, null] : [at + 1, reasons[at]];
    };
    return [ladders.map(firstFault), hints.map(([here, end]) => judge.hint(here, end))];
}"""


@pytest.mark.parametrize(
    ("alphabet", "settings", "rules"),
    [
        ("a b c d e", {}, {"top": 120}),
        ("e é o œ n ñ", {"fold": "accents,œ=oe,ñ=ñ"}, {"moves": ("change", "resize")}),
        ("c h ch l ll á", {"letters": "ch,ll", "fold": "accents"}, {"moves": EVERY_MOVE}),
        ("क का क् ष 𐐨 ｚ", {}, {"moves": ("change", "anagram"), "within": "some"}),
        ("i ı a ş s", {"locale": "tr", "fold": "ş=s"}, {"max_steps": 3}),
    ],
)
def test_the_judge_agrees_with_verify_and_hint(page, make, publish, url, alphabet, settings, rules):
    chance = random.Random(alphabet)
    sizes = (2, 3, 4) if "resize" in rules.get("moves", ()) else (3, 4)
    spelled = [[*map("".join, itertools.product(alphabet.split(), repeat=n))] for n in sizes]
    listed = [word for each in spelled for word in chance.sample(each, min(len(each) // 2, 150))]
    # Few frequencies, so that ties are many.
    words = make({word: chance.choice([None, 1, 2, 2.5, 9]) for word in listed}, **settings)
    words.hide(chance.sample(listed, 8))
    words.tag("some", chance.sample(listed, len(listed) * 2 // 3))
    rules = Rules(avoid=chance.sample(listed, 10), **rules)
    wishes = {"steps": "2-3", "count": 2, "seed": 1, "rules": rules}
    puzzles = [puzzle for length in (3, 4) for puzzle in words.puzzles(length=length, **wishes)]
    publish(words, puzzles)

    def retyped(word):
        other = chance.choice([word, word.upper(), words.normalize(word), f" {word} "])
        return other if words.normalize(other) == words.normalize(word) else word

    def random_ladder():
        ladder = [chance.choice(puzzles).start]
        for _ in range(chance.randint(1, 5)):
            near = words.neighbors(ladder[-1], rules=Rules(moves=EVERY_MOVE, include_hidden=True))
            choices = near if near and chance.random() < 0.8 else chance.choice(spelled)
            ladder.append(chance.choice(choices))
        return [*map(retyped, ladder)]

    def hint(here, end):
        """The hint under the puzzles' rules, unless a word that they leave out is a shorter way."""
        found = []
        for each in (Rules(moves=rules.moves, avoid=rules.avoid), rules):
            with contextlib.suppress(ladderdb.NoLadderError):
                found.append(dataclasses.asdict(words.hint(here, end, rules=each)))
        if len(found) == 2 and found[0]["steps_left"] == found[1]["steps_left"]:
            return found[1]
        return {**found[0], "next": ANY} if found else None

    ladders = [random_ladder() for _ in range(200)]
    verdicts = [words.verify(ladder, rules=rules) for ladder in ladders]
    barred = {words.normalize(word) for word in (*rules.avoid, *(it.end for it in puzzles))}
    places = [word for word in listed if words.normalize(word) not in barred]
    hints = [[here, it.end] for it in puzzles for here in chance.sample(places, 25)]
    page.goto(url)
    field(page).wait_for()
    faults, hinted = page.evaluate(JUDGE, {"ladders": ladders, "hints": hints})
    assert faults == [[verdict.position, verdict.reason] for verdict in verdicts]
    assert hinted == [hint(*asked) for asked in hints]
    assert {it.reason for it in verdicts} == {None, "unknown_word", "avoided", "no_move"}
    assert sum(1 for it in hinted if it and it["steps_left"] > 1) > 20


def files(folder):
    return {it.relative_to(folder): it.read_bytes() for it in folder.rglob("*") if it.is_file()}


def test_exporting_again_replaces_only_the_sites_own_files(make, publish, folder):
    words = make(CHAIN)
    publish(words, levels("cat cot dot"))
    (folder / "CNAME").write_text("games.example.org")
    (folder / "ladderdb" / "notes.txt").write_text("mine")
    before = files(folder)
    publish(words, levels("cat cot dot dog"))
    after = files(folder)
    assert [it.name for it in before | after if before[it] != after[it]] == ["contents.bin"]


def test_someone_elses_page_or_file_is_not_replaced(make, publish, tmp_path):
    words = make(CHAIN)
    (tmp_path / "index.html").write_text("My home page")
    (tmp_path / "checkout" / "ladderdb").mkdir(parents=True)
    for target, said in [
        (tmp_path, "index.html is not part of an exported site"),
        (tmp_path / "checkout", "ladderdb is not part of an exported site"),
        (tmp_path / "index.html", "is a file"),
    ]:
        with pytest.raises(InvalidInputError, match=said):
            publish(words, levels("cat cot dot"), target)
    assert (tmp_path / "index.html").read_text() == "My home page"
    assert not (tmp_path / "ladderdb").exists()


def test_a_site_with_the_whole_built_in_list_is_under_300_kb(folder):
    with ladderdb.Database() as db:
        words = db.dictionary()
        # Adding and removing letters needs every length.
        [puzzle] = words.puzzles(steps=3, start="cold", seed=1, rules=Rules(moves=EVERY_MOVE))
        words.export_puzzles([puzzle], folder, format="site")
    assert "SCOWL" in (folder / "ladderdb" / "NOTICES.txt").read_text(encoding="utf-8")
    assert sum(map(len, files(folder).values())) < 300_000
