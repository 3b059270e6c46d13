"""From bytes to text, in an encoding that is known and never guessed."""

from __future__ import annotations

import codecs
import io
import unicodedata
from collections.abc import Iterator
from itertools import chain

from ladderdb._model.errors import InvalidInputError
from ladderdb._model.messages import option, quoted
from ladderdb._wordlists import limits

# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
_BOMS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}
_NOT_FOR_FILES = ("idna", "punycode", "undefined", "unicode-escape", "raw-unicode-escape")
_BINARY = [*map(chr, range(9)), *map(chr, range(14, 26))]
_LIKELY = ["cp1252", "cp1250", "iso8859_2", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256"]
_LIKELY += ["cp1257", "koi8_r", "koi8_u", "cp874", "gb18030", "big5", "cp932", "cp949"]


def codec_name(encoding: object) -> str | None:
    """Python's name for a text encoding, if it knows it."""
    try:
        name = codecs.lookup(str(encoding)).name
        "a".encode(name)
    except (LookupError, ValueError):
        return None
    return None if name in _NOT_FOR_FILES else name


def checked_encoding(encoding: str | None) -> str | None:
    name = None if encoding is None else codec_name(encoding)
    if encoding is not None and name is None:
        raise InvalidInputError(
            f"Unknown {option('encoding')} {quoted(encoding)}. Use a name such as utf-8, latin-1 "
            "or cp1251."
        )
    return name


def decoded(blocks: Iterator[bytes], name: str, declared: str | None) -> tuple[Iterator[str], str]:
    """The text of `blocks`, and its encoding: a BOM's, else the declared one, else UTF-8."""
    head = next(blocks, b"")
    encoding = next((known for bom, known in _BOMS.items() if head.startswith(bom)), None)
    if encoding is None:
        encoding = declared or "utf-8"
        if encoding in ("utf-16", "utf-32"):
            encoding += "-be" if _wide_encoding(head).endswith("be") else "-le"
        if not encoding.startswith(("utf-16", "utf-32")):
            _refuse_binary(head, name)
    return _decode(chain([head], blocks), name, encoding), encoding


def _refuse_binary(head: bytes, name: str) -> None:
    start = head[:4096].decode("latin-1")
    # A stray control character spoils only its own line.
    if sum(map(start.count, _BINARY)) <= 2 + len(start) // 25:
        return
    if wide := _wide_encoding(head):
        raise InvalidInputError(
            f"{name} is not UTF-8: line 1 looks like {wide} without a BOM. Try "
            f"{option('encoding', wide)}."
        )
    raise InvalidInputError(f"{name} is a binary file, not a word list. Export the words as text.")


def _wide_encoding(head: bytes) -> str:
    for encoding in ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be"):
        text = head[:4096].decode(encoding, "replace")[:-1]
        if any(c in text for c in "\n\r ,") and "\ufffd" not in text and "\0" not in text:
            return encoding
    return ""


def _decode(blocks: Iterator[bytes], name: str, encoding: str) -> Iterator[str]:
    decoder = codecs.getincrementaldecoder(encoding)()
    breaks, last = 0, ""
    for block in chain(filter(None, blocks), [b""]):
        try:
            text = decoder.decode(block, final=not block)
        except UnicodeError as error:
            data, start = getattr(error, "object", block), getattr(error, "start", 0)
            breaks += _line_breaks(data[:start].decode(encoding, "replace"), last)
            raise InvalidInputError(
                f"{name} is not {encoding.upper()}: line {breaks + 1} has the byte "
                f"0x{data[start : start + 1].hex()}. {_advice(data, start, encoding)}"
            ) from None
        breaks += _line_breaks(text, last)
        last = text[-1:] or last
        yield text


def _line_breaks(text: str, before: str) -> int:
    breaks = text.count("\n") - (before == "\r" and text.startswith("\n"))
    return breaks + text.count("\r") - text.count("\r\n") if "\r" in text else breaks


def _advice(data: bytes, start: int, tried: str) -> str:
    if tried.startswith(("utf-16", "utf-32")):
        return (
            "It may be cut short or damaged; otherwise name its encoding with "
            f"{option('encoding')}."
        )
    if tried == "utf-8" and len(data[:start].decode(errors="replace")) < start - 4:
        return (
            "The lines before it are UTF-8, so it may be damaged or mix encodings. "
            f"Mend that line, or name the encoding with {option('encoding')}."
        )
    accented = [line for line in data.split(b"\n") if not line.isascii()]
    sample = b" ".join(accented[:2000])[:20_000]
    guess = _guess(sample, _LIKELY)
    if not _spells_words(sample, guess):
        guess = _guess(sample, [name for name in _LIKELY if _spells_words(sample, name)] or [guess])
    if guess == tried:
        return f"Name its encoding with {option('encoding')}."
    example = quoted(accented[0].decode(guess, "replace").strip(), 30) if accented else "''"
    return f"Name its encoding: a guess is {option('encoding', guess)}, which reads {example}."


def _guess(sample: bytes, among: list[str]) -> str:
    from charset_normalizer import from_bytes

    best = None
    # Western text has its accents singly, and guessers are at their worst on it.
    if len(sample.decode("ascii", "ignore")) < len(sample) * 0.6 or len(sample) > 200:
        best = from_bytes(sample, cp_isolation=among).best()
    return codecs.lookup(best.encoding if best else among[0]).name


def _spells_words(sample: bytes, encoding: str) -> bool:
    """Whether an encoding reads all that is not ASCII as letters and ordinary punctuation."""
    text = codecs.getincrementaldecoder(encoding)("replace").decode(sample)
    return all(
        c.isascii() or (unicodedata.category(c)[0] in "LMPZ" and c not in "¶§¿¡") for c in set(text)
    )


class Text:
    """A source's text with one kind of line break, whose start can be looked at first."""

    def __init__(self, pieces: Iterator[str], name: str) -> None:
        self._name = name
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

    def pieces(self) -> Iterator[str]:
        """All the text, cut anywhere."""
        return chain([self.head], self._rest)

    def blocks(self, breaks: str = "\n") -> Iterator[tuple[int, str]]:
        """All the text, cut at any of `breaks`, each block with the number of its first line."""
        line, carried = 1, ""
        for piece in self.pieces():
            first = min((at for at in map(piece.find, breaks) if at >= 0), default=len(piece))
            if len(carried) + first > limits.MAX_LINE:
                raise InvalidInputError(
                    f"{self._name} has over {limits.MAX_LINE:,} characters on line {line}. "
                    f"Put each word on a line, or give {option('format', 'words')} or "
                    f"{option('format', 'json')}."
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


def _with_plain_breaks(pieces: Iterator[str]) -> Iterator[str]:
    # Unlike splitlines(), this leaves U+0085 and U+2028 alone.
    translator = io.IncrementalNewlineDecoder(None, translate=True)
    yield from map(translator.decode, pieces)
    yield translator.decode("", final=True)
