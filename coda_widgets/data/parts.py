"""The parts' columns as an analysis names them: merged, and with their detection limits."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..errors import CodaError, Remedy
from ..spec import Spec
from ..text import did_you_mean, listing
from .accounting import RowFilter
from .checks import refuse_rows, require_finite
from .columns import measurements, numbers, require_columns
from .limits import check_size


@dataclass(frozen=True, eq=False)
class Parts:
    """Columns over all the rows of a table. A cell such as `<0.05` is a zero with a limit."""

    amounts: Mapping[str, Floats]
    cell_limits: Mapping[str, Floats]  # of the parts that have such cells; NaN in other cells
    size: Mapping[str, Floats]  # the size column, if there is one

    @property
    def needed(self) -> dict[str, Floats]:
        """The columns that a row must complete."""
        return {**self.amounts, **self.size}

    def matrix(self, rows: RowFilter) -> tuple[Floats, bool]:
        """The checked amounts of the kept rows, as a new array, and whether any is zero."""
        index = rows.index
        matrix = np.empty((len(index), len(self.amounts)), order="F")
        has_zeros = False
        for column, (part, values) in zip(matrix.T, self.amounts.items(), strict=True):
            column[:] = rows.take(values)
            if len(column) and not (column.min() > 0 and column.max() < np.inf):
                _require_amounts(column, index, part)
                has_zeros = has_zeros or bool((column == 0).any())
        return matrix, has_zeros

    def limits(self, rows: RowFilter) -> dict[int, Floats]:
        """The cells' limits in the kept rows, by the position of their part."""
        position = {part: i for i, part in enumerate(self.amounts)}
        return {position[part]: rows.take(cells) for part, cells in self.cell_limits.items()}


def read_parts(table: pd.DataFrame, spec: Spec) -> Parts:
    """The parts that `spec` names, and its size column."""
    parts = spec.parts
    if len(parts) < 2:
        chosen = f", and {listing(parts)} is only one" if parts else ""
        raise CodaError(f"Choose the parts: a composition needs at least two columns{chosen}.")
    check_size(len(table), len(parts))
    if repeated := [part for part, count in Counter(parts).items() if count > 1]:
        raise CodaError(f"The parts list {listing(repeated)} more than once. List each part once.")
    _check_sources(table, spec)
    amounts, cell_limits = {}, {}
    for part in parts:
        amounts[part], limits = (
            _merged(table, spec.merge[part])
            if part in spec.merge
            else measurements(table, part, "part")
        )
        if limits is not None:
            cell_limits[part] = limits
    size = {} if spec.size is None else {spec.size: numbers(table, spec.size, "size")}
    return Parts(amounts, cell_limits, size)


def given_limits(table: pd.DataFrame, spec: Spec) -> Floats:
    """Each part's entry in `detection_limits`, or NaN. A merged part's is the sum of its own."""
    limits = spec.detection_limits
    for name, limit in limits.items():
        if name not in table.columns and name not in spec.merge:
            hint = did_you_mean(name, spec.parts)
            raise CodaError(f"detection_limits names '{name}', which is not a column.{hint}")
        if limit < 0 or limit == np.inf:
            raise CodaError(f"The detection limit of '{name}' is {limit}. It must be positive.")

    def limit_of(name: str) -> float:
        return limits.get(name) or np.nan

    return np.array(
        [
            limit_of(part) if part in limits else sum(map(limit_of, spec.merge.get(part, [part])))
            for part in spec.parts
        ]
    )


def without_parts(spec: Spec, dropped: list[str]) -> Remedy:
    """The remedy that takes parts out of the composition."""
    changes = {"parts": tuple(part for part in spec.parts if part not in dropped)}
    return Remedy(f"Leave out {_on_button(dropped)}", changes)


def merged_parts(spec: Spec, group: list[str], name: str | None = None) -> Remedy:
    """The remedy that adds some parts up, in the place of the first."""
    sources = tuple(source for part in group for source in spec.merge.get(part, [part]))
    name = name or (" + ".join(sources) if len(sources) < 4 else f"{sources[0]} + others")
    merge = {part: columns for part, columns in spec.merge.items() if part not in group}
    parts = [name if part == group[0] else part for part in spec.parts if part not in group[1:]]
    changes = {"parts": tuple(parts), "merge": merge | {name: sources}}
    return Remedy(f"Merge {_on_button(group)}", changes)


def _on_button(parts: list[str]) -> str:
    named = listing(parts, quote=False)
    return named if len(parts) == 1 or len(named) <= 50 else f"these {len(parts)} parts"


def _check_sources(table: pd.DataFrame, spec: Spec) -> None:
    if empty := [part for part in spec.parts if not spec.merge.get(part, True)]:
        raise CodaError(f"merge= gives no columns for {listing(empty)}. List those to add up.")
    require_columns(table, spec.sources, "part")
    if twice := [name for name, count in Counter(spec.sources).items() if count > 1]:
        raise CodaError(
            f"{listing(twice)} would count twice, because of merge=. Use each column in one part.",
            [without_parts(spec, twice)] if set(twice) <= set(spec.parts) else [],
        )
    if spec.size is not None and spec.size in spec.sources:
        raise CodaError(
            f"'{spec.size}' is both the size and a part. Take it out of the parts.",
            [without_parts(spec, [spec.size])],
        )


def _merged(table: pd.DataFrame, sources: tuple[str, ...]) -> tuple[Floats, Floats | None]:
    total, limits = np.zeros(len(table)), None
    for name in sources:
        values, own_limits = measurements(table, name, "part")
        _require_amounts(values, table.index, name)
        total += values
        if own_limits is not None:
            limits = np.nan_to_num(own_limits) + (0 if limits is None else limits)
    return total, limits


def _require_amounts(values: Floats, index: pd.Index, part: str) -> None:
    subject = f"The part '{part}'"
    require_finite(values, index, subject)
    advice = "Parts are positive amounts: correct those cells, or empty them if unknown."
    refuse_rows(values < 0, index, f"{subject} is negative", advice)
