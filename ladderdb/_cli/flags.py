"""How the shell spells an option that the core names."""

from __future__ import annotations

import shlex

from ladderdb._model.messages import printable

# The flags that are not simply their argument's name.
_FLAGS = {
    "moves": "--move",
    "location": "--db",
    "dictionary": "--dict",
    "cors_origins": "--cors-origin",
}


def flag_for(name: str) -> str:
    return _FLAGS.get(name) or "--" + name.replace("_", "-")


def as_flag(name: str, value: object) -> str:
    """Ready to paste into a command."""
    flag = flag_for(name)
    if value is None or value is True:
        return flag
    if value is False:
        return flag.replace("--", "--no-", 1)
    if isinstance(value, list):
        return " ".join(as_flag(name, each) for each in value)
    text = printable(str(value))
    # The commonest such value is a lone apostrophe, which shlex would make unreadable.
    if "'" in text and not set(text) & set('"$`\\!'):
        return f'{flag} "{text}"'
    return f"{flag} {shlex.quote(text)}"
