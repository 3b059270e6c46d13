"""Two years of an editor's commands, right and mistaken, none of them forced.

The editor works every other month. With LADDERDB_EVERY_DAY=SEED it is on each of the 730 days.
"""

import csv
import datetime
import gzip
import json
import os
import random
import re
from pathlib import Path

import networkx as nx
import pytest

import ladderdb

import oracle
from games.files.test_editing import GRAPH
from games.setting.test_schedule import LISTED

FIRST, DAY = datetime.date(2027, 1, 1), datetime.timedelta(1)
SEED = os.environ.get("LADDERDB_EVERY_DAY")
CONTENTS = Path("public/ladderdb/contents.bin")


def year():
    return json.loads(Path("year.json").read_text())


def by_date(entries):
    return {it["date"]: (it["start"], it["end"], it["steps"]) for it in entries}


class Editor:
    """Works in JSON. Beside the files it keeps its own account of what they should hold."""

    def __init__(self, words, wrong_words, chance):
        self.words, self.wrong_words, self.chance = words, wrong_words, chance
        self.graph, self.hidden = GRAPH.copy(), set()
        self.played, self.on_site, self.pins, self.clues = {}, {}, {}, {}
        self.rejected, self.refusals = set(), 0
        self.today = FIRST - DAY
        other = words.schedule(first=FIRST, days=20, steps=3, seed="other", output="other.json")
        self.excluded = {frozenset((it.start, it.end)) for it in other}
        words.schedule(first=FIRST, days=90, steps=3, seed=1, exclude=other, output="year.json")
        words.export_puzzles("year.json", "public", format="site", title="Rungs")
        self.check()

    def commands(self):
        right = [self.hide, self.remove, self.add, self.reject, self.pin, self.write_a_clue]
        return [*right, self.reject_late, self.pin_late, self.repair_early, self.mix_up]

    def a_day(self, first, last):
        """The entry of a day so many days from today, within the schedule."""
        day = max(FIRST, self.today + self.chance.randint(first, last) * DAY)
        return next(it for it in year()["puzzles"] if it["date"] == str(day))

    def a_pair(self):
        [puzzle] = self.words.puzzles(steps=2, seed=self.chance.random())
        return puzzle.start, puzzle.end

    def refusal(self, command, *arguments, **options):
        """The message of a command that fails, and must then leave the files as they were."""
        before = Path("year.json").read_bytes(), CONTENTS.read_bytes()
        try:
            command(*arguments, **options)
        except (ladderdb.InvalidInputError, ladderdb.NoLadderError) as error:
            assert (Path("year.json").read_bytes(), CONTENTS.read_bytes()) == before
            self.refusals += 1
            return str(error)
        return None

    # What an editor means to do.

    def hide(self):
        word = self.chance.choice(self.a_day(-3, 5)["solution"])
        self.words.hide([word])
        self.hidden.add(word)
        if len(self.hidden) > 10:
            self.words.unhide([word := self.chance.choice(sorted(self.hidden))])
            self.hidden.remove(word)

    def remove(self):
        word = self.chance.choice(self.a_day(-3, 5)["solution"])
        self.words.remove([word])
        self.graph.remove_nodes_from([word])

    def add(self):
        """A new word, and two that were removed, so that the list does not wear out."""
        gone = sorted(set(LISTED) - set(self.graph))
        new = oracle.random_word(self.chance, "abcdefg", (4,))
        for word in (new, *self.chance.sample(gone, 2 if len(gone) > 5 else 0)):
            self.words.add([word])
            self.graph.add_node(word)
            near = [it for it in self.graph if oracle.move(it, word) == "change"]
            self.graph.add_edges_from((word, it) for it in near)

    def reject(self, date=None):
        date = date or self.a_day(1, 20)["date"]
        [change] = self.words.reject("year.json", date, output="year.json").changed
        self.rejected.add(frozenset((change.was.start, change.was.end)))
        self.pins.pop(date, None)

    def pin(self):
        date, pair = self.a_day(1, 40)["date"], self.a_pair()
        self.words.pin("year.json", date, *pair, output="year.json")
        self.pins[date] = pair

    def write_a_clue(self):
        clue = {self.chance.choice(self.a_day(1, 9)["solution"]): f"Set on | {self.today}"}
        self.words.export_puzzles("year.json", "year.json", clues=clue)
        self.clues |= clue

    # Its mistakes.

    def reject_late(self):
        said = self.refusal(
            self.words.reject, "year.json", self.a_day(-9, 0)["date"], output="year.json"
        )
        self.reject(re.search(r"The first day that can change is ([\d-]+)", said)[1])

    def pin_late(self):
        date = self.a_day(-9, 0)["date"]
        said = self.refusal(self.words.pin, "year.json", date, *self.a_pair(), output="year.json")
        assert date in said

    def repair_early(self):
        self.remove()
        self.refusal(self.words.repair, "year.json", first=FIRST, output="year.json")

    def mix_up(self):
        words, plan = self.words, {"first": self.today, "days": 9, "steps": 2}
        assert "--extend" in self.refusal(words.schedule, **plan, output="year.json")
        assert "probably not" in self.refusal(
            self.wrong_words.repair, "year.json", output="year.json"
        )
        fresh = words.schedule(**plan, seed=2)
        assert "would lose" in self.refusal(words.export_puzzles, fresh, "year.json")
        assert "would lose" in self.refusal(words.export_puzzles, fresh, "public", format="site")

    # What follows each command.

    def publish(self):
        """Export the site, doing whatever a refusal advises."""
        if year()["puzzles"][-1]["date"] < str(self.today + 80 * DAY):
            self.words.schedule(extend="year.json", days=70, output="year.json")
        if said := self.refusal(self.export):
            assert "puzzle repair" in said
            while said := self.refusal(self.words.repair, "year.json", output="year.json"):
                assert "reject a pinned day" in said
                self.reject(re.search(r"\(([\d-]+), ", said)[1])
            self.export()

    def export(self):
        self.words.export_puzzles("year.json", "public", format="site")

    def begin(self, today):
        self.today = today
        self.played |= {date: it for date, it in self.on_site.items() if date <= str(today)}

    def check(self):
        file, site = year(), json.loads(gzip.decompress(CONTENTS.read_bytes()))
        before, self.on_site = self.on_site, by_date(site["puzzles"])
        assert self.played.items() <= self.on_site.items() == by_date(file["puzzles"]).items()
        assert site["title"] == "Rungs"
        assert self.hidden.isdisjoint(word for it in site["puzzles"] for word in it["solution"])
        pins = {it["date"]: (it["start"], it["end"]) for it in file["puzzles"] if it.get("pinned")}
        assert pins == self.pins
        assert set(map(frozenset, file.get("rejected", ()))) == self.rejected
        assert set(map(frozenset, file["excluded"])) == self.excluded
        listed = (
            zip(it["solution"], it["clues"], strict=True) for it in file["puzzles"] if "clues" in it
        )
        clues = {row for rows in (*listed, file.get("clues", {}).items()) for row in rows if row[1]}
        assert clues == set(self.clues.items())
        barred = self.rejected | self.excluded
        for date, (start, end, steps) in self.on_site.items():
            if date > str(self.today):
                assert nx.shortest_path_length(self.graph, start, end) == steps
                is_chosen = date not in pins and before.get(date, ())[:2] != (start, end)
                assert not (is_chosen and {start, end} in barred)


