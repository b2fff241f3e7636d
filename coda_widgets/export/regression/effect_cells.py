"""An effect and its interval in one cell, as the tables of papers have it."""

import math

import numpy as np
from numpy.typing import ArrayLike

from ...inference.verdicts import UNCLEAR, YES
from ...interpret.held import held_fixed
from ...interpret.outcome import Outcome
from ...interpret.scopes import what_moves
from ...interpret.start import Start
from ...text import formatted, listing, number

_MOST_PLACES = 7
MARKS = {YES: "*", UNCLEAR: "?"}
MARKS_NOTE = "* A clear effect. ? Significant, but a second opinion does not confirm it."


def with_intervals(effects: ArrayLike, is_ratio: bool) -> list[str]:
    """Rows of an estimate and its bounds as `0.12 (0.05 to 0.19)`, all to the same decimals."""
    rows = np.asarray(effects, dtype=float).reshape(-1, 3)
    widths = np.diff(rows[np.isfinite(rows).all(axis=1), 1:])
    width = float(np.median(widths)) if len(widths) else 0.0
    places = _places(width, is_ratio) if width else None

    def text(value: float) -> str:
        if places is None or places > _MOST_PLACES or not abs(value) < 1e9:
            return number(value)
        if is_ratio and not 10**-places <= value < 1000:
            return number(value, 2)
        return formatted(value, f"z,.{places}f")

    return ["" if math.isnan(row[0]) else "{} ({} to {})".format(*map(text, row)) for row in rows]


def _places(width: float, is_ratio: bool) -> int:
    """Two digits of an interval's width, and the two decimals that papers print by habit."""
    return max(1 - math.floor(math.log10(width)), 2 if is_ratio or width < 20 else 0)


def effect_unit(outcome: Outcome) -> tuple[float, str]:
    """What effects are multiplied by for print, and what they then are."""
    if outcome.ratio:
        return 1, outcome.effect_title
    if outcome.is_probability:
        return 100, f"{outcome.effect_title}, percentage points"
    return 1, outcome.effect_title


def start_note(start: Start) -> str:
    """Where a change sets out from, and what stays as it is."""
    result, names = start.result, start.result.names
    amounts = [
        f"{names(part)} = {names.amount(number(amount), part)}"
        for part, amount in zip(result.parts, start.amounts, strict=True)
    ]
    origin = f"From {start.label}: {listing(amounts, most=8, quote=False)}."
    held = held_fixed(start, unsaid=[result.spec.by])  # the tables name the group themselves
    return " ".join(filter(None, [origin, what_moves(result), held]))
