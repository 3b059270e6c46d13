"""Whatever is loaded, edited, tagged and undone, the dictionary agrees with a plain model."""

import io
import json

import networkx as nx
import pytest
from hypothesis import HealthCheck, settings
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


def changes_in(db, reached):
    class Changes(RuleBasedStateMachine):
        @initialize(fold=st.booleans())
        def start_afresh(self, fold):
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

        def agree(self, report, edit):
            self.numbered(report, self.model.write(edit))
            assert report.words == len(self.model.listed)

        def numbered(self, report, number):
            assert report.change == (number and number + self.offset)
            if number:
                self.exports.append(exported(self.words))

        @rule(new=COUNTED, replace=st.booleans(), tags=st.lists(TAG, max_size=1))
        def load(self, new, replace, tags):
            added = len(set(map(self.model.key, new)) - self.model.listed.keys())
            report = self.words.load(new, replace=replace, tag=tags)
            assert report.added == added
            self.agree(report, lambda: self.model.add(new, replace=replace, tags=tags))

        @rule(new=COUNTED | FEW.map(dict.fromkeys))
        def add(self, new):
            self.agree(self.words.add(new), lambda: self.model.add(new))

        @rule(old=FEW | MANY)
        def remove(self, old):
            report = self.words.remove(old)
            assert report.changed == len(set(map(self.model.key, old)) & self.model.listed.keys())
            self.agree(report, lambda: self.model.set(old, "spellings", lambda _: {}))

        @rule(some=FEW, hide=st.booleans())
        def mark(self, some, hide):
            report = (self.words.hide if hide else self.words.unhide)(some)
            self.agree(report, lambda: self.model.set(some, "hidden", lambda _: hide))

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
            stored, listed = json.loads(exported(self.words)), self.model.listed
            assert [(it["word"], it.get("frequency")) for it in stored["words"]] == [
                (it.shown, it.spellings[it.shown]) for _, it in sorted(listed.items())
            ]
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
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(changes_in(db, reached := set()), settings=quick)
    assert reached == {"undo, redo, undo"}
