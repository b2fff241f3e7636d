"""A spreadsheet's "Total" column, taken for a part by mistake."""

import numpy as np

from ...arrays import Floats, spread_out
from ...errors import Caution, CodaError, Remedy
from ...spec import CompositionSpec
from ..closed import find_closure
from ..parts import without_parts
from .labels import is_called_total

_FEWEST_ROWS = 5
_ROUNDING = 0.002


def check_total_column(amounts: Floats, spec: CompositionSpec) -> list[Caution]:
    """Refuse a part that is the sum of the others, and doubt one that is called a total."""
    if len(spec.parts) < 3 or len(amounts) < _FEWEST_ROWS:
        return []
    cells = amounts[spread_out(len(amounts))]
    sums = cells.sum(axis=1)
    largest = int(cells.sum(axis=0).argmax())
    if np.mean(np.abs(2 * cells[:, largest] - sums) <= _ROUNDING * sums / 2) >= 0.95:
        name = spec.parts[largest]
        raise CodaError(
            f"'{name}' is the sum of the other parts, so it is their total and not a part. Take it "
            "out of the parts: the model has a total of its own.",
            [without_parts(spec, [name])],
        )
    for position, name in enumerate(spec.parts):
        if not is_called_total(name):
            continue
        remedy, others = without_parts(spec, [name]), np.delete(cells, position, axis=1)
        if find_closure(list(others.T)):
            raise CodaError(
                f"The parts other than '{name}' add up to a constant, so they are shares and "
                f"'{name}' is their size. Take it out of the parts and pass it as size=.",
                [Remedy(f"Use {name} as the size", {**remedy.changes, "size": name}), remedy],
            )
        if np.mean(cells[:, position] >= 0.97 * others.sum(axis=1)) >= 0.95:
            text = (
                f"'{name}' is as large as the other parts together. If it is their total, it "
                "counts them twice and does not belong among the parts."
            )
            return [Caution(text, (remedy,))]
    return []
