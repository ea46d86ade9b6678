"""Simulated reference panels and GWAS Catalog tables."""

import math
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

BLOCK = 20_000
"""Bases between recombinations: free sites are linked within a block, and not across blocks."""
SITES_PER_BRANCH = 4
TIED_FREQUENCY = 0.3
CATALOG_COLUMNS = (
    "PUBMEDID", "STUDY", "DISEASE/TRAIT", "CHR_ID", "CHR_POS", "STRONGEST SNP-RISK ALLELE", "SNPS",
    "SNP_ID_CURRENT", "P-VALUE", "PVALUE_MLOG", "OR or BETA", "95% CI (TEXT)", "MAPPED_TRAIT",
)  # fmt: skip


def write_panel(
    path: Path,
    sites: Any,
    people: int = 200,
    seed: int = 0,
    contigs: Mapping[str, int] | None = None,
    rarest: float = 0.01,
) -> None:
    """A phased, bgzipped VCF over `sites`, a table of chrom, pos, id, ref and alt.

    Sites with the same `tie` k ride the same haplotypes, and those with -k the others, but for a
    share `drift` of haplotypes. Both columns are optional, and a tie of 0 leaves a site free.
    """
    import pysam

    table = pa.table(sites).sort_by([("chrom", "ascending"), ("pos", "ascending")])
    lengths = contigs or dict.fromkeys(table["chrom"].unique().to_pylist())
    columns = ["#CHROM", "POS", "ID", "REF", "ALT", "QUAL", "FILTER", "INFO", "FORMAT"]
    header = [
        "##fileformat=VCFv4.2",
        "##source=spliceql simulation",
        *(f"##contig=<ID={c}{f',length={n}' if n else ''}>" for c, n in lengths.items()),
        '##FORMAT=<ID=GT,Number=1,Type=String,Description="Genotype">',
        "\t".join(columns + [f"person{number + 1}" for number in range(people)]),
    ]
    rows = (site for batch in table.to_batches(10_000) for site in batch.to_pylist())
    random = np.random.default_rng(seed)
    # htslib takes the compression level in the mode, which pysam's annotations leave out.
    with pysam.BGZFile(str(path), "wb1", None) as file:  # type: ignore[arg-type]
        file.write("\n".join([*header, ""]).encode())
        for _, block in groupby(rows, lambda site: (site["chrom"], site["pos"] // BLOCK)):
            file.write(b"".join(_lines(list(block), 2 * people, rarest, seed, random)))


def _lines(
    block: list[dict[str, Any]], count: int, rarest: float, seed: int, random: np.random.Generator
) -> Iterator[bytes]:
    """Each free site falls on a branch: a run of the block's shuffled haplotypes."""
    rank = random.permutation(count)
    # Log-uniform frequencies are the neutral spectrum, in which most variants are rare.
    sizes = np.geomspace(count * rarest, count, 1000, endpoint=False).clip(1).astype(int)
    branches = []
    for size in random.choice(sizes, 1 + len(block) // SITES_PER_BRANCH):
        first = random.integers(count - size + 1)
        branches.append(_calls((rank >= first) & (rank < first + size)))
    for site, branch in zip(block, random.integers(len(branches), size=len(block)), strict=True):
        calls = branches[branch]
        if tie := site.get("tie"):
            tied = np.random.default_rng([seed, abs(tie)]).random(count) < TIED_FREQUENCY
            drifted = random.random(count) < (site.get("drift") or 0)
            calls = _calls(tied ^ (tie < 0) ^ drifted)
        fixed = [site["chrom"], site["pos"], site["id"] or ".", site["ref"], site["alt"]]
        yield "\t".join([*map(str, fixed), ".", ".", ".", "GT\t"]).encode()
        yield calls


def _calls(carriers: NDArray[np.bool_]) -> bytes:
    text = np.empty(2 * len(carriers), np.uint8)
    text[::2] = carriers + ord("0")
    text[1::4], text[3::4], text[-1] = ord("|"), ord("\t"), ord("\n")
    return text.tobytes()


def write_catalog(path: Path, associations: Iterable[Mapping[str, Any]]) -> None:
    """A table in the GWAS Catalog's form.

    An association has trait, id, chrom, pos and risk_allele, and may have p_value and odds_ratio.
    """
    lines = ["\t".join(CATALOG_COLUMNS)]
    for hit in associations:
        p_value = hit.get("p_value", 1e-10)
        cells = [
            "", "Simulated study", hit["trait"], hit["chrom"].removeprefix("chr"), hit["pos"],
            f"{hit['id']}-{hit['risk_allele']}", hit["id"], hit["id"].removeprefix("rs"),
            f"{p_value:.0e}", -math.log10(p_value), hit.get("odds_ratio", 1.3), "[NR]",
            hit["trait"],
        ]  # fmt: skip
        lines.append("\t".join(map(str, cells)))
    path.write_text("\n".join([*lines, ""]), "utf-8")
