"""The accuracy figures of docs/models.md: the real study, shuffled labels and a simulated study."""

import tomllib
from pathlib import Path

import numpy as np
import pandas as pd
import tomli_w

import spliceql
from benchmarks.harness import DATA, Bench
from spliceql.simulate.study import Design, write_study

STUDY = DATA / "study"
METRICS = (
    "roc_auc", "cassette_roc_auc", "average_precision", "balanced_accuracy", "mcc", "brier_score",
    "calibration_error",
)  # fmt: skip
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
    bench.say("deviation_correlation from {:.3f} to {:.3f}".format(*rows.iloc[:, -1].agg(["min", "max"])))


def shuffled(path: Path) -> Path:
    """Each exon takes another's levels in all tissues."""
    table = pd.read_csv(STUDY / "psi.tsv.gz", sep="\t")
    table.iloc[:, 4:] = np.random.default_rng(0).permutation(table.iloc[:, 4:].to_numpy())
    table.to_csv(path, sep="\t", index=False)
    return path


def real(bench: Bench) -> None:
    folder = bench.empty("model_accuracy")
    inputs = {"genome": "genome.fa.gz", "annotation": "genes.gtf.gz", "psi": "psi.tsv.gz"}
    inputs["expression"] = "expression.tsv.gz"
    project = spliceql.init(folder / "p", **{key: STUDY / name for key, name in inputs.items()})
    for model, rows in project.compare().groupby("model"):
        say_means(bench, model, rows, METRICS)
    say_specificity(bench, "8 tissues", project)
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
