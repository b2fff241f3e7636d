"""How the response's shares move with a predictor's shares or a covariate.

A case is one row of the design. Nothing here depends on a partition.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ...arrays import Floats
from ...data.covariates import Covariate
from ...design.terms import Size
from ...errors import CodaError
from ...geometry.simplex import shares_of
from ...geometry.totals import Total
from ...models.compositions.regression import CompositionsRegression
from ...text import did_you_mean, listing

_STEP = 1e-5  # of a log part, to follow a covariate that was computed from the parts


def starting_case(result: CompositionsRegression, at: Any = None) -> Floats:
    """One row of a table or, with None, the centre of the data."""
    problem = result.problem
    if at is not None:
        inputs, index = result.new_inputs(at)
        if len(index) != 1:
            raise CodaError(f"`at` takes one row, but has {len(index):,}.")
        return problem.design.matrix(inputs)[0]
    case = problem.x_means.copy()
    for name, composition in result.sample.compositions.items():
        logs = case[problem.columns_of(name)]
        if size := problem.design.factor(Size, name):
            total = case[problem.design.places[size]]
            logs = problem.totals[name].matched(logs[None], composition.parts, total)[0]
        _set_log_parts(result, case, name, logs)
    return case


def predictor_shares(result: CompositionsRegression, case: Floats, name: str) -> Floats:
    return shares_of(case[result.problem.columns_of(name)])


def changed_case(
    result: CompositionsRegression, case: Floats, changes: Mapping[str, Any]
) -> Floats:
    """The case with some parts' shares and some covariates' values set."""
    compositions, covariates = result.sample.compositions, result.sample.covariates
    known = [part for each in compositions.values() for part in each.parts]
    known += result.spec.covariates
    for name in changes.keys() - set(known):
        raise CodaError(
            f"'{name}' is not a part of any predictor, nor a covariate.{did_you_mean(name, known)}"
        )
    moved = case.copy()
    for name, composition in compositions.items():
        if wanted := {part: changes[part] for part in composition.parts if part in changes}:
            shares = _with_shares(predictor_shares(result, case, name), composition.parts, wanted)
            _set_log_parts(result, moved, name, _as_large(result, case, name, np.log(shares)))
    for covariate in covariates:
        if covariate.name in changes:
            columns = _coded(covariate, changes[covariate.name])
            moved[result.problem.columns_of(covariate.name)] = columns
    return moved


def what_if(
    result: CompositionsRegression, changes: Mapping[str, Any], at: Any = None
) -> pd.DataFrame:
    """The response's shares `before` and `after` the changes."""
    if not hasattr(changes, "keys"):
        raise CodaError("what_if takes a dict of predictors' parts or covariates, and new values.")
    before = starting_case(result, at)
    cases = np.array([before, changed_case(result, before, dict(changes))])
    return result.as_shares(cases @ result.solution.coefficients, pd.Index(["before", "after"]))


def elasticities(result: CompositionsRegression, at: Any = None) -> pd.DataFrame:
    """d ln(response share) / d ln(predictor share or numeric covariate), in one case."""
    problem, case = result.problem, starting_case(result, at)
    names, moves = [], [np.empty((0, len(case)))]
    for name, composition in result.sample.compositions.items():
        names += [(name, part) for part in composition.parts]
        moves.append(_moves_of_shares(result, case, name))
    for name in (each.name for each in result.sample.covariates if each.levels is None):
        names.append((name, name))
        moves.append(np.diag(case)[problem.columns_of(name)])
    slopes = np.vstack(moves) @ result.to_clr
    expected = problem.shares_at(case @ result.solution.coefficients)
    index = pd.MultiIndex.from_tuples(names, names=["predictor", "part"])
    return pd.DataFrame(slopes - (slopes @ expected)[:, None], index, list(result.spec.response))


def has_elasticities(result: CompositionsRegression) -> bool:
    """A category has none, since it cannot grow by 1%."""
    numbers = (each.levels is None for each in result.sample.covariates)
    return bool(result.spec.predictors) or any(numbers)


def _moves_of_shares(result: CompositionsRegression, case: Floats, name: str) -> Floats:
    """Parts × columns: how the case moves with the log of each share of one predictor.

    Its other shares shrink in proportion, so its ratio to each rises by 1 / (1 − share).
    """
    columns, shares = result.problem.columns_of(name), predictor_shares(result, case, name)
    moves = np.zeros((len(shares), len(case)))
    moves[:, columns] = np.eye(len(shares))
    for covariate in result.sample.covariates:
        if covariate.formula and covariate.computed_from == name:
            up, down = (
                covariate.formula(_as_large(result, case, name, case[columns] + steps))
                for steps in (_STEP * np.eye(len(shares)), -_STEP * np.eye(len(shares)))
            )
            moves[:, result.problem.columns_of(covariate.name).start] = (up - down) / (2 * _STEP)
    return moves / (1 - shares[:, None])


def _as_large(result: CompositionsRegression, case: Floats, name: str, logs: Floats) -> Floats:
    """Log parts with these ratios, and the case's total; or its sum, if the model has no total."""
    parts, total = result.spec.predictors[name], result.totals[name]
    total = Total.of("sum", parts) if total.kind == "none" else total
    now = total.values(case[None, result.problem.columns_of(name)], parts)
    return total.matched(np.atleast_2d(logs), parts, now).reshape(logs.shape)


def _set_log_parts(result: CompositionsRegression, case: Floats, name: str, logs: Floats) -> None:
    """A covariate that was computed from the parts changes with them."""
    case[result.problem.columns_of(name)] = logs
    for covariate in result.sample.covariates:
        if covariate.formula and covariate.computed_from == name:
            case[result.problem.columns_of(covariate.name)] = covariate.formula(logs[None])


def _with_shares(shares: Floats, parts: tuple[str, ...], wanted: Mapping[str, Any]) -> Floats:
    """Some shares set, and the others scaled to make room."""
    chosen = np.array([part in wanted for part in parts])
    values = pd.to_numeric(pd.Series(wanted), errors="coerce").to_numpy(float)
    room = 1 - values.sum()
    if not ((values > 0).all() and (abs(room) < 1e-6 if chosen.all() else room > 0)):
        raise CodaError(
            f"The shares given for {listing(list(wanted))} must be fractions above 0 that leave "
            "some for the other parts, or else add up to 1."
        )
    new = shares * room / (shares[~chosen].sum() or 1)
    new[chosen] = values
    return new


def _coded(covariate: Covariate, value: Any) -> Floats:
    columns = covariate.on(pd.DataFrame({covariate.name: [value]})).columns(slice(None))[0]
    if np.isnan(columns).any():
        raise CodaError(f"The covariate '{covariate.name}' needs a value, but was given {value!r}.")
    return columns
