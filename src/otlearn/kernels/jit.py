"""The decorator that compiles a kernel and keeps it on disk.

numba notices only changes to a kernel's own file, so keep a kernel and all that it calls in one file.
"""

import multiprocessing
import sys
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar, cast

import numba
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])


class _Announcer(event.Listener):  # type: ignore[misc]
    """Explains the wait, once, when a kernel is not yet on disk."""

    said = False
    later = "Later runs skip this step."

    def on_start(self, compiling: Any) -> None:
        ours = compiling.data["dispatcher"].py_func.__module__.startswith("otlearn.")
        if ours and not self.said and multiprocessing.current_process().name == "MainProcess":
            self.said = True
            print(f"otlearn is compiling its inner loops. {self.later}", file=sys.stderr)

    def on_end(self, compiling: Any) -> None:
        pass


event.register("numba:compile", _Announcer())


def kernel(**options: Any) -> Callable[[Function], Function]:
    """Compile a function on first use. Options go to `numba.njit`."""

    def compiled(function: Function) -> Function:
        jit = partial(numba.njit, function, nogil=True, error_model="numpy", **options)
        try:
            return cast(Function, jit(cache=True))
        except RuntimeError:  # Both the install and the home folder are read-only, as in many containers.
            _Announcer.later = "To keep them for later runs, set NUMBA_CACHE_DIR to a folder that can be written."
            return cast(Function, jit())

    return compiled
