"""What a site keeps of the one that it replaces."""

import gzip
import json
import shutil
from pathlib import Path

import pytest

from compatibility.client import RELEASED

EXPORT = "puzzle export a.json --format site -o public"
OPTIONS = "--title Rungs --language fr --wording own.toml --notice own.txt"
CONTENTS = Path("public/ladderdb/contents.bin")


@pytest.fixture(autouse=True)
def words(load):
    Path("a.json").write_text('[["cat", "cog"], ["cot", "dog"], ["cat", "dog"]]')
    Path("own.toml").write_text('[game]\nplay = "Grimper"\n')
    Path("own.txt").write_text("Our words\n=========\n\n© Us", encoding="utf-8")
    return load("cat cot cog dog")


def contents():
    return json.loads(gzip.decompress(CONTENTS.read_bytes()))


def shown():
    found, notices = contents(), Path("public/ladderdb/NOTICES.txt").read_text(encoding="utf-8")
    wording = found["wording"]
    return found["title"], wording["language"], wording["game"]["play"], notices.count("© Us")


def forget_the_options():
    """Leave the site as release 1.2 wrote it."""
    old = {key: value for key, value in contents().items() if key != "made_with"}
    CONTENTS.write_bytes(gzip.compress(json.dumps(old).encode()))


@pytest.mark.parametrize("is_recorded", [True, False])
def test_options_stay_until_they_are_given_anew(run, is_recorded):
    assert run(f"{EXPORT} {OPTIONS}").code == 0
    if not is_recorded:
        forget_the_options()
    Path("own.toml").unlink()
    assert run(EXPORT).err == ""
    assert shown() == ("Rungs", "fr", "Grimper", 1)
    run(f"{EXPORT} --language de --title", "")
    assert shown() == ("Wortleitern", "de", "Grimper", 1)


@pytest.mark.parametrize("is_recorded", [True, False])
def test_options_go_with_the_dictionary(run, load, is_recorded):
    run(f"{EXPORT} {OPTIONS}")
    if not is_recorded:
        forget_the_options()
    load("cat cot cog dog")
    assert run(f"{EXPORT} --dict words2").code == 0
    assert shown() == ("Word ladders", "en", "Play", 0)


def test_a_files_own_title_is_not_taken_for_an_option(run):
    for title in ("One", "Two"):
        Path("a.json").write_text(json.dumps({"title": title, "puzzles": [["cat", "cog"]]}))
        run(EXPORT)
        assert shown()[0] == title


def test_a_site_of_release_1_2_keeps_its_days_and_its_options_and_no_default(run):
    shutil.copytree(RELEASED / "1.2/site", "public")
    shutil.copy(RELEASED / "1.2/words.db", "words.db")
    assert "3 published days" in run(EXPORT).err
    shutil.copy(RELEASED / "1.2/past.json", "a.json")
    assert run(f"{EXPORT} --db words.db").code == 0
    kept = {key: value for key, value in contents()["made_with"]["options"].items() if value}
    assert kept == {"title": "Daily rungs", "language": "fr"}


def test_a_site_of_release_1_1_keeps_its_title_and_loses_just_its_scripts(run):
    own = Path("public/ladderdb")
    (own / "site").mkdir(parents=True)
    (own / "site/main.js").write_text(
        'import { a } from "../saved.js";\nimport b from "../../b.js";'
    )
    for script in (own / "saved.js", own / "mine.js", own.parent / "b.js"):
        script.write_text("")
    CONTENTS.write_bytes(gzip.compress(b'{"puzzles": [], "clues": []}'))
    (own / "NOTICES.txt").write_text(
        "This game was made with ladderdb, from the word list “default”.\n\n", encoding="utf-8-sig"
    )
    page = '<meta name="generator" content="ladderdb"><title>Q &amp; A</title>'
    page += '<script type="module" src="ladderdb/site/main.js"></script>'
    Path("public/index.html").write_text(page)
    assert run(EXPORT).code == 0
    assert shown()[0] == "Q & A"
    scripts = {it.name for it in own.parent.rglob("*.js") if "scripts-" not in str(it)}
    assert scripts == {"ladderdb-worker.js", "start.js", "mine.js", "b.js"}
    assert not (own / "site").exists()


def test_a_note_counts_the_levels_that_go_and_says_if_the_clues_do(run):
    Path("clues.csv").write_text("cot,Bed\n")
    run(f"{EXPORT} --clues clues.csv")
    Path("a.json").write_text('[["cog", "cat"], ["CAT", "dog"]]')
    said = run(EXPORT).err
    assert ("no longer has 2 levels" in said, "had clues" in said) == (True, True)
    assert "level" not in run(EXPORT).err
