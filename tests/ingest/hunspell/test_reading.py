"""An .aff and a .dic are read as `hunspell` reads them, or refused with the line at fault."""

import itertools

import pytest

from ladderdb import InvalidInputError
from ladderdb._ingest import hunspell
from ladderdb._model.letters import Letters

from ingest.hunspell.spelling import accepted, installed, parsed

SUFFIX = "SFX A Y 1\nSFX A 0 s .\n"


def words(aff, dic):
    return {stem.word for stem in hunspell.stems(*parsed(aff, dic)) if not stem.objection}


def forms(aff, dic, **options):
    return hunspell.inflect(*parsed(aff, dic), Letters(), **options)


@pytest.mark.parametrize(
    ("aff", "dic", "expected"),
    [
        ("SET UTF-8\nIGNORE \u0301\n", "1\nрука\u0301\n", {"рука"}),
        ("FLAG num\nFORBIDDENWORD 7\n", "2\nfoo/007\nbar/70\n", {"bar"}),
        ("FORBIDDENWORD X\n", "4\nfoo/X\nfoo\nbar\nbar/X\n", {"bar"}),
        (b"SET UTF-8\nNEEDAFFIX \xe9\n", b"2\nfoo/\xe9\ncaf\xc3\xa9/\xe8\n", {"café"}),
        ("NEEDAFFIX N\nSFX A Y 1\nSFX A 0 0 o\n", "3\nfoo/NA\nbar/NA\nboo/N\n", {"foo"}),
        ("NEEDAFFIX N\nPFX A Y 1\nPFX A 0 0 f\n", "2\nfoo/NA\nbar/NA\n", {"foo"}),
        ("FLAG long\nONLYINCOMPOUND ab\n", "2\nfoo/xaby\nbar/xyab\n", {"foo"}),
    ],
)
def test_a_stem_is_a_word_when_hunspell_takes_it(aff, dic, expected, tmp_path):
    assert words(aff, dic) == forms(aff, dic).keys() == expected
    for name, content in (("x.aff", aff), ("x.dic", dic)):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    assert accepted(tmp_path / "x.dic", ["foo", "bar", "boo", *expected]) == expected


def test_french_stems_that_take_an_empty_affix_are_words():
    dic = installed("fr")
    found = words(dic.with_suffix(".aff").read_bytes(), dic.read_bytes())
    assert {"chat", "maison", "table"} <= found
    assert 70_000 < len({word.lower() for word in found if word.isalpha()}) < 80_000


def test_each_stem_that_is_no_word_has_its_reason_and_line():
    aff = "NEEDAFFIX N\nONLYINCOMPOUND O\nFORBIDDENWORD X\n"
    stems = hunspell.stems(*parsed(aff, "4\n# remark\ncat po:noun\na/N\n\nb/O\tremark\nc/X\n"))
    assert list(stems) == [
        ("cat", 3, None),
        ("a", 4, "not a word without an affix"),
        ("b", 6, "a word only inside compounds"),
        ("c", 7, "forbidden by the .aff"),
    ]


def test_files_saved_on_windows_read_the_same():
    aff, dic = f"SET UTF-8\n{SUFFIX}", "1\ncafé/A\n"
    saved = ("\ufeff" + text.replace("\n", " \r\n") for text in (aff, dic))
    assert forms(*saved) == forms(aff, dic) == {"café": 2, "cafés": 2}


def test_a_forbidden_stem_bars_its_forms_unless_they_are_listed():
    dic = "5\ncat/AX\nca/B\ndog/AX\ndogs\ncow/A\n"
    found = forms(f"FORBIDDENWORD X\n{SUFFIX}SFX B Y 1\nSFX B 0 ts .\n", dic)
    assert found.keys() == {"ca", "dogs", "cow", "cows"}


def test_an_affix_that_is_not_letters_is_used_only_if_its_signs_are_allowed():
    entries, affixes = parsed("PFX L Y 1\nPFX L 0 l' .\n", "1\neau/L\n")
    assert hunspell.inflect(entries, affixes, Letters()).keys() == {"eau"}
    assert hunspell.inflect(entries, affixes, Letters(allow="'")).keys() == {"eau", "l'eau"}


@pytest.mark.parametrize(
    ("aff", "problem"),
    [
        ("SFX A Y 2\nSFX A 0 s .\n", "line 1: it announces 2 SFX lines, but has 1"),
        ("SFX A Y 2\nSFX A 0 s .\nPFX A Y 1\nPFX A 0 x .\n", "line 1: it announces 2 SFX"),
        ("SFX A Y 2\nSFX A 0 s .\nPFX B 0 x .\n", "line 1: it announces 2 SFX"),
        (f"{SUFFIX}SFX A 0 ed .\n", "line 3: this SFX line is past the count"),
        ("\nSFX A Y\n", "line 2: a table of affixes starts with"),
        ("SFX A Y 1\nSFX B 0 s .\n", "line 2: the table on line 1 is for another flag"),
        ("SFX A Y 1\nSFX A 0\n", "line 2: an affix needs"),
        ("SFX A Y 1\nSFX A 0 s [ab\n", r"line 2: the condition '\[ab' lacks"),
        (f"FLAG num\n{SUFFIX}", "line 2: 'A' is not a flag under FLAG num"),
        ("\n", "line 1: the file is empty"),
        ("FLAG short\n", "line 1: FLAG takes"),
        ("NEEDAFFIX\n", "line 1: NEEDAFFIX needs a value"),
        ("OCONV 1\nOCONV a\n", "line 2: a conversion needs"),
        (b"SFX A Y 1\nSFX A 0 \xe9 .\n", "line 2: it is not utf-8"),
        (SUFFIX.encode("utf-16"), "line 1: it is UTF-16"),
    ],
)
def test_a_broken_aff_still_gives_stems_but_no_forms(aff, problem):
    assert words(aff, "1\ncat/A\n") == {"cat"}
    with pytest.raises(InvalidInputError, match=f"x.aff, {problem}"):
        forms(aff, "1\ncat/A\n")


