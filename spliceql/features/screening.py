"""Keeps count of what became of a file's alleles, and stops if it does not fit the genome."""

from collections import Counter
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from spliceql.bases import decode
from spliceql.errors import Note, SpliceqlError
from spliceql.etl.contigs import counts_of
from spliceql.features.placement import MISMATCH, OUTSIDE, SCORED, STATUSES, Located, Locator

_STRAY_MISMATCHES = 2
"""So few say nothing of the assembly, even in a short file."""


class Screen:
    def __init__(
        self, path: Path, lengths: dict[str, int], locator: Locator, mismatch_share: float
    ) -> None:
        """`lengths` are those that the file declares for its contigs."""
        self._path, self._lengths, self._locator = path, lengths, locator
        self._mismatch_share = mismatch_share
        self._contigs: dict[str, None] = {}
        self._statuses: Counter[str] = Counter()
        self._example = ""

    def locate(self, variants: pa.Table) -> Located:
        """Place the file's next alleles."""
        contigs, names = self._locator.contigs, pc.unique(variants["chrom"]).to_pylist()
        self._contigs |= dict.fromkeys(names)
        contigs.check(self._path, {n: self._lengths.get(n) for n in names if contigs.resolve(n)})
        located = self._locator.locate(variants)
        self._statuses.update(counts_of(located.variants["status"]))
        self._check_assembly(located.variants)
        return located

    def _check_assembly(self, variants: pa.Table) -> None:
        wrong = self._statuses[MISMATCH] + self._statuses[OUTSIDE]
        if wrong and not self._example:
            first = pc.is_in(variants["status"], pa.array([MISMATCH, OUTSIDE])).index(True).as_py()
            self._example = disagreement(self._locator, variants.slice(first, 1).to_pylist()[0])
        names = list(STATUSES)
        compared = self._statuses[OUTSIDE] + sum(
            self._statuses[name] for name in names[names.index(MISMATCH) :]
        )
        if wrong > self._mismatch_share * compared + _STRAY_MISMATCHES:
            raise SpliceqlError(
                f"{self._path} does not match the genome: {wrong:,} of the first {compared:,} REF "
                f"alleles differ ({self._example}). Is it on another assembly?"
            )

    def finish(self, note: Note) -> None:
        """Stop if no contig was known; else give the tally."""
        self._locator.contigs.check(self._path, list(self._contigs))
        total = self._statuses.total()
        skipped = [
            f"{count:,} {name}" for name, count in self._statuses.most_common() if name != SCORED
        ]
        tally = f"{self._path.name}: scored {self._statuses[SCORED]:,} of {total:,} alleles"
        tally += f"; not scored: {', '.join(skipped)}" * bool(skipped)
        note(f"{tally} ({self._example})." if self._example else f"{tally}.")


def disagreement(locator: Locator, variant: dict[str, Any]) -> str:
    """How a variant's REF fails to fit the genome."""
    chrom, pos, ref = variant["chrom"], variant["pos"], variant["ref"]
    if variant["status"] == OUTSIDE:
        return f"{chrom}:{pos} lies outside {chrom}'s {locator.genome.lengths[chrom]:,} bases"
    found = decode(locator.genome.fetch(chrom, pos - 1, pos - 1 + len(ref)))
    return f"{chrom}:{pos} is given as {ref[:20]}, but is {found[:20]} in the genome"
