"""A site carries the notices of the very lists that its dictionary was made from."""

import io
import json
from pathlib import Path

import pytest

import ladderdb
from ladderdb._ingest.wordlists import notices

from ingest.hunspell.spelling import installed
from support import need, unix_only

DIC = "3\ncat\ncot\ncog\n"
PUZZLES = {
    "puzzles": [{"start": "cat", "end": "cog", "steps": 2, "solution": ["cat", "cot", "cog"]}]
}


@pytest.fixture
def licensed(install):
    def licensed(code, dic=DIC):
        Path(f"README_{code}.txt").write_text(f"© The authors of {code}", encoding="utf-8")
        return install(code, dic)

    return licensed


@pytest.fixture
def site(run):
    """Export a site, and give its notices and whether the export asked for more."""

    def site(*options):
        Path("p.json").write_text(json.dumps(PUZZLES))
        result = run("puzzle export p.json --format site -o public", *options)
        assert result.code == 0, result.err
        text = Path("public/ladderdb/NOTICES.txt").read_text(encoding="utf-8-sig")
        return text, "--notice" in result.err

    return site


def stored(words):
    words.export(text := io.StringIO(), format="json")
    return json.loads(text.getvalue()).get("notices", {})


def test_debians_russian_has_its_own_notice_and_no_other_dictionarys():
    need(Path("/usr/share/doc/hunspell-ru/copyright").exists(), "hunspell-ru is not installed")
    [text] = notices.find(str(installed("ru_RU")), is_hunspell=True).values()
    for part in (
        "1997-2008 Alexander I. Lebedev",
        "POSSIBILITY OF SUCH DAMAGE",
        "modified version",
    ):
        assert part in text
    # The same file names the authors of a Russian thesaurus, and of the Slovak dictionary.
    assert "Korolyov" not in text
    assert "sk-spell" not in text


@unix_only
def test_a_package_is_found_through_links_and_its_licences_come_in_full(tmp_path, monkeypatch):
    monkeypatch.setattr(notices, "_SYSTEM", tmp_path.resolve())
    files = {
        "usr/share/hunspell/nb_NO.dic": DIC,
        "usr/share/hunspell/mine.dic": DIC,
        "usr/share/dict/bokmaal": "cat\n",
        "var/lib/dpkg/info/hunspell-no.list": "/.\n/usr/share/hunspell/nb_NO.dic\n",
        "var/lib/dpkg/info/wnorwegian.list": "/.\n/usr/share/dict/bokmaal\n",
        "usr/share/doc/wnorwegian/copyright": "Free for all.",
        "usr/share/doc/hunspell-no/copyright": "Format: 1.0\n\n"
        "Files: dictionaries/nl_NL/*\nCopyright: Dutch\nLicense: BSD\n\n"
        "Files: dictionaries/no/*\nCopyright: Norwegian\nLicense: GPL-2 or MPL\n\n"
        "Files: dictionaries/no/hyph_nb_NO.dic\nCopyright: Hyphens\nLicense: BSD\n\n"
        "License: BSD\n Short terms\n\nLicense: GPL-2\n See /usr/share/common-licenses/GPL-2.\n",
        "usr/share/common-licenses/GPL-2": "Long terms",
    }
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(content)
    Path("nb.dic").symlink_to("usr/share/hunspell/nb_NO.dic")
    [text] = notices.find("nb.dic", is_hunspell=True).values()
    parts = ["Norwegian", "Long terms", "Dutch", "Hyphens", "Short terms"]
    assert [part for part in parts if part in text] == ["Norwegian", "Long terms"]
    [text] = notices.find("usr/share/dict/bokmaal", is_hunspell=False).values()
    assert text.endswith("Free for all.")
    assert not any(notices.find("usr/share/hunspell/mine.dic", is_hunspell=True).values())


