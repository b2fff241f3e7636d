"""What a fit says about parts rather than balances: none of it depends on a partition."""

import numpy as np

from ...arrays import Floats
from ...geometry.simplex import shares_of
from ...text import number
from .design import Side
from .solution import Solution


def shares(solution: Solution, columns: Floats) -> Floats:
    """The response's shares, from values of its columns."""
    return shares_of(columns[..., solution.shares] @ solution.response.basis.T)


def amounts(side: Side, logs: Floats, totals: Floats) -> Floats:
    """The amounts that have the ratios of exp(logs), and these values of the side's total."""
    per_log = 1 if side.total.kind == "sum" else len(side.total.parts) ** 0.5
    shortfall = (totals - side.total.values(logs, side.parts)) / per_log
    return np.exp(logs + shortfall[:, None])


def clr_slopes(solution: Solution) -> dict[str, Floats]:
    """For each predictor, its parts × the response's: the slopes between centred log-ratios."""
    design, to_clr = solution.design, solution.response.basis.T
    return {
        e.source: design.predictors[e.source].basis
        @ solution.slopes[e.columns, solution.shares]
        @ to_clr
        for e in design.effects
        if e.kind == "shares"
    }


def predictor_shares(solution: Solution, x: Floats) -> dict[str, Floats]:
    """Each predictor's shares in one row of the design."""
    design = solution.design
    return {
        e.source: shares_of(design.predictors[e.source].basis @ x[e.columns])
        for e in design.effects
        if e.kind == "shares"
    }


def elasticities(solution: Solution, x: Floats) -> Floats:
    """d ln(response share) / d ln(predictor share) in one row of the design.

    The predictor's other shares shrink in proportion, so its ratio to each rises by 1 / (1 − u).
    """
    expected = shares(solution, solution.intercept + x @ solution.slopes)
    given = predictor_shares(solution, x)
    blocks = [
        (slopes - (slopes @ expected)[:, None]) / (1 - given[name][:, None])
        for name, slopes in clr_slopes(solution).items()
    ]
    return np.vstack([np.empty((0, len(expected))), *blocks])


def reading(name: str, beta: float, parts: tuple[str, ...], response: tuple[str, ...]) -> str:
    """A scalar coefficient as a relative elasticity."""
    direction = "higher" if beta >= 0 else "lower"
    return (
        f"Where a ratio of two parts of {name} is 1% higher, such as {parts[0]} / {parts[1]}, the "
        f"matching ratio of the response, {response[0]} / {response[1]}, is about "
        f"{number(abs(beta), 2)}% {direction}"
    )
