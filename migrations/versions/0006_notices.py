"""Keep with each dictionary the copyright notices of the lists that it was made from."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("ladderdb_dictionaries", sa.Column("notices", sa.Text))


def downgrade() -> None:
    op.drop_column("ladderdb_dictionaries", "notices")
