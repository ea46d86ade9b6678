"""The pattern search on a study: each type of event against constitutive splicing."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from spliceql.data import KNOWN_MOTIFS
from spliceql.pipeline.annotation import genome_of
from spliceql.store.job import Job
from spliceql.store.step import Outputs, step

if TYPE_CHECKING:
    import pyarrow as pa

    from spliceql.bases import Sequences
    from spliceql.features.patterns.matching import Side

EVENT_TYPES = ("cassette", "alt5", "alt3", "retained_intron", "mutually_exclusive")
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
    """One set's rows of `pattern_sets` and `pattern_regions`, with their sequences."""

    def __init__(self, job: Job, members: "pa.Table", regions: "pa.Table") -> None:
        self._job, self._regions, self._genome = job, regions, genome_of(job)
        self._members = job.table(_MEMBERS, given=members)
        self._layouts: list[str] = self._members["layout"].to_pylist()
        self._fetched: dict[tuple[str, ...], Sequences] = {}
        self._counts: dict[int, Any] = {}

    @classmethod
    def of_set(cls, job: Job, name: str) -> "Members":
        members = job.table("from pattern_sets where set_name = ?", [name])
        return cls(job, members, job.table("from pattern_regions where set_name = ?", [name]))

    def __len__(self) -> int:
        return len(self._layouts)

    @property
    def layout(self) -> str:
        """That of all the members; a mixed set is searched as exons are."""
        return self._layouts[0] if len(set(self._layouts)) == 1 else "exon"

    @property
    def negatives(self) -> str:
        """The set that it is compared with by default."""
        return "constitutive_intron" if self.layout == "intron" else "constitutive"

    def side(self, regions: Sequence[str], seed: int) -> "Side":
        """A member that lacks one of these regions lends its alternative stretch instead."""
        from spliceql.features.patterns.matching import Side, hashes

        keys = (map(str.encode, self._members[name].to_pylist()) for name in ("gene", "place"))
        genes, places = (hashes(each, seed) for each in keys)
        return Side({name: self._sequences(name) for name in regions}, genes, places, self._counts)

    def _sequences(self, region: str) -> "Sequences":
        layouts = sorted(set(self._layouts))
        own = tuple(region if region in REGIONS[name] else STAND_IN[name] for name in layouts)
        if own not in self._fetched:
            windows = self._job.table(
                "select chrom, chrom_start, chrom_end, strand from members "
                "join wanted using (layout) join own using (member_id, region) order by member_id",
                members=self._members,
                own=self._regions,
                wanted=self._job.table(
                    "select unnest(?) as layout, unnest(?) as region", [layouts, own]
                ),
            )
            self._fetched[own] = self._genome.windows(*windows.columns)
        return self._fetched[own]


@step(
    "patterns",
    reads=("pattern_sets", "pattern_regions", "exon_loci", "genome"),
    settings=("patterns",),
    data=(KNOWN_MOTIFS,),
)
def patterns(job: Job) -> Outputs:
    from spliceql.features.patterns.comparison import compare
    from spliceql.features.patterns.rows import COLUMNS
    from spliceql.features.patterns.search import Search
    from spliceql.settings.patterns import Patterns

    search = Search(Patterns.of(job.settings))
    constitutive: dict[str, Members] = {}
    for event_type in EVENT_TYPES:
        positives = Members.of_set(job, event_type)
        name = positives.negatives
        if name not in constitutive:
            constitutive[name] = Members.of_set(job, name)
        if not positives or not constitutive[name]:
            job.note(f"{event_type}: {len(positives):,} positives against "
                     f"{len(constitutive[name]):,} negatives: nothing to search")  # fmt: skip
            continue
        how = REGIONS[positives.layout], search.settings.seed
        sides = positives.side(*how), constitutive[name].side(*how)
        rows, summary = compare(search, *sides, event_type)
        job.note(f"{event_type}: {summary}")
        yield "patterns", {column: [row[column] for row in rows] for column in COLUMNS}


STEPS = [patterns]
