"""The `hunspell` program, as the judge of what a dictionary's words are."""

import os
import shutil
import subprocess
from pathlib import Path

from ladderdb._ingest import hunspell

from support import need


def accepted(dic, words):
    program = need(shutil.which("hunspell"), "the hunspell program is not installed")
    done = subprocess.run(
        [program, "-d", Path(dic).with_suffix(""), "-i", "utf-8", "-G"],
        input="\n".join(words) + "\n",
        capture_output=True,
        check=True,
        encoding="utf-8",
        env={**os.environ, "LC_ALL": "C.UTF-8"},
    )
    return set(done.stdout.split()) & set(words)


def installed(name):
    path = Path("/usr/share/hunspell", f"{name}.dic")
    need(path.exists(), f"the Hunspell dictionary {name} is not installed")
    return path


def parsed(aff, dic):
    """The entries and affixes of two files' contents, given as text or bytes."""
    aff, dic = (it if isinstance(it, bytes) else it.encode() for it in (aff, dic))
    affixes = hunspell.read_affixes(aff, "x.aff")
    return list(hunspell.read_entries(dic.splitlines(), "x.dic", affixes)), affixes
