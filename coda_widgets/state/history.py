"""Undo and redo of immutable values."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Generic, TypeVar

Value = TypeVar("Value")

_DEPTH = 200


class History(Generic[Value]):
    """The values that something has had. `restore` is called with the value to go back to."""

    def __init__(self, initial: Value, restore: Callable[[Value], object]) -> None:
        self._current = initial
        self._restore = restore
        self._past: deque[Value] = deque(maxlen=_DEPTH)
        self._future: deque[Value] = deque()

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    def record(self, value: Value) -> None:
        """Add a step. Recording the current value does nothing, so `restore` may record too."""
        if value != self._current:
            self._future.clear()
            self._past.append(self._current)
            self._current = value

    def amend(self, value: Value) -> None:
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

    def reset(self, value: Value) -> None:
        """Forget every step, and start again from `value`."""
        self._past.clear()
        self._future.clear()
        self._current = value

    def undo(self) -> None:
        """Go back one step, if there is one."""
        self._step(self._past, self._future)

    def redo(self) -> None:
        """Take back an undo, if there was one."""
        self._step(self._future, self._past)

    def _step(self, source: deque[Value], sink: deque[Value]) -> None:
        if source:
            sink.append(self._current)
            self._current = source.pop()
            self._restore(self._current)
