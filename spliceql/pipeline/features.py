"""From the regions around exons to their features: sites, conservation and motif scores."""

from spliceql.data import MAXENT
from spliceql.pipeline import motifs, profiles
from spliceql.pipeline.annotation import CONTIG_ALIASES, contigs_of, genome_of
from spliceql.pipeline.feature_source import BLOCK, OPTIONAL, FeatureSource
from spliceql.store.job import Job
from spliceql.store.quoting import identifier
from spliceql.store.step import Outputs, Step, step

# Blocks of exons bound the memory, run side by side, and make files that a look-up can skip.
_BY_BLOCK = {
    "each": f"select distinct allele_id // {BLOCK} as key from regions",
    "by": "block",
    "when_none": "there is no internal or table-listed exon",
}


def _of_block(job: Job) -> str:
    first = int(job.partition["key"]) * BLOCK
    return f"allele_id between {first} and {first + BLOCK - 1}"


@step("splice_sites", reads=("genome", "regions"), data=(MAXENT,))
def splice_sites(job: Job) -> Outputs:
    import pyarrow as pa

    from spliceql.features.layout import Regions
    from spliceql.features.maxent import acceptor_scores, donor_scores

    genome, unscored = genome_of(job), 0
    for exon_ids, rows in FeatureSource(job).batches():
        acceptors, donors = Regions.of(rows).site_windows(genome)
        scores = {"acceptor_score": acceptor_scores(acceptors), "donor_score": donor_scores(donors)}
        columns = {name: pa.array(values, from_pandas=True) for name, values in scores.items()}
        unscored += sum(column.null_count for column in columns.values())
        sequences = {"acceptor": acceptors.strings(), "donor": donors.strings()}
        yield "splice_sites", {"exon_id": exon_ids, **columns, **sequences}
    if unscored:
        job.note(f"{unscored:,} splice sites have a letter other than ACGT, and so no score.")


@step(
    "conservation",
    "conservation_spans",
    inputs=("conservation",),
    reads=("contigs", "regions", "region_spans"),
    data=(CONTIG_ALIASES,),
)
def conservation(job: Job) -> Outputs:
    import numpy as np
    import pyarrow as pa

    from spliceql.etl.conservation import read_track
    from spliceql.etl.track import Track, run_means
    from spliceql.features.layout import Regions

    spans = job.table("from region_spans order by chrom, chrom_start")
    bases = int(np.subtract(spans["chrom_end"], spans["chrom_start"]).sum(dtype=np.int64))
    file = job.attach("conservation_spans", ".npy")
    values = np.lib.format.open_memmap(file, "w+", np.float32, (bases,))
    if not bases:
        return
    track = Track(spans, values)
    read_track(job.paths("conservation"), contigs_of(job), track)
    values.flush()
    lowest, highest = track.extremes()
    for name, extreme in (("lowest", lowest), ("highest", highest)):
        spans = spans.append_column(name, pa.array(extreme, from_pandas=True))
    yield "conservation_spans", spans
    least, most = np.nanmin(lowest), np.nanmax(highest)
    if least < 0 or most > 1:
        job.note(
            f"The track runs from {least:.3g} to {most:.3g}, not within 0-1 as "
            "phastCons does. It gives each region's mean, but does not weigh motif hits."
        )
    tally = np.zeros(2, np.int64)
    for _, rows in FeatureSource(job).batches():
        regions = Regions.of(rows)
        lengths = (regions.ends - regions.starts).ravel()
        means, counts = run_means(regions.values(track), lengths)
        tally += counts.sum(), lengths.sum()
        shares = counts / np.where(lengths, lengths, np.nan)
        yield "conservation", {
            "exon_id": rows["exon_id"],
            "region": rows["region"],
            "conservation": pa.array(means, from_pandas=True),
            "covered": pa.array(shares, from_pandas=True),
            "covered_bases": counts,
        }  # fmt: skip
    if tally[0] < tally[1]:
        job.note(f"The track has a value for {tally[0]:,} of the regions' {tally[1]:,} bases.")


