import numpy as np
import pandas as pd
import pytest

from spliceql.features.alleles import Alleles

UP = (
    "GCATTAGGCTAACGTTCAGCATGGACTTGCAAGTCCATGAGCTTAGCCAT"
    "GTACGATCCAATGCTTGGACCTCACTGACCTGTCTTCTCTTTGCCCTCAG"
)  # fmt: skip
EXON = "GTCCATGAAGAAGCTGACCTGGACATCAACCGCTACGACTTCATCGAGCACCTGCCAAACTGCATGCTCATCGACACCTTCAAG"
DOWN = (
    "GTGAGCCTCAGCATTCCAGACCTTGACATGCCTAACTTCAGCCATTCGAT"
    "CACCTTGAACATCCGATTCAGCACTTGCCATCAAGCTTCACGATCCATTC"
)  # fmt: skip
START, END = len(UP), len(UP) + len(EXON)
WHOLE = UP + EXON + DOWN


def rows(*edits, up=UP, exon=EXON, down=DOWN, **columns):
    """A table for score_sequences. An edit is (offset, bases removed, bases put there)."""
    whole = up + exon + down
    return pd.DataFrame({
        "variant_id": [f"v{number}" for number in range(len(edits))],
        "upstream_intron": up, "exon": exon, "downstream_intron": down,
        "offset": [offset for offset, _, _ in edits],
        "ref": [whole[offset : offset + length] for offset, length, _ in edits],
        "alt": [alt for _, _, alt in edits],
        **columns,
    })  # fmt: skip


def letters(random, length, n_share=0.0):
    return "".join(random.choice(list("ACGTN"), length, p=[(1 - n_share) / 4] * 4 + [n_share]))


@pytest.fixture(scope="session")
def awkward():
    """Flanks and exons from empty to longer than any window, some with N: (strings, Alleles)."""
    random = np.random.default_rng(0)
    parts = [
        [letters(random, random.choice(sizes), random.choice([0, 0.03])) for _ in range(60)]
        for sizes in ([0, 1, 19, 60, 130], [0, 1, 5, 40, 90, 480], [0, 1, 5, 60, 130])
    ]
    return list(zip(*parts, strict=True)), Alleles.from_parts(*parts)
