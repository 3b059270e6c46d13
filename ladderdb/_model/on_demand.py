"""Importing a heavy module only when it is first used.

Most of a `solve` from the shell is Python starting. SQLAlchemy and NumPy each take several times
as long to import as all the rest, and defining a dataclass as long as finding a ladder. Write:

    if TYPE_CHECKING:
        from ladderdb._model import results
    else:
        results = OnDemand("ladderdb._model.results")
"""

from __future__ import annotations

from importlib import import_module
from typing import Any


class OnDemand:
    """Stands for a module. Unlike `importlib.util.LazyLoader`, threads may share one."""

    # What the import system asks of whatever it finds in `sys.modules`.
    __spec__ = None

    def __init__(self, module: str) -> None:
        self._module = module

    def __getattr__(self, name: str) -> Any:
        value = getattr(import_module(self._module), name)
        setattr(self, name, value)
        return value
