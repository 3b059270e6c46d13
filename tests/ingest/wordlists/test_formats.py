"""Each shape of word list gives its words and frequencies, or an error that names the cure."""

import json

import pytest

from ladderdb._model.errors import InvalidInputError

from ingest.wordlists.loading import bare, load

PLAIN = dict.fromkeys(["cat", "cog", "cot"])
COUNTED = {"cat": 5400, "cot": 3100, "cog": 12}


@pytest.mark.parametrize(
    "content",
    [
        "cat\ncot\ncog",
        "\ufeffCAT\r\n\r\n  Cot \t\r\n\ufeffcog\u200b\r\n\x1a",
        "cat\rcot\rcog\r",
        "# pets\ncat  # the best\n// beds\ncot\ncog\n",
        "- cat\n- cot\n- cog\n",
        "1. cat\n2. cot\n7. cog\n",
        "1) cat\n2) cot\n3) cog\n",
        "cat, cot, cog",
        "cat cot cog\n",
        "cat;cot;cog;\n",
        "cat\tcot\tcog\n",
        "['cat', 'cot', 'cog']",
        '"cat","cot","cog"\n',
        '"cat"\n"cot"\n"cog"\n',
        "cat,\ncot,\ncog\n",
        "cat\ncot,\nco\xadg\n",
        "```text\ncat\ncot\ncog\n```\n",
        "# Pets\n\n* cat\n* cot\n\n## Parts\n\n* cog\n",
        "- cat: a pet\n- cot: a bed\n- cog: a tooth\n",
        "cat,a pet; small\ncot,a bed; narrow\ncog,a tooth; worn\n",
        "animal,definition\ncat,a pet\ncot,a bed\ncog,a tooth\n",
        '{"3": ["cat", "cot"], "4": [], "5": ["cog"]}',
        "CAT a small pet [n -S]\nCOT a narrow bed [n -S]\nCOG a tooth, small\n",
        "cat: a pet, small\ncot: a bed, narrow\ncog: a tooth, worn\n",
        "cat - a pet\ncot - a bed\ncog - a tooth\n",
        "cat\ta small pet\ncot\ta bed, narrow\ncog\ta tooth\n",
        'word,definition\ncat,"a pet,\n# small"\ncot,"a ""bed"""\ncog,tooth\n',
        "cat,noun\ncot,noun\ncog,verb\n",
        "1,cat\n2,cot\n3,cog\n",
        "rank,word\n9,cat\n4,cot\n70,cog\n",
        ",word\n0,cat\n1,cot\n5,cog\n",
        "11111\tcat\n11116\tcot\n11121\tcog\n",
        "word,length\ncat,3\ncot,3\ncog,3\n",
        '["cat", "cot", "cog"]',
        '```json\n// pets\n["cat", "cot", "cog"]\n```\n',
        '{"cat": 1, "cot": 1, "cog": 1}',
        '{"cat": 0, "cot": 1, "cog": 2}',
        '{"1": "cat", "2": "cot", "3": "cog"}',
        '{"cat": "a pet", "cot": "a bed", "cog": "a tooth"}',
        '{"title": "x", "version": 2, "nouns": ["cat", "cot", "cog"], "meta": {"a": 1}}',
        '{"data": {"words": ["cat", "cot", "cog"], "tags": ["pets"]}}',
        '[{"id": 7, "word": "cat"}, {"id": 3, "word": "cot"}, "cog"]',
        '"c\\u0061t"\n"cot"\n"cog"\n',
        "3\ncat/S\ncot/SM\tpo:noun\n\ta comment\ncog po:noun\n",
    ],
)
def test_words_without_frequencies(content):
    found, words = load(content)
    assert found == PLAIN
    assert words.skips == ()


