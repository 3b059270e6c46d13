"""Tab completes commands, flags and names."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support import ROOT, unix_only


@pytest.fixture
def offered(run, monkeypatch):
    run("add cat cot --db pets.db")
    run("add un --db pets.db --dict french")
    run("tag easy cat --db pets.db")
    run("tag facile un --db pets.db --dict french")
    monkeypatch.setenv("_LADDERDB_COMPLETE", "complete_bash")

    def offered(typed):
        monkeypatch.setenv("COMP_WORDS", f"ladderdb {typed}")
        monkeypatch.setenv("COMP_CWORD", str(typed.count(" ") + 1))
        done = run("")
        assert (done.code, done.err) == (0, "")
        return done.out.split()

    return offered


@pytest.mark.parametrize(
    ("typed", "wanted"),
    [
        ("solve-", "solve-all solve-graph"),
        ("db re", "restore reindex"),
        ("solve --max", "--max-steps"),
        ("solve cat dog --move ", "change resize anagram"),
        ("solve cat dog --cost r", "rarity"),
        ("count --unlisted b", "both"),
        ("solve --db pets.db --dict ", "default french"),
        ("solve --db pets.db --within ", "easy"),
        ("match --db pets.db --dict french --within f", "facile"),
        ("solve --db pets.db --dict . --within ", ""),
        ("solve --db missing.db --dict ", ""),
    ],
)
def test_what_tab_offers(offered, typed, wanted):
    assert sorted(offered(typed)) == sorted(wanted.split())


def test_completing_neither_makes_nor_upgrades_a_database(offered):
    old = Path(shutil.copy(ROOT / "tests/frozen/0002.db", "old.db"))
    before = old.read_bytes()
    offered("solve --db old.db --dict ")
    offered("solve --within ")
    assert old.read_bytes() == before
    assert not Path(os.environ["XDG_DATA_HOME"]).exists()


@unix_only
def test_the_installed_script_completes_in_bash(tmp_path):
    script = """
        ladderdb --install-completion >&2 && source ~/.bashrc
        COMP_WORDS=(ladderdb puzzle ver) COMP_CWORD=2
        _ladderdb_completion ladderdb && echo "${COMPREPLY[@]}"
    """
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    env = os.environ | {"PATH": path, "HOME": str(tmp_path)}
    done = subprocess.run(["bash", "-c", script], env=env, capture_output=True, text=True)
    assert done.stdout == "verify\n", done.stderr
