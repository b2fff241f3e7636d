"""Results that are kept for comparison, by name, in the order of pinning."""

from collections.abc import Mapping
from itertools import count
from typing import Any, TypeVar

from ..api.result import Result
from ..errors import CodaError

CURRENT = "Current"
Pin = TypeVar("Pin")


def next_name(pins: Mapping[str, object]) -> str:
    names = (f"Model {number}" for number in count(len(pins) + 1))
    return next(name for name in names if name not in pins)


def checked_name(name: object) -> str:
    text = " ".join(str(name).split())
    if not text or text == CURRENT:
        raise CodaError(f"A pin needs a name, and '{CURRENT}' is that of the analysis on screen.")
    return text


def checked_pins(pins: Any) -> dict[str, Any]:
    if not isinstance(pins, Mapping) or not all(isinstance(x, Result) for x in pins.values()):
        raise CodaError(f"pins must be a dict of results by name, not {pins!r:.60}.")
    named = {checked_name(name): result for name, result in pins.items()}
    if len(named) < len(pins):
        raise CodaError("Two pins have the same name. Give each its own.")
    return named


def renamed(pins: Mapping[str, Pin], old: str, new: str) -> dict[str, Pin]:
    new = checked_name(new)
    if new != old and new in pins:
        raise CodaError(f"Another pin is called '{new}'. Choose another name.")
    return {new if name == old else name: pin for name, pin in pins.items()}
