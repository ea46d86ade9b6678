"""What the relations are, and where each comes from."""

import io
import textwrap
from typing import TYPE_CHECKING

from spliceql.output import print_table
from spliceql.project.base import ProjectBase
from spliceql.store.quoting import literal

if TYPE_CHECKING:
    import pandas as pd
    from duckdb import DuckDBPyRelation

_RELATIONS = """
select view_name as relation, coalesce(kind, 'view') as kind, rows, comment
from duckdb_views()
left join provenance_relations on relation = view_name
where database_name = 'splice' and not internal
order by relation
"""
_COLUMNS = """
select column_name as "column", lower(data_type) as type, comment
from duckdb_columns()
where database_name = 'splice' and table_name = {}
order by column_index
"""


class Describing(ProjectBase):
    def describe(self, relation: str | None = None) -> "pd.DataFrame":
        """The relations with their comments, or the columns of one."""
        return self._described(relation).df()

    def lineage(self, relation: str) -> list[list[str]]:
        """What a relation is built from: those it reads, then those they read, and so on."""
        reader = self._reader()
        reader.require(relation)
        entries = reader.state.entries
        levels, seen = [[relation]], {relation}
        while found := {r for n in levels[-1] if n in entries for r in entries[n].reads} - seen:
            levels.append(sorted(found))
            seen |= found
        return levels[1:]

    def description(self, relation: str | None = None) -> str:
        """What `spliceql describe` prints: with a relation, its columns, lineage and SQL."""
        relation = relation and relation.lower()
        described, text = self._described(relation), io.StringIO()
        entries = self._reader().state.entries
        internal = [] if relation else sorted(n for n, entry in entries.items() if entry.internal)
        rows = [row for row in described.fetchall() if row[0] not in internal]
        print_table(described.columns, rows, text, limit=None)
        if internal:
            text.write("\n" + textwrap.fill(f"Internal stages: {', '.join(internal)}", 100))
        if relation is None or relation not in entries:
            return text.getvalue().rstrip()
        entry = entries[relation]
        kind = (
            f"{sum(part.rows for part in entry.parts.values()):,} rows" if entry.parts else "view"
        )
        levels = self.lineage(relation)
        inputs = {
            label.removeprefix("input ")
            for name in [relation, *(name for level in levels for name in level)]
            if name in entries
            for label in entries[name].basis
            if label.startswith("input ")
        } & self._reader().state.inputs.keys()
        facts = {
            "Key": entry.key,
            "Reads": levels[0] if levels else [],
            "Further back": [name for level in levels[1:] for name in level],
            "Inputs": sorted(inputs),
            "Read by": [name for name, other in entries.items() if relation in other.reads],
        }
        lines = "\n".join(f"{label}: {', '.join(names)}" for label, names in facts.items() if names)
        sections = [f"{relation} ({kind}). {entry.comment}", text.getvalue(), lines, entry.text]
        return "\n\n".join(section.rstrip() for section in sections if section)

    def _described(self, relation: str | None) -> "DuckDBPyRelation":
        if relation is None:
            return self.sql(_RELATIONS)
        self._reader().require(relation.lower())
        return self.sql(_COLUMNS.format(literal(relation.lower())))
