"""The one way hot loops are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first call, keep the machine code on disk, and run without the GIL."""
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))
