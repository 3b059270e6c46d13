"""`Dictionary`: the queries, and the methods that load, edit, undo and export its words."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial, wraps
from types import FunctionType
from typing import TYPE_CHECKING, Any, TypeVar, cast

from ladderdb._api.adaptive_index import AdaptiveIndex
from ladderdb._api.snapshot import Queries, Snapshot
from ladderdb._model import validation
from ladderdb._model.errors import InvalidInputError, LadderDBError
from ladderdb._model.messages import option, quoted
from ladderdb._model.progress import Progress, silent
from ladderdb._model.results import Ladder
from ladderdb._model.rules import Rules
from ladderdb._search.index import Index
from ladderdb._store.store import Store

if TYPE_CHECKING:
    from ladderdb._ingest.changes import editing
    from ladderdb._ingest.wordlists import Source
    from ladderdb._io.writing import Destination
    from ladderdb._model.reports import (
        DictionaryInfo,
        EditReport,
        History,
        LanguageInfo,
        LoadReport,
        UndoReport,
    )
    from ladderdb._store.writer import Purpose

HISTORY_LIMIT = 50

Method = TypeVar("Method", bound=Callable[..., Any])


def repeatable(method: Method) -> Method:
    """Let the store repeat a method that only reads the database: see `Store.repeating`."""

    @wraps(method)
    def run(self: Any, *arguments: Any, **options: Any) -> Any:
        store: Store = self._store
        given = (*arguments, *options.values())
        # What has been read from an open file, or written to one, cannot be taken back.
        if not store.connections.is_shared or any(map(_is_open_file, given)):
            return method(self, *arguments, **options)
        again = {name: _for_each_try(value) for name, value in options.items()}
        return store.repeating(partial(method, self, *map(_for_each_try, arguments), **again))

    return cast(Method, run)


def _is_open_file(value: object) -> bool:
    return hasattr(value, "read") or hasattr(value, "write")


def _for_each_try(value: object) -> object:
    return list(value) if isinstance(value, Iterator) else value


def _purpose(kind: str, message: str | None, user: str | None) -> Purpose:
    from ladderdb._store.writer import Purpose

    if user is not None and not (isinstance(user, str) and user):
        raise InvalidInputError(f"user takes a name for the history, not {quoted(user)}.")
    return Purpose(kind, validation.message(message), user)


class Edits:
    """Each edit is one numbered change. `message` goes into the history with it, and so does
    `user`, in place of the login name. With `dry_run` it only reports what it would do.

    What `add`, `remove` and `unhide` say of a word holds through every later load.
    """

    name: str
    _store: Store
    _create: bool

    def _edit(
        self, kind: str, message: str | None, user: str | None, dry_run: bool
    ) -> editing.Edit:
        from ladderdb._ingest.changes import editing

        validation.switches(dry_run=dry_run)
        return editing.Edit(self._store, self.name, _purpose(kind, message, user), dry_run)

    def add(
        self,
        words: Iterable[str],
        *,
        message: str | None = None,
        user: str | None = None,
        dry_run: bool = False,
    ) -> EditReport:
        """Add words in place. A mapping also sets their frequencies."""
        return self._edit("add", message, user, dry_run).add(words, create=self._create)

    def remove(
        self,
        words: Iterable[str],
        *,
        message: str | None = None,
        user: str | None = None,
        dry_run: bool = False,
    ) -> EditReport:
        """Remove words in place. Those that are not there are reported, not refused."""
        return self._edit("remove", message, user, dry_run).remove(words)

    def hide(
        self,
        words: Iterable[str] = (),
        *,
        builtin: bool = False,
        all_forms: bool = False,
        message: str | None = None,
        user: str | None = None,
        dry_run: bool = False,
    ) -> EditReport:
        """Keep words from being offered unasked.

        `builtin` hides our list of slurs and obscenities: that of the dictionary's language, else
        the English one. `all_forms` also hides the words' inflected forms, by that language.
        A mark outlives its word, so it also covers one that is loaded later.
        """
        validation.switches(builtin=builtin, all_forms=all_forms)
        return self._edit("hide", message, user, dry_run).hide(
            words, builtin=builtin, all_forms=all_forms
        )

    def unhide(
        self,
        words: Iterable[str],
        *,
        all_forms: bool = False,
        message: str | None = None,
        user: str | None = None,
        dry_run: bool = False,
    ) -> EditReport:
        """Let hidden words be offered again, and with `all_forms` their inflected forms too."""
        validation.switches(all_forms=all_forms)
        return self._edit("unhide", message, user, dry_run).unhide(words, all_forms=all_forms)

    def tag(
        self,
        name: str,
        words: Iterable[str] = (),
        *,
        builtin: bool = False,
        message: str | None = None,
        user: str | None = None,
        dry_run: bool = False,
    ) -> EditReport:
        """Put words into a named set, for `Rules.within`. A tag outlives its word too.

        `builtin` tags the words that have this tag, `base` or `clued`, in the built-in English.
        """
        validation.switches(builtin=builtin)
        return self._edit("tag", message, user, dry_run).tag(
            validation.tag_name(name), words, builtin=builtin
        )

    def untag(
        self,
        name: str,
        words: Iterable[str] = (),
        *,
        all: bool = False,
        message: str | None = None,
        user: str | None = None,
        dry_run: bool = False,
    ) -> EditReport:
        """Take a tag off some words, or off `all`. A tag without words is gone."""
        validation.switches(all=all)
        return self._edit("untag", message, user, dry_run).untag(
            validation.tag_name(name), words, every_word=all
        )

    @repeatable
    def history(self, word: str | None = None, *, limit: int | None = HISTORY_LIMIT) -> History:
        """The changes, newest first, or only those that touched `word`."""
        from ladderdb._store import history

        limit = validation.limit(limit)
        with self._store.transaction() as reader:
            return history.history(self._store.index(reader, self.name), word, limit)

    def undo(
        self,
        number: int | None = None,
        *,
        message: str | None = None,
        user: str | None = None,
        dry_run: bool = False,
    ) -> UndoReport:
        """Put each word that a change touched back as it was, unless a later one touched it too.

        Without `number` it takes the newest change that is neither an undo nor undone. An undo
        is itself a change, so undoing it redoes.
        """
        from ladderdb._ingest.changes import undoing

        validation.switches(dry_run=dry_run)
        if number is not None:
            number = validation.whole_number("number", number, 1, called="A change's number")
        purpose = _purpose("undo", message, user)
        return undoing.undo(self._store, self.name, number, purpose, dry_run=dry_run)


class Dictionary(Queries, Edits):
    """A word list, indexed. Get one from `Database.dictionary`.

    Each call sees one state of it, with every edit that any process has committed before.
    For that, the queries that it inherits are wrapped by `repeatable`, at the end of this file.
    """

    def __init__(
        self, store: Store, name: str, *, create: bool = False, adaptive: bool = False
    ) -> None:
        self.name = name
        self._store = store
        self._create = create
        self._adaptive = adaptive

    def __repr__(self) -> str:
        return f"<Dictionary {self.name!r} in {self._store.backend.label}>"

    @contextmanager
    def _reading(self, expected: int | None = None) -> Iterator[Index]:
        with self._store.transaction() as reader:
            index = self._store.index(reader, self.name)
            if expected is None and not self._adaptive:
                yield index
            else:
                yield AdaptiveIndex(index, expected or 0)

    def _refuse_own_file(self, file: object) -> None:
        self._store.refuse_own_file(file)

    def _note(self, sentence: str) -> None:
        self._store.notify(sentence)

    def _location(self) -> str:
        return self._store.backend.label

    def solve_many(
        self, pairs: Iterable[Sequence[str]], *, rules: Rules | None = None
    ) -> Iterator[Ladder | LadderDBError]:
        solve = partial(super().solve_many, rules=rules)
        answers = solve(pairs)
        if not self._store.connections.is_shared:
            return answers

        def at_once(batch: Iterable[Sequence[str]]) -> list[Ladder | LadderDBError]:
            return self._store.repeating(lambda: list(solve(batch)))

        # Between two answers the connection is the caller's, so no read may be left open.
        batches = [pairs] if isinstance(pairs, Collection) else ([pair] for pair in pairs)
        return (answer for batch in batches for answer in at_once(batch))

    solve_many.__doc__ = Queries.solve_many.__doc__

    @repeatable
    def info(self) -> DictionaryInfo:
        """Its size and letter settings."""
        with self._store.transaction() as reader:
            return self._store.index(reader, self.name).info()

    @repeatable
    def snapshot(self, *, lengths: Iterable[int] | None = None) -> Snapshot:
        """Copy the dictionary, or only the words of some `lengths`, into memory."""
        from ladderdb._memory.index import MemoryIndex

        if lengths is not None:
            if not isinstance(lengths, Iterable):
                raise InvalidInputError("lengths takes a list of word lengths, such as [4, 5].")
            lengths = {validation.whole_number("A length", length, 1) for length in lengths}
        with self._reading() as index:
            return Snapshot(MemoryIndex(index, lengths, self._store.cache.limit))

    def load(
        self,
        *sources: Source,
        builtin: str | None = None,
        language: str | None = None,
        replace: bool = False,
        dry_run: bool = False,
        strict: bool = False,
        frequencies_only: bool = False,
        discard_edits: bool = False,
        changes: Destination | None = None,
        format: str | None = None,
        column: str | int | Iterable[str | int] | None = None,
        encoding: str | None = None,
        ranked: bool = False,
        skip_capitalized: bool | None = None,
        extract: str | None = None,
        max_length: int | None = None,
        inflect: bool | None = None,
        keep_case: bool | None = None,
        locale: str | None = None,
        allow: str | None = None,
        letters: str | Iterable[str] | None = None,
        fold: str | None = None,
        tag: str | Iterable[str] = (),
        message: str | None = None,
        user: str | None = None,
        progress: Progress | None = None,
    ) -> LoadReport:
        """Merge word lists into the dictionary, all or nothing.

        Each source is a path, an open file, a collection of words, or a mapping of word to
        frequency. The options are the flags of `ladderdb load`. `keep_case`, `locale`, `allow`,
        `letters`, `fold` and `language` are stored with the dictionary, and inherited when left
        out. A `language` supplies defaults for the others, and without sources its word list.

        Hand edits overrule the lists, unless `discard_edits` forgets them. `changes`, a path or an
        open text file, gets a CSV of what happens to each word.
        """
        from ladderdb._ingest import wordlists
        from ladderdb._ingest.changes import loading, storing
        from ladderdb._io import endings, writing

        validation.switches(
            replace=replace,
            dry_run=dry_run,
            strict=strict,
            frequencies_only=frequencies_only,
            discard_edits=discard_edits,
            ranked=ranked,
            skip_capitalized=skip_capitalized,
            keep_case=keep_case,
            inflect=inflect,
        )
        for file in (*sources, changes):
            self._refuse_own_file(file)
        endings.chosen_format(None, changes, {"csv": ".csv"})
        if any(writing.is_same_file(source, changes) for source in sources):
            raise InvalidInputError(
                f"{option('changes')} would write over a list that is being loaded. Name another."
            )
        if language is not None and not isinstance(language, str):
            raise InvalidInputError(f"language takes a code such as 'fr', not {quoted(language)}.")
        purpose = _purpose("load", message, user)
        tags = (
            [tag] if isinstance(tag, str) else validation.strings("tag", () if tag is None else tag)
        )
        load = loading.Load(
            store=self._store,
            name=self.name,
            create=self._create,
            manner=storing.Manner(
                replace, frequencies_only, discard_edits, list(map(validation.tag_name, tags))
            ),
            letter_options={
                "keep_case": keep_case,
                "locale": locale,
                "allow": allow,
                "sequences": letters,
                "fold": fold,
            },
            language=language,
            progress=progress or silent,
        )
        options = wordlists.ReadOptions(
            format=format,
            column=column,
            encoding=encoding,
            ranked=ranked,
            skip_capitalized=skip_capitalized,
            strict=strict,
            extract=extract,
            max_length=max_length,
            inflect=inflect,
        )
        return load.run(load.read(sources, builtin, options), purpose, changes, dry_run=dry_run)

    @repeatable
    def export(self, file: Destination, *, format: str | None = None) -> int:
        """Write every word to a path or an open text file, and count them.

        `format` is `text`, `csv` or `json`; without it, the path's ending decides, and failing
        that it is text. JSON loads back whole: settings, spellings, frequencies, marks, tags, hand
        edits and notices.
        """
        from ladderdb._exports import words
        from ladderdb._ingest.wordlists import notices
        from ladderdb._io import endings, writing

        self._refuse_own_file(file)
        format = endings.chosen_format(format, file, words.ENDINGS)
        if format == "json" and isinstance(file, str | os.PathLike) and os.path.isfile(file):
            from ladderdb._games.files.guard import check_words_output

            check_words_output(file)
        with self._store.transaction() as reader:
            index = self._store.index(reader, self.name)
            writing.write_lines(file, words.FORMATS[format](index))
            with_figures = format != "text" and index.has_frequencies
            if with_figures and notices.credits_wordfreq(index.notices()):
                self._note(notices.ABOUT_WORDFREQ)
            return index.total()


# Every query that a snapshot has too.
for _name in dir(Queries):
    _query = getattr(Queries, _name)
    _is_public = _name == "__contains__" or not _name.startswith("_")
    if _is_public and isinstance(_query, FunctionType) and _name not in vars(Dictionary):
        setattr(Dictionary, _name, repeatable(_query))


def languages() -> list[LanguageInfo]:
    """The languages that ladderdb knows of, or that have a Hunspell dictionary here, by code."""
    from ladderdb._ingest.languages import catalog

    return catalog.languages()
