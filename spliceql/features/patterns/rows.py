"""What is told of each pattern: its matches among all the sequences, its logo, its look-alikes."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from spliceql.etl.motifs import known_motifs
from spliceql.features.patterns import counting
from spliceql.features.patterns.candidates import ENRICHED, Candidate, Matches, joined
from spliceql.features.patterns.matching import Side
from spliceql.features.patterns.resemblance import KnownMotifs

Row = dict[str, Any]

COLUMNS = {
    "event_type": "text", "rank": "integer", "region": "text", "pattern_class": "text",
    "pattern": "text", "direction": "text", "positives": "integer", "negatives": "integer",
    "contrast": "double", "held_out_contrast": "double", "p_value": "double",
    "is_significant": "boolean", "factors": "text", "finding": "integer", "is_leading": "boolean",
    "chosen_by": "text", "paper_rank": "integer", "evidence": "double", "positive_rate": "double",
    "negative_rate": "double", "all_positives": "integer", "all_negatives": "integer",
    "held_out_sets": "integer", "length": "integer", "sites": "integer", "logo": "double[][]",
}  # fmt: skip
"""Those of the `patterns` relation, for results that no project holds."""


def describe(
    found: Sequence[Candidate],
    held: Sequence[Matches],
    positives: Side,
    negatives: Side,
    score: str,
) -> dict[Candidate, Row]:
    """Each candidate's row, but for its place among the others. Sets their `contrast`."""
    rows = {candidate: _row(candidate) for candidate in found}
    for side, parts, name in zip(
        (positives, negatives), held, ("positive", "negative"), strict=True
    ):
        for candidate, row in rows.items():
            count = int(np.count_nonzero(joined(candidate, parts)))
            row |= {f"{name}s": count, f"{name}_rate": count / len(side), f"all_{name}s": len(side)}
    for candidate, row in rows.items():
        candidate.contrast = row["positive_rate"] - row["negative_rate"]
    known = KnownMotifs((motif.factor or "", motif.word) for motif in known_motifs())
    factors = {}
    for region in positives.regions:
        singles = [c for c in found if not c.is_composite and c.regions == (region,)]
        sides = positives.regions[region], negatives.regions[region]
        profiles = [counting.site_profiles([c.pattern for c in singles], side) for side in sides]
        for single, *both in zip(singles, *profiles, strict=True):
            sites, logo = both[single.sign != ENRICHED]
            rows[single] |= {"sites": sites, "logo": logo.round(3).tolist()}
            factors[single.parts[0]] = known.like(logo)
            if score == "frequency":
                rates = [n / max(len(s.codes), 1) for (n, _), s in zip(both, sides, strict=True)]
                single.contrast = rates[0] - rates[1]
    for candidate, row in rows.items():
        names = dict.fromkeys(name for part in candidate.parts for name in factors[part])
        row |= {"contrast": candidate.contrast, "factors": ", ".join(names) or None}
    return rows


def _row(found: Candidate) -> Row:
    return dict.fromkeys(COLUMNS) | {
        "region": "+".join(found.regions),
        "pattern_class": "composite" if found.is_composite else found.pattern.pattern_class,
        "pattern": found.text,
        "length": None if found.is_composite else found.pattern.length,
        "direction": "enriched" if found.sign == ENRICHED else "depleted",
        "held_out_contrast": found.held_out_contrast,
        "held_out_sets": found.held_out_sets,
        "p_value": found.p_value,
        "evidence": found.evidence,
        "chosen_by": found.chosen_by,
        "paper_rank": found.paper_rank,
    }
