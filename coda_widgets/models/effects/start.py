"""The row from which a scenario sets out: the centre of the data, one of its rows, or a new one."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ...arrays import Floats
from ...data.row_names import find_row, identifier_column, row_names
from ...errors import CodaError
from ...geometry.totals import log_sum
from ...text import did_you_mean
from ..features import Features
from ..prediction import read_new_rows
from .observed import observed

if TYPE_CHECKING:
    from ..result import Result


@dataclass(frozen=True, eq=False)
class Start:
    """The features of one row, and its log exposure."""

    label: str
    features: Features
    offset: float

    @classmethod
    def of(cls, result: "Result", start: Any = None) -> "Start":
        """None is the centre; a dict or Series is a row, completed from it; else a row's name."""
        if isinstance(start, Start):
            return start
        if start is None:
            return cls.centre(result)
        if isinstance(start, pd.DataFrame):
            if len(start) != 1:
                raise CodaError(f"start= takes one row, but this table has {len(start):,}.")
            start = start.iloc[0]
        if isinstance(start, Mapping | pd.Series):
            return cls._given(result, {str(name): value for name, value in start.items()})
        return cls.row(result, position_used(result, _in_table(result.fitter.table, start)))

    @classmethod
    def centre(cls, result: "Result") -> "Start":
        data = observed(result)
        covariates = []
        for covariate in result.sample.covariates:
            value = data.typical[covariate.name]
            if covariate.formula:
                value = covariate.formula(data.centre[None])[0]
            code = value if covariate.levels is None else covariate.levels.index(value)
            covariates.append(replace(covariate, values=np.array([code])))
        features = replace(
            result.nested.features, log_parts=data.centre[None], covariates=covariates
        )
        return cls("the centre of the data", features, data.offset)

    @classmethod
    def row(cls, result: "Result", position: int) -> "Start":
        """One of the rows used, by its position among them."""
        sample, row = result.sample, [position]
        covariates = [replace(each, values=each.values[row]) for each in sample.covariates]
        features = replace(
            result.nested.features,
            log_parts=sample.composition.log_parts[row],
            covariates=covariates,
        )
        offset = 0.0 if sample.offset is None else float(sample.offset[position])
        return cls(row_names(result.fitter.table, sample.positions[row])[0], features, offset)

    @classmethod
    def _given(cls, result: "Result", values: dict[str, Any]) -> "Start":
        row = typical_row(result)
        for name in values.keys() - row.keys() - set(result.fitter.table.columns):
            raise CodaError(f"start= has '{name}', which is no column.{did_you_mean(name, row)}")
        for merged, columns in result.spec.merge.items():
            if values.keys() >= set(columns):
                row.pop(merged, None)
        features, offset, _ = read_new_rows(row | values, result.nested.features, result.spec)
        start = cls("the given row", features, 0.0 if offset is None else float(offset[0]))
        if np.isnan(features.matrix()).any() or np.isnan(start.offset):
            raise CodaError("start= has a missing value. Give it, or leave that column out.")
        return start

    @property
    def log_parts(self) -> Floats:
        return self.features.log_parts[0]

    @property
    def amounts(self) -> Floats:
        return np.exp(self.log_parts)

    def with_covariates_held(self) -> "Start":
        """For reading a coefficient: even a covariate made from the parts stays as it is."""
        held = [replace(each, formula=None) for each in self.features.covariates]
        return replace(self, features=replace(self.features, covariates=held))

    def matrix(self, log_parts: Floats) -> Floats:
        """The features of this row, and then of the same row with each of these log parts."""
        matrix = np.repeat(self.features.matrix(), len(log_parts) + 1, axis=0)
        matrix[1:, self.features.part_columns] = log_parts
        matrix[1:, -1] = log_sum(log_parts)
        column = self.features.covariate_columns.start
        for covariate in self.features.covariates:
            if covariate.formula:  # computed from the parts, so it changes with them
                matrix[:, column] = covariate.formula(matrix[:, self.features.part_columns])
            column += len(covariate.terms)
        return matrix

    def circumstances(self, exposure: str | None) -> dict[str, Any]:
        """The covariates and the exposure. A scenario changes only those made from the parts."""
        values = {
            each.name: float(each.values[0]) if each.levels is None else each.levels[each.values[0]]
            for each in self.features.covariates
        }
        return values if exposure is None else {exposure: float(np.exp(self.offset))} | values


def typical_row(result: "Result") -> dict[str, Any]:
    """See `Result.typical_row`."""
    centre, spec = Start.centre(result), result.spec
    amounts, row = centre.amounts, centre.circumstances(spec.exposure)
    if spec.size is not None:
        row[spec.size] = float(amounts.sum())
        amounts = amounts / amounts.sum() * result.sample.composition.recipe.whole
    return dict(zip(result.parts, amounts.tolist(), strict=True)) | row


def position_used(result: "Result", in_table: int) -> int:
    """Where a row of the table stands among the rows used."""
    found = np.flatnonzero(result.sample.positions == in_table)
    if not len(found):
        name = row_names(result.fitter.table, [in_table])[0]
        raise CodaError(f"The fit leaves out {name}. Start from another row.")
    return int(found[0])


def _in_table(table: pd.DataFrame, name: Any) -> int:
    """The position of the row with this index label, or else with this identifier."""
    if pd.api.types.is_hashable(name) and name in table.index:
        position = table.index.get_loc(name)
        if not isinstance(position, int | np.integer):
            raise CodaError(f"Several rows are labelled {name!r}. Give one as data.iloc[position].")
        return int(position)
    if isinstance(name, str):
        return find_row(table, name)
    if column := identifier_column(table):
        with suppress(CodaError):
            return find_row(table, f"{column} {name}")
    raise CodaError(
        f"There is no row {name!r:.60}. Start from a row's identifier, from a label of the "
        "table's index, from a row given as a dict, or from None for the centre."
    )
