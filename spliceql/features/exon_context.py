"""What the effect model reads besides words: the two sites, their rivals, and RNA hairpins."""

import numpy as np
from numpy.typing import NDArray

from spliceql.bases import A, C, Codes, G, Indices, N, T, encode
from spliceql.features import maxent
from spliceql.features.alleles import Alleles
from spliceql.features.exon_words import EXON_WEIGHTS, REACH, fade
from spliceql.features.maxent import Reals, acceptor_at, donor_at
from spliceql.features.signals import window
from spliceql.jit import kernel

Energies = NDArray[np.int16]

TYPICAL_ACCEPTOR, TYPICAL_DONOR = "ATTCTGACTGTTGTCTACAGGTT", "AAGGTAATG"
"""Sites of middling strength, which lend their bases to a site that lacks some."""
RIVAL_WEIGHTS = fade(REACH - maxent.ACCEPTOR_INTRON, 80)
"""By distance from the exon's own site."""

# A hairpin is an unbroken stem, scored in tenths of a kcal/mol. Stems with wobble pairs or
# mismatches told less about inclusion than perfect ones, so both cost more than in real folding.
HAIRPIN_FLANK = 20
SHORTEST_SPAN, LONGEST_SPAN = 4, 36
STRONG_PAIR, WEAK_PAIR, WOBBLE, MISMATCH = 28, 13, -10, -45
LOOP = np.rint(80 + 13 * np.log(np.arange(1, LONGEST_SPAN + 1) / SHORTEST_SPAN)).astype(np.int16)
"""The cost of closing a loop with two bases that lie 1, 2, ... apart."""


def site_bits(alleles: Alleles) -> tuple[Reals, Reals]:
    """The MaxEnt scores of the acceptors and the donors."""
    found = []
    for score, sites, before, typical in (
        (maxent.acceptors_at, alleles.exon_start, maxent.ACCEPTOR_INTRON, TYPICAL_ACCEPTOR),
        (maxent.donors_at, alleles.exon_end, maxent.DONOR_EXON, TYPICAL_DONOR),
    ):
        bases = window(alleles, sites - before, len(typical))
        bases = np.where(bases == N, encode(typical), bases)
        found.append(score(bases.ravel(), np.arange(len(alleles)) * len(typical) + before))
    return found[0], found[1]


def rival_odds(alleles: Alleles) -> Reals:
    """Sums of weight * 2 ** MaxEnt over the other sites near each of the exon's own.

    The four rows are acceptors in the intron and in the exon, then donors in the same order.
    """
    odds, sequences = np.zeros((4, len(alleles))), alleles.sequences
    sites = alleles.exon_start, alleles.exon_end
    _rivals(maxent.tables(), sequences.codes, sequences.offsets, *sites, RIVAL_WEIGHTS, odds)
    return odds


@kernel
def _rivals(
    bits: Reals,
    codes: Codes,
    offsets: Indices,
    exon_start: Indices,
    exon_end: Indices,
    weights: Reals,
    odds: Reals,
) -> None:
    for row in range(len(exon_start)):
        bases, start, end = codes[offsets[row] : offsets[row + 1]], exon_start[row], exon_end[row]
        for at in range(max(start - len(weights) + 1, 2), min(start + len(weights), end)):
            if (bases[at - 2] == A) & (bases[at - 1] == G) & (at != start):
                score = acceptor_at(bits, bases, at)
                if score > 0:
                    odds[int(at > start), row] += weights[abs(at - start)] * 2**score
        for at in range(
            max(end - len(weights), start) + 1, min(end + len(weights), len(bases) - 1)
        ):
            if (bases[at] == G) & (bases[at + 1] == T) & (at != end):
                score = donor_at(bits, bases, at)
                if score > 0:
                    odds[2 + int(at < end), row] += weights[abs(at - end)] * 2**score


def hairpins(alleles: Alleles) -> Reals:
    """The weighted sum, over bases in and beside the exon, of the best hairpin ending at each."""
    sums, sequences = np.zeros(len(alleles)), alleles.sequences
    work = np.empty((4, sequences.lengths.max(initial=0)), np.int16)
    sites = alleles.exon_start, alleles.exon_end
    _hairpins(sequences.codes, sequences.offsets, *sites, LOOP, EXON_WEIGHTS, work, sums)
    return sums / 100


@kernel
def _hairpins(
    codes: Codes,
    offsets: Indices,
    exon_start: Indices,
    exon_end: Indices,
    loop: Energies,
    weights: Reals,
    work: Energies,
    sums: Reals,
) -> None:
    """Stems grow outwards, all those of one span at a time, so that the inner loop is vectorised.

    work[span % 2] holds the stems by their centres, work[2] the best by last base, and work[3] each
    base as one bit.
    """
    for row in range(len(sums)):
        low = max(exon_start[row] - HAIRPIN_FLANK, 0)
        bases = codes[offsets[row] : offsets[row + 1]][low : exon_end[row] + HAIRPIN_FLANK]
        ones = work[3, : len(bases)]
        for at in range(len(bases)):
            work[0, at], work[1, at], work[2, at], ones[at] = -1000, -1000, 0, 1 << bases[at]
        for span in range(SHORTEST_SPAN, min(LONGEST_SPAN + 1, len(bases))):
            lasts, stems, best = ones[span:], work[span % 2, span // 2 :], work[2, span:]
            opening = np.int16(-loop[span - 1])
            for i in range(len(lasts)):
                pair = np.int16(ones[i] | lasts[i])
                energy = STRONG_PAIR if pair == 1 << C | 1 << G else MISMATCH
                energy = WEAK_PAIR if pair == 1 << A | 1 << T else energy
                energy = WOBBLE if pair == 1 << G | 1 << T else energy
                stems[i] = stem = np.int16(max(stems[i], opening) + energy)
                best[i] = max(best[i], stem)
        for at in range(len(bases)):
            for distance in (abs(low + at - exon_start[row]), abs(low + at - exon_end[row])):
                if distance < len(weights):
                    sums[row] += work[2, at] * weights[distance]
