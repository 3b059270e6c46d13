"""Runs Alembic, on our connection and inside our transaction."""

from __future__ import annotations

import threading
from pathlib import Path

from alembic import command
from alembic.config import Config
from sqlalchemy import Connection

# Alembic keeps its context in module globals.
_one_at_a_time = threading.Lock()


def scripts() -> Path:
    """The migrations lie inside an installed package, and beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    installed = package / "_migrations"
    return installed if installed.is_dir() else package.parent / "migrations"


def run_alembic(connection: Connection, target: str) -> None:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(scripts()).replace("%", "%%"))
    with _one_at_a_time:
        command.upgrade(config, target)
