"""Reading word lists as `load` does, without a database."""

import io
from pathlib import Path

from ladderdb._ingest.wordlists import ReadOptions, read
from ladderdb._model.letters import Letters
from ladderdb._model.messages import as_flag, spelling_options


def read_list(*sources, name=None, letters=None, allow="", **options):
    """Text and bytes stand for a file's content. Messages are worded as in the shell."""
    opened = [_as_file(source, name) for source in sources]
    with spelling_options(as_flag):
        return read(
            opened, ReadOptions(**options), lambda own: own or letters or Letters(allow=allow)
        )


def load(*sources, **options):
    """Each word with its frequency, and the rest of what was read."""
    words = read_list(*sources, **options)
    found = {}
    for length in words.lengths():
        taken, frequencies = words.take(length)
        assert taken == sorted(set(taken))
        assert {len(words.letters.split(words.letters.folded(word))) for word in taken} == {length}
        found.update(zip(taken, frequencies or [None] * len(taken), strict=True))
    return found, words


def bare(words):
    """What `load` finds in a list of these words without frequencies."""
    return dict.fromkeys(words.split())


def _as_file(source, name):
    if not isinstance(source, str | bytes):
        return source
    content = source if isinstance(source, bytes) else source.encode()
    if isinstance(name, Path):
        name.write_bytes(content)
        return name
    stream = io.BytesIO(content)
    stream.name = name
    return stream
