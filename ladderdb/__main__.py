"""Starts the command line. Most of a `solve` is Python starting and stopping, so both count."""

import gc
import sys
from importlib import import_module

from ladderdb._model.on_demand import OnDemand


def start() -> int:
    # Imports and loads make many objects and few cycles, and the usual pace keeps rescanning them.
    gc.set_threshold(100_000)
    _import_dataclasses_alone()
    code: int = import_module("ladderdb._cli.main").main()
    # Everything has been closed and flushed, so the collections on the way out are for nothing.
    gc.freeze()
    return code


def _import_dataclasses_alone() -> None:
    """It imports `inspect`, which is a sixth of a `solve`, and seldom uses it."""
    if "inspect" not in sys.modules:
        sys.modules["inspect"] = OnDemand("inspect")  # type: ignore[assignment]
        try:
            import_module("dataclasses")
        finally:
            del sys.modules["inspect"]


if __name__ == "__main__":
    raise SystemExit(start())
