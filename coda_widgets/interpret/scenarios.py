"""What if: amounts changed from a start, and the response that the model expects there."""

import math
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..design.inputs import Inputs
from ..errors import CodaError
from ..models.regression import Regression
from ..standard import column_names
from ..text import did_you_mean, listing, number, of_composition
from .outcome import Outcome, from_first
from .prediction import level_probabilities, probability_intervals
from .start import Start

COLUMNS = ["estimate", "ci_low", "ci_high"]
Fitted = TypeVar("Fitted", bound=Regression)


class Change(NamedTuple):
    """A scenario: see `Result.what_if`."""

    amounts: Mapping[Any, Any] | None = None
    move: Any = None
    source: Any = None
    target: Any = None
    scale: Any = 1.0

    @classmethod
    def of(cls, arguments: Mapping[str, Any]) -> "Change":
        for name in arguments.keys() - set(cls._fields):
            raise CodaError(f"A scenario has no {name}=. Use {listing(cls._fields, last='or')}.")
        return cls(**arguments)


def owner_of(result: Fitted, parts: Iterable[Any]) -> Fitted:
    """The result, speaking of the composition to which these parts, or lists of them, belong."""
    named = [part for each in parts for part in column_names(each)]
    for part in named:
        part_position(result, part)
    owners = [each for each in result.each_composition() if set(named) & set(each.parts)]
    if len(owners) > 1:
        raise CodaError(
            f"{listing(named)} belong to different compositions, and an amount moves only within "
            "one. To change several, set their amounts=."
        )
    return owners[0] if owners else result.of(result.focus)


def part_position(result: Regression, part: Any) -> int:
    """Where a part stands among the result's."""
    if str(part) not in result.parts:
        advice = did_you_mean(part, result.parts) or f" Use {listing(result.parts, last='or')}."
        raise CodaError(f"There is no part '{part}' in the model.{advice}")
    return result.parts.index(str(part))


def transfer(result: Regression, amounts: Floats, source: Any, target: Any) -> Floats:
    """How each part changes per unit moved. None stands for all other parts, in proportion."""
    if (source is None and target is None) or str(source) == str(target):
        raise CodaError("Name the source= of the move, its target=, or two different parts.")
    ends = [None if part is None else part_position(result, part) for part in (source, target)]
    shares = np.zeros((2, len(amounts)))
    for share, end, other in zip(shares, ends, ends[::-1], strict=True):
        if end is None:
            share[:] = amounts
            share[other] = 0
        else:
            share[end] = 1
    shares /= shares.sum(axis=1, keepdims=True)
    return shares[1] - shares[0]


def movable(amounts: Floats, change: Floats) -> tuple[float, float]:
    """The amounts moved, backwards and forwards, at which a part would reach zero."""
    rising, falling = change > 0, change < 0
    return -(amounts[rising] / change[rising]).min(), (amounts[falling] / -change[falling]).min()


def require_movable(amounts: Floats, change: Floats, moved: Any) -> None:
    """Refuse a move that would empty a part."""
    least, most = movable(amounts, change)
    if not np.all((moved > least) & (moved < most)):
        raise CodaError(
            "That move would take a part to zero or below, where log-ratios do not exist. Move "
            f"more than {number(least, 4)} and less than {number(most, 4)}."
        )


def with_amounts(result: Regression, amounts: Floats, new: Mapping[Any, Any]) -> Floats:
    """Some parts set to new amounts. In closed data the others make room, in proportion."""
    changed, free = amounts.copy(), np.ones(len(amounts), dtype=bool)
    for part, amount in new.items():
        position = part_position(result, part)
        changed[position], free[position] = _positive(amount, f"The amount of '{part}'"), False
    if result.composition.closed and free.any():
        room = amounts.sum() - changed[~free].sum()
        if room <= 0:
            raise CodaError(
                f"The parts add up to {number(amounts.sum(), 4)}, so these amounts would leave "
                "nothing for the others. Give smaller ones."
            )
        changed[free] *= room / changed[free].sum()
    return changed


def scenario(
    result: Regression,
    start: Start,
    amounts: Mapping[Any, Any] | None = None,
    move: Any = None,
    source: Any = None,
    target: Any = None,
    scale: Any = 1.0,
) -> Floats:
    """The amounts after setting some, then moving some, then scaling all."""
    changed = with_amounts(result, start.amounts, {} if amounts is None else amounts)
    if move is not None or source is not None or target is not None:
        if not isinstance(move, Real):
            raise CodaError("Give the amount to move as a number: move=10, source=…, target=….")
        change = transfer(result, changed, source, target)
        require_movable(changed, change, move)
        changed += float(move) * change
    if _positive(scale, "The scale") != 1 and result.total.kind == "none":
        whose = of_composition(result.focus)
        raise CodaError(
            f"This model has no total{whose}, so it cannot say what scaling every part would do. "
            "Change the shares instead, or fit a total."
        )
    return changed * scale


