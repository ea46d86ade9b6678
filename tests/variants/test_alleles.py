import random

import numpy as np
import pytest

from spliceql.bases import Sequences
from spliceql.features.alleles import (
    ACCEPTOR_LOST,
    DONOR_LOST,
    EDITS_OVERLAP,
    Alleles,
    Edits,
    apply_edits,
)


def edited(allele, *edits):
    """'intron|exon|intron' with (offset, ref length, alt) edits: the same form, and the flags."""
    reference = Alleles.from_parts(*([part] for part in allele.split("|")))
    columns = [np.array([edit[i] for edit in edits], np.int64) for i in (0, 1)]
    alt = Sequences.from_strings(edit[2] for edit in edits)
    result = apply_edits(
        reference, np.array([0]), Edits(np.zeros(len(edits), np.int64), *columns, alt)
    )
    text, start, end = result.sequences.strings()[0], result.exon_start[0], result.exon_end[0]
    return f"{text[:start]}|{text[start:end]}|{text[end:]}", result.flags[0]


EXON = "TTTCAG|GACCAG|GTAAGTC"


@pytest.mark.parametrize(
    ("edits", "expected", "flags"),
    [
        ([], EXON, 0),
        ([(7, 2, "AC")], EXON, 0),
        ([(8, 1, "T")], "TTTCAG|GATCAG|GTAAGTC", 0),
        ([(0, 2, "T")], "TTCAG|GACCAG|GTAAGTC", 0),
        ([(8, 0, "TT")], "TTTCAG|GATTCCAG|GTAAGTC", 0),
        ([(6, 0, "T")], "TTTCAG|TGACCAG|GTAAGTC", 0),
        ([(12, 0, "C")], "TTTCAG|GACCAGC|GTAAGTC", 0),
        ([(5, 1, "")], "TTTCAG|ACCAG|GTAAGTC", 0),  # the exon's G can go instead
        ([(12, 4, "")], "TTTCAG|GACCAG|GTC", 0),
        ([(11, 4, "CGTCC")], "TTTCAG|GACCAC|GTCCAGTC", 0),
        ([(13, 1, "C")], "TTTCAG|GACCAG|GCAAGTC", DONOR_LOST),
        ([(5, 0, "C")], "TTTCACG|GACCAG|GTAAGTC", ACCEPTOR_LOST),
        ([(9, 7, "")], "TTTCAG|GAC|GTC", DONOR_LOST),  # though another GT takes its place
        ([(2, 13, "")], "TT||AGTC", ACCEPTOR_LOST | DONOR_LOST),
        ([(14, 1, "C"), (0, 1, "AAA"), (8, 1, "")], "AAATTCAG|GACAG|GTCAGTC", 0),
        ([(7, 3, "A"), (7, 1, "T")], "TTTCAG|GTAG|GTAAGTC", 0),  # only the padding is shared
        ([(7, 3, "A"), (8, 1, "T")], EXON, EDITS_OVERLAP),
        ([(8, 0, "A"), (8, 0, "T")], EXON, EDITS_OVERLAP),
    ],
)
def test_edges_follow_the_edits(edits, expected, flags):
    assert edited(EXON, *edits) == (expected, flags)


def test_a_rare_site_that_becomes_gt_is_not_lost():
    assert edited("CAG|ACCAG|GCAAG", (9, 1, "T")) == ("CAG|ACCAG|GTAAG", 0)


def naive_spellings(old, new):
    """Every (offset, ref length, alt) that turns one text into the other."""
    return [
        (start, end - start, new[start : len(new) - len(old) + end])
        for start in range(len(old) + 1)
        for end in range(max(start, start + len(old) - len(new)), len(old) + 1)
        if new.startswith(old[:start]) and new.endswith(old[end:])
    ]


def test_every_spelling_gives_the_same_allele():
    rng = random.Random(1)

    def word(low, high):
        return "".join(rng.choices("AGGT", k=rng.randint(low, high)))

    for _ in range(150):
        allele = f"{word(2, 4)}AG|{word(3, 6)}|GT{word(2, 4)}"
        old = allele.replace("|", "")
        start = rng.randrange(len(old))
        new = old[:start] + word(0, 3) * rng.randint(0, 1) + old[start + rng.randint(0, 4) :]
        spellings = naive_spellings(old, new)
        results = {edited(allele, edit) for edit in rng.sample(spellings, min(8, len(spellings)))}
        ((text, flags),) = results
        up, _, down = text.split("|")
        assert text.replace("|", "") == new
        assert flags & ACCEPTOR_LOST or up.endswith("AG")
        assert flags & DONOR_LOST or down.startswith("GT")


def test_a_batch_takes_each_allele_from_its_source():
    reference = Alleles.from_parts(["CAG", "TTAG"], ["AC", "CCC"], ["GTA", "GTC"])
    edits = Edits(
        np.array([2, 0]), np.array([3, 0]), np.array([1, 1]), Sequences.from_strings(["T", ""])
    )
    result = apply_edits(reference, np.array([1, 1, 0]), edits)
    assert result.sequences.strings() == ["TAGCCCGTC", "TTAGCCCGTC", "CAGTCGTA"]
    assert result.exon_start.tolist() == [3, 4, 3]
