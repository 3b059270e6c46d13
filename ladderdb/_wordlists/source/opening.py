"""From a file or stream to its text, unpacked if need be, refusing what cannot be a word list."""

from __future__ import annotations

import hashlib
import io
import re
import shutil
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from importlib import import_module
from typing import IO

from ladderdb._model.errors import InvalidInputError, LadderDBError
from ladderdb._model.files import unreadable
from ladderdb._model.messages import printable
from ladderdb._model.progress import Progress
from ladderdb._wordlists import limits
from ladderdb._wordlists.source.decoding import ESCAPE

# Each packing's first bytes, and the module that opens it. "BZh" alone could start a word.
_PACKINGS = {
    "gzip": (rb"\x1f\x8b", "gzip"),
    "bzip2": (rb"BZh.(?:1AY&SY|\x17rE8P\x90)", "bz2"),
    "xz": (rb"\xfd7zXZ\0", "lzma"),
    "zip": (rb"PK(?:\x03\x04|\x05\x06)", "zipfile"),
}
_SPREADSHEET = "is a spreadsheet or office document. Save it as CSV UTF-8 or text, and load that."
_ARCHIVE = "is an archive of a kind that cannot be read. Unpack it and load the list inside."
_REFUSED = {
    rb"SQLite format 3\0": "is a SQLite database, not a word list. Name a file of words.",
    rb"%PDF-": "is a PDF. Export its text (pdftotext does that) and load the result.",
    rb"\xd0\xcf\x11\xe0\xa1\xb1": _SPREADSHEET,
    rb"\{\\rtf": "is rich text (RTF). Save it as plain text and load that.",
    rb"7z\xbc\xaf\x27\x1c|Rar!\x1a\x07|\x28\xb5\x2f\xfd|(?s:.{256})\0ustar[\0 ]": _ARCHIVE,
    **{magic: _ARCHIVE for magic, _ in _PACKINGS.values()},
}
_OFFICE_MEMBERS = {"[Content_Types].xml", "mimetype", "Index/Document.iwa"}
# Folders, and what macOS adds to a zip.
_NOT_A_LIST = re.compile(r"/$|^__MACOSX/|\.DS_Store$")


class _Counted(io.RawIOBase):
    """A stream that is counted, digested and held to the size limit. Closing it closes no other."""

    def __init__(self, stream: IO[bytes], name: str) -> None:
        self.count = 0
        self.digest = hashlib.sha256()
        self._ended = False
        self._stream = stream
        self._name = name

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        # A pipe may give less than was asked for, and `peek` asks only once.
        filled = 0
        while filled < len(buffer) and not self._ended:
            data = self._stream.read(len(buffer) - filled) or b""
            self._ended = not data
            buffer[filled : filled + len(data)] = data
            filled += len(data)
        self.count += filled
        _refuse_oversized(self.count, self._name)
        self.digest.update(buffer[:filled])
        return filled


class Content:
    """What a stream of bytes holds. `head` is its first block, once unpacked."""

    def __init__(self, file: IO[bytes], name: str, stack: ExitStack) -> None:
        self.packing: str | None = None
        self._name = name
        self._file = self._unpacked = _Counted(file, name)
        self._stream = io.BufferedReader(self._file, limits.BLOCK)
        with self._explained():
            for packing, (magic, module) in _PACKINGS.items():
                if re.match(magic, self._stream.peek()):
                    self.packing = packing
                    if packing == "zip":
                        unpacked = _only_member(self._stream, name, stack)
                    else:
                        unpacked = stack.enter_context(import_module(module).open(self._stream))
                    self._unpacked = _Counted(unpacked, name)
                    self._stream = io.BufferedReader(self._unpacked, limits.BLOCK)
                    break
            self.head = self._stream.peek()
        for magic, complaint in _REFUSED.items():
            if re.match(magic, self.head):
                raise InvalidInputError(f"{name} {complaint}")

    def decoded(self, encoding: str, progress: Progress, size: int | None) -> Iterator[str]:
        """The text, a block at a time. `size` is the file's, if that is known."""
        text = io.TextIOWrapper(self._stream, encoding, ESCAPE)
        while True:
            with self._explained():
                piece = text.read(limits.BLOCK)
            if not piece:
                return
            self._refuse_bomb()
            progress(f"Reading {self._name}", self._file.count, size)
            yield piece

    def sha256(self) -> str:
        """Of the whole file, even where an unpacker stopped short of its end."""
        with self._explained():
            while self._file.read(limits.BLOCK):
                pass
        return self._file.digest.hexdigest()

    def _refuse_bomb(self) -> None:
        most = max(limits.ANY_RATIO_BELOW, self._file.count * limits.MAX_PACKING_RATIO)
        if self._unpacked.count > most:
            raise InvalidInputError(
                f"{self._name} unpacks to over {limits.MAX_PACKING_RATIO} times its size, which no "
                "word list does. If you trust it, unpack it first."
            )

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (LadderDBError, MemoryError):
            raise
        # Between them the unpackers raise a dozen unrelated types for damaged input.
        except Exception as error:
            if not self.packing or getattr(error, "errno", None):
                raise unreadable(self._name, error) from None
            raise InvalidInputError(
                f"{self._name} is a damaged or incomplete {self.packing} file "
                f"({printable(str(error)[:100])}). Download or pack it again."
            ) from None


def already_decoded(stream: IO[str], name: str, digest: Callable[[bytes], None]) -> Iterator[str]:
    """As `Content.decoded`, for a stream of text."""
    breaks = io.IncrementalNewlineDecoder(None, translate=True)
    size = 0
    try:
        while piece := stream.read(limits.BLOCK):
            size += len(piece)
            _refuse_oversized(size, name)
            digest(piece.encode(errors="surrogatepass"))
            yield breaks.decode(piece)
    except (OSError, UnicodeError) as error:
        raise unreadable(name, error) from None
    yield breaks.decode("", final=True)


def _refuse_oversized(size: int, name: str) -> None:
    if size > limits.MAX_BYTES:
        raise InvalidInputError(
            f"{name} holds more than {limits.MAX_BYTES:,} bytes, the limit for one list. "
            "Split it into parts."
        )


def _only_member(packed: IO[bytes], name: str, stack: ExitStack) -> IO[bytes]:
    # A zip's index is at its end, and a pipe cannot seek.
    copy = stack.enter_context(tempfile.SpooledTemporaryFile(16 * 2**20))  # noqa: SIM115
    shutil.copyfileobj(packed, copy)
    archive = stack.enter_context(zipfile.ZipFile(copy))
    if _OFFICE_MEMBERS.intersection(archive.namelist()):
        raise InvalidInputError(f"{name} {_SPREADSHEET}")
    members = [it for it in archive.infolist() if not _NOT_A_LIST.search(it.filename)]
    if len(members) != 1:
        raise InvalidInputError(
            f"{name} is a zip of {len(members)} files, not of one. Unpack it and name the lists."
        )
    if members[0].flag_bits & 1:
        raise InvalidInputError(f"{name} is protected by a password. Unpack it first.")
    # zipfile puts no bound on what one read of the other methods unpacks.
    if members[0].compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InvalidInputError(f"{name} {_ARCHIVE}")
    return stack.enter_context(archive.open(members[0]))
