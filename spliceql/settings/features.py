"""[features]: the regions around an exon, the motifs looked for there, and their weights."""

from pydantic import Field

from spliceql.settings.section import Section


class Features(Section):
    flank: int = Field(250, ge=25, le=2000)
    """The bases of an intron region. An intron shorter than twice this is halved."""
    known_motifs: bool = True
    """Use the shipped motifs of splicing factors, beside any in `inputs.motifs`."""
    consensus_share: float = Field(0.4, gt=0, le=1)
    """A matrix's consensus allows each base with this share of the position's commonest."""
    consensus_length: int = Field(8, ge=4, le=15)
    """A longer matrix is cut to its most informative stretch of this length."""
    matrices_per_factor: int = Field(8, ge=1)
    """The most words kept from one file's matrices for a factor, the commonest first."""
    rescue_z: float = Field(2.5, gt=0)
    """A predicted enhancer is above this z in both comparisons; a silencer is below minus this."""
    weak_share: float = Field(0.25, gt=0, le=0.5)
    """This share of constitutive exons have weak sites, and the same share strong ones."""
    predicted_words: int = Field(300, ge=0, le=2048)
    """The most enhancers, and silencers, derived from the genome; 0 derives none."""
    predicted_groups: int = Field(6, ge=1, le=100)
    """The most groups into which one set of predicted motifs is clustered."""
    motif_pseudocount: float = Field(1.0, gt=0)
    """Added to a motif's hits in exons, and in introns, for its contrast M."""
    min_exon_conservation: float = Field(0.01, gt=0, le=1)
    """The least Ce by which an exon's motif scores are divided."""
    expression_pseudocount: float = Field(1.0, gt=0)
    """Added to a factor's expression, and to its median, before the log of their ratio."""
    profile_exon: int = Field(50, ge=10, le=500)
    """How far profiles reach into an exon from each end."""
    profile_intron: int = Field(250, ge=10, le=2000)
    """How far profiles reach into each intron, at most to the end of its region."""
    profile_bin: int = Field(10, ge=1, le=100)
    """The bases that share a row of `motif_profiles`."""
