"""One look for every figure, and the ways that one is saved."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib as mpl
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

# Okabe and Ito's colours, which readers with any common colour blindness can tell apart.
BLUE, RED, GREEN, PURPLE, ORANGE, SKY = (
    "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9"
)  # fmt: skip
GREY, PALE = "#777777", "#ececec"
COLOURS = [BLUE, RED, GREEN, PURPLE, ORANGE, SKY, "#F0E442", "#000000", GREY]
CLASSES = {"constitutive": GREY, "skipped": GREEN, "high": BLUE, "low": RED}
BASES = dict(zip("ACGT", (GREEN, BLUE, ORANGE, RED), strict=True))
DIVERGING = mpl.colormaps["RdBu"].with_extremes(bad="#bbbbbb")
SEQUENTIAL = mpl.colormaps["viridis"].with_extremes(bad="#bbbbbb")
WIDTH = 9

_STYLE: Any = {
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 10,
    "font.size": 9,
    "legend.frameon": False,
    "lines.linewidth": 1.3,
    "savefig.dpi": 150,
    "svg.fonttype": "none",
    "svg.hashsalt": "spliceql",
    "text.parse_math": False,  # a $ in a tissue's name is a dollar sign
}


@contextmanager
def styled() -> Iterator[None]:
    """Draw and save within this."""
    with mpl.rc_context(_STYLE):
        yield


def figure(height: float, rows: int = 1, columns: int = 1, **options: Any) -> tuple[Figure, Any]:
    drawn = Figure((options.pop("width", WIDTH), height), layout="constrained")
    return drawn, drawn.subplots(rows, columns, **options)


def legend(drawn: Figure, axes: Any) -> None:
    """Beside the plot, with each label once. Past the palette's size, colours repeat: none then."""
    handles, labels = axes.get_legend_handles_labels()
    entries = dict(zip(labels, handles, strict=True))
    if 0 < len(entries) <= len(COLOURS):
        drawn.legend(entries.values(), entries.keys(), loc="outside right upper")


def svg(drawn: Figure) -> str:
    """An element to put in a page."""
    text = io.StringIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # the browser's fonts draw the text, not ours
        metadata = dict.fromkeys(["Creator", "Date", "Format", "Type"])
        drawn.savefig(text, format="svg", metadata=metadata)
    return text.getvalue()[text.getvalue().index("<svg") :]


def save(drawn: Figure, path: Path) -> None:
    with styled():
        drawn.savefig(path)
