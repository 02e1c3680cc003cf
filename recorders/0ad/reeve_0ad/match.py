"""A match is its settings and its players' commands. The same two give the same game."""

import json
from dataclasses import dataclass, field
from pathlib import Path

from .common import GAME_VERSION, TURN_MS, Failure, Json
from .install import Install

Command = tuple[int, Json]  # A player's number, and what that player commanded.


@dataclass
class Match:
    name: str
    attributes: Json
    # By turn, from 0. A computer player's commands are not among them: it thinks of them again.
    commands: dict[int, list[Command]] = field(default_factory=dict)
    # How many turns a replay has.
    length: int | None = None


def choose(what: str, wanted: str, known: list[str]) -> str:
    if wanted not in known:
        raise Failure(f"there is no {what} {wanted}. The game has: {', '.join(known)}")
    return wanted


def choose_biome(install: Install, supported: str | list[str], wanted: str | None) -> str:
    paths = [path for path in install.names("maps/random/rmbiome/")
             if (path.startswith(supported) if isinstance(supported, str) else path in supported)]
    by_name = {path.split("/")[-1]: path for path in paths}
    usual = "temperate" if "temperate" in by_name else next(iter(by_name))
    return by_name[choose("biome", wanted or usual, list(by_name))]


def new_match(install: Install, *, map_name: str, size: int, seed: int, biome: str | None, civs: list[str],
              computers: set[int]) -> Match:
    """Leaves nothing to chance. The game's own -autostart picks a biome without regard to the seed."""
    maps = [name for name in install.names("maps/random/") if "/" not in name]
    about = install.read(f"maps/random/{choose('random map', map_name, maps)}.json").get("settings", {})
    if "Script" not in about:
        raise Failure(f"{map_name} is not a map")
    known_civs = install.names("simulation/data/civs/")
    defaults = install.read("simulation/data/settings/player_defaults.json")["PlayerData"]
    # A lone player would win by conquest at once.
    victory = ["conquest"] if len(civs) > 1 else []
    conquest = install.read("simulation/data/settings/victory_conditions/conquest.json")
    scripts = conquest["Data"]["Scripts"] if victory else []
    settings = {
        "mapName": about["Name"], "Size": size, "Seed": seed, "AISeed": seed,
        "CircularMap": about.get("CircularMap", False), "PopulationCap": 300, "StartingResources": 300,
        "VictoryConditions": victory, "TriggerScripts": list(dict.fromkeys(scripts + about.get("TriggerScripts", []))),
        "PlayerData": [{"Name": f"Player {number}", "Civ": choose("civilisation", civ, known_civs),
                        "Color": defaults[number]["Color"], "Team": -1,
                        "AI": "petra" if number in computers else False, "AIDiff": 3, "AIBehavior": "balanced"}
                       for number, civ in enumerate(civs, 1)],
    }
    if "SupportedBiomes" in about:
        settings["Biome"] = choose_biome(install, about["SupportedBiomes"], biome)
    elif biome:
        raise Failure(f"{map_name} has no biomes")
    attributes = {"mapType": "random", "map": f"maps/random/{map_name}", "script": about["Script"],
                  "settings": settings}
    return Match(f"0 A.D., {about['Name']}, seed {seed}", attributes)


def read_start(text: str) -> Match:
    attributes = json.loads(text)
    if not isinstance(attributes["settings"]["PlayerData"], list) or not isinstance(attributes["map"], str):
        raise ValueError("it has no players or no map")
    if attributes.get("engine_version") != GAME_VERSION:
        raise Failure(f"the replay is of 0 A.D. {attributes.get('engine_version')}, and the mod needs {GAME_VERSION}")
    needed = [mod["mod"] for mod in attributes.get("mods", [])
              if mod["mod"] not in ("mod", "public", "user") and not mod.get("ignoreInCompatibilityChecks")]
    if needed:
        raise Failure(f"the replay needs mods that the launcher does not load: {', '.join(needed)}")
    return Match(f"0 A.D., a replay on {attributes['settings'].get('mapName', attributes['map'])}", attributes)


def read_replay(path: Path) -> Match:
    """Reads a commands.txt."""
    try:
        lines = path.read_text(encoding="utf-8").split("\n")
    except OSError as error:
        raise Failure(f"cannot read the replay {path}: {error.strerror}") from error
    except UnicodeError as error:
        raise Failure(f"{path} is not a replay of 0 A.D.: it is not text") from error
    if not lines[0].startswith("start "):
        raise Failure(f"{path} is not a replay of 0 A.D.: it does not begin with \"start\"")
    number, turns = 1, 0
    try:
        match = read_start(lines[0].removeprefix("start "))
        for number, text in enumerate(lines[1:], 2):
            word, _, rest = text.strip().partition(" ")
            if word == "turn":
                if rest.split() != [str(turns), str(TURN_MS)]:
                    raise ValueError(f"expected turn {turns}, of {TURN_MS} ms")
                turns += 1
            elif word == "cmd" and turns:
                player, _, command = rest.partition(" ")
                match.commands.setdefault(turns - 1, []).append((int(player), dict(json.loads(command))))
            elif word not in ("end", "hash", "hash-quick", ""):
                raise ValueError(f"did not expect \"{word[:20]}\"")
    except (ValueError, KeyError, TypeError) as error:
        why = f"{error} is missing" if isinstance(error, KeyError) else error
        raise Failure(f"{path}, line {number}, is damaged: {why}") from error
    match.length = turns
    return match
