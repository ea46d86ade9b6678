"""Writes a whole simulated study as the files that users bring, and its truth beside them."""

from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from spliceql.bases import LETTERS, ranges
from spliceql.simulate.genes import ALTERNATIVE, EXONS, FACTORS, Chromosome, simulate_chromosome
from spliceql.simulate.reads import Transcript, write_bam
from spliceql.simulate.variants import write_variants

TISSUES = ("adipose", "brain", "colon", "heart", "liver", "muscle", "spleen", "testis")
CONSTITUTIVE_LEVEL = 1.0
CONSERVED_FLANK = 260
_STEP = 20  # bases per value of the conservation track


@dataclass(frozen=True)
class Design:
    """The defaults are the demo's."""

    genes: int = 320
    """Each has five internal exons, two of them alternative."""
    chromosomes: int = 2
    tissues: int = len(TISSUES)
    intron: int = 700
    """The mean length."""
    reads_per_gene: int = 500
    """In each tissue's BAM. With 0, inclusion is written as a PSI table."""
    variants: int = 3000
    people: int = 100
    """In the phased panel. With 0, there is no panel and no GWAS table."""
    seed: int = 0


def write_study(folder: Path, design: Design) -> dict[str, Path]:
    """Returns the files by their key of [inputs]. `true_*.tsv` hold what was planted."""
    folder.mkdir(parents=True, exist_ok=True)
    random = np.random.default_rng(design.seed)
    chromosomes = {
        f"chr{number}": simulate_chromosome(len(genes), design.intron, random)
        for number, genes in enumerate(np.array_split(range(design.genes), design.chromosomes), 1)
    }
    tissues = [*TISSUES, *(f"tissue_{n + 1}" for n in range(len(TISSUES), design.tissues))]
    tissues = tissues[: design.tissues]
    plentiful = np.array([
        [t in factor.tissues if t in TISSUES else random.random() < 0.3 for t in tissues]
        for factor in FACTORS
    ])  # fmt: skip
    levels = np.concatenate([_levels(c, plentiful) for c in chromosomes.values()])
    exons = _exons(chromosomes)
    internal = exons.number.between(1, EXONS - 2).to_numpy()
    truth = pd.DataFrame(levels.reshape(len(exons), -1).round(4), columns=tissues)
    truth = pd.concat([exons[["chrom", "first", "end", "strand"]], truth], axis=1)[internal]
    _save(truth.rename(columns={"first": "start"}), folder / "true_inclusion.tsv")
    transcripts = _transcripts(exons)
    expression = random.lognormal(3, 0.3, (design.genes, len(tissues)))

    files = {
        "genome": _write_genome(folder / "genome.fa", chromosomes),
        "annotation": _write_annotation(folder / "genes.gtf", exons),
        "expression": _write_expression(folder, exons, expression, plentiful, tissues),
        "conservation": _write_conservation(folder / "phastcons.bw", chromosomes, random),
    }
    genome = {name: chromosome.bases for name, chromosome in chromosomes.items()}
    exons["is_sturdy"] = internal & (levels.min(axis=2).ravel() > 0.9)
    files |= write_variants(folder, genome, exons, design.variants, design.people, random)
    if not design.reads_per_gene:
        return files | {"psi": folder / "true_inclusion.tsv"}
    for number, tissue in enumerate(tissues):
        kept = levels[:, ALTERNATIVE, number]
        shares = [np.where(pattern, kept, 1 - kept).prod(axis=1) for pattern in _PATTERNS]
        abundances = (np.stack(shares, axis=1) * expression[:, [number]]).ravel()
        reads = design.genes * design.reads_per_gene
        write_bam(folder / f"{tissue}.bam", genome, transcripts, abundances, reads, seed=number)
    sheet = {"sample": tissues, "tissue": tissues, "path": [f"{t}.bam" for t in tissues]}
    return files | {"samples": _save(pd.DataFrame(sheet), folder / "samples.tsv")}


_PATTERNS = list(product([True, False], repeat=len(ALTERNATIVE)))
"""A gene's transcripts: which alternative exons each keeps."""
_KEPT = [
    [n for n in range(EXONS) if n not in ALTERNATIVE or pattern[ALTERNATIVE.index(n)]]
    for pattern in _PATTERNS
]


