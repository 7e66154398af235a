"""Runs benchmark clients in turn on one scene, and compares their answers. client.h describes a client."""

import math
import tempfile
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from libraries import Finder, compile_client, run

# Rounding may move this share of a workload's answers.
TOLERANCE = 0.005
# The original misses about a third of a capsule's contacts, so there we may find up to as many again.
MAY_FIND_MORE = {"capsule": 1.0}


@dataclass(frozen=True)
class Scene:
    name: str
    argument: str  # an OBJ file's path, or SHAPE:TRIANGLES


@dataclass(frozen=True)
class Runner:
    """One way to run one client."""

    name: str
    source: str
    library: Finder
    kind: str
    switches: tuple[str, ...] = ()
    simd_level: str | None = None

    def is_available(self) -> bool:
        return self.library() is not None

    def program(self, *, lint: bool = False) -> Path:
        library = self.library()
        if library is None:
            raise LookupError(f"{self.name} is not installed")
        return compile_client(self.source, library, self.switches, lint=lint)


@dataclass
class Result:
    """What one runner measured on one scene."""

    costs: dict[str, float] = field(default_factory=dict)
    answers: dict[str, bytes] = field(default_factory=dict)
    note: str = ""  # its version or SIMD level


def race(
    runners: Iterable[Runner], scene: Scene, seed: int, rounds: int, workloads: Sequence[str] = ()
) -> dict[Runner, Result]:
    """Keeps each runner's lowest costs. They take turns, so that a busy spell of the machine falls on all of them."""
    results = {runner: Result() for runner in runners}
    for _ in range(rounds):
        for runner, result in results.items():
            environment = {"OPCODE_SIMD": runner.simd_level} if runner.simd_level else {}
            with tempfile.TemporaryDirectory() as folder:
                arguments = (scene.argument, runner.kind, seed, folder, *workloads)
                output = run(runner.program(), *arguments, environment=environment)
                result.answers = {path.name: path.read_bytes() for path in Path(folder).iterdir()}
            for line in output.splitlines():
                if line.startswith("# "):
                    result.note = line.removeprefix("# ")
                else:
                    workload, cost = line.split("\t")
                    result.costs[workload] = min(float(cost), result.costs.get(workload, math.inf))
    return results


def disagreements(theirs: Result, ours: Result) -> list[str]:
    texts = []
    for workload in sorted(theirs.answers.keys() & ours.answers.keys()):
        expected, found = (set(array("Q", result.answers[workload])) for result in (theirs, ours))
        lost, extra, allowed = len(expected - found), len(found - expected), max(1, TOLERANCE * len(expected))
        if lost > allowed or extra > max(allowed, MAY_FIND_MORE.get(workload, 0) * len(expected)):
            texts.append(f"{workload}: {lost} lost and {extra} extra of {len(expected)}")
    return texts
