"""How often the pattern search finds what was planted, and what was not, over repeated runs."""

from collections.abc import Callable
from itertools import product

import numpy as np
from numpy.random import Generator

import spliceql
from benchmarks.harness import DATA, Bench
from spliceql.bases import IUPAC, Indices, Sequences
from spliceql.features.patterns.comparison import compare
from spliceql.features.patterns.matching import Side
from spliceql.features.patterns.rows import Row
from spliceql.features.patterns.search import Search
from spliceql.pipeline.pattern_members import Members
from spliceql.settings.patterns import Patterns
from spliceql.simulate.sequence_sets import plant, random_sequences

Draw = Callable[[Generator, int], Sequences]


def fixed(length: int, gc: float) -> Draw:
    return lambda random, n: random_sequences(random, np.full(n, length), gc)


def varied(length: int, gc: float) -> Draw:
    """As exons vary: log-normal lengths, and a share of GC for each."""
    return lambda random, n: random_sequences(
        random, random.lognormal(np.log(length), 0.4, n), random.normal(gc, 0.07, n)
    )


def spelt(pattern: str) -> list[str]:
    return ["".join(word) for word in product(*(IUPAC[letter] for letter in pattern))]


NULLS = {
    "shuffled labels": (varied(100, 0.5), varied(100, 0.5)),
    "GC 55% against 45%": (fixed(100, 0.55), fixed(100, 0.45)),
    "GC 60% against 40%": (fixed(100, 0.6), fixed(100, 0.4)),
    "200 nt against 100": (fixed(200, 0.5), fixed(100, 0.5)),
    "varied, longer and GC-richer": (varied(130, 0.55), varied(90, 0.45)),
}
_NEAR = [w for i in range(6) for w in spelt("TGCATG"[:i] + "N" + "TGCATG"[i + 1 :])]
_HEAVY = [w for w in spelt("NNNNNN") if 2 * w.count("G") + w.count("A") >= 11]
PLANTED = {
    "TGCATG": (0.1, ["TGCATG"]),
    "TRCAYG": (0.3, spelt("TRCAYG")),
    "TGCATG~1": (0.6, _NEAR),
    "RRYRYY": (0.9, spelt("RRYRYY")),
    "sum6(A=1,C=0,G=2,T=0)>=11": (0.4, _HEAVY),
    "ACTAAC AND TGCATG": (0.3, ["ACTAAC"], ["TGCATG"]),
    "ACTAAC OR TGCATG": (0.8, ["ACTAAC", "TGCATG"]),
}
"""For each pattern, the share of positives that get words, and the words to choose from."""


def searched(search: Search, positives: Sequences, negatives: Sequences) -> list[Row]:
    sides = (Side.of_sequences("sequence", side, 0) for side in (positives, negatives))
    return compare(search, *sides)[0]


def null_trial(search: Search, name: str, seed: int, sizes: tuple[int, int]) -> bool:
    """Whether anything is significant."""
    random = np.random.default_rng(seed)
    sides = (draw(random, size) for draw, size in zip(NULLS[name], sizes, strict=True))
    return any(row["is_significant"] for row in searched(search, *sides))


def planted_trial(search: Search, pattern: str, seed: int, gc: float) -> Row:
    """The first row, for 1,000 positives with this GC against 4,000 negatives with 45%."""
    random = np.random.default_rng(seed)
    positives, negatives = fixed(60, gc)(random, 1000), fixed(60, 0.45)(random, 4000)
    plant(random, positives, *PLANTED[pattern])
    if " AND " in pattern:  # so that neither word tells the sets apart as well as both
        plant(random, negatives, 0.3, pattern.split(" AND "))
    return searched(search, positives, negatives)[0]


def run(bench: Bench) -> None:
    search, runs = Search(Patterns()), bench.size(40)
    for name in NULLS:
        false = sum(null_trial(search, name, seed, (600, 2400)) for seed in range(runs))
        bench.say(f"{name}: a false finding in {false} of {runs} runs")
    runs = bench.size(5)
    for pattern, gc in product(PLANTED, (0.45, 0.55)):
        first = [planted_trial(search, pattern, seed, gc) for seed in range(runs)]
        right = sum(row["pattern"] == pattern and row["is_significant"] for row in first)
        others = sorted({row["pattern"] for row in first} - {pattern})
        instead = f" (else {'; '.join(others)})" if others else ""
        bench.say(f"{pattern} at GC {gc:.0%} against 45%: first in {right} of {runs}{instead}")
    if DATA.is_dir():
        _real_exons(bench)
    else:
        bench.say("the real study is not at ../shared/data: skipped")


def _real_exons(bench: Bench) -> None:
    """Real exons are not independent bases, and those of one gene are alike."""
    files = {"genome": DATA / "study/genome.fa.gz", "annotation": DATA / "study/genes.gtf.gz"}
    project = spliceql.init(bench.empty("pattern-accuracy"), **files)
    project.refresh("pattern_regions", "genome", "exon_loci")
    side = Members.of_set(project._job(), "constitutive").side(["exonic"], 0)
    search, runs = Search(Patterns()), bench.size(40)

    def part(members: Indices) -> Side:
        exons = side.regions["exonic"].take(members)
        return Side({"exonic": exons}, side.genes[members], side.places[members])

    for name, units in (("exon", side.places), ("gene", side.genes)):
        distinct, unit_of = np.unique(units, return_inverse=True)
        false = 0
        for seed in range(runs):
            draws = np.random.default_rng(seed).random(len(distinct))[unit_of]
            sides = (part(np.flatnonzero(chosen)) for chosen in (draws < 0.07, draws > 0.75))
            false += any(row["is_significant"] for row in compare(search, *sides)[0])
        bench.say(
            f"real exons, labels shuffled by {name}: a false finding in {false} of {runs} runs"
        )
