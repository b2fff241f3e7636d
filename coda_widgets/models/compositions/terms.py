"""A fit's coefficients, read through the partitions that the user chose."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...arrays import Floats
from ...geometry.sbp import SBP
from ...inference import Reference
from ...inference.methods import wald
from .design import Side
from .matrix import MatrixSolution


@dataclass(frozen=True)
class Term:
    """A row or a column of the coefficient matrix. `key` links it to a builder's balance."""

    name: str
    label: str
    key: str
    source: str = ""


@dataclass(frozen=True, eq=False)
class Grid:
    """The matrix model's coefficients: each of `numbers` is terms × responses."""

    terms: list[Term]
    responses: list[Term]
    numbers: dict[str, Floats]

    def _names(self) -> tuple[pd.Index, pd.Index]:
        terms, responses = ([term.name for term in axis] for axis in (self.terms, self.responses))
        return pd.Index(terms, name="term"), pd.Index(responses, name="response")

    def estimates(self) -> pd.DataFrame:
        """Terms × responses."""
        return pd.DataFrame(self.numbers["estimate"], *self._names(), copy=True)

    def table(self) -> pd.DataFrame:
        """A row for each cell, one response after another."""
        labels = {
            "response_label": [each.label for each in self.responses for _ in self.terms],
            "label": [term.label for term in self.terms] * len(self.responses),
        }
        numbers = {name: cells.T.ravel() for name, cells in self.numbers.items()}
        del numbers["p_robust_scheffe"]
        return pd.DataFrame(labels | numbers, pd.MultiIndex.from_product(self._names()[::-1]))


def matrix_grid(
    solution: MatrixSolution, sbp: SBP, sbps: Mapping[str, SBP], confidence: float
) -> Grid:
    """The intercept and every slope, between the balances of these partitions."""
    design, response = solution.design, solution.response
    terms = [Term("intercept", "intercept", "intercept")]
    for name, side in design.predictors.items():
        terms += _terms(side, sbps[name], name)
    for covariate in design.covariates:
        for name, label in zip(covariate.terms, covariate.labels, strict=True):
            name += " (column)" * any(name == term.name for term in terms)
            terms.append(Term(name, label, name))

    rotate_y = np.eye(len(solution.y_means))
    rotate_y[solution.shares, solution.shares] = _rotation(response, sbp)
    values = np.vstack([solution.intercept, solution.slopes]) @ rotate_y.T
    roots = np.vstack([solution.x_means @ solution.x_root, solution.x_root])
    # Blocks of rows that a change of partition mixes, and so that a user can search.
    blocks = [(slice(1), False)]
    for effect in design.effects:
        rows = slice(effect.columns.start + 1, effect.columns.stop + 1)
        blocks.append((rows, effect.kind == "shares"))
        if effect.kind == "shares":
            rotation = _rotation(design.predictors[effect.source], sbps[effect.source])
            values[rows], roots[rows] = rotation @ values[rows], rotation @ roots[rows]

    spreads = np.einsum("ij,ij->i", roots, roots)
    spreads[0] += 1 / design.rows
    noise = np.square(solution.error_factor @ rotate_y.T).sum(axis=0) / solution.df_resid
    errors = np.sqrt(np.outer(spreads, noise))
    directions = np.column_stack([np.eye(len(roots), 1) * design.rows**-0.5, roots])
    directions[0, 1:] *= -1
    robust_errors, df = solution.noise.errors(directions, rotate_y)
    with np.errstate(divide="ignore", invalid="ignore"):
        statistic, robust = values / errors, values / robust_errors
    ordinary = wald(values, errors, solution.reference, confidence, 0)
    numbers = {"estimate": values, "std_error": errors, "statistic": statistic}
    numbers |= dict(zip(("p_value", "ci_low", "ci_high"), ordinary, strict=True))
    searched = ("p_scheffe", "scheffe_low", "scheffe_high", "p_robust_scheffe")
    numbers |= {name: np.full(values.shape, np.nan) for name in searched}
    numbers["p_robust"] = Reference(df).p_value(robust)
    for rows, mixed in blocks[1:]:
        for columns in (solution.shares, slice(len(sbp.ids), None)):
            if (statistic := numbers["statistic"][rows, columns]).size:
                q, p = statistic.shape
                cells = rows, columns
                numbers["p_scheffe"][cells], t = solution.searched(
                    statistic, q if mixed else 1, p, confidence
                )
                numbers["p_robust_scheffe"][cells] = Reference(df[rows]).joint_p_value(
                    robust[cells] ** 2, (q if mixed else 1) * p
                )
                numbers["scheffe_low"][cells] = values[cells] - t * errors[cells]
                numbers["scheffe_high"][cells] = values[cells] + t * errors[cells]
    return Grid(terms, _terms(response, sbp, ""), numbers)


def _rotation(side: Side, sbp: SBP) -> Floats:
    """From the fit's own coordinates to the balances."""
    return sbp.contrasts(side.parts).T @ side.basis


def _terms(side: Side, sbp: SBP, source: str) -> list[Term]:
    prefix = f"{source}:" if source else ""
    terms = [
        Term(prefix + name, balance.label, balance.key, source)
        for name, balance in zip(sbp.ids, sbp.balances, strict=True)
    ]
    if side.has_total:
        terms.append(
            Term(f"{prefix}t", f"{source} {side.total.label}".strip(), f"{prefix}t", source)
        )
    return terms
