"""Sequence logos, from the shares of A, C, G and T at each position."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D
from pandas import DataFrame

from spliceql.report.style import BASES, figure

LONGEST = 8


@cache
def _glyph(letter: str) -> Path:
    """The letter's outline, stretched over the unit square."""
    outline = TextPath((0, 0), letter, prop=FontProperties(family="DejaVu Sans", weight="bold"))
    box = outline.get_extents()
    return outline.transformed(
        Affine2D().translate(-box.x0, -box.y0).scale(1 / box.width, 1 / box.height)
    )


def _letters(shares: Any) -> Iterator[tuple[Path, str]]:
    """Outlines with their colours; a column is as tall as its information, up to 2 bits."""
    for position, column in enumerate(np.stack(shares).astype(float)):
        bits = 2 + (column * np.log2(column.clip(1e-9))).sum()
        floor = 0.0
        for height, letter in sorted(zip(column * bits, BASES, strict=True)):
            if height > 0.01:
                place = Affine2D().scale(0.92, height).translate(position, floor)
                yield _glyph(letter).transformed(place), BASES[letter]
            floor += height


def logo_svg(shares: Any) -> str:
    """Written directly, because a figure for each row of a table would take seconds."""
    commands = {Path.MOVETO: "M", Path.LINETO: "L", Path.CURVE3: "Q", Path.CURVE4: "C"}
    paths = []
    for outline, colour in _letters(shares):
        steps = (
            commands[code] + " ".join(f"{value:.2f}" for value in points)
            if code in commands
            else "Z"
            for points, code in outline.iter_segments()
        )
        paths.append(f'<path fill="{colour}" d="{"".join(steps)}"/>')
    return (
        f'<svg class="logo" viewBox="0 -2 {LONGEST} 2" role="img" aria-label="sequence logo">'
        f'<g transform="scale(1,-1)">{"".join(paths)}</g></svg>'
    )


def patterns(rows: DataFrame) -> Figure | None:
    drawable = rows.dropna(subset="logo").head(12)
    if drawable.empty:
        return None
    lines = -(-len(drawable) // 4)
    drawn, panels = figure(1.5 * lines, lines, 4, squeeze=False)
    for axes in panels.flat:
        axes.set(xlim=(0, LONGEST), ylim=(0, 2))
        axes.set_axis_off()
    for axes, row in zip(panels.flat, drawable.itertuples(), strict=False):
        for outline, colour in _letters(row.logo):
            axes.add_patch(PathPatch(outline, color=colour, linewidth=0))
        title = (
            f"{row.event_type}, {row.region}\n{row.pattern}\n{row.direction}, p = {row.p_value:.1g}"
        )
        axes.set_title(title, fontsize=8, loc="left")
    return drawn