def _positive(value: Any, subject: str) -> float:
    if not isinstance(value, Real) or not 0 < float(value) < math.inf:
        raise CodaError(f"{subject} must be a number above zero, not {value!r:.40}.")
    return float(value)


def both_rows(start: Start, changed: Inputs) -> Floats:
    """A covariate made from the parts is recomputed in both, so that its rounding cancels."""
    before = start.inputs
    for name, log_parts in start.inputs.log_parts.items():
        before = before.with_log_parts(name, log_parts)
    return np.vstack([start.result.design.matrix(each) for each in (before, changed)])


def contrast(outcome: Outcome, start: Start, changed: Inputs) -> dict[str, Floats]:
    """The outcome at the start and in the scenario, and how they differ, each with its interval."""
    link = outcome.link_of(both_rows(start, changed), start.offset)
    before, after = outcome.predicted(link)
    found = {"start": before, "scenario": after}
    found["difference"] = outcome.difference(outcome.mean(link))[0]
    change, model = from_first(link), outcome.result.main
    if outcome.ratio or not outcome.is_probability:
        # A change in the linear predictor gets the same interval as a coefficient.
        _, low, high = model.method.assess(change, model.confidence)
        row = np.concatenate([change.values, low, high])
        with np.errstate(over="ignore"):
            found[outcome.ratio or "difference"] = np.exp(row) if outcome.ratio else row
    return found


def level_contrast(outcome: Outcome, start: Start, changed: Inputs) -> dict[str, Floats]:
    """`contrast` for the probability of each level of an ordinal response: levels × 3."""
    model = outcome.result.main
    eta = model.estimates.combine(both_rows(start, changed))
    before, after = np.stack(probability_intervals(model, eta), axis=-1)
    differences = [outcome.difference(level)[0] for level in level_probabilities(model, eta)]
    return {"start": before, "scenario": after, "difference": np.array(differences)}


def _changed_amounts(result: Regression, start: Start, change: Change) -> dict[str, Floats]:
    """For each composition that is spoken of, its amounts in the scenario."""
    given = {} if change.amounts is None else change.amounts
    if not hasattr(given, "items"):
        raise CodaError("amounts= takes a dict of parts and their new amounts.")
    for part, _ in given.items():
        part_position(result, part)
    ends = [change.source, change.target]
    mover = owner_of(result, ends).focus if ends != [None, None] else None
    found = {}
    for each in result.each_composition():
        own = {part: amount for part, amount in given.items() if str(part) in each.parts}
        others = change if mover in (None, each.focus) else Change(scale=change.scale)
        found[each.focus] = scenario(each, Start.of(each, start), *others._replace(amounts=own))
    return found


def with_change(
    result: Regression, start: Start, change: Change
) -> tuple[dict[str, Floats], Inputs]:
    """The scenario's amounts by composition, and its row."""
    amounts, changed = _changed_amounts(result, start, change), start.inputs
    for name, own in amounts.items():
        changed = changed.with_log_parts(name, np.log(own)[None])
    return amounts, changed


def what_if(result: Regression, origin: Any, change: Change) -> pd.DataFrame:
    """See `Result.what_if`."""
    outcome, start = Outcome.of(result), Start.of(result, origin)
    amounts, changed = with_change(result, start, change)
    if outcome.level is None:
        found = contrast(outcome, start, changed)
        index = pd.Index(list(found), name="quantity")
    else:
        found = level_contrast(outcome, start, changed)
        levels = list(result.nested.response.levels or ())
        index = pd.MultiIndex.from_product([list(found), levels], names=["quantity", "level"])
    table = pd.DataFrame(np.vstack(list(found.values())), index, COLUMNS)
    return scenario_table(table, start, amounts, changed)


def scenario_table(
    table: pd.DataFrame, start: Start, amounts: Mapping[str, Floats], changed: Inputs
) -> pd.DataFrame:
    """A table by quantity, with the scenario's amounts and what lies outside the data."""
    result = start.result
    extents = {name: Start.of(result.of(name), start).extent for name in result.partitions}
    before, after = (
        any(extent.outside(row.log_parts[name])[0] for name, extent in extents.items())
        for row in (start.inputs, changed)
    )
    quantity = table.index.get_level_values("quantity")
    table["outside"] = (before & (quantity != "scenario")) | (after & (quantity != "start"))
    values = np.concatenate(list(amounts.values())).tolist()
    table.attrs["amounts"] = dict(zip(result.parts, values, strict=True))
    reasons = (
        extent.why_outside(changed.log_parts[name][0], result.names)
        for name, extent in extents.items()
    )
    table.attrs["outside"] = " ".join(filter(None, reasons))
    return table
