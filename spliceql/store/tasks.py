"""One unit of work: a stored query or a step, for one partition. It runs wherever it is sent."""

import time
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from spliceql.errors import SpliceqlError
from spliceql.store.checksums import InputFile
from spliceql.store.database import with_settings
from spliceql.store.definitions import Definition
from spliceql.store.job import Job
from spliceql.store.quoting import identifier, literal, no_rows, parquet_scan
from spliceql.store.state import Part
from spliceql.store.step import Step


@dataclass(frozen=True)
class Task:
    label: str
    fingerprint: str
    job: Job
    definitions: dict[str, Definition]
    files: list[InputFile]
    step: Step | None = None
    query: str = ""


def run_task(task: Task) -> dict[str, Any]:
    """Write the task's files, then the record that makes them count as done."""
    import duckdb

    started = time.perf_counter()
    job = replace(task.job, notes=[], attached={})
    try:
        written, views = _run_step(task, task.step, job) if task.step else _run_query(task, job)
        parts = {name: _keep(job, task.definitions[name], path) for name, path in written.items()}
    except duckdb.OutOfMemoryException as error:
        raise SpliceqlError(
            f"{task.label} needs more memory than it may use, even when spilling to disk. "
            "Raise --memory or lower --jobs."
        ) from error
    except duckdb.Error as error:
        raise SpliceqlError(f"{task.label} could not be built: {error}") from error
    finally:
        if "connection" in vars(job):
            job.connection.close()
        for file in task.files:
            file.require_unchanged()
    record = {
        "parts": {name: asdict(part) for name, part in parts.items()},
        "views": views,
        "notes": job.notes,
        "seconds": time.perf_counter() - started,
    }
    job.store.record(task.fingerprint, record)
    return record


def _run_query(task: Task, job: Job) -> tuple[dict[str, Path], dict[str, str]]:
    [(name, definition)] = task.definitions.items()
    order = ", ".join(definition.listed("order") + definition.listed("key")) or "all"
    path = job.store.aside(".parquet")
    ordered = f"select * from (\n{task.query}\n) order by {order}"
    job.prepare(ordered)
    job.connection.execute(
        f"copy ({ordered}) to {literal(path)} (compression zstd, compression_level 1)"
    )
    return {name: path}, {}


def _run_step(task: Task, step: Step, job: Job) -> tuple[dict[str, Path], dict[str, str]]:
    from spliceql.store.parquet import TableWriter

    writers = {
        name: TableWriter(
            job.store.aside(".parquet"),
            job.table(no_rows(definition.types)).schema,
            "other columns" in definition.directives,
        )
        for name, definition in task.definitions.items()
    }
    views = {}
    for name, rows in step.run(job):
        if isinstance(rows, str):
            views[name] = rows
        else:
            writers[name].write(rows)
    return {name: writer.close() for name, writer in writers.items() if name not in views}, views


def _keep(job: Job, definition: Definition, path: Path) -> Part:
    name, scan = definition.name, parquet_scan([path])
    check_rows(job, definition, scan)
    [(rows,)] = job.sql(f"select count(*) from {scan}").fetchall()
    attachment = job.store.keep(job.attached[name], name) if name in job.attached else None
    return Part(job.store.keep(path, name), rows, attachment)


def check_rows(job: Job, definition: Definition, source: str) -> None:
    """Stop if a key is repeated or a row fails one of the file's checks."""
    if key := definition.listed("key"):
        columns = ", ".join(map(identifier, key))
        # Counting hashes is far lighter than grouping long text keys, and a repeat is rare.
        [(repeats,)] = job.sql(
            f"select count(*) - count(distinct hash({columns})) from {source}"
        ).fetchall()
        repeated = f"select {columns} from {source} group by all having count(*) > 1 limit 1"
        if repeats and (rows := job.sql(repeated).fetchall()):
            files = " or ".join(str(path) for paths in job.inputs.values() for path in paths)
            raise SpliceqlError(
                f"{definition.name} has several rows for {dict(zip(key, rows[0], strict=True))}, "
                f"but may have only one. Remove the repeat from {files or 'its input or its SQL'}."
            )
    for condition in definition.directives.get("check", []):
        test = with_settings(condition, job.state.settings)
        failing = job.sql(f"select * from {source} where not ({test}) limit 1")
        if rows := failing.fetchall():
            raise SpliceqlError(
                f"{definition.name} fails its check `{condition}` at "
                f"{dict(zip(failing.columns, rows[0], strict=True))}. Correct its input or its SQL."
            )
