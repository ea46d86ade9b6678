"""The measured variants as one table, and their folds."""

import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from spliceql.etl.minigenes import checked, minigenes_in
from spliceql.features.minigenes import Minigenes

FOLDS, LOCKED_FOLD = 5, 0
SCANS = {"fas_exon6": "FAS", "ron_exon11": "MST1R", "smn1_exon7": "SMN1", "wt1_exon5": "WT1"}
"""The assays of a single exon, and their genes."""
ASSAYS = ("mfass", "vexseq", "mapsy", *SCANS)
NEVER_TRAINED = "SMN1"
"""The shipped weights never see this gene, so that examples can show it."""


def fold_of(gene: str) -> int:
    """The same in every assay. Each open fold takes one of the scans, which are few and large."""
    genes = list(SCANS.values())
    return 1 + genes.index(gene) if gene in genes else zlib.crc32(gene.encode()) % FOLDS


@dataclass(frozen=True)
class Assays:
    rows: pd.DataFrame
    """The files' columns, with assay, fold, is_exonic and the `measured` effect."""
    alleles: Minigenes

    @classmethod
    def read(cls, folder: Path) -> Self:
        rows = pd.concat([_assay(folder, name) for name in ASSAYS], ignore_index=True)
        if (rows.groupby("exon")["gene"].nunique() > 1).any():
            raise ValueError("An exon has two gene names, and so could lie in two folds.")
        first = rows["upstream_intron"].str.len()
        rows["is_exonic"] = (rows["offset"] - first).between(0, rows["exon"].str.len() - 1)
        rows["fold"] = rows["gene"].map(fold_of)
        return cls(rows, Minigenes.of(checked(minigenes_in(rows))))

    def of(self, assay: str) -> np.ndarray:
        return (self.rows["assay"] == assay).to_numpy()


def _assay(folder: Path, name: str) -> pd.DataFrame:
    rows = pd.read_csv(folder / f"{name}.tsv.gz", sep="\t")
    if name == "mapsy":  # some ratios are infinite
        measured = rows[["log2_vivo_ratio", "log2_vitro_ratio"]].clip(-4, 4).mean(axis=1)
    else:
        measured = rows["log2_rel_enrichment" if name == "wt1_exon5" else "delta_psi"]
    return rows.assign(assay=name, measured=measured).dropna(subset="measured")
