"""A user's query as one side of a pattern search."""

from collections.abc import Mapping, Sequence

import pyarrow as pa

from spliceql.errors import Note, SpliceqlError
from spliceql.pipeline.pattern_members import REGIONS, STAND_IN, Members
from spliceql.store.job import Job

_COLUMNS = (
    "member_id, layout, exon_id, chrom, strand, chrom_start, chrom_end, inner_start, inner_end"
)
_MEMBERS_BY = {
    "event_id": f"select event_id as id, {_COLUMNS} from event_members",
    "exon_id": """
        select exon_id as id, exon_id as member_id, 'exon' as layout, exon_id, chrom, strand,
            chrom_start, chrom_end, null::integer as inner_start, null::integer as inner_end
        from exon_spans
    """,
}


def members_named(job: Job, result: pa.Table, side: str, note: Note) -> pa.Table:
    """Rows like those of `pattern_sets`, for the events or else the exons that a query gave."""
    names = [name.lower() for name in result.column_names]
    column = next((name for name in _MEMBERS_BY if name in names), None)
    if column is None:
        raise SpliceqlError(
            f"The {side} query gives the columns {', '.join(names)}, but it must name exons or "
            "events. Select exon_id or event_id."
        )
    job.require("event_members" if column == "event_id" else "exon_spans")
    if not len(result):
        raise SpliceqlError(f"The {side} query gives no rows. Try it with `spliceql sql`.")
    found = job.table(
        f"from (select distinct #1::text as id from ids) left join "
        f"(from ({_MEMBERS_BY[column]}) where strand in ('+', '-')) using (id) order by id",
        ids=result.select([names.index(column)]),
    )
    unknown = job.sql("select id from found where member_id is null", found=found).fetchall()
    rule = "a strict event of `events`" if column == "event_id" else "a stranded exon of `exons`"
    if len(unknown) == len(found):
        raise SpliceqlError(
            f"No {column} of the {side} query is {rule} (the first is {unknown[0][0]!r}). "
            "Select it from that relation."
        )
    if unknown:
        note(f"{side}s: left out {len(unknown):,} that are not {rule}, such as {unknown[0][0]!r}")
    return job.table(
        f"select distinct on (member_id) '' as set_name, {_COLUMNS} from found "
        "where member_id is not null order by member_id, chrom_end - chrom_start, exon_id",
        found=found,
    )


def sets_of(
    job: Job, named: Mapping[str, pa.Table], needs_negatives: bool, note: Note
) -> dict[str, Members]:
    """The sides that come from the project, given `members_named` of those that are queries."""
    job.require("genome", "pattern_regions", "exon_loci")
    sets = (
        {"positive": _with_regions(job, named["positive"], "positives", note)}
        if "positive" in named
        else {}
    )
    negatives = named.get("negative")
    if needs_negatives:
        name = sets["positive"].negatives if sets else "constitutive"
        negatives = job.table("from pattern_sets where set_name = ?", [name])
        if not len(negatives):
            raise SpliceqlError(
                f"The project's set {name} is empty, so there are no default negatives. Give a "
                "negative query or FASTA file, or add an annotation and refresh."
            )
    if negatives is not None:
        positives = named.get("positive", negatives.slice(0, 0))
        negatives = _apart_from(job, negatives, positives, note)
        sets["negative"] = _with_regions(job, negatives, "negatives", note)
    return sets


def regions_of(sets: Mapping[str, Members], asked: str | None) -> Sequence[str]:
    """Every region of the first set, or just one if asked, or if a side is plain sequences."""
    if not sets:
        return ["sequence"]
    layout = next(iter(sets.values())).layout
    if asked and asked not in REGIONS[layout]:
        raise SpliceqlError(
            f"These exons or events have no region {asked!r}. "
            f"Choose one of {', '.join(REGIONS[layout])}."
        )
    return REGIONS[layout] if len(sets) == 2 and not asked else [asked or STAND_IN[layout]]


def _apart_from(job: Job, negatives: pa.Table, positives: pa.Table, note: Note) -> pa.Table:
    """The negatives that are not also positives."""
    kept = job.table("from n anti join p using (member_id)", n=negatives, p=positives)
    if not len(kept):
        raise SpliceqlError(
            f"No negatives are left: all {len(negatives):,} are also positives. "
            "Give a negative query that names others."
        )
    if len(kept) < len(negatives):
        note(f"negatives: left out {len(negatives) - len(kept):,} that are also positives")
    return kept


def _with_regions(job: Job, members: pa.Table, name: str, note: Note) -> Members:
    regions = job.apply(["pattern_regions"], "from pattern_regions", pattern_sets=members)
    if not (found := Members(job, members, regions, name, note)):
        raise SpliceqlError(f"The genome is all N at each of the {name}. Choose others.")
    return found
