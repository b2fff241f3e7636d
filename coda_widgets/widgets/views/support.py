"""Controls for arguments that not every estimator can take. They are greyed with the reason."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from ...errors import CodaError
from ...estimators.families import choose_family
from ...estimators.support import UnsupportedError
from ...spec import Spec
from .. import blocks
from ..blocks import Block, Bound, Choice
from ..context import Context
from .columns import free_columns


def why_not(ui: Context, argument: str, value: Any) -> str:
    """Why the analysis cannot have this value, or nothing. What is in force is never greyed."""
    result, spec = ui.app.result, ui.app.spec
    if result is None or not isinstance(spec, Spec) or getattr(spec, argument) == value:
        return ""

    def find() -> str:
        # Any other refusal is shown after the choice, with its remedies.
        with suppress(CodaError):
            try:
                choose_family(result.sample, spec.replace(**{argument: value}))
            except UnsupportedError as conflict:
                return conflict.reason
        return ""

    key = (result.nested, spec.family)
    return ui.cached(f"why not {argument} {value}", key, find)


def column_choice(ui: Context, label: str, role: str, *kinds: str, unless: str = "") -> Block:
    """A column of one of these kinds for a role. `unless` is another reason to grey it."""
    bound = ui.argument(role)
    reason = "" if bound.value else unless or why_not(ui, role, "any column")
    return blocks.select(label, bound, free_columns(ui, bound.value, *kinds), disabled=reason)


def choices_for(ui: Context, argument: str, labels: Mapping[Any, str]) -> list[Choice]:
    return [
        Choice(value, label, disabled=why_not(ui, argument, value))
        for value, label in labels.items()
    ]


def switch(ui: Context, label: str, argument: str) -> list[Block]:
    if reason := why_not(ui, argument, True):
        return [blocks.toggle(label, Bound(False, None)), blocks.text(reason, "muted")]
    return [blocks.toggle(label, ui.argument(argument))]
