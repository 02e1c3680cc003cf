"""Talks to the game's control port, which the game calls its RL interface."""

import json
import select
import socket
from typing import Any

from .common import Failure, GameClosed, Json
from .match import Command
from .process import GameProcess

# Loading a large map takes minutes on a slow machine.
ANSWER_SECONDS = 600


class Control:
    def __init__(self, port: int, process: GameProcess | None = None) -> None:
        self._port = port
        self._process = process

    def reset(self, attributes: Json) -> None:
        # At any other speed, a step is not one turn.
        self._post("/reset?saveReplay=1", json.dumps({**attributes, "gameSpeed": 1}))

    def step(self, commands: list[Command]) -> Json:
        body = "".join(f"{player};{json.dumps(command)}\n" for player, command in commands)
        return self._parse(self._post("/step", body))

    def call(self, function: str, *arguments: Any) -> Json:
        """Calls one of the mod's functions."""
        call = f"Reeve.{function}(...{json.dumps(arguments)})"
        answer = self._parse(self._post("/evaluate", f"""
            try {{ typeof Reeve === "undefined" ? {{ fault: "the game runs without Reeve's mod" }} : {call} }}
            catch (fault) {{ ({{ fault: "the mod failed: " + fault + " at " + fault.stack }}) }}"""))
        if "fault" in answer:
            raise Failure(answer["fault"] + self._last_words())
        return answer

    def _last_words(self) -> str:
        return self._process.last_words() if self._process else ""

    def _parse(self, body: bytes) -> Json:
        try:
            return dict(json.loads(body))
        except (ValueError, TypeError) as error:
            raise Failure(f"the answer on port {self._port} is not the game's{self._last_words()}") from error

    def _await(self, connection: socket.socket) -> None:
        for _ in range(ANSWER_SECONDS):
            if select.select([connection], [], [], 1)[0]:
                return
            if self._process:
                self._process.check()
        raise TimeoutError(f"it was silent for {ANSWER_SECONDS} seconds")

    def _post(self, path: str, body: str) -> bytes:
        if self._process:
            self._process.wake()
        data = body.encode()
        request = f"POST {path} HTTP/1.0\r\nContent-Length: {len(data)}\r\n\r\n".encode() + data
        try:
            # The game closes the connection after each answer.
            with socket.create_connection(("127.0.0.1", self._port), timeout=ANSWER_SECONDS) as connection:
                connection.sendall(request)
                self._await(connection)
                answer = b"".join(iter(lambda: connection.recv(1 << 18), b""))
            if not answer:
                raise ConnectionError("the connection was closed")
        except OSError as error:
            if self._process:
                self._process.check(patience=10)
            raise Failure(f"no game answers on port {self._port}: {error}") from error
        head, _, content = answer.partition(b"\r\n\r\n")
        if content.startswith(b"Game not running"):
            raise GameClosed()
        if not head.startswith(b"HTTP/1.1 200"):
            raise Failure(f"the answer on port {self._port} is not the game's")
        return content
