"""The default model's relations. Its step imports this when it runs."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from spliceql.models.inclusion import default, joint
from spliceql.models.inclusion.curves import Curves, Reals
from spliceql.models.inclusion.evaluation import RESULTS
from spliceql.models.inclusion.study import Features, Study
from spliceql.models.odds import sigmoid
from spliceql.pipeline.model_inputs import BATCH, load_features, load_study
from spliceql.settings.models import Models
from spliceql.store.job import Job
from spliceql.store.step import Outputs

BASELINE, REST = "(baseline)", "(baseline and the rest)"


def fit_default(job: Job) -> Outputs:
    settings = Models.declared(job.settings)
    exon_ids, study = load_study(job)
    [(measured,)] = job.sql(
        "select count(distinct exon_id) from eil where eil is not null"
    ).fetchall()
    if left_out := measured - len(exon_ids):
        job.note(
            f"The models leave out {left_out:,} of {measured:,} measured exons: the genome lacks "
            "their sequence, or models.cassettes_only is set."
        )
    if unfitted := default.pooled_shortfall(study, settings):
        job.note(f"There is no default model, and so no inclusion_predictions: {unfitted}.")
        results = default.results(study, None, unfitted, settings)
        yield "default_results", pa.Table.from_pylist(list(results), RESULTS)
        return
    if (folds := len(np.unique(study.folds))) < settings.folds:
        job.note(f"The measured exons lie in only {folds} loci, so there are only {folds} folds.")

    features = load_features(job, exon_ids, study.tissues, signals=True, signed=False)
    ids, log_odds = pa.array(exon_ids), np.empty(study.eil.shape)
    for fold in np.unique(study.folds):
        train, test = np.flatnonzero(study.folds != fold), np.flatnonzero(study.folds == fold)
        curves = joint.fit(study, features, train, settings)
        for batch in default.explain(curves, features, test, settings.leading_features):
            log_odds[:, batch.exons] = batch.log_odds
            yield "default_terms", _terms(batch, ids, features)
    for start in range(0, len(ids), BATCH):
        yield "inclusion_predictions", _predictions(study, ids, log_odds, start, settings)

    results = default.results(study, log_odds, None, settings)
    yield "default_results", pa.Table.from_pylist(list(results), RESULTS)
    if rows := list(default.specificity(study, log_odds, settings)):
        yield "tissue_specificity", pa.Table.from_pylist(rows)
    curves = joint.fit(study, features, np.arange(len(ids)), settings)
    yield "default_model", pa.Table.from_pylist(_lines(curves, features.names, study.tissues))


def _predictions(
    study: Study, ids: pa.Array, log_odds: Reals, start: int, settings: Models
) -> dict[str, Any]:
    levels = study.eil[:, start : start + BATCH].T
    exon, tissue = np.nonzero((levels < settings.low) | (levels > settings.high))
    eil = levels[exon, tissue]
    return {
        "exon_id": ids.take(start + exon),
        "tissue": pa.array(study.tissues).take(tissue),
        "eil": eil,
        "label": pa.array(["low", "high"]).take((eil > settings.high).astype(np.int8)),
        "p_high": sigmoid(log_odds[tissue, start + exon]),
        "fold": study.folds[start + exon],
    }


def _terms(batch: default.Explained, ids: pa.Array, features: Features) -> dict[str, Any]:
    """A row for each leading feature, and one that makes them add up."""
    leading = np.rint(batch.terms * 100)
    rest = np.rint(batch.log_odds.T * 100) - leading.sum(axis=1)
    hundredths = np.concatenate([leading, rest[:, None]], axis=1).clip(-32767, 32767)
    rows = np.pad(batch.features, ((0, 0), (0, 1)), constant_values=len(features.names))
    exons = batch.exons.repeat(rows.shape[1])
    values = features.values[rows.ravel().clip(max=len(features.values) - 1), exons]
    return {
        "exon_id": ids.take(exons),
        "feature": pa.array([*features.names, REST]).take(rows.ravel()),
        "value": pa.array(values, mask=np.isnan(values) | (rows.ravel() >= len(features.values))),
        "hundredths": pa.FixedSizeListArray.from_arrays(
            hundredths.astype(np.int16).ravel(), len(batch.log_odds)
        ),
    }


def _lines(curves: Curves, names: Sequence[str], tissues: Sequence[str]) -> list[dict[str, Any]]:
    lines = [(BASELINE, np.zeros(1), curves.baselines[:, None])]
    for feature in curves.used():
        knots = curves.ramps[feature].knots
        lines.append((names[feature], knots, curves.log_odds(feature, knots)))
    return [
        {"tissue": tissue, "feature": name, "knots": knots, "log_odds": heights[row]}
        for row, tissue in enumerate(tissues)
        for name, knots, heights in lines
    ]
