"""The game in its players' language, on a site and on the served page."""

import re
from pathlib import Path

import pytest

import ladderdb
from ladderdb._games.publishing import site
from ladderdb._games.publishing.wording import translation, translations

from page.browsing import CHAIN, MARKUP, PHONE, dated, days_later, enter, levels, rungs
from web_server import load

RUSSIAN = "кот кит кик пик пир мир мёр"
# Keeps all that the page ever shows, or tells a screen reader, in `seen`.
WATCH = """globalThis.seen = new Set();
    new MutationObserver(() => {
        const root = document.querySelector(ROOT);
        const texts = root && document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
        while (texts?.nextNode()) seen.add(texts.currentNode.data);
        for (const name of ["aria-label", "placeholder", "title", "alt", "data-waiting"])
            for (const it of root?.querySelectorAll(`[${name}]`) ?? []) seen.add(it.getAttribute(name));
    }).observe(document, { subtree: true, childList: true, attributes: true });"""  # noqa: E501


def latin(page):
    """The words in Latin letters that the page has shown, but for names and commands."""
    text = " ".join(page.evaluate("[...seen]"))
    text = re.sub('python3 -m http.server|python -c "[^"]*"', "", text)
    return set(re.findall("[A-Za-z]+", text)) - {"JavaScript", "Windows"}


def type_in(page, *words):
    for word in words:
        page.locator(".entry input").fill(word)
        page.keyboard.press("Enter")


def play_through(page, expect, solution):
    """A hint, each kind of refusal, the ending, and the statistics with a bad code."""
    page.locator(".entry .actions button").nth(1).click()
    expect(page.locator(".message")).to_contain_text(re.compile(r"\d"))
    for wrong in ("яяя", "яяяя", solution[0], solution[-1]):
        type_in(page, wrong)
        expect(page.locator(".message[data-tone=wrong]")).to_contain_text(wrong)
    type_in(page, *solution[1:])
    page.locator(".ending .primary").click()
    expect(page.locator(".ending .copied")).not_to_be_empty()
    assert not re.search(
        "[A-Za-z]", page.evaluate("navigator.clipboard.readText()").split("http")[0]
    )
    page.locator(".progress summary").click()
    page.locator(".progress form input").press("Enter")
    expect(page.locator(".progress .copied")).not_to_be_empty()
    page.locator(".clearing button").click()


def test_no_english_is_left_on_a_site(page, make, publish, folder, url, expect):
    words, ladder = make(RUSSIAN, fold="ё=е"), "кот кит кик пик"
    publish(words, dated(ladder), language="ru")
    clues = dict.fromkeys(ladder.split(), "Загадка")
    publish(words, levels(ladder), folder / "clued", language="he", clued=True, clues=clues)
    page.add_init_script(WATCH.replace("ROOT", "'html'"))
    for address in (url, f"{url}clued/"):
        page.goto(address)
        play_through(page, expect, ladder.split())
        page.locator("nav a").last.click()
        expect(page.locator(".archive li")).to_have_count(1)
        days_later(page, 2)
        page.evaluate("history.pushState(null, '', '?date=2030-01-01')")
        page.go_back()
        page.go_forward()
        expect(page.get_by_role("alert").first).to_be_visible()
        assert latin(page) == set()
        days_later(page, 0)
    page.locator("nav a").first.click()
    first, last = (tab.bounding_box()["x"] for tab in page.locator("nav a").all())
    assert (page.locator("html").get_attribute("lang"), first > last) == ("he", True)


def test_the_served_play_view_has_the_dictionarys_language(page, path, server, visit, expect):
    load(path, "russian", RUSSIAN)
    # To load the words as Russian would take seconds, for wordfreq's frequencies.
    listed = server.get("/api/v1/dictionaries").json()
    for dictionary in listed["dictionaries"]:
        dictionary["language"] = dictionary["language"] or "ru_RU"
    page.route("**/dictionaries", lambda route: route.fulfill(json=listed))
    with ladderdb.Database(path) as db:
        [puzzle] = db.dictionary("russian").puzzles(steps="4-6", date="2030-03-14")
    page.add_init_script(WATCH.replace("ROOT", "'html[lang^=ru] body'"))
    page.route("**/puzzle/new?*", lambda route: route.abort(), times=1)
    visit(view="play", dict="russian")
    page.locator(".notice button").click()
    expect(page.locator(".play[lang=ru-RU] time")).to_have_text(re.compile(r"14 марта 2030\sг\."))
    page.route("**/lookup?*", lambda route: route.abort(), times=1)
    type_in(page, "ююю")
    expect(page.locator(".message[data-tone=failed]")).to_be_visible()
    play_through(page, expect, puzzle.solution)
    names = " ".join(it["name"] for it in listed["dictionaries"])
    assert latin(page) - {*re.findall("[A-Za-z]+", names)} == {"ladderdb", "JSON", "API"}
    page.get_by_role("link", name="Решить").click()
    expect(page.get_by_label("First word")).to_be_visible()
    expect(page.locator("html[lang=en] nav a").first).to_have_text("Solve")


