"""Why a variant scores as it does."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from spliceql.features.changes import Changes
from spliceql.features.placement import SCORED, STATUSES
from spliceql.models.effects import REACH, EffectModel
from spliceql.models.effects.explanation import explain as find_causes
from spliceql.pipeline.score.naming import named
from spliceql.pipeline.score.tissues import EFFECT_ROWS, Spread
from spliceql.pipeline.scorer import Scorer

_CAUSES = (
    "variant_id", "exon_id", "kind", "event", "region", "pos", "detail", "factors", "contribution"
)  # fmt: skip


@dataclass(frozen=True)
class Explanation:
    """An rsID may name several alleles, and each may be in reach of several exons."""

    effects: pd.DataFrame
    """The rows of variant_effects."""
    causes: pd.DataFrame
    """For each allele and exon, largest first: the sites and motifs lost and gained (`kind`,
    `event`, `detail`), where (`region`, `pos`), their `factors`, and the `contribution` of each
    to delta_logit, to which they add up."""
    unscored: dict[str, str]
    """Why, for each allele that has no effects."""

    def causes_of(self, variant_id: object, exon_id: object) -> pd.DataFrame:
        causes = self.causes
        return causes[(causes.variant_id == variant_id) & (causes.exon_id == exon_id)]


def explain(scorer: Scorer, name: str) -> Explanation:
    [chunk] = named(scorer, [name]).chunks()
    located = scorer.locate(chunk.alleles)
    effects = Spread(scorer).select(EFFECT_ROWS.format("spread"), scorer.effects(located.pairs))
    pairs = (located.pairs[row : row + 1] for row in range(len(located.pairs)))
    causes = [cause for pair in pairs for cause in _causes(scorer, pair)]
    unscored = {
        _variant_id(variant): STATUSES[variant["status"]]
        for variant in located.variants.to_pylist()
        if variant["status"] != SCORED
    }
    return Explanation(effects.to_pandas(), pd.DataFrame(causes, columns=_CAUSES), unscored)


def _causes(scorer: Scorer, pair: pa.Table) -> list[dict[str, Any]]:
    reference, alternate = Changes.of(pair, np.zeros(1, np.int64)).alleles(scorer.genome, REACH)
    [row], flank = pair.to_pylist(), int(reference.exon_start[0])
    first, step = row["chrom_start"] + 1 - flank, 1
    if row["strand"] == "-":
        first, step = row["chrom_end"] + flank, -1
    return [
        vars(cause)
        | {
            "variant_id": _variant_id(row),
            "exon_id": row["exon_id"],
            "pos": first + step * cause.offset,
            "factors": ", ".join(cause.factors),
        }
        for cause in find_causes(EffectModel.load(), reference, alternate)
    ]


def _variant_id(variant: dict[str, Any]) -> str:
    return "{chrom}:{pos}:{ref}:{alt}".format(**variant)
