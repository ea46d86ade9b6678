"""A simulated chromosome of genes whose exons have planted strengths and motifs."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from spliceql.bases import Codes, Indices, encode, offsets_of, ranges, reverse_complement
from spliceql.features import maxent

EXONS = 7
ALTERNATIVE = [2, 4]
"""Which exons of a gene can be skipped; a constitutive one lies on each side of both."""
END_EXON = 300
SHORTEST_INTRON = 300
ENHANCERS = ("GAAGAA", "AAGAAG", "TGAAGA", "GGAGAA", "ACAAGA")
BRANCH_POINT = "TACTGAC"
DONOR, ACCEPTOR = "CAGGTAAGT", "TTTTTCTTTTTCTTTTGCAGGTT"
# The chance that each base departs from the consensus, in a strong site.
DONOR_DRIFT = np.array([0.5, 0.3, 0.1, 0, 0, 0.15, 0.15, 0.08, 0.4])
ACCEPTOR_DRIFT = np.array([0.28] * 16 + [0.8, 0.04, 0, 0, 0.5, 0.8, 0.8])


@dataclass(frozen=True)
class Factor:
    name: str
    motif: str
    downstream: bool
    """Whether it binds after the exon, or before."""
    effect: float
    """On logit inclusion, where the factor is plentiful."""
    tissues: tuple[str, ...]
    """Where it is plentiful."""


FACTORS = (
    Factor("RBFOX1", "TGCATG", True, 5.0, ("brain", "heart", "muscle")),
    Factor("NOVA1", "TCATCAT", True, 5.0, ("brain",)),
    Factor("ESRP1", "AGGGAT", True, 5.0, ("colon",)),
    Factor("QKI", "ACTAAC", False, -5.0, ("heart", "muscle")),
    Factor("PTBP1", "CTCTCTT", False, -5.0, ("adipose", "colon", "liver", "spleen", "testis")),
)
TARGET_SHARE = 0.07


@dataclass(frozen=True)
class Chromosome:
    bases: Codes
    starts: Indices
    ends: Indices
    """[gene, exon], in transcript order."""
    minus: NDArray[np.bool_]
    strength: NDArray[np.float64]
    """[gene, alternative exon]: logit inclusion where no factor acts."""
    targets: NDArray[np.bool_]
    """[gene, alternative exon, factor]: whether its motifs were planted."""


def simulate_chromosome(genes: int, intron: int, random: np.random.Generator) -> Chromosome:
    """Genes are laid out on the forward strand, and then half of them are turned round."""
    lengths = np.empty((genes, 2 * EXONS + 1), np.int64)
    gaps = random.exponential(intron - SHORTEST_INTRON, (genes, EXONS + 1))
    lengths[:, ::2] = SHORTEST_INTRON + gaps
    lengths[:, 1::2] = random.lognormal(np.log(115), 0.3, (genes, EXONS)).clip(45, 400)
    lengths[:, [1, -2]] = END_EXON
    edges = offsets_of(lengths.ravel())
    firsts = edges[:-1].reshape(lengths.shape)
    starts, ends = firsts[:, 1::2], firsts[:, 2::2]
    bases = encode("AAACCGGTTT")[random.integers(10, size=edges[-1], dtype=np.uint8)]
    exonic = ranges(starts.ravel(), (ends - starts).ravel())
    bases[exonic] = encode("AAACCCGGGTT")[random.integers(11, size=len(exonic))]

    weakness = random.uniform(0.3, 1.3, starts.shape)
    weakness[:, ALTERNATIVE] = random.choice([0.7, 3.0], (genes, len(ALTERNATIVE)))
    targets = random.random((genes, len(ALTERNATIVE), len(FACTORS))) < TARGET_SHARE
    enhancers = random.poisson(3 * weakness)
    enhancers[:, ALTERNATIVE] = random.poisson(1.5, (genes, len(ALTERNATIVE)))
    _plant_enhancers(bases, starts.ravel(), ends.ravel(), enhancers.ravel(), random)
    _plant_factors(bases, starts[:, ALTERNATIVE], ends[:, ALTERNATIVE], targets, random)
    _plant(bases, starts[:, 1:].ravel() - 32, encode(BRANCH_POINT))
    _plant_sites(bases, starts[:, 1:] - 20, ACCEPTOR, ACCEPTOR_DRIFT, weakness[:, 1:], random)
    _plant_sites(bases, ends[:, :-1] - 3, DONOR, DONOR_DRIFT, weakness[:, :-1], random)
    sites = maxent.acceptors_at(bases, starts[:, ALTERNATIVE].ravel())
    sites = sites + maxent.donors_at(bases, ends[:, ALTERNATIVE].ravel())
    strength = 0.45 * (sites.reshape(genes, -1) - 12) + 0.5 * (enhancers[:, ALTERNATIVE] - 1.5)

    minus = random.random(genes) < 0.5
    left, right = firsts[:, 0], firsts[:, -1] + lengths[:, -1]
    for a, b in zip(left[minus], right[minus], strict=True):
        bases[a:b] = reverse_complement(bases[a:b])
    mirror, turned = (left + right)[:, None], minus[:, None]
    starts, ends = np.where(turned, mirror - ends, starts), np.where(turned, mirror - starts, ends)
    return Chromosome(bases, starts, ends, minus, strength.clip(-4.5, 4.5), targets)


def _plant(bases: Codes, positions: Indices, words: Codes) -> None:
    bases[positions[:, None] + np.arange(words.shape[-1])] = words


def _plant_sites(
    bases: Codes,
    positions: Indices,
    consensus: str,
    drift: NDArray[np.float64],
    weakness: NDArray[np.float64],
    random: np.random.Generator,
) -> None:
    shape = positions.size, len(consensus)
    departs = random.random(shape) < weakness.reshape(-1, 1) * drift
    words = np.where(departs, random.integers(4, size=shape), encode(consensus))
    _plant(bases, positions.ravel(), words)


def _plant_enhancers(
    bases: Codes, starts: Indices, ends: Indices, counts: Indices, random: np.random.Generator
) -> None:
    positions = random.integers(np.repeat(starts + 4, counts), np.repeat(ends - 10, counts))
    words = encode("".join(ENHANCERS)).reshape(len(ENHANCERS), -1)
    _plant(bases, positions, words[random.integers(len(words), size=len(positions))])


def _plant_factors(
    bases: Codes,
    starts: Indices,
    ends: Indices,
    targets: NDArray[np.bool_],
    random: np.random.Generator,
) -> None:
    for number, factor in enumerate(FACTORS):
        bound = targets[..., number]
        for nearest in (45, 75, 105):
            distance = nearest + random.integers(20, size=bound.sum())
            at = ends[bound] + distance if factor.downstream else starts[bound] - distance - 7
            _plant(bases, at, encode(factor.motif))
