"""How spliceql tells users that something is wrong, or was left out."""

import difflib
from collections.abc import Callable, Iterable

Note = Callable[[str], None]
"""Takes one sentence for the user, such as a tally of what a reader dropped."""


class SpliceqlError(Exception):
    """A fault the user can mend. The message gives the file, the value, the rule and next step."""


class Absent(SpliceqlError):
    """A relation is not there. The message says what would bring it."""


def suggestion(name: str, known: Iterable[str]) -> str:
    """' Did you mean X?' for the known name nearest to a misspelt one, or '' if none is near."""
    nearest = difflib.get_close_matches(name.lower(), list(known), n=1)
    return f" Did you mean {nearest[0]}?" if nearest else ""
