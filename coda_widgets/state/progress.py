"""Tells the user about fits that take a while, and says nothing about the rest."""

from collections.abc import Callable
from contextlib import suppress
from threading import Lock, Timer

_PATIENCE_SECONDS = 0.5


class Progress:
    """A fitter's progress callback. `show` gets the latest text once half a second has passed."""

    def __init__(self) -> None:
        self.show: Callable[[str], None] = lambda text: None
        self._lock = Lock()
        self._timer: Timer | None = None
        self._text = self._shown = ""
        self._listening = False

    def __call__(self, text: str) -> None:
        with self._lock:
            if not self._listening:
                return
            self._text = text
            if self._timer is None:
                self._timer = Timer(_PATIENCE_SECONDS, self._reveal)
                with suppress(RuntimeError):  # no thread can be started, as in Pyodide
                    self._timer.start()
        if self._shown:
            self._reveal()

    def _reveal(self) -> None:
        with self._lock:
            if self._text != self._shown:
                self._shown = self._text
                self.show(self._text)

    def __enter__(self) -> None:
        self._listening = True

    def __exit__(self, *exception: object) -> None:
        with self._lock:
            if self._timer is not None:
                self._timer.cancel()
            self._listening, self._timer, self._text = False, None, ""
        self._reveal()
