"""Answers Reeve's requests, and paces the game. See docs/link-protocol.md."""

import time
from typing import Any

from .common import TURNS_A_SECOND, Json, line, say
from .game import Game
from .link import Link

# After this many seconds without a line from Reeve, a paused game plays on.
SILENCE_SECONDS = 5
# How long a pause lasts before the game is put to sleep, and how often it is then looked at.
REST_SECONDS = 0.25


def is_number(value: Any) -> bool:
    return isinstance(value, (int, float)) and not isinstance(value, bool) and value >= 0


class Session:
    def __init__(self, game: Game, link: Link) -> None:
        self._game = game
        self._link = link
        # The `run` that is being carried out. It is empty if the game plays on of its own accord.
        self._run: Json | None = None
        self._turn_due = 0.0

    def serve(self) -> None:
        """Returns once Reeve has gone, unless the game has a window: that plays on until it is closed."""
        while self._link.open:
            wait = REST_SECONDS if self._run is None else min(REST_SECONDS, self._turn_due - time.monotonic())
            requests = self._link.receive(max(0.0, wait))
            for request in requests:
                self._answer(request)
            if self._run is not None:
                self._play()
            elif requests:
                continue
            elif time.monotonic() - self._link.last_heard > SILENCE_SECONDS and not self._game.over:
                self._run = {}
            else:
                self._game.rest()
        if self._game.visible:
            say("Reeve has gone, and the game plays on")
            self._run = {}
            while True:
                time.sleep(max(0.0, self._turn_due - time.monotonic()))
                self._step()

    def _reply(self, request: Json, keys: Json) -> None:
        if "id" in request:
            self._link.send(line({"reply": request["id"], "tick": self._game.tick, **keys}))

    def _answer(self, request: Json) -> None:
        kind = request.get("request")
        keys: Json = {}
        if kind == "run":
            if all(is_number(request[key]) for key in ("until", "speed") if key in request):
                self._run = request
                # A slow pace must not hold up a fast one that follows it.
                self._turn_due = min(self._turn_due, time.monotonic() + self._turn_seconds())
                self._stop_if_done()
                return
            keys = {"error": "until and speed must be numbers, from 0"}
        elif kind == "pause":
            self._run = None
        elif kind == "order" and isinstance(request.get("order"), dict):
            keys = self._game.order(request["order"])
        elif kind == "options":
            keys = self._game.options(str(request.get("agent")))
        elif kind == "restart" and self._game.match:
            self._run = None
            self._link.send(self._game.begin(linked=True))
        elif kind == "restart":
            keys = {"error": "a match that was joined cannot begin again"}
        else:
            keys = {"error": "the request has no order" if kind == "order" else f"there is no request {kind}"}
        self._reply(request, keys)

    def _turn_seconds(self) -> float:
        speed = (self._run or {}).get("speed", 1)
        return 1 / (TURNS_A_SECOND * float(speed)) if speed else 0

    def _step(self) -> None:
        # Counting from when the turn was due keeps the pace, also when Reeve asks for one turn at a time.
        now = time.monotonic()
        start = self._turn_due if now - self._turn_due < self._turn_seconds() else now
        self._turn_due = start + self._turn_seconds()
        self._link.send(self._game.step())

    def _play(self) -> None:
        if time.monotonic() >= self._turn_due:
            self._step()
            self._stop_if_done()

    def _stop_if_done(self) -> None:
        run = self._run or {}
        if "until" in run and self._game.tick >= run["until"]:
            self._reply(run, {})
        elif self._game.over:
            self._reply(run, {"error": "the game is over"})
        else:
            return
        self._run = None
