"""One line a request on standard error: time, client, method, path, status and duration."""

from __future__ import annotations

import sys
from contextlib import suppress
from datetime import UTC, datetime
from urllib.parse import quote

from ladderdb.web._observing import Answered

# A pipe keeps a write of up to 4,096 bytes whole, so the workers' lines cannot run together.
_LONGEST_FIELD = 1000
_SIGNS_OF_A_URL = "/?&=%+,:;@*[]"


def write(answered: Answered) -> None:
    scope = answered.scope
    time = datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
    address, _port = scope.get("client") or ("", 0)
    target = scope.get("raw_path") or scope["path"].encode(errors="replace")
    if scope["query_string"]:
        target += b"?" + scope["query_string"]
    request = " ".join(map(_field, (address, scope["method"], target)))
    # A full disk or a closed pipe is no reason to refuse the request.
    with suppress(OSError):
        sys.stderr.write(f"{time} {request} {answered.status} {answered.seconds * 1000:.1f}ms\n")


def _field(sent: str | bytes) -> str:
    """What a client sent, percent-encoded, so that it holds no space or control character."""
    text = quote(sent, _SIGNS_OF_A_URL) or "-"
    return text if len(text) <= _LONGEST_FIELD else f"{text[:_LONGEST_FIELD]}..."
