"""A daily game's year: the owner edits at random, and a player plays in two tabs, online and off.

The player comes for a few days at a time. `LADDERDB_EVERY_DAY=SEED` has them come on all 365.
"""

import datetime
import itertools
import json
import os
import random
from pathlib import Path

import pytest

from page.browsing import field, open_afresh, press, rungs, statistics, wait_for_copy, wake

FIRST = datetime.date(2030, 1, 1)
DAY = datetime.timedelta(days=1)
EVERY_DAY = os.environ.get("LADDERDB_EVERY_DAY")
# Playwright's own clock replays every setting that it was ever given, at each load.
CLOCK = """{
    const now = () => Number(sessionStorage.now ?? 0);
    globalThis.Date = class extends Date {
        constructor(...parts) { super(...(parts.length ? parts : [now()])); }
        static now = now;
    };
}"""


class Owner:
    """Does what the manual says. `site` is each date's puzzle in the newest export."""

    def __init__(self, words, publish, chance):
        self.words, self.publish, self.chance = words, publish, chance
        self.exports = 0
        self.acts = itertools.cycle([self.hide, self.reject, self.remove, self.reject])
        words.schedule(first=FIRST, days=200, steps=3, seed=1, output="year.json")
        self.export()

    def export(self):
        self.exports += 1
        self.title = f"Export {self.exports}"
        self.publish(self.words, "year.json", title=self.title)
        puzzles = json.loads(Path("year.json").read_text())["puzzles"]
        self.site = {datetime.date.fromisoformat(it["date"]): it for it in puzzles}

    def edit(self, today):
        if max(self.site) < today + 30 * DAY:
            self.words.schedule(extend="year.json", days=180, output="year.json")
        next(self.acts)(today)
        self.export()

    def ban(self, ban, today):
        """A word of yesterday's, today's or tomorrow's solution, perhaps one of its ends."""
        day = max(FIRST, today + self.chance.randint(-1, 1) * DAY)
        ban([self.chance.choice(self.site[day]["solution"])])
        self.words.repair("year.json", output="year.json")

    def hide(self, today):
        self.ban(self.words.hide, today)

    def remove(self, today):
        self.ban(self.words.remove, today)

    def reject(self, today):
        self.words.reject("year.json", [today + DAY, today + 2 * DAY], output="year.json")


class Player:
    """Plays in a browser, and keeps apart from it an account of what the browser should hold."""

    def __init__(self, tabs, expect, chance):
        self.tabs, self.expect, self.chance = tabs, expect, chance
        self.games, self.days_won = {}, set()

    def streak(self, day):
        return next(back for back in itertools.count() if day - back * DAY not in self.days_won)

    def play(self, day, puzzle):
        """Each word in either tab, which the other must show. Now and then the game is left."""
        solution = puzzle["solution"]
        played = solution[: self.chance.choice([2, *[len(solution)] * 6])]
        for at, word in enumerate(played[1:], 1):
            tab = self.chance.choice(self.tabs)
            self.expect(rungs(tab)).to_have_text([*solution[:at], solution[-1]])
            field(tab).fill(word)
            tab.keyboard.press("Enter")
        self.games[str(day), puzzle["start"], puzzle["end"]] = played
        if played == solution:
            self.days_won.add(day)
        for tab in self.tabs:
            if played == solution:
                self.expect(tab.locator(".streak")).to_contain_text(f": {self.streak(day)} day")
            else:
                self.expect(rungs(tab)).to_have_text([*played, solution[-1]])


@pytest.fixture
def tabs(context):
    own = context.browser.new_context(reduced_motion="reduce", timezone_id="UTC")
    own.add_init_script(CLOCK)
    tabs, faults = [own.new_page(), own.new_page()], []
    own.on("weberror", lambda it: faults.append(it.error))
    yield tabs
    own.close()
    assert faults == []


def test_no_game_or_streak_is_lost(tabs, make, publish, folder, url, is_down, expect, set_clock):
    chance = random.Random(EVERY_DAY or 0)
    words = make(chance.sample([*map("".join, itertools.product("abcdefghijklm", repeat=3))], 700))
    owner, player = Owner(words, publish, chance), Player(tabs, expect, chance)
    visits = [first + more for first in (0, 180, 361) for more in range(4)]
    days = [FIRST + at * DAY for at in (range(365) if EVERY_DAY else visits)]
    for tab in tabs:
        tab.goto(url)
    title = site = None

    for day in days:
        # The owner edits in the evening, after the day's game.
        if day > FIRST and (day - DAY not in days or chance.random() < 0.7):
            set_clock(day - DAY)
            owner.edit(day - DAY)
        if day - DAY in days and chance.random() < 0.4:
            is_down.set()
        else:
            is_down.clear()
            title, site = owner.title, owner.site
        noon = datetime.datetime.combine(day, datetime.time(12), datetime.UTC)
        # A tab stays at a game that is under way, so then the player opens their bookmark.
        is_under_way = day - DAY not in player.days_won
        for tab in tabs:
            tab.evaluate("(now) => { sessionStorage.now = now; }", noon.timestamp() * 1000)
            if is_under_way or chance.random() < 0.2:
                open_afresh(tab, url)
            else:
                wake(tab)
            expect(tab).to_have_title(title)
            expect(tab.locator("time")).to_have_attribute("datetime", str(day))
        if not is_down.is_set():
            wait_for_copy(tabs[0], folder)
        player.play(day, site[day])

    is_down.clear()
    tab = tabs[0]
    tab.goto(f"{url}?view=archive")
    won = len(player.days_won)
    current = max(player.streak(days[-1]), player.streak(days[-1] - DAY))
    figures = [len(days), won, won, current, max(map(player.streak, days))]
    expect(statistics(tab)).to_have_text([*map(str, figures)])
    with tab.expect_download() as download:
        press(tab, "Save as a file")
    saved = json.loads(download.value.path().read_text())["games"]
    kept = {tuple(map(it["puzzle"].get, ("date", "start", "end"))): it["played"] for it in saved}
    assert kept == player.games
    on_site = {(it["date"], it["start"], it["end"]) for it in owner.site.values()}
    assert player.games.keys() - on_site, "No withdrawn puzzle was played offline."
    ticked = tab.locator(".archive .solved").evaluate_all("all => all.map((it) => it.search)")
    solved = {key for key, played in player.games.items() if played[-1] == key[-1]}
    assert set(ticked) >= {f"?date={date}" for date, *_ in solved & on_site}
