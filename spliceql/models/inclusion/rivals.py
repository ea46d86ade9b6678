"""The two classifiers that the thesis sets against its networks. Both give log odds of high."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from spliceql.models.odds import logit

Predictor = Callable[[NDArray[np.float32]], NDArray[np.float64]]


def standardiser(values: NDArray[np.floating]) -> Any:
    """Fitted to put a missing value at the mean, then each feature on one scale."""
    from sklearn.impute import SimpleImputer
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    imputer = SimpleImputer(strategy="mean", keep_empty_features=True)
    return make_pipeline(imputer, StandardScaler()).fit(values.T)


def fit_svm(values: NDArray[np.float32], high: NDArray[np.bool_], degree: int) -> Predictor:
    """A polynomial kernel, with Platt's sigmoid fitted on inner folds."""
    from sklearn.calibration import CalibratedClassifierCV
    from sklearn.svm import SVC

    scale = standardiser(values).transform
    machine = SVC(kernel="poly", degree=degree, gamma="auto", coef0=1)
    model = CalibratedClassifierCV(machine, cv=3, ensemble=False).fit(scale(values.T), high)
    return lambda new: logit(model.predict_proba(scale(new.T))[:, 1].clip(1e-9, 1 - 1e-9))


def fit_tree(
    values: NDArray[np.float32], high: NDArray[np.bool_], random: np.random.Generator
) -> Predictor:
    """Grown by information gain on two thirds, pruned on the rest, then counted on all."""
    from sklearn.tree import DecisionTreeClassifier

    held = random.permutation(len(high)) % 3 == 0
    model = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2, random_state=0)
    tree = model.fit(values.T[~held], high[~held]).tree_
    paths, classes = model.decision_path(values.T), np.eye(2)[high.astype(np.int64)]
    grown, tested = (paths[rows].T @ classes[rows] for rows in (~held, held))
    errors = tested[np.arange(len(grown)), 1 - grown.argmax(axis=1)]
    counts = (grown + tested + 1)[pruned(tree.children_left, tree.children_right, errors)]
    log_odds = np.log(counts[:, 1] / counts[:, 0])
    return lambda new: log_odds[model.apply(new.T)]


def pruned(
    left: NDArray[np.int64], right: NDArray[np.int64], errors: NDArray[np.float64]
) -> NDArray[np.int64]:
    """Reduced-error pruning: the node that answers for each, given each one's errors as a leaf.

    Children are numbered after their parents, and a leaf's are -1.
    """
    least, is_leaf, answering = errors.copy(), left < 0, np.arange(len(left))
    inner = np.flatnonzero(left >= 0)
    for node in inner[::-1]:
        below = least[left[node]] + least[right[node]]
        is_leaf[node], least[node] = errors[node] <= below, min(errors[node], below)
    for node in inner:
        if is_leaf[answering[node]]:
            answering[[left[node], right[node]]] = answering[node]
    return answering
