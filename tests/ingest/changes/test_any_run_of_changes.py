"""Whatever is loaded, edited, tagged and undone, the dictionary agrees with a plain model."""

import copy
import csv
import io
import json
from contextlib import contextmanager

import networkx as nx
import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

import ladderdb

import oracle
from ingest.changes.model import Model

WORD = st.text("aeéc", min_size=2, max_size=3)
FEW, MANY = st.sets(WORD, min_size=1, max_size=4), st.sets(WORD, min_size=1, max_size=30)
COUNTED = st.dictionaries(WORD, st.sampled_from([None, 1, 2.5, 7]), min_size=1, max_size=30)
TAG = st.sampled_from(["kids", "food"])


def exported(words):
    words.export(text := io.StringIO(), format="json")
    return text.getvalue()


def as_file(counted, hidden):
    rows = [{"word": w, "frequency": n, "hidden": w in hidden} for w, n in counted.items()]
    table = csv.DictWriter(text := io.StringIO(), ["word", "frequency", "hidden"])
    table.writeheader()
    table.writerows(rows)
    return io.StringIO(text.getvalue())


def seen(known):
    return known.spellings, known.hidden, known.tags


@contextmanager
def copied(db, words):
    """A copy by way of an export, which must carry all but the history."""
    other = db.dictionary("copy", create=True)
    other.load(io.StringIO(exported(words)))
    assert json.loads(exported(other)) == {**json.loads(exported(words)), "dictionary": "copy"}
    yield other
    db.drop("copy")


def assert_edits_agree(words, model):
    """Compare the words and the hand edits, and give the export that holds them."""
    stored, known = json.loads(exported(words)), sorted(model.words.items())
    assert [(it["word"], it.get("frequency")) for it in stored["words"]] == [
        (it.shown, it.spellings[it.shown]) for _, it in known if it.spellings
    ]
    assert stored["edits"] == {
        "added": [word for word, it in known if it.wanted],
        "removed": [word for word, it in known if it.wanted is False],
        "unhidden": [word for word, it in known if it.unhidden],
    }
    return stored


