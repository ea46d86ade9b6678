import random

import numpy as np
import pytest

from spliceql.errors import SpliceqlError
from spliceql.etl.genotypes import read_genotypes, unpack
from tests.gwas.plain import alleles


def parse(lines, alt_counts, people, ending="\n"):
    text = "".join(line + ending for line in lines).encode()
    ends = np.flatnonzero(np.frombuffer(text, np.uint8) == ord("\n"))
    starts = np.append(0, ends[:-1] + 1)
    codes, counts = np.frombuffer(text, np.uint8), np.array(alt_counts)
    return read_genotypes(codes, starts, ends, counts, people, lambda line: f"line {line}")


@pytest.mark.parametrize("people", [1, 63, 64, 65, 130])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_bits_equal_the_calls(people, ending):
    chance = random.Random(people)
    alt_counts = [chance.choice([1, 1, 2, 12]) for _ in range(30)]

    def call(alts, suffix):
        chosen = [chance.choice(["0", "0", "0", ".", str(chance.randint(1, alts))]) for _ in "ab"]
        return chance.choice("|||/").join(chosen[: chance.choice([1, 2, 2, 2])]) + suffix

    suffixes = [chance.choice(["", ":3,4:0|1"]) for _ in alt_counts]
    rows = [[call(n, s) for _ in range(people)] for n, s in zip(alt_counts, suffixes, strict=True)]
    lines = ["\t".join(["GT:AD:PGT" if ":" in row[0] else "GT", *row]) for row in rows]
    found = parse(lines, alt_counts, people, ending)

    each = [(row, k + 1) for row, n in zip(rows, alt_counts, strict=True) for k in range(n)]
    expected = np.array([[alleles(c, k) for c in row] for row, k in each], float).swapaxes(1, 2)
    assert (unpack(found.carriers, people) == (expected == 1)).all()
    assert (unpack(found.called, people) == ~np.isnan(expected)).all()
    assert unpack(found.unphased, people).tolist() == [["/" in c for c in row] for row, _ in each]


def test_a_line_without_gt_has_no_calls():
    found = parse(["DS\t0.1\t1.9", "GT\t|0|1\t0|0"], [1, 1], 2)
    assert unpack(found.called, 2).sum(axis=(1, 2)).tolist() == [0, 4]


@pytest.mark.parametrize(
    ("calls", "message"),
    [
        ("0|1", "one genotype for each sample"),
        ("0|1\t0|0\t0|0", "one genotype for each sample"),
        ("0|1\t0|2", "does not list"),
        ("0|1\t0/0/1", "more than two alleles"),
        ("0|1\tA|G", "not written as"),
        ("0|1\t0|", "not written as"),
        ("0-1\t0|0", "not written as"),
    ],
)
def test_a_faulty_line_is_named(calls, message):
    with pytest.raises(SpliceqlError, match=f"line 1 .*{message}"):
        parse(["GT\t0|0\t0|0", f"GT\t{calls}"], [1, 1], 2)
