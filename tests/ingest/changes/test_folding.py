"""Spellings that fold alike are one word, shown as the commonest of them."""

import io
import json
import random
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ladderdb
from ladderdb import Rules
from ladderdb._model.letters import Letters


@pytest.mark.parametrize(
    ("rules", "typed", "folded"),
    [
        ("accents", "PÈRE", "pere"),
        ("accents", "pe\u0300re", "pere"),
        ("accents", "ẹ\u0301", "e"),
        ("accents", "йодø", "йодø"),
        ("accents", "कि", "कि"),
        ("accents,ñ=ñ", "Ñandú", "ñandu"),
        ("accents, Œ=OE", "cœur", "coeur"),
        ("accents,ê=ê", "tiếng", "tiêng"),
        ("accents,i=y", "Ýí", "yy"),
        ("accents,u=v", "lǘ", "lv"),
        ("accents,ς=σ", "ΝΌΜΟΣ", "νομοσ"),
        ("-=", "co-op", "coop"),
        ("$=s", "ca$h$", "cashs"),
        ("accents,\u0301=\u0301", "q\u0301\u0300", "q\u0301"),
        ("accents", "ю\u0301", "ю\u0301"),
        ("é=e,-=", "e-\u0301", "e"),
        ("kana", "パンぱん", "ぱんぱん"),
        ("KANA", "ﾊﾟﾝｹｰｷ", "ぱんけーき"),
        ("kana", "ァヴヵヶヽヾヷ猫", "ぁゔゕゖゝゞわ\u3099猫"),
        ("kana,ぁ=あ,ヶ=ヶ", "ファヶ", "ふあヶ"),
        ("kana,ゔぁ=ば", "ヴァン", "ばん"),
        ("jamo", "한과닭", "ㅎㅏㄴㄱㅘㄷㅏㄺ"),
        ("jamo,ㅘ=ㅗㅏ", "과", "ㄱㅗㅏ"),
        ("harakat", "كَتَّبَ هٰـذا", "كتب هذا"),
        ("harakat", "سَا\u0654َلَ", "سأل"),
        ("harakat", "パン한é", "パン한é"),
        ("jamo,kana", "كَé", "كَé"),
        ("OÀ=òa", "HOÀ", "hòa"),
        ("ch=k,sch=x,s=z", "schachs", "xakz"),
        ("ab=x,abc=y", "abcab", "yx"),
        ("c=k,ch=ch", "coach", "koach"),
        ("accents,üe=ue,ss=s,-=", "śs-s", "s"),
        ("n~=ñ,.*=", "an~o.*", "año"),
    ],
)
def test_what_rules_make_of_a_word(rules, typed, folded):
    assert Letters().overridden(fold=rules).normalize(typed) == folded


def test_jamo_are_the_letters_that_unicode_names_for_each_syllable():
    syllables = "".join(map(chr, range(0xAC00, 0xD7A4)))
    parts = (unicodedata.name(it).split()[-1] for it in unicodedata.normalize("NFD", syllables))
    named = "".join(unicodedata.lookup(f"HANGUL LETTER {it}") for it in parts)
    assert Letters().overridden(fold="jamo").normalize(syllables) == named


def test_rules_are_stored_in_one_form():
    assert (
        Letters().overridden(fold=" Ph = F, kana,,b=,Accents,ph=f").fold == "accents,kana,b=,ph=f"
    )


def test_any_pairs_are_refused_or_fold_a_word_once_and_for_all():
    chance, accepted = random.Random(0), 0

    def text(least, most):
        return "".join(chance.choices("abcé", k=chance.randint(least, most)))

    for _ in range(1500):
        rules = [f"{text(1, 3)}={text(0, 3)}" for _ in range(chance.randint(1, 3))]
        try:
            letters = Letters().overridden(fold=",".join([*rules, chance.choice(["accents", ""])]))
        except ladderdb.InvalidInputError:
            continue
        accepted += 1
        words = [text(1, 9) for _ in range(10)]
        folded = letters.normalize("\n".join(words))
        assert folded.split("\n") == list(map(letters.normalize, words))
        assert letters.normalize(folded) == folded
    assert accepted > 300


