"""[reads]: which alignments count, and how a library is measured."""

from pydantic import Field

from spliceql.settings.section import Section


class Reads(Section):
    min_anchor: int = Field(4, ge=1)
    """Aligned bases that a read needs on each side of a junction, in all, to support it."""
    min_mapq: int = Field(10, ge=0, le=255)
    """A record with no NH tag is multi-mapped if its mapping quality is below this."""
    stranded_share: float = Field(0.9, gt=0.5, le=1)
    """A library is stranded if this share of its junction reads lie one way along their introns."""
    stranded_reads: int = Field(20, ge=1)
    """Junction reads of known strand that it takes to call a library stranded."""
    long_read: int = Field(400, ge=1)
    """Reads with a median length above this are long: whole molecules rather than fragments."""
    junction_read_length: int = Field(100, ge=20)
    """The read length taken for junction files. It only weighs them against alignments of the
    same tissue, and cancels otherwise."""
    min_fitting: float = Field(0.25, ge=0, le=1)
    """If a smaller share of a sample's best-supported junctions is annotated or has canonical ends,
    the sample is on another assembly and the refresh stops. 0 turns the check off."""
    mismatch_reads: int = Field(30_000, ge=0, le=1_000_000)
    """Mismatch rates are measured on at most this many reads of each file, evenly spread."""
    gct_samples: int = Field(100, ge=0)
    """A GCT with more samples than this is summed by tissue as it is read, one sample a tissue."""
