"""Scoring a file of a language model's replies: a verdict for each row, and their totals.

Start at `score`. Rows are judged some thousands at a time, so that their pars can be found on every
core and their words looked up at once, while a file of any size takes little memory.
"""

from __future__ import annotations

import io
import json
import math
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import fields
from functools import lru_cache
from itertools import chain
from typing import IO, Any, NamedTuple, cast

from ladderdb._games.judging.fingerprint import fingerprint
from ladderdb._games.judging.replies.reading import Reading, judged, read
from ladderdb._games.judging.scores import Score
from ladderdb._games.judging.tally import Tally
from ladderdb._games.judging.verdicts import Verdict
from ladderdb._games.par import par as par_of
from ladderdb._ingest.pairs import PAIR_HEADINGS, ends_of
from ladderdb._io.endings import chosen_format
from ladderdb._io.records import is_json, json_rows
from ladderdb._io.source import Text, open_text
from ladderdb._io.spreadsheet import csv_line
from ladderdb._io.table import key, read_table
from ladderdb._io.writing import Destination, write_lines
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import counted, option, quoted
from ladderdb._model.progress import Progress
from ladderdb._model.reports import Skipped
from ladderdb._model.results import Ladder
from ladderdb._model.rules import Rules
from ladderdb._search.batch import with_ladders
from ladderdb._search.index import Index, frequencies
from ladderdb._search.lookup import find
from ladderdb._search.solver import Solver

Replies = str | os.PathLike[str] | IO[bytes] | IO[str] | Iterable[Mapping[str, Any]]
Record = Mapping[str, Any]
# A row's line, and its record. Where the line is not a JSON object, its text stands in.
Row = tuple[int, Record | str]

_ROWS_AT_ONCE = 10_000
_CHARACTERS_AT_ONCE = 2**24


def score(
    reading: Callable[[int], AbstractContextManager[Index]],
    rules: Rules,
    replies: Replies,
    *,
    answer: str,
    by: str | None,
    force: bool,
    output: Destination | None,
    progress: Progress,
) -> Score:
    """Judge each row of `replies`, write the verdicts to `output` if given, and total them.

    `reading` opens the dictionary, and is told about how many searches to expect.
    """
    if not (isinstance(answer, str) and isinstance(by, str | None)):
        raise InvalidInputError(f"{option('answer')} and {option('by')} each take one key's name.")
    write = _writer(output)
    with ExitStack() as source:
        name, notes, rows = source.enter_context(_rows(replies, progress))
        windows = _windows(rows, answer)
        first = next(windows)
        with reading(len(first)) as index:
            scorer = _Scorer(Solver(index, rules), name, answer, by)

            def judged_rows() -> Judged:
                for window in chain([first], windows):
                    yield from scorer.judge(window)
                # The output is put in place only if this passes.
                scorer.check(force=force)
                # It may replace the source, and Windows replaces no file that is open.
                source.close()

            write(judged_rows())
            return scorer.score(notes)


# Reading the rows


@contextmanager
def _rows(replies: Replies, progress: Progress) -> Iterator[tuple[str, list[str], Iterator[Row]]]:
    """The name of the source, any notes for the user, and its rows."""
    if isinstance(replies, str | os.PathLike | io.IOBase):
        file = cast("str | IO[Any]", replies)
        with open_text(file, progress=lambda _, *done: progress("Scoring", *done)) as text:
            rows = _records(json_rows(text)) if is_json(text) else _table_rows(text)
            yield text.name, text.notes, rows
    elif isinstance(replies, Iterable) and not isinstance(replies, Mapping | bytes):
        yield "The list given", [], _records(enumerate(replies, 1))
    else:
        raise InvalidInputError(
            "score takes a path, an open file, or mappings with a start, an end and a reply; "
            f"not {type(replies).__name__}."
        )


def _records(rows: Iterable[tuple[int, object]]) -> Iterator[Row]:
    return ((line, it if isinstance(it, (dict, Mapping)) else str(it)) for line, it in rows)


def _table_rows(text: Text) -> Iterator[Row]:
    header, _, rows = read_table(text, PAIR_HEADINGS)
    if header is None:
        if not text.head.strip():
            return
        raise InvalidInputError(
            f"{text.name} is neither JSON nor a table with the columns start and end. "
            "Head its columns start, end and answer."
        )
    for line, cells in rows:
        if any(cells[len(header.cells) :]):
            raise InvalidInputError(
                f"{text.name} has more cells on line {line} than headings. Put double quotes "
                f"around a reply with {quoted(header.delimiter)} in it."
            )
        yield line, dict(zip(header.cells, cells, strict=False))


