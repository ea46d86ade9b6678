"""The features that only the inclusion models use: sequence signals, and the user's own."""

import re
from typing import TYPE_CHECKING, Any

from spliceql.data import MAXENT
from spliceql.errors import SpliceqlError
from spliceql.pipeline.annotation import genome_of
from spliceql.store.job import Job
from spliceql.store.quoting import identifier, literal
from spliceql.store.step import Outputs, step

if TYPE_CHECKING:
    import pyarrow as pa

    from spliceql.etl.genome import Genome
    from spliceql.features.hexamers import Loci

LOCI_PER_BATCH = 64
_NUMERIC = re.compile(r"U?(TINY|SMALL|BIG|HUGE)?INT(EGER)?|FLOAT|DOUBLE|BOOLEAN|DECIMAL\(.*\)")


@step(
    "exon_signals", reads=("genome", "exon_spans", "exon_neighbours", "exon_loci"), data=(MAXENT,)
)
def exon_signals(job: Job) -> Outputs:
    import numpy as np

    from spliceql.features.hexamers import FLANK, NEIGHBOUR, Hexamers
    from spliceql.features.signals import signals

    exons = job.table(
        f"""
        with loci as (
            select
                locus_id,
                row_number() over (order by min(chrom), min(chrom_start), locus_id) - 1 as locus
            from exon_spans join exon_loci using (exon_id)
            where is_internal or is_listed
            group by locus_id
        )
        select
            exon_id, chrom, strand, is_internal, locus,
            chrom_start - {FLANK} as own_from, chrom_end + {FLANK} as own_to,
            {_nearest_bases("upstream", "+", NEIGHBOUR)},
            {_nearest_bases("downstream", "-", NEIGHBOUR)}
        from exon_spans
        join exon_loci using (exon_id)
        join loci using (locus_id)
        left join exon_neighbours using (exon_id)
        where is_internal or is_listed
        order by locus, exon_id
        """
    )
    genome = genome_of(job)
    _, firsts, sizes = np.unique(
        np.asarray(exons["locus"]) // LOCI_PER_BATCH, return_index=True, return_counts=True
    )
    slices = [exons.slice(first, size) for first, size in zip(firsts, sizes, strict=True)]
    batches = [_batch(rows, genome) for rows in slices]
    totals = np.asarray(sum(Hexamers(batch).counts() for batch in batches))
    for rows, batch in zip(slices, batches, strict=True):
        columns = signals(batch.alleles) | Hexamers(batch).scores(totals)
        yield "exon_signals", with_nulls({"exon_id": rows["exon_id"], **columns})


def _nearest_bases(side: str, left_on: str, most: int) -> str:
    """The stretch of a neighbour that lies nearest the exon; empty if there is no neighbour."""
    start, end, is_left = f"{side}_start", f"{side}_end", f"strand = '{left_on}'"
    return (
        f"coalesce(if({is_left}, greatest({start}, {end} - {most}), {start}), 0) as {side}_from, "
        f"coalesce(if({is_left}, {end}, least({end}, {start} + {most})), 0) as {side}_to"
    )


def _batch(exons: "pa.Table", genome: "Genome") -> "Loci":
    """The exons and their neighbours are fetched together, since they lie together."""
    import numpy as np
    import pyarrow as pa

    from spliceql.features.alleles import Alleles
    from spliceql.features.hexamers import FLANK, Loci

    starts, ends = (
        np.concatenate([exons[f"{part}_{edge}"] for part in ("own", "upstream", "downstream")])
        for edge in ("from", "to")
    )
    thrice = pa.concat_tables([exons] * 3)
    bases = genome.windows(thrice["chrom"], starts, ends, thrice["strand"])
    own, before, after = map(bases.take, np.arange(len(bases)).reshape(3, -1))
    alleles = Alleles(own, np.full(len(own), FLANK), own.lengths - FLANK)
    loci = np.asarray(exons["locus"]) % LOCI_PER_BATCH
    return Loci(alleles, before, after, loci, np.asarray(exons["is_internal"]))


def with_nulls(columns: dict[str, Any]) -> "pa.Table":
    """NaN becomes NULL."""
    import pyarrow as pa

    return pa.table({name: pa.array(values, from_pandas=True) for name, values in columns.items()})


@step("user_features", reads=("exon_spans", "eil"), tagged="features")
def user_features(job: Job) -> Outputs:
    taken: dict[str, str] = {}
    for relation in sorted(job.tagged):
        rows = job.sql(f"from {identifier(relation)}")
        types = dict(zip(rows.columns, map(str, rows.types), strict=True))
        key = [name for name in ("exon_id", "tissue") if name in map(str.lower, types)]
        columns = [n for n, kind in types.items() if _NUMERIC.fullmatch(kind) and n not in key]
        if "exon_id" not in key or not columns:
            raise SpliceqlError(
                f"sql/{relation}.sql is marked `-- features`, so it needs a column exon_id and a "
                f"numeric one, but has {', '.join(types)}. Add them, or remove the mark."
            )
        matching = _matching(job, relation, key)
        for column in columns:
            if column in taken:
                raise SpliceqlError(
                    f"sql/{relation}.sql has a feature {column}, but so has {taken[column]}. "
                    "Rename the column."
                )
            taken[column] = f"sql/{relation}.sql"
            value = f"try_cast({identifier(column)} as float)"
            query = (
                f"select exon_id, {'tissue' if 'tissue' in key else 'null'}::text as tissue, "
                f"{literal(column)} as feature, {value} as value {matching} "
                f"where isfinite({value}) order by all"
            )
            yield "user_features", job.sql(query)


def _matching(job: Job, relation: str, key: list[str]) -> str:
    """A FROM clause for the relation's rows that name a known exon and tissue."""
    name, columns = identifier(relation), ", ".join(key)
    text = ", ".join(f"{column}::text as {column}" for column in key)
    clause = f"from (select * replace ({text}) from {name}) semi join exon_spans using (exon_id)"
    if "tissue" in key:
        clause += " semi join (select distinct tissue from eil) using (tissue)"
    repeats = f"select {columns} {clause} group by all having count(*) > 1 order by all limit 1"
    for repeated in job.sql(repeats).fetchall():
        raise SpliceqlError(
            f"sql/{relation}.sql has several rows for {', '.join(repeated)}, but features need one "
            f"row per {' and '.join(key)}. Aggregate it."
        )
    [(rows, kept)] = job.sql(f"select count(*), (select count(*) {clause}) from {name}").fetchall()
    if rows and not kept:
        [example] = job.sql(f"select {text} from {name} order by all limit 1").fetchall()
        raise SpliceqlError(
            f"sql/{relation}.sql has no row whose {' and '.join(key)} the project knows; it has "
            f"{', '.join(map(str, example))}. Spell them as the relation eil does."
        )
    if kept < rows:
        job.note(f"{relation}: left out {rows - kept:,} rows of an unknown {' or '.join(key)}.")
    return clause
