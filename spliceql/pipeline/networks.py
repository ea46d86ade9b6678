"""The stored bayes1 networks, applied to any batch of alleles. A step declares READS."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np

    from spliceql.features.vectors import Features
    from spliceql.models.inclusion.network import Network
    from spliceql.pipeline.feature_source import FeatureSource
    from spliceql.store.job import Job

READS = ("bayes1_networks", "user_features")


def load_networks(job: "Job", model: str = "bayes1") -> "dict[str, Network]":
    """By tissue, for those that have one."""
    from spliceql.models.inclusion.network import Network

    relation = "bayes1_networks" if model == "bayes1" else "compared_networks"
    rows = defaultdict(list)
    if job.has(relation):
        for row in job.table(f"from {relation} where model = ?", [model]).to_pylist():
            rows[row["tissue"]].append(row)
    return {tissue: Network.from_rows(rows[tissue]) for tissue in sorted(rows)}


class Predictor:
    def __init__(self, job: "Job", source: "FeatureSource") -> None:
        self._job, self._source = job, source
        self._networks = load_networks(job)
        self.tissues = list(self._networks)
        self._weights = source.weights(self.tissues)[0] if self.tissues else None

    def p_high(
        self, exon_ids: Sequence[str], alleles: "Features", tissues: Sequence[str]
    ) -> "np.ndarray":
        """By allele and tissue; NaN with no network. Users' features stay as they are."""
        import numpy as np

        from spliceql.models.odds import sigmoid
        from spliceql.pipeline.model_inputs import assemble, load_user_features

        found = np.full((len(alleles), len(tissues)), np.nan, np.float32)
        if self._weights is None:
            return found
        names = self._source.names
        columns = dict(zip(names.measures, alleles.measures.T, strict=True))
        columns |= load_user_features(self._job, exon_ids, self.tissues)
        features = assemble(columns, names.scores, alleles.signed.T, self._weights)
        for column, tissue in enumerate(tissues):
            if network := self._networks.get(tissue):
                wanted = [node.name for node in network.nodes]
                values = features.named(self.tissues.index(tissue), wanted)
                found[:, column] = sigmoid(network.log_odds(values, len(alleles)))
        return found
