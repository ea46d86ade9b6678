"""Writes the reference pages from the code: `python -m docs.generate`, or `make docs`."""

import ast
import enum
import inspect
import itertools
import json
import re
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import typer.main

import spliceql
from spliceql.cli import app
from spliceql.project.base import resources
from spliceql.settings import SECTIONS
from spliceql.store.catalog import column_comments
from spliceql.store.provenance import PROVENANCE

FOLDER = Path(__file__).parent
GENERATED = "<!-- Written by `make docs` from the code. -->"
CONVENTIONS = """\
| Convention | Rule |
|---|---|
| Intervals | `chrom_start` and `chrom_end` are 0-based and half-open, as in BED. |
| Positions | `pos` is 1-based, as in VCF. |
| Ids | They are built from coordinates, so they survive a rebuild. `exon_id` is 1-based. |
| Sides | Upstream and downstream follow the transcript. |
| Contigs | They take the genome's names, else the annotation's. |
| Effects | They are alternate minus reference. |
| Absence | A relation whose input is missing is absent; `spliceql status` names the input. |

`spliceql describe RELATION` adds a relation's SQL and lineage."""


def table(header: Iterable[str], rows: Iterable[Iterable[Any]]) -> str:
    def line(cells: Iterable[Any]) -> str:
        escaped = (" ".join(str(cell).split()).replace("|", r"\|") for cell in cells)
        return f"| {' | '.join(escaped)} |"

    names = list(header)
    return "\n".join([line(names), "|" + "---|" * len(names), *map(line, rows)])


def data_model() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        planner = spliceql.init(folder)._planner(resources())
        graph = planner.graph
        shapes = {name: planner.shape(name) for name in graph.nodes}
    said: dict[str, dict[str, str]] = {}
    for name, node in graph.nodes.items():
        inherited = [graph.glossary, *(said[read] for read in node.reads)]
        said[name] = column_comments(shapes[name], graph.definitions[name].comments, inherited, "")
    topics: dict[str, list[str]] = {}
    internal = {n: d for n, d in sorted(graph.definitions.items()) if "internal" in d.directives}
    for name in sorted(graph.nodes - internal.keys(), key=graph.paths.__getitem__):
        topics.setdefault(graph.paths[name].parent.name, []).append(name)
    yield from ["# Data model", GENERATED, CONVENTIONS]
    index = {**topics, "provenance": list(PROVENANCE)}
    links = ((t, ", ".join(f"[{n}](#{n})" for n in names)) for t, names in index.items())
    yield table(["Topic", "Relations"], links)
    for topic, names in topics.items():
        yield f"## Topic: {topic}"
        for name in names:
            definition = graph.definitions[name]
            key = ", ".join(f"`{column}`" for column in definition.listed("key"))
            asked = " Built on request." * ("on request" in definition.directives)
            yield from [f"### {name}", definition.comment + f" Key: {key}." * bool(key) + asked]
            other = definition.directives.get("other columns", [])
            rows = [(f"`{c}`", kind.lower(), said[name][c]) for c, kind in shapes[name].items()]
            yield table(["Column", "Type", "Meaning"], rows + [("others", "", o) for o in other])
    yield "## Topic: provenance"
    for name, record in PROVENANCE.items():
        rows = [(f"`{column}`", *about) for column, about in record.columns.items()]
        yield from [f"### {name}", record.comment, table(["Column", "Type", "Meaning"], rows)]
    yield from ["## Internal stages", "These can be queried too, but may change with any release."]
    yield table(["Relation", "Holds"], ((f"`{n}`", d.comment) for n, d in internal.items()))
    yield from ["## Macros", "Any query can call these, and `setting('section.key')`."]
    heads = {re.split(r"\s+as\b", m.sql[13:])[0]: m.comment for m in graph.macros.values()}
    yield table(["Macro", "Gives"], ((f"`{head}`", heads[head]) for head in sorted(heads)))


def commands() -> Iterator[str]:
    yield from ["# Commands and Python calls", GENERATED]
    yield (
        "Results go to standard output: a table on a terminal, and TSV otherwise. Messages go to "
        "standard error. `-o` picks the format by its ending: `.tsv`, `.csv`, `.json` (each may "
        "add `.gz`) or `.parquet`. In CSV, text that a spreadsheet would run as a formula gets a "
        "leading `'`."
    )
    yield from _command("spliceql", typer.main.get_command(app))
    yield from ["## Python", "A fault in the input raises `spliceql.SpliceqlError`."]
    for prefix, owner in (("spliceql", spliceql), ("project", spliceql.Project)):
        members = inspect.getmembers(owner, inspect.isfunction)
        calls = [(name, call) for name, call in members if not name.startswith("_")]
        rows = ((f"`{prefix}.{n}{_signature(c)}`", inspect.getdoc(c)) for n, c in calls)
        yield table(["Call", "Does"], rows)


def _signature(function: Any) -> str:
    given = inspect.signature(function).parameters.values()
    shown = [p for p in given if p.name not in ("self", "watcher", "note")]
    return str(inspect.Signature([p.replace(annotation=p.empty) for p in shown]))


def _command(name: str, command: Any) -> Iterator[str]:
    arguments = [p for p in command.params if p.param_type_name == "argument"]
    shown = {p.name: (p.metavar or p.name.upper()) + "..." * (p.nargs == -1) for p in arguments}
    usage = [shown[p.name] if p.required else f"[{shown[p.name]}]" for p in arguments]
    yield from [f"## {' '.join([name, *usage])}", inspect.cleandoc(command.help)]
    rows = [(f"`{shown.get(p.name) or _option(p)}`", p.help or "") for p in command.params]
    if rows:
        yield table(["Argument", "Meaning"], rows)
    for sub, subcommand in getattr(command, "commands", {}).items():
        yield from _command(f"{name} {sub}", subcommand)


def _option(option: Any) -> str:
    kind = option.type_descriptor.annotation
    choices = "|".join(kind) if isinstance(kind, enum.EnumType) else ""
    value = option.metavar or choices or {int: "N", float: "X"}.get(kind, "TEXT")
    return ", ".join(option.opts) + ("" if option.is_flag else f" {value}")


def settings() -> Iterator[str]:
    yield from ["# Settings", GENERATED]
    yield (
        "`spliceql.toml` holds these sections. Paths are relative to it. After an edit, `refresh` "
        "rebuilds only what uses the changed setting."
    )
    for name, section in SECTIONS.items():
        body = ast.parse(inspect.getsource(section)).body[0].body
        said = {
            field.target.id: text.value.value
            for field, text in itertools.pairwise(body)
            if isinstance(field, ast.AnnAssign) and isinstance(text, ast.Expr)
        }
        defaults = section().model_dump(mode="json")
        rows = (
            (f"`{key}`", "" if value in (None, []) else f"`{json.dumps(value)}`", said[key])
            for key, value in defaults.items()
        )
        yield from [f"## [{name}]", table(["Key", "Default", "Meaning"], rows)]


def pages() -> dict[Path, str]:
    makers = {"data-model": data_model, "commands": commands, "settings": settings}
    return {FOLDER / f"{name}.md": "\n\n".join(make()) + "\n" for name, make in makers.items()}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
