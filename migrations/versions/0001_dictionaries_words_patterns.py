"""Create the dictionaries, their words, wildcard patterns, lengths and hidden marks."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

ORDERED = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def create_by_length(name: str, key: list[str], *rest: sa.schema.SchemaItem) -> None:
    op.create_table(
        name,
        sa.Column("dictionary_id", sa.Integer, nullable=False),
        sa.Column("length", sa.Integer, nullable=False),
        *(sa.Column(column, ORDERED, nullable=False) for column in key),
        *rest,
        sa.PrimaryKeyConstraint("dictionary_id", "length", *key, name=f"pk_{name}"),
        sqlite_with_rowid=False,
    )


def owned(name: str) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint(
        ["dictionary_id"],
        ["ladderdb_dictionaries.id"],
        name=f"fk_{name}_dictionary_id",
        ondelete="CASCADE",
    )


def upgrade() -> None:
    op.create_table(
        "ladderdb_dictionaries",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("name", ORDERED, nullable=False),
        sa.Column("revision", sa.Text, nullable=False),
        sa.Column("keep_case", sa.Boolean, nullable=False),
        sa.Column("locale", sa.Text),
        sa.Column("allow", sa.Text, nullable=False),
        sa.Column("letters", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_ladderdb_dictionaries"),
        sa.UniqueConstraint("name", name="uq_ladderdb_dictionaries_name"),
    )
    create_by_length(
        "ladderdb_lengths",
        [],
        sa.Column("words", sa.Integer, nullable=False),
        sa.Column("alphabet", sa.Text, nullable=False),
        sa.Column("last_component", sa.Integer, nullable=False),
        sa.Column("edges", sa.BigInteger),
        sa.Column("components", sa.Integer),
        sa.Column("isolated", sa.Integer),
        sa.Column("largest_component", sa.Integer),
        owned("ladderdb_lengths"),
    )
    create_by_length("ladderdb_hidden", ["word"], owned("ladderdb_hidden"))
    create_by_length(
        "ladderdb_words",
        ["word"],
        sa.Column("frequency", sa.Double),
        sa.Column("component", sa.Integer, nullable=False),
        sa.Column("neighbors", sa.Text),
        sa.Column("patterns", sa.Text),
    )
    create_by_length(
        "ladderdb_patterns", ["pattern"], sa.Column("members", sa.Text, nullable=False)
    )


def downgrade() -> None:
    for table in ("patterns", "words", "hidden", "lengths", "dictionaries"):
        op.drop_table(f"ladderdb_{table}")
