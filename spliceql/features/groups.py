"""Puts motifs in groups: known ones by their factor, predicted ones by similarity."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from spliceql.bases import IUPAC, Indices
from spliceql.errors import SpliceqlError
from spliceql.etl.motifs import Motif

MOST_MOTIFS = 20_000
MOST_GROUPS = 400


def distances(words: Sequence[str]) -> np.ndarray:
    """For each pair, the shifts plus mismatches of their best alignment without gaps."""
    lengths = np.array([len(word) for word in words], np.float32)
    longest = int(lengths.max())
    # Unit vectors, so that a letter matches itself in full, and another by the bases they share.
    letters = np.zeros((len(words), longest, 4), np.float32)
    for row, word in zip(letters, words, strict=True):
        row[: len(word)] = [[(b in IUPAC[x]) / len(IUPAC[x]) ** 0.5 for b in "ACGT"] for x in word]
    matches = np.zeros((len(words), len(words)), np.float32)
    for shift in range(longest):
        left, right = letters[:, shift:], letters[:, : longest - shift]
        shifted = left.reshape(len(words), -1) @ right.reshape(len(words), -1).T
        np.maximum(matches, shifted, out=matches)
    return (np.maximum.outer(lengths, lengths) - np.maximum(matches, matches.T)).round(3)


def clusters(words: Sequence[str], most: int) -> Indices:
    """Each word's cluster, numbered from 1 with the largest first.

    Ward's linkage gives groups of like size; average linkage gives one large group and strays.
    """
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import squareform

    if len(words) < 2:
        return np.ones(len(words), np.int64)
    tree = linkage(np.sqrt(squareform(distances(words), checks=False)), "ward")
    found = fcluster(tree, most, "maxclust").tolist()
    numbers = {label: n for n, (label, _) in enumerate(Counter(found).most_common(), 1)}
    return np.array([numbers[label] for label in found])


def grouped(name: str, motifs: Sequence[Motif], most: int) -> list[Motif]:
    """One set of motifs, in which those with no group have become NAME_1, NAME_2 and so on."""
    loose = sorted({motif.word for motif in motifs if motif.group is None})
    cluster = dict(zip(loose, clusters(loose, most), strict=True))
    named = [
        motif if motif.group else replace(motif, group=f"{name}_{cluster[motif.word]}")
        for motif in motifs
    ]
    return sorted(named, key=lambda motif: (motif.group, motif.word))


def motif_rows(motifs: Iterable[Motif]) -> pa.Table:
    """Rows of `motifs`. Names that differ only in case are one group, as they are one column."""
    groups: dict[str, dict[str, Motif]] = {}
    for motif in motifs:
        groups.setdefault(str(motif.group).upper(), {}).setdefault(motif.word, motif)
    rows = []
    for group_id, members in enumerate(groups.values()):
        # What a motif says of its group holds for all of it.
        first = next(iter(members.values()))
        factor = next((motif.factor for motif in members.values() if motif.factor), None)
        kind = "known" if factor else "predicted"
        rows += [
            (word, first.group, group_id, kind, factor, motif.role or first.role, motif.source)
            for word, motif in members.items()
        ]
    if len(rows) > MOST_MOTIFS or len(groups) > MOST_GROUPS:
        raise SpliceqlError(
            f"There are {len(rows):,} motifs in {len(groups):,} groups, but the limits are "
            f"{MOST_MOTIFS:,} and {MOST_GROUPS}. Give fewer in inputs.motifs."
        )
    names = ("word", "motif_group", "group_id", "kind", "factor", "role", "source")
    columns = {name: [row[i] for row in rows] for i, name in enumerate(names)}
    return pa.table({"motif_id": np.arange(len(rows)), **columns})