def _windows(rows: Iterable[Row], answer: str) -> Iterator[list[Row]]:
    """The rows, in lists small enough to hold in memory. The last list may be empty."""
    window: list[Row] = []
    size = 0
    for row in rows:
        window.append(row)
        record = row[1]
        reply = record if isinstance(record, str) else record.get(answer)
        size += len(reply) if isinstance(reply, str) else 1000
        if len(window) == _ROWS_AT_ONCE or size > _CHARACTERS_AT_ONCE:
            yield window
            window, size = [], 0
    yield window


_ABSENT: Any = object()


def _value(record: Record, name: str) -> Any:
    """What a row has under a key, in whatever case and spacing. pandas writes nothing as NaN."""
    value = record[name] if name in record else record.get(_like(name, tuple(record)), _ABSENT)
    return None if isinstance(value, float) and math.isnan(value) else value


@lru_cache(maxsize=100)
def _like(name: str, keys: tuple[str, ...]) -> str:
    return next((it for it in keys if key(it) == key(name)), name)


def _stated_steps(record: Record) -> int | None:
    """The par that a row's puzzle had when it was set. An authored ladder need not make par."""
    steps = _value(record, "steps")
    found = steps is not _ABSENT and re.fullmatch(r"([1-9][0-9]{0,5})([.,]0+)?", str(steps))
    if not found or str(_value(record, "authored")).lower() in ("true", "yes", "1", "1.0"):
        return None
    return int(found[1])


def _chooses_among(name: str, record: Record) -> str:
    return f"{option(name)} chooses among {', '.join(quoted(it, 30) for it in list(record)[:12])}"


# Judging them


class _Attempt(NamedTuple):
    """A row's puzzle, normalized, and the ladder in its reply."""

    start: str
    end: str
    reading: Reading


class _Scorer:
    def __init__(self, solver: Solver, name: str, answer: str, by: str | None) -> None:
        self._solver, self._name, self._answer, self._by = solver, name, answer, by
        self._letters = solver.index.letters
        self._word = lru_cache(maxsize=2**16)(self._letters.word)
        # The words met so far that the dictionary lists.
        self._listed: set[str] = set()
        self._tally = Tally()
        self._skips: list[Skipped] = []
        self._pars: dict[tuple[str, str], int | None] = {}
        # How many rows state steps that are not par, and what is wrong with the first.
        self._off_par, self._first_off_par = 0, ""
        # Whether any row has the key to group by, and one that lacks it.
        self._is_grouped = by is None
        self._ungrouped: Record = {}

    def judge(self, window: list[Row]) -> Judged:
        """Each row with its verdict, which is None for one that is not counted."""
        solver, index = self._solver, self._solver.index
        self._pars.clear()
        attempts = [self._attempt(record) for _, record in window]
        usable = [it for it in attempts if isinstance(it, _Attempt)]
        words = set(chain.from_iterable(it.reading.words for it in usable))
        listed = self._listed
        listed.update(frequencies(index, set(map(self._letters.folded, words - listed))))
        # Other threads find the next ladders while these are judged.
        solved = with_ladders(index, solver.rules, [it[:2] for it in usable])
        for (line, row), attempt in zip(window, attempts, strict=True):
            record = {"text": row} if isinstance(row, str) else row
            if isinstance(attempt, str):
                self._skip(line, row, attempt)
                yield record, None
                continue
            start, end, reading = attempt
            par = self._par(*next(solved))
            self._compare_steps(line, record, attempt, par)
            if par:
                verdict = judged(solver, reading, start, end, par, listed)
                self._tally.add(self._group(record), par, verdict)
                yield record, verdict
            else:
                self._skip(line, record, self._why_no_puzzle(start, end))
                yield record, None

    def _attempt(self, record: Record | str) -> _Attempt | str:
        """What a row holds, or else a clause that says why it is not counted."""
        if isinstance(record, str):
            return "it is not a JSON object"
        try:
            start, end = map(self._word, ends_of(record) or ())
        except (TypeError, ValueError):
            return "it lacks a word under 'start' or 'end'"
        reply = _value(record, self._answer)
        if reply is _ABSENT:
            return f"it has no {quoted(self._answer)} ({_chooses_among('answer', record)})"
        # A list of words is a ladder, but a list of whole replies is not one reply.
        if isinstance(reply, list) and all(isinstance(it, str) and " " not in it for it in reply):
            reply = " → ".join(reply)
        if not isinstance(reply, str | None):
            return f"its {quoted(self._answer)} is not text"
        return _Attempt(start, end, read(reply or "", self._letters, start, end))

    def _par(self, pair: tuple[str, str], ladder: Ladder | None) -> int | None:
        """A pair's par: the steps of the compiled search's `ladder`, or else found by `Solver`."""
        if ladder:
            return ladder.steps
        if pair not in self._pars:
            self._pars[pair] = par_of(self._solver, *pair)
        return self._pars[pair]

    def _compare_steps(self, line: int, record: Record, attempt: _Attempt, par: int | None) -> None:
        if record.get("steps", 0) == par or (steps := _stated_steps(record)) in (None, par):
            return
        if not self._off_par:
            here = f"par is {par}" if par else self._why_no_puzzle(attempt.start, attempt.end)
            self._first_off_par = f"Line {line} gives {steps}, but {here}."
        self._off_par += 1

    def _group(self, record: Record) -> object:
        if self._by is None:
            return None
        group = _value(record, self._by)
        if group is _ABSENT:
            self._ungrouped = record
            return None
        self._is_grouped = True
        # A table has no other way to say null.
        return None if group == "" else group

    def _why_no_puzzle(self, start: str, end: str) -> str:
        for word in (start, end):
            if find(self._solver.index, word).entry is None:
                return f"{quoted(word)} is not in the dictionary"
            if word in self._solver.word_filter.avoid:
                return f"{quoted(word)} is one of the words to avoid"
        if start == end:
            return "its start is its end"
        moves = " or ".join(self._solver.rules.moves)
        return f"no ladder joins {quoted(start)} and {quoted(end)} by {moves}"

    def _skip(self, line: int, record: Record | str, reason: str) -> None:
        example = quoted(record)[1:-1]
        self._skips.append(
            Skipped(
                reason=reason, count=1, example=example, source=self._name, line=line, flag=None
            )
        )

    def check(self, *, force: bool) -> None:
        """Once all the rows are judged, refuse a score that would mislead."""
        if self._off_par and not force:
            raise InvalidInputError(
                f"{self._off_par_rows()} {self._first_off_par} Score with the dictionary and the "
                f"rules that the puzzles were set with, or give {option('force', True)} to score "
                "by this dictionary."
            )
        if not self._tally:
            why = "".join(f" Line {it.line} is not one, as {it.reason}." for it in self._skips[:1])
            raise InvalidInputError(f"{self._name} has no row with a puzzle and a reply.{why}")
        if not self._is_grouped:
            raise InvalidInputError(
                f"{self._name} has no row with {quoted(self._by)}: "
                f"{_chooses_among('by', self._ungrouped)}."
            )

    def _off_par_rows(self) -> str:
        rows, dictionary = counted(self._off_par, "row"), quoted(self._solver.index.name)
        return f"{self._name} has {rows} whose 'steps' is not par in the dictionary {dictionary}."

    def score(self, notes: list[str]) -> Score:
        words = None
        with suppress(InvalidInputError):  # a snapshot of some lengths has no fingerprint
            words = fingerprint(self._solver.index)
        return Score(
            **self._tally.in_all(),
            groups=() if self._by is None else self._tally.groups(),
            fingerprint=words,
            skips=tuple(self._skips),
            notes=(*notes, self._off_par_rows()) if self._off_par else tuple(notes),
        )


