"""The accuracy figures of docs/models.md: the real study, shuffled labels and a simulated study."""

import re
import tomllib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import tomli_w

import spliceql
from benchmarks.harness import DATA, Bench
from benchmarks.models import HAS_WEKA, JAVA, bayes_net, weka_roc_auc, write_arff
from spliceql.models.inclusion import default, joint
from spliceql.models.inclusion.evaluation import roc_auc
from spliceql.pipeline.model_inputs import load_features, load_study
from spliceql.settings.models import Models
from spliceql.simulate.study import Design, write_study

STUDY = DATA / "study"
METRICS = (
    "roc_auc", "cassette_roc_auc", "average_precision", "balanced_accuracy", "mcc", "brier_score",
    "calibration_error",
)  # fmt: skip
NEIGHBOURS = "intron_length|__up_up|__down_down|coding_gain|frame_cost"
LEFT_OUT = {
    "whatever reads a neighbour": NEIGHBOURS,
    "that, or learned tables": f"{NEIGHBOURS}|coding|hexamer",
    "those, or frame and stops": f"{NEIGHBOURS}|coding|hexamer|frame|stops",
}
SPECIFICITY = ("roc_auc", "blind_roc_auc", "other_tissues_roc_auc", "deviation_correlation")


def with_inputs(project: spliceql.Project, **inputs: Path | None) -> spliceql.Project:
    """Change some inputs; the features that do not depend on them are kept."""
    path = project.path / "spliceql.toml"
    settings = tomllib.loads(path.read_text())
    settings["inputs"] = {k: str(v) for k, v in (settings["inputs"] | inputs).items() if v}
    path.write_text(tomli_w.dumps(settings))
    return project


def say_means(bench: Bench, label: str, rows: pd.DataFrame, columns: tuple[str, ...]) -> None:
    means = ", ".join(f"{column} {rows[column].mean():.3f}" for column in columns)
    bench.say(f"{label}, mean of {len(rows)} tissues: {means}")


def say_specificity(bench: Bench, label: str, project: spliceql.Project) -> None:
    project.refresh("tissue_specificity")
    rows = project.sql("from tissue_specificity").df()
    say_means(bench, label, rows, SPECIFICITY)
    bench.say(
        "deviation_correlation from {:.3f} to {:.3f}".format(*rows.iloc[:, -1].agg(["min", "max"]))
    )


def shuffled(path: Path) -> Path:
    """Each exon takes another's levels in all tissues."""
    table = pd.read_csv(STUDY / "psi.tsv.gz", sep="\t")
    table.iloc[:, 4:] = np.random.default_rng(0).permutation(table.iloc[:, 4:].to_numpy())
    table.to_csv(path, sep="\t", index=False)
    return path


def say_ablations(bench: Bench, project: spliceql.Project) -> None:
    """What carries the default, and whether that tells annotated exons from the others."""
    job, settings = project._job(), Models()
    exon_ids, study = load_study(job)
    features = load_features(job, exon_ids, study.tissues, signals=True, signed=False)
    internal = project.sql("select exon_id from exon_spans where is_internal").df().exon_id
    annotated, everything = np.isin(exon_ids, internal.tolist()), np.ones(len(exon_ids), bool)

    def area(left_out: str, kept: np.ndarray) -> float:
        values = features.values.copy()
        values[[re.search(left_out, name) is not None for name in features.names]] = np.nan
        fewer = replace(features, values=values)
        part = replace(study, eil=np.where(kept, study.eil, np.nan))
        log_odds = np.zeros(study.eil.shape)
        for fold in range(settings.folds):
            train, test = (np.flatnonzero(kept & ((study.folds == fold) == t)) for t in (0, 1))
            for batch in default.explain(joint.fit(part, fewer, train, settings), fewer, test, 1):
                log_odds[:, batch.exons] = batch.log_odds
        return np.mean([row["roc_auc"] for row in default.results(part, log_odds, None, settings)])

    for label, left_out in LEFT_OUT.items():
        bench.say(f"default without {label}: roc_auc {area(left_out, everything):.3f}")
    bench.say(f"default fitted and judged on annotated internal exons: {area('^$', annotated):.3f}")
    usual = np.nanmean(study.eil, axis=0)
    high, labelled = usual > settings.high, (usual > settings.high) | (usual < settings.low)
    for name in ("coding_gain", "coding_score", "frame_cost_skipped", "exon_hexamers"):
        values = features.values[features.names.index(name)]
        bench.say(
            f"{name} alone: high against low {roc_auc(high[labelled], values[labelled]):.3f}; "
            f"annotated against not, among the high {roc_auc(annotated[high], values[high]):.3f}"
        )
    shares = ", ".join(f"{1 - annotated[labelled & (high == h)].mean():.2f}" for h in (True, False))
    alone = roc_auc(high[labelled], annotated[labelled].astype(float))
    bench.say(f"unannotated share of high, low: {shares}; as a predictor, roc_auc {alone:.3f}")


def say_weka(bench: Bench, project: spliceql.Project) -> None:
    """Weka's own ten folds, by exon, on each tissue's whole table of the thesis's features."""
    job, areas = project._job(), []
    exon_ids, study = load_study(job)
    features = load_features(job, exon_ids, study.tissues, signals=False, signed=True)
    name, *options = bayes_net(1)
    for tissue in range(len(study.tissues)):
        exons, high = study.labelled(tissue, Models().low, Models().high)
        table = write_arff(bench.work / "real.arff", features.in_tissue(tissue, exons), high)
        said = bench.quietly(*JAVA, name, "-t", table, "-c", 1, "-o", "-i", *options).output
        areas.append(float(weka_roc_auc(said)))
    bench.say(f"Weka's BayesNet, to set beside bayes1_unsampled: roc_auc {np.mean(areas):.3f}")


def real(bench: Bench) -> None:
    folder = bench.empty("model_accuracy")
    inputs = {"genome": "genome.fa.gz", "annotation": "genes.gtf.gz", "psi": "psi.tsv.gz"}
    inputs["expression"] = "expression.tsv.gz"
    project = spliceql.init(folder / "p", **{key: STUDY / name for key, name in inputs.items()})
    for model, rows in project.compare().groupby("model"):
        say_means(bench, model, rows, METRICS)
    say_specificity(bench, "8 tissues", project)
    say_ablations(bench, project)
    if HAS_WEKA:
        say_weka(bench, project)
    with_inputs(project, psi=shuffled(folder / "shuffled.tsv"))
    for model, rows in project.compare().groupby("model"):
        say_means(bench, f"{model}, labels shuffled", rows, ("roc_auc",))
    with_inputs(project, psi=STUDY / "psi_53_tissues.tsv.gz", expression=None)
    say_specificity(bench, "53 tissues, no expression", project)


def simulated(bench: Bench) -> None:
    folder = bench.empty("model_accuracy_simulated")
    files = write_study(folder, Design(genes=600, reads_per_gene=0, people=0))
    inputs = {key: files[key] for key in ("genome", "annotation", "psi", "expression")}
    project = spliceql.init(folder / "p", **inputs)
    say_specificity(bench, "simulated", project)
    say_specificity(bench, "simulated, no expression", with_inputs(project, expression=None))


def run(bench: Bench) -> None:
    simulated(bench)
    if STUDY.is_dir():
        real(bench)
    else:
        bench.say("the real study is not at ../shared/data")
