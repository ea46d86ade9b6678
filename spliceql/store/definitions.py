"""Reads SQL files: what each says of its relation, and what it depends on.

A relation file opens with a comment (what one row is), then directives such as `-- key: a, b`,
then one SELECT, or one CREATE TABLE that declares what a Python step fills.
"""

import glob
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from spliceql.errors import SpliceqlError, suggestion
from spliceql.store.layout import Store, digest
from spliceql.store.quoting import literal

DIRECTIVES = (
    "key",  # columns that identify a row
    "check",  # a condition that no row may fail; may be repeated
    "stored",  # write to Parquet instead of leaving a view
    "order",  # sort a stored query by this before its key
    "partition",  # store one file per sample or chrom, each rebuilt on its own
    "optional",  # relations that count as empty when absent
    "any",  # as optional, but at least one must be present
    "on request",  # built only once a refresh has named it
    "internal",  # a stage of the work: it can be queried, but may change with any release
    "features",  # a user's relation whose columns the models take
    "other columns",  # the comment for columns that depend on the data
)
_BARE = ("stored", "on request", "internal", "features")
_DIRECTIVE = re.compile(r"([a-z]+(?: [a-z]+)?)(?::\s*(.*))?")
_PARSER_VERSION = 3


@dataclass(frozen=True)
class Definition:
    """One relation's SQL file."""

    name: str
    text: str
    body: str
    comment: str
    directives: dict[str, list[str]]
    comments: dict[str, str]
    types: dict[str, str]
    """The declared columns, where a step fills the relation."""
    reads: list[str]
    files: list[tuple[int, int, str]]
    """Where the text names a file to read, as with `read_csv`, and the path that it gives."""
    calls: list[str]
    settings: list[str]
    digest: str

    def listed(self, directive: str) -> list[str]:
        lines = self.directives.get(directive, [])
        return [item.strip() for line in lines for item in line.split(",") if item.strip()]

    @property
    def stored(self) -> bool:
        """Rows from a file are stored too, or a snapshot would change with that file."""
        return "stored" in self.directives or "partition" in self.directives or bool(self.files)

    def anchored(self, folder: Path) -> str:
        """The text, with the paths of its files starting from this folder."""
        text = self.text
        for start, end, path in reversed(self.files):
            whole = Path(glob.escape(str(folder)), Path(path).expanduser())
            text = text[:start] + literal(whole) + text[end:]
        return text


@dataclass(frozen=True)
class Macro:
    name: str
    sql: str
    comment: str
    calls: list[str]
    settings: list[str]
    digest: str


def read_definition(store: Store, path: Path) -> Definition:
    text = path.read_text("utf-8-sig", "replace")
    return parse_definition(store, path.stem.lower(), text, str(path))


def parse_definition(store: Store, name: str, text: str, origin: str) -> Definition:
    parsed = store.memo(digest("relation", _PARSER_VERSION, text), lambda: _parse(text, origin))
    return Definition(name=name, text=text, **parsed)


def read_macros(store: Store, path: Path) -> list[Macro]:
    """The macros of a file: each is a comment and one CREATE MACRO, with blank lines between."""
    text = path.read_text("utf-8")
    parsed = store.memo(digest("macros", _PARSER_VERSION, text), lambda: _parse_macros(text))
    return [Macro(**macro) for macro in parsed]


def _parse_macros(text: str) -> list[dict[str, Any]]:
    blocks = re.findall(r"((?:^--.*\n)+)(create macro (\w+)(?s:.*?));$", text, re.MULTILINE)
    return [
        {"name": name, "sql": sql, "comment": " ".join(_header(comment)), **_scan(sql)[1]}
        for comment, sql, name in blocks
    ]


def _header(text: str) -> list[str]:
    """The comment lines that open a file, without their dashes."""
    opening = re.match(r"(?:\s*--.*\n)*", text)
    return [line.strip() for line in re.findall(r"--(.*)", opening[0] if opening else "")]


