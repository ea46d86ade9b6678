"""What the spliceosome sees besides the two sites: branch point, tract, rivals and composition."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from spliceql.bases import A, C, Codes, G, Indices, N, Sequences, T, encode, offsets_of, ranges
from spliceql.features import maxent
from spliceql.features.alleles import Alleles

FLANK = 100
"""The intron bases read on each side. Where a flank is shorter, the rest reads as N."""
TRACT = slice(-25, -3)
BRANCH_NEAREST, BRANCH_FURTHEST = 16, 50
AG_IGNORED = 12
"""An AG this near the exon does not end the exclusion zone (Gooding 2006)."""
BRANCH_CONSENSUS = {-3: "CT", -2: "T", 0: "A", 1: "CT"}
"""yUnAy (Gao 2008), by offset from the branch A."""

Columns = dict[str, NDArray[Any]]


def signals(alleles: Alleles) -> Columns:
    """One value per allele for each column of `exon_signals` that needs no other exon."""
    up = window(alleles, alleles.exon_start - FLANK, FLANK)
    down = window(alleles, alleles.exon_end, FLANK)
    return {
        **_branch_point(up),
        **_tract(up),
        **_rivals(alleles),
        **_exon_composition(alleles),
        "up_gc": _is(up, C, G).mean(axis=1),
        "down_gc": _is(down, C, G).mean(axis=1),
        "up_t": _is(up, T).mean(axis=1),
        "down_t": _is(down, T).mean(axis=1),
    }


def window(alleles: Alleles, starts: Indices, width: int) -> Codes:
    """A row of bases from each allele, with N beyond its ends."""
    within = starts[:, None] + np.arange(width)
    inside = (within >= 0) & (within < alleles.sequences.lengths[:, None])
    bases = np.full(within.shape, N, np.uint8)
    bases[inside] = alleles.sequences.codes[(alleles.sequences.offsets[:-1, None] + within)[inside]]
    return bases


def exons_of(alleles: Alleles) -> Sequences:
    lengths = alleles.exon_end - alleles.exon_start
    starts = alleles.sequences.offsets[:-1] + alleles.exon_start
    return Sequences(alleles.sequences.codes[ranges(starts, lengths)], offsets_of(lengths))


def _is(bases: Codes, one: int, other: int | None = None) -> NDArray[np.bool_]:
    return bases == one if other is None else (bases == one) | (bases == other)


def _branch_point(up: Codes) -> Columns:
    """In bits, if the A is all but required and the rest of the consensus holds 4 times in 5."""
    distances = np.arange(BRANCH_NEAREST, BRANCH_FURTHEST + 1)
    scores = np.zeros((len(up), len(distances)))
    for offset, letters in BRANCH_CONSENSUS.items():
        kept = 0.8 if offset else 0.97
        shares = np.full(N + 1, (1 - kept) / (4 - len(letters)))
        shares[encode(letters)] = kept / len(letters)
        scores += np.log2(4 * shares)[up[:, FLANK - distances + offset]]
    scores = scores.round(6)
    return {"branch_score": scores.max(axis=1), "branch_distance": distances[scores.argmax(axis=1)]}


def _tract(up: Codes) -> Columns:
    pyrimidines = _is(up[:, TRACT], C, T)
    so_far = pyrimidines.cumsum(axis=1)
    runs = so_far - np.maximum.accumulate(np.where(pyrimidines, 0, so_far), axis=1)
    # By distance of the A from the exon, from 3 on: the acceptor's own AG is at 2.
    ags = ((up[:, :-2] == A) & (up[:, 1:-1] == G))[:, ::-1]
    near, far = ags[:, : AG_IGNORED - 2], ags[:, AG_IGNORED - 2 :]
    return {
        "tract_pyrimidines": pyrimidines.mean(axis=1),
        "tract_t": _is(up[:, TRACT], T).mean(axis=1),
        "tract_run": runs.max(axis=1),
        "tract_ags": near.sum(axis=1),
        "ag_exclusion_zone": np.where(far.any(axis=1), far.argmax(axis=1) + AG_IGNORED + 1, FLANK),
    }


def _rivals(alleles: Alleles) -> Columns:
    """The best other AG or GT within FLANK of each site, and its lead over that site."""
    found: Columns = {}
    for name, sites, score, (first, second), lag in (
        ("acceptor", alleles.exon_start, maxent.acceptors_at, (A, G), 2),
        ("donor", alleles.exon_end, maxent.donors_at, (G, T), 0),
    ):
        bases = window(alleles, sites - FLANK, 2 * FLANK)
        bases[:, 0] = N  # so that no site's window reads across two rows
        rows, columns = np.nonzero((bases[:, :-1] == first) & (bases[:, 1:] == second))
        others = columns + lag != FLANK
        rows, boundaries = rows[others], (rows * 2 * FLANK + columns + lag)[others]
        best = np.zeros(len(alleles))
        np.fmax.at(best, rows, score(bases.ravel(), boundaries))
        own = score(bases.ravel(), np.arange(len(alleles)) * 2 * FLANK + FLANK)
        found |= {f"rival_{name}": best, f"rival_{name}_lead": best - own}
    return found


def _exon_composition(alleles: Alleles) -> Columns:
    exons = exons_of(alleles)
    bases, lengths = exons.codes, exons.lengths
    owners = np.repeat(np.arange(len(alleles)), lengths)
    sizes = np.maximum(lengths, 1)
    counts = np.bincount(owners * 5 + bases, minlength=5 * len(alleles)).reshape(-1, 5)
    cpg = (bases[:-1] == C) & (bases[1:] == G) & (owners[:-1] == owners[1:])
    return {
        "exon_gc": (counts[:, C] + counts[:, G]) / sizes,
        "exon_purines": (counts[:, A] + counts[:, G]) / sizes,
        "exon_t": counts[:, T] / sizes,
        "exon_cpg": np.bincount(owners[:-1][cpg], minlength=len(alleles)) / sizes,
    }