def changes_in(db, reached):
    class Changes(RuleBasedStateMachine):
        @initialize(fold=st.booleans(), by_hand=st.sets(WORD, max_size=3))
        def start_afresh(self, fold, by_hand):
            db.dictionary(create=True)
            db.drop("default")
            self.words = db.dictionary(create=True)
            # Settings that are older than the history, and stay whatever is undone.
            settings = {"ladderdb_export": 2, "settings": {"fold": "accents" if fold else ""}}
            self.words.load(io.StringIO(json.dumps({**settings, "words": []})))
            db.prune(keep=0)
            self.offset = int(fold)
            self.model = Model(fold)
            self.exports = [exported(self.words)]
            self.add(dict.fromkeys(by_hand))

        def agree(self, report, edit):
            self.numbered(report, self.model.write(edit))
            assert report.words == len(self.model.listed)

        def numbered(self, report, number):
            assert report.change == (number and number + self.offset)
            if number:
                self.exports.append(exported(self.words))

        @rule(
            new=COUNTED,
            replace=st.booleans(),
            discard=st.sampled_from([False, False, False, True]),
            tags=st.lists(TAG, max_size=1),
            hiding=st.integers(0, 5),
        )
        def load(self, new, replace, discard, tags, hiding):
            hidden, before = sorted(new)[:hiding], copy.deepcopy(self.model.listed)
            kept = set() if discard else self.model.overruled(new, replace=replace, hidden=hidden)
            options = {"replace": replace, "discard_edits": discard, "tag": tags}
            tables = io.StringIO(), io.StringIO()
            rehearsal, report = (
                self.words.load(as_file(new, hidden), changes=table, dry_run=dry_run, **options)
                for table, dry_run in zip(tables, (True, False), strict=True)
            )
            self.agree(
                report,
                lambda: self.model.load(
                    new, replace=replace, discard=discard, tags=tags, hidden=hidden
                ),
            )
            after = self.model.listed
            expected = {
                **{
                    w: "updated" for w in before.keys() & after if seen(before[w]) != seen(after[w])
                },
                **dict.fromkeys(after.keys() - before, "added"),
                **dict.fromkeys(before.keys() - after, "removed"),
                **{word: "kept_in" if word in after else "kept_out" for word in kept},
            }
            counts = len(after.keys() - before), len(before.keys() - after), len(kept)
            for it, table in zip((rehearsal, report), tables, strict=True):
                assert (it.added, it.removed, it.edits_kept) == counts
                rows = csv.DictReader(table.getvalue().splitlines())
                assert {self.model.key(row["word"]): row["change"] for row in rows} == expected
            reached.update(expected.values())

        @rule(new=COUNTED)
        def change_the_letters_and_take_that_back(self, new):
            if not self.model.listed:
                return
            other = copy.deepcopy(self.model)
            other.refold(not self.model.fold)
            for spelling in new if self.model.fold else ():
                # What was said of a folded form was said of all its spellings.
                was, now = self.model.of(spelling), other.of(spelling)
                now.wanted = now.wanted or (False if was.wanted is False else now.wanted)
            other.load(new, replace=True)
            with copied(db, self.words) as words:
                before = exported(words)
                words.load(new, replace=True, fold="accents" if other.fold else "")
                assert_edits_agree(words, other)
                words.undo()
                assert exported(words) == before

        @rule(new=COUNTED | FEW.map(dict.fromkeys))
        def add(self, new):
            self.agree(self.words.add(new), lambda: self.model.add(new))

        @rule(old=FEW | MANY)
        def remove(self, old):
            report = self.words.remove(old)
            assert report.changed == len(set(map(self.model.key, old)) & self.model.listed.keys())
            self.agree(report, lambda: self.model.remove(old))

        @rule(some=FEW, hide=st.booleans())
        def mark(self, some, hide):
            report = (self.words.hide if hide else self.words.unhide)(some)
            self.agree(report, lambda: self.model.hide(some, hide))

        @rule(tag=TAG, some=FEW | MANY, lift=st.booleans())
        def tag(self, tag, some, lift):
            if lift and tag in self.words.info().tags:
                report, new = self.words.untag(tag, some), lambda it: it.tags - {tag}
            else:
                report, new = self.words.tag(tag, some), lambda it: it.tags | {tag}
            self.agree(report, lambda: self.model.set(some, "tags", new))

        @precondition(lambda self: self.model.newest_in_force())
        @rule()
        def undo_the_last(self):
            self.undone(self.words.undo(), self.model.newest_in_force(), asked_for=False)

        @precondition(lambda self: self.model.changes)
        @rule(data=st.data())
        def undo_any(self, data):
            number = data.draw(st.sampled_from(list(self.model.changes)))
            if self.model.changes[number].undone:
                with pytest.raises(ladderdb.InvalidInputError, match="already undone"):
                    self.words.undo(number + self.offset)
            else:
                self.undo_number(number)

        @precondition(lambda self: self.model.newest_in_force())
        @rule(data=st.data())
        def undo_redo_and_undo_again(self, data):
            in_force = [number for number, it in self.model.changes.items() if not it.undone]
            number = data.draw(st.sampled_from(in_force))
            undo = self.undo_number(number)
            if undo and self.undo_number(undo):
                self.undo_number(number)
                reached.add("undo, redo, undo")

        def undo_number(self, number):
            return self.undone(self.words.undo(number + self.offset), number, asked_for=True)

        def undone(self, report, number, asked_for):
            made, kept = self.model.undo(number, asked_for=asked_for)
            assert report.undid == number + self.offset
            assert set(map(self.model.key, report.kept)) == kept
            self.numbered(report, made)
            return made

        @invariant()
        def words_agree(self):
            stored = assert_edits_agree(self.words, self.model)
            known = sorted(self.model.words.items())
            assert stored["hidden"] == [word for word, it in known if it.hidden]
            for tag in ("kids", "food"):
                tagged = [word for word, it in known if tag in it.tags]
                assert stored.get("tags", {}).get(tag, []) == tagged
            assert db.check().problems == ()

        @invariant()
        def answers_agree(self):
            listed = self.model.listed
            figures = vars(self.words.stats()).copy()
            del figures["by_length"]
            assert figures == oracle.figures(oracle.graph(listed))
            graph = oracle.graph(word for word, it in listed.items() if not it.hidden)
            assert {frozenset(it) for it in self.words.components()} == {
                frozenset(listed[word].shown for word in it)
                for it in nx.connected_components(graph)
            }
            for start, end in zip(sorted(graph)[:3], sorted(graph, reverse=True), strict=False):
                assert [ladder.words for ladder in self.words.solve_all(start, end)] == [
                    tuple(listed[word].shown for word in it)
                    for it in oracle.shortest(graph, start, end)
                ]

        @invariant()
        def history_agrees(self):
            changes = self.model.changes
            found = self.words.history(limit=None).changes
            assert [
                (it.added + it.removed + it.updated, it.undone) for it in found if it.kind != "load"
            ] == [
                (
                    len(changes[it.number - self.offset].touched),
                    changes[it.number - self.offset].undone,
                )
                for it in found
                if it.kind != "load"
            ]
            assert len(found) == len(changes)
            for word in sorted(self.model.words)[:2]:
                numbers = [it.number - self.offset for it in self.words.history(word).changes]
                assert numbers == [n for n in reversed(changes) if word in changes[n].touched]

        def teardown(self):
            """Undoing everything in reverse passes through each earlier export."""
            changes = getattr(self, "model", Model(False)).changes
            if all(it.undid is None for it in changes.values()):
                for earlier in self.exports[-2::-1] if changes else ():
                    self.words.undo()
                    assert exported(self.words) == earlier

    return Changes


def test_any_run_of_changes_agrees_with_a_plain_model(db):
    quick = settings(
        max_examples=10,
        stateful_step_count=15,
        derandomize=True,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(changes_in(db, reached := set()), settings=quick)
    assert reached == {"undo, redo, undo", "added", "removed", "updated", "kept_in", "kept_out"}
