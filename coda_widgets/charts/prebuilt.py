"""Writes `prebuilt.json`: the charts that an explorer can draw without loading Altair.

Loading it takes longer than all else before the first paint. After a change to a template, run
`python -m coda_widgets.charts.prebuilt`; a test compares the file with a fresh build.
"""

import json
from importlib import import_module
from inspect import signature
from itertools import product
from pkgutil import walk_packages
from typing import Any

from .. import charts
from .plot import PREBUILT, TEMPLATES


def specifications() -> dict[str, Any]:
    """Every form of each template whose arguments are all switches."""
    for module in walk_packages(charts.__path__, f"{charts.__name__}."):
        import_module(module.name)
    found: dict[str, Any] = {}
    for make in TEMPLATES:
        kinds = [each.annotation for each in signature(make).parameters.values()]
        if all(kind is bool for kind in kinds):
            forms = (make(*switches) for switches in product([False, True], repeat=len(kinds)))
            found |= {form.name: form.built() for form in forms}
    return dict(sorted(found.items()))


if __name__ == "__main__":
    lines = (f"{json.dumps(name)}: {json.dumps(spec)}" for name, spec in specifications().items())
    PREBUILT.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")