@settings(max_examples=200, derandomize=True, database=None, deadline=None)
@given(
    st.sampled_from(["accents", "accents,ñ=ñ,ς=σ", "ё=е,-=", "accents,-=,œ=oe", "accents,ê=ê,-="]),
    st.text("aeéñnÑΣσςάёеœê-\u0301\u0302\u0303\u0308\u0323"),
)
def test_a_folded_word_folds_to_itself(rules, text):
    letters = Letters().overridden(fold=rules)
    assert letters.normalize(letters.normalize(text)) == letters.normalize(text)


@pytest.mark.parametrize(
    ("rules", "said"),
    [
        ("acents", "takes accents, harakat, jamo, kana"),
        ("=k", "takes"),
        ("a=b=c", "takes"),
        ("a=b,a=c", "two ways"),
        ("a=b,b=c", "a=c"),
        ("kana,x=パ", "x=ぱ"),
        ("ab=bbaa", "folded again"),
        ("ab=ac,cd=bd", "folded again"),
        ("ab=xy,zxyz=", "folded again"),
        ("ab=xy,zx=", "folded again"),
    ],
)
def test_bad_rules_are_refused(rules, said):
    with pytest.raises(ladderdb.InvalidInputError, match=said):
        Letters().overridden(fold=rules)


def test_every_query_takes_any_spelling_and_shows_the_listed_one(cli, make):
    words = make("père mère mare île", fold="accents")
    assert cli("solve PERE mare").out == "père mère mare\n"
    assert cli("neighbors mere --json").json["word"] == "mère"
    ladder = ("père", "mère", "mare")
    for it in (words, words.snapshot()):
        assert it.normalize("Père") == "pere"
        assert it.solve("pere", "màre", cost="alphabet").words == ladder
        assert [each.words for each in it.solve_all("pere", "mare")] == [ladder]
        assert next(it.solve_many([("pere", "mare")])).words == ladder
        assert it.solve_graph("pere", "mare").edges == (ladder[:2], ladder[1:])
        assert it.neighbors("mere", rules=Rules(avoid=["maré"])) == ["père"]
        assert it.match("?é?e") == ["mère", "père"]
        assert it.distances("pere") == {"père": 0, "mère": 1, "mare": 2}
        assert it.components() == [["mare", "mère", "père"], ["île"]]
        assert (it.isolated(), it.hubs(limit=1)[0].word) == (["île"], "mère")
        assert (it.hint("pere", "mare").next, it.longest().end) == ("mère", "père")
        assert it.verify("pere MERE maré", start="père").optimal
        assert it.puzzles(steps=2, start="pere")[0].solution == ladder
        it.export_graph(text := io.StringIO())
        assert text.getvalue() == "mare\tmère\nmère\tpère\n"
        with pytest.raises(ladderdb.UnknownWordError) as error:
            it.lookup("pare")
        assert error.value.suggestions == ["mare", "père"]


def test_the_commonest_spelling_is_shown_whenever_it_came(make):
    words = make("côté cote côte", fold="accents")

    def shown():
        found = words.lookup("COTE")
        return found.word, found.frequency

    assert (words.info().words, shown()) == (1, ("cote", None))
    words.load({"côté": 90, "côte": 40, "coté": 500}, frequencies_only=True)
    assert shown() == ("côté", 90)
    assert words.add({"côté": 10}).changed == 0
    assert shown() == ("côte", 40)
    words.load({"cotè": 70}, frequencies_only=True)
    assert shown() == ("côte", 70)
    assert words.remove(["cóte"]).words == 0


def test_a_load_says_when_it_changes_the_spelling_shown(make):
    [note] = make("père mère", fold="accents").load(["PERE"]).notes
    assert "1 word will now be shown in another spelling, such as 'pere'" in note


