"""The combinations of variants that haplotypes carry."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from spliceql.bases import Indices
from spliceql.etl.bitsets import Block
from spliceql.etl.genotypes import Bits


def combinations(carriers: NDArray[np.bool_]) -> tuple[NDArray[np.bool_], Indices]:
    """From [variant, haplotype]: the distinct [combination, variant], and each haplotype's own."""
    packed = np.ascontiguousarray(np.packbits(carriers, axis=0).T)
    keys = packed.view(f"V{packed.shape[1]}").ravel()
    _, first, which = np.unique(keys, return_index=True, return_inverse=True)
    return carriers[:, first].T, which


def observed(
    carriers: Bits, called: Bits, min_frequency: float
) -> tuple[dict[tuple[int, ...], int], int]:
    """The copies of each combination of these variants, and how many haplotypes are called at all.

    Haplotypes are split by one variant after another. A set under the floor is dropped at once,
    so the work grows with the combinations that are kept, and not with the panel's rare ones.
    """
    everyone = int.from_bytes(np.bitwise_and.reduce(called).tobytes())
    total = everyone.bit_count()
    sets: dict[tuple[int, ...], int] = {(): everyone} if total else {}
    for variant, row in enumerate(carriers):
        have = int.from_bytes(row.tobytes())
        for combination, members in list(sets.items()):
            if both := members & have:
                del sets[combination]
                for name, part in (combination, members ^ both), ((*combination, variant), both):
                    if part and part.bit_count() / total >= min_frequency:
                        sets[name] = part
    return {name: members.bit_count() for name, members in sorted(sets.items())}, total


@dataclass(frozen=True)
class Haplotypes:
    """Combinations of one or more variants, each in reach of one exon."""

    members: list[tuple[int, ...]]
    """Rows of the pairs that they were found among."""
    copies: list[int]
    called: list[int]
    dropped: int
    """Copies of combinations under the floor, summed over exons."""
    seen: int
    """Haplotypes called, summed over exons."""


def exon_haplotypes(pairs: pa.Table, block: Block, min_frequency: float) -> Haplotypes:
    """`pairs` has exon_id, pos, ref and alt, each exon's rows together; `block` has them all."""
    rows = block.rows_of(pairs)
    exon = pc.dictionary_encode(pairs["exon_id"].combine_chunks()).indices.to_numpy()
    copies: list[int] = []
    members, called, dropped, seen = [], [], 0, 0
    for first, end in pairwise([*np.flatnonzero(np.diff(exon, prepend=-1)).tolist(), len(exon)]):
        own = rows[first:end]
        found, total = observed(
            block.carriers[own], block.masks[block.mask_rows[own]], min_frequency
        )
        dropped, seen = dropped + total - sum(found.values()), seen + total
        found.pop((), None)
        members += [tuple(first + variant for variant in combination) for combination in found]
        copies += found.values()
        called += [total] * len(found)
    return Haplotypes(members, copies, called, dropped, seen)
