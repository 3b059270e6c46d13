"""Lists that invite a misreading are read rightly, refused with a flag that works, or noted."""

import io

import pytest

from ladderdb._ingest.wordlists import ReadOptions, read
from ladderdb._model.errors import InvalidInputError
from ladderdb._model.letters import Letters

from ingest.wordlists.loading import bare, load


def numbered(numbers):
    spell = str.maketrans("0123456789", "abcdefghij")
    return "".join(f"{n}\t{str(at).translate(spell)}\n" for at, n in enumerate(numbers))


GAPS = "1 the\n2 of\n3 and\n5 cat\n6 cot\n7 cog\n9 dog\n12 dot\n"
MIXED = '{"cat":"a pet","cot":["bed","crib"],"dog":"a pet"}'
GERMAN = '{"cat":"Katze","dog":"Hund","word":"Wort","house":"Haus"}'


@pytest.mark.parametrize("content", [GAPS, numbered([*range(1, 6000, 3), 5998])])
def test_rising_numbers_are_refused(content):
    with pytest.raises(InvalidInputError, match=r"only rise.*--column 2,1.*--ranked"):
        load(content)
    assert min(load(content, column="2,1")[0].values()) == 1


@pytest.mark.parametrize("content", ["cat 5\ncot 70\n", numbered([1] * 20 + [2, 2, 5, 70])])
def test_few_or_much_tied_rising_numbers_are_kept_with_a_note(content):
    found, words = load(content)
    assert max(found.values()) == 70
    assert "--ranked" in " ".join(words.notes)


@pytest.mark.parametrize(
    "content",
    [
        "# rank word\n1 the\n50 cat\n9 cot\n",
        "# Top words\n#rank\tword\n1\tthe\n50\tcat\n9\tcot\n",
        '{"ranks":{"cat":50,"the":1,"cot":900}}',
        '{"ranks":[["cat",50],["the",1],["cot",900]]}',
        numbered([7, *(n * 7 % 3001 for n in range(1, 2000))]),
        "word,meaning_count\ncat,9\ncot,2\n",
        "word,rarity\ncat,1\ncot,40\ncog,9\n",
    ],
)
def test_other_numbers_are_left_out_with_a_note(content):
    found, words = load(content)
    assert set(found.values()) == {None}
    assert "--column" in " ".join(words.notes)


@pytest.mark.parametrize(
    "content",
    [
        "# word counts\n50 cat\n9 cot\n",
        "word,vowel_count,usage\ncat,1,50\ncot,1,9\n",
        "word,total_count\ncat,50\ncot,9\n",
        "cat 50\nice cream 7\ncot 9\nnew york 9\n",
        '{"ranking":[{"word":"cat","count":50},{"word":"cot","count":9}]}',
    ],
)
def test_frequencies_are_kept(content):
    assert load(content)[0] == {"cat": 50, "cot": 9}


def test_advice_about_a_list_under_a_key_names_the_key():
    content = '{"ranks":{"cat":50,"the":1}}'
    assert "--column ranks.1,2" in load(content)[1].notes[0]
    assert load(content, column="ranks.1,2")[0] == {"cat": 50, "the": 1}


@pytest.mark.parametrize(
    ("content", "flag", "expected"),
    [
        (MIXED, "column 1", bare("cat cot dog")),
        ('{"cat":[],"cot":[],"dog":["pet"]}', "column 1", bare("cat cot dog")),
        ('{"cat":"a pet","data":["facts"]}', "column 1", bare("cat data")),
        ('{"meta":{"tags":["game"]},"cat":5,"cot":3}', "column 1", {"cat": 5, "cot": 3}),
        (GERMAN, "column 1", bare("cat dog word house")),
        (GERMAN, "column word", bare("wort")),
        ("Words: cat, cot, cog", "format words", bare("cat cot cog")),
        ("Pets: cat, dog\nBeds: cot, bunk\n", "format words", bare("cat dog cot bunk")),
        ("Pets: cat\nBeds: cot, bunk\n", "format words", bare("cat cot bunk")),
        ("A: aa ab ad\nB: ba be bi\nD: da do\n", "format words", bare("aa ab ad ba be bi da do")),
        ("COLD cord card ward warm", "format words", bare("cold cord card ward warm")),
        ("cat: a pet\ncot: a bed\ndog: [noun, verb]\n", "format definitions", bare("cat cot dog")),
        ("dog,hound\ncat,a pet\ncot,a bed\ncog,a tooth\n", "column 1", bare("dog cat cot cog")),
        ("sana,selitys\ncat,a pet\ncot,a bed\ncog,a tooth\n", "column sana", bare("cat cot cog")),
        ("cat, cot, cog,\ndog, dig\n", "format words", bare("cat cot cog dog dig")),
        ("cat: feline, pet\ncot: bed, crib\n", "format definitions", bare("cat cot")),
    ],
)
def test_a_doubtful_list_names_a_flag_that_works(content, flag, expected):
    with pytest.raises(InvalidInputError, match=f"--{flag}"):
        load(content)
    assert load(content, **dict([flag.split()]))[0] == expected


