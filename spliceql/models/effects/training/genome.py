"""What a study teaches: its internal exons, decoys from their introns, and measured levels."""

import tempfile
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from spliceql.bases import A, Codes, G, Indices, Sequences, T, offsets_of, reverse_complement
from spliceql.etl.annotation import read_annotation
from spliceql.etl.genome import Genome, unpack_genome
from spliceql.features import maxent
from spliceql.features.alleles import Alleles
from spliceql.features.exon_words import REACH
from spliceql.models.effects.outcome import Reals

LONGEST = 300
SEARCHED = 2500
"""Decoys come from this many bases on each side of an exon, so they share its GC content."""
DECOYS = 3
"""For each exon, at most."""


@dataclass(frozen=True)
class Study:
    exons: Alleles
    """Real ones, then decoys."""
    is_real: np.ndarray
    measured: Alleles
    levels: Reals
    """Of the measured exons: the mean over tissues."""
    chroms: np.ndarray

    @classmethod
    def read(cls, folder: Path, left_out: Collection[str], random: np.random.Generator) -> Self:
        """No exon or decoy comes from the genes `left_out`."""
        with tempfile.TemporaryDirectory() as scratch:
            unpacked = Path(scratch, "genome.fa")
            genome = Genome(unpacked, unpack_genome(folder / "genome.fa.gz", unpacked))
            real, decoys = _exons_and_decoys(genome, folder / "genes.gtf.gz", left_out, random)
            psi = pd.read_csv(folder / "psi_53_tissues.tsv.gz", sep="\t")
            spans = psi["start"] - 1 - REACH, psi["end"] + REACH
            measured = _flanked(genome.windows(list(psi["chrom"]), *spans, list(psi["strand"])))
        lengths = [len(bases) for bases in real + decoys]
        exons = _flanked(Sequences(np.concatenate(real + decoys), offsets_of(lengths)))
        levels = psi.drop(columns=["chrom", "start", "end", "strand"]).mean(axis=1).to_numpy()
        is_real = np.arange(len(exons)) < len(real)
        return cls(exons, is_real, measured, levels, psi["chrom"].to_numpy())


def _flanked(sequences: Sequences) -> Alleles:
    return Alleles(sequences, np.full(len(sequences), REACH), sequences.lengths - REACH)


def _exons_and_decoys(
    genome: Genome, annotation: Path, left_out: Collection[str], random: np.random.Generator
) -> tuple[list[Codes], list[Codes]]:
    transcripts = read_annotation(
        annotation, genome, lambda _: None, minor_contigs=False, min_canonical=0.5, threads=1
    )
    exons = transcripts.transcript_rows().take(transcripts.owner).to_pandas()
    exons = exons.assign(start=transcripts.starts, end=transcripts.ends)
    real, decoys = [], []
    for chrom, on_chrom in exons.groupby("chrom"):
        is_free = np.ones(genome.lengths[chrom], bool)
        for start, end in zip(on_chrom["start"], on_chrom["end"], strict=True):
            is_free[max(start - REACH, 0) : end + REACH] = False
        chosen = on_chrom.query("chrom_start < start and end < chrom_end")
        chosen = chosen[
            ~chosen["gene_name"].isin(left_out) & (chosen.eval("end - start") <= LONGEST)
        ]
        for exon in chosen.drop_duplicates(["start", "end", "strand"]).itertuples():
            low = max(exon.chrom_start, exon.start - SEARCHED)
            high = min(exon.chrom_end, exon.end + SEARCHED)
            own = genome.fetch(chrom, exon.start - REACH, exon.end + REACH)
            around, free = genome.fetch(chrom, low, high), is_free[low:high]
            if exon.strand == "-":
                own, around, free = reverse_complement(own), reverse_complement(around), free[::-1]
            real.append(own)
            decoys += _decoys(around, np.flatnonzero(free[REACH:-REACH]) + REACH, random)
    return real, decoys


def _decoys(bases: Codes, free: Indices, random: np.random.Generator) -> list[Codes]:
    """An AG and a GT that no transcript uses. Good sites are likelier picks, as they teach more."""
    pairs = bases[:-1] * 5 + bases[1:]
    starts, ends = free[pairs[free - 2] == A * 5 + G], free[pairs[free] == G * 5 + T]
    starts = starts[
        random.random(len(starts)) < np.exp(0.35 * (maxent.acceptors_at(bases, starts) - 7))
    ]
    ends = ends[random.random(len(ends)) < np.exp(0.45 * (maxent.donors_at(bases, ends) - 7))]
    lengths = ends - starts[:, None]
    picked = random.permutation(np.argwhere((lengths > 0) & (lengths <= LONGEST)))[:DECOYS]
    return [bases[starts[i] - REACH : ends[j] + REACH] for i, j in picked]
