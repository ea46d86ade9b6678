"""Figures of the whole study. Each takes its panel's query results."""

from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, LogLocator, NullFormatter
from pandas import DataFrame

from spliceql.report.style import (
    BLUE,
    CLASSES,
    COLOURS,
    DIVERGING,
    GREY,
    PALE,
    RED,
    SEQUENTIAL,
    figure,
    legend,
)


def _coloured(rows: DataFrame, column: str) -> Any:
    for number, (name, group) in enumerate(rows.groupby(column, sort=False)):
        yield name, group, COLOURS[number % len(COLOURS)]


def read_counts(rows: DataFrame) -> Figure:
    reads = rows.pivot(index="sample", columns="reason", values="reads")[rows.reason.unique()]
    drawn, axes = figure(max(2, 0.9 + 0.24 * len(reads)))
    reads.plot.barh(stacked=True, ax=axes, legend=False, width=0.75)
    axes.set(xlabel="records", ylabel="")
    axes.xaxis.set_major_formatter(EngFormatter())
    axes.invert_yaxis()
    legend(drawn, axes)
    return drawn


def mismatches(rows: DataFrame) -> Figure:
    drawn, panels = figure(2.8, 1, rows.mate.nunique(), sharey=True, squeeze=False)
    for axes, (mate, reads) in zip(panels[0], rows.groupby("mate"), strict=True):
        for tissue, line, colour in _coloured(reads, "tissue"):
            axes.plot(line.position, line.percent, color=colour, label=tissue, linewidth=0.9)
        axes.set(xlabel="position in the read", title=f"read {mate}")
    panels[0, 0].set(ylabel="mismatches, %", ylim=(0, None))
    legend(drawn, panels[0, 0])
    return drawn


def eil_depth(rows: DataFrame) -> Figure:
    drawn, axes = figure(3.2)
    depths = 10 ** np.arange(rows.log_reads.min(), rows.log_reads.max() + 0.2, 0.125)
    *_, image = axes.hist2d(
        10 ** (rows.log_reads + 0.06), rows.eil + 0.025, [depths, np.linspace(0, 1, 21)],
        weights=rows.exons, cmin=1, norm=LogNorm(),
    )  # fmt: skip
    axes.set(xscale="log", xlabel="junction reads", ylabel="inclusion level")
    _plain_log_ticks(axes.xaxis)
    _plain_log_ticks(drawn.colorbar(image, label="exons").ax.yaxis)
    return drawn


def _plain_log_ticks(axis: Any) -> None:
    """The usual labels are formulas, which would show as their source."""
    axis.set_major_locator(LogLocator(subs=(1, 3)))
    axis.set_major_formatter("{x:,.0f}")
    axis.set_minor_formatter(NullFormatter())


def tissue_clusters(distances: DataFrame, levels: DataFrame) -> Figure:
    from scipy.cluster.hierarchy import dendrogram, linkage
    from scipy.spatial.distance import squareform

    square = distances.pivot(index="tissue", columns="other_tissue", values="distance")
    # Tissues that share too few exons for a distance are drawn furthest apart.
    apart = square.fillna(1.2 * distances.distance.fillna(0).max() or 1)
    tree = linkage(squareform(apart, checks=False), "average", optimal_ordering=True)
    drawn, (left, right) = figure(1.2 + 0.2 * len(square), 1, 2, width_ratios=[1, 4])
    leaves = dendrogram(tree, orientation="left", ax=left, link_color_func=lambda _: GREY)["leaves"]
    left.set(yticks=[], xlabel="distance")
    left.spines["left"].set_visible(False)
    tissues = square.index[leaves[::-1]]
    grid = levels.pivot(index="tissue", columns="exon_id", values="eil")
    grid = grid.reindex(index=tissues, columns=levels.exon_id.unique())
    if grid.size:
        image = right.imshow(grid, SEQUENTIAL, vmin=0, vmax=1, aspect="auto", interpolation="none")
        drawn.colorbar(image, label="inclusion level")
    right.set(xticks=[], xlabel="exons", ylim=(len(tissues) - 0.5, -0.5))
    right.set_yticks(range(len(tissues)), tissues)
    return drawn


def factor_expression(rows: DataFrame) -> Figure:
    grid = rows.pivot(index="tissue", columns="factor", values="relative_expression")
    drawn, axes = figure(1.5 + 0.2 * len(grid))
    image = axes.imshow(
        grid, DIVERGING.reversed(), vmin=-3, vmax=3, aspect="auto", interpolation="none"
    )
    axes.set_xticks(range(grid.shape[1]), grid.columns, rotation=90)
    axes.set_yticks(range(len(grid)), grid.index)
    drawn.colorbar(image, label="log2 ratio", extend="both")
    return drawn


def site_scores(rows: DataFrame) -> Figure:
    drawn, panels = figure(2.8, 1, 2, sharey=True)
    for axes, site in zip(panels, ("acceptor", "donor"), strict=True):
        for label, bins in rows[rows.site == site].groupby("label"):
            edges, total = np.arange(-5, rows.bits.max() + 2), bins.exons.sum()
            style = {"color": CLASSES[label], "alpha": 0.55, "label": f"{label} ({total:,})"}
            axes.hist(bins.bits, edges, weights=bins.exons / total, **style)
        axes.set(title=f"{site}, {rows.tissue.iloc[0]}", xlabel="MaxEnt score, bits")
    panels[0].set(ylabel="share of exons")
    legend(drawn, panels[0])
    return drawn


