"""The code and styles of all views, sent to the page once per kernel."""

from hashlib import sha256
from pathlib import Path

import anywidget
import traitlets

STATIC = Path(__file__).parents[1] / "widgets" / "static"
_FILES = {"views": STATIC / "views.js", "css": STATIC / "views.css", "vega": STATIC / "vega.js"}


def _read(path: Path) -> dict[str, str]:
    content = path.read_bytes()
    return {"digest": sha256(content).hexdigest(), "source": content.decode()}


def _built_at() -> list[float]:
    return [path.stat().st_mtime for path in _FILES.values()]


class Assets(anywidget.AnyWidget):
    """Never displayed: each widget's loader reads `files` from it."""

    _esm = "export default {}"
    files = traitlets.Dict().tag(sync=True)

    def __init__(self) -> None:
        self._built_at = _built_at()
        super().__init__(files={name: _read(path) for name, path in _FILES.items()})
        self.reference = f"anywidget:{self.model_id}"

    @property
    def usable(self) -> bool:
        """False once closed, and once the bundle has been rebuilt (so views reload on the fly)."""
        # marimo closes the comm, and not the widget, when the cell that made it runs again.
        closed = self.comm is None or getattr(self.comm, "_closed", False)
        return not closed and self._built_at == _built_at()


_shared: Assets | None = None


def shared_assets() -> Assets:
    """This kernel's asset widget."""
    global _shared
    if _shared is None or not _shared.usable:
        _shared = Assets()
    return _shared
