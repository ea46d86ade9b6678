"""Motif matrices: reading them from MEME text, and their consensus words."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from spliceql.bases import IUPAC
from spliceql.errors import SpliceqlError

Matrix = NDArray[np.float64]
"""One row per position: counts or shares of A, C, G and T."""

_LETTER_OF = {bases: letter for letter, bases in IUPAC.items()}
_ROWS = re.compile(r"letter-probability matrix(.*)\n((?:[ \t]*(?:[\d.][\d.eE+\- \t]*)?\n)+)")


def consensus(matrix: Matrix, share: float, longest: int) -> str:
    """The most informative stretch, as the bases with at least `share` of each row's commonest."""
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
    """Each motif's id, its factor and its matrix.

    The factor is the motif's second name, else its id. ATtRACT writes it `SRSF1:ENSG...:17`, and
    CISBP-RNA `(SRSF3)_(Drosophila...)` where it is inferred from another species.
    """
    blocks = re.split(r"(?m)^MOTIF[ \t]+", text + "\n")[1:]
    if not blocks:
        raise SpliceqlError(f"{path} is a MEME file with no MOTIF line. Check that it is whole.")
    for block in blocks:
        names = block.partition("\n")[0].split() or ["?"]
        if (matrix := _probabilities(block)) is None:
            raise SpliceqlError(
                f"{path}: motif {names[0]} needs a letter-probability matrix of w rows, each with "
                "the shares of A, C, G and T or U. Is the file truncated, or of protein motifs?"
            )
        yield names[0], re.split(r"[:)]", names[:2][-1].lstrip("("))[0] or names[0], matrix


def _probabilities(block: str) -> Matrix | None:
    if not (found := _ROWS.search(block)):
        return None
    try:
        matrix = np.array([row.split() for row in found[2].splitlines() if row.strip()], float)
    except ValueError:
        return None
    width = re.search(r"\bw\s*=\s*(\d+)", found[1])
    if matrix.shape != (int(width[1]) if width else len(matrix), 4):
        return None
    return matrix if np.isfinite(matrix).all() and 0 <= matrix.min() < matrix.sum(1).min() else None
