"""Every statement that a query runs, whole and by name.

A batch of words is one parameter, `:words`: IN lists have a size limit, and each would be
planned anew. Where the two engines need different text, a statement has one for each.
"""

from __future__ import annotations

from typing import NamedTuple


class ByEngine(NamedTuple):
    sqlite: str
    postgresql: str


Statement = str | ByEngine

# The statements on a batch of words. In SQLite, CROSS JOIN fixes the order of the loops: with
# JOIN it may scan the words instead. In PostgreSQL, OFFSET 0 keeps one index lookup a word,
# whatever the planner believes of the table. The inner SELECT hides the size of the batch from
# it, so that it keeps one plan: planning takes about as long as the read.

# A whole level of the search in one indexed read. A word in a crowded pattern has no copy of
# its neighbours: it names its patterns, and the next two statements read those.
FRONTIER = ByEngine(
    sqlite="""
        SELECT w.word, w.neighbors
        FROM json_each(:words) AS batch CROSS JOIN ladderdb_words AS w
        WHERE w.dictionary_id = :dictionary AND w.length = :length AND w.word = batch.value
            AND coalesce(w.frequency, -9e999) >= :floor
    """,
    postgresql="""
        SELECT w.word, w.neighbors
        FROM unnest((SELECT string_to_array(:words, chr(10)))) AS batch (word), LATERAL (
            SELECT * FROM ladderdb_words
            WHERE dictionary_id = :dictionary AND length = :length AND word = batch.word
            OFFSET 0) AS w
        WHERE coalesce(w.frequency, '-Infinity') >= :floor
    """,
)

# For PostgreSQL, where each statement is a wait: whole rows, read before a search asks for them.
ROWS = """
    SELECT w.word, w.neighbors, w.frequency, w.component, w.spellings
    FROM unnest((SELECT string_to_array(:words, chr(10)))) AS batch (word), LATERAL (
        SELECT * FROM ladderdb_words
        WHERE dictionary_id = :dictionary AND length = :length AND word = batch.word
        OFFSET 0) AS w
"""

# Two levels of a search: those rows, and the rows of their neighbours.
ROWS_AND_NEIGHBORS = f"""
    WITH level AS ({ROWS})
    SELECT * FROM level
    UNION ALL
    SELECT w.word, w.neighbors, w.frequency, w.component, w.spellings
    FROM (
        SELECT unnest(string_to_array(neighbors, chr(10))) FROM level
        EXCEPT SELECT word FROM level) AS beyond (word), LATERAL (
        SELECT * FROM ladderdb_words
        WHERE dictionary_id = :dictionary AND length = :length AND word = beyond.word
        OFFSET 0) AS w
"""

PATTERNS = ByEngine(
    sqlite="""
        SELECT w.word, w.patterns
        FROM json_each(:words) AS batch CROSS JOIN ladderdb_words AS w
        WHERE w.dictionary_id = :dictionary AND w.length = :length AND w.word = batch.value
    """,
    postgresql="""
        SELECT w.word, w.patterns
        FROM unnest((SELECT string_to_array(:words, chr(10)))) AS batch (word), LATERAL (
            SELECT * FROM ladderdb_words
            WHERE dictionary_id = :dictionary AND length = :length AND word = batch.word
            OFFSET 0) AS w
    """,
)

# Here the batch is of patterns.
MEMBERS = ByEngine(
    sqlite="""
        SELECT p.pattern, p.members
        FROM json_each(:words) AS batch CROSS JOIN ladderdb_patterns AS p
        WHERE p.dictionary_id = :dictionary AND p.length = :length AND p.pattern = batch.value
    """,
    postgresql="""
        SELECT p.pattern, p.members
        FROM unnest((SELECT string_to_array(:words, chr(10)))) AS batch (pattern), LATERAL (
            SELECT * FROM ladderdb_patterns
            WHERE dictionary_id = :dictionary AND length = :length AND pattern = batch.pattern
            OFFSET 0) AS p
    """,
)

ENTRIES = ByEngine(
    sqlite="""
        SELECT w.word, w.frequency, w.component
        FROM json_each(:words) AS batch CROSS JOIN ladderdb_words AS w
        WHERE w.dictionary_id = :dictionary AND w.length = :length AND w.word = batch.value
    """,
    postgresql="""
        SELECT w.word, w.frequency, w.component
        FROM unnest((SELECT string_to_array(:words, chr(10)))) AS batch (word), LATERAL (
            SELECT * FROM ladderdb_words
            WHERE dictionary_id = :dictionary AND length = :length AND word = batch.word
            OFFSET 0) AS w
    """,
)

SPELLINGS = ByEngine(
    sqlite="""
        SELECT w.word, w.spellings
        FROM json_each(:words) AS batch CROSS JOIN ladderdb_words AS w
        WHERE w.dictionary_id = :dictionary AND w.length = :length AND w.word = batch.value
            AND w.spellings IS NOT NULL
    """,
    postgresql="""
        SELECT w.word, w.spellings
        FROM unnest((SELECT string_to_array(:words, chr(10)))) AS batch (word), LATERAL (
            SELECT * FROM ladderdb_words
            WHERE dictionary_id = :dictionary AND length = :length AND word = batch.word
            OFFSET 0) AS w
        WHERE w.spellings IS NOT NULL
    """,
)

WITH_TAG = ByEngine(
    sqlite="""
        SELECT t.word
        FROM json_each(:words) AS batch CROSS JOIN ladderdb_tags AS t
        WHERE t.dictionary_id = :dictionary AND t.tag = :tag AND t.length = :length
            AND t.word = batch.value
    """,
    postgresql="""
        SELECT t.word
        FROM unnest((SELECT string_to_array(:words, chr(10)))) AS batch (word), LATERAL (
            SELECT * FROM ladderdb_tags
            WHERE dictionary_id = :dictionary AND tag = :tag AND length = :length
                AND word = batch.word
            OFFSET 0) AS t
    """,
)

