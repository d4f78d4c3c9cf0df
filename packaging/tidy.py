"""Runs clang-tidy on the source files of a finished build: tidy.py BUILD_FOLDER [--all].

It checks what differs from the commit in packaging/last-green: each changed source, and for each
changed header one source that includes it. With --all, with changed rules, or where git lacks that
commit, it checks every file. A file that passed is not checked again until its flags, the rules,
or a project file that it includes change.

Files that are compiled in one unity batch are checked one by one, which also shows that each has
its own includes. The compile commands lose GCC's precompiled headers, which Clang cannot read, and
Clang precompiles the same headers for itself.
"""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(sys.argv[1]).resolve()
STATE = BUILD / "tidy"
LAST_GREEN = ROOT / "packaging/last-green"
RULES = (ROOT / ".clang-tidy", ROOT / "tests/.clang-tidy")
INCLUDE_FOLDERS = (".", "app", "core", "plugins", "tests")
GCC_ONLY = {"-Winvalid-pch", "-fpch-preprocess", "-Werror", "-c", "-fopenmp"}
# GCC's -fopenmp implies it, and a precompiled header must agree with its users on it.
THREADS = "-pthread"


@dataclass(frozen=True)
class Unit:
    source: Path
    flags: tuple[str, ...]
    precompiled: str | None


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def digest(parts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()


def is_own(path: Path) -> bool:
    return path.is_relative_to(ROOT) and not path.is_relative_to(BUILD.parent)


def sources_in(compiled: Path) -> list[Path]:
    """The project's files that the compiler is given: itself, or those of a unity batch."""
    if compiled.parent.name != "Unity":
        return [compiled] if is_own(compiled) else []
    included = map(Path, re.findall('#include "(.*)"', compiled.read_text()))
    return [path for path in included if is_own(path)]


def read_units() -> list[Unit]:
    entries = json.loads((BUILD / "compile_commands.json").read_text())
    compiler = shlex.split(entries[0]["command"])[0]
    toolchain = [
        "--sysroot=" + output_of(compiler, "-print-sysroot").strip(),
        f"--gcc-install-dir={Path(output_of(compiler, '-print-libgcc-file-name')).parent}",
        "--target=" + output_of(compiler, "-dumpmachine").strip(),
        f"-idirafter{Path(compiler).parent.parent}/include",
    ]
    units = []
    for entry in entries:
        source = Path(entry["file"])
        flags, precompiled = list(toolchain), None
        words = iter(shlex.split(entry["command"])[1:])
        for word in words:
            if word == "-include":
                precompiled = next(words)
            elif word == "-o":
                next(words)
            elif word not in GCC_ONLY and word != entry["file"]:
                flags.append(word)
        units += [Unit(own, tuple(flags), precompiled) for own in sources_in(source)]
    return units


@cache
def includes_of(path: Path) -> list[Path]:
    """The project's headers that a file names itself."""
    names = re.findall(r'(?m)^#include "(.*\.h)"', path.read_text())
    bases = [path.parent, *(ROOT / folder for folder in INCLUDE_FOLDERS)]
    return [base / name for name in names for base in bases if (base / name).is_file()]


def project_files_of(unit: Unit) -> list[Path]:
    found = [unit.source]
    for path in found:
        found += [
            header for header in dict.fromkeys(includes_of(path)) if header not in found
        ]
    return sorted(found)


def stamp_of(unit: Unit, files: list[Path], rules: bytes) -> Path:
    contents = [path.read_bytes() for path in files]
    return STATE / digest([rules, repr(unit).encode(), *contents])


def changed_files() -> set[Path] | None:
    """None where git cannot say what differs from the last green commit."""
    git = ("git", "-C", ROOT)
    commit = LAST_GREEN.read_text().strip()
    try:
        names = output_of(*git, "diff", "--name-only", "--relative", "-z", commit, "--")
        names += output_of(*git, "ls-files", "--others", "--exclude-standard", "-z")
    except (OSError, subprocess.CalledProcessError):
        return None
    return {ROOT / name for name in names.split("\0") if name}


def units_covering(changed: set[Path], files: dict[Unit, list[Path]]) -> list[Unit]:
    chosen = [unit for unit in files if unit.source in changed]
    for header in sorted(changed):
        users = [unit for unit in files if header in files[unit]]
        if users and not set(users) & set(chosen):
            chosen.append(min(users, key=lambda unit: len(files[unit])))
    return chosen


def header_for(unit: Unit) -> Path:
    return STATE / f"{digest([str(unit.precompiled).encode()])}.pch"


def precompile(unit: Unit) -> None:
    flags = [flag for flag in unit.flags if not flag.startswith("-DKINDRED")]
    header = ["-x", "c++-header", str(unit.precompiled), "-fpch-instantiate-templates"]
    subprocess.run(
        ["clang-22", THREADS, *flags, *header, "-w", "-o", header_for(unit)], check=True
    )


def passes(unit: Unit, stamp: Path) -> bool:
    header = ["-include-pch", str(header_for(unit))] if unit.precompiled else []
    flags = [THREADS, *unit.flags, *header]
    command = ["clang-tidy", "--quiet", str(unit.source), "--", *flags]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode == 0:
        stamp.touch()
    else:
        print(done.stdout or done.stderr, flush=True)
    return done.returncode == 0


def main() -> int:
    STATE.mkdir(exist_ok=True)
    rules = output_of("clang-tidy", "--version").encode()
    rules += b"".join(path.read_bytes() for path in RULES)
    files = {unit: project_files_of(unit) for unit in read_units()}
    changed = None if "--all" in sys.argv else changed_files()
    if changed is None or changed.intersection(RULES):
        units = list(files)
    else:
        units = units_covering(changed, files)
    stamps = {unit: stamp_of(unit, files[unit], rules) for unit in units}
    due = [unit for unit in units if not stamps[unit].exists()]
    print(f"clang-tidy: {len(due)} of {len(files)} files to check", flush=True)
    # A header serves several targets, and may be built only with the macros that all of them have.
    fewest_flags_last = sorted(due, key=lambda unit: -len(unit.flags))
    headers = {unit.precompiled: unit for unit in fewest_flags_last if unit.precompiled}
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(precompile, headers.values()))
        results = list(pool.map(lambda unit: passes(unit, stamps[unit]), due))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
