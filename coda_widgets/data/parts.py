"""The parts' columns as an analysis names them: merged, and with their detection limits."""

from collections import Counter
from collections.abc import Container, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..errors import CodaError, Remedy
from ..geometry import edits
from ..spec import CompositionSpec
from ..text import exact, listing
from .accounting import RowFilter
from .checks import require_finite
from .columns import measurements, numbers, require_columns
from .limits import MAX_PARTS, check_size

_MOST_NEGATIVE_CODES = 3


@dataclass(frozen=True, eq=False)
class Parts:
    """Columns over all the rows of a table. A cell such as `<0.05` is a zero with a limit."""

    amounts: Mapping[str, Floats]
    cell_limits: Mapping[str, Floats]  # of the parts that have such cells; NaN in other cells
    size: Mapping[str, Floats]  # the size column, if there is one
    sources: Mapping[str, Floats]  # the columns before any were merged
    spec: CompositionSpec

    @property
    def needed(self) -> dict[str, Floats]:
        """The columns that a row must complete."""
        return {**self.amounts, **self.size}

    def matrix(self, rows: RowFilter) -> tuple[Floats, bool]:
        """The checked amounts of the kept rows, as a new array, and whether any is zero."""
        matrix = np.empty((np.count_nonzero(rows.kept), len(self.amounts)), order="F")
        has_zeros = False
        for column, (part, values) in zip(matrix.T, self.amounts.items(), strict=True):
            for name in self.spec.merge.get(part, ()):
                _require_amounts(rows.take(self.sources[name]), rows, name, self.spec)
            column[:] = rows.take(values)
            if len(column) and not (column.min() > 0 and column.max() < np.inf):
                _require_amounts(column, rows, part, self.spec)
                has_zeros = has_zeros or bool((column == 0).any())
        return matrix, has_zeros

    def limits(self, rows: RowFilter) -> dict[int, Floats]:
        """The cells' limits in the kept rows, by the position of their part."""
        position = {part: i for i, part in enumerate(self.amounts)}
        return {position[part]: rows.take(cells) for part, cells in self.cell_limits.items()}


def read_parts(
    table: pd.DataFrame,
    spec: CompositionSpec,
    notes: list[str] | None = None,
    most_parts: int = MAX_PARTS,
) -> Parts:
    """The parts that `spec` names, and its size column. `notes` gets what was converted."""
    parts = spec.parts
    if len(parts) < 2:
        chosen = f", and {listing(parts)} is only one" if parts else ""
        raise CodaError(f"Choose the parts: a composition needs at least two columns{chosen}.")
    check_size(len(table), len(parts), most_parts=most_parts)
    if repeated := [part for part, count in Counter(parts).items() if count > 1]:
        raise CodaError(f"The parts list {listing(repeated)} more than once. List each part once.")
    _check_sources(table, spec)
    read = {name: measurements(table, name, "part", notes) for name in spec.sources}
    amounts, cell_limits = {}, {}
    for part in parts:
        amounts[part], limits = _merged([read[name] for name in spec.merge.get(part, [part])])
        if limits is not None:
            cell_limits[part] = limits
    size = {} if spec.size is None else {spec.size: numbers(table, spec.size, "size", notes)}
    return Parts(amounts, cell_limits, size, {name: read[name][0] for name in read}, spec)


def given_limits(spec: CompositionSpec) -> Floats:
    """Each part's entry in `detection_limits`, or NaN. A merged part's is the sum of its own."""
    limits = spec.detection_limits
    for name, limit in limits.items():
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


def without_parts(spec: CompositionSpec, dropped: list[str]) -> Remedy:
    """The remedy that takes parts out of the composition."""
    gone = set(dropped)
    changes = {"parts": tuple(part for part in spec.parts if part not in gone)}
    return Remedy(f"Leave out {_on_button(dropped)}", changes)


