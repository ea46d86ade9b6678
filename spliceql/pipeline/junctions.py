"""Puts each sample's junctions, from any kind of file, on the project's contigs and strands."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from spliceql.errors import SpliceqlError
from spliceql.pipeline.annotation import CONTIG_ALIASES, contigs_of, genome_of
from spliceql.store.job import Job
from spliceql.store.step import Outputs, step

if TYPE_CHECKING:
    import pyarrow as pa

COUNTED = ("junction", "body", "short anchor")
_READS = (
    "alignment_files", "alignment_chains", "gct_junctions", "genome", "contigs", "genes", "introns"
)  # fmt: skip
_OF_CHAINS = """
    select
        chrom, chrom_start, chrom_end, strand as stated_strand, is_reverse,
        false as is_listed, sum(reads)::bigint as reads
    from (select * exclude (introns), unnest(introns, recursive := true) from alignment_chains)
    join kept using (contig)
    where is_supported
    group by all
"""
_SPLICED_READS = """
    select
        if(list_bool_or([i.is_supported for i in introns]), 'junction', 'short anchor'), sum(reads)
    from alignment_chains
    semi join kept using (contig)
    group by all
"""
_OF_ROWS = """
    select
        chrom, chrom_start, chrom_end, strand as stated_strand, null::boolean as is_reverse,
        $is_listed as is_listed, sum(reads)::bigint as reads
    from given
    where chrom is not null
    group by all
"""
_WITH_ANNOTATION = """
    with annotated as (
        select chrom, chrom_start, chrom_end, min(strand) as one, max(strand) as other
        from introns
        group by all
    )
    select junctions.*, one is not null as is_annotated, if(one = other, one, null) as known_strand
    from junctions
    left join annotated using (chrom, chrom_start, chrom_end)
    order by all
"""
_SHARE_A_SITE = """
    select
        (chrom, chrom_start) in (select (chrom, chrom_start) from introns)
        or (chrom, chrom_end) in (select (chrom, chrom_end) from introns) as fits
    from best
    semi join genes
        on genes.chrom = best.chrom
        and genes.chrom_start < best.chrom_start
        and genes.chrom_end > best.chrom_end
