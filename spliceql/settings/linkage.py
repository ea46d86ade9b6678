"""[linkage]: from GWAS hits to the variants that travel with them."""

from pydantic import Field

from spliceql.settings.section import Section


class Linkage(Section):
    window: int = Field(500_000, ge=0, le=250_000_000)
    """How far from a lead SNP, in bases on either side, its proxies may lie."""
    min_r2: float = Field(0.8, gt=0, le=1)
    """The least r2 with the lead that makes a variant its proxy."""
    min_haplotype_frequency: float = Field(0.001, ge=0, le=1)
    """Rarer haplotypes are tallied and left out of `haplotype_effects`; 0 keeps every one."""
    min_rsid_agreement: float = Field(0.9, gt=0, le=1)
    """Hits join by position only if this share of those joined by rsID have the panel's."""
    min_position_agreement: float = Field(0.25, gt=0, le=1)
    """With no rsID in common: only if this share of positions fall on a panel variant."""
