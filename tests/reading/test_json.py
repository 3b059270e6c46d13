"""JSON and JSON Lines give their values and rows, each with its line."""

import io

import pytest

from ladderdb import InvalidInputError
from ladderdb._io.records import Unparsed, is_json, json_rows, json_values
from ladderdb._io.source import open_text


def read(reader, content):
    with open_text(io.BytesIO(content.encode()), "rows") as text:
        assert is_json(text)
        return list(reader(text))


@pytest.mark.parametrize(
    ("content", "lines"),
    [
        ('{"a": 1}\n\n\ufeff{"a": 2}\n', [1, 3]),
        ('```json\n{"a": 1}\n{"a": 2}\n```\n', [2, 3]),
        ('[{"a": 1}, {"a": 2}]', [1, 1]),
        ('// two\n[\n {\n  "a": 1\n },\n {"a": 2} // the last\n]\n', [3, 6]),
        ('{\n "a": 1\n}\n{\n "a": 2\n}\n', [1, 4]),
    ],
)
def test_rows_come_with_their_lines(content, lines):
    assert read(json_rows, content) == list(zip(lines, [{"a": 1}, {"a": 2}], strict=True))


def test_a_bad_line_costs_only_itself():
    rows = [value for _, value in read(json_rows, '{"a": 1}\n{"a": \n"b"\n')]
    assert rows == [{"a": 1}, '{"a":', "b"]
    assert [isinstance(row, Unparsed) for row in rows] == [False, True, False]


def test_a_row_may_be_far_longer_than_a_line_of_a_table():
    assert read(json_rows, '{"a": "%s"}\n' % ("b" * 3_000_000)) == [(1, {"a": "b" * 3_000_000})]


def test_a_string_keeps_what_looks_like_a_comment():
    assert read(json_values, '["http://a", "```"] // b\n[]') == [["http://a", "```"], []]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('[\n"a"\n"b"]', "rows is not valid JSON on line 3"),
        ("[" * 100_000, "nested"),
        ('{"a": %s}' % ("1" * 5000), "number is too long"),
    ],
    ids=range(3),
)
def test_bad_json_is_refused(content, message):
    with pytest.raises(InvalidInputError, match=message):
        read(json_values, content)