def _profile(panels: Any, rows: DataFrame, value: str) -> None:
    for axes, site in zip(panels, ("acceptor", "donor"), strict=True):
        here = rows[rows.site == site]
        for name, line in here.groupby("exon_class"):
            label = " in ".join([name, *line.tissue.dropna()[:1]])
            axes.plot(line.position, line[value], color=CLASSES[name], label=label)
        if len(here):
            edge = here.position.max() if site == "acceptor" else here.position.min()
            axes.axvspan(0, edge, color=PALE, zorder=0)
        axes.set(xlabel=f"bases from the {site}", xmargin=0)


def motif_profiles(rows: DataFrame) -> Figure:
    roles = rows.groupby("role")
    drawn, panels = figure(2.3 * len(roles), len(roles), 2, sharey="row", squeeze=False)
    for pair, (role, lines) in zip(panels, roles, strict=True):
        _profile(pair, lines, "hits")
        pair[0].set(ylabel=f"{role}s per 100 bases")
    legend(drawn, panels[0, 0])
    return drawn


def conservation_profiles(rows: DataFrame) -> Figure:
    drawn, panels = figure(2.8, 1, 2, sharey=True)
    _profile(panels, rows, "conservation")
    panels[0].set(ylabel="conservation")
    legend(drawn, panels[0])
    return drawn


def models(rows: DataFrame) -> Figure | None:
    scored = rows.dropna(subset="roc_auc")
    if scored.empty:
        return None
    drawn, panels = figure(max(2, 0.9 + 0.22 * scored.tissue.nunique()), 1, 2, sharey=True)
    measures = {"roc_auc": "ROC area", "average_precision": "average precision"}
    for axes, (column, name) in zip(panels, measures.items(), strict=True):
        for marker, (model, dots, colour) in zip(cycle("os^Dv"), _coloured(scored, "model")):
            axes.plot(dots[column], dots.tissue, marker, color=colour, label=model, markersize=5)
        axes.set(xlabel=name, xlim=(0.4 * (column == "roc_auc"), 1.02))
        axes.grid(axis="y", color=PALE)
    panels[0].invert_yaxis()
    legend(drawn, panels[0])
    return drawn


def _square(xlabel: str, ylabel: str, low: float = 0, high: float = 1) -> tuple[Figure, Any]:
    drawn, axes = figure(3.6, width=5.2)
    axes.plot([low, high], [low, high], ":", color=GREY)
    axes.set(xlabel=xlabel, ylabel=ylabel, aspect=1)
    return drawn, axes


def roc(rows: DataFrame) -> Figure:
    drawn, axes = _square("high exons called low", "low exons called low")
    for model, curves, colour in _coloured(rows, "model"):
        for _, curve in curves.groupby("tissue"):
            axes.plot(curve.fp_rate, curve.tp_rate, color=colour, label=model, lw=0.8, alpha=0.7)
    legend(drawn, axes)
    return drawn


def calibration(rows: DataFrame) -> Figure:
    drawn, axes = _square("predicted probability of high", "share that is high")
    for model, curve, colour in _coloured(rows, "model"):
        axes.plot(curve.p_high, curve.share_high, "o-", color=colour, label=model, markersize=4)
    legend(drawn, axes)
    return drawn


def feature_ranking(rows: DataFrame) -> Figure:
    drawn, axes = figure(0.8 + 0.2 * len(rows))
    axes.barh(rows.feature, rows.chi_square, color=BLUE)
    axes.set(xlabel="chi-square", ylim=(len(rows) - 0.4, -0.6))
    return drawn


def variants(rows: DataFrame) -> Figure:
    """Arrows from the level without each variant to the level with it."""
    top = rows.head(15).fillna({"gene_name": "", "trait": ""}).reset_index()
    drawn, axes = figure(0.9 + 0.24 * len(top))
    for row in top.itertuples():
        style = {"arrowstyle": "-|>", "color": RED if row.delta_psi < 0 else BLUE, "lw": 1.6}
        ends = (row.ref_psi + row.delta_psi, row.Index), (row.ref_psi, row.Index)
        axes.annotate("", *ends, arrowprops=style | {"shrinkA": 0, "shrinkB": 0})
    axes.plot(top.ref_psi, top.index, "o", color=GREY, markersize=4)
    names = top[[column for column in ("trait", "variant", "gene_name") if column in top]]
    axes.set_yticks(top.index, ["  ".join(cell[:36] for cell in row) for row in names.to_numpy()])
    axes.set(xlim=(-0.02, 1.02), ylim=(len(top) - 0.4, -0.6))
    axes.set(xlabel="inclusion level: the reference (dot), and predicted for the alternate (arrow)")
    axes.grid(axis="y", color=PALE)
    return drawn


def haplotypes(rows: DataFrame) -> Figure:
    values = rows[["sum_of_singles", "delta_psi"]].to_numpy()
    drawn, axes = _square("sum of the single effects", "joint effect", values.min(), values.max())
    dots = axes.scatter(*values.T, 16, rows.frequency, vmin=0, linewidths=0)
    drawn.colorbar(dots, label="haplotype frequency")
    return drawn
