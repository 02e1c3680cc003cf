#!/usr/bin/env python3
"""Unpacks the zip, and tries it under Wine. `./dev windows test` runs it.

usage: wine_test.py ZIP LINUX_REEVE [UNITTEST ARGS]
"""
import contextlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
ZIP, LINUX = (Path(each).resolve() for each in sys.argv[1:3])
WORK = ZIP.parent / "wine"
PROGRAMS = WORK / "unpacked é 木" / ZIP.stem
READ, WRITE = 0x80000000, 0x40000000
SHARE_READ, SHARE_WRITE = 1, 2
SCENARIO = json.dumps({"reeve": 1, "include": ["правила 木.json"], "map": {"rows": ["..."]},
                       "agents": [{"id": "Åsa木", "type": "villager", "at": [0, 0]}]})


def setUpModule() -> None:
    os.environ.update(WINEPREFIX=str(WORK / "prefix"), WINEDEBUG="-all", LC_ALL="C.UTF-8")
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        os.environ.pop(name, None)
    shutil.rmtree(PROGRAMS.parent, ignore_errors=True)
    shutil.unpack_archive(ZIP, PROGRAMS.parent)
    subprocess.run(["x86_64-w64-mingw32-g++-posix", "-municode", "-static", "-o", WORK / "hold.exe",
                    ROOT / "tools/windows/hold.cpp"], check=True)
    # Wine's services would otherwise start with each program, and hold its pipes open for seconds.
    (WORK / "prefix").mkdir(exist_ok=True)
    subprocess.run(["wineserver", "--persistent"], check=False)
    unittest.addModuleCleanup(lambda: subprocess.run(["wineserver", "--kill"], check=False))
    subprocess.run(["wine", "wineboot"], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


@contextlib.contextmanager
def held(path: Path, access: int, sharing: int) -> Iterator[None]:
    with subprocess.Popen(["wine", WORK / "hold.exe", path, str(access), str(sharing)], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE) as holder:
        assert holder.stdout and holder.stdout.readline().strip() == b"held"
        yield


class Windows(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="Åsa's 村 😀 ", dir=WORK)))
        (self.folder / "мир 1.reeve.json").write_text(SCENARIO)
        (self.folder / "правила 木.json").write_text('{"types": {"villager": {"load": 3}}}')

    def call(self, *arguments: str | Path, status: int = 0, program: str = "reeve.exe") -> str:
        done = subprocess.run(["wine", PROGRAMS / program, *arguments], cwd=self.folder, capture_output=True,
                              timeout=600, check=False)
        said = (done.stdout + done.stderr).decode()
        self.assertEqual(done.returncode, status, said)
        return said

    def record(self, out: str | Path, ticks: int, status: int = 0) -> str:
        return self.call("run", "example:demo", "--ticks", str(ticks), "--trace", out, status=status)

    def test_each_example_ends_its_day_as_on_linux(self) -> None:
        for example in [*ROOT.glob("resources/examples/*.reeve.json"), *ROOT.glob("examples/*.reeve.json")]:
            with self.subTest(example.name):
                arguments = ["run", str(example), "--ticks", "14400", "--json"]
                self.assertEqual(self.call(*arguments), subprocess.check_output([LINUX, *arguments]).decode())

    def test_names_in_any_script(self) -> None:
        (WORK / "prefix/dosdevices/unc/server").mkdir(parents=True, exist_ok=True)
        share = WORK / "prefix/dosdevices/unc/server/share"
        share.unlink(missing_ok=True)
        share.symlink_to(self.folder)
        for folder in ("", "Z:" + str(self.folder).replace("/", "\\") + "\\", "\\\\server\\share\\"):
            with self.subTest(folder):
                self.call("run", folder + "мир 1.reeve.json", "--ticks", "5", "--trace", folder + "記録 😀.jsonl")
                self.assertIn("Åsa木", self.call("why", folder + "記録 😀.jsonl", "--agent", "Åsa木"))
                self.assertNotIn(b"\r", (self.folder / "記録 😀.jsonl").read_bytes())
                (self.folder / "記録 😀.jsonl").unlink()
        self.assertIn("無い.json: cannot be opened: No such file", self.call("check", "無い.json", status=2))

    def test_an_input_is_not_replaced_under_another_spelling(self) -> None:
        said = self.call("run", "мир 1.reeve.json", "--ticks", "5", "--trace", ".\\МИР 1.reeve.json", status=2)
        self.assertIn("is an input", said)

    def test_a_device_is_written_directly(self) -> None:
        self.record("NUL", 5)
        self.assertEqual(len(list(self.folder.iterdir())), 2)

    def test_a_file_that_a_reader_holds_is_replaced(self) -> None:
        out, wanted = self.folder / "out.jsonl", self.folder / "wanted.jsonl"
        self.record(out, 900)
        self.record(wanted, 5)
        with held(out, READ, SHARE_READ | SHARE_WRITE):
            self.record(out, 5)
        self.assertEqual(out.read_bytes(), wanted.read_bytes())
        self.assertEqual(list(self.folder.glob(".reeve-*")), [])

    def test_a_file_that_is_locked_stays_whole(self) -> None:
        out = self.folder / "out.jsonl"
        self.record(out, 900)
        before = out.read_bytes()
        with held(out, READ, SHARE_READ):
            self.assertIn("another program holds it open", self.record(out, 5, status=2))
        self.assertEqual(out.read_bytes(), before)
        self.assertEqual(list(self.folder.glob(".reeve-*")), [])

    def test_a_file_that_cannot_be_looked_at_is_not_replaced(self) -> None:
        scenario = self.folder / "мир 1.reeve.json"
        with held(scenario, READ, SHARE_WRITE):
            self.record(scenario, 5, status=2)
        self.assertEqual(scenario.read_text(), SCENARIO)

    def test_a_recording_is_read_while_a_game_holds_it(self) -> None:
        out = self.folder / "out.jsonl"
        self.record(out, 600)
        with held(out, WRITE, SHARE_READ):
            self.assertIn("ada", self.call("why", out, "--agent", "ada"))

    def test_the_editor_draws(self) -> None:
        self.call("-platform", "offscreen", "мир 1.reeve.json", "--screenshot", "絵.png", program="reeve-editor.exe")
        self.assertGreater((self.folder / "絵.png").stat().st_size, 10_000)

    def test_a_game_links(self) -> None:
        subprocess.run(["x86_64-w64-mingw32-g++-posix", "-std=c++17", "-static", ROOT / "recorders/cpp/mine.cpp",
                        "-o", self.folder / "шахта 1.exe", "-lws2_32"], check=True)
        for way in ("--link", "--tcp"):
            with self.subTest(way):
                self.call("-platform", "offscreen", "--start", "--record", "鉱山.jsonl", "--at", "400", "--screenshot",
                          "絵.png", "--", ".\\шахта 1.exe", way, program="reeve-editor.exe")
                answer = json.loads(self.call("why", "鉱山.jsonl", "--agent", "nia", "--at", "400", "--json"))
                self.assertEqual(answer["reason"], "no_tool")
                (self.folder / "鉱山.jsonl").unlink()

    def test_the_acceptance_cases(self) -> None:
        cases = ROOT.parent / "shared/cases/check"
        if not cases.exists():
            self.skipTest("../shared/cases is absent")
        for name in ("reeve", "reeve-editor"):
            (WORK / name).write_text(f'#!/bin/sh\nexec wine "{PROGRAMS / name}.exe" "$@"\n')
            (WORK / name).chmod(0o755)
        for groups in ("", "released games safety truth repairs"):
            with self.subTest(groups):
                subprocess.run([cases, *groups.split(), "--program", WORK / "reeve"], check=True)


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], *sys.argv[3:]])
