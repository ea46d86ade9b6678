"""A gene annotation of any format, as transcripts and their exons in one order."""

from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from spliceql.bases import Indices, ranges
from spliceql.errors import Note, SpliceqlError
from spliceql.etl import assembly
from spliceql.etl.contigs import Contigs, counts_of, main_contigs
from spliceql.etl.genepred import read_genepred, strand_column
from spliceql.etl.genome import Genome
from spliceql.etl.gff import read_gff3, read_gtf
from spliceql.etl.text import LONGEST_LINE, open_text

_IDENTITY = ["chrom", "gene_id", "transcript_id", "strand"]
_LABELS = [*_IDENTITY, "gene_name", "gene_type"]


@dataclass(frozen=True)
class Transcripts:
    """Exon i spans starts[i] to ends[i] in row owner[i] of `labels`; sorted by owner and start."""

    labels: pa.Table
    owner: Indices
    starts: Indices
    ends: Indices

    @property
    def continues(self) -> Any:
        """For each exon but the last, whether the next is of the same transcript."""
        return self.owner[1:] == self.owner[:-1]

    @property
    def counts(self) -> Indices:
        return np.bincount(self.owner, minlength=len(self.labels))

    def labelled(self, name: str, values: Any) -> "Transcripts":
        place = self.labels.column_names.index(name)
        return replace(self, labels=self.labels.set_column(place, name, values))

    def take(self, rows: Indices) -> "Transcripts":
        """These transcripts, in this order."""
        counts = self.counts
        exons = ranges((np.cumsum(counts) - counts)[rows], counts[rows])
        owner = np.repeat(np.arange(len(rows)), counts[rows])
        return Transcripts(self.labels.take(rows), owner, self.starts[exons], self.ends[exons])

    def introns(self, exons: Indices) -> pa.Table:
        """The introns to the right of these exons."""
        spans = {"chrom_start": self.ends[exons], "chrom_end": self.starts[exons + 1]}
        return _beside(self.labels.select(["chrom", "strand"]).take(self.owner[exons]), spans)

    def transcript_rows(self) -> pa.Table:
        counts = self.counts
        lasts = np.cumsum(counts) - 1
        spans = {"chrom_start": self.starts[lasts - counts + 1], "chrom_end": self.ends[lasts]}
        return _beside(self.labels, spans | {"exon_count": counts})

    def exon_rows(self) -> pa.Table:
        counts = self.counts
        from_left = np.arange(len(self.owner)) - (np.cumsum(counts) - counts)[self.owner]
        from_right = counts[self.owner] - from_left - 1
        is_minus = pc.equal(self.labels["strand"], "-").to_numpy()[self.owner]
        columns = {"exon_number": np.where(is_minus, from_right, from_left) + 1}
        for edge, values in (("start", self.starts), ("end", self.ends)):
            columns[f"chrom_{edge}"] = values
            columns[f"left_{edge}"] = pa.array(np.roll(values, 1), mask=from_left == 0)
            columns[f"right_{edge}"] = pa.array(np.roll(values, -1), mask=from_right == 0)
        return _beside(self.labels.select(_IDENTITY).take(self.owner), columns)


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
    transcripts = _grouped(path, _exon_lines(path, threads))
    transcripts = _without_overlaps(path, transcripts, note)
    transcripts = _on_contigs(path, transcripts, genome, minor_contigs, note)
    transcripts = _stranded(path, transcripts, genome, note)
    if genome:
        spliced = np.flatnonzero(transcripts.continues)
        sample = transcripts.introns(spliced[assembly.spread(len(spliced))])
        assembly.check_introns(path, genome, sample, min_canonical)
        _require_within(path, transcripts.transcript_rows(), genome)
    transcripts = _with_genes(transcripts)
    order = [(name, "ascending") for name in ("chrom", "chrom_start", *_IDENTITY[1:])]
    return transcripts.take(pc.sort_indices(transcripts.transcript_rows(), order).to_numpy())


