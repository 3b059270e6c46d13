"""Add the history of changes. It starts empty, and no word's row is rewritten."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

ORDERED = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.add_column(
        "ladderdb_dictionaries",
        sa.Column("last_change", sa.Integer, nullable=False, server_default="0"),
    )
    op.create_table(
        "ladderdb_changes",
        sa.Column("dictionary_id", sa.Integer, nullable=False),
        sa.Column("number", sa.Integer, nullable=False),
        sa.Column("made_at", sa.Text, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("made_by", sa.Text, nullable=False),
        sa.Column("message", sa.Text),
        sa.Column("sources", sa.Text, nullable=False),
        sa.Column("added", sa.Integer, nullable=False),
        sa.Column("removed", sa.Integer, nullable=False),
        sa.Column("updated", sa.Integer, nullable=False),
        sa.Column("undid", sa.Integer),
        sa.Column("undone", sa.Boolean, nullable=False),
        sa.Column("from_empty", sa.Boolean, nullable=False),
        sa.Column("settings_before", sa.Text),
        sa.PrimaryKeyConstraint("dictionary_id", "number", name="pk_ladderdb_changes"),
    )
    op.create_table(
        "ladderdb_changed_words",
        sa.Column("dictionary_id", sa.Integer, nullable=False),
        sa.Column("number", sa.Integer, nullable=False),
        sa.Column("word", ORDERED, nullable=False),
        sa.Column("state_before", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint(
            "dictionary_id", "number", "word", name="pk_ladderdb_changed_words"
        ),
        sqlite_with_rowid=False,
    )


def downgrade() -> None:
    op.drop_table("ladderdb_changed_words")
    op.drop_table("ladderdb_changes")
    op.drop_column("ladderdb_dictionaries", "last_change")
