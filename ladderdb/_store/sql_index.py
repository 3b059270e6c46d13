"""Every statement that a query runs."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from ladderdb._model.cache import Cache
from ladderdb._model.letters import Letters
from ladderdb._search.index import Entry, Index, Length, T, WordsOfLength
from ladderdb._search.rarity import Ranking
from ladderdb._store.backend import VERSION_TABLE, Backend, Driver

if TYPE_CHECKING:
    from ladderdb._model.reports import DictionaryInfo

OF_LENGTH = "WHERE dictionary_id = ? AND length = ?"
_WITH_FREQUENCY = "FROM ladderdb_words WHERE dictionary_id = ? AND frequency IS NOT NULL"


class DictionaryKey(NamedTuple):
    """What names one state of one dictionary."""

    id: int
    name: str
    revision: str


class Reader:
    """Runs statements on a connection that is inside a transaction."""

    def __init__(self, backend: Backend, driver: Driver) -> None:
        self.backend = backend
        self.driver = driver

    def rows(self, sql: str, *parameters: object) -> list[Any]:
        rows: list[Any] = self.driver.execute(self.backend.statement(sql), parameters).fetchall()
        return rows

    def head(self, name: str) -> tuple[str | None, DictionaryKey | None]:
        """The schema's revision, which another process may have moved on, and a dictionary."""
        rows = self.rows(
            f"SELECT version_num, id, revision FROM {VERSION_TABLE} "
            "LEFT JOIN ladderdb_dictionaries ON name = ?",
            name,
        )
        schema, number, revision = rows[0] if rows else (None, None, None)
        return schema, None if number is None else DictionaryKey(number, name, str(revision))

    def heads(self) -> list[DictionaryKey]:
        rows = self.rows("SELECT id, name, revision FROM ladderdb_dictionaries ORDER BY name")
        return [DictionaryKey(*row) for row in rows]


