"""The thesis's figures by position: motif frequency and conservation around classes of exons."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from spliceql.pipeline.feature_source import FeatureSource
from spliceql.store.job import Job
from spliceql.store.step import Outputs, Step, step

if TYPE_CHECKING:
    import pyarrow as pa

    from spliceql.features.layout import Regions
    from spliceql.features.profiles import Axis

_AXIS = ("features.profile_exon", "features.profile_intron")


def _axis(job: Job) -> "Axis":
    from spliceql.features.profiles import Axis

    return Axis(*(job.settings[name] for name in _AXIS))


def _classes(job: Job) -> "pa.Table":
    return job.table(
        """
        select *, (row_number() over (order by tissue, exon_class) - 1)::integer as class_id
        from (select distinct tissue, exon_class from exon_classes)
        order by class_id
        """
    )


def _at(table: "pa.Table", rows: Any) -> dict[str, Any]:
    return {name: table[name].take(rows) for name in table.column_names}


def _batches(job: Job, classes: "pa.Table") -> Iterator[tuple[Any, "Regions", int]]:
    """For each batch of exons: a matrix of classes by exons, their regions, the first allele_id."""
    from spliceql.features.layout import Regions
    from spliceql.features.profiles import membership

    rows = job.table(
        """
        select class_id, allele_id
        from exon_classes
        join classes on classes.exon_class = exon_classes.exon_class
            and classes.tissue is not distinct from exon_classes.tissue
        join (select exon_id, allele_id from regions where region = 'exon') using (exon_id)
        """,
        classes=classes,
    )
    [(exons,)] = job.sql("select count(*) from regions where region = 'exon'").fetchall()
    members, first = membership(rows, len(classes), exons), 0
    del rows
    for exon_ids, regions in FeatureSource(job).batches():
        if (own := members[:, first : first + len(exon_ids)]).nnz:
            yield own, Regions.of(regions), first
        first += len(exon_ids)


@step(
    "motif_profiles",
    reads=("regions", "region_hits", "motifs", "motif_groups", "exon_classes"),
    settings=(*_AXIS, "features.profile_bin"),
)
def motif_profiles(job: Job) -> Outputs:
    from spliceql.features import profiles

    hits = """
        select motif_ids, offsets from region_hits where allele_id >= ? and allele_id < ?
        order by allele_id, region_number
    """
    classes = _classes(job)
    batches = (
        (members, regions, job.table(hits, [first, first + members.shape[1]]).combine_chunks())
        for members, regions, first in _batches(job, classes)
    )
    motifs = job.table("select word, group_id from motifs order by motif_id")
    width = job.settings["features.profile_bin"]
    rows = profiles.motif_profiles(batches, motifs, _axis(job), width)
    groups = job.table("select motif_group, kind, role from motif_groups order by group_id")
    yield "motif_profiles", rows | _at(classes, rows["class_id"]) | _at(groups, rows["group_id"])


@step(
    "conservation_profiles", reads=("regions", "conservation_spans", "exon_classes"), settings=_AXIS
)
def conservation_profiles(job: Job) -> Outputs:
    from spliceql.features import profiles

    classes, track = _classes(job), FeatureSource(job).track
    assert track is not None
    batches = ((members, regions) for members, regions, _ in _batches(job, classes))
    rows = profiles.conservation_profiles(batches, track, _axis(job))
    yield "conservation_profiles", rows | _at(classes, rows["class_id"])


STEPS: list[Step] = [motif_profiles, conservation_profiles]
