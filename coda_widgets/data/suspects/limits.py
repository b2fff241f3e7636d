"""Detection limits that the data contradict, and a response that seems to have one."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints
from ...errors import Remedy
from ...spec import CompositionSpec, Spec
from ...text import counted
from ..accounting import RowFilter
from .questions import SuspectError, extended, literal

_DILUTION = 5  # a diluted sample's own limit may well exceed what was measured in the others
_LOWEST = 6


def require_possible_limits(
    amounts: Floats,
    given: Floats,
    stated: Mapping[int, Floats],
    rows: RowFilter,
    spec: CompositionSpec,
) -> None:
    """Ask about a limit that lies above the values that were measured despite it."""
    for position, (part, column) in enumerate(zip(spec.parts, amounts.T, strict=True)):
        if np.isnan(given[position]) and position not in stated:
            continue
        measured, real = column[column > 0], spec.real_values.get(part, ())
        if len(measured) in (0, len(column)):
            continue
        limit, largest = float(given[position]), measured.max()
        below = np.count_nonzero(measured < limit * (1 - 1e-6))
        if (limit > largest or below > max(len(measured) / 2, 2)) and limit not in real:
            sources = (part, *spec.merge.get(part, ()))
            others = {k: v for k, v in spec.detection_limits.items() if k not in sources}
            answer = extended(spec.real_values, {part: [limit]})
            raise SuspectError(
                f"The detection limit of '{part}' is {limit:g}, but {below:,} of its "
                f"{counted(len(measured), 'measured value')} lie below that, and the largest is "
                f"{largest:g}. Is the limit in another unit?",
                [
                    Remedy(
                        f"Use its smallest value, {measured.min():g}", {"detection_limits": others}
                    ),
                    Remedy("The limit is right", {"real_values": answer}),
                ],
                in_python=f"Correct detection_limits=, or pass real_values={literal(answer)}.",
            )
        cells = stated.get(position, np.zeros(len(column)))
        high = (cells > _DILUTION * largest) & (column == 0) & ~np.isin(cells, real)
        if high.any():
            answer = extended(spec.real_values, {part: np.unique(cells[high]).tolist()})
            exclude = (*spec.exclude, *rows.positions[high].tolist())
            raise SuspectError(
                f"'{part}' is below a limit of {cells[high].max():g} in {rows.names[high]}, but "
                f"its largest measured value is {largest:g}. Is that limit right?",
                [
                    Remedy(f"Leave out {counted(high.sum(), 'row')}", {"exclude": exclude}),
                    Remedy("The limit is right", {"real_values": answer}),
                ],
                in_python=f"Correct the cells, or pass real_values={literal(answer)}.",
            )


@dataclass(frozen=True, eq=False)
class BelowLimit:
    """The `rows`, among those used, whose response is recorded as 0 but lies below `limit`.

    Unless the limit is `given` in `detection_limits`, it is the smallest value on record.
    """

    rows: Ints
    limit: float
    given: bool

    def note(self, name: str) -> str:
        """What a reader should know about it."""
        zeros = f"The response '{name}' has {counted(len(self.rows), 'zero')}"
        if self.given:
            return f"{zeros}, below its detection limit of {self.limit:g}. They are fitted as 0."
        return (
            f"{zeros} and no other value under {self.limit:g}, as if that were its detection "
            "limit. They are fitted as 0."
        )


def response_below_limit(values: Floats, spec: Spec) -> BelowLimit | None:
    """The response's zeros, if it has a limit, or is a measurement with a gap above zero."""
    name = str(spec.response)
    if values.min() != 0 or 0 in spec.real_values.get(name, ()):
        return None
    if limit := spec.detection_limits.get(name):
        return BelowLimit(np.flatnonzero(values == 0), limit, given=True)
    if np.array_equal(first := values[:1000], np.rint(first)):
        return None  # counts, whose zeros are real
    zeros, lowest = np.flatnonzero(values == 0), np.unique(values)[1 : _LOWEST + 1]
    if len(zeros) < 2 or len(lowest) < _LOWEST or lowest[0] < 4 * np.diff(lowest).mean():
        return None
    # A limit cuts through the data, so that many values lie just above it.
    if np.mean(values[values > 0] <= 1.5 * lowest[0]) < 0.08:
        return None
    return BelowLimit(zeros, float(lowest[0]), given=False)
