"""Users' motifs: a table of words or matrices, a list of words, or a MEME file."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from spliceql.bases import IUPAC
from spliceql.errors import Note, SpliceqlError
from spliceql.etl.matrices import Matrix, consensus, meme_matrices
from spliceql.etl.motifs import LONGEST_WORD, ROLES, SHORTEST_WORD, Motif
from spliceql.etl.tables import Table, read_table
from spliceql.etl.text import open_bytes, open_text
from spliceql.settings.features import Features

MOST_WORDS = 5_000
"""In one set. Clustering compares every pair."""
LARGEST_MEME = 1 << 26

_ALIASES = {
    **dict.fromkeys(("words", "motif", "motifs", "sequence", "sequences"), "word"),
    **dict.fromkeys(("hexamer", "hexamers", "kmer", "consensus", "iupac"), "word"),
    **dict.fromkeys(("gene", "gene_name", "symbol", "protein", "rbp"), "factor"),
    "motif_group": "group",
    "motif_id": "matrix",
    "U": "T",
}
_COLUMNS = ("word", "factor", "group", "role", "matrix", "position", *"ACGT")
_ROLE_OF = {role: role for role in ROLES} | {"ese": "enhancer", "ess": "silencer"}
_FOUND_DE_NOVO = re.compile(r"(MEME|STREME|DREME)-\d+|[a-z][a-z\d_]*_\d+_[A-Z]+")
"""What the MEME suite, or `patterns`, names a motif that it found: no factor is known for it."""
_ROLE_IN_NAME = re.compile(r"(?i)(?<![a-z])(ese|ess|enhancer|silencer)s?(?![a-z])|fas.hex")


def read_motifs(path: Path, settings: Features, note: Note) -> dict[str, list[Motif]]:
    """The file's sets of motifs by name. Most files hold one, named as the file is."""
    name = path.name.partition(".")[0] or "motifs"
    with open_bytes(path) as file:
        is_meme = re.search(rb"(?m)^\W*MEME version", file.read(1 << 14)) is not None
    if is_meme:
        sets = {name: _of_matrices(path, _meme(path), settings, note)}
    else:
        table = read_table(path, (), _COLUMNS, aliases=_ALIASES, headless=("word", "factor"))
        if all(base in table for base in "ACGT"):
            sets = {name: _of_matrices(path, _tabled_matrices(table), settings, note)}
        else:
            sets = _of_words(table, name, note)
    for name, motifs in sets.items():
        if (count := len({motif.word for motif in motifs})) > MOST_WORDS:
            raise SpliceqlError(
                f"{path}: {name} has {count:,} words, but the limit is {MOST_WORDS:,}. Give fewer."
            )
    return sets


def _of_words(table: Table, name: str, note: Note) -> dict[str, list[Motif]]:
    if "word" not in table:
        raise SpliceqlError(
            f"{table.path} has no column of motifs. Name it word, motif or sequence; or for "
            "matrices give the columns matrix, position, A, C, G and T."
        )
    words = pc.replace_substring(pc.ascii_upper(table.text("word", filled=True)), "U", "T")
    pattern = f"^[{''.join(IUPAC)}]{{{SHORTEST_WORD},{LONGEST_WORD}}}$"
    rule = f"must be {SHORTEST_WORD} to {LONGEST_WORD} IUPAC letters, such as TGCATG or YGCY"
    table.refuse(pc.invert(pc.match_substring_regex(words, pattern)), "word", rule)
    roles = pc.ascii_lower(table.text("role"))
    unknown = pc.and_not(roles.is_valid(), pc.is_in(roles, pa.array(_ROLE_OF.keys())))
    table.refuse(unknown, "role", f"must be one of {', '.join(ROLES)}")
    factors, groups = table.symbols("factor", note), table.text("group")
    is_number = pc.match_substring_regex(factors, r"^[-+\d.,]+$")
    table.refuse(is_number, "factor", "must be a protein's symbol; name the columns in a header")
    for column, names in (("factor", factors), ("group", groups)):
        table.refuse(pc.match_substring_regex(names, r"\p{Cc}"), column, "must be one line of text")
    columns = [column.to_pylist() for column in (words, factors, groups, roles)]
    rows = list(zip(*columns, strict=True))
    return {
        marked: [
            Motif(word, factor, _role(role, marked), table.path.name, group or factor)
            for word, factor, group, role in (rows[i] for i in members)
        ]
        for marked, members in (_marked_sets(table, columns[0]) or {name: range(len(rows))}).items()
    }


