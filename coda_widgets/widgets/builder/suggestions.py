"""The Suggest menu's partitions, made from whatever the builder has at hand."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ...api.result import Result
from ...arrays import Floats
from ...data.accounting import RowFilter
from ...data.columns import categories, column_kind, numbers, require_columns
from ...data.composition import composition_alone
from ...data.grouping import as_lookup
from ...data.reading import read_upload
from ...data.reading.sources import Upload, opened
from ...data.taxonomy import ranks_of_parts, taxonomy_of
from ...errors import CodaError
from ...geometry.guided import associations
from ...geometry.hierarchy import lookup_ranks
from ...geometry.logs import log_covariance
from ...geometry.newick import is_newick
from ...geometry.principal import EXACT_LIMIT
from ...geometry.sbp import SBP, guided_partition, principal_partition
from ...spec import Spec

DESCRIPTIONS = {
    "principal": "Principal balances",
    "ward": "Ward clusters",
    "guided": "Balances guided by the response",
    "hierarchy": "The hierarchy",
    "tree": "The tree",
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
            "lookup": self.lookup is not None or self._taxonomy is not None,
            "exactLimit": EXACT_LIMIT,
        }

    def suggest(self, method: str, sbp: SBP, *, fill: bool, first: str | None = None) -> SBP:
        """A partition of `sbp`'s parts; with `fill`, one that keeps its chosen balances."""
        within = sbp if fill else None
        if method == "pivot":
            return SBP.pivot(sbp.parts, first, within=within)
        if method == "hierarchy":
            return SBP.from_hierarchy(self._groups(sbp.parts), sbp.parts, within=within)
        if method == "tree":
            return SBP.from_newick(self.lookup, sbp.parts, within, self._merge)
        if method == "guided":
            return guided_partition(self._scores(sbp), sbp.parts, within)
        how = "auto" if method == "principal" else method
        return principal_partition(self._covariance(sbp.parts), sbp.parts, how, within)

    @property
    def _taxonomy(self) -> pd.DataFrame | None:
        return None if self.table is None else taxonomy_of(self.table)

    @property
    def _merge(self) -> Mapping[str, tuple[str, ...]]:
        return self.spec.merge if self.spec else {}

    def _groups(self, parts: tuple[str, ...]) -> Any:
        """A lookup table of these parts. A merged one that it lacks goes by its columns."""
        if self.lookup is None:
            if self._taxonomy is None:
                raise CodaError("A hierarchy needs a lookup table of the parts and their groups.")
            return ranks_of_parts(self._taxonomy, parts, self._merge)
        lookup = as_lookup(self.lookup)
        if not (merged := {part: self._merge[part] for part in parts if part in self._merge}):
            return lookup
        columns = [name for each in merged.values() for name in each]
        listed = lookup_ranks(lookup, (*parts, *columns), skip_absent=True).index
        merged = {part: each for part, each in merged.items() if part not in listed}
        needed = tuple(name for part in parts for name in merged.get(part, (part,)))
        return ranks_of_parts(lookup_ranks(lookup, needed), parts, merged)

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


def read_lookup(filename: str, content: memoryview) -> pd.DataFrame | str:
    """What the page sent: a table of groups, or the text of a Newick tree."""
    with opened(Upload(filename, bytes(content))) as (stream, _):
        text = stream.read().decode(errors="replace")
    return text if is_newick(text) else read_upload(filename, content)


def _ranked(table: pd.DataFrame, response: str) -> Floats:
    """The response as numbers, or as the ranks of its levels where those have an order."""
    require_columns(table, [response], "response")
    if column_kind(table, response) == "number":
        return numbers(table, response, "response")
    values = categories(table, response, "response")
    if len(values.categories) > 2 and not values.ordered:
        raise CodaError(f"The levels of '{response}' have no order, so they cannot guide splits.")
    return np.where(values.codes < 0, np.nan, values.codes)
