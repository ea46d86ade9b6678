"""Bayesian networks in which the class is a parent of every feature. Prediction is a lookup."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from spliceql.models.inclusion.k2 import k2_parents
from spliceql.models.odds import logit

if TYPE_CHECKING:
    from pgmpy.models import DiscreteBayesianNetwork

CLASS = "inclusion"
NODES = pa.schema(
    dict.fromkeys(["model", "tissue", "node"], pa.string())
    | dict.fromkeys(["position", "usual_bin"], pa.int32())
    | dict.fromkeys(["cuts", "probabilities"], pa.list_(pa.float64()))
    | {"parents": pa.list_(pa.string())}
)
Columns = Mapping[str, NDArray[np.floating]]


@dataclass(frozen=True)
class Node:
    name: str
    cuts: NDArray[np.float64]
    usual_bin: int
    """The commonest bin in training, which a missing value takes."""
    parents: tuple[str, ...]
    """Besides the class."""
    table: NDArray[np.float64]
    """P(bin | class, parents), indexed [low or high, each parent's bin, own bin]."""


@dataclass(frozen=True)
class Network:
    share_high: float
    """The prior of the class."""
    nodes: tuple[Node, ...]
    """Each after its parents. A feature without a cut says nothing, and is left out."""

    @classmethod
    def fit(
        cls,
        names: Sequence[str],
        values: NDArray[np.floating],
        high: NDArray[np.bool_],
        cuts: Sequence[NDArray[np.float64]],
        share_high: float,
        max_parents: int,
        pseudocount: float,
    ) -> Self:
        """The prior is given, not counted, which corrects for any under-sampling of `values`."""
        kept = [row for row in range(len(names)) if len(cuts[row])]
        sizes = np.array([len(cuts[row]) + 1 for row in kept], np.int64)
        states, usual = np.empty((len(kept), len(high)), np.int64), []
        for node, row in enumerate(kept):
            states[node] = bins_of(values[row], cuts[row], sizes[node])
            usual.append(int(np.bincount(states[node])[: sizes[node]].argmax()))
            states[node, states[node] == sizes[node]] = usual[-1]
        nodes = []
        for node, parents in enumerate(k2_parents(states, sizes, high, max_parents, pseudocount)):
            row, family = kept[node], [*parents, node]
            counts = cross_table([high, *states[family]], [2, *sizes[family]]) + pseudocount
            table = counts / counts.sum(axis=-1, keepdims=True)
            parent_names = tuple(names[kept[parent]] for parent in parents)
            nodes.append(Node(names[row], cuts[row], usual[node], parent_names, table))
        return cls(share_high, tuple(nodes))

    def log_odds(self, features: Columns, exons: int) -> NDArray[np.float64]:
        """Of high against low, for each of so many exons."""
        total = np.full(exons, logit(self.share_high))
        bins = {}
        for node in self.nodes:
            bins[node.name] = bins_of(features[node.name], node.cuts, node.usual_bin)
            cell = tuple(bins[name] for name in (*node.parents, node.name))
            total += np.log(node.table[1] / node.table[0])[cell]
        return total

    def rows(self) -> list[dict[str, Any]]:
        """As rows of `networks`: the class, then the features."""
        prior = np.array([1 - self.share_high, self.share_high])
        nodes = [Node(CLASS, np.empty(0), int(prior.argmax()), (), prior), *self.nodes]
        return [
            {
                "position": position,
                "node": node.name,
                "parents": [CLASS, *node.parents] if position else [],
                "cuts": node.cuts.tolist(),
                "usual_bin": node.usual_bin,
                "probabilities": node.table.ravel().tolist(),
            }
            for position, node in enumerate(nodes)
        ]

    @classmethod
    def from_rows(cls, rows: Iterable[Mapping[str, Any]]) -> Self:
        prior, *rest = sorted(rows, key=lambda row: row["position"])
        sizes = {row["node"]: len(row["cuts"]) + 1 for row in rest}
        nodes = []
        for row in rest:
            name, parents = row["node"], tuple(row["parents"][1:])
            table = np.reshape(row["probabilities"], [2, *(sizes[n] for n in (*parents, name))])
            nodes.append(Node(name, np.array(row["cuts"]), row["usual_bin"], parents, table))
        return cls(prior["probabilities"][1], tuple(nodes))

    def to_pgmpy(self) -> "DiscreteBayesianNetwork":
        """Bins are named bin0, bin1 and so on, and each node has its cuts as a property."""
        from pgmpy.factors.discrete import TabularCPD
        from pgmpy.models import DiscreteBayesianNetwork

        states = {CLASS: ["low", "high"]}
        network = DiscreteBayesianNetwork()
        network.add_node(CLASS)
        prior = [[1 - self.share_high], [self.share_high]]
        network.add_cpds(TabularCPD(CLASS, 2, prior, state_names=dict(states)))
        for node in self.nodes:
            *given, size = node.table.shape
            name, *parents = map(_word, (node.name, CLASS, *node.parents))
            states[name] = [f"bin{number}" for number in range(size)]
            network.add_node(name, cuts=" ".join(map(str, node.cuts)))
            network.add_edges_from((parent, name) for parent in parents)
            table = node.table.reshape(-1, size).T
            named = {member: states[member] for member in (name, *parents)}
            network.add_cpds(TabularCPD(name, size, table, parents, given, named))
        network.check_model()
        return network


def _word(name: str) -> str:
    """BIF cannot quote a name, so a character that it would misread becomes its code."""
    return re.sub(r"[^A-Za-z0-9_]", lambda match: f"_x{ord(match[0]):x}_", name)


def bins_of(values: NDArray[np.floating], cuts: NDArray[np.float64], missing: int) -> NDArray[Any]:
    """How many cuts lie below each value. With so few, comparing beats a binary search."""
    bins = np.zeros(len(values), np.min_scalar_type(len(cuts) + 1))
    for cut in cuts:
        bins += values > cut
    bins[np.isnan(values)] = missing
    return bins


def cross_table(states: Sequence[NDArray[Any]], sizes: Sequence[int]) -> NDArray[np.int64]:
    """How often each combination of states occurs."""
    cells = np.ravel_multi_index(tuple(states), sizes)
    return np.bincount(cells, minlength=int(np.prod(sizes))).reshape(sizes)
