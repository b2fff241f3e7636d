"""The ways to build a scenario with sliders. Each gives its controls, and the curve it moves on."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import special

from ...arrays import Floats
from ...charts.names import abbreviated
from ...errors import CodaError
from ...interpret.moves import directions
from ...interpret.paths import ALL_OTHERS, move_range, term_path, term_range, two_sided
from ...interpret.scenarios import movable, require_movable, transfer
from ...interpret.start import Start
from ...text import number, round_step
from .. import blocks
from ..blocks import Block, Bound
from ..context import Context

_STEPS = 200
_MOST_SLIDERS = 8
_GREATEST_FACTOR = 1_000_000
_OVERSHOOT = 0.15  # how far a part's slider runs past the data, as a share of their range


@dataclass(frozen=True)
class Lever:
    """Controls, and a path of log parts along `x`. The last point of the path is the scenario."""

    controls: list[Block]
    x: Floats
    log_parts: Floats
    x_title: str
    origin: float  # the `x` of the start, or NaN if the path misses it
    is_move: bool = False


def slide_parts(ui: Context, start: Start) -> Lever:
    """A slider for each part or, among many, for the chosen one and those already moved."""
    result, closed = ui.result, ui.result.composition.closed
    parts, first = result.parts, start.amounts
    # The sliders' moves are logs of factors, applied before closed parts are closed again.
    moves = _setting(ui, "parts", start.label, parts)
    chosen = ui.option("part", parts[0], among=parts)

    def path(part: str, extra: Floats) -> Floats:
        log_parts = np.tile(
            start.log_parts + [moves.get(each, 0) for each in parts], (len(extra), 1)
        )
        log_parts[:, parts.index(part)] += extra
        if closed:
            log_parts += np.log(first.sum() / np.exp(log_parts).sum(axis=1, keepdims=True))
        return log_parts

    now = np.exp(path(parts[0], np.zeros(1))[0])
    scale = (lambda amounts: special.logit(amounts / first.sum())) if closed else np.log
    positions = scale(now) - scale(first)
    lows, highs = _part_ranges(start)
    for j, part in enumerate(parts):
        if part in moves:
            lows[j], highs[j] = _stretched(ui, f"part {part}", lows[j], highs[j], positions[j])

    def slid(j: int, position: float) -> None:
        moves[parts[j]] = moves.get(parts[j], 0) + position - positions[j]
        ui.options["part"] = parts[j]

    def enter(j: int, amount: float) -> None:
        _log_factor(amount / first[j], f"The amount of {ui.names(parts[j])}")
        if closed and amount >= first.sum():
            raise CodaError(
                f"The parts add up to {number(first.sum(), 4)}, so this would leave nothing for "
                "the others. Type a smaller amount."
            )
        slid(j, float(scale(amount) - scale(first[j])))

    labels = ui.names.choices(parts)
    controls = [] if len(parts) <= _MOST_SLIDERS else [blocks.select("Part", chosen, labels)]
    short = abbreviated(labels.values(), list(labels.values()))
    names = list(map(ui.names.in_unit_of, short, parts))
    for j, part in enumerate(parts):
        if len(parts) <= _MOST_SLIDERS or part == chosen.value or part in moves:
            readout = _percent_note(now[j] / first[j])
            bound, exact = Bound(positions[j], partial(slid, j)), Bound(now[j], partial(enter, j))
            controls.append(_log_slider(names[j], bound, exact, lows[j], highs[j], readout))
    j = parts.index(chosen.value)
    log_parts = path(parts[j], np.append(two_sided(lows[j], highs[j]), positions[j]) - positions[j])
    x = np.exp(log_parts[:, j])
    origin = x[len(x) // 2 - 1] if moves.keys() <= {parts[j]} else np.nan
    rest = "the others making room in proportion" if closed else "the other parts as set above"
    return Lever(controls, x, log_parts, f"{names[j]}, with {rest}", origin)


def _part_ranges(start: Start) -> tuple[Floats, Floats]:
    data = start.extent
    low, high, here = data.low, data.high, start.log_parts
    if not data.sized:
        shares = np.exp(low), np.exp(high), start.amounts / start.amounts.sum()
        low, high, here = (special.logit(np.minimum(each, 1 - 1e-12)) for each in shares)
    margin = _OVERSHOOT * np.maximum(high - low, 0.01)
    return np.minimum(low - here, 0) - margin, np.maximum(high - here, 0) + margin


def move_amount(ui: Context, start: Start) -> Lever:
    """An amount taken from one part, or from all the others, and given to another."""
    parts, amounts = ui.result.parts, start.amounts
    source = ui.option("source", parts[0], among=[*parts, None])
    targets = [part for part in (*parts, None) if part != source.value]
    target = ui.option("target", targets[0], among=targets)
    ui.options["target"] = target.value  # or it would follow the source, as its default does
    names = {part: ui.names(part) for part in parts} | {None: ALL_OTHERS}
    change = transfer(ui.result, amounts, source.value, target.value)
    low, high = move_range(ui.result, amounts, change)
    least, most = movable(amounts, change)
    setting = _setting(ui, "move")
    wanted = setting.get("amount", 0.0)
    amount = wanted if least < wanted < most else min(max(wanted, low), high)
    low, high = _stretched(ui, "move", low, high, amount)
    step = round_step((high - low) / _STEPS)

    def enter(typed: float) -> None:
        require_movable(amounts, change, typed)
        setting["amount"] = typed

    bound = Bound(round(amount / step), lambda steps: setting.update(amount=steps * step))
    x = np.append(two_sided(low, high), amount)
    ends = blocks.row(
        blocks.select("From", source, names),
        blocks.select("To", target, {part: names[part] for part in targets}),
    )
    span = math.ceil(low / step), math.floor(high / step)
    controls = [
        ends,
        blocks.slider(
            "Amount", bound, *span, 1, readout=ui.names.unit(*parts), typed=Bound(amount, enter)
        ),
    ]
    if amount != wanted:
        emptied = f"Moving {number(wanted, 4)} would take a part to zero, so less is moved."
        controls.append(blocks.text(emptied, "muted"))
    title = f"Amount moved from {names[source.value]} to {names[target.value]}"
    title = ui.names.in_unit_of(title, *parts)
    return Lever(controls, x, np.log(amounts + np.outer(x, change)), title, 0, is_move=True)


def scale_all(ui: Context, start: Start) -> Lever:
    """Every part multiplied by one factor."""
    direction = np.ones(len(ui.result.parts))
    return _follow(ui, start, direction, "All parts", "Every part multiplied by", [])


def follow_balance(ui: Context, start: Start) -> Lever:
    """The selected balance's ratio multiplied, with the other balances and the total held fixed."""
    balances = ui.result.sbp.balances
    labels = {balance.key: balance.shown(ui.names).label for balance in balances}
    selected = ui.argument("selected")
    key = selected.value if selected.value in labels else balances[0].key
    direction = directions(ui.result)[list(labels).index(key)]
    choice = blocks.row(blocks.select("Balance", Bound(key, selected.set), labels))
    return _follow(ui, start, direction, "Ratio", f"{labels[key]}, multiplied by", [choice])