def test_a_site_credits_the_region_that_was_read_wherever_it_is_exported(licensed, run, site):
    licensed("sq_AL")
    licensed("sq_XK")
    run("load --language sq_XK --db first.db")
    run("export -o words.json --db first.db")
    run("db backup backup.db --db first.db")
    for path in [*Path().glob("*sq_*"), Path("first.db")]:
        path.unlink()
    run("load words.json --db imported.db")
    run("db restore backup.db --yes --db restored.db")
    for location in ("imported.db", "restored.db"):
        text, asks = site("--db", location)
        assert "© The authors of sq_XK" in text
        assert not asks
        # wordfreq has no Albanian.
        assert not any(other in text for other in ("sq_AL", "SCOWL", "wordfreq"))


def test_without_a_licence_the_export_asks_for_one(install, run, site):
    Path("LICENSE").write_text("Of something else")
    run("load", install("xx_YY", DIC))
    text, asks = site()
    assert asks
    assert "The Hunspell dictionary xx_YY" in text
    assert "something else" not in text
    text, asks = site("--notice", "LICENSE")
    assert "something else" in text
    assert not asks


def test_wordfreqs_figures_bring_its_credit_to_a_site_and_a_note_to_an_export(run, site):
    run("load - --language is", stdin=b"cat\ncot\ncog\nog\n")
    text, asks = site()
    assert asks
    assert all(part in text for part in ("Robyn Speer", "SUBTLEX", "freely", "CC BY-SA 4.0"))
    assert "SUBTLEX" in run("export --format csv").err
    assert "SUBTLEX" not in run("export").err
    run("load - --language is --replace", stdin=b"cat 70\ncot 2\ncog 9\n")
    assert "wordfreq" not in site()[0] + run("export --format csv").err


def test_notices_follow_merges_replacements_and_undos(db, licensed):
    words = db.dictionary(create=True)
    one, two, three = (f"The Hunspell dictionary {code}" for code in ("aa", "bb", "cc"))
    words.load(licensed("aa"))
    mistake = words.load(licensed("bb", "1\ndog\n")).change
    assert list(stored(words)) == [one, two]
    assert words.load("bb.dic").change is None
    words.hide(["rat"])
    words.undo(mistake)
    assert list(stored(words)) == [one]
    replacement = words.load("bb.dic", replace=True).change
    assert list(stored(words)) == [two]
    words.load(licensed("cc", "1\nhen\n"))
    words.undo(replacement)
    assert stored(words).keys() >= {one, three}
    words.load(["pen"])
    assert stored(words)[notices.UNKNOWN] == ""
    words.snapshot().export_puzzles(PUZZLES, "public", format="site")
    assert "authors of aa" in Path("public/ladderdb/NOTICES.txt").read_text(encoding="utf-8")
    words.load(["pen"], replace=True)
    assert stored(words) == {}


def test_a_dictionary_from_before_notices_is_assumed_to_use_wordfreq(licensed, run, site):
    words = [{"word": word} for word in ("cat", "cot", "cog")]
    old = {"ladderdb_export": 2, "settings": {"language": "xx"}, "words": words}
    run("load -", stdin=json.dumps(old).encode())
    text, asks = site()
    assert asks
    assert "SUBTLEX" in text
    licensed("xx")
    run("load --language xx")
    text, asks = site()
    assert not asks
    assert "© The authors of xx" in text


def test_a_licensed_list_does_not_vouch_for_the_words_that_were_there(licensed, run, site):
    run("load -", stdin=b"cat\nhen\n")
    run("load", licensed("xx"))
    text, asks = site()
    assert asks
    assert "© The authors of xx" in text


@pytest.mark.parametrize("bad", [["text"], {"a": 1}, {"a": "\ud800"}])
def test_an_export_with_damaged_notices_is_refused(bad):
    export = {"ladderdb_export": 1, "settings": {}, "notices": bad, "words": []}
    with (
        ladderdb.Database("words.db", create=True) as db,
        pytest.raises(ladderdb.InvalidInputError, match="'notices' is not"),
    ):
        db.dictionary(create=True).load(io.StringIO(json.dumps(export)))
