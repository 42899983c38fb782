"""The decorator that compiles a kernel and keeps it on disk.

numba notices only changes to a kernel's own file, so keep a kernel and all that it calls in one file.
"""

import multiprocessing
import sys
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])


class _Announcer(event.Listener):  # type: ignore[misc]
    """Explains the wait, once, when a kernel is not yet on disk."""

    said = False

    def on_start(self, compiling: Any) -> None:
        ours = compiling.data["dispatcher"].py_func.__module__.startswith("otlearn.")
        if ours and not self.said and multiprocessing.current_process().name == "MainProcess":
            self.said = True
            print("otlearn is compiling its inner loops. Later runs skip this step.", file=sys.stderr)

    def on_end(self, compiling: Any) -> None:
        pass


event.register("numba:compile", _Announcer())


def kernel(**options: Any) -> Callable[[Function], Function]:
    """Compile a function on first use. Options go to `numba.njit`."""
    return cast(Callable[[Function], Function], numba.njit(cache=True, nogil=True, error_model="numpy", **options))
