"""The outcome along a path of scenarios: an amount moved, a ratio changed, or all parts scaled."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Floats, numbers_in
from ..errors import CodaError
from ..models.regression import Regression
from ..standard import column_names
from ..text import did_you_mean
from .moves import directions, moved
from .observed import observed
from .outcome import Outcome
from .scenarios import COLUMNS, movable, owner_of, require_movable, transfer
from .start import Start

ALL_OTHERS = "all other parts"
DIFFERENCES = ["difference", "difference_low", "difference_high"]
_SIDE = 30  # points on either side of the start
_DEVIATIONS = 3.0
_LEAST_LEFT = 0.05  # of a part that a move draws on


def along(outcome: Outcome, start: Start, log_parts: Floats) -> dict[str, Any]:
    """For each row of log parts: the outcome, its difference from the start, and `outside`."""
    link = outcome.link(start, log_parts)
    values = np.hstack([outcome.predicted(link[1:]), outcome.difference(outcome.mean(link))])
    columns = dict(zip(COLUMNS + DIFFERENCES, values.T, strict=True))
    return columns | {"outside": start.extent.outside(log_parts)}


def two_sided(low: float, high: float) -> Floats:
    """A grid from `low` through zero to `high`."""
    return np.append(np.linspace(low, 0, _SIDE + 1), np.linspace(0, high, _SIDE + 1)[1:])


def move_range(result: Regression, amounts: Floats, change: Floats) -> tuple[float, float]:
    """How far to follow a move either way: as far as the parts vary, and never to zero."""
    least, most = movable(amounts, change)
    rates = change / amounts
    # One unit moved is this many standard deviations of the log-ratio that it changes.
    speed = float(rates @ rates) / max(observed(result).spread(rates), 1e-300)
    usual = _DEVIATIONS / speed
    return max(least * (1 - _LEAST_LEFT), -usual), min(most * (1 - _LEAST_LEFT), usual)


def reallocation(
    outcome: Outcome, start: Start, parts: Any, source: Any, moves: Sequence[float] | None
) -> pd.DataFrame:
    """For parts of the composition in focus."""
    result, amounts, curves = outcome.result, start.amounts, []
    for part in column_names(parts) or [each for each in result.parts if each != str(source)]:
        change = transfer(result, amounts, source, part)
        grid = two_sided(*move_range(result, amounts, change)) if moves is None else _moves(moves)
        require_movable(amounts, change, grid)
        log_parts = np.log(amounts + np.outer(grid, change))
        names = {"part": part, "source": ALL_OTHERS if source is None else str(source)}
        curves.append(pd.DataFrame(names | {"moved": grid} | along(outcome, start, log_parts)))
    return _joined(curves, outcome)


def _moves(moves: Any) -> Floats:
    grid = numbers_in(moves)
    if not len(grid):
        raise CodaError("moves= takes the amounts to move, as numbers: [-10, 10, 20].")
    return grid


def term_range(start: Start, direction: Floats) -> tuple[float, float]:
    """The logs of the least and greatest factor by which to follow a term from the start."""
    data, reading = start.extent, direction / (direction @ direction)
    middle, spread = float(reading @ (data.centre - start.log_parts)), data.spread(reading)
    return min(middle - _DEVIATIONS * spread, -spread), max(middle + _DEVIATIONS * spread, spread)


def term_path(result: Regression, start: Start, direction: Floats, log_factors: Floats) -> Floats:
    """The log parts as one term changes, with the other balances and the total held fixed."""
    steps = np.outer(log_factors, direction)
    return start.log_parts + steps if direction.min() > 0 else moved(result, start, steps)


def _labels(result: Regression) -> dict[str, str]:
    """Of the balances and totals that are spoken of, by term."""
    factors = (factor for each in result.each_reading() for factor in each.factors)
    return {
        row.term: row.label for x in factors for row in x.read(result.partitions, result.names)[0]
    }


def _wanted_terms(result: Regression, terms: Any) -> list[tuple[Regression, list[str]]]:
    """Each composition with those of `terms` that it has; by default with all its own."""
    labels = _labels(result)
    for term in column_names(terms):
        if term not in labels:
            raise CodaError(
                f"There is no balance or total '{term}'.{did_you_mean(term, labels)} Use the "
                f"names in the index of the coefficients, such as '{next(iter(labels))}'."
            )
    wanted = column_names(terms) or labels
    found = [(x, [term for term in wanted if term in _labels(x)]) for x in result.each_reading()]
    return [(each, own) for each, own in found if own]


def owner_of_terms(result: Regression, terms: Any) -> Regression:
    """The result, speaking of the one composition that has these terms."""
    (first, _), *others = _wanted_terms(result, terms)
    if others and terms is not None and result.spec.within and len(result.each_composition()) == 1:
        raise CodaError("Give terms that are all between groups, or all within them.")
    own = result.of(result.focus) if others else first
    return own.of(own.scope) if own.scope else own


def all_effect_curves(result: Regression, terms: Any, start: Any, level: Any) -> pd.DataFrame:
    """See `Result.effect_curves`."""
    curves = [
        effect_curves(Outcome.of(each, level), Start.of(each, start), own)
        for each, own in _wanted_terms(result, terms)
    ]
    return _joined(curves, Outcome.of(result, level))


def all_reallocations(
    result: Regression, parts: Any, source: Any, moves: Any, start: Any, level: Any
) -> pd.DataFrame:
    """See `Result.reallocation`."""
    curves = []
    for each in (
        result.each_composition() if source is None else [owner_of(result, [parts, source])]
    ):
        wanted = [
            part for part in column_names(parts) if owner_of(result, [part]).focus == each.focus
        ]
        if wanted or not column_names(parts):
            outcome, origin = Outcome.of(each, level), Start.of(each, start)
            curves.append(reallocation(outcome, origin, wanted, source, moves))
    return _joined(curves, Outcome.of(result, level))


def effect_curves(outcome: Outcome, start: Start, terms: Any) -> pd.DataFrame:
    """For terms of the composition in focus."""
    result, curves = outcome.result, []
    labels = _labels(result.of(result.scope) if result.scope else result)
    by_term = dict(zip(labels, directions(result), strict=True))
    for term in column_names(terms) or labels:
        grid = two_sided(*term_range(start, by_term[term]))
        path = term_path(result, start, by_term[term], grid)
        names = {"term": term, "label": labels[term], "factor": np.exp(grid)}
        curves.append(pd.DataFrame(names | along(outcome, start, path)))
    return _joined(curves, outcome)


def _joined(curves: list[pd.DataFrame], outcome: Outcome) -> pd.DataFrame:
    table = pd.concat(curves, ignore_index=True)
    table.attrs["outcome"] = outcome.effect_title if outcome.is_relative else outcome.name
    return table
