"""One change at a time, and work that can wait until the page has its answer."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from threading import RLock, Thread

# JupyterLab delivers intents on a thread of their own while a cell is running.
STATE_LOCK = RLock()

# What waits for the reply to the intent that is running; None outside one.
_deferred: dict[Callable[[], None], None] | None = None


@cache
def has_threads() -> bool:
    """False where none can be started, as in Pyodide."""
    try:
        Thread().start()
    except RuntimeError:
        return False
    return True


def after_reply(action: Callable[[], None]) -> None:
    """Do something that the page need not wait for: once the running intent is answered, or now."""
    with STATE_LOCK:
        if _deferred is None:
            action()
        else:
            _deferred[action] = None


@contextmanager
def replying() -> Iterator[None]:
    """Whatever is passed to `after_reply` within is done at the end, once."""
    global _deferred
    with STATE_LOCK:
        _deferred = {}
        try:
            yield
        finally:
            actions, _deferred = _deferred, None
            for action in actions:
                action()
