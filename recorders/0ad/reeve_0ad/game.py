"""A match under way: begins it, plays its turns with their commands, and gives the recording's lines."""

from .common import Failure, GameClosed, Json, line
from .control import Control
from .match import Command, Match, read_replay
from .process import GameProcess


class Game:
    """Without a match and a process, it is one that somebody else started, and that cannot begin again."""

    def __init__(self, control: Control, visible: bool, match: Match | None = None,
                 process: GameProcess | None = None) -> None:
        self.visible = visible
        self.match = match
        self.tick = 0
        self.over = False
        self._control = control
        self._process = process
        self._orders: list[Command] = []
        # The last turn whose commands were sent.
        self._sent = -1
        # Up to this turn, the match holds all that the player at the game's window did.
        self._kept = 0

    def begin(self, linked: bool) -> str:
        """Gives the header and the starting lines."""
        if self.match:
            self._keep_input()
            self._control.reset(self.match.attributes)
        try:
            start = self._control.call("begin")
        except GameClosed as error:
            raise Failure("the game has no match under way") from error
        self._orders, self._sent = [], -1
        self.tick, self.over = start["tick"], start["over"]
        header: Json = {**start["header"], "name": self.match.name if self.match else "0 A.D."}
        if linked:
            replay = self.match is not None
            header["link"] = {"version": 1, "pause": True, "replay": replay, "options": replay,
                              "orders": start["orders"]}
        return line(header) + str(start["lines"])

    def step(self) -> str:
        """Plays a turn, unless the player has paused the game, and gives its lines."""
        commands, self._orders = self._orders, []
        if self.match and self._sent != self.tick:
            commands = [(player, {**command, "reeve": "replay"})
                        for player, command in self.match.commands.get(self.tick, [])] + commands
            self._sent = self.tick
        turn = self._control.step(commands)
        if "lines" not in turn:
            # The mod records only the match in which it was told to begin.
            raise GameClosed()
        lines = str(turn["lines"])
        if self.match and self.tick < turn["tick"] == self.match.length:
            lines += line({"tick": turn["tick"], "event": "note", "text": "the replay's commands end here"})
        self.tick, self.over = turn["tick"], turn["over"]
        return lines

    def order(self, order: Json) -> Json:
        """Keeps an order for the next turn, or gives an `error`."""
        if self.over:
            return {"error": "the game is over"}
        answer = self._control.call("orders.translate", order)
        if "error" in answer:
            return answer
        self._orders.append((answer["player"], {**answer["command"], "reeve": "order"}))
        return {}

    def options(self, agent: str) -> Json:
        return self._control.call("optionsFor", agent)

    def rest(self) -> None:
        """For while no turns are played."""
        if self._process:
            self._process.check()
            self._process.sleep()

    def leave(self) -> None:
        """Gives a game that somebody else started its control port's usual answers back."""
        try:
            self._control.call("end")
        except (Failure, GameClosed):
            pass

    def _keep_input(self) -> None:
        """Adds what was done at the game's window to the match. The launcher's own commands bear a mark."""
        saved = self._process.saved_replay() if self._process and self.visible and self.tick > self._kept else None
        if not saved or not self.match:
            return
        for turn, commands in read_replay(saved).commands.items():
            if turn >= self._kept:
                clicked = [(player, command) for player, command in commands if "reeve" not in command]
                # They were given before the step, so the game played them first.
                self.match.commands[turn] = clicked + self.match.commands.get(turn, [])
        self._kept = self.tick
