"""Motif frequency and conservation by position around exons, summed over classes of them.

Each exon gives one row of figures. A sparse matrix of classes by exons then adds the rows up, so
the cost is one pass over the exons however many tissues there are.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy import sparse

from spliceql.bases import Indices, offsets_of
from spliceql.etl.track import Track
from spliceql.features.layout import EXON, UP, Regions, without_site_windows

SITES = ("acceptor", "donor")
MARGIN = 3
"""No 7-mer has its middle this near the end of a scanned stretch, so it would read as a dip."""


@dataclass(frozen=True)
class Axis:
    """The positions beside the acceptor, then those beside the donor; 0 is just after the cut."""

    exon: int
    intron: int

    @cached_property
    def position(self) -> Indices:
        return np.r_[-self.intron : self.exon, -self.exon : self.intron]

    @cached_property
    def site(self) -> Indices:
        return np.repeat([0, 1], self.exon + self.intron)

    def places(self, edges: Indices, margin: int = 0) -> tuple[Indices, NDArray[np.bool_]]:
        """By exon and position: where it is among the exon's regions, and whether it counts."""
        starts, ends = without_site_windows(edges)
        region = UP + self.site + (self.position >= 0)
        places = edges[:, EXON + self.site] + self.position
        return places, (starts[:, region] + margin <= places) & (places < ends[:, region] - margin)

    def bins(self, width: int) -> tuple[Indices, Indices]:
        """Each position's bin, and each bin's first position. No bin crosses a cut."""
        is_first = (np.diff(self.site, prepend=-1) > 0) | (self.position % width == 0)
        return np.cumsum(is_first) - 1, np.flatnonzero(is_first)


def membership(members: pa.Table, classes: int, exons: int) -> sparse.csc_array:
    """Classes by exons, from rows of `class_id` and `allele_id`."""
    at = np.asarray(members["class_id"]), np.asarray(members["allele_id"])
    return sparse.csc_array((np.ones(len(members), np.int8), at), (classes, exons))


def motif_profiles(
    batches: Iterable[tuple[sparse.csc_array, Regions, pa.Table]],
    motifs: pa.Table,
    axis: Axis,
    width: int,
) -> dict[str, np.ndarray]:
    """Each batch has its exons' classes, regions and rows of `region_hits`, five to an exon."""
    group_of = np.asarray(motifs["group_id"], np.int64)
    middle = np.asarray(pc.utf8_length(motifs["word"])) // 2
    (bin_of, heads), groups = axis.bins(width), int(group_of.max()) + 1
    hits, bases = np.zeros((1, groups * len(heads)), np.int64), np.zeros((1, len(heads)), np.int64)
    for members, regions, rows in batches:
        edges = regions.edges
        _, counted = axis.places(edges, MARGIN)
        exon, region = np.divmod(np.asarray(pc.list_parent_indices(rows["motif_ids"])), 5)
        motif = np.asarray(pc.list_flatten(rows["motif_ids"]))
        place = edges[exon, region] + np.asarray(pc.list_flatten(rows["offsets"])) + middle[motif]
        exons, cells = [], []
        for site in range(len(SITES)):
            own = np.flatnonzero(axis.site == site)
            index = place - edges[exon, EXON + site] - axis.position[own[0]]
            beside = (region == UP + site) | (region == EXON + site)
            kept = beside & (index >= 0) & (index < len(own))
            kept[kept] = counted[exon[kept], own[index[kept]]]
            exons.append(exon[kept])
            cells.append(group_of[motif[kept]] * len(heads) + bin_of[own[index[kept]]])
        at = np.concatenate(exons), np.concatenate(cells)
        counts = sparse.csr_array((np.ones(len(at[0]), np.int32), at), (len(edges), hits.shape[1]))
        hits = hits + (members.tocsr() @ counts).toarray()
        bases = bases + members @ np.add.reduceat(counted, heads, 1, np.int32)
    class_id, group, cell = np.nonzero(np.repeat(bases[:, None] > 0, groups, axis=1))
    found, room = hits[class_id, group * len(heads) + cell], bases[class_id, cell]
    return {
        "class_id": class_id,
        "group_id": group,
        **_where(axis, heads[cell]),
        "hits": found,
        "bases": room,
        "frequency": found / room,
    }


def conservation_profiles(
    batches: Iterable[tuple[sparse.csc_array, Regions]], track: Track, axis: Axis
) -> dict[str, np.ndarray]:
    """Each batch has its exons' classes and regions."""
    totals = np.zeros((3, 1, len(axis.position)))
    for members, regions in batches:
        places, counts = axis.places(regions.edges)
        places += offsets_of(regions.edges[:, -1])[:-1, None]
        values = regions.values(track).take(places, mode="clip")
        counts &= ~np.isnan(values)
        values = np.where(counts, values, 0).astype(float)
        powers = counts.astype(np.float32), values, values * values
        totals = totals + np.stack([members @ power for power in powers])
    class_id, index = np.nonzero(totals[0])
    exons, total, squares = totals[:, class_id, index]
    spread = np.maximum(squares - total * total / exons, 0)
    error = np.sqrt(spread / np.maximum(exons * (exons - 1), 1))
    return {
        "class_id": class_id,
        **_where(axis, index),
        "exons": exons.astype(np.int64),
        "conservation": total / exons,
        "standard_error": pa.array(error, mask=exons == 1),
    }


def _where(axis: Axis, index: Indices) -> dict[str, np.ndarray]:
    return {"site": pa.array(SITES).take(axis.site[index]), "position": axis.position[index]}
