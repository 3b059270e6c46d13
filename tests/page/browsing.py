"""What the page's tests share, other than fixtures."""

import datetime
import functools
import gzip
import http.server
import json
import threading
from contextlib import contextmanager, suppress

from support import ROOT, need

MARKUP = '"><img src=x>/'
NOON = datetime.datetime(2030, 3, 14, 12, tzinfo=datetime.UTC)
TODAY = "2030-03-14"
CHAIN = "cat cot dot dog dig big"
PHONE = {"width": 390, "height": 720}
# Each half of the word in turn takes two new letters, in either order, 60 times: 2**60 ladders.
_PAIRS = [(chr(0x4E00 + at), chr(0x4E01 + at)) for at in range(30)]
DIAMONDS = [
    word
    for old, new in _PAIRS
    for half in (old + old, old + new, new + old, new + new)
    for word in (half + old + old, new + new + half)
]
LADDERS = """() => [...document.querySelectorAll(".draft-ladder")].map(
    (it) => [...it.querySelectorAll(".tiles")].map((word) => word.ariaLabel))"""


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


def ladders(page):
    return page.evaluate(LADDERS)


def sheet(page):
    return page.frame_locator("iframe")


def open_file(page, content, name="week.json"):
    file = {"name": name, "mimeType": "application/json", "buffer": content.encode()}
    page.locator("[type=file]").set_input_files(file)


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


def wake(page):
    """As when a phone is unlocked, or the player comes back to the tab."""
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")


def move_to(page, url):
    """The first visit loads the page. Later ones move within it, as Back does, which costs less."""
    if page.url.partition("?")[0] == url.partition("?")[0]:
        move = "url => { history.pushState(null, '', url); dispatchEvent(new Event('popstate')); }"
        page.evaluate(move, url)
    else:
        page.goto(url)


def open_afresh(page, address):
    """As from a bookmark. To go to the address that a tab already has would be a reload."""
    page.goto("about:blank")
    page.goto(address)


def wait_for_copy(page, folder):
    """Until the browser has all that it needs to play the export in `folder` offline."""
    contents = json.loads(gzip.decompress((folder / "ladderdb" / "contents.bin").read_bytes()))
    page.evaluate(
        """async (export_) => {
            const prefix = `ladderdb ${new URL(".", location).pathname} `;
            const worker = new URL("ladderdb-worker.js", location).href;
            const isKept = async () =>
                String((await caches.keys()).filter((it) => it.startsWith(prefix))) === prefix + export_ &&
                (await caches.match("ladderdb/contents.bin")) &&
                (await navigator.serviceWorker.getRegistration())?.active?.scriptURL === worker;
            for (let tries = 0; !(await isKept()); tries++) {
                if (tries > 1000) throw new Error(`Not kept, but only: ${await caches.keys()}`);
                await new Promise((done) => setTimeout(done, 30));
            }
        }""",  # noqa: E501
        contents["export"],
    )


def statistics(page):
    """Played, solved, on par, the current streak and the longest."""
    page.locator(".progress details").evaluate("it => { it.open = true; }")
    return page.locator(".progress dd")


def restore(page, address, storage):
    page.goto(address)
    page.evaluate("(stored) => { Object.assign(localStorage, stored); }", storage)


def shown_game(page, address):
    move_to(page, address)
    page.locator(".score").wait_for()
    return {
        "rungs": rungs(page).evaluate_all("all => all.map((it) => it.ariaLabel)"),
        "score": page.locator(".score").inner_text(),
        "verdict": page.locator(".ending h2").all_inner_texts(),
        "streak": page.locator(".streak").all_inner_texts(),
    }


def dated(*ladders, first=TODAY, **keys):
    """A file of puzzles, with each ladder as the solution of the next day. No `first`, no dates."""
    puzzles = []
    for at, words in enumerate(map(str.split, ladders)):
        date = first and str(datetime.date.fromisoformat(first) + datetime.timedelta(days=at))
        ends = {"start": words[0], "end": words[-1]}
        puzzles.append({**ends, "steps": len(words) - 1, "solution": words, "date": date})
    return {"puzzles": puzzles, **keys}


def levels(*ladders, **keys):
    return dated(*ladders, first=None, **keys)


class _Files(http.server.SimpleHTTPRequestHandler):
    """A host that lets browsers keep every file for a day, as many do."""

    def handle(self):
        if not self.server.is_down.is_set():
            # A browser hangs up too, when it leaves a page.
            with suppress(ConnectionError):
                super().handle()

    def send_head(self):
        if self.server.hangs.is_set():
            self.server.unanswered.append(self.path)
            self.server.is_closing.wait()
        if self.path.partition("?")[0].endswith("/") and not self.server.has_indexes:
            return self.send_error(404)
        # Times of files are in whole seconds here, and a test exports twice within one.
        del self.headers["If-Modified-Since"]
        return super().send_head()

    def end_headers(self):
        self.send_header("Cache-Control", "max-age=86400")
        super().end_headers()

    def log_message(self, *arguments):
        pass


@contextmanager
def static_host(folder, is_down=None, *, hangs=None, unanswered=None, has_indexes=True):
    """Python's own file server, on a free port. Gives its address.

    While the event `is_down` is set it hangs up, which a service worker meets as a page does.
    While `hangs` is set it does not answer at all, and lists the paths in `unanswered`.
    """
    handler = functools.partial(_Files, directory=folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as host:
        host.is_down = is_down or threading.Event()
        host.hangs, host.is_closing = hangs or threading.Event(), threading.Event()
        host.unanswered, host.has_indexes = unanswered, has_indexes
        threading.Thread(target=host.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{host.server_port}"
        finally:
            host.is_closing.set()
            host.shutdown()
