"""Samples: the sheet, the GCT, and the one pass over each alignment file."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spliceql.errors import SpliceqlError
from spliceql.pipeline.annotation import CONTIG_ALIASES, genome_of
from spliceql.pipeline.junctions import of_sample, sample_junctions
from spliceql.store.job import Job
from spliceql.store.step import Outputs, step

if TYPE_CHECKING:
    import pyarrow as pa


@step("sample_sheet", inputs=("samples",))
def sample_sheet(job: Job) -> Outputs:
    from spliceql.etl.samples import read_sheet

    yield "sample_sheet", read_sheet(job.path("samples"), job.note)


@step(
    "gct_samples",
    "gct_junctions",
    inputs=("junctions", "attributes"),
    optional=("attributes",),
    settings=("reads.gct_samples",),
)
def gct(job: Job) -> Outputs:
    from spliceql.etl.gct import Gct
    from spliceql.etl.samples import read_attributes

    file = Gct.open(job.path("junctions"))
    if not job.paths("attributes"):
        raise SpliceqlError(
            f"{file.path} does not give its samples' tissues. Set inputs.attributes in "
            "spliceql.toml to a table with the columns SAMPID and SMTSD."
        )
    tissues = read_attributes(job.path("attributes"))
    samples = file.samples(tissues, job.settings["reads.gct_samples"], job.note)
    rows = {
        "sample": list(samples),
        "tissue": [tissues[file.columns[columns[0]]] for columns in samples.values()],
        "pooled_samples": list(map(len, samples.values())),
    }
    yield "gct_samples", rows
    for sample, junctions in zip(samples, file.sums([*samples.values()], job.note), strict=True):
        yield "gct_junctions", of_sample(sample, junctions)


@step(
    "alignment_files",
    "alignment_shapes",
    "alignment_chains",
    "mismatch_rates",
    each="select sample as key, path from sample_sheet where kind = 'alignments'",
    beside="samples",
    by="sample",
    when_none="the sample sheet lists no BAM, CRAM or SAM file",
    reads=("genome",),
    optional=("genome",),
    settings=("reads.min_anchor", "reads.min_mapq", "reads.mismatch_reads"),
    data=(CONTIG_ALIASES,),
)
def alignment_files(job: Job) -> Outputs:
    from spliceql.etl.alignments import Alignments
    from spliceql.etl.bam import open_bam

    sample, path = job.partition["key"], job.partition["path"]
    settings = {name.removeprefix("reads."): value for name, value in job.settings.items()}
    with open_bam(path, job.threads) as bam:
        file = Alignments(path, bam, **settings)
        for shapes in file.shapes() if bam.claims_order else _regrouped(job, file.shapes()):
            yield "alignment_shapes", of_sample(sample, shapes)
    yield "alignment_chains", of_sample(sample, file.chains())
    yield "alignment_files", of_sample(sample, file.summary())
    genome = genome_of(job) if job.has("genome") else None
    rates = file.sample.mismatch_rates([name for name, _ in bam.contigs], genome)
    yield "mismatch_rates", of_sample(sample, rates)


def _regrouped(job: Job, tables: "Iterator[pa.Table]") -> "Iterator[pa.Table]":
    """Each shape once, from a file in any order. They go by way of the disk, to spare memory."""
    import pyarrow as pa

    from spliceql.store.parquet import ROW_GROUP, TableWriter
    from spliceql.store.quoting import parquet_scan

    first = next(tables)
    writer = TableWriter(job.store.aside(".parquet"), first.schema, other_columns=False)
    writer.write(first)
    for table in tables:
        writer.write(table)
    path = writer.close()
    merged = job.sql(
        f"select * replace (sum(copies)::integer as copies) from {parquet_scan([path])} "
        "group by all order by all"
    )
    yield from map(pa.table, merged.to_arrow_reader(ROW_GROUP))
    path.unlink()


STEPS = [sample_sheet, gct, alignment_files, sample_junctions]