@pytest.mark.parametrize(
    "content",
    [
        "cat 5400\ncot 3100\ncog 12\n",
        "# by plays\n5400 CAT\n3100 COT\n  12 COG\n",
        "word count\ncat 5,400\ncot 3,100\ncog 12\n",
        "cat 5 400\ncot 3\u202f100\ncog 12\n",
        "cat: 5400\ncot: 3100\ncog: 12\n",
        "cat\t\t5400\ncot\t3100\ncog\t\t\t12\n",
        "1 cat 5400\n2 cot 3100\n3 cog 12\n",
        "rank word freq\n1 cat 5400\n2 cot 3100\n3 cog 12\n",
        "cat, 5400\ncot, 3100\ncog, 12\n",
        "5400;cat\n3100;cot\n12;cog\n",
        "Wort;Häufigkeit\ncat;5.400\ncot;3.100\ncog;12\n",
        "sana;määrä\ncat;5.400,0\ncot;3.100\ncog;12\n",
        "sep=;\nword;count\ncat;5400\n;\ncot;3100\ncog;12\n",
        '"word","count"\n"cat" , "5,400"\n"cot","3,100"\n\n"cog","12"\n',
        "#,Word,Frequency Rank,Word Count\n1,cat,1,5400\n2,cot,2,3100\n3,cog,3,12\n",
        "word,count\ncat,5400\nword,count\ncot,3100\ncog,12\n",
        "cat,7\nCAT,5400\ncot,3100\ncog,12\ncog,\n",
        '{"cat": 5400, "cot": 3100, "cog": 12, "cat": 1}',
        '{"cat": {"count": 5400}, "cot": {"count": 3100}, "cog": {"count": 12}}',
        '{"words": {"cat": "5400", "cot": "3100", "cog": "12"}}',
        '[["cat", 5400], ["cot", 3100], ["cog", 12]]',
        '{"w": "cat", "n": 5400}\n{"w": "cot", "n": 3100}\n\n{"w": "cog", "n": 12}\n',
        '{"cat": 5400}\n{"cot": 3100}\n{"cog": 12}\n',
    ],
)
def test_words_with_frequencies(content):
    found, words = load(content)
    assert found == COUNTED
    assert words.skips == ()


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("My Tournament List (2026). 3 words.\n\nCAT\nCOT\nCOG\n", PLAIN),
        ("My list\n\ncat, cot, cog\n", PLAIN),
        ("Word counts, by plays\n\ncat 5400\ncot 3100\ncog 12\n", COUNTED),
        ("Top 100\n\ncat 5400\ncot 3100\ncog 12\n", COUNTED),
        ("Report,,\n,,\nid,word,count\n1,cat,5400\n2,cot,3100\n3,cog,12\n", COUNTED),
        ("Week 3\ncat 5400\ncot 3100\ncog 12\n", COUNTED),
        ("Animals\ncat, cot, cog\n", PLAIN),
        ("Spelling, week 3\ncat,a pet\ncot,a bed\ncog,a tooth\n", PLAIN),
        ("Animals\ncat,5400\ncot,3100\ncog,12\n", COUNTED),
    ],
)
def test_a_title_is_reported_as_skipped(content, expected):
    found, words = load(content)
    assert found == expected
    assert [(skip.reason, skip.count, skip.line) for skip in words.skips] == [("a title", 1, 1)]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("word\nnull\nnan\n", dict.fromkeys(["word", "null", "nan"])),
        ("word,9\nnull,4\nnan,6\n", {"word": 9, "null": 4, "nan": 6}),
        ("word,a unit of speech\ncat,a pet\n", {"word": None, "cat": None}),
        ('{"word": 9, "words": 4, "data": 6}', {"word": 9, "words": 4, "data": 6}),
        ('{"word": "a unit", "cat": "a pet"}', {"word": None, "cat": None}),
        ('{"word": "cat", "count": 3}', {"cat": 3}),
        ("cat;1,5\ncot;2,125\n", {"cat": 1.5, "cot": 2.125}),
        ("cat 1.125\ncot 0.5\n", {"cat": 1.125, "cot": 0.5}),
        ("cat 1.125\ncot 2.000.000\n", {"cat": 1125, "cot": 2_000_000}),
        (f"cat\t{2**53}\ncot\t1e-07\ncog\tn/a\n", {"cat": 2**53, "cot": 1e-07, "cog": None}),
        ("cat,12\ncot\ncog\n", {"cat": 12, "cot": None, "cog": None}),
        ("Aaron,9\ncat,4\ncot,6\n", {"aaron": 9, "cat": 4, "cot": 6}),
        ("Aaron,a name\ncat,a pet\ncot,a bed\n", bare("aaron cat cot")),
        ("Aaron,9\n\ncat,4\ncot,6\n", {"aaron": 9, "cat": 4, "cot": 6}),
        ("Aaron,\ncat,\ncot,6\ncog,2\n", {"aaron": None, "cat": None, "cot": 6, "cog": 2}),
        ("cat,NaN\ncot,7\ncog,2\n", {"cat": None, "cot": 7, "cog": 2}),
        ("cat,5400\n-,-\ncot,3100\ncog,12\n", COUNTED),
        ("Week 3\ncat\ncot\nWeek 4\ncog\n", PLAIN),
        ("Pets\n====\ncat\ncot\ncog\n", PLAIN),
        ('["cat", null, true, NaN, "cot", "cog"]', PLAIN),
        ("cat,3\nhorse,5\n", {"cat": None, "horse": None}),
        ("cat\ncatch 22\ncot\ncog\n", PLAIN),
        ("cat, ice cream, cot, cog", PLAIN),
        ("my word list\ncat, cot, cog", PLAIN),
        ("A cat", {"a": None, "cat": None}),
        ("2026\nand/or\ncat\ncot\ncog\n", PLAIN),
        ("CAT (pet) a feline\nCOT a bed [n]\nCOG\n", PLAIN),
        ("cat,5400\nword,many\ncot,3100\ncog,12\n", COUNTED),
        ("cat: a pet\nice cream: a dessert\ncot: a bed\ncog: a tooth\n", PLAIN),
        ("CAT a small pet [n -S]", {"cat": None}),
        ("word,count\ncat,5400\ncot,3100\ncog,12\nTotal,8512\n", COUNTED),
        ("cat,9\ncot,4\ntotal,2\n", {"cat": 9, "cot": 4, "total": 2}),
        ('cat\t5400\n"\t99\ncot\t3100\ncog\t12\n', COUNTED),
        ("word,count\ncat,5400\ndog,many\ncot,3100\ncog,12\n", COUNTED),
        ("word,count\ncat,1\ncot,2\ncog,3\n", {"cat": 1, "cot": 2, "cog": 3}),
        ("a 3\nb 1\nc 5\nd 2\ne 4\n", dict.fromkeys("abcde")),
    ],
)
def test_lookalikes_are_told_apart(content, expected):
    assert load(content)[0] == expected