@pytest.mark.parametrize(
    ("content", "key"),
    [('{"title":"x","nouns":["cat"]}', "nouns"), ('{"data":{"words":["cat"]}}', "data.words")],
)
def test_the_key_of_a_list_is_named(content, key):
    found, words = load(content)
    assert found == bare("cat")
    assert f"'{key}'" in " ".join(words.notes)


@pytest.mark.parametrize("phrase", ["ICE CREAM a dessert", "ice cream a dessert"])
def test_a_phrase_among_definitions_is_skipped(phrase):
    found, words = load(f"{phrase}\nCAT A pet\nCOT a bed\n")
    assert (found, len(words.skips)) == (bare("cat cot"), 1)


def test_definitions_mostly_of_phrases_name_flags_that_keep_them():
    content = "ICE CREAM a dessert\nHOT DOG a snack\nCAT a pet\n"
    assert load(content)[0] == bare("cat")
    with pytest.raises(InvalidInputError, match=r"--allow . . --format definitions"):
        load(content, strict=True)
    options = ReadOptions(format="definitions")
    words = read([io.StringIO(content)], options, lambda own: Letters(allow=" "))
    assert words.take(9)[0] == ["ice cream"]


@pytest.mark.parametrize("heading", ["Answer", "Name", "solution", "text", '"x"'])
@pytest.mark.parametrize("how", [{"name": "list.csv"}, {"format": "csv"}])
def test_a_usual_heading_of_one_column_is_no_word(heading, how):
    content = f"{heading}\ncigar\nrebut\n"
    found, words = load(content, **how)
    assert found == bare("cigar rebut")
    assert "--column 1" in " ".join(words.notes)
    assert len(load(content, column=1, **how)[0]) == 3


@pytest.mark.parametrize(
    ("first", "name"), [("animal", "list.csv"), ("Animal", "list"), ("answer", "list")]
)
def test_a_possible_heading_is_noted(first, name):
    found, words = load(f"{first}\ncat\ndog\n", name=name)
    assert len(found) == 3
    assert f"--column {first}" in " ".join(words.notes)
    assert load(f"{first}\ncat\ndog\n", name=name, column=first)[0] == bare("cat dog")


@pytest.mark.parametrize(
    "content",
    [
        "| word |\n|---|\n| cat |\n| cot |\n| cog |\n",
        "| Animal |\n| :-: |\n| cat |\n| cot |\n| cog |\n",
        '"","x"\n"1","cat"\n"2","cot"\n"3","cog"\n',
        "'cat',\n'cot',\n'cog'\n",
        "'cat'\n'cot'\n'cog'\n",
        "[\n  'cat', 'cot',\n  'cog'\n]\n",
        'var words = ["cat", "cot", "cog"]',
        'const words: string[] = [\n  "cat",\n  "cot",\n  "cog",\n];\n',
    ],
)
def test_syntax_around_the_words_is_dropped(content):
    assert load(content)[0] == bare("cat cot cog")


def test_a_stream_is_not_called_standard_input():
    stream = io.StringIO("cat")
    stream.close()
    with pytest.raises(InvalidInputError, match="the stream given cannot be read"):
        read([stream], ReadOptions(), lambda own: Letters())


@pytest.mark.parametrize("kind", [set, frozenset])
def test_a_set_cannot_be_ranked(kind):
    with pytest.raises(InvalidInputError, match="no order"):
        read([kind(["cat", "cot"])], ReadOptions(ranked=True), lambda own: Letters())


@pytest.mark.parametrize(
    "content",
    [
        "- cat\n- cot\n- dog\n",
        "words:\n  - cat\n  - cot\n  - dog\n",
        "---\npets:\n  - cat\n  - dog\nbeds:\n  - cot\n",
        "cat: [n, v]\ncot: [n]\ndog: [n]\n",
    ],
)
def test_a_list_or_glossary_is_not_refused_as_settings(content):
    assert load(content)[0] == bare("cat cot dog")
