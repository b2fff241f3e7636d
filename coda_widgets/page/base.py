"""What all our widgets share: a tiny loader, and intents from the page."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import RLock
from typing import Any, TypeVar
from weakref import WeakSet

import anywidget
import traitlets

from ..errors import CodaError
from .assets import STATIC, shared_assets

Method = TypeVar("Method", bound=Callable[..., Any])

# JupyterLab delivers intents on a thread of their own while a cell is running.
STATE_LOCK = RLock()

_open_widgets: "WeakSet[Widget]" = WeakSet()
# What waits for the reply to the intent that is running; None outside one.
_deferred: dict[Callable[[], None], None] | None = None


def after_reply(action: Callable[[], None]) -> None:
    """Do something that the page need not wait for: once the running intent is answered, or now."""
    with STATE_LOCK:
        if _deferred is None:
            action()
        else:
            _deferred[action] = None


@contextmanager
def _deferring() -> Iterator[None]:
    global _deferred
    with STATE_LOCK:
        _deferred = {}
        try:
            yield
        finally:
            actions, _deferred = _deferred, None
            for action in actions:
                action()


def intent(method: Method) -> Method:
    """Let the page call this method, by its name without leading underscores.

    It gets the message's arguments by keyword, and `buffers` if the page sent any. What it returns
    (JSON, or bytes) is the reply. A `CodaError` is shown in the view that asked.
    """
    method.is_intent = True  # type: ignore[attr-defined]
    return method


class Widget(anywidget.AnyWidget):
    """A widget drawn by the view that `_component` names in js/src/views.ts.

    Widgets with the same `_group` light up together when the user points at a balance.
    """

    _esm = traitlets.Unicode((STATIC / "loader.js").read_text("utf-8")).tag(sync=True)
    _component = traitlets.Unicode().tag(sync=True)
    _group = traitlets.Unicode("default").tag(sync=True)
    _assets = anywidget.WidgetTrait().tag(sync=True)

    def __init__(self, **traits: Any) -> None:
        assets = shared_assets()
        for widget in _open_widgets:
            widget._assets = assets
        super().__init__(_assets=assets, **traits)
        _open_widgets.add(self)
        self.on_msg(type(self)._receive)

    @_deferring()
    def _receive(self, message: dict[str, Any], buffers: list[memoryview]) -> None:
        """Run an intent and always answer, since the page waits for it."""
        reply: dict[str, Any] = {"reply": message.get("id")}
        attached = []
        try:
            arguments = message.get("args", {}) | ({"buffers": buffers} if buffers else {})
            with self.hold_sync():
                value = self._find_intent(message.get("intent"))(**arguments)
            if isinstance(value, bytes):
                attached.append(value)
            else:
                reply["value"] = value
        except CodaError as error:
            reply["error"] = error.on_screen
        except KeyboardInterrupt:
            reply["error"] = "Interrupted."
        except Exception as error:
            reply["error"] = f"Something went wrong ({type(error).__name__}: {error})."
            raise
        finally:
            self.send(reply, attached)

    def _find_intent(self, name: object) -> Callable[..., Any]:
        for attribute in (f"_{name}", f"{name}"):
            if getattr(getattr(type(self), attribute, None), "is_intent", False):
                return getattr(self, attribute)
        raise CodaError(f"This widget cannot '{name}'. Run its cell again.")

    def close(self) -> None:
        """Remove the widget from the page and let go of what it holds."""
        if self.comm is not None:
            _open_widgets.discard(self)
            self.layout.close()
        super().close()
