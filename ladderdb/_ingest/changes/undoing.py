"""Undo: put each word that a change touched back as it was, unless a later change touched it too.

An undo is recorded as a change of its own, so undoing it is a redo. A change is "in force" while
it has not been undone. `_store/history.py` tells how the earlier states are stored.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from ladderdb._ingest.wordlists import notices
from ladderdb._model import spellings
from ladderdb._model.errors import InvalidInputError, NotFoundError
from ladderdb._model.letters import Letters
from ladderdb._model.messages import quoted
from ladderdb._model.reports import Change, UndoReport
from ladderdb._store import history, incremental, marks
from ladderdb._store.history import UNKNOWN, Record, Settings, WordState
from ladderdb._store.sql_index import SqlIndex
from ladderdb._store.store import Store
from ladderdb._store.writer import Purpose, Writer, writing

_SEE_HISTORY = "`ladderdb history` lists the changes."


def undo(
    store: Store, name: str, number: int | None, purpose: Purpose, *, dry_run: bool
) -> UndoReport:
    with writing(store, name, dry_run=dry_run) as writer:
        index = writer.index()
        records = {record.change.number: record for record in history.records(index)}
        if number is None:
            target = _newest_in_force(index, records)
        else:
            target = _undoable(index, records, number)
        undoing = _Undoing(writer, records, target)
        undoing.run()
        change = writer.record(purpose, undid=target)
        counts = writer.journal.counts
        # If later changes touched all its words, nothing was taken back. Asked for by number, it
        # stays in force, to be tried again. A plain `undo` marks it anyway, or it could never get
        # past it to earlier changes.
        if counts.total() or not undoing.kept or number is None:
            _mark_undone(writer, records, target)
        return UndoReport(
            undid=target,
            change=change,
            added=counts["added"],
            removed=counts["removed"],
            updated=counts["updated"],
            kept=tuple(writer.index().shown(sorted(undoing.kept))),
        )


def _newest_in_force(index: SqlIndex, records: Mapping[int, Record]) -> int:
    for change, *_ in records.values():
        if change.undid is None and not change.undone and not _is_set_up(index, change):
            return change.number
    raise NotFoundError(f"{quoted(index.name)} has no change left to undo. {_SEE_HISTORY}")


def _is_set_up(index: SqlIndex, change: Change) -> bool:
    """Whether it is the load of the built-in list that a first query made without being asked."""
    return (
        index.reader.backend.is_default
        and change.number == 1
        and [it.name for it in change.sources] == [f"built-in {index.name}"]
    )


def _undoable(index: SqlIndex, records: Mapping[int, Record], number: int) -> int:
    if number not in records:
        pruned = number <= history.last_number(index)
        why = "has been pruned from the history of" if pruned else "has not been made to"
        other = ", or a restore took it back" if pruned else ""
        raise NotFoundError(f"Change {number} {why} {quoted(index.name)}{other}. {_SEE_HISTORY}")
    if records[number].change.undone:
        undos = [it for it, record in records.items() if record.change.undid == number]
        cure = f"To bring it back, undo change {undos[0]}." if undos else _SEE_HISTORY
        raise InvalidInputError(f"Change {number} is already undone. {cure}")
    return number


def _mark_undone(writer: Writer, records: Mapping[int, Record], number: int | None) -> None:
    """Mark a change as undone. If it was an undo, the change that it undid is in force again."""
    undone = True
    while number is not None and number in records:
        writer.journal.set_undone(number, undone)
        number, undone = records[number].change.undid, not undone


class _Undoing:
    """Takes back the change `target`. Afterwards `kept` has the words that it had to leave."""

    def __init__(self, writer: Writer, records: Mapping[int, Record], target: int) -> None:
        self.kept: list[str] = []
        self._writer = writer
        self._index = writer.index()
        self._records = records
        self._target = target
        self._later = [number for number in records if number > target]
        self._from_empty = [it for it in (*self._later, target) if records[it].from_empty]
        self._resettled = list(self._later_changes_of_settings())
        self._rows = self._stored_rows()

    def _later_changes_of_settings(self) -> Iterator[int]:
        """The later changes that changed the letters or the language, and not just the notices."""
        after = Settings.of(self._index)
        for number in sorted(self._later, reverse=True):
            if before := self._records[number].settings_before:
                if (before.letters, before.language) != (after.letters, after.language):
                    yield number
                after = before

    def _stored_rows(self) -> dict[str, dict[int, str]]:
        """For each word that the change may have touched, its rows from that change on."""
        index, target = self._index, self._target
        rows = {w: {target: it} for w, it in index.rows(history.STATES_OF_CHANGE, number=target)}
        every_word = self._records[target].from_empty
        later = index.reader.each_row(
            history.STATES_AFTER_CHANGE, dictionary=index.key.id, number=target
        )
        for number, word, state in later:
            if every_word or word in rows:
                rows.setdefault(word, {})[number] = state
        return rows

    def _any_in_force(self, later: Iterable[int]) -> bool:
        """Whether some later changes still have an effect.

        A change and its undo cancel out. So do an undo of an earlier change and its redo.
        """
        undos = Counter[int]()
        for number in later:
            change = self._records[number].change
            if change.undid is None and not change.undone:
                return True
            while (undid := self._undid(number)) is not None:
                number = undid
            if number <= self._target:
                undos[number] += 1
        return any(count % 2 for count in undos.values())

    def _undid(self, number: int) -> int | None:
        return self._records[number].change.undid if number in self._records else None

    def _settings(self) -> Settings:
        """The settings that the dictionary is to have after the undo."""
        now, before = Settings.of(self._index), self._records[self._target].settings_before
        if before is None:
            return now
        if self._any_in_force(self._later):
            if self._changed_letters(before):
                raise InvalidInputError(
                    f"Change {self._target} changed the letter settings, and later changes build "
                    "on them. Undo those first: `ladderdb history` lists them."
                )
            language = (now if self._any_in_force(self._resettled) else before).language
            return Settings(now.letters, language, self._notices(before, now))
        return before

    def _notices(self, before: Settings, now: Settings) -> notices.Notices:
        """The notices from before the change, and today's too if a later load may need them."""
        loads = [it for it in self._later if self._records[it].change.kind in ("load", "undo")]
        if before.notices == now.notices or not self._any_in_force(loads):
            return before.notices
        if self._records[self._target].from_empty:
            return now.notices
        return notices.combined(*(it.notices or notices.NO_NOTICE for it in (before, now)))

    def _changed_letters(self, before: Settings) -> bool:
        """Whether the change altered the letter settings, and not only the language."""
        # Only settings before a change are stored, so look at the next change of settings.
        next_found = self._resettled and self._records[min(self._resettled)].settings_before
        return before.letters != (next_found or Settings.of(self._index)).letters

    def run(self) -> None:
        writer, settings = self._writer, self._settings()
        plan: Iterable[dict[str, WordState]] = self._states_before(settings.letters)
        if settings.letters.sequences == writer.letters.sequences:
            writer.set_settings(settings)
        else:
            from ladderdb._store import bulk

            # Words change their lengths, so all must be read before any is moved.
            whole = {word: state for part in plan for word, state in part.items()}
            writer.journal.touch(whole)
            writer.set_settings(settings)
            bulk.refile(writer)
            plan = [whole]
        for part in plan:
            for length, words in writer.index().by_length(part).items():
                _restore(writer, length, {word: part[word] for word in words})

    def _states_before(self, letters: Letters) -> Iterator[dict[str, WordState]]:
        """The words to put back, a length at a time."""
        index = self._index
        every_word = self._records[self._target].from_empty
        groups = index.by_length({*self._rows, *(marks.marked_words(index) if every_word else ())})
        for length in sorted({*groups, *(index.lengths if every_word else ())}):
            words = groups.get(length, set())
            if every_word:
                words.update(index.words_of_length(length).words)
            wanted = {}
            for word, now in history.word_states(index, length, words).items():
                touched = history.touches(now, self._rows.get(word, {}), self._from_empty)
                if not touched or touched[-1].number != self._target:
                    continue
                *later, own = touched
                fits = not self._resettled or _fits(letters, word, own.before)
                if not fits or (later and self._any_in_force(it.number for it in later)):
                    self.kept.append(word)
                else:
                    wanted[word] = own.before
            yield wanted


def _fits(letters: Letters, word: str, state: WordState) -> bool:
    """Whether a word as it once was can be stored under settings that have changed since."""
    if state.listing is None:
        return state == UNKNOWN or letters.normalize(word) == word
    return not letters.strays(word) and all(
        letters.spell(it) == it and letters.folded(it) == word
        for it in spellings.unpacked(word, *state.listing)
    )


def _restore(writer: Writer, length: int, wanted: Mapping[str, WordState]) -> None:
    """Give words of one length these listings and marks."""
    now = history.word_states(writer.index(), length, wanted)
    listed = {word: state.listing for word, state in now.items() if state.listing}
    incremental.change_words(writer, length, listed, {w: it.listing for w, it in wanted.items()})
    differing: dict[tuple[marks.Mark, bool], list[str]] = {}
    for word, state in wanted.items():
        if state[1:] != now[word][1:]:
            for mark in state.marks() ^ now[word].marks():
                differing.setdefault((mark, mark in state.marks()), []).append(word)
    for (mark, on), words in differing.items():
        writer.mark(words, mark, on=on)
    writer.journal.finish_length(writer.index(), length)
