"""Simulated variants: many at random, and a few that break splice sites behind GWAS hits."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from spliceql.bases import LETTERS, Codes
from spliceql.simulate.panel import write_catalog, write_panel

PLANTED = 6
LEAD_DISTANCE = 130
"""From the planted variant's exon, into the intron: linked to it, but out of the model's reach."""
# What is broken, whether it lies after the exon, and how many intron bases from the edge.
BREAKS = (("donor G", True, 1), ("acceptor A", False, 2), ("acceptor G", False, 1))


def write_variants(
    folder: Path,
    genome: Mapping[str, Codes],
    exons: pd.DataFrame,
    count: int,
    people: int,
    random: np.random.Generator,
) -> dict[str, Path]:
    """The broken exons are drawn from those marked `is_sturdy`: well included everywhere."""
    sturdy = exons[exons.is_sturdy]
    chosen = sturdy.drop_duplicates("gene").sample(PLANTED, random_state=random).sort_index()
    planted = pd.DataFrame(
        [row for n, e in enumerate(chosen.itertuples()) for row in _causal_and_lead(n, e)]
    )
    total = sum(map(len, genome.values()))
    parts = []
    for chrom, bases in genome.items():
        scattered = random.integers(len(bases), size=round(count * len(bases) / total)) + 1
        scattered = scattered[~np.isin(scattered, _splice_sites(exons[exons.chrom == chrom]))]
        rows = pd.DataFrame({"chrom": chrom, "pos": scattered, "tie": 0, "drift": 0.0})
        rows = pd.concat([planted[planted.chrom == chrom], rows]).drop_duplicates("pos")
        ref = bases[rows.pos - 1]
        alt = (ref + random.integers(1, 4, len(ref))) % 4
        # An A/T or C/G lead could not be told from its other strand, so leads are transitions.
        alt = np.where(rows.role == "lead", ref ^ 2, alt)
        letters = LETTERS.view("S1").astype(str)
        parts.append(rows.assign(ref=letters[ref], alt=letters[alt]).sort_values("pos"))
    sites = pd.concat(parts, ignore_index=True)
    sites["id"] = [f"rs{number}" for number in range(9_000_000_001, 9_000_000_001 + len(sites))]
    causal, leads = (sites[sites.role == role].sort_values("tie") for role in ("causal", "lead"))
    truth = causal[["id", "chrom", "pos", "ref", "alt", "gene", "breaks", "trait"]]
    truth.assign(lead=leads.id.to_numpy()).to_csv(
        folder / "true_variants.tsv", sep="\t", index=False
    )

    lengths = {chrom: len(bases) for chrom, bases in genome.items()}
    if not people:
        return {"variants": _write_sites(folder / "variants.vcf", sites)}
    panel, catalog = folder / "panel.vcf.gz", folder / "gwas.tsv"
    columns = ["chrom", "pos", "id", "ref", "alt", "tie", "drift"]
    write_panel(panel, sites[columns], people, int(random.integers(1 << 31)), lengths)
    write_catalog(catalog, leads.assign(risk_allele=leads.alt).to_dict("records"))
    return {"variants": panel, "panel": panel, "gwas": catalog}


def _splice_sites(exons: pd.DataFrame) -> Any:
    """The positions that random variants spare, as selection does."""
    return np.concatenate([exons.start, exons.end])[:, None] + np.arange(-5, 7)


def _causal_and_lead(number: int, exon: Any) -> list[dict[str, Any]]:
    breaks, after, distance = BREAKS[number % len(BREAKS)]

    def position(into_intron: int) -> int:
        right = after == (exon.strand == "+")
        return int(exon.end + into_intron if right else exon.first - into_intron)

    trait = f"simulated trait {number + 1}"
    shared = {"chrom": exon.chrom, "tie": number + 1, "gene": exon.gene, "trait": trait}
    return [
        {**shared, "role": "causal", "pos": position(distance), "drift": 0.0, "breaks": breaks},
        {**shared, "role": "lead", "pos": position(LEAD_DISTANCE), "drift": 0.01},
    ]


def _write_sites(path: Path, sites: pd.DataFrame) -> Path:
    table = sites[["chrom", "pos", "id", "ref", "alt"]].assign(qual=".", filter=".", info=".")
    with path.open("w") as file:
        file.write("##fileformat=VCFv4.2\n#" + "\t".join(table.columns.str.upper()) + "\n")
        table.to_csv(file, sep="\t", index=False, header=False)
    return path
