"""From a file or stream to its unpacked bytes, refusing what cannot be a word list."""

from __future__ import annotations

import io
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain
from typing import IO, Any, Protocol, cast

from ladderdb._model.errors import InvalidInputError
from ladderdb._model.files import unreadable
from ladderdb._model.messages import printable
from ladderdb._wordlists import limits

_SPREADSHEET = "is a spreadsheet or office document. Save it as CSV UTF-8 or text, and load that."
_ARCHIVE = "is an archive of a kind that cannot be read. Unpack it and load the list inside."
_REFUSED = {
    b"SQLite format 3\0": "is a SQLite database, not a word list. Name a file of words.",
    b"%PDF-": "is a PDF. Export its text (pdftotext does that) and load the result.",
    b"\xd0\xcf\x11\xe0\xa1\xb1": _SPREADSHEET,
    b"{\\rtf": "is rich text (RTF). Save it as plain text and load that.",
    b"7z\xbc\xaf\x27\x1c": _ARCHIVE,
    b"Rar!\x1a\x07": _ARCHIVE,
    b"\x28\xb5\x2f\xfd": _ARCHIVE,
}
_OFFICE_MEMBERS = {"[Content_Types].xml", "mimetype", "Index/Document.iwa"}


class Readable(Protocol):
    def read(self, size: int, /) -> bytes | None: ...


class Counted(io.RawIOBase):
    """A stream that counts what it gives, and can show its start first, even from a pipe."""

    def __init__(self, stream: Readable, name: str) -> None:
        self.count = 0
        self._stream = stream
        self._name = name
        self.head = b""
        while len(self.head) < 512 and (more := self._fetch(512)):
            self.head += more
        self._unread = self.head

    def _fetch(self, size: int) -> bytes:
        try:
            data = self._stream.read(size) or b""
        except OSError as error:
            if error.errno is None:  # an unpacker's complaint, not the system's
                raise
            raise unreadable(self._name, error) from None
        self.count += len(data)
        if self.count > limits.MAX_BYTES:
            raise too_large(self._name)
        return data

    def readable(self) -> bool:
        return True

    def read(self, size: int = -1, /) -> bytes:
        size = limits.BLOCK if size < 0 else size
        data, self._unread = self._unread[:size], self._unread[size:]
        return data + self._fetch(size - len(data)) if len(data) < size else data

    def blocks(self) -> Iterator[bytes]:
        return iter(self.read, b"")


def too_large(name: str) -> InvalidInputError:
    return InvalidInputError(
        f"{name} holds more than {limits.MAX_BYTES:,} bytes, the limit for one list. "
        "Split it into parts."
    )


def text_pieces(stream: IO[Any], name: str) -> Iterator[str] | None:
    """The text of a stream that does its own decoding, or None for a stream of bytes."""
    try:
        binary = not isinstance(stream.read(0), str)
    except (OSError, ValueError) as error:  # closed, or open for writing
        raise unreadable(name, error) from None
    return None if binary else _read_text(stream, name)


def _read_text(stream: IO[str], name: str) -> Iterator[str]:
    size = 0
    try:
        while size <= limits.MAX_BYTES and (piece := stream.read(limits.BLOCK)):
            size += len(piece)
            yield piece
    except (OSError, UnicodeError) as error:
        raise unreadable(name, error) from None
    if size > limits.MAX_BYTES:
        raise too_large(name)


def unpacked(packed: Counted, name: str) -> tuple[Iterator[bytes], str | None]:
    """The content of a stream in blocks, and the name of its packing if it has one."""
    packing = _packing(packed.head)
    blocks = _unpack(packed, packing, name) if packing else packed.blocks()
    head = next(blocks, b"")
    for magic, complaint in _REFUSED.items():
        if head.startswith(magic):
            raise InvalidInputError(f"{name} {complaint}")
    if _packing(head) or (head[257:263] in (b"ustar\0", b"ustar ") and b"\0" in head[:257]):
        raise InvalidInputError(f"{name} {_ARCHIVE}")
    return chain([head], blocks), packing


def _packing(head: bytes) -> str | None:
    if head.startswith(b"\x1f\x8b"):
        return "gzip"
    # "BZh" alone could start a word.
    if head.startswith(b"BZh") and head[4:10] in (b"1AY&SY", b"\x17rE8P\x90"):
        return "bzip2"
    if head.startswith(b"\xfd7zXZ\0"):
        return "xz"
    return "zip" if head.startswith((b"PK\3\4", b"PK\5\6")) else None


def _unpack(packed: Counted, packing: str, name: str) -> Iterator[bytes]:
    try:
        with ExitStack() as stack:
            content = Counted(_unpacker(packed, packing, name, stack), name)
            for block in content.blocks():
                _refuse_bomb(content.count, packed.count, name)
                yield block
    except (InvalidInputError, MemoryError):
        raise
    # Between them the unpackers raise a dozen unrelated types for damaged input.
    except Exception as error:
        raise InvalidInputError(
            f"{name} is a damaged or incomplete {packing} file ({printable(str(error)[:100])}). "
            "Download or pack it again."
        ) from None


def _refuse_bomb(size: int, packed_size: int, name: str) -> None:
    if size > max(limits.ANY_RATIO_BELOW, packed_size * limits.MAX_PACKING_RATIO):
        raise InvalidInputError(
            f"{name} unpacks to over {limits.MAX_PACKING_RATIO} times its size, which no word "
            "list does. If you trust it, unpack it first."
        )


def _unpacker(packed: Counted, packing: str, name: str, stack: ExitStack) -> Readable:
    if packing == "gzip":
        import gzip

        return stack.enter_context(gzip.open(packed))
    if packing == "bzip2":
        import bz2

        return stack.enter_context(bz2.open(packed))
    if packing == "xz":
        import lzma

        return stack.enter_context(lzma.open(cast("IO[bytes]", packed)))
    return _only_member(packed, name, stack)


def _only_member(packed: Counted, name: str, stack: ExitStack) -> Readable:
    import tempfile
    import zipfile

    # A zip's index is at its end, and a pipe cannot seek.
    copy = stack.enter_context(tempfile.SpooledTemporaryFile(16 * 2**20))  # noqa: SIM115
    for block in packed.blocks():
        copy.write(block)
    archive = stack.enter_context(zipfile.ZipFile(copy))
    if _OFFICE_MEMBERS.intersection(archive.namelist()):
        raise InvalidInputError(f"{name} {_SPREADSHEET}")
    members = [
        member
        for member in archive.infolist()
        if not member.is_dir()
        and not member.filename.startswith("__MACOSX/")
        and not member.filename.endswith(".DS_Store")
    ]
    if len(members) != 1:
        raise InvalidInputError(
            f"{name} is a zip of {len(members)} files, not of one. Unpack it and name the lists."
        )
    member = members[0]
    if member.flag_bits & 1:
        raise InvalidInputError(f"{name} is protected by a password. Unpack it first.")
    # zipfile puts no bound on what one read of the other methods unpacks.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InvalidInputError(f"{name} {_ARCHIVE}")
    if member.file_size > limits.MAX_BYTES:
        raise too_large(name)
    _refuse_bomb(member.file_size, member.compress_size, name)
    return stack.enter_context(archive.open(member))
