"""The effect model's training and accuracy, and how it behaves on the real study's genome.

benchmarks/variants.py times scoring.
"""

import sys

import pandas as pd
import pyarrow as pa
from sklearn.metrics import average_precision_score, roc_auc_score

import spliceql
from benchmarks.harness import DATA, Bench
from spliceql.pipeline.scorer import Scorer

STUDY = DATA / "study"
VARIANT = ["chrom", "pos", "ref", "alt"]


def run(bench: Bench) -> None:
    if bench.scale >= 1:
        train = (sys.executable, "-m", "spliceql.models.effects.training")
        timing = bench.time("train and evaluate", *train, DATA, bench.empty("effects") / "new.npz")
        for line in timing.output.splitlines()[1:]:
            bench.say("{} ({}, {} rows): {}".format(*line.split("\t")))
    else:
        bench.say("training has one size, and is skipped at a smaller scale")
    project = spliceql.init(
        bench.empty("effects-study"),
        genome=STUDY / "genome.fa.gz",
        annotation=STUDY / "genes.gtf.gz",
        psi=STUDY / "psi.tsv.gz",
        expression=STUDY / "expression.tsv.gz",
    )
    project.refresh("genome", "exon_tissues", "bayes1_networks")
    common_snps(bench, project)
    mfass_on_the_genome(bench, project)


def common_snps(bench: Bench, project: spliceql.Project) -> None:
    effects = project.score(STUDY / "1000g.vcf.gz").groupby(["variant_id", "exon_id"])
    effects = effects[["delta_psi", "p_disrupt"]].mean()
    bench.say(
        f"{len(effects):,} pairs of a 1000 Genomes variant and an exon: median delta_psi "
        f"{effects.delta_psi.median():.5f}, median p_disrupt {effects.p_disrupt.median():.4f}"
    )


def mfass_on_the_genome(bench: Bench, project: spliceql.Project) -> None:
    """The thesis's own test; and whole flanks from a VCF, against the assay's short ones."""
    assay = pd.read_csv(DATA / "assays" / "mfass.tsv.gz", sep="\t").drop(columns="ref_psi")
    short = spliceql.score_sequences(assay)["delta_logit"]
    assay = assay.assign(ref=assay.genome_ref, alt=assay.genome_alt, short=short)
    assay["length"] = assay.exon.str.len()
    located = Scorer(project._job()).locate(pa.table(assay[VARIANT].to_dict("list"))).variants
    present = assay[(located["status"].to_numpy() == "scored")]
    scores = project.score(list(present[VARIANT].astype(str).agg(":".join, axis=1).unique()))
    first, last = scores.exon_id.str.extract(r":(\d+)-(\d+):").astype(int).to_numpy().T
    scores = scores.assign(length=last - first + 1, fall=scores.p_high_ref - scores.p_high_alt)
    scores = scores.groupby([*VARIANT, "length"])[["fall", "delta_logit"]].mean()
    both = assay.join(scores, on=[*VARIANT, "length"], how="inner")
    bench.say(
        f"{len(both):,} MFASS variants on the genome, {both.disrupts.sum()} disrupting: the fall "
        f"in p_high has average precision {average_precision_score(both.disrupts, both.fall):.3f} "
        f"and ROC area {roc_auc_score(both.disrupts, both.fall):.3f}"
    )
    gap = (both.delta_logit - both.short).abs()
    bench.say(
        f"their delta_logit with whole and short flanks: Pearson "
        f"{both.delta_logit.corr(both.short):.4f}, within {gap.quantile(0.99):.3f} for 99%"
    )
