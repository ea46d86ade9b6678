"""Contig names for linkage, which holds on a chromosome whether or not the genome has it."""

import pyarrow as pa
import pyarrow.compute as pc

from spliceql.etl.contigs import Contigs


def chromosomes(names: pa.Array, contigs: Contigs) -> pa.Array:
    """The project's names, else the standard ones; NULL for an alt, random or decoy contig."""
    return pc.coalesce(contigs.resolve_all(names), Contigs().resolve_all(names))


def plink_chromosomes(names: pa.Array, contigs: Contigs) -> pa.Array:
    """As `chromosomes`, but PLINK and old Catalogs write X, Y and M as 23 to 26."""
    codes = pc.index_in(names, pa.array(["23", "24", "25", "XY", "26"]))
    lettered = pa.array(["X", "Y", "X", "X", "MT"]).take(codes)
    own = contigs.resolve_all(names) if contigs.lengths else pa.nulls(len(names), pa.string())
    return pc.coalesce(own, chromosomes(pc.coalesce(lettered, names), contigs))
