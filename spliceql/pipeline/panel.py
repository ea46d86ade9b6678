"""Where linkage comes from: a reference panel, or PLINK's tables."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from spliceql.data import CONTIG_ALIASES
from spliceql.pipeline.annotation import contigs_of, genome_of
from spliceql.store.job import Job
from spliceql.store.step import Outputs, step

if TYPE_CHECKING:
    import pyarrow as pa

    from spliceql.etl.bitsets import Panel

_CHECKED_PER_BLOCK = 500

_STATED = """
    with sides as (
        select chrom, pos_a as pos, id_a as id, ref_a as ref, alleles_a as alleles, maf_a as maf
        from plink_pairs
        union
        select chrom, pos_b, id_b, ref_b, alleles_b, maf_b from plink_pairs
    )
    select chrom, pos, id, min(ref) as stated_ref, min(alleles) as alleles, min(maf) as maf
    from sides
    group by all
    order by chrom, pos, id
"""
# A variant of the project lends its alleles if nothing speaks against it and it has no rival.
_COMPLETED = """
    with lenders as (
        select chrom, pos, id, ref, alt from panel_variants
        union all
        select chrom, pos, id, ref, alt from variants
    ),
    lent as (
        select own.chrom, own.pos, own.id, min(lenders.ref) as ref, min(lenders.alt) as alt
        from stated as own
        join lenders using (chrom, pos)
        where own.ref is null
            and coalesce(
                alleles in (lenders.ref || '/' || lenders.alt, lenders.alt || '/' || lenders.ref),
                rsid_in(own.id) is null or rsid_in(lenders.id) is null
                    or list_has_any(string_split(own.id, ';'), string_split(lenders.id, ';'))
            )
        group by all
        having count(distinct (lenders.ref, lenders.alt)) = 1
    )
    select own.chrom, own.pos, own.id, maf,
        coalesce(own.ref, lent.ref) as ref, coalesce(own.alt, lent.alt) as alt
    from stated as own
    left join lent
        on lent.chrom = own.chrom and lent.pos = own.pos and lent.id is not distinct from own.id
    order by 1, 2, 3
"""


@step(
    "panel_variants",
    inputs=("panel", "people"),
    each="panel",
    reads=("contigs", "genome"),
    optional=("people", "contigs", "genome"),
    settings=("variants.mismatch_share",),
    data=(CONTIG_ALIASES,),
)
def panel_variants(job: Job) -> Outputs:
    import pyarrow as pa

    from spliceql.etl.bitsets import write_blocks
    from spliceql.etl.panel import choose_people, read_panel
    from spliceql.etl.vcf import open_vcf

    path, contigs = job.partition["path"], contigs_of(job)
    with open_vcf(path) as vcf:
        kept = choose_people(vcf, next(iter(job.paths("people")), None), job.note)
        lengths = {own: n for name, n in vcf.lengths.items() if (own := contigs.resolve(name))}
        check = _assembly_check(job, path, lengths)
        stored = job.attach("panel_variants", ".parquet")
        people = [vcf.people[column] for column in kept]
        for block in write_blocks(stored, people, read_panel(vcf, kept, contigs, job.note)):
            check(block.take(pa.arange(0, len(block), 1 + len(block) // _CHECKED_PER_BLOCK)))
            yield "panel_variants", block


def _assembly_check(
    job: Job, path: Path, lengths: dict[str, int]
) -> "Callable[[pa.Table], object]":
    """Stops once the variants that it is shown do not fit the genome, if there is a genome."""
    if not job.has("genome"):
        return lambda _: None
    from spliceql.features.placement import Locator
    from spliceql.features.screening import Screen

    no_exons = job.table(
        "select '' as exon_id, '' as chrom, 0 as chrom_start, 0 as chrom_end, '' as strand, "
        "false as is_scored limit 0"
    )
    locator = Locator(genome_of(job), no_exons, reach=0, longest=0)
    return Screen(path, lengths, locator, job.settings["variants.mismatch_share"]).locate


def panel_of(job: Job) -> "Panel":
    """The stored haplotypes. The step reads panel_variants and, if they are there, contigs."""
    from spliceql.etl.bitsets import Panel

    panel = Panel(job.attachments("panel_variants").values())
    # Only here are all files seen: one of several may well hold a chromosome the genome lacks.
    contigs_of(job).check(Path("The panel"), list(panel.shelves))
    return panel


@step(
    "plink_pairs",
    inputs=("ld",),
    each="ld",
    reads=("contigs",),
    optional=("contigs",),
    data=(CONTIG_ALIASES,),
)
def plink_pairs(job: Job) -> Outputs:
    from spliceql.etl.plink import read_pairs

    for pairs in read_pairs(job.partition["path"], contigs_of(job), job.note):
        yield "plink_pairs", pairs


@step(
    "plink_variants",
    reads=("plink_pairs", "contigs", "genome", "panel_variants", "variants"),
    optional=("contigs", "genome", "panel_variants", "variants"),
    settings=("variants.mismatch_share",),
    data=(CONTIG_ALIASES,),
)
def plink_variants(job: Job) -> Outputs:
    from spliceql.etl.plink import orient

    name, stated = Path("The PLINK table"), job.table(_STATED)
    contigs_of(job).check(name, stated["chrom"].unique().to_pylist())
    stated = orient(stated, genome_of(job) if job.has("genome") else None)
    _assembly_check(job, name, {})(stated.filter(stated["ref"].is_valid()))
    completed = job.table(_COMPLETED, stated=stated)
    if unknown := completed["ref"].null_count:
        job.note(
            f"The REF and ALT of {unknown:,} of the {len(completed):,} variants in the PLINK "
            "tables are not known, so they cannot be scored. Give their VCF as `variants`."
        )
    yield "plink_variants", completed


STEPS = [panel_variants, plink_pairs, plink_variants]
