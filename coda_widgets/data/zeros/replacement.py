"""A replacement for zeros, learnt from one table, that can fill that table or new rows."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np

from ...arrays import Floats, Ints, row_blocks
from ...errors import CodaError, Remedy
from ...spec import CompositionSpec
from ...text import did_you_mean, listing
from ..accounting import RowFilter
from ..checks import refuse_rows, require_counts
from ..parts import without_parts
from ..row_names import RowNames
from .counts import CountPrior
from .multiplicative import FRACTION, FractionOfLimit

METHODS = {
    "censored": "estimates from the other parts",
    "multiplicative": "65% of the detection limit",
    "lrem": "log-ratio EM, as in zCompositions",
    "gbm": "Bayesian estimates for counts",
    "czm": "a third of a count",
}
COUNT_METHODS = ("gbm", "czm")
_HALF_A_COUNT = 0.5


class AbsentPartsError(CodaError):
    """Some parts are zero in every row. The one remedy leaves them out."""


class _Model(Protocol):
    def impute(self, amounts: Floats, limits: Floats) -> Floats: ...


@dataclass(frozen=True, eq=False)
class Replacement:
    """A method with what it learnt. Seen amounts stay as they are, unless rows are `closed`."""

    method: str
    model: _Model
    limits: Floats  # for each part, the limit of a zero whose cell states none
    assumed: tuple[str, ...]  # the parts with zeros whose limit nobody gave
    closed: bool

    @classmethod
    def fit(
        cls,
        amounts: Floats,
        given: Floats,
        cell_limits: Mapping[int, Floats],
        rows: RowFilter,
        spec: CompositionSpec,
        *,
        closed: bool,
    ) -> Self:
        """Learn `spec.zeros` from complete rows. `given` has each part's limit, or NaN."""
        method, holed = str(spec.zeros), (amounts == 0).any(axis=1)
        _require_something_seen(amounts, rows, spec)
        simple = [Remedy(replacing_with("multiplicative"), {"zeros": "multiplicative"})]
        if method in COUNT_METHODS:
            advice = f"'{method}' is for counts: replace measured zeros with 'censored'."
            measured = [Remedy(replacing_with("censored"), {"zeros": "censored"}), *simple]
            for i in _not_all_whole(amounts):
                subject = f"The part '{spec.parts[i]}'"
                require_counts(amounts[:, i], rows.names, subject, advice, measured)
            prior = CountPrior.fit(amounts, holed, bayesian=method == "gbm")
            return cls(method, prior, np.full(len(given), _HALF_A_COUNT), (), closed)

        limits, assumed = given.copy(), []
        for i in np.flatnonzero(np.isnan(given)).tolist():
            column, stated = amounts[:, i], cell_limits.get(i, np.zeros(1))
            limits[i] = min(_smallest_positive(column), _smallest_positive(stated))
            if ((column == 0) & ~(stated > 0)).any():
                assumed.append(spec.parts[i])
        if method == "multiplicative":
            return cls(method, FractionOfLimit(closed), limits, tuple(assumed), closed)

        from .lrem import LogRatioNormal  # SciPy is slow to import

        each = _limits_by_cell(limits, cell_limits, np.flatnonzero(holed))
        try:
            law = LogRatioNormal.fit(amounts, holed, each, as_r=method == "lrem", closed=closed)
        except CodaError as error:
            advice = f"Use the method 'multiplicative' instead of '{method}', or fewer parts."
            raise CodaError(f"{error} {advice}", simple) from error
        return cls(method, law, limits, tuple(assumed), closed)

    def fill(self, amounts: Floats, cell_limits: Mapping[int, Floats], names: RowNames) -> None:
        """Replace the zeros in place. A row with a missing part gets a fraction of the limit."""
        _refuse_empty_rows(amounts, names)
        holed = np.flatnonzero((amounts == 0).any(axis=1))
        for block in row_blocks(len(holed), amounts.shape[1]):
            rows = holed[block]
            seen = np.ascontiguousarray(amounts[rows])
            stated = {} if self.method in COUNT_METHODS else cell_limits
            limits = _limits_by_cell(self.limits, stated, rows)
            complete = ~np.isnan(seen).any(axis=1)
            imputed = FRACTION * limits
            if complete.any():
                imputed[complete] = self.model.impute(seen[complete], limits[complete])
            filled = np.where(seen == 0, imputed, seen)
            if self.closed:
                filled *= np.where(complete, seen.sum(axis=1) / filled.sum(axis=1), 1)[:, None]
            amounts[rows] = filled


def require_method(method: str, also: tuple[str, ...] = ()) -> None:
    """Refuse an unknown way to treat zeros."""
    if method not in (known := [*METHODS, *also]):
        raise CodaError(
            f"There is no way to treat zeros called '{method}'.{did_you_mean(method, known)} "
            f"Choose {listing(known, last='or')}."
        )


def replacing_with(method: str) -> str:
    """The words on the button that picks a method."""
    return f"Replace with {METHODS[method]}"


def zero_cells(amounts: Floats, parts: tuple[str, ...]) -> dict[str, Ints]:
    """For each part that has zeros, the rows in which they are."""
    found = zip(parts, (np.flatnonzero(column == 0) for column in amounts.T), strict=True)
    return {part: rows for part, rows in found if len(rows)}


def _not_all_whole(amounts: Floats) -> Ints:
    blocks = (amounts[block] for block in row_blocks(*amounts.shape))
    return np.flatnonzero(np.any([(each != np.rint(each)).any(axis=0) for each in blocks], axis=0))


def _smallest_positive(values: Floats) -> float:
    return float(values.min(where=values > 0, initial=np.inf))


def _limits_by_cell(limits: Floats, cell_limits: Mapping[int, Floats], rows: Ints) -> Floats:
    each = np.broadcast_to(limits, (len(rows), len(limits)))
    if cell_limits:
        each = each.copy()
        for part, cells in cell_limits.items():
            each[:, part] = np.where(cells[rows] > 0, cells[rows], limits[part])
    return each


def _require_something_seen(amounts: Floats, rows: RowFilter, spec: CompositionSpec) -> None:
    if absent := [spec.parts[i] for i in np.flatnonzero(~amounts.any(axis=0))]:
        raise AbsentPartsError(
            f"{listing(absent)} {'is' if len(absent) == 1 else 'are'} zero in every row used, so "
            "there is nothing to replace the zeros from. Leave out such parts.",
            [without_parts(spec, absent)],
        )
    if (empty := ~amounts.any(axis=1)).any():
        exclude = (*spec.exclude, *rows.positions[empty].tolist())
        _refuse_empty_rows(
            amounts, rows.names, Remedy("Leave out those rows", {"exclude": exclude})
        )


def _refuse_empty_rows(amounts: Floats, names: RowNames, *remedies: Remedy) -> None:
    advice = "Such a row has no shares, so nothing can be put in: leave it out."
    refuse_rows(np.logical_not(amounts.any(axis=1)), names, "Every part is zero", advice, remedies)
