"""[variants]: which alleles are scored, and against which exons."""

from pydantic import Field

from spliceql.settings.section import Section


class Variants(Section):
    reach: int = Field(100, ge=2, le=1000)
    """A variant is scored for each exon within this many bases. The effect model reads 100 into
    each intron, so further out only `p_high_alt` can move; the thesis takes 250."""
    longest: int = Field(1000, ge=1, le=100_000)
    """An allele that removes or adds more bases than this is not scored."""
    mismatch_share: float = Field(0.25, ge=0, le=1)
    """A file is refused as being on another assembly when more than this share of its REF
    alleles, and two more, differ from the genome."""
    p_high: bool = True
    """Whether the tissue models score each allele too. Without them scoring is faster."""
