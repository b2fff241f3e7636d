"""The Suggest menu's partitions, made from whatever the builder has at hand."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ...api.result import Result
from ...arrays import Floats
from ...data.accounting import RowFilter
from ...data.columns import categories, column_kind, numbers, require_columns
from ...data.composition import composition_alone
from ...data.given import as_table
from ...errors import CodaError
from ...geometry.guided import associations
from ...geometry.logs import log_covariance
from ...geometry.principal import EXACT_LIMIT
from ...geometry.sbp import SBP, guided_partition, principal_partition
from ...spec import Spec

DESCRIPTIONS = {
    "principal": "Principal balances",
    "ward": "Ward clusters",
    "guided": "Balances guided by the response",
    "hierarchy": "The hierarchy",
    "pivot": "Pivot balances",
}


@dataclass(frozen=True, eq=False)
class Sources:
    """A current fit is preferred to the raw table: its rows are chosen and its zeros replaced."""

    result: Result | None
    table: pd.DataFrame | None
    response: str | None
    lookup: Any
    spec: Spec | None

    def offer(self) -> dict[str, Any]:
        """What the menu can offer: `Sources` in suggest.tsx."""
        has_data = self.result is not None or self.table is not None
        response = self.result.spec.response if self.result else self.response
        return {
            "data": has_data,
            "response": response if has_data else None,
            "lookup": self.lookup is not None,
            "exactLimit": EXACT_LIMIT,
        }

    def suggest(self, method: str, sbp: SBP, *, fill: bool, first: str | None = None) -> SBP:
        """A partition of `sbp`'s parts; with `fill`, one that keeps its chosen balances."""
        within = sbp if fill else None
        if method == "pivot":
            return SBP.pivot(sbp.parts, first, within=within)
        if method == "hierarchy":
            if self.lookup is None:
                raise CodaError("A hierarchy needs a lookup table of the parts and their groups.")
            lookup = as_table(self.lookup) if isinstance(self.lookup, str | Path) else self.lookup
            return SBP.from_hierarchy(lookup, sbp.parts, within=within)
        if method == "guided":
            return guided_partition(self._scores(sbp), sbp.parts, within)
        how = "auto" if method == "principal" else method
        return principal_partition(self._covariance(sbp.parts), sbp.parts, how, within)

    def _covariance(self, parts: tuple[str, ...]) -> Floats:
        if self.result is None:
            return log_covariance(self._logs(parts)[0])
        order = [self.result.parts.index(part) for part in parts]
        return log_covariance(self.result.composition.log_parts)[np.ix_(order, order)]

    def _scores(self, sbp: SBP) -> Floats:
        if self.result is not None:
            terms = self.result.slopes
            balances = terms["estimate"][[kind == "balance" for kind in terms["kind"]]]
            return self.result.sbp.contrasts(sbp.parts) @ balances
        if self.table is None or self.response is None:
            raise CodaError("Choose a response to guide the partition.")
        logs, rows = self._logs(sbp.parts)
        return associations(logs, rows.take(_ranked(self.table, self.response)))

    def _logs(self, parts: tuple[str, ...]) -> tuple[Floats, RowFilter]:
        if self.table is None:
            raise CodaError("This suggestion needs data: give the builder `data=` or `result=`.")
        spec = (self.spec or Spec()).replace(parts=parts, sbp=None, total=None)
        composition, rows = composition_alone(self.table, spec.compositions[""])
        return composition.log_parts, rows


def _ranked(table: pd.DataFrame, response: str) -> Floats:
    """The response as numbers, or as the ranks of its levels where those have an order."""
    require_columns(table, [response], "response")
    if column_kind(table, response) == "number":
        return numbers(table, response, "response")
    values = categories(table, response, "response")
    if len(values.categories) > 2 and not values.ordered:
        raise CodaError(f"The levels of '{response}' have no order, so they cannot guide splits.")
    return np.where(values.codes < 0, np.nan, values.codes)