def _beside(table: pa.Table, columns: dict[str, Any]) -> pa.Table:
    return pa.table(dict(zip(table.column_names, table.columns, strict=True)) | columns)


def _exon_lines(path: Path, threads: int) -> pa.Table:
    """Rows of _LABELS, chrom_start and chrom_end, from the reader that the first record calls for."""
    with open_text(path) as file:
        lines = islice(iter(lambda: file.readline(LONGEST_LINE), ""), 100_000)
        remarks = ("#", "track ", "browser ")
        first = next((line for line in lines if line.strip() and not line.startswith(remarks)), "")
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


def _grouped(path: Path, lines: pa.Table) -> Transcripts:
    ids = pc.if_else(pc.not_equal(lines["transcript_id"], ""), lines["transcript_id"], None)
    ids = pc.coalesce(ids, lines["gene_id"])
    if len(lines) == 0 or ids.null_count:
        found = "exon lines with no transcript_id or Parent" if len(lines) else "no exon lines"
        raise SpliceqlError(
            f"{path} has {found}. Use an annotation of transcripts and their exons."
        )
    lines = lines.set_column(lines.column_names.index("transcript_id"), "transcript_id", ids)
    starts, ends = (
        lines[name].to_numpy().astype(np.int64) for name in ("chrom_start", "chrom_end")
    )
    for row in np.flatnonzero((starts < 0) | (ends <= starts))[:1]:
        raise SpliceqlError(
            f"{path}: an exon of {ids[row]} runs from {starts[row] + 1:,} to {ends[row]:,}, but "
            "must start at 1 or later and not end before it starts. Correct that line."
        )
    keys = pc.binary_join_element_wise(*lines.select(_IDENTITY), "\t", null_handling="replace")
    owner = pc.dictionary_encode(keys.combine_chunks()).indices.to_numpy().astype(np.int64)
    order = np.argsort(owner << 32 | starts, kind="stable")
    firsts = order[np.flatnonzero(np.diff(owner[order], prepend=-1))]
    labels = lines.select(_LABELS).take(firsts).combine_chunks()
    return Transcripts(labels, owner[order], starts[order], ends[order])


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
    return _kept(given.labelled("chrom", chroms), chroms.is_valid())


def _kept(given: Transcripts, mask: Any) -> Transcripts:
    rows = np.flatnonzero(np.asarray(mask))
    return given if len(rows) == len(given.labels) else given.take(rows)


def _stranded(path: Path, given: Transcripts, genome: Genome | None, note: Note) -> Transcripts:
    """A spliced transcript with no strand takes the one on which its introns are GT-AG."""
    known = pc.is_in(given.labels["strand"], pa.array(["+", "-"])).to_numpy()
    if known.all():
        return given
    votes = np.zeros(len(known))
    if genome:
        exons = np.flatnonzero(given.continues & ~known[given.owner[:-1]])
        spans = given.introns(exons).select(["chrom", "chrom_start", "chrom_end"]).columns
        for strand, sign in (("+", 1), ("-", -1)):
            verdicts = assembly.canonical(genome, *spans, pa.repeat(strand, len(exons)))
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
    return _kept(given.labelled("strand", strands), ~is_lost)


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
    strands = pc.binary_join_element_wise(*given.labels.select(["chrom", "strand"]), "")
    places = pc.dictionary_encode(strands.combine_chunks()).indices.to_numpy().astype(np.int64)
    edges = np.concatenate([given.ends[exons] * 2, given.starts[exons + 1] * 2 + 1])
    _, sites = np.unique(places[owners] << 32 | edges, return_inverse=True)
    order = pc.sort_indices(given.labels["transcript_id"]).to_numpy()
    rank, before = np.argsort(order), None
    while not np.array_equal(rank, before):
        before, at_site = rank.copy(), np.full(len(sites), len(rank))
        np.minimum.at(at_site, sites, rank[owners])
        np.minimum.at(rank, owners, at_site[sites])
    return given.labels["transcript_id"].take(order[rank])