EDITS = ByEngine(
    sqlite="""
        SELECT e.word, e.edit
        FROM json_each(:words) AS batch CROSS JOIN ladderdb_edits AS e
        WHERE e.dictionary_id = :dictionary AND e.word = batch.value
    """,
    postgresql="""
        SELECT e.word, e.edit
        FROM unnest((SELECT string_to_array(:words, chr(10)))) AS batch (word), LATERAL (
            SELECT * FROM ladderdb_edits WHERE dictionary_id = :dictionary AND word = batch.word
            OFFSET 0) AS e
    """,
)

# The database, and a dictionary as a whole.

SCHEMA_REVISION = "SELECT version_num FROM ladderdb_version"

# With the schema's revision, which another process may have moved on.
DICTIONARY = """
    SELECT version_num, id, revision
    FROM ladderdb_version LEFT JOIN ladderdb_dictionaries ON name = :name
"""

DICTIONARIES = "SELECT id, name, revision FROM ladderdb_dictionaries ORDER BY name"

TOTALS = """
    SELECT count(*), (
        SELECT coalesce(sum(words), 0) FROM ladderdb_lengths
        WHERE dictionary_id IN (SELECT id FROM ladderdb_dictionaries))
    FROM ladderdb_dictionaries
"""

UNCHANGED = "SELECT 1 FROM ladderdb_dictionaries WHERE id = :dictionary AND revision = :revision"


def while_unchanged(statement: Statement) -> str:
    """For PostgreSQL: the same rows, or none once the dictionary has another revision."""
    sql = statement if isinstance(statement, str) else statement.postgresql
    return f"SELECT * FROM ({sql}) AS found WHERE EXISTS ({UNCHANGED})"


SETTINGS = """
    SELECT keep_case, locale, allow, letters, fold, language, (
        SELECT max(frequency) FROM ladderdb_words
        WHERE dictionary_id = :dictionary AND frequency IS NOT NULL)
    FROM ladderdb_dictionaries WHERE id = :dictionary
"""

NOTICES = "SELECT notices FROM ladderdb_dictionaries WHERE id = :dictionary"

LENGTHS = """
    SELECT length, words, alphabet, edges, components, isolated, largest_component
    FROM ladderdb_lengths WHERE dictionary_id = :dictionary ORDER BY length
"""

FREQUENCY_COUNTS = """
    SELECT frequency, count(*) FROM ladderdb_words
    WHERE dictionary_id = :dictionary AND frequency IS NOT NULL
    GROUP BY frequency ORDER BY frequency
"""

# It skips from each name to the next, where DISTINCT would read every tagged word.
TAG_NAMES = """
    WITH RECURSIVE names (tag) AS (
        SELECT min(tag) FROM ladderdb_tags WHERE dictionary_id = :dictionary
        UNION ALL
        SELECT (
            SELECT min(t.tag) FROM ladderdb_tags AS t
            WHERE t.dictionary_id = :dictionary AND t.tag > names.tag)
        FROM names WHERE names.tag IS NOT NULL)
    SELECT tag FROM names WHERE tag IS NOT NULL
"""

TAG_COUNTS = """
    SELECT t.tag, count(w.word)
    FROM ladderdb_tags AS t LEFT JOIN ladderdb_words AS w
        ON w.dictionary_id = t.dictionary_id AND w.length = t.length AND w.word = t.word
    WHERE t.dictionary_id = :dictionary GROUP BY t.tag ORDER BY t.tag
"""

EVERY_WORD = """
    SELECT word, frequency, spellings FROM ladderdb_words
    WHERE dictionary_id = :dictionary ORDER BY word
"""

EVERY_HIDDEN = "SELECT word FROM ladderdb_hidden WHERE dictionary_id = :dictionary ORDER BY word"

EVERY_TAGGED = """
    SELECT tag, word FROM ladderdb_tags WHERE dictionary_id = :dictionary ORDER BY tag, word
"""

EVERY_EDIT = "SELECT edit, word FROM ladderdb_edits WHERE dictionary_id = :dictionary ORDER BY word"

UNHIDDEN = "SELECT word FROM ladderdb_edits WHERE dictionary_id = :dictionary AND edit = 'unhidden'"

# The words of one length.

WORDS_OF_LENGTH = """
    SELECT word, frequency, component FROM ladderdb_words
    WHERE dictionary_id = :dictionary AND length = :length ORDER BY word
"""

# As one value, which is several times as quick as a row for each.
PACKED_WORDS = ByEngine(
    sqlite="""
        SELECT group_concat(word, char(10)) FROM ladderdb_words
        WHERE dictionary_id = :dictionary AND length = :length
    """,
    postgresql="""
        SELECT string_agg(word, chr(10)) FROM ladderdb_words
        WHERE dictionary_id = :dictionary AND length = :length
    """,
)

WORDS_IN_RANGE = """
    SELECT word FROM ladderdb_words
    WHERE dictionary_id = :dictionary AND length = :length AND word >= :first AND word < :beyond
    ORDER BY word
"""

WORDS_FROM = """
    SELECT word FROM ladderdb_words
    WHERE dictionary_id = :dictionary AND length = :length AND word >= :first
    ORDER BY word LIMIT :limit
"""

HIDDEN_OF_LENGTH = """
    SELECT word FROM ladderdb_hidden WHERE dictionary_id = :dictionary AND length = :length
"""

TAGGED_OF_LENGTH = """
    SELECT word FROM ladderdb_tags
    WHERE dictionary_id = :dictionary AND tag = :tag AND length = :length
"""
