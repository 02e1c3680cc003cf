"""The line to Reeve's window, over TCP or the standard streams. It never blocks."""

import json
import os
import select
import socket
import time

from .common import Failure, Json

DEFAULT_PORT = 7383
MOST_UNSENT = 64 << 20
LONGEST_REQUEST = 64 << 10


class Link:
    def __init__(self, reader: int, writer: int) -> None:
        self.open = True
        self.last_heard = time.monotonic()
        self._reader, self._writer = reader, writer
        self._unsent = bytearray()
        self._unread = b""
        os.set_blocking(reader, False)
        os.set_blocking(writer, False)

    @staticmethod
    def standard_streams() -> "Link":
        return Link(0, 1)

    @staticmethod
    def connect(port: int) -> "Link":
        try:
            connection = socket.create_connection(("127.0.0.1", port), timeout=5)
        except OSError as error:
            raise Failure(f"no window of Reeve's listens on port {port}: {error}") from error
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        descriptor = connection.detach()
        return Link(descriptor, descriptor)

    def send(self, lines: str) -> None:
        if self.open:
            self._unsent += lines.encode()
            self._write()

    def receive(self, seconds: float) -> list[Json]:
        """Gives the requests that have come, after waiting up to `seconds` for something to happen."""
        if not self.open:
            time.sleep(seconds)
            return []
        readable, writable, _ = select.select([self._reader], [self._writer] if self._unsent else [], [], seconds)
        if writable:
            self._write()
        if readable and self.open:
            self._read()
        *whole, self._unread = self._unread.split(b"\n")
        if len(self._unread) > LONGEST_REQUEST:
            self._drop()
        return [request for request in map(parse, whole) if request is not None]

    def _read(self) -> None:
        try:
            data = os.read(self._reader, 1 << 16)
        except BlockingIOError:
            return
        except OSError:
            data = b""
        self._unread += data
        self.last_heard = time.monotonic()
        if not data:
            self._drop()

    def _write(self) -> None:
        try:
            del self._unsent[:os.write(self._writer, self._unsent)]
        except BlockingIOError:
            pass
        except OSError:
            self._drop()
        if len(self._unsent) > MOST_UNSENT:
            self._drop()

    def _drop(self) -> None:
        if not self.open:
            return
        self.open = False
        self._unsent.clear()
        self._unread = b""
        # Closes them for Reeve, but keeps the numbers in use, as they may be the standard streams'.
        with open(os.devnull, "r+b") as nowhere:
            for descriptor in {self._reader, self._writer}:
                os.dup2(nowhere.fileno(), descriptor)


def parse(text: bytes) -> Json | None:
    """Gives nothing for Reeve's empty lines, or for what is no request."""
    try:
        request = json.loads(text)
    except ValueError:
        return None
    return request if isinstance(request, dict) else None
