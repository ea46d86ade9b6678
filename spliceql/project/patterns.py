"""Patterns that tell two sets apart: of sequences, or of a project's exons or events."""

import json
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spliceql import output
from spliceql.errors import Note, SpliceqlError
from spliceql.project.base import ProjectBase
from spliceql.store.quoting import literal

if TYPE_CHECKING:
    import pandas as pd
    from duckdb import DuckDBPyRelation

    from spliceql.features.patterns.matching import Side
    from spliceql.features.patterns.search import Search

__all__ = ["patterns"]

Given = str | Path | Iterable[str]
"""A FASTA file or the sequences themselves; in a project, also a query."""
Rows = Sequence[Mapping[str, Any]]


def patterns(
    positive: Given,
    negative: Given,
    *,
    meme: str | Path | None = None,
    motif_table: str | Path | None = None,
    note: Note = output.say,
    **settings: Any,
) -> "pd.DataFrame":
    """The patterns that tell two FASTA files, or two lists of sequences, apart; best first.

    Keywords are the settings of [patterns], such as `max_length=8`. The significant findings are
    also written as motifs to the files `meme` and `motif_table`.
    """
    check_exports(meme, motif_table, positive, negative)
    rows = sequence_patterns(positive, negative, settings, note)
    export(rows, meme, motif_table, note)
    return as_relation(rows).df()


class PatternSearch(ProjectBase):
    def patterns(
        self,
        positive: Given | None = None,
        negative: Given | None = None,
        *,
        region: str | None = None,
        meme: str | Path | None = None,
        motif_table: str | Path | None = None,
        note: Note = output.say,
        **settings: Any,
    ) -> "pd.DataFrame":
        """As `spliceql.patterns`, but each side may be a query that gives exon_id or event_id.

        The negatives are by default constitutive. With neither side, the `patterns` relation.
        """
        check_exports(meme, motif_table, positive, negative, *self._input_files())
        rows = self.pattern_rows(positive, negative, region, settings, note)
        export(rows, meme, motif_table, note)
        return as_relation(rows).df()

    def pattern_rows(
        self,
        positive: Given | None,
        negative: Given | None,
        region: str | None,
        settings: Mapping[str, Any],
        note: Note,
    ) -> Rows:
        """What `patterns` returns, as plain rows."""
        if positive is None:
            if negative is not None or region or settings:
                raise SpliceqlError(
                    "With no positive set this shows the `patterns` relation, which takes no "
                    "options. Give --positive, or change [patterns] in spliceql.toml and refresh."
                )
            rows: Rows = self.sql("from patterns").to_arrow_table().to_pylist()
            if not rows:
                note("The project has no patterns; `from provenance_notes` says why.")
            return rows
        from spliceql.pipeline import pattern_queries as queries

        job = self._job()
        for key in {"flank", "margin", "skipped_below"} & set(settings):
            raise SpliceqlError(
                f"{key} defines stored regions. Set it in spliceql.toml and refresh."
            )
        own = {k.partition(".")[2]: v for k, v in job.settings.items() if k.startswith("patterns.")}
        search = _search(own | dict(settings))
        given = {"positive": positive, "negative": negative}
        named = {
            side: queries.members_named(job, self._result(str(query)), side, note)
            for side, query in given.items()
            if is_query(query)
        }
        sets = queries.sets_of(job, named, needs_negatives=negative is None, note=note)
        regions = queries.regions_of(sets, region)
        seed = search.settings.seed
        sides = [
            sets[side].side(regions, seed)
            if side in sets
            else _side(source or (), regions[0], seed)
            for side, source in given.items()
        ]
        return _compared(search, sides, note)

    def _result(self, query: str) -> Any:
        import duckdb

        try:
            return self.sql(query).to_arrow_table()
        except duckdb.Error as error:
            raise SpliceqlError(str(error)) from error


def is_query(given: Given | None) -> bool:
    looks = isinstance(given, str) and re.match(r"(?i)\s*(\(|--|(select|with|from)\s)", given)
    return bool(looks) and not os.path.exists(str(given))  # noqa: PTH110 (Path raises on long text)


def sequence_patterns(
    positive: Given, negative: Given, settings: Mapping[str, Any], note: Note
) -> Rows:
    search = _search(settings)
    sides = [_side(given, "sequence", search.settings.seed) for given in (positive, negative)]
    return _compared(search, sides, note)


def check_exports(meme: str | Path | None, table: str | Path | None, *sides: Given | None) -> None:
    """Refuse, before the search, a file that could not or should not be written."""
    for path, form in ((meme, "meme"), (table, None)):
        output.check(Path(path) if path else None, form, *files_among(*sides))


def files_among(*sides: Given | None) -> list[str | Path]:
    return [side for side in sides if isinstance(side, str | Path) and not is_query(side)]


def export(rows: Rows, meme: str | Path | None, table: str | Path | None, note: Note) -> None:
    """Write the findings as motifs."""
    if not (meme or table):
        return
    from spliceql.features.patterns.export import MOTIF_COLUMNS, exportable, meme_text, motif_rows

    findings = exportable(rows)
    if meme:
        with output.replacing(Path(meme)) as aside:
            aside.write_text(meme_text(findings), "utf-8")
        note(f"{meme}: {len(findings)} motifs" + ("" if findings else ", as none is significant"))
    if table:
        motifs = motif_rows(findings)
        output.write(as_relation(motifs, MOTIF_COLUMNS), Path(table))
        note(
            f"{table}: {len(motifs)} distinct words of 4 or more bases, of {len(findings)} findings"
        )


def as_relation(rows: Rows, columns: Mapping[str, str] | None = None) -> "DuckDBPyRelation":
    """Through JSON, because Arrow imports pandas to convert Python values."""
    import duckdb

    from spliceql.features.patterns.rows import COLUMNS

    text, types = literal(json.dumps(rows)), literal(json.dumps([columns or COLUMNS]))
    query = f"select unnest(from_json({text}, {types}), max_depth := 2)"
    return duckdb.connect(config={"threads": 1}).sql(query)


def _search(settings: Mapping[str, Any]) -> "Search":
    from spliceql.features.patterns.search import Search
    from spliceql.settings import validate
    from spliceql.settings.patterns import Patterns

    return Search(Patterns.of(validate({"patterns": settings}, "The options").values))


def _side(given: Given, region: str, seed: int) -> "Side":
    from spliceql.bases import N, Sequences
    from spliceql.etl.genome import read_fasta
    from spliceql.features.patterns.matching import Side

    if is_query(given):
        raise SpliceqlError("A query needs a project. Use spliceql.open(DIR).patterns(...).")
    if isinstance(given, str | Path):
        origin, sequences = str(given), read_fasta(Path(given))[1]
    else:
        origin, sequences = "A list of sequences", Sequences.from_strings(given)
    if (sequences.codes == N).all():
        raise SpliceqlError(f"{origin} holds no A, C, G, T or U. Give sequences of DNA or RNA.")
    return Side.of_sequences(region, sequences, seed)


def _compared(search: "Search", sides: Sequence["Side"], note: Note) -> Rows:
    from spliceql.features.patterns.comparison import compare

    rows, summary = compare(search, sides[0], sides[1])
    note(summary)
    return rows
