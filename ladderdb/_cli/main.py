"""Runs one command, and turns what happens into an exit code."""

from __future__ import annotations

import errno
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress

from ladderdb._cli import short_cut, terminal
from ladderdb._model.errors import LadderDBError, StorageError
from ladderdb._model.messages import as_flag, redacted, spelling_options

OUR_BUG, INTERRUPTED, CLOSED_PIPE = 70, 130, 141


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    # Nothing here multiplies matrices, and NumPy starts faster without a pool of threads.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        # A stream that the caller has closed is None.
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = None if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    try:
        with spelling_options(as_flag):
            code = _run(arguments)
        sys.stdout.flush()
    except KeyboardInterrupt:
        terminal.note("Interrupted.")
        return INTERRUPTED
    except OSError as error:
        _discard_output()
        if _is_closed_pipe(error):
            return CLOSED_PIPE
        terminal.fail(StorageError(f"{error}. Check the disk and its free space."), as_json=False)
        return terminal.EXIT_CODES["storage"]
    except Exception:
        import traceback

        sys.stderr.write(redacted(traceback.format_exc()))
        bug = LadderDBError("This is a bug in ladderdb. Please report it.", code="internal")
        terminal.fail(bug, as_json=_wants_json(arguments))
        return OUR_BUG
    return code


def _run(arguments: list[str]) -> int:
    try:
        if run := short_cut.recognized(arguments):
            return run()
        from ladderdb._cli import app

        return app.run(arguments)
    except LadderDBError as error:
        terminal.fail(error, as_json=_wants_json(arguments))
        return terminal.EXIT_CODES[error.code]


def _wants_json(arguments: list[str]) -> bool:
    return "--json" in arguments[: arguments.index("--") if "--" in arguments else None]


def _is_closed_pipe(error: OSError) -> bool:
    """Windows reports one as EINVAL. It says the same of a bad path, but then names the file."""
    is_windows_pipe = sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename
    return is_windows_pipe or isinstance(error, BrokenPipeError)


def _discard_output() -> None:
    """Drop what is still buffered, which Python would try to flush on its way out."""
    with suppress(OSError, ValueError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
