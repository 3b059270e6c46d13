"""An exported site, on a plain file server and under a path."""

import contextlib
import dataclasses
import itertools
import random
from unittest.mock import ANY

import pytest

import ladderdb
from ladderdb import InvalidInputError, Rules
from ladderdb._output.site import write_site
from ladderdb._output.wording import translation

from page.browsing import (
    MARKUP,
    TODAY,
    accessibility_faults,
    days_later,
    enter,
    field,
    press,
    rungs,
    static_host,
)

CHAIN = ["cat", "cot", "dot", "dog", "dig", "big"]
EVERY_MOVE = ("change", "resize", "anagram")


@pytest.fixture
def db(tmp_path):
    with ladderdb.Database(tmp_path / "words.db", create=True) as database:
        yield database


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "public" / "word games" / "ladders"


@pytest.fixture
def url(tmp_path):
    with static_host(tmp_path / "public") as host:
        yield f"{host}/word%20games/ladders/"


def export(words, puzzles, folder, title=None, clues=(), notices=()):
    with words._reading() as index:
        write_site(
            index,
            puzzles,
            folder,
            title=title,
            clues=dict(clues),
            notices=notices,
            wording=translation("en"),
        )


def pairs(words, *ends, dates=(None,) * 3):
    """A puzzle for each pair of ends."""
    found = [words.puzzles(steps="1-9", start=start, end=end)[0] for start, end in ends]
    return [dataclasses.replace(it, date=date) for it, date in zip(found, dates, strict=False)]


def test_a_schedule_has_today_an_archive_and_no_future(page, make, folder, url, expect):
    words = make(CHAIN)
    dates = ("2030-03-13", TODAY, "2030-03-15")
    export(words, pairs(words, ("cat", "dot"), ("cot", "dig"), ("dot", "big"), dates=dates), folder)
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
    expect(rungs(page)).to_have_text(["dot", "big"])
    for days, said in [(2, "No puzzle today"), (-5, "The next one opens on 13 March 2030.")]:
        days_later(page, days)
        page.goto(url)
        expect(page.get_by_role("alert")).to_contain_text(said)


def test_undated_puzzles_are_levels_and_texts_stay_text(page, make, folder, url, expect):
    words = make(CHAIN)
    puzzles = pairs(words, ("cat", "dot"), ("dot", "big"))
    export(words, puzzles, folder, f"</title>{MARKUP}", {"cot": MARKUP}, ["© Żaneta"])
    page.goto(url)
    expect(page.get_by_role("heading", name="Level 1")).to_be_visible()
    expect(page).to_have_title(f"</title>{MARKUP}")
    expect(page.locator("#clue")).to_have_text(f"Clue: {MARKUP}")
    expect(page.locator("img[src=x]")).to_have_count(0)
    enter(page, "cot", "dot")
    page.get_by_role("link", name="Next level").click()
    expect(field(page)).to_be_focused()
    page.goto(f"{url}index.html")
    expect(rungs(page)).to_have_text(["dot", "big"])
    page.get_by_role("link", name="Where the words come from").click()
    expect(page.locator("body")).to_contain_text("© Żaneta")


def test_a_site_plays_by_its_puzzles_moves(page, make, folder, url, expect):
    words = make("cat act acts arts cut")
    rules = Rules(moves=EVERY_MOVE, avoid=["cut"])
    export(words, words.puzzles(steps=3, start="cat", end="arts", rules=rules), folder)
    page.goto(url)
    expect(page.get_by_text("add or remove a letter or rearrange the letters")).to_be_visible()
    for typed, said in [("cut", "not allowed in this puzzle"), ("carts", "It needs 2, 3 or 4.")]:
        enter(page, typed)
        expect(page.get_by_role("status")).to_contain_text(said)
    enter(page, "act", "acts", "arts")
    expect(page.get_by_role("status")).to_have_text("Solved on par!")


def test_a_hidden_word_may_be_played_but_is_never_hinted(page, make, folder, url, expect):
    words = make({"cat": 1, "cot": 9, "bat": 2, "bot": 1})
    words.hide(["cot"])
    rules = Rules(include_hidden=True)
    export(words, words.puzzles(steps=2, start="cat", end="bot", rules=rules), folder)
    page.goto(url)
    press(page, "Hint")
    expect(page.get_by_role("status")).to_contain_text("Try bat.")
    enter(page, "cot", "bot")
    expect(page.get_by_role("status")).to_have_text("Solved on par!")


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
def test_the_judge_agrees_with_verify_and_hint(page, make, folder, url, alphabet, settings, rules):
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
    export(words, puzzles, folder)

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


def test_exporting_again_replaces_only_the_sites_own_files(make, folder):
    words = make(CHAIN)
    export(words, pairs(words, ("cat", "dot")), folder)
    (folder / "CNAME").write_text("games.example.org")
    (folder / "ladderdb" / "notes.txt").write_text("mine")
    before = files(folder)
    export(words, pairs(words, ("cat", "dog")), folder)
    after = files(folder)
    assert [it.name for it in before | after if before[it] != after[it]] == ["contents.bin"]


def test_someone_elses_page_or_file_is_not_replaced(make, tmp_path):
    words = make(CHAIN)
    (tmp_path / "index.html").write_text("My home page")
    (tmp_path / "checkout" / "ladderdb").mkdir(parents=True)
    for target, said in [
        (tmp_path, "index.html is not part of an exported site"),
        (tmp_path / "checkout", "ladderdb is not part of an exported site"),
        (tmp_path / "index.html", "is a file"),
    ]:
        with pytest.raises(InvalidInputError, match=said):
            export(words, pairs(words, ("cat", "dot")), target)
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
