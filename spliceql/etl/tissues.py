"""Tissues as users type them."""

from collections.abc import Sequence

from spliceql.errors import SpliceqlError, suggestion


def tissue_named(name: str, known: Sequence[str]) -> str:
    """The project's spelling. Case counts only where two tissues differ in nothing else."""
    if name in known:
        return name
    if len(alike := [tissue for tissue in known if tissue.lower() == name.lower()]) == 1:
        return alike[0]
    listed = ", ".join(sorted(known)) or "none, as it has no inclusion data"
    raise SpliceqlError(
        f"There is no tissue {name!r}.{suggestion(name, known)} The project has {listed}."
    )
