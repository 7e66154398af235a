"""Finds the libraries under comparison, and compiles benchmark clients against them."""

import functools
import hashlib
import os
import shlex
import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve()
OUTPUT = TARGET / "bench"
# CPPFLAGS and LDFLAGS lead to a peer that is installed in a place of its own.
COMPILER = [*shlex.split(os.environ.get("CXX", "c++")), *shlex.split(os.environ.get("CPPFLAGS", ""))]
LINKER_FLAGS = shlex.split(os.environ.get("LDFLAGS", ""))
# The original reads floats as integers.
CLIENT_FLAGS = ["-std=c++17", "-O2", "-fno-strict-aliasing", "-ffp-contract=off", "-Wall", "-Wextra", "-Wpedantic"]


class CommandError(Exception):
    """A program could not be run, or failed. The message is what it said."""


@dataclass(frozen=True)
class Library:
    name: str
    compile_flags: Sequence[str]
    link_flags: Sequence[str]
    inputs: Sequence[Path] = ()  # a client is compiled again when one of these changes


# Gives a library, or says how to get it and gives None.
Finder = Callable[[], Library | None]


def say(text: str = "") -> None:
    """Detail goes to stderr, since stdout is for the summary alone."""
    print(text, file=sys.stderr, flush=True)


def run(*command: object, cwd: Path | None = None, feed: str = "", environment: dict[str, str] | None = None) -> str:
    words = [str(word) for word in command]
    try:
        done = subprocess.run(
            words,
            cwd=cwd,
            input=feed,
            env=os.environ | (environment or {}),
            capture_output=True,
            errors="replace",
            check=False,
        )
    except OSError as error:
        raise CommandError(f"{words[0]}: {error.strerror}") from error
    if done.returncode:
        # A program that was killed has not said why.
        killed = f"\n{words[0]} was ended by signal {-done.returncode}" if done.returncode < 0 else ""
        raise CommandError((done.stderr[:6000].rstrip() + killed).strip() or f"{words[0]} failed")
    return done.stdout


@functools.cache
def opcode() -> Library:
    folder = TARGET / "release"
    link_flags = [f"-L{folder}", f"-Wl,-rpath,{folder}", "-lopcode"]
    return Library("opcode", [f"-I{ROOT / 'include'}"], link_flags, sorted(ROOT.glob("include/**/*.h")))


@functools.cache
def original() -> Library | None:
    """ODE's copy of OPCODE, built with -O3 and linked statically."""
    try:
        source = Path(run(ROOT / "tools/ode-source.sh").strip())
    except CommandError as error:
        say(f"Skipping the original OPCODE. {error}")
        return None
    flags = ["-DORIGINAL_OPCODE", "-isystem", str(source / "OPCODE"), "-isystem", str(source / "include")]
    archive = OUTPUT / f"original-{digest([*COMPILER, *flags])}/liboriginal.a"
    if not archive.exists():
        say("Compiling the original OPCODE")
        folder = archive.parent
        folder.mkdir(parents=True, exist_ok=True)
        run(*COMPILER, "-O3", "-DNDEBUG", "-w", *flags, "-c", *sorted(source.glob("OPCODE/**/*.cpp")), cwd=folder)
        run("ar", "rcs", archive, *sorted(folder.glob("*.o")))
    return Library("original", flags, [str(archive)], [archive])


@functools.cache
def embree() -> Library | None:
    for major in (4, 3):
        probe = f"#include <embree{major}/rtcore.h>\nint main() {{ return !rtcNewDevice(0); }}\n"
        try:
            run(*COMPILER, "-xc++", "-", *LINKER_FLAGS, f"-lembree{major}", "-o", OUTPUT / "probe", feed=probe)
        except CommandError:
            continue
        return Library("embree", [f"-DEMBREE_MAJOR={major}"], [f"-lembree{major}"])
    say("Skipping Embree. To get it: apt-get install libembree-dev, or brew install embree.")
    return None


@functools.cache
def fcl() -> Library | None:
    """FCL is mostly templates, so it is compiled for this very processor."""
    try:
        folders = shlex.split(run("pkg-config", "--cflags-only-I", "fcl"))
        link_flags = shlex.split(run("pkg-config", "--libs", "fcl"))
    except CommandError:
        say("Skipping FCL. To get it: apt-get install libfcl-dev pkg-config, or brew install fcl pkg-config.")
        return None
    includes = [f"-isystem{folder.removeprefix('-I')}" for folder in folders]
    return Library("fcl", ["-O3", "-DNDEBUG", "-march=native", *includes], link_flags)


def ode_built_on(backend: str) -> Library | None:
    """One of the two that tests/ode builds in double precision."""
    folder = TARGET / "ode-tests/double" / backend
    if not (folder / "lib").is_dir():
        say("Skipping ODE. To build it: make bench-ode.")
        return None
    link_flags = [f"-L{folder}/lib", f"-Wl,-rpath,{folder}/lib", "-lode"]
    inputs = [*ROOT.glob("tests/ode/*.h"), *ROOT.glob("cpp-examples/ode/*.h")]
    return Library(f"{backend}-ode", [f"-isystem{folder}/include"], link_flags, inputs)


@functools.cache
def stock_ode() -> Library | None:
    return ode_built_on("stock")


@functools.cache
def our_ode() -> Library | None:
    return ode_built_on("ours")


def digest(words: Sequence[str]) -> str:
    return hashlib.sha256(repr(words).encode()).hexdigest()[:8]


def compile_client(source: str, library: Library, switches: Sequence[str], *, lint: bool = False) -> Path:
    """Compiles a client unless it is up to date. To lint is only to parse it, with warnings as errors."""
    command = [*COMPILER, *CLIENT_FLAGS, *library.compile_flags, *switches, str(HERE / source)]
    command += ["-Werror", "-fsyntax-only"] if lint else [*LINKER_FLAGS, *library.link_flags, "-pthread"]
    product = OUTPUT / f"{Path(source).stem}-{library.name}-{digest(command)}{'.linted' if lint else ''}"
    inputs = [HERE / source, *HERE.glob("*.h"), *ROOT.glob("cpp-examples/support/*.h"), *library.inputs]
    if not product.exists() or product.stat().st_mtime < max(path.stat().st_mtime for path in inputs):
        say(" ".join(["Checking" if lint else "Compiling", source, *switches, "against", library.name]))
        run(*command, *([] if lint else ["-o", product]))
        product.touch()
    return product
