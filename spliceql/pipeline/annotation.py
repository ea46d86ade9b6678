"""The genome and the annotation, and how other steps reach them."""

from typing import TYPE_CHECKING

from spliceql.data import CONTIG_ALIASES
from spliceql.store.job import Job
from spliceql.store.step import Outputs, step

if TYPE_CHECKING:
    from spliceql.etl.contigs import Contigs
    from spliceql.etl.genome import Genome


def contigs_of(job: Job) -> "Contigs":
    """For a step that reads `contigs`, with CONTIG_ALIASES among its data."""
    from spliceql.etl.contigs import Contigs

    return Contigs(dict(job.sql("select chrom, length from contigs order by chrom").fetchall()))


def genome_of(job: Job) -> "Genome":
    """For a step that reads `genome`."""
    from spliceql.etl.genome import Genome

    return Genome(job.attachment("genome"), job.table("from genome"))


@step("genome", inputs=("genome",), settings=("annotation.minor_contigs",), data=(CONTIG_ALIASES,))
def genome(job: Job) -> Outputs:
    from spliceql.etl.contigs import main_contigs, some
    from spliceql.etl.genome import unpack_genome

    path = job.path("genome")
    index = unpack_genome(path, job.attach("genome", ".fa"))
    names = index["chrom"].to_pylist()
    kept = set(names if job.settings["annotation.minor_contigs"] else main_contigs(names))
    if skipped := [name for name in names if name not in kept]:
        job.note(f"{path.name}: skipped the alt, random and decoy contigs {some(skipped)}.")
    yield "genome", index.filter([name in kept for name in names])


@step(
    "transcripts",
    "transcript_exons",
    inputs=("annotation",),
    reads=("genome",),
    optional=("genome",),
    settings=("annotation.minor_contigs", "annotation.min_canonical"),
    data=(CONTIG_ALIASES,),
)
def annotation(job: Job) -> Outputs:
    from spliceql.etl.annotation import read_annotation

    transcripts = read_annotation(
        job.path("annotation"),
        genome_of(job) if job.has("genome") else None,
        job.note,
        minor_contigs=job.settings["annotation.minor_contigs"],
        min_canonical=job.settings["annotation.min_canonical"],
        threads=job.threads,
    )
    yield "transcripts", transcripts.transcript_rows()
    yield "transcript_exons", transcripts.exon_rows()


STEPS = [genome, annotation]
