"""Motifs as IUPAC words, and the known ones that are shipped."""

from dataclasses import dataclass

from spliceql.data import KNOWN_MOTIFS

SHORTEST_WORD = 4
LONGEST_WORD = 15  # the scan packs four bits a letter into a signed 64-bit integer
ROLES = ("enhancer", "silencer", "positional")


@dataclass(frozen=True)
class Motif:
    word: str
    factor: str | None = None
    """The symbol of the protein that binds it. A motif with none is a predicted one."""
    role: str | None = None
    """One of ROLES, where that is known."""
    source: str = ""
    group: str | None = None


def known_motifs() -> list[Motif]:
    """The shipped motifs of the main splicing factors."""
    rows = [line.split("\t") for line in KNOWN_MOTIFS.read_text("utf-8").splitlines()[1:]]
    return [Motif(word, factor, role, source, factor) for factor, word, role, source in rows]
