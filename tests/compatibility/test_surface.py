"""The public surface is permanent: it may gain names and optional arguments, and lose nothing."""

import dataclasses
import inspect
import itertools
import re
from pathlib import Path

import pytest

import ladderdb
import ladderdb.web

from compatibility.client import RELEASED
from support import commands


def parameters(function):
    bare = [
        it.replace(annotation=it.empty) for it in inspect.signature(function).parameters.values()
    ]
    shown = [
        it.replace(default=...) if callable(it.default) and it.default is not it.empty else it
        for it in bare
    ]
    return str(inspect.Signature([it for it in shown if it.name != "self"])).replace(
        "Ellipsis", "..."
    )


def python_surface():
    yield f"web.create_app{parameters(ladderdb.web.create_app)}"
    for name in ladderdb.__all__:
        it = getattr(ladderdb, name)
        if inspect.isfunction(it):
            yield name + parameters(it)
        elif issubclass(it, Exception):
            yield f"{name}({', '.join(base.__name__ for base in it.__bases__)}) {it.code}"
        else:
            if name in ("Database", "Rules"):
                yield name + parameters(it)
            fields = (
                [f.name for f in dataclasses.fields(it)] if dataclasses.is_dataclass(it) else []
            )
            for member in sorted({*fields, *dir(it)}):
                method = getattr(it, member, None)
                if not member.startswith("_"):
                    takes = parameters(method) if inspect.isfunction(method) else ""
                    yield f"{name}.{member}{takes}"


def surface():
    yield from python_surface()
    for name, flags in sorted(commands().items()):
        yield f"ladderdb {name} {' '.join(flags)}"
    for path, methods in sorted(
        ladderdb.web.create_app(ladderdb.Database()).openapi()["paths"].items()
    ):
        for method, route in methods.items():
            names = sorted(it["name"] for it in route.get("parameters", ()) if it["in"] == "query")
            yield f"{method.upper()} {path} {' '.join(names)}".strip()


def parts(line):
    """A line's name, and what it takes: flags and parameters, or arguments with their defaults."""
    if line.startswith("ladderdb "):
        name, *flags = re.split(r" (?=-)", line)
        return name, flags
    if line.startswith(("GET ", "POST ")):
        method, path, *names = line.split()
        return f"{method} {path}", names
    if found := re.fullmatch(r"([\w.]+)\((.*)\)", line):
        return found[1], re.findall(r"(?:\([^)]*\)|[^, ])+", found[2])
    return line, []


def positional(takes):
    return list(itertools.takewhile(lambda it: not it.startswith("*"), takes))


def breaks(released, now):
    """The released lines that a caller can no longer rely on."""
    current = dict(map(parts, now))
    broken = []
    for line in released:
        name, took = parts(line)
        takes = current.get(name)
        if takes is not None:
            # An argument that was required may gain a default.
            takes = [bare if (bare := it.partition("=")[0]) in took else it for it in takes]
        if takes is None or not set(took) <= set(takes):
            broken.append(line)
        elif line.endswith(")"):
            required = [it for it in set(takes) - set(took) if "=" not in it and it[0] != "*"]
            if required or positional(takes)[: len(positional(took))] != positional(took):
                broken.append(line)
    return broken


@pytest.mark.parametrize("pinned", sorted(RELEASED.glob("surface*.txt")), ids=lambda it: it.name)
def test_names_flags_and_routes_are_as_released(pinned):
    assert breaks(pinned.read_text(encoding="utf-8").splitlines(), surface()) == []


