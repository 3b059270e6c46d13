"""`batch` reads pairs as people type them and as spreadsheets save them."""

import io
import json
import subprocess
import sys
from pathlib import Path

import pytest

from ladderdb._ingest.pairs import arriving_pairs
from ladderdb._io.source import arriving_lines

PAIRS = [["cat", "cog"], ["cot", "cat"]]
SHEETS = [
    "start,end\ncat,cog\ncot,cat\n",
    "End,Start\r\ncog,cat\r\ncat,cot\r\n",
    "id,Start word,steps,End word\n1,cat,2,cog\n,,,\n2,cot,1,cat\n3,,,\n",
    "sep=;\nstart;end;note\ncat;cog;easy, short\n;;\ncot;cat;\n",
    'start,end,note\n"cat" ,cog,"one\n""two"", three"\ncot,cat,"a, b"\n',
    "from\tto\ncat\tcog\nfrom\tto\ncot\tcat",
    "#,start,end\n1,cat,cog\n# a comment\n2,cot,cat\n",
    "```csv\nstart,end\ncat,cog\ncot,cat\n```\n",
    "sep=|\ncat|cog\ncot|cat\n",
    "| start | end |\n|---|---|\n| cat | cog |\n| cot | cat |\n",
    '{"start": "cat", "end": "cog"}\n\n{"note": "start,end,", "To": "cat", "From": "cot"}\n',
    "cat,cog,2\n,,\n7,cot,cat\n",
]
TITLED = ["My pairs\n\nstart,end\ncat,cog\ncot,cat\n", "Pairs,,\nMade,2027,\n" + SHEETS[0]]


class Pipe(io.RawIOBase):
    """Gives one piece a read, and counts those that were asked for."""

    def __init__(self, pieces):
        self.pieces, self.given = list(pieces), 0

    def readable(self):
        return True

    def readinto(self, buffer):
        piece = self.pieces[self.given] if self.given < len(self.pieces) else b""
        buffer[: len(piece)] = piece
        self.given += 1
        return len(piece)


def chunks(stream):
    return arriving_pairs(arriving_lines(stream, "the pipe", print))


def numbered(*pieces):
    return [pair for _, pairs in chunks(io.BufferedReader(Pipe(pieces))) for pair in pairs]


def pairs(*pieces):
    return [words for _, words in numbered(*pieces)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("sheet", SHEETS + TITLED)
def test_a_spreadsheet_gives_its_pairs_and_no_others(sheet, encoding):
    assert pairs(sheet.encode(encoding)) == PAIRS


@pytest.mark.parametrize("sheet", SHEETS)
def test_it_makes_no_difference_how_the_bytes_arrive(sheet):
    content = sheet.encode()
    assert numbered(*(bytes([byte]) for byte in content)) == numbered(content)


def test_each_row_is_given_before_the_next_is_read():
    pipe = Pipe([b"end,start\n", b"cog,cat\n", b"cat,cot\n"])
    seen = [(pipe.given, found) for _, found in chunks(io.BufferedReader(pipe)) if found]
    assert seen == [(2, [(2, PAIRS[0])]), (3, [(3, PAIRS[1])])]


def test_a_bad_row_costs_only_itself():
    assert numbered(b'start,end\n"cat,cog\ncot,\ncot,cat\n') == [
        (2, ["cat", "cog"]),
        (3, ["cot"]),
        (4, ["cot", "cat"]),
    ]


def test_a_stray_quote_does_not_keep_a_pipe_waiting_to_its_end():
    pipe = Pipe([b'start,end\n"cat,cog\n', *[b"cot,cat\n"] * 200])
    first = next(found for _, found in chunks(io.BufferedReader(pipe)) if found)
    assert first[:2] == [(2, PAIRS[0]), (3, PAIRS[1])]
    assert pipe.given < 110


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le"])
def test_bad_bytes_cost_only_their_line(encoding):
    found = pairs("\ufeffc\ud800t cog\ncot cat\n".encode(encoding, "surrogatepass"))
    assert not found[0][0].isalpha()
    assert found[1:] == [PAIRS[1]]


@pytest.mark.parametrize("line", ["start end", "source,target", "cat,cot,cog", "00000,99999"])
def test_words_are_not_taken_for_a_header_or_dropped(line):
    assert pairs(line.encode()) == [line.replace(",", " ").split()]


def test_the_command_answers_each_pair_of_a_spreadsheet(run):
    run("load - --db words.db", stdin=b"cat\ncot\ncog\n")
    Path("pairs.csv").write_text("Pairs,,\nend,start,par\ncog,cat,2\n,,\ncat,cot,1\n")
    answers = map(json.loads, run("batch pairs.csv --db words.db").lines)
    assert [it["words"] for it in answers] == [["cat", "cot", "cog"], ["cot", "cat"]]


def test_reading_pairs_does_not_import_numpy():
    script = "import sys, ladderdb._ingest.pairs; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
