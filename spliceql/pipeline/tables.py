"""Inclusion and expression tables."""

from pathlib import Path
from typing import TYPE_CHECKING

from spliceql.data import CONTIG_ALIASES
from spliceql.pipeline.annotation import contigs_of, genome_of
from spliceql.store.job import Job
from spliceql.store.step import Outputs, step

if TYPE_CHECKING:
    import pyarrow as pa

_ANNOTATED_EDGES = """
with starts as (select chrom, chrom_start from transcript_exons)
select (chrom, site) in (from starts), (chrom, site + 1) in (from starts)
from listed
semi join transcripts on transcripts.chrom = listed.chrom and site between chrom_start and chrom_end
"""

# rMATS repeats an event for each outer edge of its flanking exons.
_DISTINCT_EVENTS = """
with best as (
    select *, chrom_start as exon_start, chrom_end as exon_end, event_id(
        event_type, chrom, strand, chrom_start, chrom_end,
        other_start, other_end, left_end, right_start
    ) as event_id
    from listed
    join (select line, sum(inclusion + exclusion) as reads from counts group by line) using (line)
    qualify row_number() over (partition by event_id order by reads desc, line) = 1
)
from best join counts using (line) where inclusion + exclusion is not null order by event_id, sample
"""


@step("expression", inputs=("expression",), reads=("genes",), optional=("genes",))
def expression(job: Job) -> Outputs:
    from spliceql.etl.expression import read_expression

    symbols = job.sql("select unversioned(gene_id), min(gene_name) from genes group by all")
    yield "expression", read_expression(job.path("expression"), dict(symbols.fetchall()), job.note)


@step(
    "table_levels",
    "table_events",
    inputs=("psi",),
    reads=("contigs", "genome", "transcripts", "transcript_exons"),
    optional=("genome", "transcripts", "transcript_exons"),
    settings=("annotation.min_canonical", "annotation.min_annotated", "annotation.rmats_groups"),
    data=(CONTIG_ALIASES,),
)
def inclusion_tables(job: Job) -> Outputs:
    from spliceql.etl.inclusion import kind_of, read_plain, read_vast_tools
    from spliceql.etl.rmats import read_rmats, run_of

    kinds = {path: kind_of(path) for path in job.paths("psi")}
    runs = {run_of(path) for path, kind in kinds.items() if kind == "rmats"}
    for path, kind in kinds.items():
        if kind == "rmats":
            prefix = f"{run_of(path)}_" if len(runs) > 1 else ""
            tissues = [prefix + group for group in job.settings["annotation.rmats_groups"]]
            events, counts = read_rmats(path, tissues)
            listed = _placed(job, path, events, "events", "left_end", "right_start")
            yield "table_events", job.sql(_DISTINCT_EVENTS, listed=listed, counts=counts)
        else:
            levels = (read_plain if kind == "table" else read_vast_tools)(path, job.note)
            exons = job.table(
                "select span_id(chrom, chrom_start, chrom_end, strand) as exon_id, ? as source, * "
                "from listed order by exon_id",
                [kind],
                listed=_placed(job, path, levels.exons, "exons", "chrom_end", "chrom_start"),
            )
            yield from (("table_levels", rows) for rows in levels.long(exons))


def _placed(job: Job, path: Path, rows: "pa.Table", what: str, left: str, right: str) -> "pa.Table":
    """The rows that lie on the project's contigs, once they are seen to fit its assembly.

    An intron starts at each row's column `left`, and one ends at its `right`.
    """
    from spliceql.etl import assembly

    rows = contigs_of(job).rename(path, rows, what, job.note)
    sites = rows.select(["chrom", left, right, "strand"]).take(assembly.spread(len(rows)))
    if job.has("genome"):
        genome = genome_of(job)
        assembly.check_sites(path, genome, sites, job.settings["annotation.min_canonical"])
        return assembly.within_contigs(path, genome, rows, job.note)
    if job.has("transcripts"):
        edges = job.table(
            _ANNOTATED_EDGES, listed=sites.rename_columns({right: "site"}).select(["chrom", "site"])
        )
        assembly.check_edges(path, edges[0], edges[1], job.settings["annotation.min_annotated"])
    return rows


STEPS = [expression, inclusion_tables]
