"""The steps that fit the inclusion models and compare high exons with low."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from spliceql.pipeline import feature_source
from spliceql.pipeline.model_features import exon_signals, user_features, with_nulls
from spliceql.settings.models import Models
from spliceql.store.job import Job
from spliceql.store.step import Outputs, step

if TYPE_CHECKING:
    import pyarrow as pa

READS = ("eil", "modelled_exons", "user_features", *feature_source.READS)
COMPARED = """
select key
from unnest([
    'bayes10', 'svm', 'tree', 'bayes1_loose', 'bayes10_loose', 'svm_loose', 'tree_loose',
    'bayes1_random', 'bayes1_tomek', 'bayes1_unsampled', 'bayes1_mdl', 'bayes1_plain',
    'bayes1_signals'
]) as variants (key)
where key not in (
    'bayes1_' || setting('models.sampling'), 'bayes1_' || setting('models.discretisation')
)
"""


def _learning(*outputs: str, signals: bool, uses: Iterable[str], **more: Any) -> Any:
    """A step on the modelled exons. It is rebuilt only for the keys of [models] that it uses."""
    return step(
        *outputs,
        reads=(*READS, "exon_signals") if signals else READS,
        optional=feature_source.OPTIONAL,
        settings=tuple(f"models.{key}" for key in ("low", "high", "seed", "max_exons", *uses)),
        **more,
    )


@_learning(
    "bayes1_results",
    "bayes1_networks",
    signals=False,
    uses=("min_class_exons", "sampling", "discretisation", "plain_bins", "pseudocount"),
)
def bayes1(job: Job) -> Outputs:
    results, networks = _fit_tissues(job, "bayes1", Models.declared(job.settings))
    yield "bayes1_results", results
    yield "bayes1_networks", networks


@_learning(
    "compared_results",
    "compared_networks",
    signals=True,
    uses=Models.model_fields,
    each=COMPARED,
    by="model",
)
def compared(job: Job) -> Outputs:
    settings = Models.declared(job.settings)
    most = min(settings.max_exons, settings.max_compared_exons)
    capped = settings.model_copy(update={"max_exons": most})
    results, networks = _fit_tissues(job, job.partition["key"], capped)
    yield "compared_results", results
    yield "compared_networks", networks


def _fit_tissues(job: Job, model: str, settings: Models) -> "tuple[pa.Table, pa.Table]":
    import pyarrow as pa

    from spliceql.models.inclusion.evaluation import RESULTS
    from spliceql.models.inclusion.network import NODES
    from spliceql.models.inclusion.thesis import fit_tissues
    from spliceql.pipeline.model_inputs import load_features, load_study

    exon_ids, study = load_study(job)
    signals = model.endswith("_signals")
    features = load_features(job, exon_ids, study.tissues, signals=signals, signed=True)
    fits = list(fit_tissues(model, study, features, settings))
    nodes = [row | node for row, network in fits if network for node in network.rows()]
    results = [row for row, _ in fits]
    return pa.Table.from_pylist(results, RESULTS), pa.Table.from_pylist(nodes, NODES)


@_learning(
    "inclusion_predictions", "default_results", "default_terms", "default_model",
    "tissue_specificity", signals=True, uses=("min_class_exons", "leading_features"),
)  # fmt: skip
def default(job: Job) -> Outputs:
    from threadpoolctl import threadpool_limits

    from spliceql.pipeline.default_model import fit_default

    with threadpool_limits(1, "blas"):  # the matrices are small, and more threads only spin
        yield from fit_default(job)


@_learning("feature_tests", "feature_ranking", signals=True, uses=("equal_variances",))
def feature_statistics(job: Job) -> Outputs:
    import numpy as np

    from spliceql.models.inclusion.sampling import thinned
    from spliceql.models.inclusion.statistics import chi_squares, t_tests
    from spliceql.pipeline.model_inputs import load_features, load_study

    settings = Models.declared(job.settings)
    exon_ids, study = load_study(job)
    features = load_features(job, exon_ids, study.tissues, signals=True, signed=True)
    for tissue, name in enumerate(study.tissues):
        exons, high = study.labelled(tissue, settings.low, settings.high)
        if min(high.sum(), (~high).sum()) < 2:
            job.note(f"{name} has under two high or two low exons, so its features are not tested.")
            continue
        key: dict[str, Any] = {"tissue": [name] * len(features.names), "feature": features.names}
        tests = t_tests(features, tissue, exons, high, settings.equal_variances)
        yield "feature_tests", with_nulls(key | tests)
        kept = thinned(high, settings.max_exons, np.random.default_rng(settings.seed))
        yield (
            "feature_ranking",
            key | chi_squares(features.in_tissue(tissue, exons[kept]), high[kept]),
        )


@step("tissue_distances", reads=("eil",))
def distances(job: Job) -> Outputs:
    import numpy as np

    from spliceql.models.inclusion.statistics import tissue_distances
    from spliceql.pipeline.model_inputs import load_levels

    tissues, eil = load_levels(job, "(select distinct exon_id from eil where eil is not null)")
    names = np.array(tissues, str)
    pairs: dict[str, Any] = {
        "tissue": names.repeat(len(names)),
        "other_tissue": np.tile(names, len(names)),
    }
    yield "tissue_distances", with_nulls(pairs | tissue_distances(eil))


STEPS = [exon_signals, user_features, bayes1, default, feature_statistics, distances, compared]
