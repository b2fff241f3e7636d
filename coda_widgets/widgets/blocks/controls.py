"""Blocks that hold a value."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

from ...errors import CodaError
from ...page.block import Block, Bound


@dataclass(frozen=True)
class Choice:
    """One option. Radio buttons also show a short `badge`, and a `formula` and `hint` beneath.

    `disabled` is True, or the reason why it cannot be chosen. Tabs and radio buttons show a `count`
    above 0, of what `counted` names.
    """

    value: Any
    label: str
    badge: str = ""
    formula: str = ""
    hint: str = ""
    disabled: bool | str = False
    count: int = 0
    counted: str = ""


# Values that are their own labels, a dict from value to label, or Choices.
Choices = Iterable[Any] | Mapping[Any, str]


class _Options:
    """Choices by the text that stands for them in the page. Current values are added."""

    def __init__(self, choices: Choices, current: Iterable[Any]) -> None:
        if isinstance(choices, Mapping):
            choices = [Choice(value, label) for value, label in choices.items()]
        listed = [each if isinstance(each, Choice) else Choice(each, str(each)) for each in choices]
        self._by_id = {self.id(choice.value): choice for choice in listed}
        for value in current:
            label = "Choose…" if value is None else str(value)
            self._by_id.setdefault(self.id(value), Choice(value, label, disabled=value is None))

    @staticmethod
    def id(value: Any) -> str:
        return "" if value is None else f"={value}"

    def value(self, id: str) -> Any:
        if id not in self._by_id:
            raise CodaError("That choice is no longer on offer.")
        choice = self._by_id[id]
        if choice.disabled and isinstance(choice.disabled, str):
            raise CodaError(choice.disabled)
        return choice.value

    def to_json(self) -> list[dict[str, Any]]:
        return [
            {name: shown for name, shown in vars(choice).items() if shown} | {"value": id}
            for id, choice in self._by_id.items()
        ]


def _control(
    kind: str, label: str, bound: Bound, shown: Any, read: Callable[[Any], Any], **props: Any
) -> Block:
    write = bound.set
    handlers = {"change": lambda value: write(read(value))} if write else {}
    return Block(kind, {"label": label, "value": shown, **props}, handlers=handlers)


def select(label: str, bound: Bound, choices: Choices, *, disabled: str = "") -> Block:
    """A drop-down list. `disabled` turns it off, and is the reason, shown beneath it."""
    options = _Options(choices, [bound.value])
    props: dict[str, Any] = {"choices": options.to_json()}
    if disabled:
        bound, props["reason"] = Bound(bound.value, None), disabled
    return _control("select", label, bound, options.id(bound.value), options.value, **props)


def radios(
    label: str,
    bound: Bound,
    choices: Choices,
    style: Literal["segments", "list", "tabs"] = "segments",
) -> Block:
    """A few choices, all in view. Only screen readers get the label."""
    options = _Options(choices, [] if bound.value is None else [bound.value])
    kind = "tabs" if style == "tabs" else "radios"
    props = {"choices": options.to_json(), "style": style}
    return _control(kind, label, bound, options.id(bound.value), options.value, **props)


def multi_select(label: str, bound: Bound, choices: Choices, *, inline: bool = False) -> Block:
    """Check boxes in a menu, or in view if `inline`. The value is a tuple, in the order ticked."""
    chosen = tuple(bound.value or ())
    options = _Options(choices, chosen)

    # The page sends one tick and not the whole list, so quick ticks cannot undo each other.
    def ticked(tick: tuple[str, bool]) -> tuple[Any, ...]:
        value = options.value(tick[0])
        return tuple(each for each in chosen if each != value) + (value,) * tick[1]

    shown = [options.id(value) for value in chosen]
    return _control("multi", label, bound, shown, ticked, choices=options.to_json(), inline=inline)


def slider(
    label: str,
    bound: Bound,
    low: float,
    high: float,
    step: float,
    *,
    readout: str | None = None,
    live: bool = True,
    typed: Bound | None = None,
) -> Block:
    """`readout` is the value in words. A `live` slider reports while it moves, else on release.

    `typed` is a number in the user's units, in a box before the readout that can be typed into.
    """
    props = {"min": low, "max": high, "step": step, "readout": readout, "live": live}
    block = _control("slider", label, bound, bound.value, lambda value: value, **props)
    if typed is None or (write := typed.set) is None:
        return block

    def enter(value: float | None) -> None:
        if value is None:
            raise CodaError(f"{label} needs a number.")
        write(value)

    shown = {"typed": float(f"{typed.value:.5g}") if abs(typed.value) < 1e4 else round(typed.value)}
    return replace(
        block, props={**block.props, **shown}, handlers={**block.handlers, "type": enter}
    )


def number(
    label: str,
    bound: Bound,
    low: float | None = None,
    high: float | None = None,
    step: float | None = None,
) -> Block:
    """A box for a number. It can be left empty, as None, only if it starts so."""

    def checked(value: float | None) -> float | None:
        if value is None:
            if bound.value is not None:
                raise CodaError(f"{label} needs a number.")
        elif low is not None and value < low:
            raise CodaError(f"{label} must be at least {low:g}.")
        elif high is not None and value > high:
            raise CodaError(f"{label} must be at most {high:g}.")
        return value

    return _control("number", label, bound, bound.value, checked, min=low, max=high, step=step)


def entry(label: str, bound: Bound, placeholder: str = "") -> Block:
    """A box for a line of text, reported on Enter or on leaving it."""
    return _control("entry", label, bound, bound.value or "", str, placeholder=placeholder)


def toggle(label: str, bound: Bound) -> Block:
    """A check box."""
    return _control("toggle", label, bound, bool(bound.value), bool)
