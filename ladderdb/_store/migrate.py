"""Runs Alembic, on our connection and inside our transaction."""

from __future__ import annotations

import threading
from pathlib import Path

from alembic import command
from alembic.config import Config

from ladderdb._model.reports import Migration
from ladderdb._store.store import HEAD, Store, driver_of

# Alembic keeps its context in module globals.
_one_at_a_time = threading.Lock()


def scripts() -> Path:
    """The migrations lie inside an installed package, and beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    installed = package / "_migrations"
    return installed if installed.is_dir() else package.parent / "migrations"


def upgrade(store: Store, target: str = HEAD) -> Migration:
    """Create or upgrade the schema, all or nothing."""
    with store.write(migrating=True) as connection:
        # Another process may have done the work while this one waited for the lock.
        was = store.backend.revision(driver_of(connection))
        if was != target:
            if was is not None:
                store.notify(f"Upgrading {store.backend.label} from schema {was} to {target}.")
            config = Config(attributes={"connection": connection})
            config.set_main_option("script_location", str(scripts()).replace("%", "%%"))
            with _one_at_a_time:
                command.upgrade(config, target)
    return Migration(was=was, now=target)
