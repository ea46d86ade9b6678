"""Rows of `pattern_sets` and `pattern_regions` as one side of a pattern search."""

from collections.abc import Sequence
from typing import Self

import numpy as np
import pyarrow as pa

from spliceql.bases import Indices, N, Sequences
from spliceql.errors import Note
from spliceql.features.patterns.matching import Side, hashes
from spliceql.pipeline.annotation import genome_of
from spliceql.store.job import Job

REGIONS = {
    "exon": ("upstream", "exonic", "downstream"),
    "site": ("upstream", "overlapped", "non_overlapped", "downstream"),
    "intron": ("upstream", "intron_start", "intron_end", "downstream"),
}
"""By layout."""
STAND_IN = {"exon": "exonic", "site": "non_overlapped", "intron": "intron_start"}
"""The alternative stretch of each layout."""

# Members that overlap share bases, so they have one place.
_MEMBERS = """
    with spans as (
        select *, coalesce(inner_start, chrom_start) as low, coalesce(inner_end, chrom_end) as high
        from given
    ),
    runs as (
        select *, low >= max(high) over (
            partition by chrom, strand order by low, member_id
            rows between unbounded preceding and 1 preceding
        ) as is_apart
        from spans
    )
    select
        member_id,
        layout,
        coalesce(locus_id::text, exon_id) as gene,
        last_value(if(is_apart is not false, member_id, null) ignore nulls) over (
            partition by chrom, strand order by low, member_id
        ) as place
    from runs left join exon_loci using (exon_id)
    order by member_id
"""


class Members:
    """One set with its sequences. Members that the genome has no bases for are left out."""

    def __init__(self, job: Job, members: pa.Table, regions: pa.Table, name: str, note: Note):
        windows = job.table(
            "select chrom, chrom_start, chrom_end, strand, region, "
            "dense_rank() over (order by member_id) - 1 as member from given order by member",
            given=regions,
        )
        self._bases = genome_of(job).windows(*windows.columns[:4])
        unknown = np.flatnonzero(self._bases.codes == N).searchsorted(self._bases.offsets)
        member = windows["member"].to_numpy()
        kept = np.unique(member[np.diff(unknown) < self._bases.lengths])
        if len(kept) < len(members):
            note(f"{name}: left out {len(members) - len(kept):,} with no bases in the genome")
        everyone = job.table(_MEMBERS, given=members)
        self._members = everyone.take(kept)
        self._layouts = set(self._members["layout"].to_pylist())
        # These two describe each row of self._bases; one that is left out has no layout.
        layouts = np.array(everyone["layout"].to_pylist(), str)[member]
        self._layout_of = np.where(np.isin(member, kept), layouts, "")
        self._region_of = np.array(windows["region"].to_pylist(), str)
        self._taken: dict[tuple[str, ...], Sequences] = {}
        self._counts: dict[int, list[Indices]] = {}

    @classmethod
    def of_set(cls, job: Job, name: str) -> Self:
        members = job.table("from pattern_sets where set_name = ?", [name])
        regions = job.table("from pattern_regions where set_name = ?", [name])
        return cls(job, members, regions, name, job.note)

    def __len__(self) -> int:
        return len(self._members)

    @property
    def layout(self) -> str:
        """That of all the members; a mixed set is searched as exons are."""
        return min(self._layouts) if len(self._layouts) == 1 else "exon"

    @property
    def negatives(self) -> str:
        """The set that it is compared with by default."""
        return "constitutive_intron" if self.layout == "intron" else "constitutive"

    def side(self, regions: Sequence[str], seed: int) -> Side:
        """A member that lacks one of these regions lends its alternative stretch instead."""
        keys = (map(str.encode, self._members[name].to_pylist()) for name in ("gene", "place"))
        genes, places = (hashes(each, seed) for each in keys)
        return Side({name: self._sequences(name) for name in regions}, genes, places, self._counts)

    def _sequences(self, region: str) -> Sequences:
        """One object for the same bases, which is how the search knows a stand-in."""
        own = {k: region if region in REGIONS[k] else STAND_IN[k] for k in sorted(self._layouts)}
        key = tuple(own.values())
        if key not in self._taken:
            wanted = [(self._layout_of == k) & (self._region_of == name) for k, name in own.items()]
            self._taken[key] = self._bases.take(np.flatnonzero(np.any(wanted, axis=0)))
        return self._taken[key]
