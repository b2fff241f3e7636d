"""Regression with compositional data: do the shares matter, and does the size?"""

from importlib import import_module
from typing import Any

from .errors import CodaError
from .version import __version__ as __version__

# Public name -> its module. Loaded on first use, so that a fit imports no widget or chart library.
_PUBLIC: dict[str, str] = {
    "fit_compositions": ".api.compositions",
    "fit": ".api.fitting",
    "describe": ".api.describing",
    "SampleDescription": ".api.describing",
    "Result": ".api.result",
    "select": ".api.selection",
    "Selection": ".api.selection",
    "side_by_side": ".api.side_by_side",
    "Spec": ".spec",
    "closure": ".geometry.simplex",
    "perturb": ".geometry.simplex",
    "power": ".geometry.simplex",
    "inner": ".geometry.simplex",
    "norm": ".geometry.simplex",
    "distance": ".geometry.simplex",
    "alr": ".geometry.simplex",
    "alr_inv": ".geometry.simplex",
    "clr": ".geometry.simplex",
    "clr_inv": ".geometry.simplex",
    "ilr": ".geometry.simplex",
    "ilr_inv": ".geometry.simplex",
    "centre": ".geometry.simplex",
    "variation": ".geometry.simplex",
    "total_variance": ".geometry.simplex",
    "SBP": ".geometry.sbp",
    "Balance": ".geometry.sbp",
    "explore": ".widgets.explorer",
    "Explorer": ".widgets.explorer",
    "explore_compositions": ".widgets.compositions",
    "CompositionsExplorer": ".widgets.compositions",
    "ModelPanel": ".widgets.model_panel",
    "TotalSelector": ".widgets.total_selector",
    "SBPBuilder": ".widgets.builder",
    "datasets": ".data.datasets",
    "read_table": ".data.reading",
    "taxonomy": ".data.grouping",
    "group_parts": ".data.grouping",
    "replace_zeros": ".data.zeros.replacing",
    "copy_examples": ".teaching.examples",
    "simulate": ".simulation",
    "Simulation": ".simulation",
    "ask": ".teaching.ask",
    "exercise": ".widgets.teaching",
    "mark": ".widgets.teaching",
}

__all__ = ["CodaError", *_PUBLIC]


def __getattr__(name: str) -> Any:
    if name not in _PUBLIC:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = import_module(_PUBLIC[name], __name__)
    return module if name in ("datasets", "ask") else getattr(module, name)


def __dir__() -> list[str]:
    return sorted(__all__)
