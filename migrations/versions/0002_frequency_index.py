"""Index frequencies, so that --top and --cost rarity rank a dictionary without scanning it."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    # Partial, so that a list without frequencies pays nothing for it.
    known = sa.text("frequency IS NOT NULL")
    op.create_index(
        "ix_ladderdb_words_frequency",
        "ladderdb_words",
        ["dictionary_id", "frequency"],
        sqlite_where=known,
        postgresql_where=known,
    )


def downgrade() -> None:
    op.drop_index("ix_ladderdb_words_frequency", "ladderdb_words")
