"""From variants placed beside exons to the alleles that they make."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from spliceql.bases import COMPLEMENT, Indices, Sequences, offsets_of, ranges
from spliceql.etl.genome import Genome
from spliceql.features.alleles import Alleles, Edits, apply_edits
from spliceql.features.placement import is_minus, sequences_of


@dataclass(frozen=True)
class Changes:
    """Alternate allele i is the exon in row `source[i]` of `exons`, with its edits."""

    exons: pa.Table
    source: Indices
    edits: Edits
    """In the genome's coordinates, on its forward strand."""

    @classmethod
    def of(cls, pairs: pa.Table, allele: Indices) -> Self:
        """Apply each of `Located.pairs` to its allele, from 0. An allele's pairs share an exon."""
        exon = pc.dictionary_encode(pairs["exon_id"].combine_chunks()).indices.to_numpy()
        source = np.empty(allele.max() + 1, np.int64)
        source[allele] = exon
        pos, start, end = (pairs[name].to_numpy() for name in ("pos", "start", "end"))
        # A lone indel goes to its leftmost spelling. In company it could pass another variant.
        slide = pairs["slide"].to_numpy() * (np.bincount(allele)[allele] == 1)
        alt = sequences_of(pairs["alt"])
        lengths = alt.lengths - pc.binary_length(pairs["ref"]).to_numpy() + end - start
        rotated = ranges(-slide, lengths) % np.repeat(lengths, lengths)
        places = np.repeat(alt.offsets[:-1] + start - pos + 1, lengths) + rotated
        inserted = Sequences(alt.codes[places], offsets_of(lengths))
        exons = pairs.take(np.unique(exon, return_index=True)[1])
        return cls(exons, source, Edits(allele, start - slide, end - start, inserted))

    def alleles(self, genome: Genome, flank: int) -> tuple[Alleles, Alleles]:
        """References and alternates, with at least `flank` bases of intron whatever is deleted."""
        edits, exon = self.edits, self.source[self.edits.allele]
        start, end = edits.offset, edits.offset + edits.ref_length
        left, right = self.exons["chrom_start"].to_numpy(), self.exons["chrom_end"].to_numpy()
        removed = np.bincount(edits.allele, edits.ref_length).astype(np.int64)[edits.allele]
        flanks = np.zeros(len(self.exons), np.int64)
        needs = np.max([flank + removed, left[exon] - start, end - right[exon]], axis=0)
        np.maximum.at(flanks, exon, needs)
        left, right = left - flanks, right + flanks
        windows = genome.windows(self.exons["chrom"], left, right, self.exons["strand"])
        reference = Alleles(windows, flanks, right - left - flanks)

        minus, alt = is_minus(self.exons)[exon], edits.alt
        mirrored = np.repeat(alt.offsets[:-1] + alt.offsets[1:] - 1, alt.lengths)
        reverse = COMPLEMENT[alt.codes[mirrored - np.arange(len(alt.codes))]]
        codes = np.where(np.repeat(minus, alt.lengths), reverse, alt.codes)
        offset = np.where(minus, right[exon] - end, start - left[exon])
        stranded = Edits(edits.allele, offset, edits.ref_length, Sequences(codes, alt.offsets))
        return reference, apply_edits(reference, self.source, stranded)