def _levels(chromosome: Chromosome, plentiful: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Inclusion by [gene, exon, tissue]."""
    effects = np.array([factor.effect for factor in FACTORS])[:, None] * plentiful
    logits = chromosome.strength[..., None] + chromosome.targets @ effects
    levels = np.full((len(logits), EXONS, plentiful.shape[1]), CONSTITUTIVE_LEVEL)
    levels[:, ALTERNATIVE] = 1 / (1 + np.exp(-logits))
    return levels


def _exons(chromosomes: dict[str, Chromosome]) -> pd.DataFrame:
    parts = [
        pd.DataFrame({
            "chrom": name,
            "start": c.starts.ravel(),
            "first": c.starts.ravel() + 1,
            "end": c.ends.ravel(),
            "strand": np.where(c.minus, "-", "+").repeat(EXONS),
        })
        for name, c in chromosomes.items()
    ]  # fmt: skip
    exons = pd.concat(parts, ignore_index=True)
    genes = [f"SIM{number + 1:05}" for number in exons.index // EXONS]
    return exons.assign(gene=genes, number=exons.index % EXONS)


def _transcripts(exons: pd.DataFrame) -> list[Transcript]:
    spans = exons[["start", "end"]].to_numpy().reshape(-1, EXONS, 2).tolist()
    firsts = exons[::EXONS]
    return [
        Transcript(chrom, strand, sorted(tuple(gene[n]) for n in kept))
        for chrom, strand, gene in zip(firsts.chrom, firsts.strand, spans, strict=True)
        for kept in _KEPT
    ]


def _save(table: pd.DataFrame, path: Path) -> Path:
    table.to_csv(path, sep="\t", index=False)
    return path


def _write_genome(path: Path, chromosomes: dict[str, Chromosome]) -> Path:
    with path.open("wb") as file:
        for name, chromosome in chromosomes.items():
            letters = LETTERS[chromosome.bases]
            whole = len(letters) // 60 * 60
            lines = np.pad(letters[:whole].reshape(-1, 60), [(0, 0), (0, 1)], constant_values=10)
            file.write(f">{name} simulated\n".encode() + lines.tobytes())
            file.write(letters[whole:].tobytes() + b"\n" * (whole < len(letters)))
    return path


def _write_annotation(path: Path, exons: pd.DataFrame) -> Path:
    with path.open("w") as file:
        for number, kept in enumerate(_KEPT, 1):
            file.writelines(
                f"{e.chrom}\tsimulated\texon\t{e.first}\t{e.end}\t.\t{e.strand}\t.\t"
                f'gene_id "{e.gene}"; transcript_id "{e.gene}-{number}"; gene_name "{e.gene}";\n'
                for e in exons[exons.number.isin(kept)].itertuples()
            )
    return path


def _write_expression(
    folder: Path, exons: pd.DataFrame, genes: Any, plentiful: NDArray[np.bool_], tissues: list[str]
) -> Path:
    names = [*exons.gene[::EXONS], *(factor.name for factor in FACTORS)]
    table = pd.DataFrame(np.vstack([genes, np.where(plentiful, 100, 3)]).round(1), columns=tissues)
    table.insert(0, "gene_name", names)
    table.insert(0, "gene_id", names)
    return _save(table, folder / "expression.tsv")


def _write_conservation(
    path: Path, chromosomes: dict[str, Chromosome], random: np.random.Generator
) -> Path:
    """Exons are conserved, and so are the flanks of those that a factor regulates."""
    import pybigtools

    def intervals() -> Any:
        for name, c in sorted(chromosomes.items()):
            regulated = np.zeros(c.starts.shape, bool)
            regulated[:, ALTERNATIVE] = c.targets.any(axis=2)
            means = np.zeros(len(c.bases) // _STEP + 1, np.float32)
            for flank, chosen, mean in (
                (CONSERVED_FLANK, slice(None), 0.1),
                (130, regulated, 0.6),
                (6, slice(None), 0.85),
            ):
                first = (c.starts[chosen].ravel() - flank) // _STEP
                means[ranges(first, (c.ends[chosen].ravel() + flank) // _STEP - first)] = mean
            steps = np.flatnonzero(means)
            values = (means[steps] + random.normal(0, 0.1, len(steps))).clip(0, 1).round(2)
            for start, value in zip((steps * _STEP).tolist(), values.tolist(), strict=True):
                yield name, start, start + _STEP, value

    lengths = {name: len(chromosome.bases) for name, chromosome in chromosomes.items()}
    pybigtools.open(str(path), "w").write(lengths, intervals())
    return path
