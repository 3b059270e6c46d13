"""The copyright notices and licences of the lists that a dictionary was made from.

A load looks for each file's notice, and stores it with the dictionary, since the site that must
carry it may be exported on another machine. `find` looks, and `combined` says what to store.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path

from ladderdb._model.messages import printable

# Each source's name, and its notice. The text is empty where none was found.
Notices = Mapping[str, str]

# Stands for all the lists of which nothing is known, not even a name worth printing.
UNKNOWN = "A word list"
# What a dictionary that stores no notices is taken to have.
NO_NOTICE: Notices = {UNKNOWN: ""}
BUILTIN = "ladderdb's built-in English list"

WORDFREQ = {
    "wordfreq": """\
Word frequencies that the list lacked are from wordfreq, by Robyn Speer
(https://github.com/rspeer/wordfreq). Its data, and what is derived from it here, is under
CC BY-SA 4.0 (https://creativecommons.org/licenses/by-sa/4.0/). wordfreq draws on:

- the SUBTLEX word lists (US, UK, CH, DE and NL), by Marc Brysbaert and others, which are freely
  available data (http://crr.ugent.be/programs-data/subtitle-frequencies);
- Google Books Ngram Viewer (http://books.google.com/ngrams);
- OpenSubtitles (http://www.opensubtitles.org/), by way of OPUS;
- the Leeds Internet Corpus, of the University of Leeds Centre for Translation Studies;
- Wikipedia and ParaCrawl."""
}
ABOUT_WORDFREQ = (
    "Frequencies from wordfreq are under CC BY-SA 4.0. If you publish this file, keep that "
    "licence, and credit Robyn Speer's wordfreq and its sources, among them the freely available "
    "SUBTLEX lists by Marc Brysbaert and others."
)
SIMPLEMMA = {
    "simplemma": """\
Dictionary forms were told from inflected ones by simplemma, by Adrien Barbaresi
(https://github.com/adbar/simplemma, which credits its sources). Among them are Michal Měchura's
lemmatization lists, under the Open Database License."""
}

_DATA = Path(__file__).resolve().parents[2] / "_data"
# Where Debian and its derivatives keep their packages' files.
_SYSTEM = Path("/")


def of_builtin() -> dict[str, str]:
    """The notices of the built-in English."""
    texts = [it.read_text(encoding="utf-8").strip() for it in sorted(_DATA.glob("*COPYRIGHT*"))]
    opening = "These notices apply to any words from that list."
    return {BUILTIN: "\n\n".join([opening, *texts])}


def combined(first: Notices, second: Notices) -> dict[str, str]:
    """The notices of both. For one source the second's text wins, unless it has none."""
    return {name: second.get(name) or first.get(name, "") for name in {**first, **second}}


def credits_wordfreq(stored: Notices) -> bool:
    return WORDFREQ.keys() <= stored.keys()


def as_texts(known: Notices) -> list[str]:
    """Each notice under the name of its source. A named source is credited even without one."""
    return [
        f"{name}\n{'=' * len(name)}\n\n{text}".strip()
        for name, text in known.items()
        if name != UNKNOWN
    ]


def find(path: str, *, is_hunspell: bool) -> dict[str, str]:
    """The notice of a file: its Debian package's, or a Hunspell dictionary's own README."""
    file, text = Path(path), ""
    # An unreadable notice counts as none. Exporting a site will then warn that it is missing.
    with suppress(OSError, UnicodeError):
        text = _from_package(file.resolve()) or (_from_beside(file) if is_hunspell else "")
    if text:
        text = f"The words here are a modified version of it, made for this game.\n\n{text}"
    if is_hunspell:
        return {f"The Hunspell dictionary {printable(file.name.partition('.')[0])}": text}
    return {f"The word list {printable(file.resolve().name)}": text} if text else {UNKNOWN: ""}


def _from_beside(dic: Path) -> str:
    """LibreOffice keeps README_ru_RU.txt beside ru_RU.dic. A plain LICENSE could be anything's."""
    code = re.escape(dic.name.partition(".")[0])
    named = re.compile(rf"(readme|licen[cs]e|copying)[-_]{code}(\.txt|\.md)?", re.IGNORECASE)
    files = [it for it in sorted(dic.parent.iterdir()) if named.fullmatch(it.name)]
    return "\n\n".join(it.read_text(encoding="utf-8-sig").strip() for it in files).strip()


def _from_package(file: Path) -> str:
    """The copyright file of the Debian package that installed `file`, and the licences it names."""
    package = _package_of(file)
    if package is None:
        return ""
    whole = (_SYSTEM / "usr/share/doc" / package / "copyright").read_text(encoding="utf-8")
    text = _part_about(file.stem, package, whole)
    # A player's computer has no such folder, and these licences ask to be passed on in full.
    named = re.findall(r"/usr/share/common-licenses/([\w.-]*\w)", text)
    licences = dict.fromkeys(
        (_SYSTEM / "usr/share/common-licenses" / it).resolve() for it in sorted(named)
    )
    texts = [it.read_text(encoding="utf-8").strip("\n") for it in licences if it.is_file()]
    return "\n\n".join([f"From the Debian package {package}:", text.strip(), *texts])


def _package_of(file: Path) -> str | None:
    if not file.is_relative_to(_SYSTEM / "usr/share"):
        return None
    line = b"\n/%s\n" % bytes(file.relative_to(_SYSTEM))
    # The packages of plain lists are named like wfrench. Asking dpkg would read every package.
    for pattern in ("hunspell-*.list", "myspell-*.list", "w*.list"):
        for listing in (_SYSTEM / "var/lib/dpkg/info").glob(pattern):
            if line in listing.read_bytes():
                return listing.stem
    return None


def _part_about(code: str, package: str, whole: str) -> str:
    """Cut a copyright file that covers many dictionaries down to one of them.

    Most of Debian's dictionaries are LibreOffice's, and share one such file. It has a paragraph
    for each folder, such as `Files: dictionaries/ru_RU/*`, and then one for each licence.
    """
    paragraphs = re.split(r"\n[ \t]*\n", whole)
    folders = re.findall(r"^Files: dictionaries/(\w+)/", whole, re.MULTILINE)
    # Not all are named for their dictionary: nb_NO.dic, of hunspell-no, is in the folder no.
    language = package.partition("-")[2].partition("-")[0]
    of_language = (it for it in folders if it.partition("_")[0] == language)
    folder = code if code in folders else next(of_language, None)
    if folder is None:
        return whole
    files = [f"dictionaries/{folder}/{code}.{ending}" for ending in ("dic", "aff")]
    of_folder = [it for it in paragraphs if it.startswith(f"Files: dictionaries/{folder}/")]
    # The others are about hyphenation patterns and thesauri.
    own = [
        it
        for it in of_folder
        if any(fnmatchcase(file, pattern) for file in files for pattern in _field(it, "Files"))
    ] or of_folder
    licences = {name for it in own for name in _field(it, "License")}
    terms = [it for it in paragraphs if it.startswith("License:") and it.split()[1] in licences]
    return "\n\n".join([paragraphs[0], *own, *terms])


def _field(paragraph: str, name: str) -> list[str]:
    """The words on a field's first line."""
    found = re.search(rf"^{name}:(.*)", paragraph, re.MULTILINE)
    return found[1].replace(",", " ").split() if found else []
