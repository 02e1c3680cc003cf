#!/usr/bin/env python3
"""Checks formatting, the direction of includes, and clang-tidy's findings. `./dev lint` runs it.

usage: lint.py BUILD_FOLDER [FILE...]
"""
import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# A folder may include only itself and those before it.
LAYERS = [
    "core/base", "core/files", "core/scenario", "core/run", "core/world", "core/nav", "core/behavior", "core/actions",
    "core/planning", "core/sim", "core/wording", "core/answers", "core/obstacles", "core/causes", "core/fixes",
    "core/check", "core/problems", "core/replay", "core/breakpoints", "core/explain", "core/expect", "core/load",
    "core/edit", "core/repair", "core/flow", "core/import", "core/source", "core/recording", "core/link", "core/study",
    "core/api",
    "editor/document", "editor/session", "editor/widgets", "editor/canvas", "editor/shell", "editor/models",
    "editor/tools", "editor/authoring", "editor/panels", "editor/stepping", "editor/explaining", "editor/planning",
    "editor/flow", "editor/import", "editor/study", "editor/recording", "editor/link", "editor/window",
    "app",
]
WITHOUT_QT = ("core/", "include/", "app/cli/", "app/reference/")
# Parsing a file alone takes seconds, so a run does it for this many: those that changed last.
MOST_ALONE = 120
INCLUDE = re.compile(r'^\s*#\s*include\s*([<"])([^>"]+)')


def project_files() -> list[str]:
    listed = subprocess.check_output(["git", "ls-files", "-co", "--exclude-standard", "*.cpp", "*.h"], text=True)
    return [path for path in listed.splitlines() if Path(path).exists()]


def changed_last(sources: list[str]) -> set[str]:
    commands = (["ls-files", "-o", "--exclude-standard"], ["diff", "--name-only", "HEAD"],
                ["log", "--format=", "--name-only"])
    changed = [path for words in commands for path in subprocess.check_output(["git", *words], text=True).splitlines()]
    wanted = set(sources)
    return set([path for path in dict.fromkeys(changed) if path in wanted][:MOST_ALONE])


def layer_of(path: str) -> int | None:
    return next((rank for rank, folder in enumerate(LAYERS) if path.startswith(folder + "/")), None)


def include_mistake(path: str, quote: str, header: str) -> str | None:
    if path.startswith(WITHOUT_QT) and re.match(r"Q[A-Zt]", header):
        return "Qt belongs in the editor"
    if path.startswith("include/") and not header.startswith("reeve/") and (quote == '"' or "." in header):
        return "a public header includes only its like and the standard library"
    own, other = layer_of(path), layer_of(header)
    if own is None:
        return "this folder is not among the layers" if path.startswith(("core/", "editor/")) else None
    if header.startswith(("tests/", "bench/")) or (other is not None and other > own):
        return f"{LAYERS[own]} may not include {header}"
    return None


def includes_point_one_way(files: list[str]) -> bool:
    clean = True
    for path in files:
        for number, line in enumerate(Path(path).read_text(encoding="utf-8").splitlines(), 1):
            if (found := INCLUDE.match(line)) and (mistake := include_mistake(path, *found.groups())):
                print(f"{path}:{number}: {mistake}")
                clean = False
    return clean


def is_formatted(files: list[str]) -> bool:
    return subprocess.run(["clang-format-14", "--dry-run", "-Werror", *files], check=False).returncode == 0


def tidy_runs(sources: list[str], flags: dict[Path, str], alone: set[str]) -> Iterator[list[str]]:
    """The arguments of each run. Most of a run goes to loading the precompiled header, so a folder shares one."""
    groups: dict[tuple[Path, str], list[str]] = {}
    for path in sources:
        own = flags.get(Path(path).resolve())
        if own is None:
            yield [path, "--", "-std=c++20", "-I."]
        elif layer_of(path) is None and not path.startswith("tests/"):
            yield [path]
        else:
            groups.setdefault((Path(path).parent, own), []).append(path)
    for first, *rest in groups.values():
        included = [word for path in rest for word in ("-Xclang", "-include", "-Xclang", Path(path).resolve())]
        yield [first, "--checks=-bugprone-suspicious-include", *(f"--extra-arg={word}" for word in included)]
        # These two checks need each file alone. The run also shows that it compiles alone.
        for path in sorted(alone.intersection([first, *rest])):
            yield [path, "--checks=-*,bugprone-suspicious-include,misc-unused-using-decls"]


def is_tidy(build: str, files: list[str], each_alone: bool) -> bool:
    # Sources need their precompiled headers and moc's output, and nothing else built.
    targets = subprocess.check_output(["ninja", "-C", build, "-t", "targets", "all"], text=True)
    needed = re.findall(r"^(\S+\.pch|[^/\s]+_autogen):", targets, re.MULTILINE)
    subprocess.run(["ninja", "-C", build, "--quiet", *needed], check=True)
    commands = json.loads(Path(build, "compile_commands.json").read_text(encoding="utf-8"))
    flags = {Path(entry["file"]).resolve(): entry["command"].partition(" -o ")[0] for entry in commands}

    def check(arguments: list[str]) -> bool:
        done = subprocess.run(["clang-tidy-22", "-p", build, "--quiet", *arguments], capture_output=True, text=True,
                              check=False)
        if done.returncode != 0:
            print(done.stdout or done.stderr, flush=True)
        return done.returncode == 0

    sources = [path for path in files if path.endswith(".cpp")]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        runs = tidy_runs(sources, flags, set(sources) if each_alone else changed_last(sources))
        return all(list(pool.map(check, runs)))


def main() -> int:
    build, files = sys.argv[1], sys.argv[2:] or project_files()
    results = {"format": is_formatted(files), "layers": includes_point_one_way(files),
               "tidy": is_tidy(build, files, each_alone=len(sys.argv) > 2)}
    print(f"{len(files)} files:", ", ".join(f"{name} {'ok' if ok else 'FAILED'}" for name, ok in results.items()))
    return 0 if all(results.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
