"""Small panels as lists, and the slow, plain twins of the linkage code."""

import gzip
import re
import shutil
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction

import spliceql


@dataclass
class Site:
    pos: int
    calls: list[str]
    id: str = "."
    ref: str = "A"
    alt: str = "G"
    chrom: str = "chr1"
    format: str = "GT"


def phased(haplotypes):
    """'0110' gives the calls 0|1 and 1|0."""
    return [f"{a}|{b}" for a, b in zip(haplotypes[::2], haplotypes[1::2], strict=True)]


def write_vcf(path, sites, people=None, lengths=None):
    people = people or [f"p{number}" for number in range(len(sites[0].calls))]
    contigs = lengths or dict.fromkeys(site.chrom for site in sites)
    lines = [
        "##fileformat=VCFv4.2",
        *(f"##contig=<ID={c}{f',length={n}' if n else ''}>" for c, n in contigs.items()),
        '##FORMAT=<ID=GT,Number=1,Type=String,Description="Genotype">',
        "\t".join(["#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT", *people]),
    ]
    for s in sites:
        lines.append(
            "\t".join([s.chrom, str(s.pos), s.id, s.ref, s.alt, *"...", s.format, *s.calls])
        )
    return write(path, *lines)


def read_vcf(path):
    with gzip.open(path, "rt") as file:
        rows = [line.split() for line in file if not line.startswith("#")]
    return [Site(int(r[1]), r[9:], r[2], r[3], r[4], r[0]) for r in rows]


def write(path, *lines):
    path.write_text("".join(f"{line}\n" for line in lines))
    return path


_records = []


def built(folder, *relations, settings=None, **inputs):
    """A new project. It starts from the last one's records, to spare parsing all SQL again."""
    project = spliceql.init(folder / "project", settings=settings, **inputs)
    if _records:
        shutil.copytree(_records[-1], project.path / "store" / "records")
    project.refresh(*relations)
    _records.append(project.path / "store" / "records")
    return project


def alleles(call, number):
    """[first, second]: 1 for this ALT, 0 for any other allele, None where there is no call."""
    written = [*re.split("[|/]", call.split(":")[0].lstrip("|/")), "."][:2]
    return [None if allele == "." else int(allele == str(number)) for allele in written]


def is_phased(site, number):
    first_known = [call for call in site.calls if alleles(call, number)[0] is not None]
    slashed = [alleles(call, number) for call in site.calls if "/" in call.split(":")[0]]
    mixed = any((a == 1) != (b == 1) for a, b in slashed)
    return not mixed and 2 * sum(a is not None for a, _ in slashed) <= len(first_known)


def linkage(one, two, numbers=(1, 1)):
    """(r2, sign, D', kind) as exact fractions; None where either variant does not vary."""
    calls = [
        [alleles(c, n) for c in site.calls] for site, n in zip((one, two), numbers, strict=True)
    ]
    by_haplotype = all(map(is_phased, (one, two), numbers))
    if by_haplotype:
        values = [[allele for call in each for allele in call] for each in calls]
    else:
        known = [[[a for a in call if a is not None] for call in each] for each in calls]
        values = [[2 * sum(c) // len(c) if c else None for c in each] for each in known]
    pairs = [pair for pair in zip(*values, strict=True) if None not in pair]
    if len({x for x, _ in pairs}) < 2 or len({y for _, y in pairs}) < 2:
        return None

    def mean(term):
        return Fraction(sum(term(x, y) for x, y in pairs), len(pairs))

    a, b = mean(lambda x, y: x), mean(lambda x, y: y)
    d = mean(lambda x, y: x * y) - a * b
    sign = (d > 0) - (d < 0)
    if not by_haplotype:
        variances = (mean(lambda x, y: x * x) - a * a) * (mean(lambda x, y: y * y) - b * b)
        return d * d / variances, sign, None, "genotype"
    most = min(a * (1 - b), (1 - a) * b) if d > 0 else min(a * b, (1 - a) * (1 - b))
    return d * d / (a * (1 - a) * b * (1 - b)), sign, abs(d) / most, "haplotype"


def haplotype_counts(sites):
    """Copies of each set of sites carried together, among the haplotypes called at all of them."""
    columns = [[allele for call in site.calls for allele in alleles(call, 1)] for site in sites]
    return Counter(
        tuple(number for number, allele in enumerate(haplotype) if allele)
        for haplotype in zip(*columns, strict=True)
        if None not in haplotype
    )
