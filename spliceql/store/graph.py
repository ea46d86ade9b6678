"""The graph of relations: SQL files and Python steps, in the order they can be built."""

import graphlib
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from spliceql.errors import SpliceqlError, suggestion
from spliceql.store.definitions import (
    Definition,
    Macro,
    parse_definition,
    read_definition,
    read_macros,
)
from spliceql.store.layout import Store, user_cache
from spliceql.store.provenance import PROVENANCE
from spliceql.store.step import Step


@dataclass(frozen=True)
class Node:
    """One query, or one step with all its outputs."""

    outputs: tuple[str, ...]
    reads: tuple[str, ...]
    """Everything it must wait for."""
    optional: frozenset[str]
    any_of: tuple[str, ...] = ()
    step: Step | None = None
    visible: tuple[str, ...] = ()
    """What its tasks can query: its reads, less those that only list its partitions."""
    listing: Definition | None = None

    @property
    def name(self) -> str:
        return self.outputs[0]


def in_order(needs: Mapping[str, Iterable[str]]) -> list[str]:
    """The names, each after those it needs."""
    try:
        return list(graphlib.TopologicalSorter(needs).static_order())
    except graphlib.CycleError as error:
        cycle = " reads ".join(reversed(error.args[1]))
        raise SpliceqlError(f"These relations form a cycle: {cycle}. Remove one link.") from error


class Graph:
    """Built from the shipped SQL folder, the steps, and the project's own `sql/` folder."""

    def __init__(self, store: Store, shipped: Path, steps: Iterable[Step]) -> None:
        self.cache = user_cache()
        macro_files = sorted((shipped / "macros").glob("*.sql"))
        macros = {m.name: m for path in macro_files for m in read_macros(self.cache, path)}
        calls = {name: sorted(set(m.calls) & macros.keys() - {name}) for name, m in macros.items()}
        self.macros = {name: macros[name] for name in in_order(calls)}
        self.glossary = read_definition(self.cache, shipped / "columns.sql").comments
        self.definitions: dict[str, Definition] = {}
        self.paths: dict[str, Path] = {}
        shipped_files = sorted(set(shipped.glob("*/*.sql")) - set(macro_files))
        for path in shipped_files:
            self._add(self.cache, path)
        for path in sorted((store.root / "sql").glob("[!.]*.sql")):
            self._add(store, path)
        nodes = {name: node for s in steps for node in [self._of(s)] for name in s.outputs}
        for name, definition in self.definitions.items():
            if name not in nodes:
                nodes[name] = self._of_query(definition)
        self._require_known(nodes)
        order = in_order({name: node.reads for name, node in nodes.items()})
        self.nodes = {name: nodes[name] for name in order}

    def macros_of(self, calls: Iterable[str]) -> list[Macro]:
        """The macros behind these calls, each after those it calls."""
        wanted = set(calls)
        for macro in reversed(self.macros.values()):
            if macro.name in wanted:
                wanted.update(macro.calls)
        return [macro for macro in self.macros.values() if macro.name in wanted]

    def ancestors(self, names: Iterable[str]) -> set[str]:
        """These relations and all that they are built from or with."""
        found = set(names)
        for name in found - self.nodes.keys():
            raise SpliceqlError(f"There is no relation {name}.{suggestion(name, self.nodes)}")
        for name, node in reversed(self.nodes.items()):
            if name in found:
                found.update(node.reads)
        return {output for name in found for output in self.nodes[name].outputs}

    def _add(self, store: Store, path: Path) -> None:
        name = path.stem.lower()
        if not re.fullmatch(r"[a-z_][a-z0-9_]*", name):
            raise SpliceqlError(
                f"{path}: a relation's name has only letters, digits and _. Rename the file."
            )
        if name in self.definitions or name in PROVENANCE:
            raise SpliceqlError(f"{path}: there is already a relation {name}. Rename the file.")
        self.definitions[name] = read_definition(store, path)
        self.paths[name] = path

    def _of_query(self, definition: Definition) -> Node:
        name = definition.name
        if definition.types:
            raise SpliceqlError(f"{self.paths[name]} must hold one SELECT. Correct the file.")
        any_of = tuple(definition.listed("any"))
        optional = frozenset(definition.listed("optional")) | set(any_of)
        for unread in optional - set(definition.reads):
            raise SpliceqlError(
                f"{self.paths[name]} calls {unread} optional, but does not read it. Remove it."
            )
        reads = tuple(definition.reads)
        return Node((name,), reads, optional, any_of, visible=reads)

    def _of(self, step: Step) -> Node:
        direct = {*step.reads, *step.applies}
        extra = {read for name in step.applies for read in self.definitions[name].reads}
        extra |= {name for name, d in self.definitions.items() if step.tagged in d.directives}
        listing = None
        if step.each and step.each not in step.inputs:
            listing = parse_definition(self.cache, step.name, step.each, f"step {step.name}")
        listed = set(listing.reads if listing else ())
        return Node(
            step.outputs,
            tuple(sorted(direct | extra | listed)),
            frozenset(step.optional) | (extra - direct - listed),
            step=step,
            visible=tuple(sorted(direct | extra)),
            listing=listing,
        )

    def _require_known(self, nodes: Mapping[str, Node]) -> None:
        for name, node in nodes.items():
            for read in set(node.reads) - nodes.keys():
                raise SpliceqlError(
                    f"{self.paths[name]} reads {read}, which is not a relation."
                    f"{suggestion(read, nodes)} `spliceql describe` lists them."
                )
