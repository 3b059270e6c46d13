"""A relay before a PostgreSQL socket, which counts a client's waits and can slow them."""

import select
import socket
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

SOCKET = ".s.PGSQL.5432"


class Relay:
    """A wait is a reply that follows something from the client. Each takes `delay` seconds more."""

    def __init__(self, server, delay=0):
        self.waits = 0
        self._server, self._delay = server, delay

    def __enter__(self):
        self._folder = tempfile.TemporaryDirectory(prefix="ladderdb-relay-")
        self._listener = socket.socket(socket.AF_UNIX)
        self._listener.bind(str(Path(self._folder.name, SOCKET)))
        self._listener.listen()
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *exception):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()
        self._folder.cleanup()

    def url(self, url):
        """The same database, through the relay."""
        return url.replace(str(self._server.folder), self._folder.name)

    def _accept(self):
        with suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                threading.Thread(target=self._relay, args=[client], daemon=True).start()

    def _relay(self, client):
        with client, socket.socket(socket.AF_UNIX) as server, suppress(OSError):
            server.connect(str(self._server.folder / SOCKET))
            has_asked = False
            while True:
                [ready, *_], _, _ = select.select([server, client], [], [])
                if not (data := ready.recv(1 << 20)):
                    return
                if ready is server and has_asked:
                    self.waits += 1
                    time.sleep(self._delay)
                has_asked = ready is client
                (server if ready is client else client).sendall(data)
