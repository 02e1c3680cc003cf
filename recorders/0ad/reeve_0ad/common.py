"""What every part of the launcher needs."""

import json
import sys
from pathlib import Path
from typing import Any

Json = dict[str, Any]

FOLDER = Path(__file__).resolve().parent.parent
GAME_VERSION = "0.0.26"
TURN_MS = 200
TURNS_A_SECOND = 1000 // TURN_MS


class Failure(Exception):
    """Ends the launcher, with words for the user."""


class GameClosed(Exception):
    """The player closed the game, or left the match."""


def say(words: str) -> None:
    try:
        print(f"reeve-0ad: {words}", file=sys.stderr, flush=True)
    except OSError:
        pass  # The terminal may have gone with Reeve.


def line(value: Json) -> str:
    return json.dumps(value, separators=(",", ":")) + "\n"
