"""Loads what the inclusion models learn from. Steps import this when they run."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from spliceql.errors import SpliceqlError
from spliceql.features.layout import REGIONS
from spliceql.models.inclusion.network import CLASS
from spliceql.models.inclusion.study import Features, Study
from spliceql.pipeline.feature_source import FeatureSource

if TYPE_CHECKING:
    from spliceql.store.job import Job

BATCH = 20_000
Rows = NDArray[np.float32]


def load_levels(job: "Job", exons: str) -> tuple[list[str], NDArray[np.float64]]:
    """The tissues, and EIL by tissue and row of the relation `exons`, both in order of name."""
    tissues = [name for (name,) in job.sql("select distinct tissue from eil order by 1").fetchall()]
    [(count,)] = job.sql(f"select count(*) from {exons}").fetchall()
    eil = np.full((len(tissues), count), np.nan)
    cells = job.sql(
        f"""
        select place - 1, exon_row, eil from eil
        join (
            select exon_id, row_number() over (order by exon_id) - 1 as exon_row from {exons}
        ) using (exon_id)
        join unnest($1::text[]) with ordinality as tissues (tissue, place) using (tissue)
        where eil is not null
        """,
        [tissues],
    )
    for batch in cells.to_arrow_reader():
        tissue, exon, levels = map(np.asarray, batch.columns)
        eil[tissue, exon] = levels
    return tissues, eil


def load_study(job: "Job") -> tuple[list[str], Study]:
    """The ids of the modelled exons, and their levels and folds."""
    exons = job.table(
        "select exon_id, dense_rank() over (order by locus_id) as locus, fold, is_cassette "
        "from modelled_exons order by exon_id"
    )
    tissues, eil = load_levels(job, "modelled_exons")
    loci, folds = (np.asarray(exons[name], np.int64) for name in ("locus", "fold"))
    study = Study(tissues, eil, loci, folds, np.asarray(exons["is_cassette"], bool))
    return exons["exon_id"].to_pylist(), study


def load_features(
    job: "Job", exon_ids: Sequence[str], tissues: Sequence[str], *, signals: bool, signed: bool
) -> Features:
    """The modelled exons' features: the thesis's S and T if `signed`, else the default's sums."""
    source = FeatureSource(job)
    names = source.names
    measures = np.empty((len(names.measures), len(exon_ids)), np.float32)
    sums = np.empty((len(names.scores), len(exon_ids)), np.float32)
    for start in range(0, len(exon_ids), BATCH):
        batch = source.exons(exon_ids[start : start + BATCH])
        measures[:, start : start + BATCH] = batch.measures.T
        sums[:, start : start + BATCH] = (batch.signed if signed else batch.unsigned).T
    columns = dict(zip(names.measures, measures, strict=True))
    if signals:
        table = job.table(
            "select columns(* exclude exon_id)::float from exon_signals "
            "semi join modelled_exons using (exon_id) order by exon_id"
        )
        columns |= {name: np.asarray(table[name]) for name in table.column_names}
    weights = source.weights(tissues)[0 if signed else 1]
    own = load_user_features(job, exon_ids, tissues)
    for name in sorted(own.keys() & {CLASS, *columns, *names.scores}):
        raise SpliceqlError(
            f"A relation in sql/ marked `-- features` has a column {name}, but the models already "
            "have a feature of that name. Rename the column."
        )
    return assemble(columns | own, names.scores, sums, weights)


def assemble(
    columns: dict[str, Rows], scores: Sequence[str], sums: Rows, group_weights: NDArray[np.floating]
) -> Features:
    """Columns by exon or by tissue and exon, and motif sums with weights by tissue and group."""
    plain = {name: values for name, values in columns.items() if values.ndim == 1}
    varying = {name: values for name, values in columns.items() if values.ndim == 2}
    tissues, exons = len(group_weights), sums.shape[1]
    weights = [np.ones((len(plain), tissues)), np.tile(group_weights, len(REGIONS)).T]
    return Features(
        [*plain, *scores, *varying],
        np.vstack([*plain.values(), sums], dtype=np.float32),
        np.vstack(weights, dtype=np.float32),
        np.array([*varying.values()], np.float32).reshape(len(varying), tissues, exons),
        len(scores),
    )


def load_user_features(
    job: "Job", exon_ids: Sequence[str], tissues: Sequence[str]
) -> dict[str, Rows]:
    """Each by exon, or by tissue and exon. The ids may repeat."""
    found = {}
    listed = "select feature, bool_or(tissue is not null) from user_features group by 1 order by 1"
    for name, by_tissue in job.sql(listed).fetchall():
        cells = job.table(
            """
            select coalesce(list_position($2::text[], tissue), 1) - 1, place - 1, value
            from user_features
            join unnest($1::text[]) with ordinality as wanted (exon_id, place) using (exon_id)
            where feature = $3 and (tissue is null or list_contains($2::text[], tissue))
            """,
            [list(exon_ids), list(tissues), name],
        )
        tissue, exon, value = map(np.asarray, cells.columns)
        values = np.full((len(tissues) if by_tissue else 1, len(exon_ids)), np.nan, np.float32)
        values[tissue, exon] = value
        found[name] = values if by_tissue else values[0]
    return found