@step(
    "region_hits", reads=("genome", "regions", "motifs", *OPTIONAL), optional=OPTIONAL, **_BY_BLOCK
)
def region_hits(job: Job) -> Outputs:
    import numpy as np

    from spliceql.features.layout import Regions

    source = FeatureSource(job)
    for _, rows in source.batches(_of_block(job)):
        layout = source.weighed(Regions.of(rows))
        everywhere = np.ones(layout.lengths.shape, bool)
        hits = source.scanner.scan(layout, everywhere, layout.exon_weights())
        named = {name: rows[name] for name in ("allele_id", "exon_id", "region")}
        yield "region_hits", dict(zip(hits.column_names, hits.columns, strict=True)) | named


@step(
    "feature_vectors",
    reads=("exon_measures", "motif_sums", "motifs", "conservation_scale"),
    optional=("conservation_scale",),
    **_BY_BLOCK,
)
def feature_vectors(job: Job) -> Outputs:
    import numpy as np

    from spliceql.features.hits import as_lists
    from spliceql.features.vectors import place_sums

    names = FeatureSource(job).names
    rows = job.table(f"from exon_measures where {_of_block(job)} order by allele_id")
    measures = np.column_stack([rows[name] for name in names.measures]).astype(float)
    signed, unsigned = np.zeros((2, len(measures), len(names.scores)), np.float32)
    sums = job.table(f"select * replace (allele_id % {BLOCK} as allele_id) from motif_sums")
    place_sums(sums, signed, unsigned)
    lists = {
        name: as_lists(np.arange(len(rows) + 1) * matrix.shape[1], matrix.ravel())
        for name, matrix in (("measures", measures), ("signed", signed), ("unsigned", unsigned))
    }
    yield "feature_vectors", {"exon_id": rows["exon_id"], **lists}


@step(
    "exon_features",
    reads=("feature_vectors", "group_weights", "motifs", "conservation_scale", "factor_expression"),
    optional=("conservation_scale", "factor_expression"),
)
def exon_features(job: Job) -> Outputs:
    from spliceql.features.layout import REGIONS
    from spliceql.features.vectors import CONSERVATION_MEASURES, SEQUENCE_MEASURES

    names, meanings = FeatureSource(job).names, SEQUENCE_MEASURES | CONSERVATION_MEASURES
    lines = ["exon_id,", "tissue,"]
    for place, name in enumerate(names.measures, 1):
        cast = "::integer" if name.endswith("_length") else ""
        lines.append(f"measures[{place}]{cast} as {name},  -- {meanings[name]}")
    for place, name in enumerate(names.scores):
        region, group = divmod(place, len(names.groups))
        lines.append(
            f"signed[{place + 1}] * weights[{group + 1}] as {identifier(name)},"
            f"  -- the score S of this motif group in the region {REGIONS[region]}"
        )
    columns = "\n    ".join(lines)
    yield "exon_features", (
        f"select\n    {columns}\nfrom feature_vectors\ncross join (\n"
        "    select tissue, list(weight order by group_id) as weights\n"
        "    from group_weights\n    group by tissue\n)"
    )  # fmt: skip
    if job.has("factor_expression"):
        _note_neutral(job)


def _note_neutral(job: Job) -> None:
    from spliceql.etl.contigs import some

    for column, where in (("motif_group", "for the factors"), ("tissue", "in the tissues")):
        found = job.sql(
            f"""
            select {column}
            from group_weights
            semi join (from motifs where kind = 'known') using (group_id)
            where {column} is not null
            group by {column}
            having not bool_or(is_measured)
            order by {column}
            """
        ).fetchall()
        if found:
            job.note(f"T is neutral {where} {some(row[0] for row in found)}, for lack of values.")


STEPS: list[Step] = [splice_sites, conservation, region_hits, feature_vectors, exon_features]
STEPS += [*motifs.STEPS, *profiles.STEPS]