class SpreadsheetEditor(Editor):
    """Pins pairs and writes clues in cells, and publishes from a table of dates and ends."""

    def commands(self):
        return [*super().commands(), self.type_over_a_played_day]

    def edit_row(self, date, **cells):
        Path("year.csv").unlink(missing_ok=True)
        self.words.export_puzzles("year.json", "year.csv")
        with open("year.csv", newline="") as file:
            rows = [row | cells if row["date"] == date else row for row in csv.DictReader(file)]
        with open("year.csv", "w", newline="") as file:
            writer = csv.DictWriter(file, rows[0] | cells, delimiter=self.chance.choice(",;"))
            writer.writeheader()
            writer.writerows(rows)
        return self.refusal(self.words.export_puzzles, "year.csv", "year.json")

    def pin(self):
        date, (start, end) = self.a_day(1, 40)["date"], self.a_pair()
        assert self.edit_row(date, start=start, end=end, pinned="yes") is None
        self.pins[date] = start, end

    def write_a_clue(self):
        entry = self.a_day(1, 9)
        self.clues[entry["end"]] = f"Set on {self.today}"
        cell = " | ".join(self.clues.get(word, "") for word in entry["solution"])
        assert self.edit_row(entry["date"], clues=cell) is None

    def type_over_a_played_day(self):
        entry, (start, end) = self.a_day(-9, 0), self.a_pair()
        assert "Put those days back" in self.edit_row(entry["date"], start=start, end=end)
        assert self.edit_row(entry["date"], steps="", solution="") is None

    def export(self):
        rows = [f"{it['date']},{it['start']},{it['end']}" for it in year()["puzzles"]]
        Path("plan.csv").write_text("\n".join(["Day,Start,End", *rows]))
        self.words.export_puzzles("plan.csv", "year.json")
        self.words.export_puzzles("plan.csv", "public", format="site")


@pytest.mark.parametrize("kind", [Editor, SpreadsheetEditor])
def test_nothing_that_was_published_or_decided_is_lost(load, set_clock, kind):
    chance = random.Random(SEED or 0)
    editor = kind(load(LISTED), load([word.replace("a", "z") for word in LISTED]), chance)
    commands = []
    for day in range(0, 730, 1 if SEED else 60):
        set_clock(FIRST + day * DAY)
        editor.begin(FIRST + day * DAY)
        commands = commands or chance.sample(editor.commands(), len(editor.commands()))
        commands.pop()()
        editor.publish()
        editor.check()
    assert (len(editor.played) > 700, editor.refusals > 5) == (True, True)