RISING = "".join(f"{'a' * n} {n * n}\n" for n in range(1, 13))


@pytest.mark.parametrize(
    ("content", "flag", "cure", "some"),
    [
        ("cat a small pet\ncot a narrow bed\n", "--column 1", {"column": 1}, {"cot": None}),
        (
            "cat a pet, small\ncot a bed, narrow\n",
            "--column",
            {"format": "definitions"},
            {"cat": None},
        ),
        ("hot dot\nlot log\n", "--format words", {"format": "words"}, {"log": None}),
        ("hot,dot\nlot,log\n", "--format words", {"format": "words"}, {"log": None}),
        ("ice cream\nhot dog\n", "--allow . .", {"allow": " "}, {"ice cream": None}),
        ("en,fr\ncat,chat\ndog,chien\n", "--column", {"column": "FR"}, {"chien": None}),
        ("cat,9,40\ncot,4,70\n", "--column 1,2", {"column": "1,3"}, {"cot": 70}),
        ("cat,9,40\ncot,4,70\n", "--column 1, ", {"column": "1,"}, {"cot": None}),
        ("cat 1.234\ncot 987\n", "--ranked", {"ranked": True}, {"cat": 2, "cot": 1}),
        (RISING, "--column 1,2", {"column": "1,2"}, {"aaa": 9}),
        ('{"easy": ["cat"], "hard": ["cog"]}', "--column", {"column": "hard"}, {"cog": None}),
        ('{"cat": ["a pet"], "cog": ["a tooth"]}', "--column 1", {"column": 1}, {"cog": None}),
        ('{"a": {"ant": 1}, "b": {"bee": 4}}', "--column", {"column": "b"}, {"bee": 4}),
        ('[{"en": "cat", "fr": "chat"}]', "--column en", {"column": "fr"}, {"chat": None}),
    ],
)
def test_an_ambiguous_list_names_a_flag_that_works(content, flag, cure, some):
    with pytest.raises(InvalidInputError, match=flag):
        load(content)
    assert load(content, **cure)[0].items() >= some.items()


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", {}, "no words"),
        ("# nothing\n\n", {}, "no words"),
        ("[]", {}, "no words"),
        ("word,count\n", {}, "no words"),
        ("404: Not Found", {}, "several words"),
        ("count\n5400\n3100\n12\n8000\n700\n", {}, "only numbers"),
        ("plays\n5400\nNA\n12\n", {"name": "list.csv"}, "only numbers"),
        ("12\n34\n", {}, "no usable word"),
        ('word,count\ncat,1\n"cot,2\ncog,3\n', {}, "quote in the row on line 3"),
        ("word,count\ncat,12\ncot,3,100\n", {}, "more cells on line 3"),
        ('[\n"cat",\n"cot"\n"cog"]', {}, "not valid JSON on line 4"),
        ('["cat", "cot"', {}, "not valid JSON"),
        ("<!DOCTYPE html>\n<p>\ncat\n</p>", {}, "HTML"),
        ("word,count\ncat,1\n", {"column": "lemma"}, "no column 'lemma'.*'word', 'count'"),
        ("cat\ncot\n", {"column": 2}, "no column '2'"),
        ("word,count,pos\n,9,noun\n,4,verb\n", {}, "no usable word"),
        ("count,pos\n9,noun\n4,verb\n", {}, "no column of words"),
        ("cat\n", {"column": 0}, "from 1"),
        ("cat\n", {"format": "xml"}, "Unknown --format"),
    ],
)
def test_an_unusable_list_is_refused(content, options, message):
    with pytest.raises(InvalidInputError, match=message):
        load(content, **options)


