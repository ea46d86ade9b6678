"""[inclusion]: how read counts become inclusion levels."""

from typing import Literal

from pydantic import Field

from spliceql.settings.section import Section


class Inclusion(Section):
    counts: Literal["junction and body", "junction", "per junction", "thesis"] = "junction and body"
    """Which reads of an alignment file show inclusion: junction and body reads; junction reads,
    each once; the two edges' counts summed; or all reads with the thesis's lengths for 32-nt reads.
    Junction files and long reads are always counted per junction."""
    thesis_positions: int = Field(28, ge=1)
    """Positions at which a junction read can start, when `counts` is `thesis`."""
    pseudocount: float = Field(1.0, ge=0)
    """Reads added to each exon or event, shared between inclusion and exclusion by length."""
    min_reads: int = Field(10, ge=0)
    """Junction reads that a level needs."""
    min_reads_with_body: bool = False
    """Count body reads towards `min_reads` too, as the thesis does."""
    imbalance: float = Field(10.0, ge=1)
    """An exon gets no level if one edge has more than this many times the reads of the other."""
    imbalance_reads: int = Field(10, ge=1)
    """Reads that the fuller edge needs before the two are compared."""
    interval_z: float = Field(1.96, gt=0)
    """The interval's half-width in standard errors: 1.96 gives 95%."""