@pytest.mark.parametrize(("asked", "given"), [("de_DE_frami", "de-DE"), ("fi", "en"), ("?", "en")])
def test_a_language_without_a_translation_is_served_in_english(server, asked, given):
    assert (
        server.get("/static/wording.json", params={"language": asked}).json()["language"] == given
    )


def test_the_games_scripts_hold_no_sentence_and_ask_for_no_missing_entry():
    # The Play view uses nothing of these two that has words in it.
    names = {*site._scripts(), "play.js", "site/start.js"} - {"dom.js", "panel.js"}
    source = "".join((site._STATIC / name).read_text(encoding="utf-8") for name in names)
    code = re.sub(r"(?m)/\*[\s\S]*?\*/|^\s*//.*", "", source)
    assert set(re.findall(r"""["`]([A-Z][a-z]+\b[^"`]*)["`]""", code)) == set()
    asked = set(re.findall(r'\bt\("(\w+)"', code))
    assert len(asked) > 50
    assert asked <= translation("en").game.keys()


def test_each_language_has_its_plurals_and_fits_a_narrow_phone(page, make, publish, url, folder):
    publish(make(CHAIN), levels("cat cot dot"))
    page.set_viewport_size({**PHONE, "width": 340})
    page.goto(url)
    rungs(page).first.wait_for()
    [scripts] = folder.glob("ladderdb/scripts-*")
    counts = [0, 1, 2, 5, 11, 21, 22, 101]
    wordings = [translation(code) for code in translations()]
    found = page.evaluate(
        """async ([script, wordings, counts]) => {
            const { translator } = await import(script);
            const buttons = [...document.querySelectorAll(".entry .actions button")];
            return wordings.map(translator).map((t) => {
                ["add_word", "hint", "undo"].forEach((key, at) => { buttons[at].textContent = t(key); });
                const lines = new Set(buttons.map((it) => it.offsetTop)).size;
                return [t.attributes.lang, lines, counts.map((count) => t("steps", { count }))];
            });
        }""",  # noqa: E501
        [f"./ladderdb/{scripts.name}/wording.js", [it.for_game() for it in wordings], counts],
    )
    # Python has its plurals from Babel, and the browser from ICU.
    assert found == [
        [it.language, 1, [it.filled(it.game["steps"], count=count) for count in counts]]
        for it in wordings
    ]


def test_wording_from_a_file_stays_text(page, make, publish, url, expect):
    keys = ["play", "views", "untitled", "needs_script", "notices_link", "undo", "level"]
    entries = "".join(f"{key} = '{MARKUP}{{{{'\n" for key in keys)
    Path("own.toml").write_text(f"[game]\n{entries}prompt = '{MARKUP}{{word}}'")
    publish(make(CHAIN), levels("cat cot dot"), wording="own.toml")
    page.goto(url)
    expect(page.get_by_role("status")).to_have_text(f"{MARKUP}cat")
    expect(page.get_by_text(f"{MARKUP}{{{{")).to_have_count(5)
    expect(page.locator("img[src=x]")).to_have_count(0)


@pytest.mark.parametrize("where", ["site", "served"])
def test_accents_are_said_not_to_count_and_a_rung_keeps_its_spelling(
    page, path, visit, publish, url, expect, where
):
    listed = {"hôte": 1, "côté": 9, "côte": 5, "cite": 1, "cité": 5, "cire": 1}
    load(path, f"spellings {where}", listed, fold="accents,ñ=ñ,œ=oe")
    puzzles = levels("hôte côté cité cire")
    if where == "site":
        with ladderdb.Database(path) as db:
            publish(db.dictionary("spellings site"), puzzles)
        page.goto(url)
    else:
        page.route("**/puzzle/new?*", lambda route: route.fulfill(json=puzzles))
        visit(view="play", dict="spellings served", seed="x")
    said = "Accents do not count, except in ñ. These count as the same: œ = oe."
    expect(page.get_by_text(said)).to_be_visible()
    enter(page, "CÔTE", "cîte", "ciré")
    expect(rungs(page)).to_have_text(["hôte", "côte", "cité", "cire"])
