"""Any list reads back the same from any format, and any bytes give words or our error."""

import csv
import gzip
import io
import json

from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from ladderdb._ingest.wordlists import FORMATS
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.letters import Letters, can_be_stored

from ingest.wordlists.loading import load


def seeded(examples):
    # Shrinking a failure would take minutes.
    return settings(max_examples=examples, derandomize=True, deadline=None, phases=[Phase.generate])


def table(rows, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(rows)
    return out.getvalue()


def records(counts):
    return [{"word": word, "frequency": count} for word, count in counts.items()]


WITH_COUNTS = [
    lambda counts: "".join(f"{word} {count}\n" for word, count in counts.items()),
    lambda counts: "".join(f"{count:20,} {word}\n" for word, count in counts.items()),
    lambda counts: table(counts.items()),
    lambda counts: table(counts.items(), delimiter="\t"),
    lambda counts: table(map(reversed, counts.items()), delimiter=";"),
    lambda counts: table([("word", "count"), *counts.items()], quoting=csv.QUOTE_ALL),
    json.dumps,
    lambda counts: json.dumps(list(counts.items())),
    lambda counts: json.dumps({"words": records(counts)}, indent=2, ensure_ascii=False),
    lambda counts: "\n".join(map(json.dumps, records(counts))),
]
WORDS_ONLY = [
    "\n".join,
    "\r\n".join,
    ", ".join,
    " ".join,
    json.dumps,
    lambda words: "".join(f"{word}: some meaning, or other\n" for word in words),
    lambda words: f"{len(words)}\n" + "".join(f"{word}/AB\n" for word in words),
]
SYLLABLES = ["a", "t", "ß", "ö", "ж", "ς", "中", "பா", "น้", "word", "null", "nan", "count"]
WORDS = st.lists(st.sampled_from(SYLLABLES), min_size=1, max_size=4).map("".join)
# Far enough apart never to pass for ranks.
COUNTS = st.integers(2, 2**40).map(lambda n: n * 770)


@seeded(60)
@given(
    st.dictionaries(WORDS, COUNTS, min_size=3, max_size=9),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from([bytes, gzip.compress]),
)
def test_a_list_reads_back_from_every_format(counts, encoding, pack):
    for write in WITH_COUNTS:
        assert load(io.BytesIO(pack(write(counts).encode(encoding))))[0] == counts
    for write in WORDS_ONLY:
        content = pack(write(list(counts)).encode(encoding))
        assert load(io.BytesIO(content))[0] == dict.fromkeys(counts)


SIGNS = " ,;#/\"'=+-@[]{}:|\\.01<>"


@seeded(200)
@given(
    st.dictionaries(
        st.text(f"abA{SIGNS}", min_size=1, max_size=6).map(str.strip).filter(bool),
        st.tuples(st.none() | st.floats(allow_nan=False, allow_infinity=False), st.booleans()),
        min_size=1,
    )
)
def test_exports_read_back_whatever_is_allowed(entries):
    letters = Letters().overridden(keep_case=True, allow="".join(entries))
    counts = {word: count for word, (count, _) in entries.items()}
    hidden = {word for word, (_, mark) in entries.items() if mark}
    rows = [
        ("'" * (word[0] in "=+-@'") + word, count, str(word in hidden).lower())
        for word, count in counts.items()
    ]
    whole = {
        "ladderdb_export": 1,
        "settings": {"keep_case": True, "allow": letters.allow},
        "hidden": sorted(hidden),
        "words": records(counts),
    }
    for text in (table([("word", "frequency", "hidden"), *rows]), json.dumps(whole)):
        found, words = load(io.BytesIO(text.encode()), letters=letters)
        assert (found, words.hidden) == (counts, hidden)
    assert load(io.BytesIO("\n".join(counts).encode()), letters=letters)[0] == dict.fromkeys(counts)


@seeded(300)
@given(
    st.lists(st.text("achlIİΣǅ'’-1 \n\0\u0301\u0307\u200dபா") | st.text(max_size=4)),
    st.builds(
        Letters,
        st.booleans(),
        st.sampled_from([None, "tr"]),
        st.sampled_from(["", " '-"]),
        st.sampled_from([(), ("c'h", "ch", "ll")]),
        st.sampled_from(["", "accents", "accents,-=,a=ae"]),
    ),
)
def test_reading_in_blocks_agrees_with_the_rules_for_one_word(entries, letters):
    unseen = set("\ufeff\u200b\u200e\u200f\u2060\xad")
    entries = ["a", *filter(unseen.isdisjoint, entries)]
    each = [letters.normalize(entry.strip()) for entry in entries if entry.strip()]
    usable = [word for word in each if word and can_be_stored(word) and not letters.strays(word)]
    found, words = load(entries, letters=letters)
    assert set(map(letters.folded, found)) == set(usable)
    assert words.entries == len(usable)
    assert sum(skip.count for skip in words.skips) == len(each) - len(usable)


PIECES = [
    *'\n\n\n\r\t ,,;|:""\'[]{}/#-.\\\0\x1b\ufeff²',
    *["cat", "COT", "bär", "word", "count", "1", "12", "1,234", "1e999", "null", "sep=", "Total"],
    *['"words":', '"word":', '"cat"', '{"ladderdb_export":1,', '"settings":{},', "\n\n"],
    "word,frequency,hidden\n",
]
MAGIC = [b"", b"\x1f\x8b\x08", b"PK\3\4", b"\xfd7zXZ\0", b"BZh91AY&SY", b"\xff\xfe"]
JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.sampled_from(PIECES),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["word", "words", "count", "cat", "0", ""]), inner)
    ),
    max_leaves=8,
)
CONTENT = st.one_of(
    st.builds(bytes.__add__, st.sampled_from(MAGIC), st.binary()),
    st.lists(st.sampled_from(PIECES), max_size=25).map(lambda pieces: "".join(pieces).encode()),
    JSON.map(lambda value: json.dumps(value).encode()),
)


@seeded(600)
@given(
    CONTENT,
    st.none() | st.sampled_from(FORMATS),
    st.none() | st.sampled_from([1, 2, "word", "words", "2,1"]),
    st.none() | st.sampled_from(["latin-1", "utf-16", "utf-7", "shift_jis"]),
)
def test_any_bytes_give_words_or_our_error(content, kind, column, encoding):
    try:
        found, words = load(io.BytesIO(content), format=kind, column=column, encoding=encoding)
    except InvalidInputError as error:
        shown = [str(error)]
    else:
        assert all(word and not words.letters.strays(word) for word in found)
        shown = [*words.notes, *(skip.example for skip in words.skips)]
    assert all(map(can_be_stored, shown))
