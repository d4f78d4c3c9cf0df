"""Runs clang-tidy on every source file of a finished build: tidy.py BUILD_FOLDER.

A file that passed is not checked again until its flags, the rules, or a project file that it
includes change. Two things keep the rest quick: the compile commands lose GCC's precompiled
headers, which Clang cannot read, and Clang precompiles the same headers for itself.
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
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(sys.argv[1]).resolve()
STATE = BUILD / "tidy"
GCC_ONLY = {"-Winvalid-pch", "-fpch-preprocess", "-Werror", "-c", "-fopenmp"}
# GCC's -fopenmp implies it, and a precompiled header must agree with its users on it.
THREADS = "-pthread"


@dataclass(frozen=True)
class Unit:
    source: Path
    output: str
    flags: tuple[str, ...]
    precompiled: str | None


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def digest(parts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()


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
        if source.is_relative_to(BUILD) or not source.is_relative_to(ROOT):
            continue
        flags, precompiled = list(toolchain), None
        words = iter(shlex.split(entry["command"])[1:])
        for word in words:
            if word == "-include":
                precompiled = next(words)
            elif word == "-o":
                next(words)
            elif word not in GCC_ONLY and word != entry["file"]:
                flags.append(word)
        output = os.path.relpath(BUILD / entry["output"], BUILD)
        units.append(Unit(source, output, tuple(flags), precompiled))
    return units


def stamp_of(unit: Unit, rules: bytes) -> Path:
    listed = output_of("ninja", "-C", BUILD, "-t", "deps", unit.output)
    included = {(BUILD / name).resolve() for name in re.findall("(?m)^ +(.*)", listed)}
    own = [path for path in sorted(included) if not path.is_relative_to(BUILD.parent)]
    contents = [path.read_bytes() for path in own if path.is_relative_to(ROOT)]
    return STATE / digest([rules, repr(unit).encode(), *contents])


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
    rules += b"".join(
        (ROOT / f).read_bytes() for f in (".clang-tidy", "tests/.clang-tidy")
    )
    units = read_units()
    stamps = {unit: stamp_of(unit, rules) for unit in units}
    due = [unit for unit in units if not stamps[unit].exists()]
    print(f"clang-tidy: {len(due)} of {len(units)} files to check", flush=True)
    # A header serves several targets, and may be built only with the macros that all of them have.
    fewest_flags_last = sorted(due, key=lambda unit: -len(unit.flags))
    headers = {unit.precompiled: unit for unit in fewest_flags_last if unit.precompiled}
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(precompile, headers.values()))
        results = list(pool.map(lambda unit: passes(unit, stamps[unit]), due))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
