"""Variants: their statuses, and their effects on exons."""

from spliceql.data import CONTIG_ALIASES
from spliceql.pipeline import scorer
from spliceql.pipeline.scorer import Scorer
from spliceql.store.job import Job
from spliceql.store.step import Outputs, step

_COLUMNS = "chrom text, pos integer, id text, ref text, alt text, status text"
_DISTINCT = """
    select variant_id(chrom, pos, ref, alt) as variant_id, * replace (min(id) as id)
    from listed_alleles
    group by chrom, pos, ref, alt, status
    order by chrom, pos, ref, alt
"""


@step(
    "variants",
    inputs=("variants",),
    reads=scorer.PLACING,
    settings=("variants",),
    data=(CONTIG_ALIASES,),
)
def variants(job: Job) -> Outputs:
    from spliceql.etl.vcf import open_vcf

    # A table, unlike a list of batches, spills to disk.
    job.connection.execute(f"create table listed_alleles ({_COLUMNS})")
    placing = Scorer(job)
    for path in job.paths("variants"):
        with open_vcf(path) as vcf:
            screen = placing.screen(path, vcf.lengths)
            for chunk in vcf.chunks():
                located = screen.locate(chunk.alleles.drop_columns(["line", "number"]))
                job.connection.from_arrow(located.variants).insert_into("listed_alleles")
            screen.finish(job.note)
    yield "variants", job.sql(_DISTINCT)


@scorer.scoring_step("exon_effects", reads=("variants",))
def exon_effects(job: Job) -> Outputs:
    import pyarrow as pa

    from spliceql.store.executor import workers

    scoring = Scorer(job)
    scored = job.sql(
        "select variant_id, chrom, pos, ref, alt, id from variants where status = 'scored' "
        "order by chrom, pos, ref, alt"
    )
    batches = (scoring.locate(pa.table(b)).pairs for b in scored.to_arrow_reader(scorer.BATCH))
    with workers(job.threads) as pool:
        for effects in pool.map(scoring.effects, batches):
            yield "exon_effects", effects


STEPS = [variants, exon_effects]
