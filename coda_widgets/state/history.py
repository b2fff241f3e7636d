"""Undo and redo of immutable values."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import traitlets

_DEPTH = 200


class History(traitlets.HasTraits):
    """The values that something has had. `restore` is called with the value to go back to."""

    can_undo = traitlets.Bool(False)
    can_redo = traitlets.Bool(False)

    def __init__(self, initial: Any, restore: Callable[[Any], object]) -> None:
        super().__init__()
        self._current = initial
        self._restore = restore
        self._past: deque[Any] = deque(maxlen=_DEPTH)
        self._future: deque[Any] = deque()

    def record(self, value: Any) -> None:
        """Add a step. Recording the current value does nothing, so `restore` may record too."""
        if value != self._current:
            self._future.clear()
            self._past.append(self._current)
            self._arrive(value)

    def amend(self, value: Any) -> None:
        """Replace the current value, with no step to undo."""
        self._current = value

    @contextmanager
    def one_step(self) -> Iterator[None]:
        """Whatever is recorded within is undone together."""
        past, start = self._past.copy(), self._current
        try:
            yield
        finally:
            if self._past != past:
                past.append(start)
                self._past = past

    def reset(self, value: Any) -> None:
        """Forget every step, and start again from `value`."""
        self._past.clear()
        self._future.clear()
        self._arrive(value)

    def undo(self) -> None:
        """Go back one step, if there is one."""
        self._step(self._past, self._future)

    def redo(self) -> None:
        """Take back an undo, if there was one."""
        self._step(self._future, self._past)

    def _step(self, source: deque[Any], sink: deque[Any]) -> None:
        if source:
            sink.append(self._current)
            self._arrive(source.pop())
            self._restore(self._current)

    def _arrive(self, value: Any) -> None:
        self._current = value
        self.can_undo, self.can_redo = bool(self._past), bool(self._future)
