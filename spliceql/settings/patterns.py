"""[patterns]: the search for patterns that tell two sets of sequences apart."""

from typing import Literal, Self

from pydantic import Field, model_validator

from spliceql.settings.section import Section

PatternClass = Literal["mismatch", "degenerate", "alphabet", "numerical", "composite"]


class Patterns(Section):
    flank: int = Field(100, ge=8, le=10_000)
    """Length of the upstream and downstream regions."""
    margin: int = Field(8, ge=0, le=100)
    """Bases that every region keeps from any splice site."""
    skipped_below: float = Field(0.95, ge=0, le=1)
    """An exon seen skipped is not a negative, unless its inclusion is still this high."""
    classes: list[PatternClass] = ["mismatch", "degenerate", "alphabet", "numerical", "composite"]
    """The classes of pattern to search."""
    min_length: int = Field(4, ge=2, le=8)
    """The shortest word."""
    max_length: int = Field(6, ge=2, le=8)
    """The longest word."""
    mismatches: int = Field(1, ge=0, le=7)
    """The most mismatches that a mismatch pattern allows."""
    degeneracy: int = Field(4, ge=1, le=4**8)
    """The most words that a degenerate pattern stands for."""
    window: int = Field(6, ge=2, le=8)
    """Length of a numerical pattern's window."""
    max_value: int = Field(6, ge=1, le=10)
    """The highest value that a numerical pattern gives a base."""
    score: Literal["presence", "frequency"] = "presence"
    """Contrast the share of sequences that match, or the matches per base (with no composites)."""
    direction: Literal["both", "enriched", "depleted"] = "both"
    """Look for patterns that are commoner in the positives, rarer in them, or both."""
    leaders: int = Field(3, ge=1, le=20)
    """Patterns kept for each region, class, length and direction."""
    matched: bool = True
    """Also search against matched negatives and test on held-out genes. The paper does not."""
    held_out: float = Field(0.5, ge=0.1, le=0.9)
    """The share of genes that the matched search does not see."""
    max_ratio: int = Field(8, ge=1, le=50)
    """The most sequences of one set that are matched to each of the other."""
    gc_tolerance: float = Field(1.5, gt=0, le=10)
    """A GC class is this many binomial standard deviations wide, over the 4th root of the size."""
    rounds: int = Field(8, ge=1, le=20)
    """The most searches; each erases the last one's best patterns, to show what they hid."""
    alpha: float = Field(0.05, gt=0, lt=1)
    """The accepted chance of any false finding in one comparison."""
    seed: int = Field(0, ge=0, lt=2**32)
    """Decides which genes are held out and which sequences are matched."""
    memory_gb: float = Field(2.0, gt=0)
    """A search whose scores would need more memory is refused."""

    @model_validator(mode="after")
    def _searchable(self) -> Self:
        if self.min_length > self.max_length:
            raise ValueError(f"min_length {self.min_length} is above max_length {self.max_length}")
        if not set(self.classes) - {"composite"}:
            raise ValueError("classes needs one besides composite, which pairs the others")
        return self
