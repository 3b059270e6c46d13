"""Just enough of Marionette, Firefox's own remote protocol. Playwright cannot drive Debian's."""

import json
import socket
import subprocess
import time
from contextlib import contextmanager

# With the port 0, Firefox takes a free one and writes it in the profile. Marionette itself turns
# off updates and the like.
PREFERENCES = 'user_pref("marionette.port", 0);\nuser_pref("network.dns.disabled", true);\n'
ENTER = "\ue007"


def until(look, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < deadline, "Firefox took too long"
        time.sleep(0.05)
    return found


class Firefox:
    def __init__(self, stream):
        self._stream = stream
        self._receive()
        self.send("NewSession", timeouts={"implicit": 20_000})

    def _receive(self):
        size = b"".join(iter(lambda: self._stream.read(1) or b":", b":"))
        return json.loads(self._stream.read(int(size)))

    def send(self, command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._receive()
        assert error is None, error
        return result.get("value")

    def evaluate(self, expression):
        return self.send("ExecuteScript", script=f"return {expression}", args=[])

    def _find(self, path):
        [element] = self.send("FindElement", using="xpath", value=path).values()
        return element

    def wait_for(self, text):
        self._find(f"//main[contains(., '{text}')]")

    def press(self, name):
        self.send("ElementClick", id=self._find(f"//button[. = '{name}']"))

    def enter(self, word):
        """Type wherever the focus is."""
        keys = [{"type": act, "value": key} for key in word + ENTER for act in ("keyDown", "keyUp")]
        self.send("PerformActions", actions=[{"type": "key", "id": "keys", "actions": keys}])


@contextmanager
def firefox(program, profile):
    profile.mkdir()
    (profile / "user.js").write_text(PREFERENCES)
    port_file = profile / "MarionetteActivePort"
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            port = until(lambda: port_file.exists() and port_file.read_text())
            with socket.create_connection(("127.0.0.1", int(port)), timeout=120) as connection:
                yield Firefox(connection.makefile("rwb"))
        finally:
            process.terminate()
