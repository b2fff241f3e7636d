"""The rows that all the compositions complete, checked as for any other analysis."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import pandas as pd

from ...data.accounting import Accounting, RowFilter
from ...data.columns import require_columns
from ...data.composition import Composition, drop_zero_rows, make_composition
from ...data.covariates import Covariate, make_covariate, read_covariate
from ...data.exclusions import excusing_excluded, position_mask
from ...data.limits import check_size
from ...data.parts import read_parts
from ...data.row_names import RowNames
from ...data.sample import require_kept_rows
from ...data.suspects.questions import settle_suspects
from ...errors import CodaError, Remedy
from ...text import listing
from .spec import SHARED, CompositionsSpec


@dataclass(frozen=True, eq=False)
class CompositionsSample:
    """The rows used. No array is shared with the table."""

    index: pd.Index
    names: RowNames  # for messages
    accounting: Accounting
    response: Composition
    predictors: Mapping[str, Composition]
    covariates: tuple[Covariate, ...]

    def __len__(self) -> int:
        return len(self.index)


def shared_remedies(remedies: Iterable[Remedy]) -> tuple[Remedy, ...]:
    """Of the changes to a Spec that the data checks offer, those that apply here too."""
    return tuple(remedy for remedy in remedies if remedy.changes.keys() <= set(SHARED))


def make_sample(table: pd.DataFrame, spec: CompositionsSpec) -> CompositionsSample:
    """Read and check the columns that `spec` names."""
    try:
        with excusing_excluded(table, spec) as readable:
            return _make_sample(readable, spec)
    except CodaError as error:
        error.remedies = shared_remedies(error.remedies)
        raise


def _make_sample(table: pd.DataFrame, spec: CompositionsSpec) -> CompositionsSample:
    _check_roles(table, spec)
    shared = spec.side()
    notes: list[str] = []
    sides = [(read_parts(table, side, notes), side) for side in spec.compositions.values()]
    covariates = {
        name: read_covariate(table, name, name in spec.categorical, notes)
        for name in spec.covariates
    }
    rows = RowFilter(table)
    rows.leave_out(position_mask(len(table), spec, "exclude"), "excluded by you")
    amounts = {name: values for parts, _ in sides for name, values in parts.needed.items()}
    rows.leave_out_missing(amounts | covariates)
    notes += settle_suspects(table, amounts, covariates, rows, spec)
    for parts, side in sides:
        drop_zero_rows(parts, rows, side)
    require_kept_rows(rows)

    index = rows.index
    coded = tuple(
        make_covariate(k, rows.take(v), rows.names, shared) for k, v in covariates.items()
    )
    check_size(len(index), 0, len(amounts) + sum(len(covariate.terms) for covariate in coded))
    compositions = [make_composition(table, parts, rows, side) for parts, side in sides]
    compositions = [replace(each, notes=(*each.notes, *notes)) for each in compositions]
    imputed = {part: count for each in compositions for part, count in each.imputed.items()}
    accounting = Accounting(len(table), tuple(rows.omissions), imputed, spec.zeros)
    predictors = dict(zip(spec.predictors, compositions[1:], strict=True))
    return CompositionsSample(index, rows.names, accounting, compositions[0], predictors, coded)


def _check_roles(table: pd.DataFrame, spec: CompositionsSpec) -> None:
    if len(spec.response) < 2:
        raise CodaError("Choose the response: the two or more columns whose shares to explain.")
    if not (spec.predictors or spec.covariates):
        raise CodaError("Choose what explains the shares: a predictor composition, or a covariate.")
    for name, parts in spec.predictors.items():
        if len(parts) < 2:
            raise CodaError(
                f"The predictor '{name}' needs at least two parts. A single column is a covariate."
            )
    require_columns(table, spec.covariates, "covariate")
    explaining = {*spec.covariates, *(part for parts in spec.predictors.values() for part in parts)}
    if both := [part for part in spec.response if part in explaining]:
        raise CodaError(
            f"{listing(both)} is in the response and among its predictors, so it would explain "
            "itself. Use each column on one side only."
        )
    names = Counter([*spec.predictors, *spec.covariates])
    if repeated := [name for name, count in names.items() if count > 1]:
        raise CodaError(
            f"{listing(repeated)} names more than one predictor or covariate. List each covariate "
            "once, and give each predictor a name of its own."
        )
