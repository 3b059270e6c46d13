"""Add the three views that applications may read, and an index for a word's tags.

No word's row is rewritten. `db reindex` makes a missing view again from `VIEWS`.

The key of `ladderdb_words` has the length before the word, and SQL cannot count letters as a
dictionary does. So a view goes through the dictionary's few lengths, and looks the word up at
each. In SQLite, CROSS JOIN keeps the loops in that order.
"""

from alembic import op

revision = "0005"
down_revision = "0004"

EACH_WORD = """
    ladderdb_dictionaries AS d
    CROSS JOIN ladderdb_lengths AS l
    CROSS JOIN ladderdb_words AS w"""
OF_ITS_DICTIONARY = "l.dictionary_id = d.id AND w.dictionary_id = d.id AND w.length = l.length"

# The spelling that answers show stands before the first tab of `spellings`.
WORDS = f"""
SELECT d.name AS dictionary, w.word, coalesce({{spelling}}, w.word) AS spelling, w.length,
    w.frequency,
    EXISTS (
        SELECT 1 FROM ladderdb_hidden AS h
        WHERE h.dictionary_id = d.id AND h.length = w.length AND h.word = w.word
    ) AS hidden
FROM {EACH_WORD}
WHERE {OF_ITS_DICTIONARY}
"""

# A word in a crowded pattern has no list of neighbours. It takes its patterns' members, among
# which it stands itself. SQLite can split a text only as JSON, so the lines are made an array.
NEIGHBORS_IN_SQLITE = rf"""
SELECT d.name AS dictionary, w.word, n.value AS neighbor
FROM {EACH_WORD}
    CROSS JOIN json_each('["' || replace(replace(replace(
        coalesce(w.neighbors, (
            SELECT group_concat(p.members, char(10))
            FROM json_each(w.patterns) AS own CROSS JOIN ladderdb_patterns AS p
            WHERE p.dictionary_id = d.id AND p.length = w.length AND p.pattern = own.value)),
        '\', '\\'), '"', '\"'), char(10), '","') || '"]') AS n
WHERE {OF_ITS_DICTIONARY}
    AND n.value <> '' AND n.value <> w.word
"""

# `neighbor` has the database's own collation, as a literal has. With "C", PostgreSQL would refuse
# a recursive query that begins with a literal.
NEIGHBORS_IN_POSTGRESQL = f"""
SELECT d.name AS dictionary, w.word, n.neighbor
FROM {EACH_WORD}
    CROSS JOIN LATERAL unnest(string_to_array(
        coalesce(w.neighbors, (
            SELECT string_agg(p.members, chr(10))
            FROM ladderdb_patterns AS p
            WHERE p.dictionary_id = w.dictionary_id AND p.length = w.length
                AND p.pattern = ANY (ARRAY(SELECT json_array_elements_text(w.patterns::json))))),
        chr(10))) AS n (neighbor)
WHERE {OF_ITS_DICTIONARY}
    AND n.neighbor <> w.word
"""

# A tag outlives its word, and only those of listed words are shown.
TAGS = """
SELECT d.name AS dictionary, t.tag, t.word
FROM ladderdb_dictionaries AS d
    CROSS JOIN ladderdb_tags AS t
    CROSS JOIN ladderdb_words AS w
WHERE t.dictionary_id = d.id AND w.dictionary_id = d.id AND w.length = t.length AND w.word = t.word
"""

VIEWS = {
    "sqlite": {
        "ladderdb_word_view": WORDS.format(
            spelling="substr(w.spellings, 1, instr(w.spellings, char(9)) - 1)"
        ),
        "ladderdb_neighbor_view": NEIGHBORS_IN_SQLITE,
        "ladderdb_tag_view": TAGS,
    },
    "postgresql": {
        "ladderdb_word_view": WORDS.format(spelling="split_part(w.spellings, chr(9), 1)"),
        "ladderdb_neighbor_view": NEIGHBORS_IN_POSTGRESQL,
        "ladderdb_tag_view": TAGS,
    },
}


def upgrade() -> None:
    op.create_index("ix_ladderdb_tags_word", "ladderdb_tags", ["dictionary_id", "word"])
    connection = op.get_bind()
    for name, select in VIEWS[connection.dialect.name].items():
        connection.exec_driver_sql(f"CREATE VIEW {name} AS {select}")


def downgrade() -> None:
    for name in VIEWS["sqlite"]:
        op.execute(f"DROP VIEW IF EXISTS {name}")
    op.drop_index("ix_ladderdb_tags_word", "ladderdb_tags")
