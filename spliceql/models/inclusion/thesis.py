"""The thesis's classifiers: one per tissue, sampled and discretised inside each training fold."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from spliceql.bases import Indices
from spliceql.models.inclusion import rivals, sampling
from spliceql.models.inclusion.discretise import mdl_cuts, plain_cuts
from spliceql.models.inclusion.evaluation import evaluate
from spliceql.models.inclusion.network import Network
from spliceql.models.inclusion.study import Features, Study, shortfall
from spliceql.models.odds import logit, sigmoid
from spliceql.settings.models import Models


def settings_of(model: str, base: Models) -> Models:
    """A name such as `bayes1_tomek` or `svm_loose` is a classifier and one changed setting."""
    match model.partition("_")[2]:
        case "loose":
            return base.model_copy(update={"low": base.loose_low, "high": base.loose_high})
        case "mdl" | "plain" as rule:
            return base.model_copy(update={"discretisation": rule})
        case "random" | "tomek" | "unsampled" as rule:
            return base.model_copy(update={"sampling": rule})
    return base


def fit_tissues(
    model: str, study: Study, features: Features, base: Models
) -> Iterator[tuple[dict[str, Any], Network | None]]:
    """For each tissue, its row of results and, for a network, the one fitted on all its exons."""
    settings, kind = settings_of(model, base), model.partition("_")[0]
    is_network = kind.startswith("bayes")
    for tissue, name in enumerate(study.tissues):
        exons, high = study.labelled(tissue, settings.low, settings.high)
        folds = study.folds[exons]
        learner = Learner(kind, features, tissue, settings)
        status = shortfall(high, folds, settings.min_class_exons)
        p_high = None if status else learner.cross_validate(exons, high, folds)
        row = {
            "model": model,
            "tissue": name,
            "status": status or "ok",
            "sampling": settings.sampling,
            "discretisation": settings.discretisation if is_network else None,
            **evaluate(high, p_high, study.is_cassette[exons], settings),
        }
        yield row, learner.network(exons, high) if is_network and not status else None


@dataclass(frozen=True)
class Learner:
    kind: str
    features: Features
    tissue: int
    settings: Models

    def cross_validate(
        self, exons: Indices, high: NDArray[np.bool_], folds: Indices
    ) -> NDArray[np.float64]:
        """Each exon's probability of high, from a model that saw none of its fold."""
        log_odds = np.empty(len(exons))
        for fold in np.unique(folds):
            test = folds == fold
            predict = self._fit(exons[~test], high[~test], 1 + int(fold))
            log_odds[test] = predict(self.features.in_tissue(self.tissue, exons[test]))
        return sigmoid(log_odds)

    def network(self, exons: Indices, high: NDArray[np.bool_], draw: int = 0) -> Network:
        settings = self.settings
        values, sampled = self._sample(exons, high, self._random(draw))
        if settings.discretisation == "mdl":
            cuts = mdl_cuts(values, sampled)
        else:
            cuts = plain_cuts(values, settings.plain_bins)
        parents = 1 if self.kind == "bayes1" else settings.max_parents
        share = (high.sum() + settings.pseudocount) / (len(high) + 2 * settings.pseudocount)
        names = self.features.names
        return Network.fit(names, values, sampled, cuts, share, parents, settings.pseudocount)

    def _fit(self, exons: Indices, high: NDArray[np.bool_], draw: int) -> rivals.Predictor:
        if self.kind.startswith("bayes"):
            network, names = self.network(exons, high, draw), self.features.names
            return lambda new: network.log_odds(dict(zip(names, new, strict=True)), new.shape[1])
        random = self._random(draw)
        values, sampled = self._sample(exons, high, random)
        if self.kind == "svm":
            predict = rivals.fit_svm(values, sampled, self.settings.svm_degree)
        else:
            predict = rivals.fit_tree(values, sampled, random)
        correction = logit(high.mean()) - logit(sampled.mean())
        return lambda new: predict(new) + correction

    def _sample(
        self, exons: Indices, high: NDArray[np.bool_], random: np.random.Generator
    ) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        choose = sampling.balanced if self.settings.sampling == "random" else sampling.thinned
        kept = choose(high, self.settings.max_exons, random)
        values, high = self.features.in_tissue(self.tissue, exons[kept]), high[kept]
        if self.settings.sampling != "tomek":
            return values, high
        kept = sampling.without_tomek_links(rivals.standardiser(values).transform(values.T), high)
        return values[:, kept], high[kept]

    def _random(self, draw: int) -> np.random.Generator:
        return np.random.default_rng([self.settings.seed, draw])