"""


def of_sample(sample: str, rows: "pa.Table") -> "pa.Table":
    import pyarrow as pa

    return rows.append_column("sample", pa.repeat(sample, len(rows)))


@step(
    "sample_junctions",
    "sample_contigs",
    "read_stats",
    each="select sample as key, path, kind from samples",
    beside="samples",
    by="sample",
    reads=_READS,
    optional=_READS,
    settings=("reads.min_fitting",),
    data=(CONTIG_ALIASES,),
)
def sample_junctions(job: Job) -> Outputs:
    import pyarrow as pa

    sample = job.partition["key"]
    path = job.partition["path"] or Path(f"Sample {sample} of the GCT")
    fates: Counter[str] = Counter()
    is_aligned = job.partition["kind"] == "alignments"
    if is_aligned:
        kept = _kept_contigs(job, path, fates)
        spliced = dict(job.sql(_SPLICED_READS, kept=kept).fetchall())
        fates.update(spliced, body=-sum(spliced.values()))
        junctions = job.table(_OF_CHAINS, kept=kept)
        if not len(junctions):
            job.note(
                f"{path.name}: none of its {fates.total():,} records supports a junction, so it "
                "gives no inclusion levels. Did the aligner look for spliced reads?"
            )
        yield "sample_contigs", of_sample(sample, kept)
    else:
        junctions = _of_junction_file(job, path, fates)
    junctions = _with_strands(job, path, junctions, has_lengths=is_aligned)
    yield "sample_junctions", of_sample(sample, junctions)
    rows = [
        {"reason": reason, "reads": reads, "is_counted": reason in COUNTED}
        for reason, reads in sorted(fates.items())
        if reads or reason == "junction"
    ]
    yield "read_stats", of_sample(sample, pa.Table.from_pylist(rows))


def _kept_contigs(job: Job, path: Path, fates: Counter[str]) -> "pa.Table":
    """The contigs of an alignment file that count, once it is seen to fit the project."""
    import pyarrow as pa

    [(listed, dropped)] = job.sql("select contigs, dropped from alignment_files").fetchall()
    contigs = contigs_of(job)
    contigs.check(path, {each["name"]: each["length"] for each in listed})
    contigs.tally(path, {each["name"]: each["reads"] for each in listed}, "reads", job.note)
    fates.update({each["reason"]: each["reads"] for each in dropped})
    for each in listed:
        each["chrom"] = contigs.resolve(each["name"])
        fates["body" if each["chrom"] else "other contig"] += each["reads"]
    kept = [each for each in listed if each["chrom"]]
    if not job.has("genome"):
        _require_genes_within(job, path, {each["chrom"]: each["length"] for each in kept})
    return pa.Table.from_pylist(kept).select(["contig", "chrom"])


def _require_genes_within(job: Job, path: Path, lengths: Mapping[str, int]) -> None:
    ends = job.sql("select chrom, max(chrom_end) from genes group by chrom order by chrom")
    for chrom, end in ends.fetchall():
        if end > lengths.get(chrom, end):
            raise SpliceqlError(
                f"{path} does not match the annotation: {chrom} has {lengths[chrom]:,} bases in "
                f"the file, but a gene on it ends at {end:,}. Is it on another assembly?"
            )


def _of_junction_file(job: Job, path: Path, fates: Counter[str]) -> "pa.Table":
    from spliceql.etl.junctions import is_gct, read_junctions

    sample, is_listed = job.partition["key"], job.partition["kind"] == "gct"
    if is_listed:
        query = "select *, 0 as multi_mapped from gct_junctions where sample = $sample"
        rows = job.table(query, {"sample": sample})
    elif is_listed := is_gct(path):
        from spliceql.etl.gct import Gct

        rows = Gct.open(path).column(sample, job.note)
    else:
        rows = read_junctions(path)
    contigs = contigs_of(job)
    totals = "select contig, sum(reads), sum(multi_mapped) from given group by all order by all"
    reads = {}
    for name, unique, multi_mapped in job.sql(totals, given=rows).fetchall():
        reads[name] = unique
        fates["junction" if contigs.resolve(name) else "other contig"] += unique
        fates["multi-mapped"] += multi_mapped
    contigs.tally(path, reads, "junction reads", job.note)
    if not fates["junction"]:
        raise SpliceqlError(
            f"{path} has no usable reads: {fates['multi-mapped']:,} are multi-mapped and "
            f"{fates['other contig']:,} on other contigs. Check the file, or remove the sample."
        )
    rows = rows.append_column("chrom", contigs.resolve_all(rows["contig"]))
    return job.table(_OF_ROWS, {"is_listed": is_listed}, given=rows)


def _with_strands(job: Job, path: Path, junctions: "pa.Table", has_lengths: bool) -> "pa.Table":
    """Add what the annotation and the genome say, and stop if they disown the best junctions."""
    import numpy as np
    import pyarrow.compute as pc

    from spliceql.etl.assembly import FEWEST, SAMPLE, motif_strands

    junctions = job.table(_WITH_ANNOTATION, junctions=junctions)
    strands, reads = junctions["known_strand"], junctions["reads"].to_numpy()
    best = np.argsort(-reads, kind="stable")[: min(SAMPLE, np.count_nonzero(reads))]
    if job.has("genome"):
        best = best[:0] if has_lengths else best  # an alignment file's header has settled it
        wanted = np.array(junctions["stated_strand"].is_null())
        wanted[best] = True
        wanted &= np.array(strands.is_null())
        introns = junctions.select(["chrom", "chrom_start", "chrom_end"]).filter(wanted)
        fits = np.full(len(junctions), np.nan)
        by_motif, fits[wanted] = motif_strands(genome_of(job), *introns.columns)
        strands = pc.replace_with_mask(strands.combine_chunks(), wanted, by_motif)
        fits = np.where(junctions["is_annotated"], 1, fits)[best]
        if 2 * np.isnan(fits).sum() > len(fits):
            job.note(
                f"{path.name}: {np.isnan(fits).sum():,} of its {len(fits):,} best-supported "
                "junctions lie where the genome has N or has ended. Is it on another assembly?"
            )
        fits, against, rule = fits[~np.isnan(fits)], "genome", "are GT-AG or annotated"
    else:
        fits = job.sql(_SHARE_A_SITE, best=junctions.take(best)).fetchnumpy()["fits"]
        against, rule = "annotation", "within genes use an annotated splice site"
    if len(fits) >= FEWEST and fits.mean() < job.settings["reads.min_fitting"]:
        raise SpliceqlError(
            f"{path} does not match the {against}: only {int(fits.sum()):,} of its {len(fits):,} "
            f"best-supported junctions {rule}. Is it on another assembly? If not, set "
            "reads.min_fitting to 0."
        )
    return junctions.append_column("expected_strand", strands)
