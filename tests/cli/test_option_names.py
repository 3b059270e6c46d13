"""An error names an option as its reader would write it."""

import ast
import re
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

import ladderdb
import ladderdb.web
from ladderdb import Rules

from support import ROOT

# Not a CSS variable, as in `var(--box)` or `--box: 9mm`.
FLAG = re.compile(r"(?<![\w-])(?<!var\()--[a-z][a-z-]*+(?!:)")
PACKAGE = ROOT / "ladderdb"


def flags_in(source):
    """The strings that hold a flag, but for docstrings and whole commands in backticks."""
    tree = ast.parse(source)
    docstrings = {id(it.value) for it in ast.walk(tree) if isinstance(it, ast.Expr)}
    return [
        it.value
        for it in ast.walk(tree)
        if isinstance(it, ast.Constant) and isinstance(it.value, str) and id(it) not in docstrings
        if FLAG.search(re.sub(r"`[^`]*(`|$)", "", it.value))
    ]


def test_the_search_for_flags_finds_them():
    assert flags_in('z = f"Give {x} or --top."; y = "Run `ladderdb load --replace`."') == [
        " or --top."
    ]


def test_only_the_shell_writes_flags():
    found = {
        str(path.relative_to(PACKAGE)): flags
        for path in PACKAGE.rglob("*.py")
        if "_cli" not in path.parts and (flags := flags_in(path.read_text(encoding="utf-8")))
    }
    # That is where options are spelled as flags.
    found.pop(str(Path("_model/messages.py")))
    # `Skipped.flag` is a flag by its released contract, and is no message.
    assert {flag.split()[0] for flags in found.values() for flag in flags} <= {"--allow"}, found


@pytest.mark.parametrize(
    ("options", "in_shell", "in_python", "over_http"),
    [
        ({"top": 0}, "--top must", "^top must", "^top cannot be"),
        ({"max_steps": 1}, "without --max-steps ", "without max_steps ", "without max_steps "),
        ({"min_frequency": 1}, "--min-frequency ", "^min_frequency ", "^min_frequency "),
        ({"end": "dug"}, "--unlisted both", "unlisted='both'", "unlisted=both"),
        (
            {"end": "cats"},
            "--move change --move resize",
            r"moves=\['change', 'resize'\]",
            "move=change&move=resize",
        ),
    ],
)
def test_each_reader_gets_their_own_spelling(
    cli, db, make, options, in_shell, in_python, over_http
):
    words = make("cat cot cog dog cats")
    given = {"start": "cat", "end": "dog", **options}
    client = TestClient(ladderdb.web.create_app(db))
    error = client.get("/api/v1/dictionaries/default/solve", params=given).json()["error"]
    assert re.search(over_http, error["message"])

    ends = given.pop("start"), given.pop("end")
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in given.items()]
    assert in_shell in cli("solve", *ends, *flags).err
    with pytest.raises(ladderdb.LadderDBError, match=in_python):
        words.solve(*ends, rules=Rules(**given))


def test_the_front_ends_use_no_private_member_of_the_core():
    used = {
        f"{path.name}: {it.attr}"
        for path in (*(PACKAGE / "_cli").rglob("*.py"), *(PACKAGE / "web").glob("*.py"))
        for it in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(it, ast.Attribute) and re.match("_[a-z]", it.attr)
        if ast.unparse(it.value) != "self" and it.attr not in ("_replace", "_asdict")
    }
    assert used == set()
