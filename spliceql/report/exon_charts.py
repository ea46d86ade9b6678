"""Close-ups of one exon or variant, all drawn in the transcript's direction."""

from collections import Counter
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from pandas import DataFrame

from spliceql.report.style import BASES, BLUE, COLOURS, DIVERGING, GREY, PALE, RED, figure

SASHIMI_TISSUES = 6
SHOWN_CAUSES = 7
CONTEXT = 30


def _title(row: Any) -> str:
    return " ".join(row[["gene_name", "exon_id"]].dropna())


def sashimi(exon: DataFrame, reads: DataFrame) -> Figure | None:
    if reads.empty:
        return None
    row = exon.iloc[0]
    sides = ("upstream", "chrom", "downstream")
    spans = [row[[f"{side}_start", f"{side}_end"]].dropna().astype(int).tolist() for side in sides]
    edges = np.sort(np.concatenate([span for span in spans if span]))
    widths = np.diff(edges).astype(float)
    widths[::2] = widths[::2].clip(max=400)
    widths[1::2] = 8 * np.sqrt(widths[1::2].clip(1))

    def x(positions: Any) -> Any:
        return np.interp(positions, edges, np.concatenate([[0], widths.cumsum()]))

    tissues = reads.tissue.unique()
    tissues = tissues[
        np.unique(np.linspace(0, len(tissues) - 1, SASHIMI_TISSUES).round().astype(int))
    ]
    heights = [3] * len(tissues) + [0.8]
    drawn, panels = figure(
        0.8 + 1.05 * len(tissues), len(heights), sharex=True, height_ratios=heights
    )
    for axes, tissue, colour in zip(panels, tissues, COLOURS, strict=False):
        own = reads[reads.tissue == tissue]
        places, depth, junctions = _pile_up(own, edges[0], edges[-1])
        axes.fill_between(x(places), depth, step="post", color=colour, linewidth=0, alpha=0.8)
        _arcs(axes, junctions, x, max(depth.max(), 1), spans[1], colour)
        level = own.eil.dropna()[:1].map("\nEIL {:.2f}".format)
        axes.set_ylabel(tissue[:24] + "".join(level), rotation=0, ha="right", va="center")
        axes.spines["bottom"].set_visible(False)
        axes.set(xticks=[], yticks=[0, int(depth.max())])
    panels[-1].plot(x(edges[[0, -1]]), [0, 0], color=GREY, zorder=0)
    for span in filter(None, spans):
        panels[-1].fill_between(x(span), -1, 1, color="black" if span is spans[1] else GREY)
    panels[-1].set_axis_off()
    panels[-1].set_xlim(x(edges[[0, -1]])[:: -1 if row.strand == "-" else 1])
    panels[0].set_title(_title(row))
    return drawn


def _pile_up(reads: DataFrame, first: int, last: int) -> tuple[Any, Any, Counter[tuple[int, int]]]:
    """Where the depth changes and what to; and the reads of each junction within the window."""
    changes: Counter[int] = Counter({first: 0, last: 0})
    junctions: Counter[tuple[int, int]] = Counter()
    for read in reads.itertuples():
        cuts = [read.chrom_start]
        for intron in read.introns:
            start, end = intron["chrom_start"], intron["chrom_end"]
            cuts += [start, end]
            if intron["is_supported"] and first <= start and end <= last:
                junctions[start, end] += int(read.copies)
        for number, cut in enumerate([*cuts, read.chrom_end]):
            changes[min(max(cut, first), last)] += int(read.copies) * (-1) ** number
    places = sorted(changes)
    return places, np.cumsum([changes[place] for place in places]), junctions


def _arcs(
    axes: Any, junctions: Counter[tuple[int, int]], x: Any, top: float, exon: list[int], colour: str
) -> None:
    """Junctions that skip the exon hang below; the others arch above."""
    along, most = np.linspace(0, 1, 40), max(junctions.values(), default=1)
    for (start, end), count in junctions.most_common(8):
        if count >= 0.02 * most:
            rise = top * (-0.45 if start < exon[0] and end > exon[1] else 0.9)
            left, right = x([start, end])
            arc = left + along * (right - left), 4 * rise * along * (1 - along)
            axes.plot(*arc, color=colour, linewidth=0.5 + 1.5 * count / most)
            label = {"ha": "center", "va": "center", "bbox": {"fc": "white", "lw": 0, "pad": 1}}
            axes.text((left + right) / 2, rise, f"{count:,}", fontsize=8, **label)
    axes.set_ylim(-0.65 * top, 1.1 * top)


