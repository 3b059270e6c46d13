"""Files, pipes, archives and encodings, and the limits on them."""

import bz2
import gzip
import hashlib
import io
import lzma
import sqlite3
import tarfile
import zipfile
from contextlib import closing

import pytest

from ladderdb._ingest.wordlists import ReadOptions, read
from ladderdb._io import limits
from ladderdb._model.errors import InvalidInputError, NotFoundError
from ladderdb._model.letters import Letters

from ingest.wordlists.loading import read_list

LIST = "bar\nbär\n"


def zipped(content, names=("folder/list.txt", "__MACOSX/._list.txt")):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in names:
            archive.writestr(name, content)
    return packed.getvalue()


def tarred():
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("list"))
    return packed.getvalue()


class Trickle:
    """A pipe that cannot seek and gives a byte at a time."""

    def __init__(self, content):
        self._content = io.BytesIO(content)

    def read(self, size):
        return self._content.read(min(size, 1))


PACKERS = [gzip.compress, bz2.compress, lzma.compress, zipped]


@pytest.mark.parametrize("pack", [bytes, *PACKERS])
def test_packed_lists_are_read_from_files_and_pipes(pack):
    content = pack(LIST.encode("utf-16"))
    assert read_list(content).take(3) == (["bar", "bär"], None)
    piped = read_list(Trickle(content))
    assert piped.take(3) == (["bar", "bär"], None)
    assert piped.sources[0].name == "the stream given"


def test_each_file_has_the_digest_of_its_bytes_as_given():
    contents = [pack(LIST.encode()) for pack in (bytes, *PACKERS)]
    contents.append(bz2.compress(b"cat") + b"junk" * limits.BLOCK)
    words = read_list(*contents, ["cat"], io.StringIO(LIST))
    digests = [hashlib.sha256(content).hexdigest() for content in (*contents, LIST.encode())]
    assert [origin.sha256 for origin in words.origins] == digests


@pytest.mark.parametrize("pack", PACKERS)
def test_a_download_cut_short_is_refused(pack):
    with pytest.raises(InvalidInputError, match="damaged or incomplete"):
        read_list(pack(LIST.encode() * 50)[:-9])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_bom_settles_the_encoding(encoding):
    words = read_list(f"\ufeff{LIST}".encode(encoding), encoding="latin-1")
    assert words.take(3)[0] == ["bar", "bär"]
    assert words.sources[0].encoding == encoding


@pytest.mark.parametrize(
    ("text", "encoding", "line"),
    [
        (LIST, "cp1252", 2),
        ("bar\r\n" * 70_000 + "bär\r\n", "cp1252", 70_001),
        ("кот\nкит\nсобака\nмолоко\nхлеб\nвода\nчеловек\nработа\n", "cp1251", 1),
        (LIST, "utf-16-le", None),
        (LIST, "utf-16-be", None),
        ("кот\nкит\n", "utf-16-le", None),
    ],
    ids=range(6),
)
def test_another_encoding_is_never_assumed(text, encoding, line):
    where = f"line {line} reads" if line else "not UTF-8"
    with pytest.raises(InvalidInputError, match=rf"{where}.*--encoding.*{encoding}"):
        read_list(text.encode(encoding))
    assert text.split()[1] in read_list(text.encode(encoding), encoding=encoding).take(3)[0]


@pytest.mark.parametrize("encoding", ["utf-32-le", "utf-32-be"])
def test_utf32_is_refused_and_not_misread(encoding):
    with pytest.raises(InvalidInputError, match="save it as UTF-8"):
        read_list(f"\ufeff{LIST}".encode(encoding))


def test_latin_1_is_not_read_as_a_browser_would():
    assert read_list(b"bar\nb\x9ar\n", encoding="latin-1").take(3)[0] == ["bar"]


@pytest.mark.parametrize("encoding", ["klingon", "hex", "punycode", "\0"])
def test_an_unknown_encoding_is_refused(encoding):
    with pytest.raises(InvalidInputError, match="Unknown --encoding"):
        read_list(b"cat", encoding=encoding)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"%PDF-1.7\ncat\n", "PDF"),
        (zipped(b"", ["[Content_Types].xml", "word/document.xml"]), "as CSV"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "as CSV"),
        (zipped(b"cat", ["a", "b"]), "zip of 2 files"),
        (tarred(), "Unpack it"),
        (gzip.compress(zipped(b"cat")), "Unpack it"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12\n", "Git LFS"),
        (b"\x7fELF\2\1\1" + bytes(90) + b"\ncat\n", "binary"),
    ],
    ids=range(8),
)
def test_other_kinds_of_file_are_named(content, message):
    with pytest.raises(InvalidInputError, match=message):
        read_list(content)