def merged_parts(
    spec: CompositionSpec, group: list[str], name: str | None = None, taken: Container[str] = ()
) -> Remedy:
    """The remedy that adds some parts up in their place, under a name that is not `taken`."""
    sources = tuple(source for part in group for source in spec.merge.get(part, [part]))
    name = name or (" + ".join(sources) if len(sources) < 4 else f"{sources[0]} + others")
    while name in taken or (
        name in (*spec.parts, *spec.merge, *spec.sources, *spec.other_columns) and name not in group
    ):
        name += " (merged)"
    merge = {part: columns for part, columns in spec.merge.items() if part not in group}
    parts = [name if part == group[0] else part for part in spec.parts if part not in group[1:]]
    changes: dict[str, Any] = {"parts": tuple(parts), "merge": merge | {name: sources}}
    if spec.sbp is not None:
        changes["sbp"] = edits.merge(spec.sbp, group, name)
    if isinstance(spec.total, tuple):
        changes["total"] = [name if part in group else part for part in spec.total]
    return Remedy(f"Merge {_on_button(group)}", changes)


def split_part(spec: CompositionSpec, merged: str) -> dict[str, Any]:
    """The changes that put a merged part's columns back in its place."""

    def unmerged(parts: tuple[str, ...]) -> list[str]:
        return [new for old in parts for new in (spec.merge[old] if old == merged else [old])]

    others = {part: columns for part, columns in spec.merge.items() if part != merged}
    changes: dict[str, Any] = {"parts": unmerged(spec.parts), "merge": others}
    if spec.sbp is not None and merged in spec.parts:
        changes["sbp"] = edits.split(spec.sbp, merged, spec.merge[merged])
    if isinstance(spec.total, tuple):
        changes["total"] = unmerged(spec.total)
    return changes


def _on_button(parts: list[str]) -> str:
    named = listing(parts, quote=False)
    return named if len(parts) == 1 or len(named) <= 50 else f"these {len(parts)} parts"


def _check_sources(table: pd.DataFrame, spec: CompositionSpec) -> None:
    if empty := [part for part in spec.parts if not spec.merge.get(part, True)]:
        raise CodaError(f"merge= gives no columns for {listing(empty)}. List those to add up.")
    require_columns(table, spec.sources, "part")
    for name in set(spec.parts).intersection(spec.merge, spec.other_columns):
        raise CodaError(
            f"The merged part '{name}' has the name of another column of the model. Give it a "
            "name of its own."
        )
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


def _merged(columns: list[tuple[Floats, Floats | None]]) -> tuple[Floats, Floats | None]:
    if len(columns) == 1:
        return columns[0]
    limits = [np.nan_to_num(each) for _, each in columns if each is not None]
    return np.sum([values for values, _ in columns], axis=0), np.sum(
        limits, axis=0
    ) if limits else None


def _require_amounts(values: Floats, rows: RowFilter, part: str, spec: CompositionSpec) -> None:
    subject = f"The part '{part}'"
    require_finite(values, rows.names, subject)
    if not (negative := values < 0).any():
        return
    codes = np.unique(values[negative]).tolist()
    advice = "Parts are positive amounts: correct those cells, or empty them if unknown."
    remedies, in_python = [], ""
    if len(codes) <= _MOST_NEGATIVE_CODES:
        shown = listing(list(map(exact, codes)), quote=False)
        missing = {**spec.missing_codes, part: (*spec.missing_codes.get(part, ()), *codes)}
        remedies.append(Remedy(f"Treat {shown} as missing", {"missing_codes": missing}))
        in_python = f"If {shown} stands for a missing value, pass missing_codes={ {part: codes} }."
        # Laboratories write −0.5 for "less than 0.5".
        if -codes[0] <= 2 * values.min(where=values > 0, initial=np.inf):
            limits = {**spec.detection_limits, part: -codes[0]}
            changes = {"detection_limits": limits, "zeros": spec.zeros or "censored"}
            remedies.insert(0, Remedy(f"Read {shown} as below the detection limit", changes))
            advice = f"A laboratory may write {shown} for a value below its detection limit."
            in_python = f"If so, pass detection_limits={limits} and zeros='censored'."
    raise CodaError(
        f"{subject} is negative in {rows.names[negative]}. {advice}", remedies, in_python
    )
