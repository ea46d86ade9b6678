"""From a BAM to junction counts, EIL and RPKM, beside featureCounts; and from a GCT to EIL."""

import gzip
import shutil
from functools import partial
from pathlib import Path

import numpy as np

import spliceql
from benchmarks.harness import DATA, SPLICEQL, Bench, Timing
from spliceql.simulate.reads import Library, Transcript, write_bam

ANNOTATION = DATA / "formats" / "gencode_grch37_whole.gtf.gz"
RECORDS = 40_000_000
GCT_JUNCTIONS, GCT_SAMPLES, GCT_TISSUES = 300_000, 2000, 53
INTRONIC_SHARE = 0.1


def transcripts_of(project: spliceql.Project) -> tuple[list[Transcript], np.ndarray]:
    """The annotation's transcripts, and the number of each one's gene."""
    project.refresh("transcript_exons")
    rows = project.sql(
        """select chrom, strand, list((chrom_start, chrom_end) order by chrom_start), gene_id
        from transcript_exons group by chrom, strand, gene_id, transcript_id order by all"""
    ).fetchall()
    genes = np.unique([row[3] for row in rows], return_inverse=True)[1]
    return [Transcript(*row[:3]) for row in rows], genes


def write_reads(folder: Path, records: int) -> None:
    """Paired 100-nt reads of GENCODE's transcripts, on a random genome.

    Genes span four orders of magnitude, one or two isoforms lead, and a tenth of reads is intronic.
    """
    random = np.random.default_rng(0)
    transcripts, genes = transcripts_of(spliceql.init(folder / "genes", annotation=ANNOTATION))
    is_long = np.array([len(transcript.exons) > 3 for transcript in transcripts])
    levels = random.lognormal(0, 1.7, genes.max() + 1)[genes] * np.where(is_long, 1, 0.05)
    levels *= random.gamma(0.4, size=len(genes)) / np.bincount(genes)[genes]
    lengths = [sum(end - start for start, end in transcript.exons) for transcript in transcripts]
    introns = [
        Transcript(t.chrom, t.strand, [(t.exons[1][1], t.exons[1][1] + 2000)])
        for t in transcripts[::2]
        if len(t.exons) > 3
    ]
    background = INTRONIC_SHARE * (levels @ lengths) / (2000 * len(introns))
    ends = {t.chrom: t.exons[-1][1] for t in sorted(transcripts, key=lambda t: t.exons[-1][1])}
    bases = random.integers(4, size=max(ends.values()) + 2000, dtype=np.uint8)
    genome = {chrom: bases[: end + 2000] for chrom, end in sorted(ends.items())}
    abundances = np.concatenate([levels, np.full(len(introns), background)])
    for name, count in (("whole", records), ("quarter", records // 4)):
        bam = folder / f"{name}.bam"
        write_bam(bam, genome, transcripts + introns, abundances, count, Library(read_length=100))
        (folder / f"{name}.tsv").write_text(f"sample\ttissue\tpath\na\tliver\t{bam.name}\n")


def write_gct(folder: Path, junctions: int) -> None:
    """GENCODE's introns by 2,000 samples. Rows of counts come from a pool, to write them fast."""
    random = np.random.default_rng(0)
    project = spliceql.init(folder / "genes", annotation=ANNOTATION)
    project.refresh("introns")
    names = project.sql(
        """select distinct concat_ws('_', chrom, chrom_start + 1, chrom_end) from introns
        order by 1 limit ?""",
        [junctions],
    ).fetchall()
    samples = [f"GTEX-{number}" for number in range(GCT_SAMPLES)]
    counts = random.poisson(random.lognormal(0, 3, (1000, 1)), (1000, GCT_SAMPLES))
    pool = ["\t".join(map(str, row)) for row in counts.tolist()]
    with gzip.open(folder / "junctions.gct.gz", "wt", compresslevel=1) as file:
        file.write(f"#1.2\n{len(names)}\t{GCT_SAMPLES}\nName\tDescription\t")
        file.write("\t".join(samples) + "\n")
        file.writelines(f"{name}\tgene\t{pool[random.integers(1000)]}\n" for (name,) in names)
    tissues = (f"{sample}\ttissue {i % GCT_TISSUES}\n" for i, sample in enumerate(samples))
    (folder / "attributes.txt").write_text("SAMPID\tSMTSD\n" + "".join(tissues))


def refresh(bench: Bench, label: str, *relations: str, **inputs: Path) -> Timing:
    project = spliceql.init(bench.empty("reads-project"), annotation=ANNOTATION, **inputs)
    return bench.time(label, *SPLICEQL, "-C", project.path, "refresh", "--jobs", 2, *relations)


def run(bench: Bench) -> None:
    if not ANNOTATION.exists():
        bench.say("skipped: GENCODE's annotation is not at ../shared/data")
        return
    records = bench.size(RECORDS)
    folder = bench.generated("reads", partial(write_reads, records=records))
    bam, wanted = folder / "whole.bam", ("junction_counts", "eil", "rpkm")
    bench.say(f"{records:,} simulated paired records, {bam.stat().st_size / 1e9:.2f} GB")
    refresh(bench, "spliceql, a quarter of them", *wanted, samples=folder / "quarter.tsv")
    ours = refresh(bench, "spliceql, from BAM and GTF", *wanted, samples=folder / "whole.tsv")
    counts = bench.empty("reads-peer") / "counts"
    peers = {
        "featureCounts": ("-p", "--countReadPairs", "-J", "-T", 2, "-a", ANNOTATION, "-o", counts),
        "samtools": ("view", "-c", "-@2"),
        "megadepth": ("--threads", 2, "--junctions", "--prefix", counts),
    }
    for peer, options in peers.items():
        if not shutil.which(peer):
            bench.say(f"{peer} is not installed")
            continue
        arguments = (bam, *options) if peer == "megadepth" else (*options, bam)
        theirs = bench.time(peer, peer, *arguments)
        bench.say(f"spliceql takes {ours.wall / theirs.wall:.2f} of {peer}'s wall time")
    junctions = bench.size(GCT_JUNCTIONS)
    folder = bench.generated("gct", partial(write_gct, junctions=junctions))
    refresh(
        bench,
        f"GCT of {junctions:,} junctions by {GCT_SAMPLES:,} samples to eil",
        "eil",
        junctions=folder / "junctions.gct.gz",
        attributes=folder / "attributes.txt",
    )
