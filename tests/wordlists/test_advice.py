"""The first cure that `load` prints is pasted back, and must give the words that were meant."""

import re
import shlex
from pathlib import Path

import pytest

import ladderdb

from wordlists.loading import bare

SETTINGS = "game:\n  title: pets\n  mode: daily\n  level: easy\n  lang: en\n  theme: dark\n"
CASES = [
    (
        "Word,FREQcount,CDcount,Freq_dom_PoS\ncat,90,40,10\ncot,50,20,45\n",
        "",
        {"cat": 90, "cot": 50},
    ),
    (SETTINGS + "  sound: off\nwords:\n  - cat\n  - cot\n  - cog\n", "", bare("cat cot cog")),
    (SETTINGS + "words:\n- 'cat'\n- 'cot'\n", "", bare("cat cot")),
    ("title: My pets\nauthor: Jo Doe\npets: [cat, cot]\n", "", bare("cat cot")),
    (SETTINGS + "words: [cat, cot]\n", "", bare("cat cot")),
    ("app:\n  mode: daily\n  size: 5\npets:\n  - cat\n  - cot\n", "--column 1", bare("cat cot")),
    ("1\t!\t12\n101\tthe\t900\n102\tcat\t50\n103\tcot\t7\n", "", {"the": 900, "cat": 50, "cot": 7}),
    ("12: 12  -#  -&  -=   cat\n 9:  9  -#  -&  -=   cot\n", "--ranked", {"cat": 2, "cot": 1}),
    ("12: 12  -#  -&  -=   cat\n 9:  9  -#  -&  -=   cot\n", "", {"cat": 12, "cot": 9}),
    ("#1 -> cat\n[2] -> => cot\n(3) x1 -> => cog\n", "", bare("cat cot cog")),
    ("cat\ncats%\ncot\ncots!\n", "", bare("cat cats cot cots")),
    ("can1\tv\ncan2\tn\n", "", bare("can")),
    ("can1\tv\ncan2\tn\ncat\tn\ncot\tn\ncog\tn\n", "", bare("can cat cot cog")),
    ("cat\nmp3\n", "", bare("cat mp3")),
    ("cat\netc.\n", "", bare("cat etc.")),
    ("12\n34\n", "", bare("12 34")),
    ("cat a small pet\ncot a narrow bed\n", "", bare("cat cot")),
]
CURE = re.compile(r"""--(?:allow|extract) (?:'.*?'|".*?"|\d+)|--(?:column|format) [\w,]+""")


@pytest.mark.parametrize(("content", "given", "expected"), CASES, ids=range(len(CASES)))
def test_following_the_advice_gives_the_right_words(run, content, given, expected):
    Path("list.txt").write_text(content)
    refused = run(f"load list.txt --dry-run {given}")
    cure = shlex.split(CURE.search(refused.err + refused.out)[0])
    kept = [] if given.startswith("--column") else given.split()
    assert run("load list.txt --db words.db", *kept, *cure).code == 0
    exported = run("export --db words.db --format json").json["words"]
    assert {it["word"]: it.get("frequency") for it in exported} == expected


@pytest.mark.parametrize(
    "content",
    [
        "dictionary=main:en,locale=en\n word=cat,f=200\n word=cot,f=120\n",
        "word,count\ncat,9\ncats%,4\ncot,2\n",
        "- cat\n- cats%\n",
    ],
)
def test_where_no_pattern_is_sure_extract_is_named_and_allow_is_not(run, content):
    Path("list.txt").write_text(content)
    result = run("load list.txt --dry-run")
    assert "--extract" in result.err + result.out
    assert not CURE.search(result.err + result.out)


@pytest.mark.parametrize("content", [content for content, _, _ in CASES], ids=range(len(CASES)))
def test_python_callers_are_given_no_flags(content):
    Path("list.txt").write_text(content)
    with (
        ladderdb.Database("words.db", create=True) as db,
        pytest.raises(ladderdb.InvalidInputError) as caught,
    ):
        db.dictionary("default", create=True).load("list.txt", strict=True)
    assert not re.search("--[a-z]", str(caught.value))