# Writing the verdicts

Judged = Iterator[tuple[Record, Verdict | None]]


def _writer(output: Destination | None) -> Callable[[Judged], object]:
    """What goes through the judged rows, and writes them if there is an `output`."""
    if output is None:
        return lambda rows: sum(1 for _ in rows)
    format = chosen_format(None, output, {"jsonl": ".jsonl", "csv": ".csv"})
    lines = _csv_lines if format == "csv" else _json_lines
    # JSON can hold half of a surrogate pair, as where a reply was cut off, but UTF-8 cannot.
    return lambda rows: write_lines(
        output, (line.encode(errors="backslashreplace").decode() for line in lines(rows))
    )


def _json_lines(rows: Judged) -> Iterator[str]:
    encode = json.JSONEncoder(ensure_ascii=False, default=str).encode
    for record, verdict in rows:
        yield encode({**record, "verdict": verdict and vars(verdict)}) + "\n"


def _csv_lines(rows: Judged) -> Iterator[str]:
    """The first row's columns, and then `verdict.valid` and so on, as pandas names nested keys."""
    names = [field.name for field in fields(Verdict)]
    columns: list[str] = []
    for record, verdict in rows:
        own = [name for name in record if str(name).partition(".")[0] != "verdict"]
        if not columns:
            columns = own
            yield csv_line([*columns, *(f"verdict.{name}" for name in names)])
        if not set(own) <= set(columns):
            raise InvalidInputError(
                f"The rows differ in their keys, so CSV cannot hold them. Give {option('output')} "
                "a name that ends in .jsonl."
            )
        said = {**vars(verdict), "words": " ".join(verdict.words)} if verdict else {}
        yield csv_line([*map(record.get, columns), *map(said.get, names)])
