"""The first cure that `load` prints is pasted back, and must give the words that were meant."""

import re
import shlex
from pathlib import Path

import pytest

import ladderdb

from ingest.wordlists.loading import bare, load

SETTINGS = "game:\n  title: pets\n  mode: daily\n  level: easy\n  lang: en\n  theme: dark\n"
CASES = [
    (
        "Word,FREQcount,CDcount,Freq_dom_PoS\ncat,90,40,10\ncot,50,20,45\n",
        "",
        {"cat": 90, "cot": 50},
    ),
    ("Word,CORPUScount,Freq_verb\ncat,800,2\ncot,60,50\n", "", {"cat": 800, "cot": 60}),
    ("Word,Freq_noun,SUBTLWF\ncat,2,800\ncot,50,60\n", "", {"cat": 800, "cot": 60}),
    ("expression,reading,meaning\n猫,ねこ,cat\n犬,いぬ,dog\n", "", bare("猫 犬")),
    (SETTINGS + "  sound: off\nwords:\n  - cat\n  - cot\n  - cog\n", "", bare("cat cot cog")),
    (SETTINGS + "words:\n- 'cat'\n- 'cot'\n", "", bare("cat cot")),
    ("title: My pets\nauthor: Jo Doe\npets: [cat, cot]\n", "", bare("cat cot")),
    (SETTINGS + "words: [cat, cot]\n", "", bare("cat cot")),
    ("1\t!\t12\n101\tthe\t900\n102\tcat\t50\n103\tcot\t7\n", "", {"the": 900, "cat": 50, "cot": 7}),
    ("12: 12  -#  -&  -=   cat\n 9:  9  -#  -&  -=   cot\n", "--ranked", {"cat": 2, "cot": 1}),
    ("12: 12  -#  -&  -=   cat\n 9:  9  -#  -&  -=   cot\n", "", {"cat": 12, "cot": 9}),
    ("#1 -> cat\n[2] -> => cot\n(3) x1 -> => cog\n", "", bare("cat cot cog")),
    ("- cat\n- x-ray\n", "", bare("cat x-ray")),
    ("cat 9\nice cream 7\ncot 2\n", "", {"cat": 9, "ice cream": 7, "cot": 2}),
    ('W = ["cat", "don\'t"]', "", bare("cat don't")),
    ("word,frequency,hidden\ncat,9,maybe\n", "", {"cat": 9}),
    ("cat\nmp3\n", "", bare("cat mp3")),
    ("cat\netc.\n", "", bare("cat etc.")),
    ("12\n34\n", "", bare("12 34")),
    ("cat a small pet\ncot a narrow bed\n", "", bare("cat cot")),
]
CURE = re.compile(r"""--(?:allow|extract) (?:'.*?'|".*?"|\d+)|--(?:column|format) (?!WORD)[\w,]+""")


@pytest.mark.parametrize(("content", "given", "expected"), CASES, ids=range(len(CASES)))
def test_following_the_advice_gives_the_right_words(run, content, given, expected):
    Path("list.txt").write_text(content, encoding="utf-8")
    refused = run(f"load list.txt --dry-run {given}")
    cure = shlex.split(CURE.search(refused.err + refused.out)[0])
    kept = [] if given.startswith("--column") else given.split()
    assert run("load list.txt --db words.db", *kept, *cure).code == 0
    exported = run("export --db words.db --format json").json["words"]
    assert {it["word"]: it.get("frequency") for it in exported} == expected


@pytest.mark.parametrize(
    ("content", "pattern", "expected"),
    [
        (
            "dictionary=main:en,locale=en\n word=cat,f=200\n word=cot,f=120\n",
            r"word=(\w+)",
            "cat cot",
        ),
        ("cat\ncats%\ncots!\n", "^[^%!]+", "cat cats cots"),
        ("word,count\ncat,9\ncats%,4\n", r"(\w+)%?,\d", "cat cats"),
        ("can1\tv\ncan2\tn\n", r"^\D+", "can"),
        ("can1\tv\ncan2\tn\ncat\tn\ncot\tn\ncog\tn\n", r"^[^\d\t]+", "can cat cot cog"),
        ("-가13\n가다01\n바다\n", r"[^-\d]+", "가 가다 바다"),
        ("cat/n\ncot\ncog\n", "^[^/]+", "cat cot cog"),
        ("<list><w>cat</w><w>cot</w></list>", "<w>(.*?)</w>", "cat cot"),
        (
            'W = [{word: "cat", clue: "pet"}, {word: "cot", clue: "bed"}]',
            'word: "(.*?)"',
            "cat cot",
        ),
    ],
    ids=range(9),
)
def test_where_a_word_has_more_around_it_only_extract_is_named(run, content, pattern, expected):
    Path("list.txt").write_text(content, encoding="utf-8")
    result = run("load list.txt --dry-run")
    assert "--extract" in result.err + result.out
    assert not CURE.search(result.err + result.out)
    assert load(content, extract=pattern)[0] == bare(expected)


def test_ranks_that_were_left_out_can_be_had_as_the_note_says():
    content = "1 the\n2 of\n3 and\n"
    (note,) = load(content)[1].notes
    assert re.search("--ranked.*--column 2,1", note)
    assert load(content, ranked=True)[0] == {"the": 3, "of": 2, "and": 1}
    assert load(content, column="2,1")[0] == {"the": 1, "of": 2, "and": 3}


@pytest.mark.parametrize("content", [content for content, _, _ in CASES], ids=range(len(CASES)))
def test_python_callers_are_given_no_flags(content):
    Path("list.txt").write_text(content, encoding="utf-8")
    with (
        ladderdb.Database("words.db", create=True) as db,
        pytest.raises(ladderdb.InvalidInputError) as caught,
    ):
        db.dictionary("default", create=True).load("list.txt", strict=True)
    assert not re.search("--[a-z]", str(caught.value))


def test_an_edit_points_to_load_only_for_advice_on_its_options(run):
    run("add cat --db words.db")
    Path("my--list.txt").write_text("")
    said = run("add --file my--list.txt --db words.db").err
    assert "empty" in said
    assert "load" not in said
    Path("two.csv").write_text("cat,chat\ndog,chien\n")
    assert "Only `load` has --column" in run("add --file two.csv --db words.db").err


@pytest.mark.parametrize("word", ["#cat", "//cat"])
def test_a_sign_that_is_folded_away_starts_no_comment(run, word):
    Path("list.txt").write_text("cot\n")
    run("load list.txt --db words.db --fold #=,/=")
    run("add --db words.db", word)
    run("export --db words.db -o list.txt")
    assert run("load list.txt --db words.db --replace --strict").code == 0
    assert run("export --db words.db").out.split() == [word, "cot"]