def saturation(scores: DataFrame) -> Figure:
    """`scores` has offset (from the exon's first base), sense-strand ref and alt, and delta_psi."""
    grid = scores.pivot(index="alt", columns="offset", values="delta_psi")
    grid = grid.reindex(
        index=list(BASES), columns=range(grid.columns.min(), grid.columns.max() + 1)
    )
    exonic = scores.offset[scores.region == "exon"]
    drawn, (above, below) = figure(3.2, 2, sharex=True, height_ratios=[3, 2])
    above.axvspan(exonic.min() - 0.5, exonic.max() + 0.5, color=PALE)
    for values, colour in ((grid.min().clip(upper=0), RED), (grid.max().clip(lower=0), BLUE)):
        above.fill_between(grid.columns, values, step="mid", color=colour, linewidth=0)
    row = scores.iloc[0]
    where = " in ".join([f"level {row.ref_psi:.2f}", *row[["tissue"]].dropna()])
    above.set(title=f"{_title(row)}, {where}", ylabel="largest change")
    limit = max(scores.delta_psi.abs().max(), 0.05)
    extent = grid.columns[0] - 0.5, grid.columns[-1] + 0.5, 3.5, -0.5
    image = below.imshow(
        grid.fillna(0), DIVERGING, vmin=-limit, vmax=limit, aspect="auto", extent=extent,
        interpolation="none",
    )  # fmt: skip
    below.set_yticks(range(4), grid.index)
    below.set(xlabel="bases from the exon's first", ylabel="changed to")
    drawn.colorbar(image, ax=[above, below], label="predicted change in inclusion")
    return drawn


def explanation(effects: DataFrame, causes: DataFrame, bases: DataFrame) -> Figure:
    """`bases` has pos, sense-strand base and is_exon, in transcript order, around the variant."""
    row, shown = effects.iloc[0], causes.head(SHOWN_CAUSES).reset_index()
    heights = [1.5, 0.5 + 0.3 * max(len(shown), 1)]
    drawn = Figure((9, sum(heights) + 0.4), layout="constrained")
    parts: Any = drawn.subfigures(2, height_ratios=heights)
    upper, lower = (part.subplots() for part in parts)
    place = {pos: number for number, pos in enumerate(bases.pos)}
    for number, base in enumerate(bases.itertuples()):
        if base.is_exon:
            upper.fill_between([number - 0.5, number + 0.5], -0.45, 0.45, color=PALE, linewidth=0.3)
        letter = base.base if base.is_exon else base.base.lower()
        style = {"weight": "bold", "color": RED} if base.is_changed else {}
        upper.text(
            number, 0, letter, family="monospace", size=11, ha="center", va="center", **style
        )
    changed = np.flatnonzero(bases.is_changed).mean()
    upper.annotate(
        row.change, (changed, 0.4), (changed, 1.2), ha="center", color=RED, weight="bold",
        arrowprops={"arrowstyle": "-|>", "color": RED},
    )  # fmt: skip
    colours = np.where(shown.contribution < 0, RED, BLUE)
    marks = shown.assign(x=shown.pos.map(place), colour=colours).dropna(subset="x")
    for x, together in marks.groupby("x"):
        numbers = "\n".join(str(number + 1) for number in together.index)
        upper.text(x, -0.6, f"▲\n{numbers}", ha="center", va="top", size=7)
    upper.set(xlim=(-1, len(bases)), ylim=(-2.2, 1.9))
    upper.set_axis_off()
    upper.set_title(f"{row.variant_id} at {_title(row)}: logit of inclusion {row.delta_logit:+.2f}")
    labels = [
        f"{c.Index + 1}. {c.kind} {c.event}{f' ({c.factors[:34]})' * bool(c.factors)}\n{c.detail}"
        for c in shown.itertuples()
    ]
    lower.barh(shown.index, shown.contribution, 0.6, color=colours)
    lower.set_yticks(shown.index, labels, size=7.5)
    lower.axvline(0, color=GREY, linewidth=0.8)
    lower.set(
        xlabel="contribution to the logit of inclusion", ylim=(max(len(shown), 1) - 0.4, -0.6)
    )
    return drawn
