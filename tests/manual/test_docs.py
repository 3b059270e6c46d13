"""The manual's examples run, and it leaves nothing out."""

import doctest
import os
import re
import subprocess
import sys
import textwrap
from itertools import chain
from pathlib import Path

import pytest

import ladderdb

from support import ROOT, commands, unix_only

CONTRIBUTING = ROOT / "CONTRIBUTING.md"
MANUAL = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
PAGES = [*MANUAL, CONTRIBUTING, ROOT / "CHANGELOG.md"]
FENCED = re.compile(r"^ *```.*?^ *```", re.MULTILINE | re.DOTALL)


def prose(page):
    return FENCED.sub("", page.read_text(encoding="utf-8"))


def examples(page):
    fenced = r"^( *)```(console|pycon|python)\n(.*?)^\1```"
    blocks = re.findall(fenced, page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)
    return [(kind, textwrap.dedent(block)) for _, kind, block in blocks]


def run_console(block):
    """A command shown without output has only to succeed. One shown with it may answer no."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for example in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
        command, _, shown = example.partition("\n")
        done = subprocess.run(
            ["bash", "-o", "pipefail", "-c", command],
            capture_output=True,
            encoding="utf-8",
            env=os.environ | {"PATH": path},
        )
        assert done.returncode in ((0, 1) if shown else (0,)), (command, done.stderr)
        if shown:
            shown = shown.replace("\n\n", "\n<BLANKLINE>\n")
            same = doctest.OutputChecker().check_output(shown, done.stdout, doctest.ELLIPSIS)
            assert same, (command, done.stdout, done.stderr)


@pytest.mark.parametrize("page", [*filter(examples, PAGES)], ids=lambda page: page.name)
@unix_only
def test_examples(page):
    names = {}
    for kind, block in examples(page):
        if kind == "console":
            run_console(block)
        elif kind == "python":
            exec(block, names)
        else:
            test = doctest.DocTestParser().get_doctest(block, names, page.name, None, None)
            assert doctest.DocTestRunner().run(test, clear_globs=False).failed == 0
            names = test.globs


def test_docstring_examples():
    result = doctest.testmod(sys.modules[ladderdb.ladder_length.__module__])
    assert (result.failed, result.attempted) == (0, 3)


def undocumented(wanted, text):
    """Only what is in backticks counts: a command at their start, and a flag on its own or after
    a command. So neither the word "list" nor another program's flag will do.
    """
    spans = [span.removeprefix("ladderdb ") for span in re.findall(r"`([^`]+)`", text)]
    shown = {it for it in wanted if any(f"{span} ".startswith(f"{it} ") for span in spans)}
    ours = [span for span in spans if span.startswith(("-", *(f"{it} " for it in wanted)))]
    shown.update(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", " ".join(ours)))
    return sorted({*wanted, *chain.from_iterable(wanted.values())} - shown)


def test_every_command_and_flag_is_in_the_manual():
    assert undocumented(commands(), "\n".join(map(prose, MANUAL))) == []


@pytest.mark.parametrize(
    ("text", "missing"),
    [
        ("`ladderdb list` and `--all`", []),
        ("`list [--all]`", []),
        ("Load a list with `--all`.", ["list"]),
        ("`list[str]`, `word list`, `listed`, `--all`", ["list"]),
        ("`list` takes --all and `--allow`, unlike `git add --all`", ["--all"]),
    ],
)
def test_a_command_or_flag_that_is_left_out_is_noticed(text, missing):
    assert undocumented({"list": ["--all"]}, text) == missing


def test_every_public_name_is_in_the_python_page():
    page = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
    members = [*dir(ladderdb.Database), *dir(ladderdb.Dictionary)]
    wanted = [*ladderdb.__all__, *(name for name in members if not name.startswith("_"))]
    assert [name for name in wanted if not re.search(rf"(`|\.|\[|## ){name}\b", page)] == []


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), (path, anchor)


def test_the_files_that_contributors_are_sent_to_exist():
    paths = re.findall(r"\b(?:ladderdb|tests|docs|scripts)/[\w/.-]*\w", prose(CONTRIBUTING))
    assert len(paths) > 20
    assert [path for path in paths if not (ROOT / path).exists()] == []
