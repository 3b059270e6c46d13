"""A word-ladder index that lives in SQL: load a dictionary once, solve ladders for months.

Open a `Database`, take a `Dictionary` from it, and ask that for ladders. `ladder_length` is the
textbook function, for a list in memory.
"""

from typing import TYPE_CHECKING

__version__ = "1.3.0"

if TYPE_CHECKING:
    from ladderdb._public import *  # noqa: F403
else:
    # On demand, because the command line imports this package and needs only a few of them.

    def __getattr__(name: str) -> object:
        if name == "__all__" or name[0] != "_":
            from ladderdb import _public

            globals().update({it: getattr(_public, it) for it in ("__all__", *_public.__all__)})
        if name not in globals():
            raise AttributeError(f"module 'ladderdb' has no attribute {name!r}")
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*__getattr__("__all__"), *globals()})


del TYPE_CHECKING
