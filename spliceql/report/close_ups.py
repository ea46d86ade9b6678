"""Chooses the tissue, exon and variant to show, and fetches what their close-ups need."""

from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from pandas import DataFrame

from spliceql.bases import decode, encode, reverse_complement
from spliceql.errors import Absent, SpliceqlError
from spliceql.etl.tissues import tissue_named
from spliceql.report.exon_charts import CONTEXT


class Study(Protocol):
    """What the figures need of a project."""

    def sql(self, query: str, params: Any = None) -> Any: ...
    def score(self, variants: Any = None, **options: Any) -> DataFrame: ...
    def explain(self, variant: str) -> Any: ...
    def sequence(self, chrom: str, start: int, end: int, strand: str = "+") -> str: ...


_TISSUE = """
select tissue from exon_labels group by tissue order by count(*) filter (label = 'low') desc, tissue
"""
_VARIANT = """
select variant_id, exon_id from exon_effects
order by region != 'exon' and distance <= 2, abs(change) desc, variant_id limit 1
"""
_EXON = """
select exon_id from eil
where junction_reads is not null and eil is not null
group by exon_id
order by (0.05 + max(eil) - min(eil)) * avg(eil) * (1 - avg(eil)) * ln(sum(junction_reads)) desc, 1
limit 1
"""
_ANY_EXON = "select exon_id from exons where is_internal order by abs(length - 100), 1 limit 1"


@dataclass(frozen=True)
class Focus:
    tissue: str | None
    exon: str | None
    variant: str | None


def focus(study: Study, tissue: str | None, exon: str | None, variant: str | None) -> Focus:
    """What was asked for, checked; for the rest, what has most to show."""

    def found(query: str, params: Any = None) -> list[str]:
        try:
            return [row[0] for row in study.sql(query, params).fetchall()]
        except Absent:
            return []

    tissues = found(_TISSUE)
    tissue = tissue_named(tissue, tissues) if tissue else next(iter(tissues), None)
    if exon and not found("select exon_id from exons where exon_id = ?", [exon]):
        raise SpliceqlError(
            f"There is no exon {exon}. Give an exon_id of `exons`, such as chr1:101-200:+."
        )
    if variant and not exon:
        exon = next(iter(study.explain(variant).effects.exon_id), None)
    return Focus(
        tissue,
        exon or next(iter(found(_EXON) or found(_ANY_EXON)), None),
        variant or next(iter(found(_VARIANT)), None),
    )


def _span(exon_id: str) -> tuple[str, int, int, str]:
    """An exon's contig, first base, last base and strand."""
    chrom, span, strand = exon_id.rsplit(":", 2)
    first, last = map(int, span.split("-"))
    return chrom, first, last, strand


def _sense(bases: str, strand: str) -> str:
    return decode(reverse_complement(encode(bases))) if strand == "-" else bases


def saturation_rows(study: Study, at: Focus) -> list[DataFrame]:
    if at.exon is None:
        return [DataFrame()]
    tissues = [at.tissue] if at.tissue else []
    scores = study.score(saturate=at.exon, tissues=tissues, note=lambda _: None)
    _, first, last, strand = _span(at.exon)
    offset = last - scores.pos if strand == "-" else scores.pos - first
    return [scores.assign(offset=offset, alt=[_sense(base, strand) for base in scores.alt])]


def explanation_rows(study: Study, at: Focus) -> list[DataFrame]:
    if at.variant is None or (found := study.explain(at.variant)).effects.empty:
        return [DataFrame()]
    row = found.effects.loc[found.effects.delta_logit.abs().idxmax()]
    causes = found.causes_of(row.variant_id, row.exon_id)
    chrom, first, last, strand = _span(row.exon_id)
    pos = np.arange(max(row.pos - CONTEXT, 1), row.pos + CONTEXT + 1)
    pos = pos[::-1] if strand == "-" else pos
    bases = {
        "pos": pos,
        "base": list(study.sequence(chrom, pos.min() - 1, pos.max(), strand)),
        "is_exon": (first <= pos) & (pos <= last),
        "is_changed": (row.pos <= pos) & (pos < row.pos + len(row.ref)),
    }
    change = ">".join(_sense(allele, strand)[:20] for allele in (row.ref, row.alt))
    return [DataFrame([row]).assign(change=change), causes, DataFrame(bases)]
