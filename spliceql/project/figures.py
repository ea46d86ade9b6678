"""The report, and its figures one at a time."""

from pathlib import Path
from typing import TYPE_CHECKING

from spliceql import output
from spliceql.errors import SpliceqlError, suggestion
from spliceql.project.scoring import Scoring

if TYPE_CHECKING:
    from matplotlib.figure import Figure

IMAGE_ENDINGS = (".svg", ".png", ".pdf")
SIMULATED = Path("simulated")
"""The folder of a demo's inputs."""


class Figures(Scoring):
    def report(
        self,
        file: str | Path,
        *,
        tissue: str | None = None,
        exon: str | None = None,
        variant: str | None = None,
    ) -> None:
        """Write one self-contained HTML page. The options choose what its close-ups show."""
        from spliceql.report.close_ups import focus
        from spliceql.report.page import page

        simulated = any(path.is_relative_to(self.path / SIMULATED) for path in self._input_files())
        with output.replacing(_ending_in(file, (".html", ".htm"))) as aside:
            at = focus(self, tissue, exon, variant)
            aside.write_text(page(self, self.path.name, at, simulated), encoding="utf-8")

    def plot(
        self,
        kind: str,
        file: str | Path | None = None,
        *,
        tissue: str | None = None,
        exon: str | None = None,
        variant: str | None = None,
    ) -> "Figure":
        """One figure of the report, for Matplotlib; also saved, given an SVG, PNG or PDF name."""
        from spliceql.report.close_ups import focus
        from spliceql.report.panels import PANELS, fill
        from spliceql.report.style import save, styled

        name = kind.lower().replace("_", "-")
        if name not in PANELS:
            raise SpliceqlError(
                f"There is no figure {kind}.{suggestion(name, PANELS)} "
                f"The kinds are {', '.join(PANELS)}."
            )
        path = _ending_in(file, IMAGE_ENDINGS) if file else None
        filled = fill(self, name, focus(self, tissue, exon, variant))
        with styled():
            drawn = filled.figure()
        if drawn is None:
            why = filled.why_empty or f"It needs {PANELS[name].needs}."
            raise SpliceqlError(f"The figure {name} has nothing to show. {why}")
        if path:
            with output.replacing(path) as aside:
                save(drawn, aside)
        return drawn

    def sequence(self, chrom: str, start: int, end: int, strand: str = "+") -> str:
        """The genome's bases from `start` to `end`, 0-based and half-open, on either strand."""
        from spliceql.pipeline.annotation import genome_of

        job = self._job()
        job.require("genome")
        return genome_of(job).windows([chrom], [start], [end], [strand]).strings()[0]


def _ending_in(file: str | Path, endings: tuple[str, ...]) -> Path:
    path = Path(file).expanduser()
    if path.suffix.lower() not in endings:
        raise SpliceqlError(f"{path} must end in {' or '.join(endings)}. Give it such a name.")
    return path
