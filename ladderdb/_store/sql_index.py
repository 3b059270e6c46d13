"""A dictionary in SQL, as the searches see it."""

from __future__ import annotations

import json
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from operator import itemgetter
from typing import TYPE_CHECKING, Any, NamedTuple

from ladderdb._model.cache import Cache
from ladderdb._model.letters import Letters
from ladderdb._search.deadline import Deadline
from ladderdb._search.index import Entry, Index, Length, T, WordsOfLength
from ladderdb._search.links import Group, GroupedLinks
from ladderdb._search.rarity import Ranking, commonness
from ladderdb._store import statements
from ladderdb._store.connections import DictionaryKey, Reader
from ladderdb._store.statements import Statement

if TYPE_CHECKING:
    from ladderdb._model import reports

FIGURES = ("edges", "components", "isolated", "largest_component")
_BYTES_PER_WORD_IN_A_SET = 100
# Beyond this many words, a string of its own for each link would cost too much memory.
_FEW_WORDS = 10_000
_MOST_ROWS_AHEAD = 50_000
_WORD, _NEIGHBORS = itemgetter(0), itemgetter(1)


class _Facts(NamedTuple):
    """What every query needs before it reads a word."""

    letters: Letters
    language: str | None
    lengths: dict[int, Length]
    has_frequencies: bool


