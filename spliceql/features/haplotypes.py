"""The combinations of variants that haplotypes carry."""

import numpy as np
from numpy.typing import NDArray

from spliceql.bases import Indices


def combinations(carriers: NDArray[np.bool_]) -> tuple[NDArray[np.bool_], Indices]:
    """From [variant, haplotype]: the distinct [combination, variant], and each haplotype's own."""
    packed = np.ascontiguousarray(np.packbits(carriers, axis=0).T)
    keys = packed.view(f"V{packed.shape[1]}").ravel()
    _, first, which = np.unique(keys, return_index=True, return_inverse=True)
    return carriers[:, first].T, which
