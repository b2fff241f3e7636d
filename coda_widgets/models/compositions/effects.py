"""What a fit says about parts rather than balances: none of it depends on a partition."""

from collections.abc import Mapping

import numpy as np

from ...arrays import Floats
from ...errors import CodaError
from ...geometry.simplex import shares_of
from ...text import did_you_mean, listing, number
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


def with_shares(solution: Solution, x: Floats, wanted: Mapping[str, float]) -> Floats:
    """One row of the design, with some parts' shares set and the others scaled to make room."""
    sides = solution.design.predictors
    known = [part for side in sides.values() for part in side.parts]
    for part in wanted.keys() - set(known):
        raise CodaError(f"'{part}' is not a part of any predictor.{did_you_mean(part, known)}")
    moved, current = x.copy(), predictor_shares(solution, x)
    for effect in (e for e in solution.design.effects if e.kind == "shares"):
        side = sides[effect.source]
        chosen = np.array([part in wanted for part in side.parts])
        values = np.array([wanted[part] for part in side.parts if part in wanted], dtype=float)
        room = 1 - values.sum()
        if not ((values > 0).all() and (abs(room) < 1e-6 if chosen.all() else room > 0)):
            raise CodaError(
                f"The shares given for {listing([p for p in side.parts if p in wanted])} must be "
                "fractions above 0 that leave some for the other parts, or else add up to 1."
            )
        new = current[effect.source]
        new[~chosen] *= room / (new[~chosen].sum() or 1)
        new[chosen] = values
        moved[effect.columns] = np.log(new) @ side.basis
    return moved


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
