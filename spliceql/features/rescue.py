"""The RESCUE procedure (Fairbrother 2002): enhancers and silencers from a genome's own exons.

An exon with a weak splice site leans on enhancers. So they are the hexamers that are commoner
both in exons than in introns, and in exons with weak sites than in those with strong ones.
"""

from collections.abc import Iterable
from itertools import product

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from spliceql.bases import Indices
from spliceql.features.layout import DOWN, EXON, UP, Layout
from spliceql.features.maxent import Reals
from spliceql.features.scan import Scanner

HEXAMERS = ["".join(letters) for letters in product("ACGT", repeat=6)]


def weak_and_strong(scores: Reals, share: float) -> NDArray[np.bool_]:
    """Two columns: the sites in the lowest share, and in the highest. Ties go together."""
    if np.isnan(scores).all():
        return np.zeros((len(scores), 2), bool)
    low, high = np.nanquantile(scores, [share, 1 - share])
    return np.column_stack([scores <= low, scores >= high])


def enrichment(batches: Iterable[Layout], classes: NDArray[np.bool_]) -> pa.Table:
    """Rows of `hexamer_enrichment`.

    `classes` has a row for each exon: whether its acceptor is weak, or strong, and its donor.
    """
    scanner, counts = Scanner(HEXAMERS), np.zeros((6, len(HEXAMERS)), np.int64)
    for layout in batches:
        own, classes = np.split(classes, [len(layout.edges)])
        codes, (starts, ends) = layout.alleles.sequences.codes, layout.scanned()
        for side in (UP, DOWN):
            words = scanner.scan(codes, starts[:, side], ends[:, side]).word
            counts[1] += np.bincount(words, minlength=len(HEXAMERS))
        hits = scanner.scan(codes, starts[:, EXON], ends[:, EXON])
        counts[0] += np.bincount(hits.word, minlength=len(HEXAMERS))
        for row, members in enumerate(own.T, 2):
            words = hits.word[np.repeat(members, np.diff(hits.offsets))]
            counts[row] += np.bincount(words, minlength=len(HEXAMERS))
    return pa.table(
        {
            "hexamer": HEXAMERS,
            "exon_hits": counts[0],
            "intron_hits": counts[1],
            "exon_z": z_scores(counts[0], counts[1]),
            "acceptor_z": z_scores(counts[2], counts[3]),
            "donor_z": z_scores(counts[4], counts[5]),
        }
    )


def z_scores(first: Indices, second: Indices) -> Reals:
    """Each word's frequency in one set minus that in another, in standard errors; else 0."""
    sizes = first.sum(), second.sum()
    if min(sizes) == 0:
        return np.zeros(len(first))
    pooled = (first + second) / sum(sizes)
    error = np.sqrt(pooled * (1 - pooled) * (1 / sizes[0] + 1 / sizes[1]))
    difference = first / sizes[0] - second / sizes[1]
    return np.divide(difference, error, out=np.zeros(len(first)), where=error > 0)


def predicted(enriched: pa.Table, least_z: float, most: int) -> dict[str, list[str]]:
    """The enhancers and the silencers, the surest first. Either site may be the weak one."""
    words = enriched["hexamer"].to_pylist()
    exon, acceptor, donor = (np.asarray(enriched[n]) for n in ("exon_z", "acceptor_z", "donor_z"))
    found = {}
    for role, sign in (("enhancer", 1), ("silencer", -1)):
        z = np.minimum(sign * exon, np.maximum(sign * acceptor, sign * donor))
        found[role] = [words[i] for i in np.argsort(-z, kind="stable")[:most] if z[i] > least_z]
    return found
