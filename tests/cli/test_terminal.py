"""What a person sees, on a real terminal."""

import os
import re
import select
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

from support import LADDERDB

pty = pytest.importorskip("pty", exc_type=ImportError)
MARK, PLAIN = "\x1b[1;33m", "\x1b[0m"


class Terminal:
    def __init__(self, line, **environment):
        self.screen = b""
        self._fd, theirs = pty.openpty()
        env = os.environ | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1", **environment}
        streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
        self._process = subprocess.Popen([*LADDERDB, *line.split()], env=env, **streams)
        os.close(theirs)

    def _read(self):
        assert select.select([self._fd], [], [], 60)[0], self.screen
        self.screen += os.read(self._fd, 65536)

    def wait_for(self, text):
        while text not in unstyled(self.screen.decode(errors="ignore")):
            self._read()

    def type(self, keys):
        self.screen = b""
        os.write(self._fd, keys.encode())

    def finish(self):
        with suppress(OSError):
            while True:
                self._read()
        os.close(self._fd)
        assert self._process.wait() == 0
        return self.screen.decode()


def unstyled(screen):
    return re.sub(r"\x1b\[[0-9;?]*[a-zA-Z]", "", screen)


@pytest.fixture(autouse=True)
def words(run, monkeypatch):
    monkeypatch.setenv("LADDERDB_DB", "words.db")
    run("add cold cord card ward warm cards emu பால் கல்")


def test_a_ladder_shows_each_change_and_both_counts():
    screen = Terminal("solve cold warm").finish()
    assert f"co{MARK}r{PLAIN}d" in screen
    assert unstyled(screen) == "cold → cord → card → ward → warm\r\n4 steps, 5 words\r\n"
    assert Terminal("solve cold warm", NO_COLOR="1").finish() == unstyled(screen)


def test_a_letter_is_marked_together_with_its_vowel_sign():
    assert f"{MARK}பா{PLAIN}ல்" in Terminal("solve கல் பால்").finish()


def test_other_moves_are_named():
    screen = unstyled(Terminal("solve cord cards --move change --move resize").finish())
    assert "cord ─change→ card ─resize→ cards" in screen


def test_stats_draws_bars():
    rows = unstyled(Terminal("stats").finish()).splitlines()
    assert rows[3].split() == ["4", "5", "4", "1", "0", "5", "█" * 22]


def test_a_load_shows_progress():
    Path("list.txt").write_text("cat\ncot\n")
    assert re.search(r"(Reading|Indexing|Saving).*━", Terminal("load list.txt").finish())


def test_the_shell_completes_words_and_remembers_lines():
    shell = Terminal("shell")
    shell.wait_for(">")
    shell.type("emu em\t")
    shell.wait_for("emu emu")
    shell.type("\r")
    shell.wait_for("0 steps, 1 word")
    shell.type("quit\r")
    shell.finish()
    again = Terminal("shell")
    again.wait_for(">")
    again.type("\x1b[A\x1b[A")
    again.wait_for("emu emu")
    again.type("\x15quit\r")
    again.finish()


def test_the_shell_completes_greek_capitals_that_end_in_sigma(run):
    run("add μεσα")
    shell = Terminal("shell")
    shell.wait_for(">")
    shell.type(":lookup ΜΕΣ\t")
    shell.wait_for("μεσα")
    shell.type("\x15quit\r")
    shell.finish()
