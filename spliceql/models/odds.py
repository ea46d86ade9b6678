"""Between probabilities and log odds. SciPy has both, but scoring would wait for its import."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def sigmoid(x: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.exp(-np.logaddexp(0, -x))


def logit(share: Any) -> Any:
    return np.log(share / (1 - share))
