"""The report: one HTML page that needs nothing beside it."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd
from markupsafe import Markup

from spliceql.errors import Absent
from spliceql.output import shown
from spliceql.report.close_ups import Focus, Study
from spliceql.report.logos import logo_svg
from spliceql.report.panels import PANELS, QUERIES, SECTIONS, Filled, fill
from spliceql.report.style import styled, svg

# A report gets passed on, so it names files without the folders that they are in.
_INPUTS = "select input, parse_filename(path) as file, bytes, checksum from provenance_inputs"


def page(study: Study, title: str, at: Focus, simulated: bool) -> str:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    with styled():
        sections = {
            heading: [_card(fill(study, name, at)) for name in panels]
            for heading, panels in SECTIONS.items()
        }
    records = {
        "Inputs": _table(study.sql(_INPUTS).df()),
        "What was dropped or assumed": _table(study.sql("from provenance_notes").df()),
    }
    return templates.get_template("page.html").render(
        title=title,
        simulated=simulated,
        findings=list(_findings(study)),
        sections=sections,
        records=records,
    )


def _findings(study: Study) -> Iterator[str]:
    for query in (QUERIES / "findings.sql").read_text("utf-8").split(";\n"):
        with suppress(Absent):
            yield from (sentence for (sentence,) in study.sql(query).fetchall() if sentence)


def _card(filled: Filled) -> dict[str, Any]:
    panel = PANELS[filled.name]
    drawn = filled.figure() if panel.has_figure else None
    table = _table(filled.rows[0]) if filled.rows and panel.has_table else None
    why_empty = "" if drawn or table else filled.why_empty or f"It needs {panel.needs}."
    # Matplotlib escapes the text in an SVG, so the markup is safe to insert.
    figure = drawn and Markup(svg(drawn))
    return vars(filled) | {"figure": figure, "table": table, "why_empty": why_empty}


def _table(rows: pd.DataFrame) -> dict[str, Any]:
    cells = rows.astype(object).where(rows.notna(), None)
    return {
        "columns": [(name, pd.api.types.is_numeric_dtype(rows[name])) for name in rows],
        "rows": [
            [_cell(name, value) for name, value in zip(rows, row, strict=True)]
            for row in cells.itertuples(index=False)
        ],
    }


def _cell(column: str, value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return Markup(logo_svg(value)) if column == "logo" and value is not None else shown(value)
