"""Turns variants given as sequence into alleles, or into the one reason why not."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from spliceql.bases import Indices, ranges
from spliceql.etl.minigenes import SEQUENCE
from spliceql.features.alleles import Alleles, Edits, apply_edits
from spliceql.features.placement import MISMATCH, SCORED, sequences_of

OUTSIDE = "outside_sequence"
STATUSES = {
    "no_alternate": "alt is . or *",
    "symbolic": "ref or alt is not one run of bases, as in <DEL> or A,G",
    "ambiguous_bases": "alt has a letter other than A, C, G and T",
    OUTSIDE: "offset lies beyond the sequence",
    MISMATCH: "ref differs from the sequence at offset",
    SCORED: "scored",
}
"""A row gets the first that applies."""


@dataclass(frozen=True)
class Minigenes:
    status: pa.Array
    """Of every row. One that is not scored has an alternate allele with no edit."""
    reference: Alleles
    """Each distinct exon in its flanks, once."""
    alternate: Alleles
    source: Indices

    @classmethod
    def of(cls, rows: pa.Table) -> Self:
        """`rows` is as `etl.minigenes.checked` gives it."""
        reference, source = _references(rows)
        ref, alt = sequences_of(rows["ref"]), sequences_of(rows["alt"])
        offset = rows["offset"].to_numpy()
        outside = (offset < 0) | (offset + ref.lengths > reference.sequences.lengths[source])
        origins = reference.sequences.offsets[source] + offset
        found = reference.sequences.codes.take(ranges(origins, ref.lengths), mode="clip")
        wrong = np.repeat(np.arange(len(rows)), ref.lengths)[found != ref.codes]
        faults = [
            pc.is_in(rows["alt"], pa.array([".", "*"])),
            pc.match_substring_regex(_joined(rows, "ref", "alt"), "(?i)[^a-z]"),
            pc.match_substring_regex(rows["alt"], "(?i)[^acgtu]"),
            outside,
            np.bincount(wrong, minlength=len(rows)) > 0,
        ]
        status = np.select([np.asarray(fault) for fault in faults], range(len(faults)), len(faults))
        sound = np.flatnonzero(status == len(faults))
        edits = Edits(sound, offset[sound], ref.lengths[sound], alt.take(sound))
        alternate = apply_edits(reference, source, edits)
        return cls(pa.array(list(STATUSES)).take(status), reference, alternate, source)


def _references(rows: pa.Table) -> tuple[Alleles, Indices]:
    numbers = pc.dictionary_encode(_joined(rows, *SEQUENCE, between="|").combine_chunks()).indices
    _, first, source = np.unique(numbers.to_numpy(), return_index=True, return_inverse=True)
    distinct = rows.select(SEQUENCE).take(first)
    up, exon = (np.asarray(pc.binary_length(distinct[name]), np.int64) for name in SEQUENCE[:2])
    return Alleles(sequences_of(_joined(distinct, *SEQUENCE)), up, up + exon), source


def _joined(rows: pa.Table, *names: str, between: str = "") -> pa.ChunkedArray:
    return pc.binary_join_element_wise(*(rows[name] for name in names), between)