@pytest.mark.parametrize("encoding", ["klingon", "utf-16", "hex"])
def test_an_encoding_that_cannot_be_used_is_refused_unless_another_is_given(encoding):
    aff = f"\nSET {encoding}\n".encode()
    with pytest.raises(InvalidInputError, match=f"unknown encoding '{encoding}' on line 2"):
        hunspell.read_affixes(aff, "x.aff")
    assert hunspell.read_affixes(aff, "x.aff", "cp1252").encoding == "cp1252"


def test_a_stem_in_another_encoding_is_refused_with_its_line():
    with pytest.raises(InvalidInputError, match=r"x\.dic is not utf-8 on line 3"):
        parsed("SET UTF-8\n", b"2\ncat\ncaf\xe9\n")


def test_too_many_forms_are_refused_with_a_length_that_fits():
    endings = ["".join(it) for size in range(1, 5) for it in itertools.product("abcd", repeat=size)]
    aff = f"SFX A Y {len(endings)}\n" + "".join(f"SFX A 0 {it} .\n" for it in endings)
    dic = "3\nx/A\ny/A\nz/A\n"
    with pytest.raises(InvalidInputError, match=r"over 400 forms .* Give max_length=4"):
        forms(aff, dic, max_forms=400)
    # Close enough to the limit that only making them all shows it.
    with pytest.raises(InvalidInputError, match="Give max_length=4"):
        forms(aff, dic, max_forms=1000)
    assert len(forms(aff, dic, max_length=4, max_forms=400)) == 3 * (1 + 4 + 16 + 64)


@pytest.mark.parametrize("mark", ["", "X"])
def test_one_stem_with_countless_forms_is_refused_wherever_it_stands(mark):
    pairs = ["".join(it) for it in itertools.product("abcdefghijklmnopqrst", repeat=2)]
    aff = "FORBIDDENWORD X\n" + "".join(
        f"{table} Y 400\n" + "".join(f"{table} 0 {it}{more} .\n" for it in pairs)
        for table, more in [("PFX P", ""), ("SFX A", "/B"), ("SFX B", "")]
    )
    # Among so many, the estimate looks at every other stem, and so misses the second.
    dic = f"1002\nz\nx/PA{mark}\n" + "z\n" * 1000
    with pytest.raises(InvalidInputError, match=r"over 5,000 forms .* Give max_length=4"):
        forms(aff, dic, max_forms=5000)
    assert len(forms(aff, dic, max_length=4, max_forms=5000)) == (1 if mark else 802)


def test_a_shorter_length_is_advised_even_where_the_sample_sees_no_trouble():
    distinct = map("".join, itertools.product("abcde", repeat=4))
    dic = "1250\n" + "".join(f"z\n{word}\n" for word in distinct)
    with pytest.raises(InvalidInputError, match="Give max_length=3"):
        forms(SUFFIX, dic, max_length=4, max_forms=400)


@pytest.mark.parametrize("typed", ["a", "z"])
def test_a_form_that_cannot_be_typed_is_no_word(typed, tmp_path):
    (tmp_path / "x.aff").write_text(aff := f"ICONV 1\nICONV m {typed}\n")
    (tmp_path / "x.dic").write_text(dic := "2\nmoo\nboo\n")
    assert forms(aff, dic).keys() == accepted(tmp_path / "x.dic", ["moo", "boo"]) == {"boo"}


def test_a_circumfix_needs_both_its_halves(tmp_path):
    aff = "CIRCUMFIX C\nPFX P Y 2\nPFX P 0 ge/C .\nPFX P 0 un .\n"
    aff += "SFX S Y 2\nSFX S 0 t/C .\nSFX S 0 en .\n"
    (tmp_path / "x.aff").write_text(aff)
    (tmp_path / "x.dic").write_text(dic := "1\nsag/PS\n")
    tried = [f"{a}sag{b}" for a in ("", "ge", "un") for b in ("", "t", "en")]
    expected = {"sag", "sagen", "unsag", "unsagen", "gesagt"}
    assert forms(aff, dic).keys() == expected
    # It lets the first half stand alone, which no dictionary means.
    assert accepted(tmp_path / "x.dic", tried) - {"gesag"} == expected


def test_an_affix_with_a_mistyped_keyword_is_read_as_hunspell_reads_it(tmp_path):
    (tmp_path / "x.aff").write_text(aff := "SFX A Y 3\nSFX A 0 s .\nSFT A 0 ed\nPFX A 0 er .\n")
    (tmp_path / "x.dic").write_text(dic := "1\nwalk/A\n")
    expected = {"walk", "walks", "walked", "walker"}
    assert forms(aff, dic).keys() == accepted(tmp_path / "x.dic", [*expected, "erwalk"]) == expected
    assert parsed(aff, dic)[1].slip.startswith("line 3 of x.aff starts with 'SFT'")


def test_inflecting_reports_its_progress():
    reports = []
    forms(SUFFIX, "2\ncat/A\ndog/A\n", progress=lambda *report: reports.append(report))
    assert reports == [("Inflecting by x.aff", 0, 2), ("Inflecting by x.aff", 2, 2)]
