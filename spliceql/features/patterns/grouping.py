"""Gathers near-duplicates: patterns that owe their contrast to the same sites."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from spliceql.bases import Sequences, offsets_of
from spliceql.features.patterns import counting
from spliceql.features.patterns.candidates import Candidate, Regions
from spliceql.features.patterns.statistics import Reals

_CLAIMS = 64  # the findings of a region that can gather others: one bit each
_MOSTLY = 0.5
_SOME = 0.05
_REACH = 3  # from a finding's site to the middle of another, so that a long motif's ends are one


def group(
    ranked: Sequence[Candidate], positives: Regions, negatives: Regions
) -> dict[Candidate, Candidate]:
    """The pattern that leads each one's finding: itself, or one that explains it."""
    leader: dict[Candidate, Candidate] = {}
    for region in positives:
        singles = [c for c in ranked if not c.is_composite and c.regions == (region,)]
        leader.update(_by_sites(singles, positives[region], negatives[region]))
    place = {found: number for number, found in enumerate(ranked)}
    joined: dict[Candidate, Candidate] = {}
    for found in (c for c in ranked if c.is_composite):
        # A pair is news if it joins two findings, beats both, and no better pair has either.
        own = sorted({leader[Candidate((part,))] for part in found.parts}, key=place.__getitem__)
        earlier = [joined[single] for single in own if single in joined]
        if len(own) == 1 or found.adds_nothing or place[own[0]] < place[found]:
            leader[found] = own[0]
        else:
            leader[found] = earlier[0] if earlier else found
            joined = dict.fromkeys(own, leader[found]) | joined
    return leader


def _by_sites(
    ranked: Sequence[Candidate], positives: Sequences, negatives: Sequences
) -> Iterator[tuple[Candidate, Candidate]]:
    """A pattern joins the finding that lies at most of its sites, or of its excess of them."""
    codes = np.concatenate([positives.codes, negatives.codes])
    both = Sequences(codes, offsets_of(np.concatenate([positives.lengths, negatives.lengths])))
    per_base = np.array([1 / max(len(side.codes), 1) for side in (positives, negatives)])
    claims, claimed = np.zeros(len(codes), np.uint64), np.zeros(_CLAIMS)
    leaders: list[Candidate] = []
    every = counting.sites([found.pattern for found in ranked], both)
    for found, starts in zip(ranked, every, strict=True):
        length, richer_first = found.pattern.length, slice(None, None, found.sign)
        sides = np.split(claims[starts + length // 2], [starts.searchsorted(len(positives.codes))])
        rates = (np.array([len(side) for side in sides]) * per_base)[richer_first]
        shared = (np.stack([_bit_counts(side) for side in sides]) * per_base[:, None])[richer_first]
        share = _beyond_chance(shared[0] / (rates[0] or 1), claimed)
        if rates[0] > rates[1]:
            of_excess = _beyond_chance((shared[0] - shared[1]) / (rates[0] - rates[1]), claimed)
            share = np.where(share > _SOME, np.maximum(share, of_excess), share)
        owners = [leaders[i] for i in np.flatnonzero(share >= _MOSTLY)]
        leader = next((owner for owner in owners if owner.sign == found.sign), found)
        yield found, leader
        if leader is found and len(leaders) < _CLAIMS:
            near = np.zeros(len(codes), np.bool_)
            near.put(np.add.outer(starts, np.arange(-_REACH, length + _REACH)), True, mode="clip")
            np.bitwise_or(claims, np.uint64(1 << len(leaders)), out=claims, where=near)
            claimed[len(leaders)] = np.count_nonzero(near) / (len(codes) + 1)
            leaders.append(found)


def _beyond_chance(share: Reals, by_chance: Reals) -> Reals:
    return (share - by_chance) / (1 - by_chance)


def _bit_counts(numbers: NDArray[np.uint64]) -> Reals:
    """How many of these numbers have each of the 64 bits."""
    kinds, copies = np.unique(numbers, return_counts=True)
    bits = np.unpackbits(kinds.astype("<u8")[:, None].view(np.uint8), axis=1, bitorder="little")
    return np.einsum("i,ij->j", copies.astype(np.float64), bits)