class SqlIndex(Index):
    """A dictionary as one transaction sees it. What it caches is keyed by the revision."""

    def __init__(self, reader: Reader, head: DictionaryKey, cache: Cache | None = None) -> None:
        self.reader = reader
        self.head = head
        self.name = head.name
        self._cache = cache or Cache(0)
        self.memory = self._cache.limit
        # What this transaction has used stays at hand even if the cache has no room for it.
        self._held: dict[Hashable, Any] = {}
        self.letters, self.lengths, self.has_frequencies = self.remember(
            "facts", 50_000, self._facts
        )

    def _facts(self) -> tuple[Letters, dict[int, Length], bool]:
        self._cache.forget(lambda key: key[0].id == self.head.id and key[0] != self.head)
        [(keep_case, locale, allow, sequences, has_frequencies)] = self.reader.rows(
            f"SELECT keep_case, locale, allow, letters, (SELECT max(frequency) {_WITH_FREQUENCY}) "
            "FROM ladderdb_dictionaries WHERE id = ?",
            self.head.id,
            self.head.id,
        )
        lengths = {}
        for length, words, alphabet, *counts in self.reader.rows(
            "SELECT length, words, alphabet, edges, components, isolated, largest_component "
            "FROM ladderdb_lengths WHERE dictionary_id = ? ORDER BY length",
            self.head.id,
        ):
            names = ("edges", "components", "isolated", "largest_component")
            stored = {} if None in counts else dict(zip(names, counts, strict=True))
            lengths[length] = Length(words, unpack(alphabet), stored)
        letters = Letters(bool(keep_case), locale, allow, tuple(unpack(sequences)))
        return letters, lengths, has_frequencies is not None

    def links(
        self, length: int, words: Collection[str], floor: float | None
    ) -> dict[str, Sequence[str]]:
        """The frontier statement: a whole level of the search in one indexed read."""
        backend = self.reader.backend
        sql = (
            f"SELECT w.word, coalesce(w.neighbors, ({backend.crowded_neighbors})) "
            f"FROM {backend.words_in}"
        )
        parameters = [backend.batch(words), self.head.id, length]
        if floor is not None:
            # The + keeps SQLite from choosing the index on frequency.
            sql += " AND +w.frequency >= ?"
            parameters.append(floor)
        rows = self.reader.rows(sql, *parameters)
        return {word: neighbors.split("\n") if neighbors else () for word, neighbors in rows}

    def entries(self, length: int, words: Collection[str]) -> dict[str, Entry]:
        if not words:
            return {}
        backend = self.reader.backend
        rows = self.reader.rows(
            f"SELECT w.word, w.frequency, w.component FROM {backend.words_in}",
            backend.batch(words),
            self.head.id,
            length,
        )
        return {word: (frequency, component) for word, frequency, component in rows}

    def words_of_length(self, length: int) -> WordsOfLength:
        rows = self.reader.rows(
            f"SELECT word, frequency, component FROM ladderdb_words {OF_LENGTH} ORDER BY word",
            self.head.id,
            length,
        )
        return WordsOfLength([r[0] for r in rows], [r[1] for r in rows], [r[2] for r in rows])

    def hidden(self, length: int) -> frozenset[str]:
        def read() -> frozenset[str]:
            sql = f"SELECT word FROM ladderdb_hidden {OF_LENGTH}"
            return frozenset(row[0] for row in self.reader.rows(sql, self.head.id, length))

        return self.remember(("hidden", length), 10_000, read)

    def all_hidden(self) -> list[str]:
        """Every mark, in order, at whatever length."""
        sql = "SELECT word FROM ladderdb_hidden WHERE dictionary_id = ? ORDER BY word"
        return [row[0] for row in self.reader.rows(sql, self.head.id)]

    def completions(self, prefix: str, limit: int) -> list[str]:
        """The shortest words that begin with `prefix`, but for hidden ones."""
        sql = f"SELECT word FROM ladderdb_words {OF_LENGTH} AND word >= ? ORDER BY word LIMIT ?"
        found: list[str] = []
        for length in self.lengths:
            if len(found) < limit:
                rows = self.reader.rows(sql, self.head.id, length, prefix, limit)
                found += [
                    w for (w,) in rows if w.startswith(prefix) and w not in self.hidden(length)
                ]
        return found[:limit]

    def stored_lengths(self) -> list[int]:
        """Every length with a row in any table, whatever the table of lengths says."""
        found = set(self.lengths)
        for table in ("ladderdb_words", "ladderdb_patterns"):
            sql = f"SELECT DISTINCT length FROM {table} WHERE dictionary_id = ?"
            found.update(row[0] for row in self.reader.rows(sql, self.head.id))
        return sorted(found)

    def everything(self) -> Iterable[tuple[str, float | None]]:
        """Every word and its frequency, in order, fetched as they are used."""
        sql = "SELECT word, frequency FROM ladderdb_words WHERE dictionary_id = ? ORDER BY word"
        rows: Iterable[tuple[str, float | None]] = self.reader.driver.execute(
            self.reader.backend.statement(sql), (self.head.id,)
        )
        return rows

    def ranking(self) -> Ranking:
        sql = f"SELECT frequency, count(*) {_WITH_FREQUENCY} GROUP BY frequency ORDER BY frequency"
        return self.remember(
            "ranking", 4 * self.total(), lambda: Ranking(self.reader.rows(sql, self.head.id))
        )

    def remember(self, key: Hashable, size: int, build: Callable[[], T]) -> T:
        if key not in self._held:
            self._held[key] = self._cache.get((self.head, key), size, build)
        value: T = self._held[key]
        return value

    def recall(self, key: Hashable) -> Any:
        """What `remember` has kept, or `None`."""
        return self._cache.peek((self.head, key))

    def info(self) -> DictionaryInfo:
        from ladderdb._model.reports import DictionaryInfo

        return DictionaryInfo(
            name=self.name,
            words=self.total(),
            frequencies=self.has_frequencies,
            keep_case=self.letters.keep_case,
            locale=self.letters.locale,
            allow=self.letters.allow,
            letters=self.letters.sequences,
        )


def unpack(text: str) -> list[str]:
    return text.split("\n") if text else []
