"""From a file or a stream to its text: unpacked, decoded, and held to the limits on size.

Start at `open_text`. `arriving_lines` is for a pipe, whose end may never come. An encoding is
declared or else UTF-8, and never guessed. Quick commands read files too, so this module must not
import NumPy.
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
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import chain
from typing import IO, Any

import webencodings

from ladderdb._io import limits, workbook
from ladderdb._io.opening import opened, unreadable
from ladderdb._model.errors import InvalidInputError, LadderDBError
from ladderdb._model.messages import option, printable, quoted
from ladderdb._model.progress import Progress, silent

# A line's number, from 1, and its text.
Line = tuple[int, str]

# "BZh" alone could start a line of text.
_COMPRESSED = rb"(?P<gzip>\x1f\x8b)|(?P<bzip2>BZh.(?:1AY&SY|\x17rE8P\x90))|(?P<xz>\xfd7zXZ\0)"
_ZIP = rb"PK(?:\x03\x04|\x05\x06)"
_OFFICE = (
    "is an office document of a kind that cannot be read. Save it as text, as CSV UTF-8, or as an "
    ".xlsx or .ods spreadsheet without a password."
)
_ARCHIVE = "is an archive of a kind that cannot be read. Unpack it and name the file inside."
# What people give by mistake, by its first bytes.
_REFUSED = {
    rb"SQLite format 3\0": "is a SQLite database, not text. Name a text file or a spreadsheet.",
    rb"%PDF-": "is a PDF. Export its text (pdftotext does that) and name the result.",
    rb"\xd0\xcf\x11\xe0\xa1\xb1": _OFFICE,
    rb"\{\\rtf": "is rich text (RTF). Save it as plain text.",
    rb"7z\xbc\xaf\x27\x1c|Rar!\x1a\x07|\x28\xb5\x2f\xfd|(?s:.{256})\0ustar[\0 ]": _ARCHIVE,
    _ZIP: _ARCHIVE,
    rb"version https://git-lfs": (
        "is a Git LFS pointer, which only stands in for the file. Fetch that with `git lfs pull`, "
        "or download the raw file."
    ),
}
_OFFICE_MEMBERS = {"[Content_Types].xml", "mimetype", "Index/Document.iwa"}
# Folders, and what macOS adds to a zip.
_NOT_A_FILE = re.compile(r"/$|^__MACOSX/|\.DS_Store$")
_NOT_FOR_FILES = ("idna", "punycode", "undefined", "unicode-escape", "raw-unicode-escape")


class NotText(InvalidInputError):
    """The bytes are not text in the encoding that they were read in."""


class Text:
    """Text with one kind of line break, read once, a block at a time. `head` is its start.

    A workbook comes as its `sheet`, and the text then has a line for each row. `notes` are for
    the user. `digest` has seen all the bytes once `open_text` has ended.
    """

    def __init__(self, pieces: Iterable[str], name: str) -> None:
        self.name = name
        self.encoding = "utf-8"
        self.packing: str | None = None
        self.sheet: workbook.Sheet | None = None
        self.notes: list[str] = []
        self.digest = hashlib.sha256()
        self._rest = _with_plain_breaks(pieces)
        self.head = ""
        self.complete = False
        while len(self.head) < limits.BLOCK and not self.complete:
            piece = next(self._rest, None)
            self.complete = piece is None
            self.head += piece or ""
        self.head = self.head.lstrip("\ufeff")
        if self.complete:
            self.head = self.head.removesuffix("\x1a")  # how DOS ended a file

    @property
    def is_sheet(self) -> bool:
        return self.sheet is not None

    def pieces(self) -> Iterator[str]:
        """All the text, cut anywhere."""
        return chain([self.head], self._rest)

    def read(self) -> str:
        return "".join(self.pieces())

    def blocks(self, breaks: str = "\n", longest: int = limits.MAX_LINE) -> Iterator[Line]:
        """All the text, cut at any of `breaks`, each block with the number of its first line."""
        line, carried = 1, ""
        for piece in self.pieces():
            first = min((at for at in map(piece.find, breaks) if at >= 0), default=len(piece))
            if len(carried) + first > longest:
                raise InvalidInputError(
                    f"{self.name} has over {longest:,} characters on line {line}. Break it up."
                )
            # Cut inside a line only when need be: half a comment would pass for content.
            last = piece.rfind("\n") if "\n" in piece else max(map(piece.rfind, breaks))
            if last < 0:
                carried += piece
                continue
            block, carried = carried + piece[:last], piece[last + 1 :]
            yield line, block
            line += block.count("\n") + (piece[last] == "\n")
        if carried:
            yield line, carried

    def lines(self, longest: int = limits.MAX_LINE) -> Iterator[str]:
        return chain.from_iterable(block.split("\n") for _, block in self.blocks(longest=longest))


def _with_plain_breaks(pieces: Iterable[str]) -> Iterator[str]:
    breaks = io.IncrementalNewlineDecoder(None, translate=True)
    yield from map(breaks.decode, pieces)
    yield breaks.decode("", final=True)


@contextmanager
def open_text(
    file: str | os.PathLike[str] | IO[Any],
    name: str = "",
    progress: Progress = silent,
    *,
    encoding: str | None = None,
    errors: str = "strict",
) -> Iterator[Text]:
    """The text of a path, or of a stream of bytes or text. It may be packed, or be a workbook.

    Messages call it `name`. A byte order mark overrules `encoding`, and `errors` is as for `open`.
    """
    with ExitStack() as stack:
        size = None
        if isinstance(file, str | os.PathLike):
            name, file = name or printable(os.fsdecode(file)), stack.enter_context(opened(file))
            size = os.fstat(file.fileno()).st_size or None
        source = _Source(file, name or stream_name(file), stack)
        text = source.text(encoding or "utf-8", errors, progress, size)
        try:
            yield text
        except InvalidInputError as error:
            # The cause may be that another sheet was meant.
            error.args = (" ".join([str(error), *text.notes]),)
            raise


def stream_name(stream: IO[Any]) -> str:
    """What messages call an open file."""
    name = getattr(stream, "name", None)
    if name in ("<stdin>", 0) or stream in (sys.stdin, getattr(sys.stdin, "buffer", None)):
        return "standard input"
    return printable(name) if isinstance(name, str) else "the stream given"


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


def arriving_lines(
    stream: io.BufferedReader, name: str, note: Callable[[str], None]
) -> Iterator[tuple[int, list[Line]]]:
    """Yield lines from a pipe or file as they arrive, in lists, each with its size in bytes.

    A bad byte becomes U+FFFD, and spoils only its own line.
    """
    if any(re.match(magic, stream.peek()) for magic in (_COMPRESSED, *_REFUSED)):
        # These do not arrive line by line, and so are read as any file.
        with open_text(stream, name, errors="replace") as text:
            for said in text.notes:
                note(said)
            for first, block in text.blocks():
                yield 0, list(enumerate(block.split("\n"), first))
        return
    # Not io.TextIOWrapper, which cannot tell whether reading one more line would wait, and does
    # wait after a carriage return.
    decode = webencodings.IncrementalDecoder(webencodings.UTF8, "replace").decode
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


class _Source:
    """Unpacks and decodes one stream. `stack` closes whatever that opens."""

    def __init__(self, file: IO[Any], name: str, stack: ExitStack) -> None:
        self._file = file
        self._name = name
        self._stack = stack
        self._packing: str | None = None
        self._packed = self._unpacked = _Counted(file, name)

    def text(self, encoding: str, errors: str, progress: Progress, size: int | None) -> Text:
        with self._explained():
            content = None if isinstance(self._file.read(0), str) else self._content()
        if content is None:
            text = Text(self._already_decoded(), self._name)
            text.encoding = str(getattr(self._file, "encoding", None) or "none").lower()
        elif isinstance(content, workbook.Sheet):
            text = Text(_in_blocks(content.lines()), self._name)
            text.sheet, text.notes = content, content.notes
        else:
            text = self._decoded(self._blocks(content, progress, size), encoding, errors)
        text.packing, text.digest = self._packing, self._packed.digest
        return text

    def _content(self) -> io.BufferedReader | workbook.Sheet:
        stream: io.BufferedReader = io.BufferedReader(self._packed, limits.BLOCK)
        if re.match(_ZIP, stream.peek()):
            member = self._from_zip(stream)
            if isinstance(member, workbook.Sheet):
                return member
            stream = self._counted(member)
        if compressed := re.match(_COMPRESSED, stream.peek()):
            from xopen import xopen

            self._packing = compressed.lastgroup
            stream = self._counted(self._stack.enter_context(xopen(stream, "rb", threads=0)))
        for magic, complaint in _REFUSED.items():
            if re.match(magic, stream.peek()):
                raise InvalidInputError(f"{self._name} {complaint}")
        return stream

    def _counted(self, unpacked: IO[bytes]) -> io.BufferedReader:
        self._unpacked = _Counted(unpacked, self._name)
        return io.BufferedReader(self._unpacked, limits.BLOCK)

    def _from_zip(self, stream: IO[bytes]) -> IO[bytes] | workbook.Sheet:
        """A zip is a workbook, or else must hold one file."""
        self._packing = "zip"
        # A zip's index is at its end, and a pipe cannot seek.
        copy = self._stack.enter_context(tempfile.SpooledTemporaryFile(16 * 2**20))  # noqa: SIM115
        shutil.copyfileobj(stream, copy)
        archive = self._stack.enter_context(zipfile.ZipFile(copy))
        members = [it for it in archive.infolist() if not _NOT_A_FILE.search(it.filename)]
        if any(it.flag_bits & 1 for it in members):
            raise InvalidInputError(f"{self._name} is protected by a password. Unpack it first.")
        # zipfile puts no bound on what one read of the other methods unpacks.
        if {it.compress_type for it in members} - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
            raise InvalidInputError(f"{self._name} {_ARCHIVE}")
        if workbook.is_workbook(archive):
            self._packing = "workbook"
            # zipfile holds each member to its declared size, as the workbook's check reads it.
            size = sum(it.file_size for it in members)
            _refuse_oversized(size, self._name)
            self._refuse_bomb(size, "save its sheet as CSV")
            return workbook.Sheet(copy, archive, self._name)
        if _OFFICE_MEMBERS.intersection(archive.namelist()):
            raise InvalidInputError(f"{self._name} {_OFFICE}")
        if len(members) != 1:
            raise InvalidInputError(
                f"{self._name} is a zip of {len(members)} files, not of one. Unpack it and name "
                "the files."
            )
        return self._stack.enter_context(archive.open(members[0]))

    def _blocks(self, stream: IO[bytes], progress: Progress, size: int | None) -> Iterator[bytes]:
        while True:
            with self._explained():
                block = stream.read(limits.BLOCK)
                # An unpacker may stop short of the file's end, which the digest must cover.
                while not block and self._packed.read(limits.BLOCK):
                    pass
            if not block:
                return
            self._refuse_bomb(self._unpacked.count, "unpack it first")
            progress(f"Reading {self._name}", self._packed.count, size)
            yield block

    def _decoded(self, blocks: Iterator[bytes], encoding: str, errors: str) -> Text:
        # By its name alone, webencodings would read Latin-1 as Windows-1252, as browsers do.
        declared = webencodings.Encoding(encoding, codecs.lookup(encoding))
        decoder = webencodings.IncrementalDecoder(declared, errors)

        def pieces() -> Iterator[str]:
            line = 1
            for block in chain(blocks, [b""]):
                try:
                    piece = decoder.decode(block, final=not block)
                except UnicodeError as error:
                    raise self._not_text(decoder.encoding.codec_info.name, error, line) from None
                line += piece.count("\n")
                yield piece

        text = Text(pieces(), self._name)
        text.encoding = decoder.encoding.codec_info.name
        # A stray control character spoils only its own line.
        start = text.head[:4096]
        if len(re.findall("[\0-\x08\x0e-\x19]", start)) > 2 + len(start) // 25:
            raise NotText(
                f"{self._name} is a binary file, or is not {text.encoding.upper()}. If it is "
                "text, save it as UTF-8."
            )
        return text

    def _not_text(self, encoding: str, error: UnicodeError, first_line: int) -> NotText:
        where = ""
        if isinstance(error, UnicodeDecodeError):
            above = error.object[: error.start].decode(encoding, "replace").count("\n")
            line = error.object.decode(encoding, "replace").split("\n")[above].rstrip()
            shown = quoted(line.replace("\ufffd", "?"), 30)
            where = f": line {first_line + above} reads {shown}"
        return NotText(
            f"{self._name} is not {encoding.upper()}{where}. It may be damaged, or not be text at "
            "all. If it is text, save it as UTF-8."
        )

    def _already_decoded(self) -> Iterator[str]:
        size = 0
        with self._explained():
            while piece := self._file.read(limits.BLOCK):
                size += len(piece)
                _refuse_oversized(size, self._name)
                self._packed.digest.update(piece.encode(errors="surrogatepass"))
                yield piece

    def _refuse_bomb(self, unpacked: int, cure: str) -> None:
        if unpacked > max(limits.ANY_RATIO_BELOW, self._packed.count * limits.MAX_PACKING_RATIO):
            raise InvalidInputError(
                f"{self._name} unpacks to over {limits.MAX_PACKING_RATIO} times its size, which no "
                f"real list or table does. If you trust it, {cure}."
            )

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (LadderDBError, MemoryError, ImportError):
            raise
        # Between them the unpackers raise a dozen unrelated types for damaged input.
        except Exception as error:
            if not self._packing or getattr(error, "errno", None):
                raise unreadable(self._name, error) from None
            raise InvalidInputError(
                f"{self._name} is a damaged or incomplete {self._packing} file "
                f"({printable(str(error)[:100])}). Download or save it again."
            ) from None


def _in_blocks(lines: Iterable[str]) -> Iterator[str]:
    block = ""
    for line in lines:
        block += line
        while len(block) >= limits.BLOCK:
            yield block[: limits.BLOCK]
            block = block[limits.BLOCK :]
    yield block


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


def _refuse_oversized(size: int, name: str) -> None:
    if size > limits.MAX_BYTES:
        raise InvalidInputError(
            f"{name} holds more than {limits.MAX_BYTES:,} bytes, the limit for one file. "
            "Split it into parts."
        )
