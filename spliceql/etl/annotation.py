"""A gene annotation of any format, as transcripts and their exons in one order."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from spliceql.errors import Note, SpliceqlError
from spliceql.etl import assembly
from spliceql.etl.contigs import Contigs, counts_of, main_contigs
from spliceql.etl.genepred import read_genepred, strand_column
from spliceql.etl.genome import LONGEST_CONTIG, Genome
from spliceql.etl.gff import REMARKS, read_gff3, read_gtf
from spliceql.etl.rows import distinct_rows
from spliceql.etl.text import open_text, whole_lines
from spliceql.etl.transcripts import IDENTITY, Transcripts


def read_annotation(
    path: Path,
    genome: Genome | None,
    note: Note,
    *,
    minor_contigs: bool,
    min_canonical: float,
    threads: int,
) -> Transcripts:
    """GTF, GFF3 or genePred, on the genome's contigs and checked against it if there is one."""
    transcripts = _checked(path, _read(path, threads)).merged()
    transcripts = _without_overlaps(path, transcripts, note)
    transcripts = _on_contigs(path, transcripts, genome, minor_contigs, note)
    transcripts = _stranded(path, transcripts, genome, note)
    if genome:
        spliced = np.flatnonzero(transcripts.continues)
        sample = transcripts.introns(spliced[assembly.spread(len(spliced))])
        assembly.check_introns(path, genome, sample, min_canonical)
        _require_within(path, transcripts.transcript_rows(), genome)
    transcripts = _with_genes(transcripts)
    order = [(name, "ascending") for name in ("chrom", "chrom_start", *IDENTITY[1:])]
    return transcripts.take(pc.sort_indices(transcripts.transcript_rows(), order).to_numpy())


def _read(path: Path, threads: int) -> Transcripts:
    """By the reader that the first record calls for."""
    with open_text(path) as file:
        head = next(whole_lines(path, file, 1 << 20), "")
    records = (line for line in head.split("\n") if line.strip() and not line.startswith(REMARKS))
    first = next(records, "")
    cells = first.split("\t")
    if strand_column(cells):
        return read_genepred(path)
    if len(cells) != 9:
        found = f"its first line is {first[:60]!r}" if first else "it has no records"
        raise SpliceqlError(
            f"{path} is not GTF, GFF3 or genePred: {found}. Their columns are parted by tabs. "
            "Check that it is the right file."
        )
    is_gff3 = "=" in cells[8].strip().partition(" ")[0] or cells[8].strip() == "."
    return read_gff3(path, threads) if is_gff3 else read_gtf(path, threads)


def _checked(path: Path, given: Transcripts) -> Transcripts:
    """With no transcript id, as in some of NCBI's lines, a gene's exons are its transcript."""
    ids = pc.coalesce(given.labels["transcript_id"], given.labels["gene_id"])
    if len(ids) == 0 or ids.null_count:
        found = "exon lines with no transcript_id or Parent" if len(ids) else "no exon lines"
        raise SpliceqlError(f"{path} has {found}. Use an annotation of transcripts and exons.")
    for row in np.flatnonzero(
        (given.starts < 0) | (given.ends <= given.starts) | (given.ends > LONGEST_CONTIG)
    ):
        raise SpliceqlError(
            f"{path}: an exon of {ids[given.owner[row]]} runs from {given.starts[row] + 1:,} to "
            f"{given.ends[row]:,}, but must run forwards, between 1 and {LONGEST_CONTIG:,}. "
            "Correct that line."
        )
    return given.labelled("transcript_id", ids)


def _without_overlaps(path: Path, given: Transcripts, note: Note) -> Transcripts:
    reach = np.maximum.accumulate(given.owner << 32 | given.ends)
    is_apart = (given.owner << 32 | given.starts)[1:] >= reach[:-1]
    if is_apart.all():
        return given
    firsts = np.flatnonzero(np.append(True, is_apart))
    note(
        f"{path.name}: joined {len(given.owner) - len(firsts):,} exons to others of their "
        "transcript that they repeat or overlap."
    )
    ends = np.maximum.reduceat(given.ends, firsts)
    return Transcripts(given.labels, given.owner[firsts], given.starts[firsts], ends)


