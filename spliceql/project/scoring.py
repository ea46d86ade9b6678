"""Scores and explains variants that need not be among the project's inputs."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spliceql import output
from spliceql.errors import Note, SpliceqlError
from spliceql.project.base import ProjectBase

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

    from spliceql.pipeline.score.explaining import Explanation
    from spliceql.pipeline.score.streams import Run

_MOST_THREADS = 6
"""More would only wait for the one that reads and writes, and hold memory meanwhile."""


class Scoring(ProjectBase):
    def score(self, variants: Any = None, **options: Any) -> "pd.DataFrame":
        """The rows of variant_effects for any variants; see `scores`."""
        with self.scores(variants, **options) as rows:
            return rows.read_pandas()

    @contextmanager
    def scores(
        self,
        variants: Any = None,
        *,
        haplotypes: bool = False,
        unscored: bool = False,
        **options: Any,
    ) -> Iterator["pa.RecordBatchReader"]:
        """The rows of variant_effects as a stream, in the order of the variants.

        `variants` is a VCF or BCF file; one or a list of `chrom:pos:ref:alt` or rsIDs; or a
        DataFrame with those four columns. Instead, `saturate=` names an exon or gene, for all its
        single-base changes. `haplotypes` scores each person's; `unscored` adds `status`, and a row
        for each allele that is not scored. The other options are `tissues`, `snapshot`, `jobs`,
        `scheduler` and `note`, which gets the tally that otherwise goes to standard error.
        """
        import pyarrow as pa

        from spliceql.pipeline.score.people import haplotype_tables

        with self._run(variants, **options) as run:
            tables = haplotype_tables(run) if haplotypes else run.tables(unscored)
            first = next(tables)
            batches = (batch for table in chain([first], tables) for batch in table.to_batches())
            yield pa.RecordBatchReader.from_batches(first.schema, batches)

    def annotate(self, variants: Any, file: str | Path, **options: Any) -> None:
        """Copy a VCF with its scores in INFO, bgzipped if the name ends in .gz; see `scores`."""
        from spliceql.etl.vcf_writer import is_vcf_name

        file = Path(file).expanduser()
        if not is_vcf_name(file):
            raise SpliceqlError(f"{file} is to be a VCF. End its name with .vcf or .vcf.gz.")
        output.spare_inputs(file, file_named(variants), *self._input_files())
        with self._run(variants, **options) as run, output.replacing(file) as aside:
            run.annotate(aside)

    def explain(self, variant: str, *, snapshot: str | None = None) -> "Explanation":
        """Why a variant, given as `chrom:pos:ref:alt` or by rsID, scores as it does."""
        from spliceql.pipeline.score.explaining import explain
        from spliceql.pipeline.scorer import Scorer

        return explain(Scorer(self._job(snapshot)), variant)

    @contextmanager
    def _run(
        self,
        variants: Any,
        saturate: str | None = None,
        tissues: Sequence[str] = (),
        snapshot: str | None = None,
        jobs: int | None = None,
        scheduler: str | None = None,
        note: Note = output.say,
    ) -> Iterator["Run"]:
        from spliceql.etl.vcf import open_vcf
        from spliceql.pipeline.score.naming import named, saturated, tabled
        from spliceql.pipeline.score.streams import Run
        from spliceql.pipeline.score.tissues import Spread
        from spliceql.pipeline.scorer import Scorer
        from spliceql.store.executor import workers

        if (variants is None) == (saturate is None):
            raise SpliceqlError("Give either variants to score, or an exon or gene to saturate.")
        scorer = Scorer(self._job(snapshot, jobs))
        spread = Spread(scorer, [tissues] if isinstance(tissues, str) else tissues)
        exon_ids: list[str] = []
        with ExitStack() as stack:
            if saturate is not None:
                vcf, exon_ids = saturated(scorer, saturate)
            elif path := file_named(variants):
                vcf = stack.enter_context(open_vcf(path))
            elif hasattr(variants, "columns"):
                vcf = tabled(variants)
            else:
                vcf = named(scorer, [variants] if isinstance(variants, str) else list(variants))
            pool = stack.enter_context(workers(min(scorer.job.threads, _MOST_THREADS), scheduler))
            yield Run(vcf, scorer, spread, pool, note, exon_ids)


def file_named(variants: Any) -> Path | None:
    """The file that `variants` names, if it is not variants themselves."""
    if isinstance(variants, os.PathLike):
        return Path(variants).expanduser()
    if not isinstance(variants, str):
        return None
    if variants == "-":
        return Path("/dev/stdin")
    # Unlike Path.exists, this copes with a typed allele that is too long for a file's name.
    is_file = os.path.lexists(variants) or variants.lower().endswith((".vcf", ".gz", ".bcf"))
    return Path(variants).expanduser() if is_file else None