@pytest.mark.parametrize(
    ("allow", "lines"),
    [
        (" ", ["hot dot dog"]),
        (",0123456789", ["cat,12", "cot,7"]),
        ("#/", ["#cat", "//cot", "c#"]),
        ("/2", ["2", "cat/s", "cot/s"]),
        ('"[]', ['["cat"]']),
        (" -", ["- cat", "cat - a pet"]),
    ],
)
def test_allowed_characters_are_never_syntax(allow, lines):
    assert load("\n".join(lines), allow=allow)[0] == dict.fromkeys(lines)


@pytest.mark.parametrize(
    ("content", "columns", "expected"),
    [
        ('{"3": ["cat"], "4": ["cold"], "5": ["catty"]}', [3, 4], bare("cat cold")),
        ("Week 3\neasy,hard,note\ncat,cold,x\ncot,,y\n", ["easy", "hard"], bare("cat cot cold")),
        ("en,n,fr,m\ncat,9,chat,4\n", ["en,n", "fr,m"], {"cat": 9, "chat": 4}),
        ('{"en": "cat", "fr": "chat"}\n{"en": "dog"}\n', ["en", "fr"], bare("cat chat dog")),
    ],
)
def test_each_column_that_is_named_is_read(content, columns, expected):
    found, words = load(content, column=columns)
    assert found == expected
    assert [skip.count for skip in words.skips] == [1] * content.startswith("Week")


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("hanzi,pinyin,english\n猫,mao,cat\n狗,gou,dog\n", "猫 狗"),
        ("english,french\ncat,chat\ndog,chien\n", "cat dog"),
        ("Tier,Bête\ncat,chat\ndog,chien\n", "cat dog"),
        ("cat,chat\ndog,chien\n", "cat dog"),
    ],
)
def test_a_column_chosen_by_number_loses_only_a_heading(content, expected):
    assert load(content, column=1)[0] == bare(expected)


def test_a_dotted_column_names_a_key_and_then_a_field():
    content = '{"easy": [{"en": "cat", "fr": "chat"}], "hard": [{"en": "dog", "fr": "chien"}]}'
    assert load(content, column="hard.fr")[0] == {"chien": None}


