"""Draws the benchmarks' results as SVG."""

import math
from collections.abc import Mapping, Sequence
from html import escape

WIDTH = 840
INK, FAINT, GRID, BETTER, WORSE = "#1f2328", "#656d76", "#d8dee4", "#2f6fde", "#d9730d"
LINE_COLOURS = (BETTER, "#7fb0f5", "#656d76", WORSE, "#2da44e")

# The points of each named line, as triangles and cost.
Lines = Mapping[str, Mapping[int, float]]


def text(x: float, y: float, words: str, anchor: str = "start", *, colour: str = INK, bold: bool = False) -> str:
    weight = ' font-weight="bold"' if bold else ""
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" fill="{colour}"{weight}>{escape(words)}</text>'


def path(points: Sequence[tuple[float, float]], colour: str, width: float = 1) -> str:
    places = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    return f'<polyline points="{places}" fill="none" stroke="{colour}" stroke-width="{width}"/>'


def document(height: float, parts: Sequence[str]) -> str:
    """On white, so that it reads on a dark page too."""
    size = f'width="{WIDTH}" height="{height:.0f}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    return "\n".join([head, f'<rect {size} fill="white"/>', *parts, "</svg>\n"])


def bar_panel(left: float, top: float, title: str, ratios: Mapping[str, float]) -> tuple[list[str], float]:
    """Gives the panel's parts and its bottom."""
    row, zero = 21, left + 110
    scale = (WIDTH / 2 - 180) / max(1, *ratios.values())
    parts = [text(left, top + 14, title, bold=True)]
    y = top + 28
    for name, ratio in ratios.items():
        colour, bold = BETTER if ratio >= 1 else WORSE, name == "overall"
        parts += [
            text(zero - 8, y + 12, name, "end", bold=bold),
            f'<rect x="{zero:.0f}" y="{y:.0f}" width="{ratio * scale:.1f}" height="15" fill="{colour}"/>',
            text(zero + max(ratio, 1) * scale + 6, y + 12, f"{ratio:.{2 if ratio < 2 else 1}f}", bold=bold),
        ]
        y += row
    return [*parts, path([(zero + scale, top + 24), (zero + scale, y - 2)], INK)], y + 14


def ratio_chart(panels: Mapping[str, Mapping[str, float]]) -> str:
    """A panel of bars for each peer, in whichever of two columns is shorter."""
    parts = [text(20, 28, "Times better: the peer's time or memory over ours. The line marks 1.", colour=FAINT)]
    bottoms = [44.0, 44.0]
    for title, ratios in panels.items():
        column = bottoms.index(min(bottoms))
        panel, bottoms[column] = bar_panel(20 + column * WIDTH / 2, bottoms[column], title, ratios)
        parts += panel
    return document(max(bottoms), parts)


def short_count(count: int) -> str:
    return f"{count / 1e6:g}M" if count >= 1e6 else f"{count / 1e3:g}k"


def line_panel(left: float, top: float, title: str, lines: Lines, colours: Mapping[str, str]) -> list[str]:
    """Triangles on a logarithmic axis, and cost on a linear one from zero."""
    sizes = sorted({size for points in lines.values() for size in points})
    highest = max(cost for points in lines.values() for cost in points.values())
    decade = 10 ** math.floor(math.log10(highest / 5))
    step: float = next(decade * factor for factor in (1, 2, 5, 10) if decade * factor * 5 >= highest)
    steps = math.ceil(highest / step)

    def x_of(size: int) -> float:
        return left + 50 + (WIDTH / 2 - 100) * math.log(size / sizes[0]) / (math.log(sizes[-1] / sizes[0]) or 1)

    def y_of(cost: float) -> float:
        return top + 210 - 180 * cost / (steps * step)

    parts = [text(left, top + 14, title, bold=True)]
    for cost in (i * step for i in range(steps + 1)):
        parts.append(path([(x_of(sizes[0]), y_of(cost)), (x_of(sizes[-1]), y_of(cost))], GRID))
        parts.append(text(left + 42, y_of(cost) + 4, f"{cost:g}", "end", colour=FAINT))
    parts += [text(x_of(size), top + 230, short_count(size), "middle", colour=FAINT) for size in sizes]
    for name, points in lines.items():
        parts.append(path([(x_of(size), y_of(cost)) for size, cost in points.items()], colours[name], 2.5))
    return parts


def scaling_chart(panels: Mapping[str, Lines]) -> str:
    names = dict.fromkeys(name for lines in panels.values() for name in lines)
    colours = {name: LINE_COLOURS[i % len(LINE_COLOURS)] for i, name in enumerate(names)}
    parts = [text(20, 28, "Cost by the mesh's number of triangles. Lower is better.", colour=FAINT)]
    for i, (name, colour) in enumerate(colours.items()):
        parts += [path([(20 + 190 * i, 50), (44 + 190 * i, 50)], colour, 3), text(52 + 190 * i, 54, name)]
    for i, (title, lines) in enumerate(panels.items()):
        parts += line_panel(20 + i % 2 * WIDTH / 2, 76 + i // 2 * 255, title, lines, colours)
    return document(76 + math.ceil(len(panels) / 2) * 255, parts)
