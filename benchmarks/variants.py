"""Scoring a million variants on the real study's exons, beside bcftools and MMSplice.

MMSPLICE_PYTHON names the Python of an environment that has MMSplice:

    pip install tensorflow-cpu==2.15.1 'numpy<2' 'setuptools<80' kipoiseq 'pyranges<0.0.126' \\
        scipy tqdm click cyvcf2 scikit-learn
    pip install --no-deps mmsplice==2.4.0
"""

import os
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

import spliceql
from benchmarks.harness import DATA, ROOT, SPLICEQL, Bench
from spliceql.bases import N, decode
from spliceql.pipeline.scorer import Scorer

STUDY = DATA / "study"
HEADER = "##fileformat=VCFv4.2\n{}#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n"


def run(bench: Bench) -> None:
    inputs = bench.generated("variants", lambda folder: write_inputs(folder, bench.size(1_000_000)))
    out = bench.empty("variants-out")

    def score(label: str, project: str, source: object, target: str) -> None:
        command = (*SPLICEQL, "-C", inputs / project, "score", source, "-o", out / target)
        timing = bench.time(label, *command)
        if target.endswith(".parquet"):
            pairs = pd.read_parquet(out / target, columns=["variant_id", "exon_id"])
            bench.say(f"{len(pairs.drop_duplicates()) / timing.cpu:,.0f} pairs per CPU second")

    for project, models in (("bare", ()), ("tissues", ("bayes1_networks",))):
        bench.quietly(
            *SPLICEQL, "-C", inputs / project, "refresh", "genome", "exon_tissues", *models
        )
    one = (inputs / "one.txt").read_text()
    bench.quietly(*SPLICEQL, "-C", inputs / "tissues", "explain", one)  # compiles the kernels
    bench.time(
        "score one variant, 8 tissues", *SPLICEQL, "-C", inputs / "tissues", "score", one, repeats=3
    )
    bench.time(
        "explain one variant", *SPLICEQL, "-C", inputs / "tissues", "explain", one, repeats=3
    )

    near, quarter, far = (inputs / f"{name}.vcf" for name in ("near", "quarter", "far"))
    score("score a quarter of the variants near exons", "bare", quarter, "quarter.parquet")
    score("score variants near exons to Parquet", "bare", near, "near.parquet")
    score("the same to TSV", "bare", near, "near.tsv")
    score("the same to bgzipped VCF", "bare", near, "near.vcf.gz")
    score("score a quarter of them with 8 tissue models", "tissues", quarter, "tissues.parquet")
    score("score variants far from exons", "bare", far, "far.tsv")
    score("the same to VCF", "bare", far, "far.vcf")
    if shutil.which("bcftools"):
        bench.time("bcftools view of those", "bcftools", "view", far, "-o", out / "copy.vcf")
    else:
        bench.say("bcftools is not installed")
    score_sequences(bench, inputs, out)


def score_sequences(bench: Bench, inputs: Path, out: Path) -> None:
    command = ("score", "--sequences", inputs / "sequences.tsv", "-o", out / "sequences.tsv")
    timing = bench.time("score --sequences, MFASS rows repeated", *SPLICEQL, *command)
    rate = bench.size(1_000_000) / timing.cpu
    bench.say(f"{rate:,.0f} pairs per CPU second")
    if python := os.environ.get("MMSPLICE_PYTHON"):
        rows = bench.size(40_000)
        script = ROOT / "benchmarks" / "mmsplice_peer.py"
        peer = bench.time(
            f"MMSplice, {rows:,} of those rows", python, script, inputs / "sequences.tsv", rows
        )
        theirs = rows / peer.cpu
        bench.say(
            f"{theirs:,.0f} pairs per CPU second; spliceql does {rate / theirs:.0f} times that"
        )
    else:
        bench.say("MMSPLICE_PYTHON is not set")


def write_inputs(folder: Path, count: int) -> None:
    files = {"genome": STUDY / "genome.fa.gz", "annotation": STUDY / "genes.gtf.gz"}
    spliceql.init(
        folder / "tissues",
        **files,
        psi=STUDY / "psi.tsv.gz",
        expression=STUDY / "expression.tsv.gz",
    )
    project = spliceql.init(folder / "bare", **files)
    project.refresh("exon_tissues", "genome")
    scorer, rng = Scorer(project._job()), np.random.default_rng(0)

    query = "select chrom, chrom_start, chrom_end from exon_spans where is_internal order by all"
    exons = project.sql(query).df().sample(2 * count, replace=True, random_state=0)
    near = exons[["chrom"]].assign(pos=rng.integers(exons.chrom_start - 90, exons.chrom_end + 90))
    anywhere = rng.integers(100_000, scorer.genome.lengths["chr20"] - 100_000, 2 * count)
    far = pd.DataFrame({"chrom": "chr20", "pos": anywhere})
    near, far = (
        variants_at(scorer, places, status, count, rng)
        for places, status in ((near, "scored"), (far, "far_from_exons"))
    )
    contigs = "".join(f"##contig=<ID={name}>\n" for name in scorer.genome.lengths)
    for name, variants in (("near", near), ("quarter", near[: count // 4]), ("far", far)):
        fields = variants.assign(id=".", qual=".", filter=".", info=".")
        columns = ["chrom", "pos", "id", "ref", "alt", "qual", "filter", "info"]
        lines = fields[columns].to_csv(sep="\t", header=False, index=False)
        (folder / f"{name}.vcf").write_text(HEADER.format(contigs) + lines)
    (folder / "one.txt").write_text("{chrom}:{pos}:{ref}:{alt}".format(**near.iloc[0]))

    columns = ["variant_id", "upstream_intron", "exon", "downstream_intron", "offset", "ref", "alt"]
    assay = pd.read_csv(DATA / "assays" / "mfass.tsv.gz", sep="\t", usecols=columns)
    rows = assay.iloc[np.arange(count) % len(assay)].assign(variant_id=np.arange(count))
    rows.to_csv(folder / "sequences.tsv", sep="\t", index=False)


def variants_at(
    scorer: Scorer, places: pd.DataFrame, status: str, count: int, rng: np.random.Generator
) -> pd.DataFrame:
    """Distinct, sorted variants that have this status; a tenth are indels of up to four bases."""
    windows = scorer.genome.windows(places.chrom, places.pos - 1, places.pos + 4).codes
    bases = windows.reshape(-1, 5)
    text, other = (
        decode(windows),
        decode(((bases[:, 0] + rng.integers(1, 4, len(bases))) % N).astype(np.uint8)),
    )
    ref, alt = [], []
    for row, change in enumerate(
        rng.choice(range(-4, 5), len(bases), p=[0.0125] * 4 + [0.9] + [0.0125] * 4).tolist()
    ):
        first = text[5 * row]
        ref.append(text[5 * row : 5 * row + 1 + max(-change, 0)])
        alt.append(first + other[row : row + change] * (change > 0) if change else other[row])
    table = pa.table(
        {"chrom": list(places.chrom), "pos": places.pos.to_numpy(), "ref": ref, "alt": alt}
    )
    variants = scorer.locate(table).variants.to_pandas().query("status == @status")
    return variants.drop_duplicates()[:count].sort_values(["chrom", "pos"])