@pytest.mark.parametrize(
    ("second", "expected"),
    [
        ("| Word |\n|---|\n| dog |\n", {"dog": None}),
        ("| Word | Meaning |\n|:--|:--|\n| dog | a pet |\n", {"dog": None}),
        ("| Count | Word |\n|--:|---|\n| 70 | dog |\n| 3 | pig |\n", {"dog": 70, "pig": 3}),
    ],
)
def test_each_markdown_table_is_read_by_its_own_header(second, expected):
    content = f"| Word | Count |\n|---|---|\n| cat | 9 |\n| cot | 4 |\n\n## More\n\n{second}"
    assert load(content)[0] == {"cat": 9, "cot": 4, **expected}
    ranks = load(content, ranked=True)[0]
    assert list(ranks.values()) == list(range(len(ranks), 0, -1))


@pytest.mark.parametrize(
    "content",
    [
        "| Word |\n|---|\n| cat |\n|---|\n| cot |\n|---|\n| cog |\n",
        "Some prose.\n" * 12
        + "\n| Animal | Kind |\n|-|-|\n| cat | n |\n| cot | n |\n| cog | n |\n"
        + "| cog | n |\n" * 12,
        "cat|n\n" + "cot|n\n" * 12 + "--|--\ncog|n\n",
    ],
)
def test_only_the_row_that_starts_a_table_is_its_header(content):
    assert load(content)[0] == PLAIN


def test_phrases_keep_their_counts():
    assert load("ice cream 12\nhot dog 7\n", allow=" ")[0] == {"ice cream": 12, "hot dog": 7}


def test_a_lone_heading_is_one_only_in_a_csv_file_or_when_named():
    assert load("word\ncat\n", name="list.csv")[0] == {"cat": None}
    assert load("Week 3 spelling\nword\ncat\n", name="list.csv")[0] == {"cat": None}
    assert load("word\ncat\n", column="word")[0] == {"cat": None}
    assert load("word\ncat\n", format="csv")[0] == {"cat": None}
    found, words = load("word\ncat\n")
    assert "word" in found
    assert "--column word" in words.notes[0]


def test_a_csv_export_keeps_its_numbers_marks_and_signs():
    content = "word,frequency,hidden\n''tis,1,false\n'-ish,2,true\n#a,3,false\nword,1.125,false\n"
    found, words = load(content, allow="#'-")
    assert found == {"'tis": 1, "-ish": 2, "#a": 3, "word": 1.125}
    assert words.hidden == {"-ish"}


def test_a_csv_export_survives_a_spreadsheet():
    found, words = load("hidden;word;frequency;\nTRUE;cat;1,5;\nFALSE;cot;7;\n;Total;8,5;\n")
    assert (found, words.hidden) == ({"cat": 1.5, "cot": 7}, {"cat"})


def many_words(count):
    return [f"{n:06}".translate(str.maketrans("0123456789", "abcdefghij")) for n in range(count)]


@pytest.mark.parametrize(
    ("write", "line"),
    [
        ("\n".join, 120_001),
        (", ".join, 1),
        (lambda words: "".join(f"{word},7\n" for word in words), 120_001),
        (lambda words: json.dumps({"nouns": words}, indent=1), 120_003),
        (lambda words: json.dumps(dict.fromkeys(words, 7), indent=1), 120_002),
    ],
)
def test_a_list_of_many_blocks_loses_no_word_and_counts_its_lines(write, line):
    listed = many_words(150_000)
    found, words = load(write([*listed[:120_000], "x-y", *listed[120_000:]]))
    assert list(found) == listed
    assert [(skip.example, skip.line) for skip in words.skips] == [("x-y", line)]


def test_a_second_list_behind_a_large_one_is_not_overlooked():
    content = json.dumps({"guesses": many_words(250_000), "answers": ["cat"]})
    with pytest.raises(InvalidInputError, match="'guesses', 'answers'"):
        load(content)
    assert load(content, column="answers")[0] == {"cat": None}


def test_frequencies_that_start_late_are_found():
    records = [*({"word": word} for word in many_words(20_000)), {"word": "cat", "frequency": 4}]
    assert load(json.dumps(records))[0]["cat"] == 4
