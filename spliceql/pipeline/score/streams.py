"""Scores a VCF chunk by chunk, into a table or into an annotated copy."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from spliceql.errors import Note
from spliceql.etl.vcf import Chunk, Vcf
from spliceql.etl.vcf_writer import InfoKey, write_vcf
from spliceql.features.placement import SCORED, Located
from spliceql.pipeline.score.tissues import EFFECT_ROWS, Spread, rows_between
from spliceql.pipeline.scorer import Scorer
from spliceql.store.executor import Workers

_EVERY_ALLELE = f"""(
    select *, '{SCORED}' as status from spread
    union all by name
    select row, chrom, pos, ref, alt, id, status from alleles where status != '{SCORED}'
)"""
_NUMBERS = ("ref_psi", "delta_psi", "p_disrupt", "p_high_ref", "p_high_alt")
_FIELDS = {
    "Allele": "alt",
    "gene_name": "url_encode(gene_name)",
    "exon_id": "url_encode(exon_id).replace('%3A', ':').replace('%2B', '+')",
    "region": "region",
    "distance": "distance",
    "tissue": "url_encode(tissue)",
    **{name: f"round({name}, 4) + 0" for name in _NUMBERS},  # + 0 makes -0.0 plain 0.0
}
_ENTRY = ", '|', ".join(_FIELDS.values())
_ANNOTATIONS = f"""
    select
        row,
        string_agg(concat({_ENTRY}), ',' order by exon_id, tissue) as SPLICEQL,
        if(max(delta_psi) > -min(delta_psi), max(delta_psi), min(delta_psi)) as largest,
        (round(largest, 4) + 0)::text as SPLICEQL_DELTA_PSI,
        round(max(p_disrupt), 4)::text as SPLICEQL_P_DISRUPT
    from spread
    group by row
"""
_KEYS = (
    InfoKey("SPLICEQL_STATUS", "A", "String", "scored, or why the allele was not"),
    InfoKey("SPLICEQL_DELTA_PSI", "A", "Float", "The largest change in any exon's inclusion"),
    InfoKey("SPLICEQL_P_DISRUPT", "A", "Float", "The highest probability of disrupting an exon"),
    InfoKey("SPLICEQL", ".", "String", f"Effects by exon and tissue. Format: {'|'.join(_FIELDS)}"),
)


@dataclass(frozen=True)
class Run:
    """One pass over a VCF."""

    vcf: Vcf
    scorer: Scorer
    spread: Spread
    pool: Workers
    note: Note
    exon_ids: Sequence[str] = ()
    """If any are given, effects on other exons are left out."""

    def located(self) -> Iterator[tuple[Chunk, Located]]:
        screen = self.scorer.screen(self.vcf.path, self.vcf.lengths)
        for chunk in self.vcf.chunks():
            yield chunk, screen.locate(chunk.alleles.drop_columns(["line", "number"]))
        screen.finish(self.note)

    def tables(self, unscored: bool) -> Iterator[pa.Table]:
        """Rows of variant_effects in the file's order; the first table is empty."""
        query = EFFECT_ROWS.format(_EVERY_ALLELE if unscored else "spread")
        nothing = self.scorer.locate(no_variants())
        alleles = _numbered(nothing.variants)
        yield self.spread.select(query, self.scorer.effects(nothing.pairs), alleles=alleles)
        for _, alleles, effects in self._scored():
            for start, end in self._parts(alleles, effects) if unscored or len(effects) else ():
                part = rows_between(effects, start, end)
                yield self.spread.select(query, part, alleles=alleles[start:end])

    def annotate(self, path: Path) -> None:
        with write_vcf(path, self.vcf.header, _KEYS) as writer:
            for chunk, alleles, effects in self._scored():
                found = pa.concat_tables(
                    self.spread.select(_ANNOTATIONS, rows_between(effects, start, end))
                    for start, end in self._parts(alleles, effects)
                )
                found = found.take(pc.index_in(alleles["row"], found["row"].combine_chunks()))
                found = found.append_column("SPLICEQL_STATUS", alleles["status"])
                writer.write(chunk, {key.name: found[key.name].combine_chunks() for key in _KEYS})

    def _parts(self, alleles: pa.Table, effects: pa.Table) -> Iterator[tuple[int, int]]:
        return self.spread.parts(np.bincount(effects["row"].to_numpy(), minlength=len(alleles)))

    def _scored(self) -> Iterator[tuple[Chunk, pa.Table, pa.Table]]:
        """Each chunk, its alleles and their effects. Workers get only what lies near an exon."""
        waiting: deque[tuple[Chunk, pa.Table]] = deque()

        def pairs() -> Iterator[pa.Table]:
            for chunk, located in self.located():
                waiting.append((chunk, _numbered(located.variants)))
                wanted = pc.field("exon_id").isin(self.exon_ids)
                yield located.pairs.filter(wanted) if self.exon_ids else located.pairs

        for effects in self.pool.map(self.scorer.effects, pairs()):
            yield *waiting.popleft(), effects


def no_variants() -> pa.Table:
    text = [(name, pa.string()) for name in ("chrom", "id", "ref", "alt")]
    return pa.schema([("pos", pa.int32()), *text]).empty_table()


def _numbered(variants: pa.Table) -> pa.Table:
    return variants.append_column("row", pa.array(np.arange(len(variants))))
