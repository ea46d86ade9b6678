"""From GWAS hits to their proxies and what those do to splicing; and haplotypes' effects."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spliceql.data import CONTIG_ALIASES
from spliceql.pipeline import panel
from spliceql.pipeline.annotation import contigs_of
from spliceql.pipeline.scorer import BATCH, Scorer, scoring_step
from spliceql.store.job import Job
from spliceql.store.step import Outputs, step

if TYPE_CHECKING:
    import pyarrow as pa

    from spliceql.features.haplotypes import Haplotypes


@step(
    "associations",
    inputs=("gwas",),
    reads=("contigs",),
    optional=("contigs",),
    data=(CONTIG_ALIASES,),
)
def associations(job: Job) -> Outputs:
    from spliceql.etl.associations import read_associations

    for rows in read_associations(job.path("gwas"), contigs_of(job)):
        yield "associations", rows


@step(
    "panel_links",
    reads=("leads", "position_agreement", "panel_variants", "plink_pairs", "contigs"),
    optional=("panel_variants", "plink_pairs", "contigs"),
    settings=("linkage.window", "linkage.min_r2"),
    data=(CONTIG_ALIASES,),
)
def panel_links(job: Job) -> Outputs:
    _report_leads(job)
    if job.has("plink_pairs"):
        return
    from spliceql.features.linkage import proxies

    leads = job.table(
        "select distinct chrom, pos, ref, alt from leads where status = 'found' order by all"
    )
    window, min_r2 = job.settings["linkage.window"], job.settings["linkage.min_r2"]
    for links in proxies(panel.panel_of(job), leads, window, min_r2, job.threads):
        yield "panel_links", links


def _report_leads(job: Job) -> None:
    counts = dict(job.sql("select status, count(*) from leads group by 1 order by 1").fetchall())
    total, found = sum(counts.values()), counts.pop("found", 0)
    rest = ", ".join(f"{number:,} {status}" for status, number in counts.items())
    job.note(f"Found the SNPs of {found:,} of {total:,} associations{'; ' * bool(rest)}{rest}.")
    refused = job.sql(
        "select named, agreeing, covered, hits, expected_hits from position_agreement "
        "where not is_trusted and named + covered > 0 order by position_source limit 1"
    )
    for named, agreeing, covered, hits, expected in refused.fetchall():
        evidence = (
            f"{agreeing:,} of {named:,} SNPs that both name are at the same place"
            if named
            else f"{hits:,} of {covered:,} fall on its variants, and chance gives {expected:,.1f}"
        )
        job.note(
            f"The GWAS table's positions are not shown to be on the panel's assembly ({evidence}), "
            "so it is joined by rsID alone."
        )


@scoring_step("proxy_scores", reads=("ld_proxies",))
def proxy_scores(job: Job) -> Outputs:
    import pyarrow as pa

    scoring = Scorer(job)
    proxies = job.sql(
        "select distinct variant_id, chrom, pos, ref, alt from ld_proxies where ref is not null "
        "order by chrom, pos, ref, alt"
    )
    for batch in proxies.to_arrow_reader(4 * BATCH):
        located, effects = scoring.score(pa.table(batch))
        scores = "from located left join effects using (variant_id) order by variant_id, exon_id"
        located = located.select(["variant_id", "status"])
        yield "proxy_scores", job.table(scores, located=located, effects=effects)


@scoring_step(
    "haplotypes",
    reads=("panel_variants", "contigs"),
    settings=("linkage.min_haplotype_frequency",),
)
def haplotypes(job: Job) -> Outputs:
    from concurrent.futures import ThreadPoolExecutor

    from spliceql.features.haplotypes import exon_haplotypes

    scoring, stored = Scorer(job), panel.panel_of(job)
    floor = job.settings["linkage.min_haplotype_frequency"]
    kept = dropped = seen = 0
    with ThreadPoolExecutor(job.threads) as pool:
        for pairs in _pairs_by_exon(job, scoring, list(stored.shelves)):
            found = exon_haplotypes(pairs, stored.fetch(pairs, pool), floor)
            kept, dropped, seen = (
                kept + len(found.copies),
                dropped + found.dropped,
                seen + found.seen,
            )
            if found.members:
                yield "haplotypes", _scored(scoring, pairs, found)
    if dropped:
        job.note(
            f"Left out haplotypes rarer than {floor:g} (linkage.min_haplotype_frequency): "
            f"{dropped:,} of the {seen:,} copies of exons that have variants."
        )
    if not kept:
        job.note("No haplotype is listed: no phased variant common enough is in reach of an exon.")


def _pairs_by_exon(job: Job, scoring: Scorer, chroms: list[str]) -> Iterator["pa.Table"]:
    """The panel's phased variants with the exons in their reach, in batches of whole exons."""
    import numpy as np
    import pyarrow as pa

    for chrom in sorted(set(chroms) & scoring.genome.lengths.keys()):
        variants = job.sql(
            "select chrom, pos, id, ref, alt from panel_variants "
            "where chrom = $1 and is_phased and alt_count > 0",
            [chrom],
        )
        batches = variants.to_arrow_reader(8 * BATCH)
        if near := [scoring.locate(pa.table(batch)).pairs for batch in batches]:
            pairs = job.table(_BY_EXON, pairs=pa.concat_tables(near))
            batch = pairs["rows_before"].to_numpy() // BATCH
            for number in np.unique(batch):
                yield pairs.filter(batch == number)


_BY_EXON = """
    select
        *,
        rank() over (order by chrom_start, exon_id) - 1 as rows_before,
        concat_ws(':', chrom, pos, ref, alt) as variant_id,
        coalesce(rsid_in(id), variant_id) as name
    from (select distinct on (exon_id, pos, ref, alt) * from pairs order by id)
    order by rows_before, pos, ref, alt
"""


def _scored(scoring: Scorer, pairs: "pa.Table", found: "Haplotypes") -> "pa.Table":
    """Each haplotype's variants together and each alone, with no allele scored twice."""
    from itertools import chain

    import numpy as np
    import pyarrow as pa

    from spliceql.bases import offsets_of

    rows = list(chain.from_iterable(found.members))
    alleles = sorted({*found.members, *((row,) for row in rows)})
    number = {allele: place for place, allele in enumerate(alleles)}
    group = np.repeat(np.arange(len(alleles)), [len(allele) for allele in alleles])
    members = pairs.take(list(chain.from_iterable(alleles))).append_column("group", [group])
    effects = scoring.group_effects(members)
    offsets = offsets_of([len(allele) for allele in found.members])
    lists = {
        "variant_ids": pairs["variant_id"].take(rows),
        "ids": pairs["name"].take(rows),
        "single_changes": effects["change"].take([number[row,] for row in rows]),
    }
    joint = effects.take([number[allele] for allele in found.members])
    for name, values in lists.items():
        joint = joint.append_column(
            name, pa.ListArray.from_arrays(offsets, values.combine_chunks())
        )
    return joint.append_column("copies", [found.copies]).append_column("called", [found.called])


STEPS = [associations, *panel.STEPS, panel_links, proxy_scores, haplotypes]
