"""Variants that are named rather than listed in a file: typed, by rsID, or all those of a gene."""

import os
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from spliceql.bases import N, decode
from spliceql.errors import SpliceqlError, suggestion
from spliceql.etl.vcf import Vcf, listed_vcf
from spliceql.features.placement import MISMATCH, OUTSIDE
from spliceql.features.screening import disagreement
from spliceql.pipeline.scorer import Scorer

if TYPE_CHECKING:
    import pandas as pd

Listed = tuple[str, int, str | None, str, str]
"""chrom, pos, id, ref and alt."""

_COORDINATES = re.compile(
    r"(\S+?)[-:_ \t]+(?:g\.)?(\d[\d,]{0,12})[-:_ \t]*([ACGTN]+)[-:_/> \t]+([ACGTN,]+)(?:_b3[78])?",
    re.IGNORECASE,
)
_WITH_IDS = ("variants", "panel_variants")
_EXONS = """
    select distinct exon_id, chrom, chrom_start, chrom_end
    from exon_spans
    left join (select exon_id, gene_id, gene_name from exon_genes) using (exon_id)
    where (is_internal or is_listed) and (
        $exon in (exon_id, exon_id[:-3])
        or upper($name) in (upper(gene_name), upper(gene_id), upper(unversioned(gene_id)))
    )
    order by chrom, chrom_start, chrom_end, exon_id
"""


def named(scorer: Scorer, names: list[str]) -> Vcf:
    """Variants given as coordinates or ids. One whose REF is not the genome's is an error."""
    listed = [allele for name in names for allele in _alleles(scorer, name.strip())]
    label = names[0] if len(names) == 1 else "the list"
    scorer.keep_to(chrom for chrom, *_ in listed)
    for chunk in listed_vcf(label, listed).chunks():
        for variant in scorer.locate(chunk.alleles).variants.to_pylist():
            if variant["status"] in (MISMATCH, OUTSIDE):
                raise SpliceqlError(
                    f"{label} does not match the genome: {disagreement(scorer.locator, variant)}. "
                    "Give REF and ALT on the forward strand, and the position in this assembly."
                )
    return listed_vcf(label, listed)


def _alleles(scorer: Scorer, name: str) -> list[Listed]:
    if typed := _COORDINATES.fullmatch(name):
        return [(typed[1], int(typed[2].replace(",", "")), None, typed[3], typed[4])]
    is_rsid = re.fullmatch(r"rs\d+", name, re.IGNORECASE)
    for relation in filter(scorer.job.has, _WITH_IDS):
        query = f"""
            select distinct chrom, pos, id, ref, alt from {relation}
            where contains(id, $id) and list_contains(string_split(id, ';'), $id) order by all
        """
        if found := scorer.job.sql(query, {"id": name.lower() if is_rsid else name}).fetchall():
            return found
    if os.path.lexists(name):
        raise SpliceqlError(
            f"{name} is a file, where a variant was expected. Score each file alone."
        )
    problem = "is not a file, a variant or the id of one"
    if is_rsid:
        problem = "is not among the project's variants or in its panel"
    raise SpliceqlError(f"{name} {problem}. Write a variant as chrom:pos:ref:alt, as in a VCF.")


def tabled(table: "pd.DataFrame") -> Vcf:
    """The variants of a table with the columns chrom, pos, ref and alt, and perhaps id."""
    table = table.rename(columns=lambda name: str(name).lower().lstrip("#"))
    if missing := [name for name in ("chrom", "pos", "ref", "alt") if name not in table]:
        raise SpliceqlError(f"The table of variants has no column {', '.join(missing)}. Add it.")
    columns = table.reindex(columns=["chrom", "pos", "id", "ref", "alt"]).convert_dtypes()
    return listed_vcf("the table", columns.astype("string").fillna(".").itertuples(index=False))


def saturated(scorer: Scorer, target: str) -> tuple[Vcf, list[str]]:
    """Every single-base change in reach of an exon or of a gene's exons, and those exons' ids."""
    chrom, _, span = target.strip().replace(",", "").partition(":")
    exon = f"{scorer.locator.contigs.resolve(chrom)}:{span}"
    exons = scorer.job.sql(_EXONS, {"exon": exon, "name": target.strip()}).fetchall()
    if not exons:
        genes = scorer.job.sql("select distinct gene_name from exon_genes order by 1").fetchall()
        hint = suggestion(target, {name.lower() for (name,) in genes} - {target.lower()})
        raise SpliceqlError(
            f"{target} is not an internal exon, or a gene that has one.{hint} Give a gene's name "
            "or id, or an exon_id from the relation exons."
        )
    if all((scorer.genome.fetch(*span) == N).all() for _, *span in exons):
        raise SpliceqlError(f"The genome is all N at {target}. Choose another exon or gene.")

    def changes() -> Iterator[Listed]:
        done: dict[str, int] = {}
        for _, chrom, start, end in exons:
            first = max(start - scorer.settings.reach, done.get(chrom, 0))
            done[chrom] = max(end + scorer.settings.reach, first)
            for pos, ref in enumerate(
                decode(scorer.genome.fetch(chrom, first, done[chrom])), first + 1
            ):
                yield from ((chrom, pos, None, ref, alt) for alt in "ACGT" if ref not in (alt, "N"))

    return listed_vcf(target, changes()), [exon_id for exon_id, *_ in exons]
