"""The changes that add, rename and remove a regression's compositions, or move their parts."""

from collections.abc import Container, Mapping, Sequence
from itertools import count
from typing import Any

from ..errors import CodaError
from ..spec import OF_EACH_COMPOSITION, CompositionSpec, Spec
from ..text import listing

Changes = dict[str, Any]


def with_another(spec: Spec) -> Changes:
    """An empty composition comes last, with settings of its own. A lone one gets a name."""
    compositions = {name or _free_name(()): each for name, each in spec.compositions.items()}
    return _as_changes(compositions | {_free_name(compositions): CompositionSpec()})


def renamed(spec: Spec, old: str, new: str) -> Changes:
    compositions = spec.compositions
    if not new or ":" in new or (new != old and new in compositions):
        raise CodaError("A composition needs a name of its own, without a colon.")
    return _as_changes({new if name == old else name: x for name, x in compositions.items()})


def without(spec: Spec, removed: str) -> Changes:
    """One that is left alone needs no name."""
    rest = {name: each for name, each in spec.compositions.items() if name != removed}
    if len(rest) > 1:
        return _as_changes(rest)
    lone = next(iter(rest.values()), CompositionSpec())
    return {setting: getattr(lone, setting) for setting in OF_EACH_COMPOSITION}


def members_after_move(
    compositions: Mapping[str, CompositionSpec], parts: Sequence[str], source: str, target: str
) -> dict[str, tuple[str, ...]]:
    """The parts of two compositions, once some have gone from one, or its tray, to the other."""
    if not compositions.keys() >= {source, target}:
        raise CodaError("An earlier change removed that composition, so nothing was moved.")
    giver = compositions[source]
    staying = tuple(part for part in giver.parts if part not in parts)
    if staying != giver.parts and len(staying) < 2 <= len(giver.parts):
        raise CodaError("A composition needs at least two parts, so nothing was moved.")
    if isinstance(giver.total, tuple) and set(giver.total) <= set(parts):
        raise CodaError(f"The total is made of {listing(giver.total)} alone. Choose another first.")
    return {source: staying, target: tuple(dict.fromkeys([*compositions[target].parts, *parts]))}


def _free_name(taken: Container[str]) -> str:
    return next(name for number in count(1) if (name := f"composition {number}") not in taken)


def _as_changes(compositions: Mapping[str, CompositionSpec]) -> Changes:
    changes: Changes = {"parts": {name: each.parts for name, each in compositions.items()}}
    for setting in OF_EACH_COMPOSITION[1:]:
        default = getattr(CompositionSpec, setting)
        values = {name: getattr(each, setting) for name, each in compositions.items()}
        changes[setting] = {name: x for name, x in values.items() if x != default} or default
    return changes