@pytest.mark.parametrize(
    ("released", "now", "allowed"),
    [
        ("f(a, *, b=('x', 'y'))", "f(a, *, c=None, b=('x', 'y'))", True),
        ("f(a)", "f(a, *, b=1)", True),
        ("f(a)", "f(a=())", True),
        ("f(a=())", "f(a)", False),
        ("f(a)", "f(a, *, b)", False),
        ("f(a, b=1)", "f(a, c=1, b=1)", False),
        ("f(a, b=1)", "f(a, *, b=1)", False),
        ("f(a, *, b=1)", "f(a, *, b=2)", False),
        ("f(a)", "g(a)", False),
        ("Word.word", "Word.text", False),
        ("Late(Error) timeout", "Late(Error) late", False),
        ("ladderdb db info --db", "ladderdb db info --db --json", True),
        ("ladderdb db info --db", "ladderdb db info --json", False),
        ("GET /a b", "GET /a b c", True),
        ("GET /a b", "GET /a c", False),
        ("GET /a", "POST /a", False),
    ],
)
def test_additions_are_allowed_and_nothing_else(released, now, allowed):
    assert breaks([released], [now, "New.name"]) == ([] if allowed else [released])


def test_nothing_else_looks_public():
    package = Path(ladderdb.__file__).parent
    assert {it.name for it in package.iterdir() if it.name[0] != "_"} == {"py.typed", "web"}
    assert {name for name in dir(ladderdb) if name[0] != "_"} == {*ladderdb.__all__, "web"}
    assert not hasattr(ladderdb, "Solver")


LADDER = "start end steps words moves cost unlisted"
EDIT = "words changed absent"


@pytest.mark.parametrize(
    ("line", "keys"),
    [
        (
            "load -",
            "words added removed kept duplicates skipped capitalized with_frequency created "
            "dry_run sources skips notes",
        ),
        ("solve cat dog", LADDER),
        ("solve-all cat dog", "start end steps count truncated ladders"),
        ("solve-graph cat dog", "start end steps count levels edges"),
        ("count cat dog", "start end steps count"),
        ("neighbors cat", "word neighbors"),
        ("lookup cat", "word frequency hidden"),
        ("match c??", "pattern words truncated"),
        *((f"{edit} cat", EDIT) for edit in ("add", "remove", "hide", "unhide")),
        ("stats", "words edges components isolated largest_component by_length"),
        ("export -o out.txt", "words path"),
        ("rename default other", "was"),
        ("drop default --yes", "dropped"),
        ("puzzle new --steps 2", "seed rules puzzles"),
        ("puzzle hint cat dog", "next steps_left"),
        ("puzzle verify cat cot", "valid optimal steps shortest_steps position reason message"),
        ("graph longest", LADDER),
        ("graph components", "components truncated"),
        ("graph isolated", "words truncated"),
        ("graph hubs", "hubs truncated"),
        ("graph distances cat", "word distances"),
        ("graph bridges cat dog", "bridges joined"),
        ("graph export -o out.dot", "path"),
    ],
)
def test_keys_about_a_dictionary(run, monkeypatch, line, keys):
    monkeypatch.setenv("LADDERDB_DB", "words.db")
    run("add cat cot cog dog")
    assert set(run(f"{line} --json", stdin=b"emu").json) >= {"dictionary", *keys.split()}


def test_other_keys(run, monkeypatch):
    monkeypatch.setenv("LADDERDB_DB", "words.db")
    run("add cat cot cog dog")

    def answer(line):
        return run(f"{line} --json").json

    for found, keys in [
        (
            answer("list")["dictionaries"][0],
            "name words frequencies keep_case locale allow letters",
        ),
        (answer("stats")["by_length"]["3"], "words edges components isolated largest_component"),
        (answer("puzzle new --steps 2")["puzzles"][0], "start end steps solution count difficulty"),
        (answer("graph hubs")["hubs"][0], "word degree"),
        (answer("diff default default"), "added removed"),
        (answer("db info"), "location backend version schema size dictionaries words"),
        (answer("db check"), "ok problems"),
        (answer("db migrate"), "was now"),
        (answer("lookup cut")["error"], "code message word suggestions"),
        (answer("solve cats dog")["error"], "code message reason"),
    ]:
        assert set(found) >= set(keys.split())
