"""Add folding, a dictionary's language, and tags. No word's row is rewritten."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

ORDERED = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.add_column("ladderdb_dictionaries", sa.Column("fold", sa.Text))
    op.add_column("ladderdb_dictionaries", sa.Column("language", sa.Text))
    op.add_column("ladderdb_words", sa.Column("spellings", sa.Text))
    op.create_table(
        "ladderdb_tags",
        sa.Column("dictionary_id", sa.Integer, nullable=False),
        sa.Column("tag", ORDERED, nullable=False),
        sa.Column("length", sa.Integer, nullable=False),
        sa.Column("word", ORDERED, nullable=False),
        sa.PrimaryKeyConstraint("dictionary_id", "tag", "length", "word", name="pk_ladderdb_tags"),
        sqlite_with_rowid=False,
    )


def downgrade() -> None:
    op.drop_table("ladderdb_tags")
    op.drop_column("ladderdb_words", "spellings")
    op.drop_column("ladderdb_dictionaries", "language")
    op.drop_column("ladderdb_dictionaries", "fold")
