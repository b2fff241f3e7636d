"""A regression's specification after some changes, and the others that they entail."""

from collections.abc import Mapping
from typing import Any

from ..errors import CodaError, invalid
from ..estimators.support import DEPENDS_ON
from ..geometry.sbp import SBP
from ..spec import CompositionSpec, Spec


def amended(spec: Spec, changes: Mapping[str, Any]) -> Spec:
    """Parts, partitions and subset totals follow each other. `scheffe` stands for `explored`."""
    if "scheffe" in changes:
        changes = _with_explored(spec, **changes)
    new = spec.amend(**changes) if changes else spec
    before = spec.compositions
    for name, composition in new.compositions.items():
        entailed = _entailed(composition, before.get(name), changes)
        if name not in before and "sbp" not in changes:  # it may only have got another name
            same = [x.sbp for x in before.values() if set(x.parts) == set(composition.parts)]
            entailed |= {"sbp": same[0]} if any(same) else {}
        if entailed:
            new = new.replace(**new.for_composition(name, entailed))
    if new.response != spec.response and spec.response is not None:
        new = new.replace(**{name: None for name in ("levels", "event") if name not in changes})
    for argument, other in DEPENDS_ON.items():
        if other in changes and getattr(new, other) is None and argument not in changes:
            new = new.replace(**{argument: getattr(Spec, argument)})
    if spec.time is not None and new.time is None and "family" not in changes:
        new = new.replace(family="auto")
    return new


def _entailed(
    now: CompositionSpec, before: CompositionSpec | None, changes: Mapping[str, Any]
) -> dict[str, Any]:
    entailed: dict[str, Any] = {}
    parts = now.parts
    if now.sbp is None:
        if len(parts) > 1:
            entailed["sbp"] = SBP.default(parts)
    # Where the parts are the same they keep their order, and so the fit that is cached.
    elif "sbp" in changes and "parts" not in changes and set(now.sbp.parts) != set(parts):
        parts = entailed["parts"] = now.sbp.parts
    has_other_parts = before is not None and parts != before.parts
    if isinstance(now.total, tuple) and "total" not in changes and has_other_parts:
        entailed["total"] = tuple(part for part in now.total if part in parts) or now.total
    return entailed


def _with_explored(spec: Spec, /, scheffe: Any, **changes: Any) -> dict[str, Any]:
    """`changes`, with `scheffe` said as `explored`."""
    if scheffe not in (True, False):
        raise invalid("scheffe", scheffe, "True or False")
    if not scheffe and changes.get("explored"):
        raise CodaError("scheffe=False contradicts explored=. Leave one of them out.")
    listed = changes.get("explored", spec.explored)
    return changes | {"explored": (listed or True) if scheffe else False}
