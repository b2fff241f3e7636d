"""The row from which a scenario sets out: the centre of the data, one of its rows, or a new one."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..data.levels import find_level, require_level
from ..data.row_names import find_row, identifier_column, row_names
from ..design.group_means import WITHIN, GroupMeans
from ..design.inputs import Inputs
from ..errors import CodaError
from ..models.regression import Regression, group_label
from ..text import did_you_mean
from .observed import Observed, observed, typical
from .prediction import read_new_rows


@dataclass(frozen=True, eq=False)
class Start:
    """One row's inputs and log exposure. A scenario changes the composition `result` speaks of."""

    label: str
    inputs: Inputs
    offset: float
    result: Regression
    stratum: int = 0  # among any hazard strata

    def __post_init__(self) -> None:
        object.__setattr__(self, "inputs", self.inputs.changing(self.result.scope))

    @classmethod
    def of(cls, result: Regression, start: Any = None) -> "Start":
        """None is the centre; a dict or Series is a row, completed from it; else a row's name."""
        if isinstance(start, Start):
            return replace(start, result=result)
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
    def centre(cls, result: Regression) -> "Start":
        usual, covariates = typical(result.sample), {}
        log_parts = {name: observed(result.of(name)).centre[None] for name in result.partitions}
        for covariate in result.sample.covariates:
            name = covariate.name
            value = result.group if name == result.spec.by else usual.covariates[name]
            if covariate.formula and name != result.spec.by:
                value = covariate.formula(log_parts[covariate.computed_from])[0]
            code = value if covariate.levels is None else covariate.levels.index(value)
            covariates[name] = replace(covariate, values=np.array([code]))
        means = None if result.sample.groups is None else GroupMeans.alone(log_parts)
        inputs, stratum = Inputs(log_parts, covariates, means), _usual_stratum(result)
        return cls("the centre of the data", inputs, usual.offset, result, stratum)

    @classmethod
    def row(cls, result: Regression, position: int) -> "Start":
        """One of the rows used, by its position among them."""
        sample, row = result.sample, [position]
        offset = 0.0 if sample.offset is None else float(sample.offset[position])
        name = row_names(result.fitter.table, sample.positions[row])[0]
        stratum = 0 if (strata := _strata(result)) is None else int(strata.codes[position])
        return cls(name, Inputs.of(sample)[row], offset, result, stratum)

    @classmethod
    def _given(cls, result: Regression, values: dict[str, Any]) -> "Start":
        row = typical_row(result)
        for name in values.keys() - row.keys() - set(result.fitter.table.columns):
            raise CodaError(f"start= has '{name}', which is no column.{did_you_mean(name, row)}")
        for merged, columns in result.spec.merge.items():
            if values.keys() >= set(columns):
                row.pop(merged, None)
        inputs, offset, _ = read_new_rows(row | values, result)
        start = cls("the given row", inputs, 0.0 if offset is None else float(offset[0]), result)
        if np.isnan(result.design.matrix(inputs)).any() or np.isnan(start.offset):
            raise CodaError("start= has a missing value. Give it, or leave that column out.")
        if (strata := _strata(result)) is None:
            return start
        name, levels = str(result.spec.hazard_strata), strata.categories.tolist()
        return replace(start, stratum=require_level((row | values)[name], levels, name, "a start"))

    @property
    def log_parts(self) -> Floats:
        return self.inputs.log_parts[self.result.focus][0]

    @property
    def amounts(self) -> Floats:
        return np.exp(self.log_parts)

    @cached_property
    def extent(self) -> Observed:
        """Where the data reach. Within groups that is around this row's group, as in any other."""
        data, scope = observed(self.result), self.result.scope
        return data.shifted(self._kept - (data.centre if scope == WITHIN else 0)) if scope else data

    def like_rows(self, rows: Any) -> Floats:
        """Some rows' log parts; or this row's, were it like them between or within groups."""
        inputs = Inputs.of(self.result.sample)[rows]
        return inputs.scoped_log_parts(self.result.focus, self.result.scope) + self._kept

    @property
    def _kept(self) -> Floats:
        """The share of its log parts that a scenario leaves alone."""
        moving = self.inputs.scoped_log_parts(self.result.focus, self.result.scope)
        return self.log_parts - moving[0]

    def with_covariates_held(self) -> "Start":
        """For reading a coefficient: even a covariate made from the parts stays as it is."""
        held = {name: replace(x, formula=None) for name, x in self.inputs.covariates.items()}
        return replace(self, inputs=replace(self.inputs, covariates=held))

    def moved_to(self, log_parts: Floats) -> Inputs:
        """This row, once with each row of log parts for the composition in focus."""
        return self.inputs.with_log_parts(self.result.focus, log_parts)

    def matrix(self, log_parts: Floats) -> Floats:
        """The design's columns in this row, and then in the same row with each of these parts."""
        return self.result.design.matrix(self.moved_to(np.vstack([self.log_parts, log_parts])))

    @property
    def group_label(self) -> str:
        """`sex is male`; or nothing, without a moderator."""
        moderator = self.result.moderator
        if moderator is None:
            return ""
        return group_label(moderator, self.circumstances(None)[moderator.name], self.result.names)

    @property
    def stratum_label(self) -> str:
        """`centre is Leeds`; or nothing, without hazard strata."""
        if (strata := _strata(self.result)) is None:
            return ""
        name = self.result.names(self.result.spec.hazard_strata)
        return f"{name} is {strata.categories[self.stratum]}"

    def circumstances(self, exposure: str | None) -> dict[str, Any]:
        """The covariates and the exposure. A scenario changes only those made from the parts."""
        values = {
            each.name: float(each.values[0]) if each.levels is None else each.levels[each.values[0]]
            for each in self.inputs.covariates.values()
        }
        return values if exposure is None else {exposure: float(np.exp(self.offset))} | values


def typical_row(result: Regression) -> dict[str, Any]:
    """See `Result.typical_row`."""
    centre, spec = Start.centre(result), result.spec
    parts, row = dict[str, float](), centre.circumstances(spec.exposure)
    for name, composition in result.sample.compositions.items():
        amounts = np.exp(centre.inputs.log_parts[name][0])
        if (size := composition.recipe.spec.size) is not None:
            # Compositions that share a size column keep their amounts at the first one's size.
            amounts *= composition.recipe.whole / row.setdefault(size, float(amounts.sum()))
        parts |= dict(zip(composition.parts, amounts.tolist(), strict=True))
    if (strata := _strata(result)) is not None:
        row[str(spec.hazard_strata)] = strata.categories.tolist()[centre.stratum]
    return parts | row


def _strata(result: Regression) -> pd.Categorical | None:
    return None if result.sample.survival is None else result.sample.survival.strata


def _usual_stratum(result: Regression) -> int:
    """The commonest hazard stratum; or the group in focus, if the moderator gives the strata."""
    if (strata := _strata(result)) is None:
        return 0
    if result.spec.hazard_strata == result.spec.by:
        found = find_level(result.group, strata.categories.tolist())
        if found is not None:
            return found
    return result.nested.remember(
        "usual stratum", lambda: int(np.bincount(strata.codes, result.sample.case_weights).argmax())
    )


def position_used(result: Regression, in_table: int) -> int:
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
