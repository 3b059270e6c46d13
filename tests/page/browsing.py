"""What the page's tests share, other than fixtures."""

import datetime
import functools
import http.server
import threading
from contextlib import contextmanager

from support import ROOT, need

MARKUP = '"><img src=x>/'
NOON = datetime.datetime(2030, 3, 14, 12, tzinfo=datetime.UTC)
TODAY = "2030-03-14"
PHONE = {"width": 390, "height": 720}
# Each half of the word in turn takes two new letters, in either order, 60 times: 2**60 ladders.
_PAIRS = [(chr(0x4E00 + at), chr(0x4E01 + at)) for at in range(30)]
DIAMONDS = [
    word
    for old, new in _PAIRS
    for half in (old + old, old + new, new + old, new + new)
    for word in (half + old + old, new + new + half)
]


def rungs(page):
    return page.locator(".ladder [role=img]")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True).last


def press(page, name):
    button(page, name).click()


def field(page):
    return page.get_by_label("Next word")


def enter(page, *words):
    """Type as a player does: with no pause, and wherever the focus is."""
    field(page).wait_for()
    page.keyboard.type("".join(f"{word}\n" for word in words))


def days_later(page, days):
    page.clock.set_fixed_time(NOON + datetime.timedelta(days=days))


def accessibility_faults(page):
    """What axe-core finds, with its best practices."""
    axe = ROOT / ".ci" / "js" / "node_modules" / "axe-core" / "axe.min.js"
    need(axe.exists(), "axe-core is not installed (run .ci/lint-js)")
    if not page.evaluate("'axe' in window"):
        page.evaluate(axe.read_text(encoding="utf-8"))
    found = page.evaluate("async () => (await axe.run({preload: false})).violations")
    return [(fault["id"], [node["html"] for node in fault["nodes"]]) for fault in found]


class _Files(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@contextmanager
def static_host(folder):
    """Python's own file server, on a free port. Gives its address."""
    handler = functools.partial(_Files, directory=folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as host:
        threading.Thread(target=host.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{host.server_port}"
        finally:
            host.shutdown()
