"""Linkage between lead variants and their neighbours, by counting bits."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numba import int64
from numba.extending import intrinsic
from numpy.typing import NDArray

from spliceql.bases import Indices
from spliceql.etl.bitsets import Block, Panel, Shelf
from spliceql.etl.genotypes import Bits
from spliceql.jit import kernel

STRETCH = 4_000_000
LEADS_AT_ONCE = 32
"""Bounds the pairs that one call of the kernel can return."""
POS, MASK_ROW, IS_PHASED, ALT_COUNT, CALLED_COUNT = range(5)


def proxies(
    panel: Panel, leads: pa.Table, window: int, min_r2: float, threads: int = 1
) -> Iterator[pa.Table]:
    """The variants within `window` bases of each lead (chrom, pos, ref, alt) at r2 >= `min_r2`.

    Leads come sorted and go a stretch at a time, so that the blocks which were read to fetch them
    are still in memory to be scanned.
    """
    chrom = pc.index_in(leads["chrom"], leads["chrom"].unique()).to_numpy().astype(np.int64)
    stretch = (chrom << 32) + leads["pos"].to_numpy() // STRETCH
    with ThreadPoolExecutor(threads) as pool:
        for first, count in zip(*np.unique(stretch, True, return_counts=True)[1:], strict=True):
            found = panel.fetch(leads.slice(first, count), pool)
            scan = partial(_near, panel, found, window, min_r2)
            yield from pool.map(scan, panel.near(found.variants, window))


def _near(panel: Panel, leads: Block, window: int, min_r2: float, shelf: Shelf) -> pa.Table:
    block, facts = Block.of(panel.rows(shelf)), _facts(leads)
    positions = block.variants["pos"].to_numpy()
    first, end = np.searchsorted(positions, [facts[:, POS] - window, facts[:, POS] + window + 1])
    reaching = np.column_stack([np.arange(len(leads)), first, end])[first < end]
    sides = (facts, leads.carriers, leads.masks, _facts(block), block.carriers, block.masks)
    found = np.empty((LEADS_AT_ONCE * len(block), 8), np.int64)
    pairs = [found[:0]]
    for at in range(0, len(reaching), LEADS_AT_ONCE):
        count = _scan(reaching[at : at + LEADS_AT_ONCE], *sides, min_r2, found)
        pairs.append(found[:count].copy())
    return _linkage(leads, block, np.concatenate(pairs))


def _facts(block: Block) -> Indices:
    """What the kernel needs of each variant besides its bits."""
    pos, *rest = (
        block.variants[name].to_numpy()
        for name in ("pos", "is_phased", "alt_count", "called_count")
    )
    return np.column_stack([pos, block.mask_rows, *rest]).astype(np.int64)


def _linkage(leads: Block, block: Block, pairs: Indices) -> pa.Table:
    n, x, y, xx, yy, xy = pairs[:, 2:].T.astype(np.float64)
    lead, proxy = leads.variants.take(pairs[:, 0]), block.variants.take(pairs[:, 1])
    phased = lead["is_phased"].to_numpy() & proxy["is_phased"].to_numpy()
    d = n * xy - x * y
    d_max = np.where(
        d > 0, np.minimum(x * (n - y), (n - x) * y), np.minimum(x * y, (n - x) * (n - y))
    )
    return pa.table({
        **{f"lead_{name}": lead[name] for name in ("pos", "ref", "alt")},
        **{name: proxy[name] for name in ("chrom", "pos", "id", "ref", "alt")},
        "alt_frequency": proxy["alt_count"].to_numpy() / proxy["called_count"].to_numpy(),
        "r2": d * d / ((n * xx - x * x) * (n * yy - y * y)),
        "sign": np.sign(d).astype(np.int8),
        "d_prime": pa.array(np.abs(d) / np.where(phased, d_max, 1), mask=~phased),
        "is_phased": phased,
    })  # fmt: skip


@intrinsic
def _ones(_: Any, word: Any) -> Any:
    """How many bits of a word are set: one instruction."""
    return int64(word), lambda _context, builder, _signature, given: builder.ctpop(given[0])


@kernel
def _scan(
    reaching: Indices,
    lead_facts: Indices,
    lead_carriers: Bits,
    lead_masks: Bits,
    facts: Indices,
    carriers: Bits,
    masks: Bits,
    min_r2: float,
    found: NDArray[np.int64],
) -> int:
    """For each (lead, first variant, end), writes a row per linked pair; returns how many.

    A row is the lead, the variant, and the sums n, x, y, xx, yy and xy over what is called at
    both: haplotypes if both are phased, else people, with x and y their ALT dosages.
    """
    count, words = 0, carriers.shape[2]
    for lead in range(len(reaching)):
        i = reaching[lead, 0]
        a = lead_facts[i]
        a_row, total = a[MASK_ROW], a[CALLED_COUNT]
        # r2 cannot exceed the ratio of the minor alleles' odds, so few pairs need counting.
        minor = min(a[ALT_COUNT], total - a[ALT_COUNT])
        least = max(1, int(total * min_r2 * minor / (min_r2 * minor + total - minor)) - 1)
        most = int(total * minor / (minor + min_r2 * (total - minor))) + 1
        for j in range(reaching[lead, 1], reaching[lead, 2]):
            b_row, phased = facts[j, MASK_ROW], a[IS_PHASED] & facts[j, IS_PHASED]
            n = x = y = xx = yy = xy = 0
            if phased and a_row == 0 and b_row == 0:
                n, x, y = total, a[ALT_COUNT], facts[j, ALT_COUNT]
                # Unsigned, so that one comparison tests both bounds.
                if np.uint64(min(y, n - y) - least) > np.uint64(most - least):
                    continue
                for side in range(2):
                    for w in range(words):
                        xy += _ones(lead_carriers[i, side, w] & carriers[j, side, w])
                xx, yy = x, y
            elif phased:
                for side in range(2):
                    for w in range(words):
                        both = lead_masks[a_row, side, w] & masks[b_row, side, w]
                        p, q = lead_carriers[i, side, w] & both, carriers[j, side, w] & both
                        n, x, y, xy = n + _ones(both), x + _ones(p), y + _ones(q), xy + _ones(p & q)
                xx, yy = x, y
            else:
                for w in range(words):
                    p_has, p_one, p_two = _dosage(lead_carriers, i, lead_masks, a_row, w)
                    q_has, q_one, q_two = _dosage(carriers, j, masks, b_row, w)
                    n += _ones(p_has & q_has)
                    one, two = _ones(p_one & q_has), _ones(p_two & q_has)
                    x, xx = x + one + two, xx + one + 3 * two
                    one, two = _ones(q_one & p_has), _ones(q_two & p_has)
                    y, yy = y + one + two, yy + one + 3 * two
                    xy += _ones(p_one & q_one) + _ones(p_one & q_two)
                    xy += _ones(p_two & q_one) + _ones(p_two & q_two)
            d = float(n * xy - x * y)
            if d * d / (float(n * xx - x * x) * float(n * yy - y * y)) >= min_r2:  # NaN fails
                for column, value in enumerate((i, j, n, x, y, xx, yy, xy)):
                    found[count, column] = value
                count += 1
    return count


@kernel
def _dosage(carriers: Bits, row: int, masks: Bits, mask_row: int, w: int) -> tuple[Any, Any, Any]:
    """Of 64 people: those called, with a dosage over 0, and of 2. A lone allele counts twice."""
    first, second = carriers[row, 0, w], carriers[row, 1, w]
    has_first, has_second = masks[mask_row, 0, w], masks[mask_row, 1, w]
    some = first | second
    return has_first | has_second, some, some & (first | ~has_first) & (second | ~has_second)
