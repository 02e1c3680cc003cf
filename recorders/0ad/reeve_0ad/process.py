"""Runs the game in folders of its own, and sees to it that it does not outlive the launcher."""

import ctypes
import os
import pwd
import re
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

from .common import FOLDER, Failure, GameClosed
from .install import Install

START_SECONDS = 120
PR_SET_PDEATHSIG = 1
# What the game prints once it has shut down.
LAST_LINE = "TIMER| shutdown misc"

# Reports are off, and every address that the game would call leads to this machine.
SETTINGS = {
    "userreport.enabledversion": "0",
    "userreport.url_upload": "http://127.0.0.1/",
    "userreport.url_publication": "http://127.0.0.1/",
    "lobby.server": "127.0.0.1",
    "lobby.stun.enabled": "false",
    "lobby.stun.server": "127.0.0.1",
    "modio.v1.baseurl": "http://127.0.0.1/",
    "windowed": "true",
    "pauseonfocusloss": "false",
}


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def make_home(home: Path) -> dict[str, str]:
    """Fills the game's folders, and gives the environment that leads to them."""
    # A copy, as the game's user may not be able to read the original.
    shutil.copytree(FOLDER / "mod", home / "data/0ad/mods/reeve")
    config = home / "config/0ad/config/user.cfg"
    config.parent.mkdir(parents=True)
    config.write_text("".join(f'{key} = "{value}"\n' for key, value in SETTINGS.items()))
    return {**os.environ, "XDG_DATA_HOME": str(home / "data"), "XDG_CONFIG_HOME": str(home / "config"),
            "XDG_CACHE_HOME": str(home / "cache"), "XDG_STATE_HOME": str(home / "state")}


def unprivileged(home: Path) -> dict[str, Any]:
    """The game refuses to run as root. Hands its folders to nobody, and gives Popen's arguments for that user."""
    try:
        user = pwd.getpwnam("nobody")
    except KeyError as error:
        raise Failure("0 A.D. does not run as root, and there is no user nobody to run it as") from error
    for path in [*home.rglob("*"), home]:
        os.chown(path, user.pw_uid, user.pw_gid)
    return {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": []}


class GameProcess:
    def __init__(self, install: Install, visible: bool) -> None:
        if visible and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
            raise Failure("--visible needs a display, and DISPLAY is not set")
        self.port = free_port()
        self._visible = visible
        self._asleep = False
        self._folder = tempfile.TemporaryDirectory(prefix="reeve-0ad-")
        self._home = Path(self._folder.name)
        environment = make_home(self._home)
        command = [str(install.program), "-mod=public", "-mod=reeve", f"-rl-interface=127.0.0.1:{self.port}"]
        if not visible:
            command += ["-quickstart", "-autostart-nonvisual", "-autostart=random/reeve_blank", "-autostart-size=16",
                        "-autostart-players=1", "-autostart-victory=endless", "-autostart-disable-replay"]
            # With a display, the game shows its failures in a box and waits for a click.
            environment.pop("DISPLAY", None)
        self._log = tempfile.TemporaryFile()
        user = {}
        if os.geteuid() == 0:
            user = unprivileged(self._home)
            environment["HOME"] = str(self._home)
        launcher, prctl = os.getpid(), ctypes.CDLL(None).prctl

        def die_with_launcher() -> None:
            # With a control port the game plays only when it is stepped, so it is of no use alone.
            prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
            if os.getppid() != launcher:
                os._exit(1)

        try:
            self._process = subprocess.Popen(
                command, cwd=self._home, env=environment, stdin=subprocess.DEVNULL, stdout=self._log,
                stderr=subprocess.STDOUT, process_group=0, preexec_fn=die_with_launcher, **user)
        except OSError as error:
            raise Failure(f"cannot start {install.program}: {error}") from error

    def wait_for_port(self) -> None:
        deadline = time.monotonic() + START_SECONDS
        while time.monotonic() < deadline:
            self.check()
            try:
                socket.create_connection(("127.0.0.1", self.port), timeout=1).close()
                return
            except OSError:
                time.sleep(0.05)
        raise Failure(f"the game did not open its control port{self.last_words()}")

    def check(self, patience: float = 0) -> None:
        """Raises if the game has ended, or does so within `patience` seconds."""
        try:
            status = self._process.wait(patience)
        except subprocess.TimeoutExpired:
            # A game that is closed while a step is waiting shuts down, and then hangs.
            if self._visible and LAST_LINE in self._output():
                raise GameClosed() from None
            return
        if status == 0 and self._visible:
            raise GameClosed()
        how = f"of signal {-status} ({signal.strsignal(-status)})" if status < 0 else f"with status {status}"
        raise Failure(f"the game died {how}{self.last_words()}")

    def _output(self) -> str:
        """The end of what the game has printed."""
        size = os.fstat(self._log.fileno()).st_size
        return os.pread(self._log.fileno(), 1 << 16, max(0, size - (1 << 16))).decode(errors="replace")

    def errors(self) -> list[str]:
        return [text[:300] for text in self._output().splitlines() if re.search(r"ERROR|Assertion|what\(\):", text)]

    def last_words(self) -> str:
        errors = self.errors()[-5:]
        return ". It said:" + "".join(f"\n  {text}" for text in errors) if errors else ""

    def saved_replay(self) -> Path | None:
        """The replay that the game is writing of its present match."""
        replays = sorted(self._home.glob("data/0ad/replays/*/*/commands.txt"), key=os.path.getmtime)
        return replays[-1] if replays else None

    def sleep(self) -> None:
        """Without a window, the game keeps a core busy while it waits for a step."""
        if not self._visible and not self._asleep:
            self._process.send_signal(signal.SIGSTOP)
            self._asleep = True

    def wake(self) -> None:
        if self._asleep:
            self._process.send_signal(signal.SIGCONT)
            self._asleep = False

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        self._log.close()
        self._folder.cleanup()
