"""Motif hits in the regions of alleles, as rows of `region_hits`."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from spliceql.bases import Indices
from spliceql.etl.track import Values
from spliceql.features.layout import Layout
from spliceql.features.scan import Hits, Scanner


class RegionScanner:
    def __init__(self, motifs: pa.Table) -> None:
        """`motifs` are rows of that relation, in the order of motif_id."""
        self._scanner = Scanner(motifs["word"].to_pylist())
        self._is_known = np.array([kind == "known" for kind in motifs["kind"].to_pylist()], bool)

    def scan(self, layout: Layout, wanted: NDArray[np.bool_], exon_weights: Values) -> pa.Table:
        """A row for each allele and region that is `wanted`. An allele's id is its index."""
        allele, region = np.nonzero(wanted)
        starts, ends = (bounds[wanted] for bounds in layout.scanned())
        hits = self._scanner.scan(layout.alleles.sequences.codes, starts, ends, layout.weights)
        origins = np.repeat(layout.bounds[allele, region], np.diff(hits.offsets))
        lists: dict[str, np.ndarray] = {
            "motif_ids": hits.word,
            "offsets": (hits.start - origins).astype(np.int32),
            "weights": hits.weight,
            "are_scored": self._are_scored(hits),
        }
        return pa.table(
            {
                "allele_id": allele.astype(np.int32),
                "region_number": region.astype(np.int8),
                "scanned_bases": ends - starts,
                "exon_conservation": exon_weights[allele],
                **{name: as_lists(hits.offsets, values) for name, values in lists.items()},
            }
        )

    def _are_scored(self, hits: Hits) -> NDArray[np.bool_]:
        """The overlap rule: a predicted hit that shares a base with a known one does not count."""
        is_known, ends = self._is_known[hits.word], hits.start + self._scanner.lengths[hits.word]
        # Hits are sorted by their ends. Of the known ones that end after a hit starts, does any
        # start before it ends?
        known_starts = np.append(hits.start[is_known], np.iinfo(np.int64).max)
        earliest = np.minimum.accumulate(known_starts[::-1])[::-1]
        return is_known | (earliest[np.searchsorted(ends[is_known], hits.start, "right")] >= ends)


def as_lists(offsets: Indices, values: np.ndarray) -> pa.ListArray:
    """A list for each run of the values, with NULL for NaN."""
    return pa.ListArray.from_arrays(offsets.astype(np.int32), pa.array(values, from_pandas=True))
