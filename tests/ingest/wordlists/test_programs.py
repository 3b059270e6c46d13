"""A list in a program's source gives its words, whatever the language."""

import pytest

from ladderdb._model.errors import InvalidInputError

from ingest.wordlists.loading import bare, load

SOURCES = [
    'export const W: readonly string[] = ["cat", "cot", "cog"] as const;',
    "export const W = `cat\ncot\ncog`;",
    "export default [\n  'cat', // it's a pet\n  'cot',\n  'cog',\n];",
    "'use strict';\nconst fs = require('fs');\nmodule.exports = new Set(['cat', 'cot', 'cog']);",
    'const ANSWERS = ["cat"];\nconst GUESSES = ["cot", "cog"];\n',
    'const W = {3: ["cat", "cot"], 4: ["cog"]};',
    '```js\nlet w = "cat,cot,cog".split(",");\n```\n',
    'return {\n  "cat", "cot", -- a bed\n  "cog",\n}\n',
    '"""The words."""\nW: list[str] = [\n    "cat",  # a pet\n    u"cot",\n    "\\x63og",\n]\n',
    'W = """\ncat cot\ncog\n""".split()\n',
    'package w\n\nimport "fmt"\n\nvar W = []string{\n\t"cat",\n\t"cot",\n\t"cog",\n}\n',
    'pub const W: &[&\'static str] = &["cat", "cot", "cog"];',
    'let w = vec!["cat".into(), "cot".into(), "cog".into()];',
    'class W {\n  static String[] W = new String[] {"cat", "cot", "cog"};\n}\n',
    'List<String> w = Arrays.asList("cat", "cot", "cog");',
    '#include "w.h"\nconst char *w[] =\n{\n  "cat", /* "pet" */\n  "cot",\n  "cog"\n};\n',
    "<?php $w = array('cat', 'cot', 'cog'); ?>",
    'w <- c("cat", "cot", "cog")',
    "W = %w[cat cot cog]",
    '["cat", "cot", "cog",]',
    '("cat", "cot", "cog")',
]


@pytest.mark.parametrize("source", SOURCES, ids=range(len(SOURCES)))
@pytest.mark.parametrize("options", [{}, {"format": "words"}])
def test_the_listed_strings_are_the_words(source, options):
    assert load(source, strict=True, **options)[0] == bare("cat cot cog")


@pytest.mark.parametrize(
    "source",
    [
        'W = [("cat", "pet"), ("cot", "bed")]',
        "W = {'cat': 5, 'cot': 3}",
        'W = {cat: ["pet", "feline"], cot: ["bed", "crib"]}',
        'W = ["cat", "cot", "co',
        "W = `cat\ncot\nco",
    ],
)
def test_strings_that_are_no_whole_list_are_refused(source):
    with pytest.raises(InvalidInputError, match="not a whole list"):
        load(source)


def test_the_report_has_a_strings_line_and_tells_of_other_strings():
    _, words = load('import x from "y";\nconst W = [\n  "cat",\n  "x-ray",\n];')
    assert [(skip.example, skip.line) for skip in words.skips] == [("x-ray", 4)]
    assert "other strings such as 'y'" in words.notes[0]


@pytest.mark.parametrize(
    "content",
    [
        'cat ("kitty") a pet\nreturn ("give back") to restore\n',
        "cat\t['n', 'v']\nreturn\t['v']\n",
        'word,link\ncat,=HYPERLINK("a")\nreturn,\n',
    ],
)
def test_quotes_and_brackets_beside_words_make_no_program(content):
    assert load(content)[0] == bare("cat return")
