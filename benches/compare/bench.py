#!/usr/bin/env python3
"""Holds this library against the original OPCODE, Embree and FCL on the same work, and compares their answers.

Tables go to stderr. On stdout is a line "workload peer ratio" for each comparison: the peer's cost over ours, so above
1 is better. A ratio is the geometric mean over the scenes. `overall` is the geometric mean of the queries, and
`weakest` the lowest of them. Run it through make, which builds the library first, and run nothing else meanwhile.
"""

import argparse
import glob
import os
import re
import shlex
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import geometric_mean

import charts
from comparisons import COMPARISONS, GENERATED_SCENES, OURS, SCALING_RUNNERS, SCALING_WORKLOADS, Comparison
from libraries import OUTPUT, CommandError, say
from race import Result, Runner, Scene, disagreements, race

NOT_QUERIES = ("build", "refit", "load", "load_world", "memory")
UNITS = "ns a query; build, refit and load: ns a triangle; memory: bytes a triangle"

Results = dict[Scene, dict[Runner, Result]]
# For each workload, and in it each scene: their cost and ours.
Table = dict[str, dict[Scene, tuple[float, float]]]


def scenes_in(meshes: str) -> list[Scene]:
    """Takes one path, even with blanks, or else several: quoted as in a shell, with wildcards, or SHAPE:TRIANGLES."""
    try:
        words = [meshes] if os.path.isfile(os.path.expanduser(meshes)) else shlex.split(meshes)
    except ValueError as error:
        sys.exit(f"{meshes}: no such file, and not a list of files: {error}")
    scenes = []
    for word in map(os.path.expanduser, words):
        if re.fullmatch(r"(blob|gear|level|terrain):\d{1,9}", word):
            scenes.append(Scene(word, word))
        elif paths := [word] if os.path.isfile(word) else sorted(glob.glob(word)):
            scenes += [Scene(Path(path).stem, path) for path in paths]
        else:
            sys.exit(f"{word}: no such file. Among several paths, quote those with blanks: MESH=\"a.obj 'b c.obj'\"")
    return scenes


def table_of(comparison: Comparison, results: Results) -> Table:
    table: Table = {}
    for scene, by_runner in results.items():
        theirs, ours = by_runner[comparison.theirs].costs, by_runner[comparison.ours].costs
        for workload in (name for name in theirs if name in ours):
            # A model of one triangle may take no memory at all.
            if theirs[workload] > 0 and ours[workload] > 0:
                table.setdefault(workload, {})[scene] = (theirs[workload], ours[workload])
    return table


def mean_ratios(table: Table) -> dict[str, float]:
    means = {name: geometric_mean(theirs / ours for theirs, ours in row.values()) for name, row in table.items()}
    queries = {name: mean for name, mean in means.items() if name not in NOT_QUERIES}
    totals = {"overall": geometric_mean(queries.values()), "weakest": min(queries.values())} if queries else {}
    return queries | totals | {name: mean for name, mean in means.items() if name in NOT_QUERIES}


def figure(cost: float) -> str:
    return f"{cost:.{0 if cost >= 100 else 1}f}"


def print_table(comparison: Comparison, results: Results, table: Table) -> None:
    def title(runner: Runner) -> str:
        note = next(iter(results.values()))[runner].note
        return f"{runner.name} ({note})" if note else runner.name

    say(f"\n{title(comparison.theirs)} / {title(comparison.ours)} = times better")
    say(f"{'':18}" + "".join(f"{scene.name[-26:]:>28}" for scene in results) + f"{'mean':>8}")
    for name, mean in mean_ratios(table).items():
        cells = {scene: f"{figure(a)} / {figure(b)} = {a / b:.2f}" for scene, (a, b) in table.get(name, {}).items()}
        say(f"{name:18}" + "".join(f"{cells.get(scene, ''):>28}" for scene in results) + f"{mean:8.2f}")


def summary_of(comparison: Comparison, table: Table) -> list[str]:
    ratios = mean_ratios(table)
    if comparison.own_scenes:
        each = {f"{name}_{scene.name}": a / b for name, row in table.items() for scene, (a, b) in row.items()}
        ratios = each | {name: ratio for name, ratio in ratios.items() if name not in table}
    if comparison.brief:
        ratios = {name: ratio for name, ratio in ratios.items() if name in NOT_QUERIES or name not in table}
    prefix = f"{comparison.subject}_" if comparison.subject else ""
    return [f"{prefix}{name} {comparison.peer} {ratio:.2f}" for name, ratio in ratios.items()]


def answers_agree(scene: Scene, results: Mapping[Runner, Result], theirs: Runner, ours: Runner) -> bool:
    texts = disagreements(results[theirs], results[ours])
    for text in texts:
        say(f"DISAGREES: {ours.name} against {theirs.name} on {scene.name}, {text}")
    return not texts


