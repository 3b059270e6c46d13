"""The Alembic plugin that keeps an application's `--autogenerate` away from our tables and views.

Alembic finds it by the entry point in pyproject.toml, and calls `setup` while it is still being
imported itself.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from alembic.util import DispatchPriority, PriorityDispatchResult

from ladderdb._store.backend import TABLES, VERSION_TABLE, VIEWS

if TYPE_CHECKING:
    from alembic.autogenerate.api import AutogenContext
    from alembic.operations.ops import UpgradeOps
    from alembic.runtime.plugins import Plugin


def setup(plugin: Plugin) -> None:
    plugin.add_autogenerate_comparator(_leave_ours_alone, "schema", priority=DispatchPriority.LAST)


def _leave_ours_alone(
    context: AutogenContext, operations: UpgradeOps, schemas: object
) -> PriorityDispatchResult:
    if context.migration_context.version_table != VERSION_TABLE:
        ours = {*TABLES, *VIEWS}
        operations.ops[:] = [
            it for it in operations.ops if getattr(it, "table_name", None) not in ours
        ]
    return PriorityDispatchResult.CONTINUE
