"""Reads motifs as IUPAC words: those that are shipped, and users' tables, lists and MEME files."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from spliceql.bases import IUPAC
from spliceql.errors import SpliceqlError

Matrix = NDArray[np.float64]
"""One row per position: the shares of A, C, G and T."""

KNOWN = Path(__file__).parent.parent / "data" / "known_motifs.tsv"
_LETTER_OF = {bases: letter for letter, bases in IUPAC.items()}


@dataclass(frozen=True)
class Motif:
    word: str
    factor: str | None = None
    """The symbol of the protein that binds it. A motif with none is a predicted one."""
    role: str | None = None
    """enhancer, silencer or positional, where that is known."""
    source: str = ""
    group: str | None = None


def known_motifs() -> list[Motif]:
    """The shipped motifs of the main splicing factors."""
    rows = [line.split("\t") for line in KNOWN.read_text("utf-8").splitlines()[1:]]
    return [Motif(word, factor, role, source, factor) for factor, word, role, source in rows]


def consensus(matrix: Matrix, share: float = 0.4, longest: int = 8) -> str:
    """The most informative stretch, as the bases with at least `share` of each row's best."""
    shares = matrix / matrix.sum(axis=1, keepdims=True)
    bits = 2 + (shares * np.log2(np.maximum(shares, 1e-12))).sum(axis=1)
    width = min(longest, len(matrix))
    start = int(np.convolve(bits, np.ones(width), "valid").round(9).argmax())
    letters = (
        _LETTER_OF["".join(b for b, p in zip("ACGT", row, strict=True) if p >= share * row.max())]
        for row in shares[start : start + width]
    )
    return "".join(letters).strip("N")


def meme_matrices(path: Path, text: str) -> Iterator[tuple[str, str, Matrix]]:
    """Each motif's id, factor and letter probabilities."""
    for block in re.split(r"(?m)^MOTIF[ \t]+", text)[1:]:
        names = block.partition("\n")[0].split() or ["?"]
        body = re.search(r"letter-probability matrix.*\n((?:[\d.eE+\-\s]*\n)+)", block + "\n")
        rows = [line.split() for line in body[1].splitlines() if line.strip()] if body else []
        if not rows or any(len(row) != 4 for row in rows):
            raise SpliceqlError(f"{path}: motif {names[0]} has no matrix of four columns.")
        factor = re.split(r"[:)]", names[:2][-1].lstrip("("))[0]
        yield names[0], factor, np.array(rows, float)
