import importlib.util
import shutil
import threading
from urllib.parse import urlencode

import pytest

import ladderdb

from page.browsing import DIAMONDS, MARKUP, NOON, button, move_to, press, static_host
from support import need
from web_server import WORDS, load, ranked, serving

# The first is the same engine without the rest of the browser, at half the cost.
CHROMIUMS = ["chromium-headless-shell", "chromium", "chromium-browser"]
QUIET = "--disable-gpu --disable-quic --no-first-run --disable-background-networking"
QUIET += " --disable-component-update --disable-sync"
QUIET += " --disable-software-rasterizer --in-process-gpu"
# Each of the 24 orders of changing four letters is a ladder, and six words stand side by side.
WIDE = [f"{a}{b}{c}{d}iii" for a in "ab" for b in "ab" for c in "ab" for d in "ab"]
SCHOOL = "boat boar roar road read toad coat moat cat act rain pain main mail sail tail tails quiz"


@pytest.fixture(scope="package")
def path(tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "words.db"
    load(path, words=ranked(WORDS))
    load(path, "accents", "ab éb éd cd")
    load(path, "chain", "cat cot dot dog dig big bit")
    load(path, "diamonds", DIAMONDS)
    load(path, "french", "père mère mare mari cœur chœur", fold="accents,œ=oe")
    load(
        path,
        "fr",
        {"côté": 9, "cité": 9, "cime": 9, "lime": 9, "côte": 1, "hôte": 9},
        language="fr",
    )
    load(path, "hebrew", "שלום חלום חלון חלוק", fold="ם=מ,ן=נ")
    load(path, "hidden", "cat cot cog dog")
    load(path, "indic", "பால் கால் क्षमा क्षमी काम नाम नाक नोक")
    load(path, "spanish", "llama chama", letters="ch,ll")
    load(path, "lonely", "quiz")
    load(path, "school", SCHOOL)
    load(path, "ties", {"cat": 9, "cot": 5, "cog": 5, "dog": 5, "dot": 1})
    load(path, "wide", WIDE)
    load(path, MARKUP, "<b>a <b>b <i>b", allow="<>")
    with ladderdb.Database(path) as db:
        db.dictionary("hidden").hide(["cot"])
        db.dictionary("school").hide(["moat"])
        db.dictionary("school").tag("clued", SCHOOL.split())
        db.dictionary("default").tag("kids", ["worm", "wold", "word"])
    return path


@pytest.fixture(scope="package")
def server(path):
    with serving("--db", path) as server:
        yield server


@pytest.fixture(scope="package")
def playwright():
    need(importlib.util.find_spec("playwright"), "playwright is not installed")
    return importlib.import_module("playwright.sync_api")


@pytest.fixture(scope="package")
def context(playwright):
    """One for all tests, since a new one costs a process."""
    chromium = next(filter(None, map(shutil.which, CHROMIUMS)), None)
    need(chromium, "Chromium is not on the PATH (Debian: chromium)")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium, args=QUIET.split())
        context = browser.new_context(reduced_motion="reduce", timezone_id="UTC")
        context.grant_permissions(["clipboard-read", "clipboard-write"])
        yield context


@pytest.fixture
def expect(playwright):
    playwright.expect.set_options(timeout=20_000)
    return playwright.expect


@pytest.fixture
def page(context, request):
    """Fails the test if a script throws, breaks the policy, or fetches from elsewhere."""
    page, faults = context.new_page(), []
    page.clock.set_fixed_time(NOON)
    # Keeping a site for playing offline doubles the cost of opening it.
    if not getattr(request.module, "PLAYS_OFFLINE", False):
        page.add_init_script("delete Navigator.prototype.serviceWorker")
    page.on("pageerror", faults.append)
    page.on("console", lambda it: "Content Security Policy" in it.text and faults.append(it.text))
    page.on("request", lambda it: it.url.startswith("http://127.0.0.1:") or faults.append(it.url))
    yield page
    # A tab that is still open would save its game again.
    for script in ("Storage.prototype.setItem = null", "localStorage.clear()"):
        for each in context.pages:
            each.evaluate(f"() => {{ try {{ {script}; }} catch {{}} }}")
    for each in context.pages:
        each.close()
    assert faults == []


@pytest.fixture
def visit(page, server):
    return lambda **address: move_to(page, f"{server.url}/?{urlencode(address, doseq=True)}")


@pytest.fixture
def db(tmp_path):
    """What a browser shows does not depend on the engine, so SQLite is enough."""
    with ladderdb.Database(tmp_path / "words.db", create=True) as database:
        yield database


@pytest.fixture
def is_down():
    """Set it, and the host of `url` is out of reach."""
    return threading.Event()


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "public" / "word games" / "ladders"


@pytest.fixture
def url(tmp_path, is_down):
    """The address of the site in `folder`."""
    with static_host(tmp_path / "public", is_down) as host:
        yield f"{host}/word%20games/ladders/"


@pytest.fixture
def publish(folder):
    def publish(words, puzzles, to=folder, **options):
        words.export_puzzles(puzzles, to, format="site", **options)

    return publish


# The Worksheet view.


@pytest.fixture
def view(page, visit):
    def view(name="school"):
        visit(view="worksheet", dict=name)
        button(page, "Make ladders").wait_for()

    return view


@pytest.fixture
def says(page, expect):
    return lambda text: expect(page.get_by_role("status")).to_contain_text(text)


@pytest.fixture
def write(page, says):
    def write(ladder):
        press(page, "Write my own ladder")
        page.get_by_label("First word, or").fill(ladder)
        press(page, "Done")
        says("The ladder is on the sheet.")

    return write
