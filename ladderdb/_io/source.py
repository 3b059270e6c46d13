"""From a file or a stream to its text: unpacked, decoded, and held to the limits on size.

Start at `open_text`. An encoding is declared or else UTF-8, and never guessed. Word lists and
tables of every kind are opened here, so this module must not import NumPy.
"""

from __future__ import annotations

import codecs
import hashlib
import io
import os
import re
import shutil
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module
from itertools import chain
from typing import IO, Any

from ladderdb._io import limits
from ladderdb._io.opening import opened, unreadable
from ladderdb._model.errors import AdviceError, InvalidInputError, LadderDBError
from ladderdb._model.messages import option, printable, quoted
from ladderdb._model.progress import Progress, silent

# A line's number, from 1, and its text.
Line = tuple[int, str]

# Each packing's first bytes, and the module that opens it. "BZh" alone could start a word.
_PACKINGS = {
    "gzip": (rb"\x1f\x8b", "gzip"),
    "bzip2": (rb"BZh.(?:1AY&SY|\x17rE8P\x90)", "bz2"),
    "xz": (rb"\xfd7zXZ\0", "lzma"),
    "zip": (rb"PK(?:\x03\x04|\x05\x06)", "zipfile"),
}
_OFFICE = (
    "is an office document of a kind that cannot be read. Save it as text, as CSV UTF-8, or as an "
    ".xlsx or .ods spreadsheet without a password."
)
_ARCHIVE = "is an archive of a kind that cannot be read. Unpack it and name the file inside."
_REFUSED = {
    rb"SQLite format 3\0": "is a SQLite database, not text. Name a text file or a spreadsheet.",
    rb"%PDF-": "is a PDF. Export its text (pdftotext does that) and name the result.",
    rb"\xd0\xcf\x11\xe0\xa1\xb1": _OFFICE,
    rb"\{\\rtf": "is rich text (RTF). Save it as plain text.",
    rb"7z\xbc\xaf\x27\x1c|Rar!\x1a\x07|\x28\xb5\x2f\xfd|(?s:.{256})\0ustar[\0 ]": _ARCHIVE,
    **{magic: _ARCHIVE for magic, _ in _PACKINGS.values()},
}
_OFFICE_MEMBERS = {"[Content_Types].xml", "mimetype", "Index/Document.iwa"}
# Folders, and what macOS adds to a zip.
_NOT_A_LIST = re.compile(r"/$|^__MACOSX/|\.DS_Store$")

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
_ESCAPE = "ladderdb-escape"


def _escape(error: Any) -> tuple[str, int]:
    return "".join(chr(0xDC80 | byte) for byte in error.object[error.start : error.end]), error.end


codecs.register_error(_ESCAPE, _escape)


@contextmanager
def open_text(
    file: str | os.PathLike[str] | IO[Any], name: str = "", progress: Progress = silent
) -> Iterator[Text]:
    """The text of a file, which may be packed or be a workbook. Errors call it `name`."""
    size = None
    if not isinstance(file, str | os.PathLike) and isinstance(file.read(0), str):
        name = name or stream_name(file)
        yield Text(already_decoded(file, name, lambda _: None), name)
        return
    with ExitStack() as stack:
        if isinstance(file, str | os.PathLike):
            name, file = name or printable(os.fsdecode(file)), stack.enter_context(opened(file))
            size = os.fstat(file.fileno()).st_size or None
        text = Content(file, name or stream_name(file), stack).text(None, progress, size)
        text.refuse_bad_bytes(text.head)
        yield text


def stream_name(stream: IO[Any]) -> str:
    """What messages call an open file."""
    name = getattr(stream, "name", None)
    if name in ("<stdin>", 0) or stream in (sys.stdin, getattr(sys.stdin, "buffer", None)):
        return "standard input"
    return printable(name) if isinstance(name, str) else "the stream given"


def arriving_lines(
    stream: io.BufferedReader, name: str, note: Callable[[str], None]
) -> Iterator[tuple[int, list[Line]]]:
    """Yield lines from a pipe or file as they arrive, in lists, each with its size in bytes.

    A bad byte becomes a character that no word holds, and spoils only its own line.
    """
    if any(re.match(magic, stream.peek()) for magic in _REFUSED):
        # A compressed file or a workbook does not arrive line by line, so it is read as any file.
        with open_text(stream, name) as text:
            for said in text.notes:
                note(said)
            for first, block in text.blocks(bad_bytes_too=True):
                yield 0, list(enumerate(block.split("\n"), first))
        return
    # Not io.TextIOWrapper, which cannot tell whether reading one more line would wait, and does
    # wait after a carriage return.
    decode = codecs.getincrementaldecoder(encoding_of(stream.peek()))(_ESCAPE).decode
    rest, count, after_return, data = "", 0, False, b"."
    while data:
        data = stream.read1(limits.BLOCK)
        piece = decode(data) if data else decode(b"", final=True) + "\n"
        whole = rest + (piece.removeprefix("\n") if after_return else piece)
        after_return = piece.endswith("\r")
        *lines, rest = whole.replace("\r\n", "\n").replace("\r", "\n").split("\n")
        rest = rest[: limits.MAX_LINE]
        yield len(data), [(at, line.lstrip("\ufeff")) for at, line in enumerate(lines, count + 1)]
        count += len(lines)


