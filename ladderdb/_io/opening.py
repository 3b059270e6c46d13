"""Opening a user's file, with a clear error where that fails."""

from __future__ import annotations

import os
from io import BufferedReader

from ladderdb._model.errors import InvalidInputError, NotFoundError
from ladderdb._model.messages import printable, quoted


def opened(path: str | os.PathLike[str]) -> BufferedReader:
    name = quoted(os.fsdecode(path), 500)
    try:
        return open(path, "rb")
    except (FileNotFoundError, NotADirectoryError):
        cure = "Download it first." if "://" in name else "Check the path."
        raise NotFoundError(f"There is no file {name}. {cure}") from None
    except (OSError, ValueError) as error:
        if os.path.isdir(path):  # which Windows reports as a lack of permission
            raise InvalidInputError(f"{name} is a folder. Name the files in it.") from None
        raise unreadable(name, error, "Check its permissions.") from None


def unreadable(name: str, error: Exception, cure: str = "") -> InvalidInputError:
    cause = getattr(error, "strerror", None) or str(error)
    return InvalidInputError(f"{name} cannot be read: {printable(cause)}. {cure}".rstrip())
