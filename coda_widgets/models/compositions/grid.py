"""The matrix model's coefficients, read through the partitions that the user chose."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...arrays import Floats
from ...design.terms import Coefficient, Partitions
from ...inference import Reference
from ...names import Names
from .block import Cells
from .matrix import MatrixSolution

_SEARCHED = ("p_scheffe", "scheffe_low", "scheffe_high")


@dataclass(frozen=True, eq=False)
class Grid:
    """Each of `numbers` is terms × responses, and so are the partial `correlations`."""

    terms: list[Coefficient]
    responses: list[Coefficient]
    numbers: dict[str, Floats]
    correlations: Floats
    cells: Cells

    def _names(self) -> tuple[pd.Index, pd.Index]:
        terms, responses = ([each.term for each in axis] for axis in (self.terms, self.responses))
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
    solution: MatrixSolution,
    partitions: Partitions,
    confidence: float,
    calibrated: bool,
    names: Names,
) -> Grid:
    """The intercept and every slope, between the balances of these partitions."""
    problem = solution.problem
    terms, weights = problem.design.read(partitions, names)
    responses, rotation = problem.response.read(partitions, names)
    rotation = rotation @ problem.basis
    values, directions = weights @ solution.coefficients @ rotation.T, weights @ solution.root
    cells = Cells(values, directions, rotation)
    errors, ordinary, robust_errors, df = solution.errors.cells(cells, confidence, calibrated)
    with np.errstate(divide="ignore", invalid="ignore"):
        statistic, robust = values / errors, values / robust_errors
        correlations = np.nan_to_num(values / np.hypot(values, cells.scales(solution.error_factor)))
    numbers = {"estimate": values, "std_error": errors, "statistic": statistic}
    numbers |= dict(zip(("p_value", "ci_low", "ci_high"), ordinary, strict=True))
    numbers |= {name: np.full(values.shape, np.nan) for name in (*_SEARCHED, "p_robust_scheffe")}
    numbers["p_robust"] = Reference(df).p_value(robust)

    # A change of partition mixes a block of cells, which a user can therefore search.
    sides = [problem.shares, slice(-1, None)] if problem.has_total else [slice(None)]
    for name, rows in problem.places.items():
        is_mixed = terms[rows.start].kind == "balance"
        singly = [slice(row, row + 1) for row in range(rows.start, rows.stop)]
        groups = [rows] if is_mixed else singly
        for columns in sides:
            for place, group in enumerate(groups):
                block = solution.block(name, columns, None if len(groups) == 1 else place)
                some = Cells(values[group, columns], directions[group], rotation[columns])
                searched = solution.errors.searched(some, block, confidence, calibrated)
                for key, found in zip(_SEARCHED, searched, strict=True):
                    numbers[key][group, columns] = found
                numbers["p_robust_scheffe"][group, columns] = Reference(df[group]).joint_p_value(
                    robust[group, columns] ** 2, block.dimensions
                )
    return Grid(terms, responses, numbers, correlations, cells)
