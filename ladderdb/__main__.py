"""Starts the command line. Most of a `solve` is Python starting and stopping, so both count."""

import gc


def start() -> int:
    # Imports and loads make many objects and few cycles, and the usual pace keeps rescanning them.
    gc.set_threshold(100_000)
    from ladderdb._cli.main import main

    code = main()
    # Everything has been closed and flushed, so the collections on the way out are for nothing.
    gc.freeze()
    return code


if __name__ == "__main__":
    raise SystemExit(start())