class SqlIndex(Index):
    """A dictionary as one transaction sees it. What it caches is keyed by the revision."""

    def __init__(self, reader: Reader, key: DictionaryKey, cache: Cache | None = None) -> None:
        self.reader = reader
        self.key = key
        self.name = key.name
        self._cache = cache or Cache(0)
        self.memory = self._cache.limit
        # What this transaction has used stays at hand even if the cache has no room for it.
        self._held: dict[Hashable, Any] = {}
        self._is_query = cache is not None
        self._groups: dict[int, dict[str, Group]] = {}
        self._texts: dict[str, str] = {}
        self._words_expanded = 0
        # The rows of `statements.ROWS` that were read ahead, or `None` for an unlisted word.
        self._ahead: dict[str, Any] = {}
        self._deadline = Deadline(None)
        facts = self.remember("facts", 50_000, self._facts)
        self.letters, self.language, self.lengths, self.has_frequencies = facts

    def rows(self, statement: Statement, **parameters: object) -> list[Any]:
        """Run a statement about this dictionary."""
        return self.reader.rows(statement, dictionary=self.key.id, **parameters)

    def _rows_for(self, statement: Statement, words: Collection[str], **more: object) -> list[Any]:
        return self.rows(statement, words=self.reader.backend.batch(words), **more) if words else []

    def _facts(self) -> _Facts:
        self._forget_older_revisions()
        [settings] = self.rows(statements.SETTINGS)
        keep_case, locale, allow, sequences, fold, language, highest_frequency = settings
        letters = Letters(bool(keep_case), locale, allow, tuple(unpack(sequences)), fold or "")
        lengths = {}
        for length, words, alphabet, *counts in self.rows(statements.LENGTHS):
            stored = {} if None in counts else dict(zip(FIGURES, counts, strict=True))
            lengths[length] = Length(words, unpack(alphabet), stored)
        return _Facts(letters, language, lengths, highest_frequency is not None)

    def _forget_older_revisions(self) -> None:
        def is_older(cache_key: tuple[DictionaryKey, Hashable]) -> bool:
            dictionary, _ = cache_key
            return dictionary.id == self.key.id and dictionary != self.key

        self._cache.forget(is_older)

    def stop_at(self, deadline: Deadline) -> None:
        self._deadline = deadline
        self.reader.stop_at(deadline)

    def reads_ahead(self, length: int) -> bool:
        return self.reader.backend.is_remote and self._is_query

    def read_ahead(self, length: int, words: Collection[str], *, neighbors: bool = False) -> None:
        # For a large batch, saving one round trip gains nothing.
        if len(words) > _FEW_WORDS or (not neighbors and self._in_hand(words) is not None):
            return
        if len(self._ahead) > _MOST_ROWS_AHEAD:
            self._ahead.clear()
        statement = statements.ROWS_AND_NEIGHBORS if neighbors else statements.ROWS
        rows = self._rows_for(statement, words, length=length)
        self._ahead.update(dict.fromkeys(words))
        self._ahead.update(zip(map(_WORD, rows), rows, strict=True))

    def _in_hand(self, words: Collection[str]) -> list[Any] | None:
        """The rows of the listed ones among `words`, if all of them have been read ahead."""
        try:
            return list(filter(None, map(self._ahead.__getitem__, words)))
        except KeyError:
            return None

    def links(
        self, length: int, words: Collection[str], floor: float | None
    ) -> dict[str, Sequence[str]]:
        least = commonness(floor)
        if (held := self._in_hand(words)) is None:
            rows = self._rows_for(statements.FRONTIER, words, length=length, floor=least)
        else:
            rows = [row[:2] for row in held if floor is None or commonness(row[2]) >= least]
        self._words_expanded += len(rows)
        if self._words_expanded <= _FEW_WORDS and None not in map(_NEIGHBORS, rows):
            return {word: neighbors.split("\n") if neighbors else () for word, neighbors in rows}
        found: dict[str, Sequence[str]] = {}
        # Keep the groups only for a query. A write may change the patterns between two reads.
        groups = self._groups.setdefault(length, {}) if self._is_query else {}
        while rows:
            self._deadline.check()
            found.update(self._shared_links(length, rows[-_FEW_WORDS:], groups))
            del rows[-_FEW_WORDS:]
        return found

    def _shared_links(
        self, length: int, rows: list[Any], groups: dict[str, Group]
    ) -> Iterator[tuple[str, Sequence[str]]]:
        """Links that take little memory: equal words and crowded patterns share one object."""
        crowded = [word for word, neighbors in rows if neighbors is None]
        named = {
            word: json.loads(patterns or "[]")
            for word, patterns in self._rows_for(statements.PATTERNS, crowded, length=length)
        }
        unread = {it for patterns in named.values() for it in patterns if it not in groups}
        for pattern, members in self._rows_for(statements.MEMBERS, unread, length=length):
            groups[pattern] = Group(sorted(self._shared_words(members)))
        for word, neighbors in rows:
            if word in named:
                links = GroupedLinks(list(filter(None, map(groups.get, named[word]))))
                yield self._texts.setdefault(word, word), links
            else:
                yield self._texts.setdefault(word, word), self._shared_words(neighbors)

    def _shared_words(self, packed: str) -> tuple[str, ...]:
        words = unpack(packed)
        return tuple(map(self._texts.setdefault, words, words))

    def entries(self, length: int, words: Collection[str]) -> dict[str, Entry]:
        if (held := self._in_hand(words)) is not None:
            return {word: Entry(frequency, component) for word, _, frequency, component, _ in held}
        rows = self._rows_for(statements.ENTRIES, words, length=length)
        return {word: Entry(frequency, component) for word, frequency, component in rows}

    def packed_spellings(self, length: int, words: Collection[str]) -> dict[str, str]:
        """The column `spellings` of those words that have it set."""
        if not self.letters.fold:
            return {}
        if (held := self._in_hand(words)) is not None:
            return {word: packed for word, *_, packed in held if packed is not None}
        return dict(self._rows_for(statements.SPELLINGS, words, length=length))

    def words_of_length(self, length: int) -> WordsOfLength:
        columns: tuple[list[Any], list[Any], list[Any]] = [], [], []
        # Not all the rows at once, which would take more memory than what is kept of them.
        for block in self.reader.each_block(
            statements.WORDS_OF_LENGTH, dictionary=self.key.id, length=length
        ):
            for column, values in zip(columns, zip(*block, strict=True), strict=True):
                column += values
        return WordsOfLength(*columns)

    def only_words(self, length: int) -> Sequence[str]:
        return sorted(unpack(self.packed_words(length)))

    def packed_words(self, length: int) -> str:
        """The words of one length, in any order, joined by line feeds."""
        [(packed,)] = self.rows(statements.PACKED_WORDS, length=length)
        return packed or ""

    def words_in_range(self, length: int, first: str, beyond: str) -> Sequence[str]:
        rows = self.rows(statements.WORDS_IN_RANGE, length=length, first=first, beyond=beyond)
        return [word for (word,) in rows]

    def hidden(self, length: int) -> frozenset[str]:
        return self.remember(
            ("hidden", length),
            10_000,
            lambda: self._set(statements.HIDDEN_OF_LENGTH, length=length),
        )

    def unhidden(self) -> frozenset[str]:
        return self.remember("unhidden", 10_000, lambda: self._set(statements.UNHIDDEN))

    def tag_names(self) -> Sequence[str]:
        return self.remember("tags", 1000, lambda: sorted(self._set(statements.TAG_NAMES)))

    def tagged(self, tag: str, length: int) -> frozenset[str]:
        return self.remember(
            ("tagged", tag, length),
            _BYTES_PER_WORD_IN_A_SET * (self.size(length) + 1),
            lambda: self._set(statements.TAGGED_OF_LENGTH, tag=tag, length=length),
        )

    def with_tag(self, tag: str, length: int, words: Collection[str]) -> set[str]:
        return {it for (it,) in self._rows_for(statements.WITH_TAG, words, tag=tag, length=length)}

    def _set(self, statement: Statement, **parameters: object) -> frozenset[str]:
        return frozenset(value for (value,) in self.rows(statement, **parameters))

    def notices(self) -> dict[str, str]:
        [(packed,)] = self.rows(statements.NOTICES)
        return dict(json.loads(packed or "{}"))

    def all_hidden(self) -> list[str]:
        """Every hidden mark, in order, at whatever length."""
        return [word for (word,) in self.rows(statements.EVERY_HIDDEN)]

    def all_tags(self) -> dict[str, list[str]]:
        """Every tag and its words, both in order."""
        tags: dict[str, list[str]] = {}
        for tag, word in self.rows(statements.EVERY_TAGGED):
            tags.setdefault(tag, []).append(word)
        return tags

    def all_edits(self) -> dict[str, list[str]]:
        """The words of each kind of hand edit, in order."""
        edits: dict[str, list[str]] = {"added": [], "removed": [], "unhidden": []}
        for edit, word in self.rows(statements.EVERY_EDIT):
            edits[edit].append(word)
        return edits

    def edits_of(self, words: Collection[str]) -> list[tuple[str, str]]:
        """Each hand edit of these words, after its word."""
        return self._rows_for(statements.EDITS, words)

    def everything(self) -> Iterable[tuple[str, float | None, str | None]]:
        """Every word, its frequency and its packed spellings, in order."""
        return self.reader.each_row(statements.EVERY_WORD, dictionary=self.key.id)

    def completions(self, typed: str, limit: int) -> list[str]:
        """The shortest words that begin with `typed` and are not hidden."""
        prefix = self.letters.word(typed)
        # A capital sigma at the end is lowered to the final form, though the word goes on.
        prefixes = {prefix, prefix[:-1] + "σ"} if typed.endswith("Σ") else {prefix}
        found: list[str] = []
        for length in self.lengths:
            for first in sorted(prefixes):
                if len(found) < limit:
                    rows = self.rows(statements.WORDS_FROM, length=length, first=first, limit=limit)
                    hidden = self.hidden(length)
                    found += [it for (it,) in rows if it.startswith(first) and it not in hidden]
        return self.shown(found[:limit])

    def ranking(self) -> Ranking:
        return self.remember(
            "ranking", 4 * self.total(), lambda: Ranking(self.rows(statements.FREQUENCY_COUNTS))
        )

    def remember(
        self, key: Hashable, size: int, build: Callable[[], T], wait: Deadline | None = None
    ) -> T:
        if key not in self._held:
            check = wait.check if wait else None
            self._held[key] = self._cache.get((self.key, key), size, build, check)
        value: T = self._held[key]
        return value

    def recall(self, key: Hashable) -> Any:
        """What `remember` has kept, or `None`."""
        return self._cache.peek((self.key, key))

    def info(self) -> reports.DictionaryInfo:
        from ladderdb._model import reports

        tags = self.remember("tag counts", 1000, lambda: self.rows(statements.TAG_COUNTS))
        return reports.DictionaryInfo(
            name=self.name,
            words=self.total(),
            frequencies=self.has_frequencies,
            keep_case=self.letters.keep_case,
            locale=self.letters.locale,
            allow=self.letters.allow,
            letters=self.letters.sequences,
            fold=self.letters.fold,
            language=self.language,
            tags=dict(tags),
        )


def unpack(text: str) -> list[str]:
    """Split a column that holds a list as lines."""
    return text.split("\n") if text else []
