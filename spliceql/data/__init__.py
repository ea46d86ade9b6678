"""The files that ship with the package. NOTICE says where their figures come from."""

from pathlib import Path

FOLDER = Path(__file__).parent
CONTIG_ALIASES = FOLDER / "contig_aliases.tsv"
MAXENT = FOLDER / "maxent.npz"
KNOWN_MOTIFS = FOLDER / "known_motifs.tsv"
EFFECT_WEIGHTS = FOLDER / "effects.npz"
