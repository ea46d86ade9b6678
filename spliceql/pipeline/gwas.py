"""From GWAS hits to their proxies and what those do to splicing."""

from typing import TYPE_CHECKING

from spliceql.data import CONTIG_ALIASES
from spliceql.pipeline import panel
from spliceql.pipeline.annotation import contigs_of
from spliceql.pipeline.haplotypes import haplotypes
from spliceql.pipeline.scorer import BATCH, Scorer, scoring_step
from spliceql.store.job import Job
from spliceql.store.step import Outputs, step

if TYPE_CHECKING:
    import pyarrow as pa

_PROXIES = """
    select distinct variant_id, chrom, pos, ref, alt, ref is not null as has_alleles
    from ld_proxies
    order by chrom, pos, ref, alt
"""
_SCORES = """
    select
        variant_id,
        if(located.status = 'scored' and not located.has_alleles, 'alleles_unknown', located.status)
            as status,
        effects.* exclude (variant_id)
    from located
    left join effects using (variant_id)
    order by variant_id, exon_id
"""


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
    for batch in job.sql(_PROXIES).to_arrow_reader(4 * BATCH):
        located = scoring.locate(_with_stand_ins(scoring, pa.table(batch)))
        effects = scoring.effects(located.pairs.filter(located.pairs["has_alleles"]))
        yield "proxy_scores", job.table(_SCORES, located=located.variants, effects=effects)


def _with_stand_ins(scoring: Scorer, variants: "pa.Table") -> "pa.Table":
    """The genome's base for alleles that PLINK left out: enough to tell if an exon is near."""
    import pyarrow as pa
    import pyarrow.compute as pc

    starts = variants["pos"].to_numpy() - 1
    codes = scoring.genome.windows(variants["chrom"], starts, starts + 1).codes
    bases = pa.array(list("ACGTA")).take(codes)
    alleles = {name: pc.coalesce(variants[name], bases) for name in ("ref", "alt")}
    return pa.table({name: alleles.get(name, variants[name]) for name in variants.column_names})


STEPS = [associations, *panel.STEPS, panel_links, proxy_scores, haplotypes]