def _on_contigs(
    path: Path, given: Transcripts, genome: Genome | None, minor_contigs: bool, note: Note
) -> Transcripts:
    counts = counts_of(given.labels["chrom"])
    own = list(counts) if minor_contigs else main_contigs(counts)
    contigs = Contigs(genome.lengths if genome else dict.fromkeys(own))
    contigs.tally(path, counts, "transcripts", note)
    chroms = contigs.resolve_all(given.labels["chrom"])
    return given.labelled("chrom", chroms).filter(chroms.is_valid())


def _stranded(path: Path, given: Transcripts, genome: Genome | None, note: Note) -> Transcripts:
    """A spliced transcript with no strand takes the one on which its introns are GT-AG."""
    known = pc.is_in(given.labels["strand"], pa.array(["+", "-"])).to_numpy()
    if known.all():
        return given
    votes = np.zeros(len(known))
    if genome:
        exons = np.flatnonzero(given.continues & ~known[given.owner[:-1]])
        chroms, _, lefts, rights = given.introns(exons).columns
        for strand, sign in (("+", 1), ("-", -1)):
            verdicts = assembly.canonical(
                genome, chroms, lefts, rights, pa.repeat(strand, len(exons))
            )
            np.add.at(votes, given.owner[exons], sign * np.nan_to_num(verdicts))
    inferred = np.array(["-", ".", "+"])[np.sign(votes).astype(int) + 1]
    strands = pc.if_else(known, given.labels["strand"], inferred)
    is_lost = ~known & (votes == 0) & (given.counts > 1)
    if is_lost.all():
        raise SpliceqlError(
            f"{path} gives no transcript a strand. Add the strands, or a genome that shows them."
        )
    if is_lost.any():
        note(f"{path.name}: skipped {is_lost.sum():,} spliced transcripts of unknown strand.")
    return given.labelled("strand", strands).filter(~is_lost)


def _require_within(path: Path, transcripts: pa.Table, genome: Genome) -> None:
    if len(beyond := np.flatnonzero(genome.overruns(transcripts))):
        [row] = transcripts.take(beyond[:1]).to_pylist()
        raise SpliceqlError(
            f"{path} does not match the genome: {len(beyond):,} transcripts run past the end of "
            f"their contig ({row['transcript_id']} ends at {row['chrom']}:{row['chrom_end']}, "
            f"which has {genome.lengths[row['chrom']]:,} bases). Is the genome truncated, or "
            "another assembly?"
        )


def _with_genes(given: Transcripts) -> Transcripts:
    """Where the file names no gene, transcripts that share splice sites form one."""
    labels = given.labels
    genes = labels["gene_id"]
    # UCSC's table browser gives each transcript a gene_id of its own.
    if labels["gene_name"].null_count == len(labels) and genes.equals(labels["transcript_id"]):
        genes = pa.nulls(len(labels), pa.string())
    if genes.null_count:
        given = given.labelled("gene_id", pc.coalesce(genes, _first_of_kin(given)))
    return given


def _first_of_kin(given: Transcripts) -> pa.Array:
    """For each transcript, the first id among those that shared splice sites link it to."""
    exons = np.flatnonzero(given.continues)
    owners = np.tile(given.owner[exons], 2)
    _, places = distinct_rows(given.labels.select(["chrom", "strand"]))
    edges = np.concatenate([given.ends[exons] * 2, given.starts[exons + 1] * 2 + 1])
    _, sites = np.unique(places[owners] << 32 | edges, return_inverse=True)
    order = pc.sort_indices(given.labels["transcript_id"]).to_numpy()
    rank, before = np.argsort(order), np.empty(0, np.int64)
    while not np.array_equal(rank, before):
        before, at_site = rank.copy(), np.full(len(sites), len(rank))
        np.minimum.at(at_site, sites, rank[owners])
        np.minimum.at(rank, owners, at_site[sites])
    return given.labels["transcript_id"].take(order[rank])
