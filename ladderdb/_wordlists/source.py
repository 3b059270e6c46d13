"""From a file or stream to its text, unpacked if need be, refusing what cannot be a word list."""

from __future__ import annotations

import codecs
import hashlib
import io
import re
import shutil
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module
from itertools import chain
from typing import IO, Any

from ladderdb._model.errors import InvalidInputError, LadderDBError
from ladderdb._model.files import unreadable
from ladderdb._model.messages import option, printable, quoted
from ladderdb._model.progress import Progress
from ladderdb._wordlists import limits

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


# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
_BOMS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}
_NOT_FOR_FILES = ("idna", "punycode", "undefined", "unicode-escape", "raw-unicode-escape")
# Like "surrogateescape", but for UTF-16 too. Bad bytes stay in the text, to show their line.
ESCAPE = "ladderdb-escape"


def _escape(error: Any) -> tuple[str, int]:
    return "".join(chr(0xDC80 | byte) for byte in error.object[error.start : error.end]), error.end


codecs.register_error(ESCAPE, _escape)


def checked_encoding(encoding: str | None) -> str | None:
    """Python's name for the text encoding that a user asked for."""
    if encoding is None:
        return None
    with suppress(LookupError, ValueError):
        name = codecs.lookup(str(encoding)).name
        if name not in _NOT_FOR_FILES and "a".encode(name):
            return name
    raise InvalidInputError(
        f"Unknown {option('encoding')} {quoted(encoding)}. "
        "Use a name such as utf-8, latin-1 or cp1251."
    )


def encoding_of(head: bytes, declared: str | None = None) -> str:
    """That of a byte order mark, else the declared one, else UTF-8."""
    for mark, encoding in _BOMS.items():
        if head.startswith(mark):
            return encoding
    if declared in ("utf-16", "utf-32"):
        # Line breaks and ASCII letters have their zero bytes first in big-endian order.
        return declared + ("-be" if head[::2].count(0) > head[1::2].count(0) else "-le")
    return declared or "utf-8"


def refuse_binary(head: bytes, name: str, encoding: str) -> None:
    start = head[:4096]
    controls = len(re.findall(rb"[\x00-\x08\x0e-\x19]", start))
    # A stray control character spoils only its own line.
    if controls > 2 + len(start) // 25 and not encoding.startswith(("utf-16", "utf-32")):
        raise InvalidInputError(
            f"{name} is a binary file, not a word list: export the words as text. If it is "
            f"UTF-16 without a byte order mark, give {option('encoding', 'utf-16')}."
        )


def not_decodable(name: str, encoding: str, where: str) -> InvalidInputError:
    return InvalidInputError(
        f"{name} is not {encoding.upper()}: {where}. It may be damaged, or not be text at all. If "
        f"it is text, save it as UTF-8 or name its encoding with {option('encoding')}: older "
        "Windows files are often cp1252 (Western), cp1250 (Central European) or cp1251 (Cyrillic)."
    )


class Text:
    """Text with one kind of line break, whose start can be looked at first.

    `encoding` is the one that it was decoded from, or None if it came as text.
    """

    def __init__(self, pieces: Iterator[str], name: str, encoding: str | None = None) -> None:
        self.name = name
        self.encoding = encoding
        self._rest = pieces
        self.head = ""
        self.complete = False
        while len(self.head) < limits.BLOCK and not self.complete:
            piece = next(self._rest, None)
            self.complete = piece is None
            self.head += piece or ""
        self.head = self.head.lstrip("\ufeff")
        if self.complete:
            self.head = self.head.removesuffix("\x1a")  # how DOS ended a file

    def refuse_bad_bytes(self, piece: str, first_line: int = 1) -> None:
        if self.encoding is None:
            return
        try:
            piece.encode()
        except UnicodeEncodeError as error:
            above = piece.count("\n", 0, error.start)
            line = piece.split("\n", above + 1)[above].encode(errors="replace").decode()
            where = f"line {first_line + above} reads {quoted(line, 30)}"
            raise not_decodable(self.name, self.encoding, where) from None

    def pieces(self, *, bad_bytes_too: bool = False) -> Iterator[str]:
        """All the text, cut anywhere."""
        line = 1
        for piece in chain([self.head], self._rest):
            if not bad_bytes_too:
                self.refuse_bad_bytes(piece, line)
                line += piece.count("\n")
            yield piece

    def blocks(
        self, breaks: str = "\n", *, bad_bytes_too: bool = False
    ) -> Iterator[tuple[int, str]]:
        """All the text, cut at any of `breaks`, each block with the number of its first line."""
        line, carried = 1, ""
        for piece in self.pieces(bad_bytes_too=bad_bytes_too):
            first = min((at for at in map(piece.find, breaks) if at >= 0), default=len(piece))
            if len(carried) + first > limits.MAX_LINE:
                raise InvalidInputError(
                    f"{self.name} has over {limits.MAX_LINE:,} characters on line {line}. Put each "
                    f"word on a line. Only {option('format', 'words')} and "
                    f"{option('format', 'json')} read longer ones, with no word that long."
                )
            # Cut inside a line only when need be: half a comment would pass for words.
            last = piece.rfind("\n") if "\n" in piece else max(map(piece.rfind, breaks))
            if last < 0:
                carried += piece
                continue
            block, carried = carried + piece[:last], piece[last + 1 :]
            yield line, block
            line += block.count("\n") + (piece[last] == "\n")
        if carried:
            yield line, carried

    def lines(self) -> Iterator[str]:
        return chain.from_iterable(block.split("\n") for _, block in self.blocks())
