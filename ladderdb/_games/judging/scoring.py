"""Scoring a file of a language model's replies: a verdict for each row, and their totals.

Start at `score`. Rows are judged some thousands at a time, so that their pars can be found on every
core and their words looked up at once, while a file of any size takes little memory.
"""

from __future__ import annotations

import io
import json
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import fields
from itertools import chain
from typing import IO, Any, NamedTuple, cast

from ladderdb._games.judging.replies import judged, ladder_in
from ladderdb._games.judging.scores import ParScore, Score
from ladderdb._games.judging.verdicts import Verdict
from ladderdb._games.par import par as par_of
from ladderdb._ingest.pairs import PAIR_HEADINGS, ends_of
from ladderdb._io.endings import chosen_format
from ladderdb._io.source import Text, open_text
from ladderdb._io.spreadsheet import csv_line
from ladderdb._io.table import key, read_table
from ladderdb._io.writing import Destination, write_lines
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import option, quoted
from ladderdb._model.progress import Progress
from ladderdb._model.reports import Skipped
from ladderdb._model.results import Ladder
from ladderdb._model.rules import Rules
from ladderdb._search.batch import with_ladders
from ladderdb._search.index import Index, frequencies
from ladderdb._search.lookup import find
from ladderdb._search.solver import Solver

Replies = str | os.PathLike[str] | IO[bytes] | Iterable[Mapping[str, Any]]
Record = Mapping[str, Any]
# A row's line, and its record. Where the line is not a JSON object, its text stands in.
Row = tuple[int, Record | str]

_ROWS_AT_ONCE = 10_000
_CHARACTERS_AT_ONCE = 2**24
# A reasoning model can write far more than any line of a word list.
_LONGEST_LINE = 2**26


def score(
    reading: Callable[[int], AbstractContextManager[Index]],
    rules: Rules,
    replies: Replies,
    answer: str,
    output: Destination | None,
    progress: Progress,
) -> Score:
    """Judge each row of `replies`, write the verdicts to `output` if given, and total them.

    `answer` is the key that holds a reply. `reading` opens the dictionary, and is told about how
    many searches to expect.
    """
    write = _writer(output)
    with ExitStack() as source:
        name, notes, rows = source.enter_context(_rows(replies, progress))
        windows = _windows(rows, answer)
        first = next(windows)
        with reading(len(first)) as index:
            scorer = _Scorer(Solver(index, rules), name, answer)

            def judged_rows() -> Judged:
                yield from scorer.judge_all(chain([first], windows))
                # The output may replace the source, and Windows replaces no file that is open.
                source.close()

            write(judged_rows())
    return scorer.score(notes)


# Reading the rows


@contextmanager
def _rows(replies: Replies, progress: Progress) -> Iterator[tuple[str, list[str], Iterator[Row]]]:
    """The name of the source, any notes for the user, and its rows."""
    if isinstance(replies, str | os.PathLike | io.BufferedIOBase | io.RawIOBase):
        file = cast("str | IO[bytes]", replies)
        with open_text(file, progress=lambda _, *done: progress("Scoring", *done)) as text:
            is_json = text.head.lstrip().startswith(("{", "[")) and not text.is_sheet
            yield text.name, text.notes, _json_rows(text) if is_json else _table_rows(text)
    elif isinstance(replies, Iterable) and not isinstance(replies, Mapping | bytes | io.IOBase):
        rows = (row if isinstance(row, Mapping) else str(row) for row in replies)
        yield "The list given", [], enumerate(rows, 1)
    else:
        raise InvalidInputError(
            "score takes a path, a file that is open for bytes, or mappings with a start, an end "
            f"and a reply; not {type(replies).__name__}."
        )


def _json_rows(text: Text) -> Iterator[Row]:
    if text.head.lstrip().startswith(("[", "{\n")):
        raise InvalidInputError(
            f"{text.name} is not JSON Lines. Save it with one object on each line: "
            "`jq -c '.[]'` does that to an array."
        )
    decode = json.JSONDecoder(strict=False).decode
    for number, line in enumerate(text.lines(_LONGEST_LINE), 1):
        # A byte order mark is left at the start of a line where files were joined.
        if line := line.lstrip("\ufeff").strip():
            try:
                record = decode(line)
            except (ValueError, RecursionError):
                record = None
            yield number, record if isinstance(record, dict) else line