def test_a_database_a_folder_and_a_missing_file_are_refused(tmp_path):
    with closing(sqlite3.connect(tmp_path / "db")) as connection:
        connection.execute("create table cat (cot)")
    with pytest.raises(InvalidInputError, match="SQLite"):
        read_list(tmp_path / "db")
    with pytest.raises(InvalidInputError, match="folder"):
        read_list(tmp_path)
    with pytest.raises(NotFoundError, match="missing"):
        read_list(tmp_path / "missing")


def test_a_text_stream_is_read_and_left_open():
    stream = io.StringIO("\ufeffbar,2\r\nbär,9\r\n")
    assert read_list(stream).take(3) == (["bar", "bär"], [2, 9])
    assert not stream.closed


def test_a_stream_that_cannot_be_read_is_refused():
    with pytest.raises(InvalidInputError, match="cannot be read"):
        read_list(io.TextIOWrapper(io.BytesIO(b"b\xe4r"), "utf-8"))


def test_python_collections_are_taken_as_they_are():
    words = read_list(iter(["Cat", "cot,1", "", "c\nt", "c\ud800t"]))
    assert words.take(3) == (["cat"], None)
    assert sum(skip.count for skip in words.skips) == 3
    assert read_list({"": 9, "cat": 1, "cot": 2, "dog": None}).take(3)[1] == [1, 2, None]


@pytest.mark.parametrize(
    "source",
    [
        ["cat", 3],
        bytearray(b"cat"),
        None,
        {"cat": "3"},
        {"cat": float("nan")},
        {"cat": 10**400},
        [],
    ],
    ids=range(7),
)
def test_bad_python_values_are_refused(source):
    with pytest.raises(InvalidInputError):
        read_list(source)


def test_an_error_from_settle_passes_through():
    def refuse(own):
        raise OSError("mine")

    with pytest.raises(OSError, match="mine"):
        read([io.BytesIO(b"cat")], ReadOptions(), refuse)


def test_progress_reaches_the_size_of_the_file(tmp_path):
    (tmp_path / "list").write_bytes(b"cat\n" * 100_000)
    seen = []
    read([tmp_path / "list"], ReadOptions(), lambda own: Letters(), lambda *step: seen.append(step))
    assert seen[0][1] < seen[-1][1] == seen[-1][2] == 400_000


@pytest.mark.parametrize(
    ("start", "piece", "message"),
    [
        (b"cat\n", b"a", "characters on line 2"),
        (b'["cat", "', b"a", "unterminated string"),
        (b"", b"[", "nested"),
        (b"", b'{"words":', "nested"),
        (b'word,count\ncat,1\n"', b"a\n", "line 3"),
    ],
)
def test_a_line_or_record_without_end_is_refused(start, piece, message):
    with pytest.raises(InvalidInputError, match=message):
        read_list(start + piece * (3 * limits.MAX_LINE // len(piece)))


@pytest.mark.parametrize("around", ['["cat", "%s"]', '{"cat": "%s"}', '"cat"\n"%s"\n"cot"'])
def test_a_json_record_past_the_limit_is_refused(around):
    with pytest.raises(InvalidInputError, match="record of over"):
        read_list(around % ("a" * limits.MAX_LINE), format="json")


def test_what_is_not_text_is_not_given_an_encoding():
    with pytest.raises(InvalidInputError, match="not be text at all"):
        read_list(gzip.compress(b"\x92\x82\xa6format\xa2cB\xa7version\x01"))


@pytest.mark.parametrize("pack", [*PACKERS[:-1], lambda content: zipped(content, ["list"])])
def test_a_bomb_is_refused(monkeypatch, pack):
    monkeypatch.setattr(limits, "ANY_RATIO_BELOW", 1000)
    with pytest.raises(InvalidInputError, match="unpacks to over"):
        read_list(pack(b"\n" * 3_000_000))


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_ENTRIES"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress, zipped])
def test_an_oversized_list_is_refused(monkeypatch, limit, pack):
    monkeypatch.setattr(limits, limit, 1000)
    with pytest.raises(InvalidInputError, match="1,000"):
        read_list(pack(b"cat\n" * 1001))
