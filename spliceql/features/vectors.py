"""The features of a batch of alleles, as matrices with nothing repeated by tissue."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from spliceql.bases import Indices
from spliceql.features.layout import DOWN, EXON, REGIONS, Layout
from spliceql.features.maxent import Reals, acceptor_scores, donor_scores

Sums = NDArray[np.float32]

SEQUENCE_MEASURES = {
    "acceptor_score": "MaxEnt bits of the 3' splice site",
    "donor_score": "MaxEnt bits of the 5' splice site",
    "exon_length": "bases in the exon",
    "up_intron_length": "bases in the intron before the exon; NULL with no neighbour",
    "down_intron_length": "bases in the intron after the exon; NULL with no neighbour",
}
CONSERVATION_MEASURES = {
    f"{region}_conservation": f"the track's mean in the region {region}; NULL if it has no value"
    for region in REGIONS
}


@dataclass(frozen=True)
class Names:
    measures: list[str]
    groups: list[str]

    @property
    def scores(self) -> list[str]:
        # With one underscore, a group X_up in `up` would take the name of X in `up_up`.
        return [f"{group}__{region}" for region in REGIONS for group in self.groups]


@dataclass(frozen=True)
class Features:
    """A row for each allele. The sums have a column for each region and, within it, group."""

    measures: Reals
    """NaN where there is no value."""
    signed: Sums
    unsigned: Sums

    def __len__(self) -> int:
        return len(self.measures)


def place_sums(sums: pa.Table, signed: Sums, unsigned: Sums) -> None:
    """Write rows of `motif_sums` into the matrices, in which an allele's id is its row."""
    allele, region, group = (
        np.asarray(sums[name], np.int64) for name in ("allele_id", "region_number", "group_id")
    )
    column = region * (signed.shape[1] // len(REGIONS)) + group
    signed[allele, column], unsigned[allele, column] = sums["signed"], sums["unsigned"]


def edited_measures(measures: Reals, lengths: Indices, alternate: Layout) -> Reals:
    """From each allele's reference measures and region lengths. Conservation stays as it is."""
    alleles, growth = alternate.alleles, alternate.lengths - lengths
    edited = measures.copy()
    acceptor, donor, exon, up_intron, down_intron = edited.T[: len(SEQUENCE_MEASURES)]
    acceptor[:] = acceptor_scores(alleles.sequences, alleles.exon_start)
    donor[:] = donor_scores(alleles.sequences, alleles.exon_end)
    exon += growth[:, EXON]
    up_intron += growth[:, :EXON].sum(axis=1)
    down_intron += growth[:, DOWN:].sum(axis=1)
    return edited