def _marked_sets(table: Table, words: list[str]) -> dict[str, Iterable[int]]:
    """A table of every word of one length is no set itself: each column of 0s and 1s marks one."""
    if len(set(words)) != 4 ** len(words[0]) or set(map(len, words)) != {len(words[0])}:
        return {}
    marks = {column: table.text(column).to_pylist() for column in table.others}
    sets: dict[str, Iterable[int]] = {
        column: [row for row, cell in enumerate(cells) if cell == "1"]
        for column, cells in marks.items()
        if set(cells) - {"0", None} == {"1"}
    }
    if not sets and "group" not in table and "factor" not in table:
        raise SpliceqlError(
            f"{table.path} lists all {len(set(words)):,} words of {len(words[0])} bases, and marks "
            "none. Keep only the motifs, or mark each set by a column of 0s and 1s."
        )
    return sets


def _role(given: str | None, set_name: str) -> str | None:
    """The role in the row, else the one that a name such as rescue_ese or fas_hex3 tells."""
    named = _ROLE_IN_NAME.search(set_name)
    return _ROLE_OF.get(given or ((named[1] or "ess").lower() if named else ""))


def _meme(path: Path) -> list[tuple[str, Matrix]]:
    with open_text(path) as file:
        text = file.read(LARGEST_MEME)
    if len(text) == LARGEST_MEME:
        raise SpliceqlError(
            f"{path} is over {LARGEST_MEME >> 20} MiB, the limit. Give fewer motifs."
        )
    return [(factor, matrix) for _, factor, matrix in meme_matrices(path, text)]


def _tabled_matrices(table: Table) -> Iterator[tuple[str, Matrix]]:
    """A row per position. A matrix with a negative cell holds log2 odds."""
    if "matrix" not in table and "factor" not in table:
        raise SpliceqlError(f"{table.path} does not name its matrices. Add a column named matrix.")
    names = table.text("matrix" if "matrix" in table else "factor", filled=True).to_pylist()
    factors = table.text("factor").to_pylist()
    cells = np.column_stack([table.numbers(base, -1000, 1e12, filled=True) for base in "ACGT"])
    positions = np.asarray(table.integers("position", filled=True))
    rows: dict[tuple[str, str], list[int]] = {}
    for row in np.argsort(positions, kind="stable"):
        rows.setdefault((factors[row] or names[row], names[row]), []).append(row)
    for (factor, _), members in sorted(rows.items()):
        matrix, wrong = cells[members], np.zeros(len(table), bool)
        wrong[members[1:]] = np.diff(positions[members]) != 1
        table.refuse(wrong, "position", "must count up by one within its matrix")
        if matrix.min() < 0:
            matrix = np.exp2(matrix - matrix.max(axis=1, keepdims=True))
        yield factor, np.where(matrix.any(axis=1, keepdims=True), matrix, 1)


def _of_matrices(
    path: Path, matrices: Iterable[tuple[str, Matrix]], settings: Features, note: Note
) -> list[Motif]:
    words: dict[str, Counter[str]] = {}
    total = short = 0
    for factor, matrix in matrices:
        total += 1
        word = consensus(matrix, settings.consensus_share, settings.consensus_length)
        if len(word) < SHORTEST_WORD:
            short += 1
        else:
            words.setdefault(factor, Counter())[word] += 1
    if not words:
        raise SpliceqlError(
            f"{path}: none of its {total:,} matrices has a consensus of {SHORTEST_WORD} bases or "
            "more. Give longer motifs, or raise features.consensus_share."
        )
    motifs = [
        Motif(word, None if _FOUND_DE_NOVO.fullmatch(factor) else factor, None, path.name, factor)
        for factor, counts in words.items()
        for word, _ in counts.most_common(settings.matrices_per_factor)
    ]
    if len(motifs) < total:
        extra = sum(map(len, words.values())) - len(motifs)
        note(
            f"{path.name}: {total:,} matrices gave {len(motifs):,} words. {short:,} were under "
            f"{SHORTEST_WORD} bases, {extra:,} were past features.matrices_per_factor, and the "
            "rest repeat a word of their factor."
        )
    return motifs
