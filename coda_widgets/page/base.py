"""What all our widgets share: a tiny loader, and intents from the page."""

from collections.abc import Callable
from typing import Any, TypeVar
from weakref import WeakSet

import anywidget
import traitlets

from ..errors import CodaError
from ..scheduling import replying
from .assets import STATIC, Assets, shared_assets

Method = TypeVar("Method", bound=Callable[..., Any])

_open_widgets: "WeakSet[Widget]" = WeakSet()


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
    _assets = traitlets.Instance(Assets).tag(sync=True, to_json=lambda assets, _: assets.reference)

    def __init__(self, **traits: Any) -> None:
        assets = shared_assets()
        for widget in _open_widgets:
            widget._assets = assets
        super().__init__(_assets=assets, **traits)
        _open_widgets.add(self)
        self.on_msg(type(self)._receive)

    @replying()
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
            reply["error"] = self._refusal(error)
        except KeyboardInterrupt:
            reply["error"] = "Interrupted."
        except Exception as error:
            reply["error"] = f"Something went wrong ({type(error).__name__}: {error})."
            raise
        finally:
            self.send(reply, attached)

    def _refusal(self, error: CodaError) -> str:
        return error.on_screen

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
