"""bayes1 against Weka."""

import shutil
import sys
from pathlib import Path

import numpy as np

from benchmarks.harness import Bench

WEKA = Path("/usr/share/java/weka.jar")
JAVA = ("java", "-Xmx2g", "-cp", str(WEKA))
HAS_WEKA = WEKA.exists() and shutil.which("java") is not None
FEATURES = 144


def bayes_net(max_parents: int) -> list[str]:
    """Weka's class and options: K2 from a naive start, on MDL bins."""
    search = "weka.classifiers.bayes.net.search.local.K2"
    return ["weka.classifiers.bayes.BayesNet", "-D", "-Q", search, "--", "-P", str(max_parents)]


def weka_roc_auc(said: str) -> str:
    """The cross-validated figure, which Weka prints last."""
    return said.rpartition("Weighted Avg.")[2].split()[5]


def write_arff(path: Path, values: np.ndarray, high: np.ndarray) -> Path:
    """The class comes first, so that K2 sees the nodes in our order."""
    lines = ["@relation exons", "@attribute inclusion {0,1}"]
    lines += [*(f"@attribute f{row} numeric" for row in range(len(values))), "@data"]
    with path.open("w") as file:
        np.savetxt(
            file, np.vstack([high, values]).T, "%.9g", ",", header="\n".join(lines), comments=""
        )
    path.write_text(path.read_text().replace("nan", "?"))
    return path


def write_table(folder: Path, exons: int) -> None:
    """Simulated: classes of equal size, so that neither program leaves any row out."""
    random = np.random.default_rng(0)
    high = np.arange(exons) % 2 == 0
    shifts = random.exponential(0.12, FEATURES)
    values = random.normal(size=(FEATURES, exons)) + np.outer(shifts, high)
    write_arff(folder / "table.arff", values.round(4), high)


def cross_validate(path: str) -> None:
    """What Weka does with the same file: read it, fit on all, then on ten folds, and judge."""
    from pyarrow import csv

    from spliceql.models.inclusion.study import Features, Study
    from spliceql.models.inclusion.thesis import fit_tissues
    from spliceql.settings.models import Models

    options = csv.ReadOptions(skip_rows=FEATURES + 3, autogenerate_column_names=True)
    table = csv.read_csv(path, options)
    rows = np.array(table.columns, np.float32)
    exons = np.arange(len(table))
    study = Study(["all"], rows[:1].astype(float), exons, exons // 2 % 10, exons >= 0)
    weights, varying = np.ones((FEATURES, 1), np.float32), np.empty((0, 1, len(table)), np.float32)
    features = Features(table.column_names[1:], rows[1:], weights, varying)
    settings = Models(sampling="unsampled", max_exons=len(table))
    [(row, _)] = fit_tissues("bayes1", study, features, settings)
    print(f"{row['roc_auc']:.3f}")


def run(bench: Bench) -> None:
    exons = max(bench.size(20_000), 1000)
    table = bench.generated("bayes1", lambda folder: write_table(folder, exons)) / "table.arff"
    job = f"discretise, fit and cross-validate {exons:,} x {FEATURES}"
    command = sys.executable, "-m", "benchmarks.models", table
    ours = bench.time(f"bayes1: {job}", *command, repeats=3)
    if not HAS_WEKA:
        bench.say("Weka is not installed")
        return
    name, *options = bayes_net(1)
    weka = bench.time(f"Weka: {job}", *JAVA, name, "-t", table, "-c", 1, "-o", "-i", *options)
    area = weka_roc_auc(weka.output)
    bench.say(
        f"{weka.wall / ours.wall:.1f} times as fast; ROC area {ours.output.strip()}, Weka {area}"
    )


if __name__ == "__main__":
    cross_validate(sys.argv[1])