def _scan(text: str) -> tuple[str, dict[str, Any]]:
    """The statement without its semicolon; its calls, settings and comment-blind fingerprint."""
    import sqlglot
    from sqlglot.tokens import TokenType

    tokens = [
        token for token in sqlglot.tokenize(text, "duckdb")
        if token.token_type != TokenType.SEMICOLON
    ]  # fmt: skip
    words = [token.text.lower() for token in tokens]
    opened = [i for i, token in enumerate(tokens) if i and token.token_type == TokenType.L_PAREN]
    return text[tokens[0].start : tokens[-1].end + 1], {
        "calls": sorted({words[i - 1] for i in opened}),
        "settings": sorted({tokens[i + 1].text for i in opened if words[i - 1] == "setting"}),
        "digest": digest([(token.token_type.name, token.text) for token in tokens]),
    }


def _parse(text: str, origin: str) -> dict[str, Any]:
    import sqlglot
    from sqlglot import exp

    try:
        trees = sqlglot.parse(text, "duckdb")
    except sqlglot.errors.SqlglotError as error:
        detail = re.sub(r"\x1b\[\d+m", "", str(error)).splitlines()[0]
        raise SpliceqlError(f"{origin} is not valid SQL: {detail} Correct the file.") from error
    statements = [tree for tree in trees if tree and not isinstance(tree, exp.Semicolon)]
    if len(statements) != 1 or not (
        isinstance(statements[0], exp.Query | exp.Pivot) or statements[0].find(exp.ColumnDef)
    ):
        raise SpliceqlError(f"{origin} must hold exactly one SELECT. Correct the file.")
    tree = statements[0]
    types = {
        column.name: column.args["kind"].sql("duckdb")
        for column in (tree.this.expressions if isinstance(tree, exp.Create) else [])
    }
    tables = [] if types else list(tree.find_all(exp.Table))
    files = [name for table in tables for name in _file_names(table, text)]
    own = {cte.alias.lower() for cte in tree.find_all(exp.CTE)}
    reads = {
        table.name.lower()
        for table in tables
        if table.name
        and table.this not in files
        and (table.name.lower() not in own or _is_in_namesake(table))
    }
    column = r"^\s*\"?(\w+).*?--\s*(.+)$" if types else r"(\w+)\"?\s*[,;]?[ \t]+--\s*(.+)$"
    body, scanned = _scan(text)
    return {
        **scanned,
        **_directives(text, origin),
        "body": body,
        "comments": {name: said.strip() for name, said in re.findall(column, text, re.MULTILINE)},
        "types": types,
        "reads": sorted(reads),
        "files": sorted((name.meta["start"], name.meta["end"] + 1, name.name) for name in files),
    }


def _file_names(table: Any, text: str) -> Iterator[Any]:
    """The quoted paths in `from 'a.csv'`, `from read_csv('a.csv')` or `read_csv(['a.csv'])`."""
    from sqlglot import exp

    source = table.this
    if isinstance(source, exp.Identifier) and text[source.meta["start"]] == "'":
        yield source
    elif isinstance(source, exp.Func) and source.sql("duckdb").lower().startswith("read_"):
        for first in list(source.iter_expressions())[:1]:
            paths = first.expressions if isinstance(first, exp.Array) else [first]
            yield from (path for path in paths if path.is_string)


def _is_in_namesake(table: Any) -> bool:
    """In `with exons as (from exons)`, the second is still the relation."""
    from sqlglot import exp

    cte = table
    while cte := cte.find_ancestor(exp.CTE):
        if cte.alias.lower() == table.name.lower():
            return not cte.parent.recursive
    return False


def _directives(text: str, origin: str) -> dict[str, Any]:
    sentences: list[str] = []
    directives: dict[str, list[str]] = {}
    for line in _header(text):
        match = _DIRECTIVE.fullmatch(line)
        if match and match[1] in DIRECTIVES and (match[2] or match[1] in _BARE):
            directives.setdefault(match[1], []).append(match[2] or "")
        elif match and match[2] and (hint := suggestion(match[1], {*DIRECTIVES} - {*_BARE})):
            raise SpliceqlError(
                f"{origin}: '{match[1]}' is not a directive.{hint} If it is a remark, start it "
                "with a capital."
            )
        else:
            sentences.append(line)
    return {"comment": " ".join(sentences).strip(), "directives": directives}