def _follow(
    ui: Context,
    start: Start,
    direction: Floats,
    label: str,
    x_title: str,
    controls: list[Block],
) -> Lever:
    low, high = term_range(start, direction)
    setting = _setting(ui, label)
    position = setting.get("position", 0.0)
    low, high = _stretched(ui, label, low, high, position)

    def enter(factor: float) -> None:
        setting["position"] = _log_factor(factor, "The factor")

    bound = Bound(position, partial(setting.__setitem__, "position"))
    slider = _log_slider(label, bound, Bound(math.exp(position), enter), low, high, "times")
    grid = np.append(two_sided(low, high), position)
    log_parts = term_path(ui.result, start, direction, grid)
    return Lever([*controls, slider], np.exp(grid), log_parts, x_title, 1)


def _setting(ui: Context, name: str, *subject: object) -> dict[str, float]:
    """Where a lever stands. It returns to the start on a reset, or when its subject is another."""
    return ui.cached(
        name, (ui.options.get("resets"), ui.result.focus, ui.result.scope, *subject), dict
    )


def _stretched(
    ui: Context, name: str, low: float, high: float, value: float
) -> tuple[float, float]:
    """A slider's range, grown to hold a typed value. It does not shrink under the pointer."""
    ends = _setting(ui, f"range of {name}", low, high)
    ends["low"] = min(ends.get("low", low), value)
    ends["high"] = max(ends.get("high", high), value)
    return ends["low"], ends["high"]


def _log_factor(factor: float, subject: str) -> float:
    if factor <= 0:
        raise CodaError(f"{subject} must be above zero, where log-ratios exist.")
    if not 1 / _GREATEST_FACTOR <= factor <= _GREATEST_FACTOR:
        raise CodaError(f"{subject} must stay within {_GREATEST_FACTOR:,} times the start's.")
    return math.log(factor)


def _log_slider(
    label: str, bound: Bound, typed: Bound, low: float, high: float, readout: str
) -> Block:
    """A slider over the log of a factor, in whole steps so that it can return to exactly zero."""
    step, write = (high - low) / _STEPS, bound.set
    assert write is not None
    steps = Bound(round(bound.value / step), lambda steps: write(steps * step))
    ends = math.ceil(low / step), math.floor(high / step)
    return blocks.slider(label, steps, *ends, 1, readout=readout, typed=typed)


def _percent_note(factor: float) -> str:
    if abs(factor - 1) < 1e-5:
        return ""
    if not 0.1 < factor < 3:
        return f"× {number(factor, 2)}"
    return f"{'+' if factor > 1 else ''}{number(100 * (factor - 1), 2)}%"


LEVERS: dict[str, Callable[[Context, Start], Lever]] = {
    "Slide parts": slide_parts,
    "Move an amount": move_amount,
    "Change a balance": follow_balance,
    "Scale all": scale_all,
}
