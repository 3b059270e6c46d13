"""Pieces of messages: users' text made safe to show, and options as their reader would write them.

The core names an option, and the front end that is running decides its spelling:

    option("max_steps")          max_steps         --max-steps      max_steps
    option("unlisted", "both")   unlisted='both'   --unlisted both  unlisted=both

Those are for Python, the command line and HTTP. An option's name is that of its Python argument.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

# Spells an option's name and, unless that is `None`, its value.
Spelling = Callable[[str, object], str]


def in_python(name: str, value: object) -> str:
    return name if value is None else f"{name}={value!r}"


# The flags that are not simply their argument's name.
_FLAGS = {
    "moves": "--move",
    "location": "--db",
    "dictionary": "--dict",
    "cors_origins": "--cors-origin",
    "allow_hosts": "--allow-host",
}


def flag_for(name: str) -> str:
    return _FLAGS.get(name) or "--" + name.replace("_", "-")


def as_flag(name: str, value: object) -> str:
    """An option and its value, as flags that can be pasted into a command."""
    import shlex

    flag = flag_for(name)
    if value is None or value is True:
        return flag
    if value is False:
        return flag.replace("--", "--no-", 1)
    if isinstance(value, list):
        return " ".join(as_flag(name, each) for each in value)
    text = printable(str(value))
    is_bare = shlex.quote(text) == text and name != "allow"
    # Double quotes keep the commonest such value, a lone apostrophe, readable. Windows takes them.
    if is_bare or not set(text).isdisjoint('"$`\\!'):
        return f"{flag} {shlex.quote(text)}"
    return f'{flag} "{text}"'


_spelling: ContextVar[Spelling] = ContextVar("spelling", default=in_python)


def option(name: str, value: object = None) -> str:
    """An option as the reader would write it. A list is an option given several values."""
    return _spelling.get()(name, value)


@contextmanager
def spelling_options(spelling: Spelling) -> Iterator[None]:
    """Make `option` use a front end's spelling, inside this block and in this thread only."""
    token = _spelling.set(spelling)
    try:
        yield
    finally:
        _spelling.reset(token)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun if number == 1 else noun + 's'}"


def first_few(parts: Sequence[str], most: int, between: str = ", ") -> str:
    """The first `most` of `parts` as a list in a sentence, and how many more there are."""
    more = len(parts) - most
    return between.join(parts[:most]) + (f" and {more:,} more" if more > 0 else "")


def printable(text: str) -> str:
    """Spell out whatever in `text` a terminal would obey or hide instead of showing."""
    if text.isprintable():
        return text
    # Joiners are part of Persian and Indic spelling.
    return "".join(c if c.isprintable() or c in "\u200c\u200d" else ascii(c)[1:-1] for c in text)


def quoted(text: object, limit: int = 60) -> str:
    """Show a user's text inside a message: quoted, printable and short."""
    # Redact before shortening, or a password could lose the @ that marks it as one.
    shown = redacted(str(text)[:2000])
    mark = '"' if "'" in shown[:limit] and '"' not in shown[:limit] else "'"
    return f"{mark}{printable(shown[:limit])}{'...' if len(shown) > limit else ''}{mark}"


def redacted(text: str) -> str:
    """Blank out whatever looks like a password in a URL or a connection string."""
    if "@" in text:
        text = re.sub(r"(:/+[^\s:/]*:)(?!\d+/[^\s@]*\?\w+=)\S*@", r"\1***@", text)
        # A password with spaces runs to the line's last @. A port number must not be taken for one.
        text = re.sub(r"(:/+[^\s:/\[]*:)(?!\*{3}@|\d+[/?,]).*@", r"\1***@", text)
        # Where Windows has taken the URL for a path, its slashes are backslashes.
        text = re.sub(r"(\w\w:\\+[^\s:\\]*:).*@", r"\1***@", text)
    if "=" in text:
        text = re.sub(r"(?i)(password ?= ?)(?:'[^']*'|(?:[^\s&]|&(?!\w+=))+)", r"\1***", text)
    return text
