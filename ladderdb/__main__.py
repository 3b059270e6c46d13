"""Starts the command line, with the garbage collector tuned for a short-lived process."""

import gc


def start() -> int:
    # Imports and loads make many objects and few cycles, and the usual pace keeps rescanning them.
    gc.set_threshold(100_000)
    from ladderdb._cli.main import main

    code = main()
    # Everything is closed and flushed, so skip the garbage collections that Python makes at exit.
    gc.freeze()
    return code


if __name__ == "__main__":
    raise SystemExit(start())
