"""Finds the installed game, and reads its data."""

import json
import os
import shutil
import zipfile
from functools import cached_property
from pathlib import Path

from .common import GAME_VERSION, Failure, Json

# Where Debian, other distributions and a build from source keep the data, seen from the program's folder.
DATA_FOLDERS = ("../share/games/0ad", "../share/0ad/data", "../share/0ad", "../data")


class Install:
    def __init__(self, program: str | None) -> None:
        search = os.environ.get("PATH", os.defpath) + os.pathsep + "/usr/games"
        found = shutil.which(program or "pyrogenesis", path=search)
        if not found:
            raise Failure(f"{program} is not a program" if program else
                          f"0 A.D. is not installed. Install version {GAME_VERSION}, or name pyrogenesis with --game")
        self.program = Path(found).resolve()
        folders = [self.program.parent / folder / "mods/public" for folder in DATA_FOLDERS]
        public = next((folder for folder in folders if (folder / "public.zip").is_file()), None)
        if not public:
            raise Failure(f"cannot find the game's data (mods/public/public.zip) near {self.program}")
        self._public = public.resolve()
        version = self.read("mod.json").get("version")
        if version != GAME_VERSION:
            raise Failure(f"{self.program} is 0 A.D. {version}, and the mod needs {GAME_VERSION}")

    @cached_property
    def _archive(self) -> zipfile.ZipFile:
        return zipfile.ZipFile(self._public / "public.zip")

    def read(self, path: str) -> Json:
        """One of the game's JSON files."""
        try:
            loose = self._public / path
            data = loose.read_bytes() if loose.is_file() else self._archive.read(path)
            return dict(json.loads(data))
        except (OSError, KeyError, ValueError, zipfile.BadZipFile) as error:
            raise Failure(f"cannot read {path} in the game's data: {error}") from error

    def has_map(self, path: str) -> bool:
        """A random map has a JSON file, and a drawn one an XML file."""
        stem = path.removesuffix(".xml").removesuffix(".pmp")
        return not {f"{stem}.json", f"{stem}.xml"}.isdisjoint(self._archive.namelist())

    def names(self, folder: str) -> list[str]:
        """The JSON files in a folder of the game's data and below it, without the folder and the ending."""
        return sorted(path[len(folder):-len(".json")] for path in self._archive.namelist()
                      if path.startswith(folder) and path.endswith(".json"))
