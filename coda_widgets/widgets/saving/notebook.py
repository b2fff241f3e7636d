"""What the notebook can tell an explorer."""

import os
from collections.abc import Callable
from threading import Timer
from typing import Any

from IPython.core.getipython import get_ipython

from ...scheduling import STATE_LOCK
from ...state.saving.cells import CellRun

_QUIET_SECONDS = 0.7


def variable_holding(value: Any) -> str | None:
    """The name of a notebook variable that is this very object."""
    variables = getattr(get_ipython(), "user_ns", {}) if value is not None else {}
    names = (name for name, each in list(variables.items()) if each is value)
    return next((name for name in names if not name.startswith("_")), None)


def variable_id(name: str) -> int | None:
    """The `id` of what a notebook variable holds now."""
    variables = getattr(get_ipython(), "user_ns", {})
    return id(variables[name]) if name in variables else None


def notebook_names() -> list[str]:
    """What tells this notebook from a copy, whose cells have the same ids.

    Its kernel's connection file outlasts a renaming, and its path outlasts the kernel.
    """
    kernel = getattr(get_ipython(), "config", {}).get("IPKernelApp", {}).get("connection_file")
    return [name for name in (kernel, os.environ.get("JPY_SESSION_NAME")) if name] or [""]


def running_cell() -> CellRun:
    """The id of the cell that is running, and the id of this run, where the notebook tells."""
    request = getattr(get_ipython(), "parent_header", None) or {}
    return CellRun(
        request.get("metadata", {}).get("cellId"), request.get("header", {}).get("msg_id")
    )


class Debounced:
    """Does something once changes have paused, or when the cell that made them ends."""

    def __init__(self, action: Callable[[], None]) -> None:
        self._action = action
        self._timer: Timer | None = None
        self._shell = get_ipython()

    def request(self) -> None:
        if self._shell is None:
            return
        with STATE_LOCK:
            if self._timer is None:
                self._shell.events.register("post_run_cell", self.flush)
            else:
                self._timer.cancel()
            self._timer = Timer(_QUIET_SECONDS, self.flush)
            self._timer.daemon = True
            try:
                self._timer.start()
            except RuntimeError:  # no thread can be started, as in Pyodide
                self.flush()

    def flush(self, _outcome: object = None) -> None:
        with STATE_LOCK:
            if self._timer is not None and self._shell is not None:
                self._timer.cancel()
                self._timer = None
                self._shell.events.unregister("post_run_cell", self.flush)
                self._action()
