"""Slow, plain twins of the feature code. They work on strings and single bases."""

import math
import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import cache, cached_property
from statistics import fmean

import numpy as np

from spliceql.bases import IUPAC
from spliceql.data import MAXENT

REGIONS = ["up_up", "up", "exon", "down", "down_down"]
BACKGROUND = dict(zip("ACGT", (0.27, 0.23, 0.23, 0.27), strict=True))
SPANS = [(0, 7), (7, 7), (14, 7), (4, 7), (11, 7), (4, 3), (7, 4), (11, 3), (14, 4)]


@cache
def published():
    return dict(np.load(MAXENT))


def number(word):
    return int(word.translate(str.maketrans("ACGT", "0123")), 4)


def ratio(base, shares):
    return shares["ACGT".index(base)] / BACKGROUND[base]


def donor(site):
    if len(site) != 9 or set(site) - set("ACGT"):
        return None
    consensus = ratio(site[3], (0.004, 0.0032, 0.9896, 0.0032))
    consensus *= ratio(site[4], (0.0034, 0.0039, 0.0042, 0.9884))
    return math.log2(consensus * published()["donor"][number(site[:3] + site[5:])])


def acceptor(site):
    if len(site) != 23 or set(site) - set("ACGT"):
        return None
    consensus = ratio(site[18], (0.9903, 0.0032, 0.0034, 0.0030))
    consensus *= ratio(site[19], (0.0027, 0.0037, 0.9905, 0.0030))
    rest = site[:18] + site[20:]
    terms = [
        published()[f"acceptor{i}"][number(rest[at : at + n])] for i, (at, n) in enumerate(SPANS)
    ]
    return math.log2(consensus * math.prod(terms[:5]) / math.prod(terms[5:]))


def reverse_complement(text):
    return text[::-1].translate(str.maketrans("ACGT", "TGCA"))


@cache
def pattern(word):
    return re.compile("(?=" + "".join(f"[{IUPAC[letter]}]" for letter in word) + ")")


def starts(word, text):
    return [match.start() for match in pattern(word).finditer(text)]


@dataclass(frozen=True)
class Base:
    at: int
    letter: str
    region: str | None
    value: float | None


@dataclass(frozen=True)
class Exon:
    """Every base from 20 before the far end of one intron to 20 past that of the other."""

    chrom: str
    strand: str
    bases: list[Base]
    """From left to right, on the forward strand."""
    has_neighbour: tuple[bool, bool]
    """Upstream, downstream."""

    @classmethod
    def of(cls, world, chrom, start, end, strand, left_end, right_start):
        text, values = world.genome[chrom], world.track[chrom]
        names = REGIONS if strand == "+" else REGIONS[::-1]
        region = dict.fromkeys(range(start, end), "exon")
        left = range(start - 1, (max(start - 250, 0) if left_end is None else left_end) - 1, -1)
        right = range(end, min(end + 250, len(text)) if right_start is None else right_start)
        for intron, stop, near, far in (
            (left, left_end, names[1], names[0]),
            (right, right_start, names[3], names[4]),
        ):
            if stop is None:
                region |= dict.fromkeys(intron, near)
            else:
                half = math.ceil(len(intron) / 2)
                region |= dict.fromkeys(intron[:half][:250], near)
                region |= dict.fromkeys(intron[half:][-250:], far)
        bases = [
            Base(at, text[at] if 0 <= at < len(text) else "N", region.get(at), values.get(at))
            for at in range(min(region) - 20, max(region) + 21)
        ]
        sides = left_end is not None, right_start is not None
        return cls(chrom, strand, bases, sides if strand == "+" else sides[::-1])

    def edited(self, at, ref_length, alt):
        """Bases are replaced from the left. Inserted ones are like the last that they follow."""
        first = next(i for i, base in enumerate(self.bases) if base.at == at)
        old = self.bases[first : first + ref_length]
        new = [replace(old[min(i, ref_length - 1)], letter=x) for i, x in enumerate(alt)]
        return replace(self, bases=self.bases[:first] + new + self.bases[first + ref_length :])

    @cached_property
    def oriented(self):
        if self.strand == "+":
            return self.bases
        return [replace(base, letter=reverse_complement(base.letter)) for base in self.bases[::-1]]

    @cached_property
    def cuts(self):
        """In `oriented`: the upstream intron's start, the exon's start and end, the other's end."""
        regions = [base.region for base in self.oriented]
        start = regions.index("exon")
        return 20, start, start + regions.count("exon"), len(regions) - 20

    def measures(self):
        text = "".join(base.letter for base in self.oriented)
        first, start, end, last = self.cuts
        return [
            acceptor(text[start - 20 : start + 3]),
            donor(text[end - 3 : end + 6]),
            end - start,
            start - first if self.has_neighbour[0] else None,
            last - end if self.has_neighbour[1] else None,
        ]

    def values(self, region):
        return [b.value for b in self.bases if b.region == region and b.value is not None]

    def scanned(self, region):
        """The region's bases outside every splice-site window, by their place in `oriented`."""
        first, start, end, last = self.cuts
        if region == "exon":
            windows = {*range(start, start + 3), *range(end - 3, end)}
        else:
            windows = {*range(start - 20, start), *range(end, end + 6)}
            windows |= set(range(first, first + 6) if self.has_neighbour[0] else ())
            windows |= set(range(last - 20, last) if self.has_neighbour[1] else ())
        bases = enumerate(self.oriented)
        return {i: base for i, base in bases if base.region == region and i not in windows}

    def hits(self, region, motifs):
        """(motif, its bases by place, whether it is scored)."""
        bases = list(self.scanned(region).items())
        text = "".join(base.letter for _, base in bases)
        found = [
            (motif, dict(bases[at : at + len(motif["word"])]))
            for motif in motifs
            for at in starts(motif["word"], text)
        ]
        known = {i for motif, own in found if motif["kind"] == "known" for i in own}
        return [(m, own, m["kind"] == "known" or not known & own.keys()) for m, own in found]

    def exon_weight(self, means):
        return fmean(weight(base, means) for base in self.bases if base.region == "exon")

    def sums(self, motifs, contrast, means, exon_weight):
        """Signed and unsigned, by column name."""
        signed, unsigned = Counter(), Counter()
        for region in REGIONS:
            for motif, bases, is_scored in self.hits(region, motifs):
                if is_scored:
                    name = f"{motif['motif_group']}__{region}"
                    conservation = fmean(weight(base, means) for base in bases.values())
                    scale = 1 / max(exon_weight, 0.01) if region == "exon" else -1
                    signed[name] += contrast[motif["motif_id"]] * conservation * scale
                    unsigned[name] += conservation
        return signed, unsigned


def weight(base, means):
    if means is None:
        return 1
    return means[base.region == "exon"] if base.value is None else base.value


def kind_means(exons):
    """The mean value of intron regions, and of exons."""
    introns = [v for e in exons for region in REGIONS if region != "exon" for v in e.values(region)]
    return fmean(introns), fmean(value for exon in exons for value in exon.values("exon"))


def contrast(constitutive, motifs):
    hits, bases = Counter(), Counter()
    for exon in constitutive:
        for region in ("up", "exon", "down"):
            bases[region == "exon"] += len(exon.scanned(region))
            hits.update((m["motif_id"], region == "exon") for m, *_ in exon.hits(region, motifs))
    return {
        i: math.log2(((hits[i, True] + 1) / bases[True]) / ((hits[i, False] + 1) / bases[False]))
        for i in (motif["motif_id"] for motif in motifs)
    }