def test_a_languages_defaults_overrule_nothing_that_is_stored(make):
    words = make({"pute": 10, "mare": 4000, "côte": 5000}, language="fr")
    assert words.unhide(["pute"]).changed == 1
    words.load(["mare", "cote", "mère"], language="fr")
    found = [words.lookup(it) for it in ("mare", "cote", "pute")]
    assert [(it.word, it.frequency, it.hidden) for it in found] == [
        ("mare", 4000, False),
        ("côte", 5000, False),
        ("pute", 10, False),
    ]
    assert 3 < words.lookup("mere").frequency < 8
    assert "was fr stay" in words.load(["pute"], language="de", replace=True).notes[-1]


def test_lengths_go_by_the_folded_form(make):
    report = make(["x"]).load(["cœur", "coeur", "sœur"], replace=True, fold="œ=oe")
    assert (report.kept, report.duplicates) == (2, 1)
    assert list(make("cœur soeur", fold="œ=oe").stats().by_length) == [5]


def test_under_jamo_a_syllable_is_its_letters_and_is_shown_whole(cli, make):
    words = make("한 할 곰 하 하나", fold="jamo")
    assert cli("neighbors 한").lines == ["할"]
    for it in (words, words.snapshot()):
        assert list(it.stats().by_length) == [2, 3, 4]
        assert it.solve("하", "하나", rules=Rules(moves=["resize"])).words == ("하", "한", "하나")
        assert it.match("하?") == it.match("ㅎ?[ㄴㄹ]") == ["한", "할"]
        with pytest.raises(ladderdb.InvalidInputError, match=r"'한' .* is several letters"):
            it.match("[한할]")


def test_the_choices_of_a_pattern_are_not_a_run(make):
    assert make("cat kat hat", fold="ck=h").match("[ck]at") == ["cat", "kat"]
    assert make("cat kat hat", fold="ck=h").match("ckat") == ["hat"]


@pytest.mark.parametrize(
    ("settings", "spelling", "boxes"),
    [
        ({"fold": "accents,œ=oe"}, "écœuré", "é c o e u r é"),
        ({"fold": "jamo"}, "하나", "ㅎ ㅏ ㄴ ㅏ"),
        ({"fold": "kana"}, "パン", "パ ン"),
        ({"fold": "harakat"}, "هَـذا", "هَ ذ ا"),
        ({"fold": "òa=oà"}, "hòa", "h ò a"),
        ({"fold": "ph=f"}, "phone", "f o n e"),
        ({"fold": "accents", "sequences": "l·l"}, "cèl·la", "c è l·l a"),
    ],
)
def test_each_box_holds_one_letter_as_it_is_spelled(settings, spelling, boxes):
    assert Letters().overridden(**settings).split_as_spelled(spelling) == boxes.split()


def test_an_export_keeps_every_spelling(db, make):
    words = make({"côté": 9, "cote": 2, "côte": None, "mère": None}, fold="accents")
    for name in ("words.json", "words.txt", "words.csv"):
        words.export(name)
    assert Path("words.txt").read_text("utf-8") == "côté\nmère\n"
    assert Path("words.csv").read_text("utf-8").splitlines()[1] == "côté,9,false"
    copy = make(Path("words.json"))
    copy.export("copy.json")
    both = [json.loads(Path(it).read_bytes()) for it in ("words.json", "copy.json")]
    assert {**both[0], "dictionary": copy.name} == both[1]
    assert copy.load("words.json", replace=True, fold="").words == 4
    assert db.check().ok


def test_marks_survive_a_change_of_folding(make):
    words = make("pédé père")
    words.hide(["pédé"])
    words.tag("kin", ["père"])
    for fold in ("accents", ""):
        words.load(["pédé", "père"], replace=True, fold=fold)
        assert (words.lookup("pédé").hidden, words.lookup("père").tags) == (True, ("kin",))