def _table_rows(text: Text) -> Iterator[Row]:
    header, _, rows = read_table(text, PAIR_HEADINGS)
    if header is None:
        if not text.head.strip():
            return
        raise InvalidInputError(
            f"{text.name} is neither JSON Lines nor a table with the columns start and end. "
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


# Judging them


class _Attempt(NamedTuple):
    """A row's puzzle, normalized, and the ladder in its reply."""

    start: str
    end: str
    read: list[str]


class _Scorer:
    def __init__(self, solver: Solver, name: str, answer: str) -> None:
        self._solver, self._name, self._answer = solver, name, answer
        self._letters = solver.index.letters
        # How many verdicts had each par, reason (None if valid) and `optimal`.
        self._counts = Counter[tuple[int, str | None, bool]]()
        self._skips: list[Skipped] = []
        self._pars: dict[tuple[str, str], int | None] = {}

    def judge_all(self, windows: Iterable[list[Row]]) -> Iterator[tuple[Record, Verdict | None]]:
        """Each row with its verdict, which is None for one that is not counted."""
        for window in windows:
            yield from self._judge(window)
        if not self._counts:
            why = "".join(f" Line {it.line} is not one, as {it.reason}." for it in self._skips[:1])
            raise InvalidInputError(f"{self._name} has no row with a puzzle and a reply.{why}")

    def _judge(self, window: list[Row]) -> Iterator[tuple[Record, Verdict | None]]:
        solver, index = self._solver, self._solver.index
        self._pars.clear()
        attempts = [self._attempt(record) for _, record in window]
        usable = [it for it in attempts if isinstance(it, _Attempt)]
        read = set(chain.from_iterable(it.read for it in usable))
        listed = frequencies(index, set(map(self._letters.folded, read)))
        # Other threads find the next ladders while these are judged.
        solved = with_ladders(index, solver.rules, [it[:2] for it in usable])
        for (line, record), attempt in zip(window, attempts, strict=True):
            verdict = None
            if isinstance(attempt, str):
                self._skip(line, record, attempt)
            elif par := self._par(*next(solved)):
                verdict = judged(solver, attempt.read, attempt.start, attempt.end, par, listed)
                self._counts[par, verdict.reason, verdict.optimal] += 1
            else:
                self._skip(line, record, self._why_no_puzzle(attempt.start, attempt.end))
            yield {"text": record} if isinstance(record, str) else record, verdict

    def _par(self, pair: tuple[str, str], ladder: Ladder | None) -> int | None:
        """A pair's par: the steps of the compiled search's `ladder`, or else found by `Solver`."""
        if ladder:
            return ladder.steps
        if pair not in self._pars:
            self._pars[pair] = par_of(self._solver, *pair)
        return self._pars[pair]

    def _attempt(self, record: Record | str) -> _Attempt | str:
        """What a row holds, or else a clause that says why it is not counted."""
        if isinstance(record, str):
            return "it is not a JSON object"
        try:
            start, end = map(self._letters.word, ends_of(record) or ())
        except ValueError:
            return "it lacks a word under 'start' or 'end'"
        name = self._answer
        if name not in record:
            name = next((it for it in record if key(it) == key(name)), name)
        if name not in record:
            keys = ", ".join(quoted(it, 30) for it in list(record)[:12])
            return f"it has no {quoted(name)} ({option('answer')} chooses among {keys})"
        reply = record[name]
        if isinstance(reply, list) and all(isinstance(it, str) and it.isalpha() for it in reply):
            reply = ", ".join(reply)
        if not isinstance(reply, str | None):
            return f"its {quoted(name)} is not text"
        return _Attempt(start, end, ladder_in(reply or "", self._letters, start, end))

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

    def score(self, notes: list[str]) -> Score:
        answers, valid, optimal = Counter[int](), Counter[int](), Counter[int]()
        reasons = Counter[str]()
        for (par, reason, is_optimal), count in self._counts.items():
            answers[par] += count
            optimal[par] += count * is_optimal
            if reason:
                reasons[reason] += count
            else:
                valid[par] += count
        return Score(
            answers=answers.total(),
            valid=valid.total(),
            optimal=optimal.total(),
            by_steps=tuple(
                ParScore(steps=par, answers=answers[par], valid=valid[par], optimal=optimal[par])
                for par in sorted(answers)
            ),
            reasons=dict(sorted(reasons.items(), key=lambda it: (-it[1], it[0]))),
            skips=tuple(self._skips),
            notes=tuple(notes),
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
