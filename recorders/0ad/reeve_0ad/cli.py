"""The command line: record, attach and replay."""

import argparse
import os
import shutil
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NoReturn

from .common import FOLDER, TURNS_A_SECOND, Failure, GameClosed, say
from .control import Control
from .game import Game
from .install import Install
from .link import DEFAULT_PORT, Link
from .match import Match, new_match, read_replay
from .process import GameProcess
from .session import Session

DEFAULT_MINUTES = 10
MOST_PLAYERS = 8


def between(least: int, most: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not least <= int(text) <= most:
            raise argparse.ArgumentTypeError(f"must be from {least} to {most}")
        return int(text)
    return number


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="reeve-0ad", description="Records 0 A.D., or links it to Reeve's window.")
    parser.set_defaults(output=None, join=None, listening=False, turns=None)
    commands = parser.add_subparsers(dest="command", required=True)
    record = commands.add_parser("record", help="play a new match, and write its recording")
    attach = commands.add_parser("attach", help="link a match to the window")
    replay = commands.add_parser("replay", help="link a player's replay to the window, or write its recording")
    port = between(1, 65535)

    replay.add_argument("file", type=Path, metavar="COMMANDS.TXT")
    attach.add_argument("--join", type=port, metavar="PORT", help="join the match that has this control port")
    for command in (record, replay):
        command.add_argument("-o", "--output", type=Path, metavar="FILE", required=command is record,
                             help="the recording to write")
        command.add_argument("--turns", type=between(1, 10**9),
                             help=f"how many to record, {TURNS_A_SECOND} a second (default: all of a replay or of a "
                                  f"visible game, or else {DEFAULT_MINUTES} minutes)")
    for command in (record, attach):
        command.add_argument("--map", default="mainland", help="a random map (default: mainland)")
        command.add_argument("--size", type=between(64, 512), default=128, help="in tiles (default: 128)")
        command.add_argument("--seed", type=between(0, 2**32 - 1), default=0, help="(default: 0)")
        command.add_argument("--biome", help="(default: temperate, if the map has it)")
        command.add_argument("--civs", default="athen,gaul", help="one for each player (default: athen,gaul)")
        command.add_argument("--computers", type=between(0, MOST_PLAYERS), metavar="N",
                             help="the last N players are the computer's (default: all, but for you if visible)")
    for command in (attach, replay):
        command.add_argument("--listening", action="store_true",
                             help=f"link to a window that listens on REEVE_PORT (default: {DEFAULT_PORT})")
        command.add_argument("--editor", metavar="PROGRAM", default=os.environ.get("REEVE_EDITOR"),
                             help="reeve-editor (default: REEVE_EDITOR, or on PATH, or in build/bin)")
    for command in (record, attach, replay):
        command.add_argument("--visible", action="store_true", help="show the game's own window")
        command.add_argument("--game", metavar="PROGRAM", help="pyrogenesis (default: on PATH, or in /usr/games)")
    return parser


def match_of(options: argparse.Namespace, install: Install) -> Match:
    if options.command == "replay":
        match = read_replay(options.file)
        if not install.has_map(match.attributes["map"]):
            raise Failure(f"the replay's map, {match.attributes['map']}, is not among the game's")
        return match
    civs = options.civs.split(",")
    computers = len(civs) - options.visible if options.computers is None else options.computers
    if len(civs) > MOST_PLAYERS or computers > len(civs):
        raise Failure(f"--civs names up to {MOST_PLAYERS} players, and --computers cannot be more than those")
    if options.size % 16:
        raise Failure("--size must be a multiple of 16")
    return new_match(install, map_name=options.map, size=options.size, seed=options.seed, biome=options.biome,
                     civs=civs, computers=set(range(len(civs) - computers + 1, len(civs) + 1)))


def open_window(editor: str | None) -> NoReturn:
    """Becomes Reeve's window, which starts the launcher again with the same arguments."""
    search = os.environ.get("PATH", os.defpath) + os.pathsep + str(FOLDER.parent.parent / "build/bin")
    program = shutil.which(editor or "reeve-editor", path=search)
    if not program:
        raise Failure(f"cannot find {editor or 'reeve-editor'}. Name it with --editor or REEVE_EDITOR")
    os.execv(program, [program, "--start", "--", str(FOLDER / "reeve-0ad"), *sys.argv[1:]])


@contextmanager
def started(install: Install, match: Match, visible: bool) -> Iterator[Game]:
    with closing(GameProcess(install, visible)) as process:
        process.wait_for_port()
        yield Game(Control(process.port, process), visible, match, process)
        for error in process.errors()[-5:]:
            say(f"the game said: {error}")


def record(game: Game, path: Path, turns: int | None) -> None:
    if turns is None and game.match and game.match.length is not None:
        turns = game.match.length
    elif turns is None and not game.visible:
        turns = DEFAULT_MINUTES * 60 * TURNS_A_SECOND
    start = game.begin(linked=False)
    try:
        with path.open("w", encoding="utf-8") as file:
            file.write(start)
            while not game.over and (turns is None or game.tick < turns):
                due = time.monotonic() + 1 / TURNS_A_SECOND
                file.write(game.step())
                file.flush()  # The window may be following the file.
                if game.visible:
                    time.sleep(max(0.0, due - time.monotonic()))
    except OSError as error:
        raise Failure(f"cannot write {path}: {error.strerror}") from error
    except GameClosed:
        pass
    say(f"wrote {game.tick} turns to {path}")


def serve(game: Game, listening: bool) -> None:
    port = os.environ.get("REEVE_PORT", str(DEFAULT_PORT))
    if listening and not (port.isdecimal() and 0 < int(port) < 65536):
        raise Failure(f"REEVE_PORT is {port}, which is no port")
    # The match is loaded first, as Reeve waits only ten seconds for a connection's header.
    start = game.begin(linked=True)
    link = Link.connect(int(port)) if listening else Link.standard_streams()
    link.send(start)
    Session(game, link).serve()


def run(options: argparse.Namespace) -> None:
    needs_window = not options.output and not options.listening and os.environ.get("REEVE_STDIO") != "1"
    if options.turns and not options.output:
        raise Failure("--turns needs -o")
    if options.join:
        if needs_window:
            open_window(options.editor)
        game = Game(Control(options.join), options.visible)
        try:
            serve(game, options.listening)
        finally:
            game.leave()
        return
    # Mistakes are told before any window opens.
    install = Install(options.game)
    match = match_of(options, install)
    if needs_window:
        open_window(options.editor)
    with started(install, match, options.visible) as game:
        if options.output:
            record(game, options.output, options.turns)
        else:
            serve(game, options.listening)


def main() -> int:
    options = make_parser().parse_args()
    # Leaving by an exception ends the game and removes its folders.
    for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
        signal.signal(number, lambda caught, _: sys.exit(128 + caught))
    try:
        run(options)
    except GameClosed:
        say("the game was closed")
    except Failure as failure:
        say(str(failure))
        return 1
    return 0
