"""The columns that a relation has, or would have, known without any data."""

from spliceql.store.database import with_settings
from spliceql.store.graph import Graph
from spliceql.store.job import Job
from spliceql.store.layout import digest
from spliceql.store.quoting import no_rows, with_tables


def shape(graph: Graph, job: Job, name: str) -> dict[str, str]:
    """Types by column: as declared, or found by binding the SQL to relations with no rows.

    The job supplies only macros and settings.
    """
    definition = graph.definitions[name]
    if definition.types:
        return definition.types

    def describe() -> dict[str, str]:
        empty = {read: no_rows(shape(graph, job, read)) for read in definition.reads}
        relation = job.sql(with_tables(empty, with_settings(definition.body, job.state.settings)))
        return dict(zip(relation.columns, map(str, relation.types), strict=True))

    lineage = [graph.definitions[ancestor].digest for ancestor in sorted(graph.ancestors([name]))]
    macros = [macro.digest for macro in graph.macros.values()]
    types: dict[str, str] = graph.cache.memo(digest("shape", name, lineage, macros), describe)
    return types
