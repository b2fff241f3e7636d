"""What if: amounts changed from a start, and the response that the model expects there."""

import math
from collections.abc import Mapping
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ...arrays import Floats
from ...errors import CodaError
from ...text import did_you_mean, listing, number
from ..prediction import level_probabilities, probability_intervals
from .observed import observed
from .outcome import Outcome, from_first
from .start import Start

if TYPE_CHECKING:
    from ..result import Result

COLUMNS = ["estimate", "ci_low", "ci_high"]


def part_position(result: "Result", part: Any) -> int:
    """Where a part stands among the result's."""
    if str(part) not in result.parts:
        advice = did_you_mean(part, result.parts) or f" Use {listing(result.parts, last='or')}."
        raise CodaError(f"There is no part '{part}' in the model.{advice}")
    return result.parts.index(str(part))


def transfer(result: "Result", amounts: Floats, source: Any, target: Any) -> Floats:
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


def with_amounts(result: "Result", amounts: Floats, new: Mapping[Any, Any]) -> Floats:
    """Some parts set to new amounts. In closed data the others make room, in proportion."""
    changed, free = amounts.copy(), np.ones(len(amounts), dtype=bool)
    for part, amount in new.items():
        position = part_position(result, part)
        changed[position], free[position] = _positive(amount, f"The amount of '{part}'"), False
    if result.sample.composition.closed and free.any():
        room = amounts.sum() - changed[~free].sum()
        if room <= 0:
            raise CodaError(
                f"The parts add up to {number(amounts.sum(), 4)}, so these amounts would leave "
                "nothing for the others. Give smaller ones."
            )
        changed[free] *= room / changed[free].sum()
    return changed


def scenario(
    result: "Result",
    start: Start,
    amounts: Mapping[Any, Any] | None = None,
    move: Any = None,
    source: Any = None,
    target: Any = None,
    scale: Any = 1.0,
) -> Floats:
    """The amounts after setting some, then moving some, then scaling all."""
    if amounts is not None and not hasattr(amounts, "items"):
        raise CodaError("amounts= takes a dict of parts and their new amounts.")
    changed = with_amounts(result, start.amounts, {} if amounts is None else amounts)
    if move is not None or source is not None or target is not None:
        if not isinstance(move, Real):
            raise CodaError("Give the amount to move as a number: move=10, source=…, target=….")
        change = transfer(result, changed, source, target)
        require_movable(changed, change, move)
        changed += float(move) * change
    if _positive(scale, "The scale") != 1 and result.total.kind == "none":
        raise CodaError(
            "This model has no total, so it cannot say what scaling every part would do. Change "
            "the shares instead, or fit a total."
        )
    return changed * scale


def _positive(value: Any, subject: str) -> float:
    if not isinstance(value, Real) or not 0 < float(value) < math.inf:
        raise CodaError(f"{subject} must be a number above zero, not {value!r:.40}.")
    return float(value)


def contrast(outcome: Outcome, start: Start, amounts: Floats) -> dict[str, Floats]:
    """The outcome at the start and in the scenario, and how they differ, each with its interval."""
    link = outcome.link(start, np.log(amounts)[None])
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


def level_contrast(outcome: Outcome, start: Start, amounts: Floats) -> dict[str, Floats]:
    """`contrast` for the probability of each level of an ordinal response: levels × 3."""
    model = outcome.result.main
    eta = model.estimates.combine(start.matrix(np.log(amounts)[None]))
    before, after = np.stack(probability_intervals(model, eta), axis=-1)
    differences = [outcome.difference(level)[0] for level in level_probabilities(model, eta)]
    return {"start": before, "scenario": after, "difference": np.array(differences)}


def what_if(result: "Result", start: Start, amounts: Floats) -> pd.DataFrame:
    """See `Result.what_if`."""
    outcome, data = Outcome.of(result), observed(result)
    if outcome.level is None:
        found = contrast(outcome, start, amounts)
        index = pd.Index(list(found), name="quantity")
    else:
        found = level_contrast(outcome, start, amounts)
        levels = list(result.nested.response.levels or ())
        index = pd.MultiIndex.from_product([list(found), levels], names=["quantity", "level"])
    table = pd.DataFrame(np.vstack(list(found.values())), index, COLUMNS)
    before, after = data.outside(np.vstack([start.log_parts, np.log(amounts)]))
    quantity = index.get_level_values("quantity")
    table["outside"] = (before & (quantity != "scenario")) | (after & (quantity != "start"))
    table.attrs["amounts"] = dict(zip(result.parts, amounts.tolist(), strict=True))
    table.attrs["outside"] = data.why_outside(np.log(amounts))
    return table
