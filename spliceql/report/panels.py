"""Every figure and table of the report: its query, its drawing, and what would fill it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from matplotlib.figure import Figure
from pandas import DataFrame

from spliceql.errors import Absent
from spliceql.report import exon_charts, logos, study_charts
from spliceql.report.close_ups import Focus, Study, explanation_rows, saturation_rows
from spliceql.store.quoting import literal

QUERIES = Path(__file__).parent / "queries"


@dataclass(frozen=True)
class Panel:
    draw: Callable[..., Figure | None]
    needs: str
    """What would fill it, when its relations are there but have nothing to show."""
    has_table: bool = False
    has_figure: bool = True
    fetch: Callable[[Study, Focus], list[DataFrame]] | None = None
    """For what is computed on demand. Otherwise the rows are those of queries/NAME.sql."""
    text: str = ""
    """With `fetch`: a title, a caption and the command, laid out as a query file is."""


_ALIGNMENTS = "alignment files in the sample sheet"
_MODELS = "a tissue with enough high and low exons for a model"
_SATURATION = """\
-- Every single-base change at one exon
-- Predicted effects on the sense strand. The exon is shaded; red lowers inclusion.
spliceql score --saturate $exon"""
_EXPLANATION = """\
-- Why one variant matters
-- The sense strand with the exon in capitals, and what the model says the variant changes.
spliceql explain $variant"""

SECTIONS = {
    "Reads": {
        "read-counts": Panel(study_charts.read_counts, "a sample sheet"),
        "mismatches": Panel(study_charts.mismatches, f"{_ALIGNMENTS}, with MD tags or a genome"),
        "eil-depth": Panel(study_charts.eil_depth, "inclusion levels from reads or junctions"),
    },
    "Tissues": {
        "tissue-clusters": Panel(study_charts.tissue_clusters, "inclusion in two or more tissues"),
        "factor-expression": Panel(study_charts.factor_expression, "the factors' expression"),
    },
    "Sequence": {
        "site-scores": Panel(study_charts.site_scores, "exons of high and low inclusion"),
        "motif-profiles": Panel(study_charts.motif_profiles, "enough exons to predict motifs"),
        "conservation-profiles": Panel(study_charts.conservation_profiles, "a conservation track"),
        "patterns": Panel(logos.patterns, "more alternative events", True, has_figure=False),
    },
    "Models": {
        "models": Panel(study_charts.models, _MODELS, has_table=True),
        "roc": Panel(study_charts.roc, _MODELS),
        "calibration": Panel(study_charts.calibration, _MODELS),
        "feature-ranking": Panel(study_charts.feature_ranking, _MODELS),
    },
    "Variants": {
        "variants": Panel(study_charts.variants, "variants near internal exons", has_table=True),
        "gwas": Panel(study_charts.variants, "GWAS hits linked to variants near exons", True),
        "haplotypes": Panel(study_charts.haplotypes, "a phased panel", has_table=True),
    },
    "Close-ups": {
        "sashimi": Panel(exon_charts.sashimi, f"{_ALIGNMENTS} that cover the exon"),
        "saturation": Panel(
            exon_charts.saturation, "an internal exon", fetch=saturation_rows, text=_SATURATION
        ),
        "explanation": Panel(
            exon_charts.explanation,
            "a variant near an internal exon: the input variants, or --variant",
            fetch=explanation_rows,
            text=_EXPLANATION,
        ),
    },
}
PANELS = {name: panel for section in SECTIONS.values() for name, panel in section.items()}


@dataclass(frozen=True)
class Filled:
    """A panel with its rows, or with the reason that it has none."""

    name: str
    title: str
    caption: str
    source: str
    rows: list[DataFrame] = field(default_factory=list)
    why_empty: str = ""

    def figure(self) -> Figure | None:
        return PANELS[self.name].draw(*self.rows) if self.rows else None


def fill(study: Study, name: str, at: Focus) -> Filled:
    panel = PANELS[name]
    text = panel.text or (QUERIES / f"{name}.sql").read_text("utf-8")
    title, caption, source = (part.removeprefix("-- ") for part in text.strip().split("\n", 2))
    queries = [_with_focus(query, at) for query in source.split(";\n")]
    about = name, title, caption, ";\n".join(queries)
    try:
        rows = panel.fetch(study, at) if panel.fetch else [study.sql(q).df() for q in queries]
    except Absent as error:
        return Filled(*about, why_empty=str(error))
    if rows[0].empty:
        return Filled(*about, why_empty=f"It needs {panel.needs}.")
    return Filled(*about, rows)


def _with_focus(query: str, at: Focus) -> str:
    """The values go into the text, so that the SQL on the page runs as it stands."""
    return re.sub(r"\$(\w+)", lambda name: literal(getattr(at, name[1])), query)
