"""[inputs]: the files of a study. Each is optional."""

from typing import Annotated

from pydantic import BeforeValidator

from spliceql.settings.section import Section

Paths = Annotated[list[str], BeforeValidator(lambda v: [v] if isinstance(v, str) else v)]


class Inputs(Section):
    genome: str | None = None
    """FASTA, plain or compressed."""
    annotation: str | None = None
    """GTF, GFF3 or genePred."""
    samples: str | None = None
    """A sample sheet: `sample`, `tissue` and the `path` of an alignment or junction file."""
    junctions: str | None = None
    """A GTEx junction GCT."""
    attributes: str | None = None
    """The GTEx sample attributes that give that GCT's tissues."""
    psi: Paths = []
    """Inclusion tables: plain, rMATS or vast-tools."""
    expression: str | None = None
    """A table of genes by tissues."""
    conservation: Paths = []
    """bigWig, wigFix or bedGraph: one file, or one per chromosome."""
    motifs: Paths = []
    """More motifs: tables, word lists or MEME files."""
    variants: Paths = []
    """VCF or BCF files of variants to score."""
    gwas: str | None = None
    """The GWAS Catalog, or a list of rsIDs or positions."""
    panel: Paths = []
    """A reference panel: one VCF or BCF, or one per chromosome."""
    people: str | None = None
    """The panel's people to keep, one to a line."""
    ld: Paths = []
    """PLINK `.ld` or `.vcor` files, in place of a panel."""
