"""Scores variants against a project's exons, for steps and commands alike."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spliceql.data import CONTIG_ALIASES, EFFECT_WEIGHTS
from spliceql.pipeline import feature_source, networks
from spliceql.pipeline.annotation import genome_of
from spliceql.settings.variants import Variants
from spliceql.store.job import Job
from spliceql.store.quoting import literal
from spliceql.store.step import Outputs, Step, step

if TYPE_CHECKING:
    import numpy as np
    import pyarrow as pa

    from spliceql.bases import Indices
    from spliceql.etl.genome import Genome
    from spliceql.features.changes import Changes
    from spliceql.features.placement import Located, Locator
    from spliceql.features.screening import Screen

PLACING = ("genome", "exon_spans", "exon_genes")
"""What it takes to give a variant its status and its exons."""

BATCH = 16_384
"""Variants that are worth one task."""
_BATCH_BASES = 1 << 24
_EXONS = """
    select
        exon_id, gene_id, gene_name, chrom, chrom_start, chrom_end, strand,
        is_internal or is_listed as is_scored
    from exon_spans
    left join (select chrom, exon_id, gene_id, gene_name from exon_genes where is_primary)
        using (chrom, exon_id)
    where {}
    order by chrom, chrom_start, chrom_end, strand
"""


def scoring_step(
    *outputs: str, reads: tuple[str, ...], settings: tuple[str, ...] = ()
) -> Callable[[Callable[[Job], Outputs]], Step]:
    """Declare a step that uses a Scorer, with whatever else it reads."""
    for_p_high = [name for name in (*feature_source.READS, *networks.READS) if name not in PLACING]
    return step(
        *outputs,
        reads=(*reads, *PLACING, "exon_tissues", *for_p_high),
        optional=(*for_p_high, *feature_source.APPLIES),
        applies=feature_source.APPLIES,
        settings=(*settings, "variants", *feature_source.SETTINGS),
        data=(CONTIG_ALIASES, EFFECT_WEIGHTS, *feature_source.DATA),
    )


class Scorer:
    """Variants are Arrow tables with chrom, pos, ref and alt. Threads may share a Scorer."""

    def __init__(self, job: Job) -> None:
        job.require(*PLACING)
        self.job = job
        self.settings = Variants.of(job.settings)
        self._features = feature_source.FeatureSource(job)

    def __reduce__(self) -> tuple[Any, ...]:
        return Scorer, (self.job,)

    @cached_property
    def genome(self) -> "Genome":
        return genome_of(self.job)

    @cached_property
    def locator(self) -> "Locator":
        return self._locator_where("true")

    def keep_to(self, chroms: Iterable[str]) -> None:
        """Promise that all variants lie on these contigs, which spares loading every exon."""
        from spliceql.etl.contigs import Contigs

        known = sorted(filter(None, map(Contigs(self.genome.lengths).resolve, set(chroms))))
        self.locator = self._locator_where(f"chrom in ({', '.join(map(literal, [None, *known]))})")

    def _locator_where(self, condition: str) -> "Locator":
        from spliceql.features.placement import Locator

        exons = self.job.table(_EXONS.format(condition)).combine_chunks()
        return Locator(self.genome, exons, self.settings.reach, self.settings.longest)

    @cached_property
    def tissues(self) -> list[str]:
        """In the order of tissue_number."""
        query = """
            select tissue from exon_tissues
            where tissue is not null and exon_id = (select exon_id from exon_tissues limit 1)
            order by tissue_number
        """
        return [name for (name,) in self.job.sql(query).fetchall()]

    def screen(self, path: Path, lengths: dict[str, int]) -> "Screen":
        """Locates a file's variants, with a tally and the checks that it fits the genome."""
        from spliceql.features.screening import Screen

        return Screen(path, lengths, self.locator, self.settings.mismatch_share)

    def locate(self, variants: "pa.Table") -> "Located":
        return self.locator.locate(variants)

    def effects(self, pairs: "pa.Table") -> "pa.Table":
        """`Located.pairs` with the columns of exon_effects."""
        import numpy as np

        return _joined(pairs, self._predict(pairs, np.arange(len(pairs))).drop_columns("status"))

    def group_effects(self, pairs: "pa.Table") -> "pa.Table":
        """Apply together the pairs of each `group`; they share an exon, and come sorted by group.

        One row per group, with a `status`. Its effects are NULL where its variants overlap.
        """
        import numpy as np

        _, first, allele = np.unique(pairs["group"], return_index=True, return_inverse=True)
        return _joined(pairs.select(["group", "exon_id"]).take(first), self._predict(pairs, allele))

    def _predict(self, pairs: "pa.Table", allele: "Indices") -> "pa.Table":
        """One row per allele; `allele` counts up from 0."""
        import pyarrow as pa

        parts = [
            self._predict_batch(pairs[start:end], allele[start:end] - allele[start])
            for start, end in _batches(pairs, allele)
        ]
        return pa.concat_tables(parts or [_schema().empty_table()]).combine_chunks()

    def _predict_batch(self, pairs: "pa.Table", allele: "Indices") -> "pa.Table":
        import numpy as np
        import pyarrow as pa

        from spliceql.features.alleles import EDITS_OVERLAP
        from spliceql.features.changes import Changes
        from spliceql.features.placement import OVERLAPPING, SCORED
        from spliceql.models.effects import REACH, EffectModel

        changes = Changes.of(pairs, allele)
        reference, alternate = changes.alleles(self.genome, REACH)
        effects = EffectModel.load().predict(reference, alternate, changes.source)
        overlap = alternate.flags & EDITS_OVERLAP > 0
        columns = {name: pa.array(values, mask=overlap) for name, values in vars(effects).items()}
        columns["status"] = pa.array([SCORED, OVERLAPPING]).take(overlap.astype(np.int8))
        columns["p_high_ref"], columns["p_high_alt"] = self._p_high(changes, overlap)
        return pa.table(columns).select(_schema().names).cast(_schema())

    def _p_high(self, changes: "Changes", unknown: "np.ndarray") -> "list[pa.Array]":
        """For each allele without and with its edits, a list by tissue."""
        import numpy as np
        import pyarrow as pa

        if not self._predictor or not self._predictor.tissues:
            return [pa.nulls(len(unknown))] * 2
        exon_ids = changes.exons["exon_id"].to_numpy()
        reference, alternate = self._features.alleles(exon_ids, changes.source, changes.edits)
        before = self._predictor.p_high(exon_ids, reference, self.tissues)[changes.source]
        after = self._predictor.p_high(exon_ids[changes.source], alternate, self.tissues)
        after[unknown] = np.nan
        return [
            pa.FixedSizeListArray.from_arrays(
                pa.array(p.ravel(), mask=np.isnan(p).ravel()), p.shape[1]
            )
            for p in (before, after)
        ]

    @cached_property
    def _predictor(self) -> networks.Predictor | None:
        return networks.Predictor(self.job, self._features) if self.settings.p_high else None


def _schema() -> "pa.Schema":
    import pyarrow as pa

    reals = ("change", "level", "risk", "risk_intercept", "risk_slope")
    by_tissue = [(name, pa.list_(pa.float32())) for name in ("p_high_ref", "p_high_alt")]
    return pa.schema([("status", pa.string()), *((n, pa.float32()) for n in reals), *by_tissue])


def _batches(pairs: "pa.Table", allele: "Indices") -> Iterator[tuple[int, int]]:
    """Ranges of pairs whose alleles are whole, and fit in memory however long their exons."""
    from itertools import pairwise

    import numpy as np

    first = np.flatnonzero(np.diff(allele, prepend=-1))
    lengths = (pairs["chrom_end"].to_numpy() - pairs["chrom_start"].to_numpy())[first]
    batch = np.cumsum(lengths + _BATCH_BASES // BATCH) // _BATCH_BASES
    return pairwise([*first[np.flatnonzero(np.diff(batch, prepend=-1))].tolist(), len(pairs)])


def _joined(left: "pa.Table", right: "pa.Table") -> "pa.Table":
    import pyarrow as pa

    return pa.table(left.columns + right.columns, left.column_names + right.column_names)
