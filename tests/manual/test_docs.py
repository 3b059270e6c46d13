"""The manual's examples run, and it leaves nothing out."""

import doctest
import os
import re
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

import ladderdb

from support import ROOT, commands

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)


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
            same = doctest.OutputChecker().check_output(shown, done.stdout, doctest.ELLIPSIS)
            assert same, (command, done.stdout, done.stderr)


@pytest.mark.parametrize("page", [*filter(examples, PAGES)], ids=lambda page: page.name)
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


def test_every_command_and_flag_is_in_the_manual():
    wanted = {*commands(), *(flag for flags in commands().values() for flag in flags)}
    assert [it for it in sorted(wanted) if not re.search(rf"[ `\[]{it}(?![\w-])", MANUAL)] == []


def test_every_public_name_is_in_the_python_page():
    page = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
    members = [*dir(ladderdb.Database), *dir(ladderdb.Dictionary)]
    wanted = [*ladderdb.__all__, *(name for name in members if not name.startswith("_"))]
    assert [name for name in wanted if not re.search(rf"(`|\.|\[|## ){name}\b", page)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
