"""Works out, for one node whose reads are settled, what it is and which tasks would build it."""

import glob
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from spliceql.errors import SpliceqlError, suggestion
from spliceql.store.absence import Absence, all_of, one_of
from spliceql.store.checksums import InputFile, inspect
from spliceql.store.database import Resources, with_settings
from spliceql.store.definitions import Definition, parse_definition
from spliceql.store.graph import Graph, Node
from spliceql.store.job import Job
from spliceql.store.layout import Store, digest
from spliceql.store.quoting import no_rows, with_tables
from spliceql.store.shapes import shape
from spliceql.store.state import Entry, Part, State
from spliceql.store.step import Step
from spliceql.store.tasks import Task


@dataclass
class Work:
    """A node's tasks by partition key (none for a view), and the records of those done."""

    node: Node
    basis: dict[str, str]
    by: str | None = None
    tasks: dict[str, Task] = field(default_factory=dict)
    records: dict[str, dict[str, Any]] = field(default_factory=dict)

    @property
    def to_do(self) -> list[str]:
        return [key for key in self.tasks if key not in self.records]


class Planner:
    """Grows `state` as nodes are settled, in the graph's order."""

    def __init__(
        self,
        store: Store,
        graph: Graph,
        inputs: dict[str, list[str]],
        settings: dict[str, Any],
        resources: Resources,
    ) -> None:
        self.store, self.graph, self.inputs, self.resources = store, graph, inputs, resources
        macros = {
            name: {"sql": with_settings(macro.sql, settings), "comment": macro.comment}
            for name, macro in graph.macros.items()
        }
        self.state = State(macros=macros, glossary=graph.glossary, settings=settings, inputs=inputs)
        self.files: dict[tuple[str, str], InputFile] = {}
        self._bare = self._job([])

    def absence(self, node: Node) -> Absence | None:
        """Why the node cannot be built, if an input or a relation that it needs is missing."""
        absent = self.state.absent
        own = node.step.inputs if node.step else ()
        lacking = [Absence([[k]]) for k in own if not self.inputs.get(k) and k not in node.optional]
        lacking += [absent[r] for r in node.reads if r in absent and r not in node.optional]
        if node.any_of and all(name in absent for name in node.any_of):
            lacking.append(one_of([absent[name] for name in node.any_of]))
        return all_of(lacking) if lacking else None

    def plan(self, node: Node) -> Work | Absence:
        work = self._plan_step(node, node.step) if node.step else self._plan_query(node)
        if isinstance(work, Work):
            for key, task in work.tasks.items():
                record = self.store.recall(task.fingerprint)
                if record and all(
                    (self.store.objects / name).exists()
                    for part in record["parts"].values()
                    for name in Part(**part).objects
                ):
                    work.records[key] = record
        return work

    def settle(self, work: Work) -> None:
        """Enter the outputs of a node whose tasks are all done."""
        records = [work.records[key] for key in work.tasks]
        for name in work.node.outputs:
            definition = self.graph.definitions[name]
            reads: Iterable[str] = work.node.reads
            if records and name in records[0]["views"]:
                generated = parse_definition(self.store, name, records[0]["views"][name], name)
                definition = replace(
                    generated,
                    comment=definition.comment,
                    directives=definition.directives,
                    comments=definition.comments | generated.comments,
                )
                reads = generated.reads
            parts = {
                key: Part(**record["parts"][name])
                for key, record in zip(work.tasks, records, strict=True)
                if name in record["parts"]
            }
            notes = [note for record in records for note in record["notes"]]
            self.state.entries[name] = replace(
                self._entry(definition, reads),
                basis=work.basis,
                by=work.by,
                parts=parts,
                notes=notes if name == work.node.name else [],
            )

    def _entry(self, definition: Definition, reads: Iterable[str]) -> Entry:
        stand_ins = self._stand_ins(definition.reads)
        body = with_settings(definition.body, self.state.settings)
        return Entry(
            comment=definition.comment,
            comments=definition.comments,
            other_columns=" ".join(definition.directives.get("other columns", [])),
            key=definition.listed("key"),
            internal="internal" in definition.directives,
            text=definition.text,
            sql="" if definition.types else with_tables(stand_ins, body),
            reads=[name for name in reads if name not in self.state.absent],
            recipe=digest(self._recipe(definition), stand_ins),
        )

    def _recipe(self, definition: Definition) -> dict[str, str]:
        macros = self.graph.macros_of(definition.calls)
        names = {*definition.settings, *(name for macro in macros for name in macro.settings)}
        for name in names - self.state.settings.keys():
            raise SpliceqlError(
                f"{self.graph.paths[definition.name]} uses the setting {name}, which does not "
                f"exist.{suggestion(name, self.state.settings)}"
            )
        rules = [definition.directives.get(name) for name in ("key", "check", "order")]
        return {
            "definition": digest(definition.digest, rules, [macro.digest for macro in macros]),
            **{f"setting {name}": json.dumps(self.state.settings[name]) for name in sorted(names)},
        }

    def _stand_ins(self, reads: Iterable[str]) -> dict[str, str]:
        return {name: no_rows(self.shape(name)) for name in reads if name in self.state.absent}

    def shape(self, name: str) -> dict[str, str]:
        return shape(self.graph, self._bare, name)

    def _plan_query(self, node: Node) -> Work:
        definition = self.graph.definitions[node.name]
        basis = self._recipe(definition)
        job = self._job(node.visible)
        own = self.graph.paths[node.name].is_relative_to(self.store.root / "sql")
        if not (definition.stored or (own and {"key", "check"} & definition.directives.keys())):
            return Work(node, basis | _contents(job.state.entries))
        entry = self._entry(definition, node.reads)
        basis["recipe"] = entry.recipe
        root, origin = self.store.root, str(self.graph.paths[node.name])
        files = {
            path: self._file("sql", root, path, origin)
            for _, _, pattern in definition.files
            for path in _matching(root, pattern)
        }
        if files:
            basis |= {f"file {path}": file.checksum for path, file in files.items()}
            anchored = parse_definition(self.store, node.name, definition.anchored(root), origin)
            entry = self._entry(anchored, node.reads)
        by = next(iter(definition.listed("partition")), None)
        split = [other for other in job.state.entries.values() if by and other.by == by]
        rows = [{"key": key} for key in sorted({key for other in split for key in other.parts})]
        job = replace(job, by=by if rows else None)
        return self._tasks(node, basis, job, [*files.values()], rows, query=entry.sql)

    def _plan_step(self, node: Node, step: Step) -> Work | Absence:
        settings = {
            name: value
            for name, value in self.state.settings.items()
            if name in step.settings or name.split(".")[0] in step.settings
        }
        files = {
            key: [self._file(key, self.store.root, path) for path in self.inputs.get(key, [])]
            for key in step.inputs
            if key != step.each
        }
        declared = [self._recipe(self.graph.definitions[name]) for name in step.outputs]
        shipped = [inspect(self.store, path, "the installation").checksum for path in step.data]
        applied = [self.state.entries[n].recipe for n in step.applies if n in self.state.entries]
        basis = {
            "definition": digest(step.version, declared, shipped, applied),
            **{f"setting {name}": json.dumps(value) for name, value in settings.items()},
            **{f"input {key}": digest([f.checksum for f in files[key]]) for key in files},
            # Notes quote a file's name, and some formats take meaning from it.
            **{f"the name of {key}": digest([f.path.name for f in files[key]]) for key in files},
        }
        rows = self._partitions(node, step)
        if step.each and not rows:
            return Absence(cause=step.when_none)
        tagged = [n for n in node.visible if step.tagged in self.graph.definitions[n].directives]
        job = replace(
            self._job(node.visible),
            settings=settings,
            inputs={key: [file.path for file in files[key]] for key in files},
            stand_ins=self._stand_ins(name for name in step.reads if name in node.optional),
            tagged=[name for name in tagged if name in self.state.entries],
            by=step.by,
        )
        return self._tasks(node, basis, job, [f for key in files for f in files[key]], rows)

    def _partitions(self, node: Node, step: Step) -> list[dict[str, Any]]:
        if node.listing is None:
            return [{"key": path, "path": path} for path in self.inputs.get(step.each or "", [])]
        listing = self._entry(node.listing, node.listing.reads)
        job = self._job(listing.reads)

        def rows() -> list[dict[str, Any]]:
            found = job.sql(listing.sql).order("key")
            return [dict(zip(found.columns, row, strict=True)) for row in found.fetchall()]

        listed: list[dict[str, Any]] = self.store.memo(
            digest("partitions", listing.recipe, _contents(job.state.entries)), rows
        )
        return listed

    def _tasks(
        self,
        node: Node,
        basis: dict[str, str],
        job: Job,
        files: list[InputFile],
        rows: list[dict[str, Any]],
        query: str = "",
    ) -> Work:
        entries = job.state.entries
        work = Work(node, basis | _contents(entries), job.by)
        definitions = {name: self.graph.definitions[name] for name in node.outputs}
        for row in rows or [{"key": ""}]:
            key, own, partition = str(row["key"]), [], dict(row)
            if node.step and row.get("path"):
                own = [self._listed_file(node.step, row["path"])]
                work.basis[f"file {row['path']}"] = own[0].checksum
                partition["path"] = own[0].path
            parts = {
                name: entry.parts[key].objects if key in entry.parts else None
                for name, entry in entries.items()
                if job.by and entry.by == job.by
            }
            contents = [parts.get(name, entries[name].digest) for name in sorted(entries)]
            work.tasks[key] = Task(
                f"{node.name} ({key})" if key else node.name,
                digest(node.outputs, basis, contents, row, [file.checksum for file in own]),
                replace(job, partition=partition | {"key": key}),
                definitions,
                files + own,
                node.step,
                query,
            )
        return work

    def _job(self, reads: Iterable[str]) -> Job:
        state = replace(self.state, entries=self.state.closure(reads), absent={})
        return Job(self.store, state, self.resources)

    def _listed_file(self, step: Step, path: str) -> InputFile:
        if step.beside is None:
            return self._file(step.each or "", self.store.root, path)
        sheet = self.store.root / self.inputs[step.beside][0]
        return self._file(step.beside, sheet.parent, path, str(sheet))

    def _file(self, key: str, folder: Path, path: str, named_in: str = "") -> InputFile:
        if (key, path) not in self.files:
            where = named_in or f"inputs.{key} in spliceql.toml"
            self.files[key, path] = inspect(self.store, folder / Path(path).expanduser(), where)
        return self.files[key, path]


def _matching(folder: Path, pattern: str) -> list[str]:
    """The pattern itself if nothing matches. Unlike `Path.glob`, this takes an absolute one."""
    return sorted(glob.glob(pattern, root_dir=folder, recursive=True)) or [pattern]  # noqa: PTH207


def _contents(entries: Mapping[str, Entry]) -> dict[str, str]:
    return {f"relation {name}": entry.digest for name, entry in entries.items()}
