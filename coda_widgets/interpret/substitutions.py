"""Substitutions: an amount moved from one part to another, for every two parts."""

import math
from collections.abc import Sequence
from itertools import permutations
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints, numbers_in, row_blocks
from ..errors import CodaError
from ..models.regression import Regression
from ..standard import column_names
from .moves import effects_of_moves
from .observed import observed
from .outcome import Outcome
from .parts import log_contrast
from .scenarios import COLUMNS, part_position
from .start import Start

MOST_MOVES = 200_000
INDEX = ["source", "target", "amount"]
_NUMBERS = [*COLUMNS, "p_value", "p_robust"]
_LEAST_LEFT = 1e-9  # of the source: what remains below this is rounding


def usual_amount(result: Regression) -> float:
    """A round amount that every part can spare at the centre, and by which it commonly varies."""
    data = observed(result)
    shares = np.minimum(np.sqrt(np.diag(data.covariance)), 0.5)
    room = float((np.exp(data.centre) * shares)[shares > _LEAST_LEFT].min())
    exponent = math.floor(math.log10(room))
    steps = (float(f"{step}e{exponent}") for step in (5, 2))
    return next((step for step in steps if step <= room), float(f"1e{exponent}"))


def amounts_or_usual(result: Regression, amounts: Any) -> list[float]:
    """One number or several, each once, from the least."""
    if amounts is None:
        return [usual_amount(result)]
    values = numbers_in(amounts)
    if not len(values) or not np.isfinite(values).all() or not values.all():
        raise CodaError(
            f"amounts={amounts!r:.60} is not valid. Give the amounts to move, in the parts' own "
            "unit, as numbers other than zero: [10, 30]."
        )
    return np.unique(values).tolist()


def strongest_parts(result: Regression, most: int) -> list[str]:
    """Those that weigh most in the log-contrast, in the order of the parts."""
    order = np.argsort(-np.abs(log_contrast(result).values), kind="stable")
    return [result.parts[position] for position in np.sort(order[:most])]


def chosen_parts(result: Regression, parts: Any) -> list[tuple[Regression, list[str]]]:
    """Each composition with those of `parts` that it has, if two or more; by default all."""
    wanted = list(dict.fromkeys(column_names(parts)))
    for part in wanted:
        part_position(result, part)
    found = [
        (each, [part for part in wanted or each.parts if part in each.parts])
        for each in result.each_composition()
    ]
    if not (found := [(each, own) for each, own in found if len(own) > 1]):
        raise CodaError("A substitution needs two parts of one composition. Give more in parts=.")
    return found


def substitutions(
    result: Regression, amounts: Any, parts: Any, start: Any, level: Any
) -> pd.DataFrame:
    """See `Result.substitutions`."""
    tables = []
    for each, own in chosen_parts(result, parts):
        moved = amounts_or_usual(each, amounts)
        tables.append(every_move(Outcome.of(each, level), Start.of(each, start), own, moved))
    table = pd.concat(tables, ignore_index=True)
    # Levels in the order of the rows keep a look-up by source alone quick and free of warnings.
    order = table["source"].unique()
    table = table.astype(dict.fromkeys(INDEX[:2], pd.CategoricalDtype(order))).set_index(INDEX)
    if result.scope:
        table["scope"] = result.scope
    table.attrs["measure"] = Outcome.of(result, level).measure
    return table


def every_move(
    outcome: Outcome,
    start: Start,
    parts: Sequence[str],
    amounts: Sequence[float],
    judge: bool = True,
) -> pd.DataFrame:
    """A row for each source, target and amount. A move that would empty a part has no numbers."""
    if (count := len(parts) * (len(parts) - 1) * len(amounts)) > MOST_MOVES:
        raise CodaError(
            f"That would be {count:,} substitutions, and the limit is {MOST_MOVES:,}. Choose fewer "
            "parts or amounts."
        )
    result = outcome.result
    pairs = np.array(list(permutations(map(result.parts.index, parts), 2)))
    sources, targets = np.repeat(pairs, len(amounts), axis=0).T
    moved = np.tile(np.asarray(amounts, dtype=float), len(pairs))
    givers = np.where(moved > 0, sources, targets)
    possible = np.flatnonzero(np.abs(moved) < start.amounts[givers] * (1 - _LEAST_LEFT))
    columns: dict[str, Any] = {name: np.full(count, np.nan) for name in _NUMBERS}
    columns |= {"verdict": np.full(count, "", dtype=object), "outside": np.ones(count, bool)}
    for block in row_blocks(len(possible), result.design.width):
        rows = possible[block]
        log_parts = _after(start, sources[rows], targets[rows], moved[rows])
        searched, kinds = [_searched(result)] * len(rows), ["contrast"] * len(rows)
        effects = effects_of_moves(outcome, start, log_parts, searched, kinds, judge)
        for name in columns.keys() & effects.keys():
            columns[name][rows] = effects[name]
    names = np.array(result.parts, dtype=object)
    index = {"source": names[sources], "target": names[targets], "amount": moved}
    return pd.DataFrame(index | columns)


def _after(start: Start, sources: Ints, targets: Ints, moved: Floats) -> Floats:
    amounts, rows = np.tile(start.amounts, (len(moved), 1)), np.arange(len(moved))
    amounts[rows, sources] -= moved
    amounts[rows, targets] += moved
    return np.log(amounts)


def _searched(result: Regression) -> int:
    """No partition changes a substitution, so only a search among parts counts."""
    return searched_moves(result) if result.nested.has_dropped_parts else 0


def searched_moves(result: Regression) -> int:
    """The dimension of the space of all changes of the parts, with any that were dropped."""
    dimensions = result.nested.searched("move", result.focus)
    if result.total.kind == "none":
        return dimensions
    tried = len(result.parts) + result.nested.dropped_parts
    return dimensions + 1 + (tried if result.spec.curved else 0)
