"""Findings as motifs: in MEME's text format, or as a table that `init --motifs` reads."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from spliceql.etl.matrices import consensus
from spliceql.etl.motifs import SHORTEST_WORD

Finding = Mapping[str, Any]

MOTIF_COLUMNS = {
    "motif": "text", "group": "text", "pattern": "text", "direction": "text",
    "contrast": "double", "p_value": "double",
}  # fmt: skip
_CONSENSUS_SHARE = 0.4


def exportable(rows: Sequence[Finding]) -> list[Finding]:
    """The pattern that leads each significant finding, or each finding where none was tested.

    A composite has no motif of its own, and gives the leaders of its parts' findings.
    """
    is_tested = any(row["p_value"] is not None for row in rows)
    finding_of = {(r["event_type"], r["region"], r["pattern"]): r["finding"] for r in rows}
    wanted = set()
    for row in rows:
        if row["is_leading"] and (row["is_significant"] or not is_tested):
            for part in re.split(" AND | OR ", row["pattern"]):
                region, _, pattern = part.rpartition(":")
                finding = finding_of[row["event_type"], region or row["region"], pattern]
                wanted.add((row["event_type"], finding))
    return [row for row in rows if (row["event_type"], row["rank"]) in wanted]


def meme_text(findings: Iterable[Finding]) -> str:
    """MEME's minimal format, version 4. Each matrix is that of the pattern's sites."""
    lines = ["MEME version 4", "", "ALPHABET= ACGT", "", "strands: +", ""]
    lines += ["Background letter frequencies", "A 0.25 C 0.25 G 0.25 T 0.25", ""]
    for found in findings:
        logo = np.array(found["logo"])
        p_value = 1 if found["p_value"] is None else found["p_value"]
        lines += [
            f"MOTIF {_name(found)}",
            f"letter-probability matrix: alength= 4 w= {len(logo)} nsites= {found['sites']} "
            f"E= {p_value:.3g}",
            *(" ".join(f"{share:.6f}" for share in row / row.sum()) for row in logo),
            "",
        ]
    return "\n".join(lines)


def motif_rows(findings: Iterable[Finding]) -> list[dict[str, Any]]:
    """One IUPAC word per finding, in a group of its own, which makes it a feature of its own."""
    rows: dict[str, dict[str, Any]] = {}
    for found in findings:
        if len(word := _word(found)) >= SHORTEST_WORD:
            rows.setdefault(word, {**found, "motif": word, "group": _name(found)})
    return list(rows.values())


def _word(found: Finding) -> str:
    if found["pattern_class"] == "numerical":
        return consensus(np.array(found["logo"]), _CONSENSUS_SHARE, found["length"])
    return found["pattern"].partition("~")[0]


def _name(found: Finding) -> str:
    parts = found["event_type"], found["region"], found["finding"], _word(found)
    return "_".join(str(part) for part in parts if part)
