"""Store what was added, removed or unhidden by hand, and recover that from the history.

Each word's history is replayed. Its earlier states get their edits too, so that undoing an old
change brings back the edit that stood before it. No word changes.
"""

import json
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"

ORDERED = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
EDIT_OF_KIND = {"add": "added", "remove": "removed", "unhide": "unhidden"}
EDITED = """
    dictionary_id = :dictionary AND word IN (
        SELECT w.word FROM ladderdb_changes AS c JOIN ladderdb_changed_words AS w
            ON w.dictionary_id = c.dictionary_id AND w.number = c.number
        WHERE c.dictionary_id = :dictionary AND c.kind IN ('add', 'remove', 'unhide'))
"""
# So that a server's role goes on working after the upgrade.
GRANTS_TO_REPEAT = """
    SELECT format('GRANT %s ON ladderdb_edits TO %s', privilege_type,
        CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END)
    FROM pg_class, aclexplode(relacl) WHERE oid = 'ladderdb_hidden'::regclass
"""


class Change(NamedTuple):
    kind: str
    undid: int | None
    from_empty: bool
    changed_letters: bool


def rows(sql: str, **parameters: object) -> list[Any]:
    return list(op.get_bind().execute(sa.text(sql), parameters))


def upgrade() -> None:
    table = op.create_table(
        "ladderdb_edits",
        sa.Column("dictionary_id", sa.Integer, nullable=False),
        sa.Column("word", ORDERED, nullable=False),
        sa.Column("edit", ORDERED, nullable=False),
        sa.PrimaryKeyConstraint("dictionary_id", "word", "edit", name="pk_ladderdb_edits"),
        sqlite_with_rowid=False,
    )
    if op.get_bind().dialect.name == "postgresql":
        for (grant,) in rows(GRANTS_TO_REPEAT):
            op.execute(grant.replace(":", "\\:"))
    for (dictionary,) in rows("SELECT id FROM ladderdb_dictionaries"):
        op.bulk_insert(table, list(recovered(dictionary)))


def recovered(dictionary: int) -> Iterator[dict[str, object]]:
    """The rows of a dictionary's edits. Its history is rewritten on the way."""

    def of_edited(columns: str, table: str) -> list[Any]:
        return rows(f"SELECT {columns} FROM {table} WHERE {EDITED}", dictionary=dictionary)

    states: dict[str, dict[int, str]] = defaultdict(dict)
    for word, number, state in of_edited("word, number, state_before", "ladderdb_changed_words"):
        states[word][number] = state
    if not states:
        return
    listed = {word for (word,) in of_edited("word", "ladderdb_words")}
    hidden = {word for (word,) in of_edited("word", "ladderdb_hidden")}
    changes = changes_of(dictionary)
    # Each of these bears on every word, without a row for it.
    for_all = {n: "" for n, it in changes.items() if it.from_empty}
    resettled = [n for n, it in changes.items() if it.changed_letters]
    rewritten = []
    for word, stored in states.items():
        befores = {n: unpacked(it) for n, it in sorted((for_all | stored).items()) if n in changes}
        afters = [*befores.values(), [word in listed or None, word in hidden]][1:]
        edits_before: dict[int, set[str]] = {}
        edits: set[str] = set()
        for (number, before), after in zip(befores.items(), afters, strict=True):
            edits_before[number] = edits
            if edits:
                state = packed([*before, sorted(edits)])
                rewritten.append({"d": dictionary, "n": number, "word": word, "state": state})
            kind, undid, *_ = changes[number]
            if undid is not None:
                edits = edits_before.get(undid, set())
            elif kind in EDIT_OF_KIND:
                edits = edits | {EDIT_OF_KIND[kind]}
            edits = edits - overridden(is_listed=after[0] is not None, is_hidden=after[1])
        # Under other letter settings, only a plain word is sure to be the same word.
        if word not in listed and not (word.isascii() and word.islower()):
            edits = set() if any(it > max(stored) for it in resettled) else edits
        yield from ({"dictionary_id": dictionary, "word": word, "edit": it} for it in edits)
    if rewritten:
        upsert = """
            INSERT INTO ladderdb_changed_words VALUES (:d, :n, :word, :state)
            ON CONFLICT (dictionary_id, number, word)
            DO UPDATE SET state_before = excluded.state_before
        """
        op.get_bind().execute(sa.text(upsert), rewritten)


def overridden(*, is_listed: bool, is_hidden: bool) -> set[str]:
    """The edits that a word's state contradicts."""
    return {"removed" if is_listed else "added", *(["unhidden"] if is_hidden else [])}


def changes_of(dictionary: int) -> dict[int, Change]:
    [(keep_case, locale, fold)] = rows(
        "SELECT keep_case, locale, fold FROM ladderdb_dictionaries WHERE id = :dictionary",
        dictionary=dictionary,
    )
    after, changes = (bool(keep_case), locale, fold or ""), {}
    for number, kind, undid, from_empty, settings in rows(
        "SELECT number, kind, undid, from_empty, settings_before FROM ladderdb_changes "
        "WHERE dictionary_id = :dictionary ORDER BY number DESC",
        dictionary=dictionary,
    ):
        was = settings and json.loads(settings)
        before = (was["keep_case"], was["locale"], was["fold"]) if was else after
        changes[number], after = Change(kind, undid, from_empty, before != after), before
    return changes


def unpacked(state: str) -> list[Any]:
    """A word's listing, its hidden mark and its tags."""
    return json.loads(state)[:3] if state else [None, False, []]


def packed(state: list[Any]) -> str:
    return json.dumps(state, ensure_ascii=False, separators=(",", ":"))


def downgrade() -> None:
    op.drop_table("ladderdb_edits")
    with_edits = rows(
        "SELECT dictionary_id, number, word, state_before FROM ladderdb_changed_words "
        """WHERE state_before LIKE '%],["%'"""
    )
    for dictionary, number, word, state in with_edits:
        op.get_bind().execute(
            sa.text(
                "UPDATE ladderdb_changed_words SET state_before = :state "
                "WHERE dictionary_id = :d AND number = :n AND word = :word"
            ),
            {"state": packed(unpacked(state)), "d": dictionary, "n": number, "word": word},
        )