class Text:
    """Text with one kind of line break, read a block at a time. `head` is its start.

    `encoding` is the one that it was decoded from, or None if it came as text. `is_sheet` says
    that it is a workbook's sheet, as CSV, and `notes` are for the user. If it `is_word_list`,
    an error may advise the options of `load`.
    """

    def __init__(self, pieces: Iterator[str], name: str, encoding: str | None = None) -> None:
        self.name = name
        self.encoding = encoding
        self.is_sheet = self.is_word_list = False
        self.notes: list[str] = []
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
            problem = (
                f"{self.name} is not {self.encoding.upper()}: line {first_line + above} reads "
                f"{quoted(line, 30)}. It may be damaged, or not be text at all. If it is text, "
                "save it as UTF-8"
            )
            if not self.is_word_list:
                raise InvalidInputError(f"{problem}.") from None
            raise AdviceError(
                f"{problem} or name its encoding with {option('encoding')}: older Windows files "
                "are often cp1252 (Western), cp1250 (Central European) or cp1251 (Cyrillic).",
                "encoding",
            ) from None

    def pieces(self, *, bad_bytes_too: bool = False) -> Iterator[str]:
        """All the text, cut anywhere."""
        line = 1
        for piece in chain([self.head], self._rest):
            if not bad_bytes_too:
                self.refuse_bad_bytes(piece, line)
                line += piece.count("\n")
            yield piece

    def blocks(
        self, breaks: str = "\n", *, bad_bytes_too: bool = False, longest: int = limits.MAX_LINE
    ) -> Iterator[Line]:
        """All the text, cut at any of `breaks`, each block with the number of its first line."""
        line, carried = 1, ""
        for piece in self.pieces(bad_bytes_too=bad_bytes_too):
            first = min((at for at in map(piece.find, breaks) if at >= 0), default=len(piece))
            if len(carried) + first > longest:
                problem = f"{self.name} has over {longest:,} characters on line {line}."
                if not self.is_word_list:
                    raise InvalidInputError(f"{problem} Shorten it.")
                raise AdviceError(
                    f"{problem} Put each word on a line. Only {option('format', 'words')} and "
                    f"{option('format', 'json')} read longer ones, with no word that long.",
                    "format",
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

    def read(self) -> str:
        return "".join(self.pieces())

    def lines(self, longest: int = limits.MAX_LINE) -> Iterator[str]:
        return chain.from_iterable(block.split("\n") for _, block in self.blocks(longest=longest))


class Content:
    """What a stream of bytes holds, once it is unpacked. `stack` closes whatever that opened."""

    def __init__(self, file: IO[bytes], name: str, stack: ExitStack) -> None:
        self.packing: str | None = None
        self._name = name
        self._file = self._unpacked = _Counted(file, name)
        self._stream = io.BufferedReader(self._file, limits.BLOCK)
        self._sheet: Iterator[str] | None = None
        self._notes: list[str] = []
        with self._explained():
            for packing, (magic, module) in _PACKINGS.items():
                if re.match(magic, self._stream.peek()):
                    self.packing = packing
                    if packing == "zip":
                        self._open_zip(stack)
                    else:
                        self._unpack(stack.enter_context(import_module(module).open(self._stream)))
                    break
            self._head = self._stream.peek()
        for magic, complaint in _REFUSED.items():
            if re.match(magic, self._head):
                raise InvalidInputError(f"{name} {complaint}")

    def text(
        self,
        declared: str | None = None,
        progress: Progress = silent,
        size: int | None = None,
        *,
        is_word_list: bool = False,
    ) -> Text:
        """Decode it. `declared` is an encoding, and `size` is the file's, if they are known."""
        if self._sheet is not None:
            text = Text(self._sheet_in_blocks(self._sheet), self._name)
            text.is_sheet, text.notes = True, self._notes
        else:
            encoding = encoding_of(self._head, declared)
            self._refuse_binary(encoding, is_word_list)
            text = Text(self._decoded(encoding, progress, size), self._name, encoding)
        text.is_word_list = is_word_list
        return text

    def sha256(self) -> str:
        """The digest of the whole file, even where an unpacker stopped short of its end."""
        with self._explained():
            while self._file.read(limits.BLOCK):
                pass
        return self._file.digest.hexdigest()

    def _unpack(self, unpacked: IO[bytes]) -> None:
        self._unpacked = _Counted(unpacked, self._name)
        self._stream = io.BufferedReader(self._unpacked, limits.BLOCK)

    def _open_zip(self, stack: ExitStack) -> None:
        """A zip is a workbook, or else must hold one file."""
        from ladderdb._io import workbook

        # A zip's index is at its end, and a pipe cannot seek.
        copy = stack.enter_context(tempfile.SpooledTemporaryFile(16 * 2**20))  # noqa: SIM115
        shutil.copyfileobj(self._stream, copy)
        archive = stack.enter_context(zipfile.ZipFile(copy))
        members = [it for it in archive.infolist() if not _NOT_A_LIST.search(it.filename)]
        if any(it.flag_bits & 1 for it in members):
            raise InvalidInputError(f"{self._name} is protected by a password. Unpack it first.")
        # zipfile puts no bound on what one read of the other methods unpacks.
        if any(
            it.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for it in members
        ):
            raise InvalidInputError(f"{self._name} {_ARCHIVE}")
        if workbook.is_workbook(archive):
            self.packing = "workbook"
            # zipfile holds each member to its declared size, as the workbook's check reads it.
            size = sum(it.file_size for it in members)
            _refuse_oversized(size, self._name)
            self._refuse_bomb(size, "save its sheet as CSV")
            self._sheet, self._notes = workbook.first_sheet(copy, archive, self._name)
        elif _OFFICE_MEMBERS.intersection(archive.namelist()):
            raise InvalidInputError(f"{self._name} {_OFFICE}")
        elif len(members) != 1:
            raise InvalidInputError(
                f"{self._name} is a zip of {len(members)} files, not of one. Unpack it and name "
                "the files."
            )
        else:
            self._unpack(stack.enter_context(archive.open(members[0])))

    def _sheet_in_blocks(self, lines: Iterator[str]) -> Iterator[str]:
        block = ""
        with self._explained():
            for line in lines:
                block += line
                while len(block) >= limits.BLOCK:
                    yield block[: limits.BLOCK]
                    block = block[limits.BLOCK :]
        yield block

    def _decoded(self, encoding: str, progress: Progress, size: int | None) -> Iterator[str]:
        text = io.TextIOWrapper(self._stream, encoding, _ESCAPE)
        while True:
            with self._explained():
                piece = text.read(limits.BLOCK)
            if not piece:
                return
            self._refuse_bomb(self._unpacked.count, "unpack it first")
            progress(f"Reading {self._name}", self._file.count, size)
            yield piece

    def _refuse_bomb(self, unpacked: int, cure: str) -> None:
        if unpacked > max(limits.ANY_RATIO_BELOW, self._file.count * limits.MAX_PACKING_RATIO):
            raise InvalidInputError(
                f"{self._name} unpacks to over {limits.MAX_PACKING_RATIO} times its size, which no "
                f"real list or table does. If you trust it, {cure}."
            )

    def _refuse_binary(self, encoding: str, is_word_list: bool) -> None:
        start = self._head[:4096]
        controls = len(re.findall(rb"[\x00-\x08\x0e-\x19]", start))
        # A stray control character spoils only its own line.
        if controls <= 2 + len(start) // 25 or encoding.startswith(("utf-16", "utf-32")):
            return
        if not is_word_list:
            raise InvalidInputError(f"{self._name} is a binary file. Save it as UTF-8 text.")
        raise AdviceError(
            f"{self._name} is a binary file, not a word list: export the words as text. If it is "
            f"UTF-16 without a byte order mark, give {option('encoding', 'utf-16')}.",
            "encoding",
        )

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (LadderDBError, MemoryError, ImportError):
            raise
        # Between them the unpackers raise a dozen unrelated types for damaged input.
        except Exception as error:
            if not self.packing or getattr(error, "errno", None):
                raise unreadable(self._name, error) from None
            raise InvalidInputError(
                f"{self._name} is a damaged or incomplete {self.packing} file "
                f"({printable(str(error)[:100])}). Download or save it again."
            ) from None


class _Counted(io.RawIOBase):
    """Counts and hashes a stream's bytes, up to the size limit. It leaves the stream open."""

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


def already_decoded(stream: IO[str], name: str, digest: Callable[[bytes], None]) -> Iterator[str]:
    """The blocks of a stream that gives text, each of which is also handed to `digest`."""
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
            f"{name} holds more than {limits.MAX_BYTES:,} bytes, the limit for one file. "
            "Split it into parts."
        )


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
    """The encoding that a byte order mark names, else the declared one, else UTF-8."""
    for mark, encoding in _BOMS.items():
        if head.startswith(mark):
            return encoding
    if declared in ("utf-16", "utf-32"):
        # Line breaks and ASCII letters have their zero bytes first in big-endian order.
        return declared + ("-be" if head[::2].count(0) > head[1::2].count(0) else "-le")
    return declared or "utf-8"
