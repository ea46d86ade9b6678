import random
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.gwas.plain import Site, phased, write

EXONS = [(500, 620), (1500, 1620), (2500, 2620)]
START, END = EXONS[1]
"""The middle exon, 0-based and half-open."""


@dataclass
class Locus:
    """One simulated gene of three exons."""

    bases: str
    inputs: dict[str, Path]

    def site(self, pos, haplotypes, name=".", alt=None):
        """By default a transition, which unlike A/T or C/G can be oriented."""
        ref = self.bases[pos - 1]
        return Site(pos, phased(haplotypes), name, ref, alt or "GTAC"["ACGT".index(ref)])


@pytest.fixture(scope="session")
def locus(tmp_path_factory):
    folder, bases = tmp_path_factory.mktemp("locus"), random.Random(0).choices("ACGT", k=4000)
    for start, end in EXONS:
        bases[start - 28 : start + 1] = "TACTAACTTTCTCTTTTCCTTTTTCCAGG"
        bases[end - 3 : end + 6] = "CAGGTAAGT"
    names = 'gene_id "g"; transcript_id "t"; gene_name "GENE";'
    exons = [f"chr1\t.\texon\t{start + 1}\t{end}\t.\t+\t.\t{names}" for start, end in EXONS]
    inputs = {
        "genome": write(folder / "genome.fa", ">chr1", "".join(bases)),
        "annotation": write(folder / "genes.gtf", *exons),
    }
    return Locus("".join(bases), inputs)
