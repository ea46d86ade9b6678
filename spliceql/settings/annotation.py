"""[annotation]: contigs, the assembly check, loci and events."""

from pydantic import Field

from spliceql.settings.section import Section


class Annotation(Section):
    minor_contigs: bool = False
    """Keep the alt, random, patch and decoy contigs of the genome or annotation."""
    min_canonical: float = Field(0.5, ge=0, le=1)
    """Stop if a smaller share of a file's splice sites is GT-AG, GC-AG or AT-AC in the genome."""
    min_annotated: float = Field(0.1, ge=0, le=1)
    """With no genome, stop if a smaller share of a table's exons in genes has an annotated edge."""
    locus_margin: int = Field(20_000, ge=0, le=10_000_000)
    """An exon with no gene shares its locus, and so its fold, with all within this many bases."""
    min_junction_reads: int = Field(3, ge=1)
    """Reads, in one sample, that a junction needs to form events that are not annotated."""
    min_junction_share: float = Field(0.01, ge=0, le=1)
    """The share that it needs of the reads of the strongest junction at either of its sites."""
    longest_novel_exon: int = Field(500, ge=0, le=100_000)
    """The longest exon, or extension of one, that is inferred from junctions alone."""
    rmats_groups: list[str] = Field(["group1", "group2"], min_length=2, max_length=2)
    """The tissues that the two sample groups of rMATS files stand for."""