def measure(plan: Mapping[Comparison, Sequence[Scene]], options: argparse.Namespace) -> Results:
    """Runs each runner once a round on each scene, however many comparisons it is in."""
    runners: dict[Scene, list[Runner]] = {}
    for comparison, scenes in plan.items():
        for scene in scenes:
            runners.setdefault(scene, []).extend((comparison.ours, comparison.theirs))
    results = {}
    for scene, wanted in runners.items():
        say(f"Measuring on {scene.name}")
        results[scene] = race(wanted, scene, options.seed, options.rounds)
    return results


def save_chart(svg: str, path: Path) -> None:
    path.write_text(svg, encoding="utf-8")
    say(f"\nChart: {path}")


def chosen(options: argparse.Namespace) -> list[Comparison]:
    return [each for each in COMPARISONS if (each.name in options.only if options.only else not each.on_request)]


def compare(options: argparse.Namespace) -> bool:
    scenes = scenes_in(options.meshes) or GENERATED_SCENES
    plan = {each: each.own_scenes or scenes for each in chosen(options) if each.theirs.is_available()}
    measured = measure(plan, options)
    say(f"\nCosts are in {UNITS}.")
    agreed, summary, panels = True, [], {}
    for comparison, its_scenes in plan.items():
        results = {scene: measured[scene] for scene in its_scenes}
        table = table_of(comparison, results)
        if not table:
            say(f"\nSkipping {comparison.ours.name}: none of the meshes suits it.")
            continue
        print_table(comparison, results, table)
        for scene, by_runner in results.items():
            agreed &= answers_agree(scene, by_runner, comparison.theirs, comparison.ours)
        summary += summary_of(comparison, table)
        if comparison.chart_title:
            panels[comparison.chart_title] = {name: r for name, r in mean_ratios(table).items() if name != "weakest"}
    if panels:
        save_chart(charts.ratio_chart(panels), options.chart or OUTPUT / "ratios.svg")
    sys.stdout.writelines(f"{line}\n" for line in summary)
    return agreed


def scaling(options: argparse.Namespace) -> bool:
    runners = [runner for runner in SCALING_RUNNERS if runner.is_available()]
    sizes = [10**power for power in range(3, 8) if power == 3 or 10**power <= options.up_to]
    panels: dict[str, dict[str, dict[int, float]]] = {title: {} for title in SCALING_WORKLOADS.values()}
    agreed = True
    for size in sizes:
        scene = Scene(f"{size:,} triangles", f"blob:{size}")
        say(f"Measuring on {scene.name}")
        results = race(runners, scene, options.seed, options.rounds, list(SCALING_WORKLOADS))
        for runner, result in results.items():
            agreed &= answers_agree(scene, results, runner, OURS)
            for workload, cost in result.costs.items():
                panels[SCALING_WORKLOADS[workload]].setdefault(runner.name, {})[size] = cost
    for title, lines in panels.items():
        print(f"\n{title:28}" + "".join(f"{charts.short_count(size):>9}" for size in sizes))
        for name, costs in lines.items():
            print(f"  {name:26}" + "".join(f"{figure(cost):>9}" for cost in costs.values()))
    save_chart(charts.scaling_chart(panels), options.chart or OUTPUT / "scaling.svg")
    return agreed


def lint(options: argparse.Namespace) -> bool:
    # A client of the original is a client of ours too, so there is no need to fetch it.
    for comparison in chosen(options):
        comparison.ours.program(lint=True)
        if comparison.theirs.source != comparison.ours.source and comparison.theirs.is_available():
            comparison.theirs.program(lint=True)
    return True


def main() -> int:
    actions = {action.__name__: action for action in (compare, scaling, lint)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("action", choices=actions)
    parser.add_argument("--meshes", default="", help="OBJ files, or blob, gear, level or terrain:TRIANGLES")
    parser.add_argument("--only", nargs="+", choices=[each.name for each in COMPARISONS], help="what to compare")
    parser.add_argument("--seed", type=int, default=1, help="chooses the queries")
    parser.add_argument("--rounds", type=int, default=2, choices=range(1, 100), metavar="N", help="runs of each client")
    parser.add_argument("--up-to", type=int, default=10**7, metavar="TRIANGLES", help="where scaling stops")
    parser.add_argument("--chart", type=Path, help=f"the SVG file to write, instead of one in {OUTPUT}")
    options = parser.parse_args()
    try:
        OUTPUT.mkdir(parents=True, exist_ok=True)
        return 0 if actions[options.action](options) else 1
    except (CommandError, OSError) as error:
        say(str(error))
        return 1


if __name__ == "__main__":
    sys.exit(main())
