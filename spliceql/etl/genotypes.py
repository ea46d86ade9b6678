"""The GT field of VCF lines, as bitsets. Person p is bit p % 64 of word p // 64."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from spliceql.bases import Indices, offsets_of
from spliceql.errors import SpliceqlError
from spliceql.jit import kernel

Bits = NDArray[np.uint64]

TAB, RETURN, COLON, PIPE, SLASH, DOT, ZERO, NINE, G, T = b"\t\r:|/.09GT"
BAD_CALL, NO_SUCH_ALLELE, POLYPLOID, WRONG_COUNT = range(1, 5)
FAULTS = {
    BAD_CALL: "has a genotype that is not written as 0|1, 0/1, 1 or .",
    NO_SUCH_ALLELE: "has a genotype that names an allele which the line does not list",
    POLYPLOID: "has a genotype of more than two alleles; only haploid and diploid calls are read",
    WRONG_COUNT: "does not have one genotype for each sample of the header",
}


@dataclass(frozen=True)
class Genotypes:
    """One row per ALT allele. The middle axis is a person's first or second haplotype."""

    carriers: Bits
    """[allele, 2, word]: the haplotypes that carry this allele."""
    called: Bits
    """[allele, 2, word]: those whose allele is known. A haploid call has no second haplotype."""
    unphased: Bits
    """[allele, word]: the people whose call is written with a slash."""


def pack(flags: NDArray[np.bool_]) -> Bits:
    """Bitsets from flags whose last axis is people."""
    padding = [(0, 0)] * (flags.ndim - 1) + [(0, -flags.shape[-1] % 64)]
    packed = np.packbits(np.pad(flags, padding), axis=-1, bitorder="little")
    return np.ascontiguousarray(packed).view(np.uint64)


def unpack(bits: Bits, people: int) -> NDArray[np.bool_]:
    octets = np.ascontiguousarray(bits).view(np.uint8)
    return np.unpackbits(octets, axis=-1, count=people, bitorder="little").view(np.bool_)


def count(bits: Bits) -> Indices:
    """How many bits are set in each row."""
    totals: Indices = np.bitwise_count(bits).sum(tuple(range(1, bits.ndim)), np.int64)
    return totals


def read_genotypes(
    text: NDArray[np.uint8],
    starts: Indices,
    ends: Indices,
    alt_counts: Indices,
    people: int,
    describe: Callable[[int], str],
) -> Genotypes:
    """Line i runs from its FORMAT field at starts[i] to its line break at ends[i].

    It gets alt_counts[i] rows. `describe(i)` names the file and the line in an error.
    """
    everyone = pack(np.ones(people, np.bool_))
    first_rows = offsets_of(alt_counts)
    carriers = np.zeros((first_rows[-1], 2, len(everyone)), np.uint64)
    missing = np.zeros((len(starts), 2, len(everyone)), np.uint64)
    unphased = np.zeros((len(starts), len(everyone)), np.uint64)
    line, fault = _read_calls(text, starts, ends, first_rows, people, carriers, missing, unphased)
    if fault:
        raise SpliceqlError(f"{describe(line)} {FAULTS[fault]}. Correct or remove that line.")
    lines = np.repeat(np.arange(len(starts)), alt_counts)
    return Genotypes(carriers, everyone & ~missing[lines], unphased[lines])


@kernel
def _read_calls(
    text: NDArray[np.uint8],
    starts: Indices,
    ends: Indices,
    first_rows: Indices,
    people: int,
    carriers: Bits,
    missing: Bits,
    unphased: Bits,
) -> tuple[int, int]:
    """Sets the bits, and returns the first faulty line with its fault, or a fault of 0."""
    for line in range(len(starts)):
        calls = text[starts[line] : ends[line] - (text[ends[line] - 1] == RETURN)]
        end = len(calls)
        if end < 2 or calls[0] != G or calls[1] != T:  # GT comes first, if it is there at all
            missing[line] = ~np.uint64(0)
            continue
        at = 2
        for person in range(people):
            while at < end and calls[at] != TAB:
                at += 1
            if at == end:
                return line, WRONG_COUNT
            # Nearly every call of a panel is 0|0. Unsigned indices spare the check for negatives.
            if (
                at + 4 < end
                and calls[np.uint64(at + 1)] == ZERO
                and calls[np.uint64(at + 2)] == PIPE
                and calls[np.uint64(at + 3)] == ZERO
                and calls[np.uint64(at + 4)] == TAB
            ):
                at += 4
                continue
            word, bit = person >> 6, np.uint64(1) << np.uint64(person & 63)
            at += 1
            if at < end and (calls[at] == PIPE or calls[at] == SLASH):  # VCF 4.4 may lead with one
                at += 1
            for side in range(2):
                allele, first = 0, at
                while at < end and ZERO <= calls[at] <= NINE and at - first < 9:
                    allele = 10 * allele + calls[at] - ZERO
                    at += 1
                if at == first:
                    if at == end or calls[at] != DOT:
                        return line, BAD_CALL
                    missing[line, side, word] |= bit
                    at += 1
                elif allele > first_rows[line + 1] - first_rows[line]:
                    return line, NO_SUCH_ALLELE
                elif allele:
                    carriers[first_rows[line] + allele - 1, side, word] |= bit
                if at == end or calls[at] == TAB or calls[at] == COLON:
                    if side == 0:
                        missing[line, 1, word] |= bit
                    break
                if calls[at] != PIPE and calls[at] != SLASH:
                    return line, BAD_CALL
                if side == 1:
                    return line, POLYPLOID
                if calls[at] == SLASH:
                    unphased[line, word] |= bit
                at += 1
        while at < end and calls[at] != TAB:
            at += 1
        if at < end - 1:  # a trailing tab is harmless
            return line, WRONG_COUNT
    return 0, 0
