"""A project's features as matrices: those of its exons, and of alternate alleles of them.

A step that uses `FeatureSource` declares the constants below.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from spliceql.data import MAXENT
from spliceql.pipeline.annotation import genome_of

if TYPE_CHECKING:
    import numpy as np
    import pyarrow as pa

    from spliceql.bases import Indices
    from spliceql.etl.genome import Genome
    from spliceql.etl.track import Track
    from spliceql.features.alleles import Edits
    from spliceql.features.hits import RegionScanner
    from spliceql.features.layout import Layout, Regions
    from spliceql.features.vectors import Features, Names
    from spliceql.store.job import Job

BLOCK = 8192
"""Exons that are handled at once."""
OPTIONAL = ("conservation_spans", "conservation_scale")
READS = ("genome", "regions", "motifs", "feature_vectors", "group_weights", *OPTIONAL)
APPLIES = ("motif_sums",)
SETTINGS: tuple[str, ...] = ()
DATA = (MAXENT,)


class FeatureSource:
    """Each part is loaded when first used, so a step need declare only what it uses."""

    def __init__(self, job: "Job") -> None:
        self._job = job

    @cached_property
    def genome(self) -> "Genome":
        return genome_of(self._job)

    @cached_property
    def track(self) -> "Track | None":
        import numpy as np

        from spliceql.etl.track import Track

        if not self._job.has("conservation_spans"):
            return None
        spans = self._job.table("from conservation_spans order by chrom, chrom_start")
        return Track(spans, np.load(self._job.attachment("conservation_spans"), mmap_mode="r"))

    @cached_property
    def scanner(self) -> "RegionScanner":
        from spliceql.features.hits import RegionScanner

        return RegionScanner(self._job.table("select word, kind from motifs order by motif_id"))

    @cached_property
    def names(self) -> "Names":
        from spliceql.features.vectors import CONSERVATION_MEASURES, SEQUENCE_MEASURES, Names

        query = "select distinct group_id, motif_group from motifs order by group_id"
        groups = [name for _, name in self._job.sql(query).fetchall()]
        conserved = CONSERVATION_MEASURES if self._job.has("conservation_scale") else {}
        return Names([*SEQUENCE_MEASURES, *conserved], groups)

    def weights(self, tissues: Sequence[str]) -> "tuple[np.ndarray, np.ndarray]":
        """By tissue and group: the thesis's T, and log2 expression over the factor's median."""
        import numpy as np

        shape = len(tissues), len(self.names.groups)
        weight, relative = np.ones(shape), np.zeros(shape)
        rows = {tissue: row for row, tissue in enumerate(tissues)}
        query = "select tissue, group_id, weight, relative_expression from group_weights"
        for tissue, group, *values in self._job.sql(query).fetchall():
            if tissue in rows:
                weight[rows[tissue], group], relative[rows[tissue], group] = values
        return weight, relative

    def alleles(
        self, exon_ids: Sequence[str], source: "Indices", edits: "Edits"
    ) -> "tuple[Features, Features]":
        """The features of the exons, and of alternate allele i: exon `source[i]` with its edits.

        The edits are those of the genome: 0-based offsets on the exon's contig, forward strand.
        Only the regions that they change are scanned again.
        """
        import numpy as np

        from spliceql.features.vectors import Features, edited_measures

        regions = self.regions(exon_ids)
        layout = self.weighed(regions)
        reference = self.exons(exon_ids)
        edited, changed = layout.edited(source, regions.localise(source, edits), regions.is_minus)
        signed, unsigned = reference.signed[source], reference.unsigned[source]
        stale = np.repeat(changed, len(self.names.groups), axis=1)
        signed[stale] = unsigned[stale] = 0
        self.sum_hits(
            self.scanner.scan(edited, changed, layout.exon_weights()[source]), signed, unsigned
        )
        measures = edited_measures(reference.measures[source], layout.lengths[source], edited)
        return reference, Features(measures, signed, unsigned)

    def batches(self, condition: str = "true") -> "Iterator[tuple[pa.Array, pa.Table]]":
        """The exons that meet a condition on `regions`, in order: their ids, and those rows."""
        import numpy as np

        from spliceql.features.layout import REGIONS

        rows = self._job.table(f"from regions where {condition} order by allele_id, region_number")
        for first in range(0, len(rows), BLOCK * len(REGIONS)):
            batch = rows.slice(first, BLOCK * len(REGIONS))
            yield batch["exon_id"].take(np.arange(0, len(batch), len(REGIONS))), batch

    def regions(self, exon_ids: Sequence[str]) -> "Regions":
        from spliceql.features.layout import REGIONS, Regions

        columns = "chrom, chrom_start, chrom_end, strand"
        rows = self._rows(exon_ids, columns, "regions", "order by place, region_number")
        assert len(rows) == len(REGIONS) * len(exon_ids), "an exon has no regions"
        return Regions.of(rows)

    def weighed(self, regions: "Regions") -> "Layout":
        """The regions' bases, with conservation weights if the track gives any."""
        layout = regions.lay_out(self.genome)
        if self._fills is None or self.track is None:
            return layout
        return layout.weighed(regions.values(self.track), *self._fills)

    def sum_hits(self, hits: "pa.Table", signed: "np.ndarray", unsigned: "np.ndarray") -> None:
        """Run `motif_sums` on rows like those of `region_hits`, and put its sums in place."""
        from spliceql.features.vectors import place_sums

        place_sums(self._job.apply(APPLIES, "from motif_sums", region_hits=hits), signed, unsigned)

    @cached_property
    def _fills(self) -> tuple[float, float] | None:
        if not self._job.has("conservation_scale"):
            return None
        query = "select exon_mean, intron_mean from conservation_scale where gives_weights"
        return next(iter(self._job.sql(query).fetchall()), None)

    def exons(self, exon_ids: Sequence[str]) -> "Features":
        """The stored features of reference alleles, in the order given."""
        import numpy as np
        import pyarrow.compute as pc

        from spliceql.features.vectors import Features

        rows = self._rows(exon_ids, "place, measures, signed, unsigned", "feature_vectors")
        order = np.argsort(np.asarray(rows["place"]))  # cheaper than DuckDB's sort of long lists
        scores = len(self.names.scores)
        widths = {"measures": len(self.names.measures), "signed": scores, "unsigned": scores}
        measures, signed, unsigned = (
            np.asarray(pc.list_flatten(rows[name])).reshape(len(rows), width)[order]
            for name, width in widths.items()
        )
        return Features(measures, signed, unsigned)

    def _rows(
        self, exon_ids: Sequence[str], columns: str, relation: str, order: str = ""
    ) -> "pa.Table":
        wanted = "select unnest($1::text[]) as exon_id, generate_subscripts($1::text[], 1) as place"
        query = f"select {columns} from {relation} join ({wanted}) using (exon_id) {order}"
        return self._job.table(query, [list(exon_ids)])
