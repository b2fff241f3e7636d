"""What the page is told, in a size that grows only as fast as the number of parts."""

import math
from collections.abc import Sequence
from typing import Any

from ...api.result import Result
from ...charts.names import abbreviated
from ...design.terms import in_scope
from ...geometry.sbp import SBP, Balance
from ...geometry.tree import level_order
from ...interpret.evidence import interval
from ...names import Names
from ...page.theme import css_colour
from ...text import level_text, listing, number
from .lineage import Lineage


def tree(sbp: SBP | None, lineage: Lineage, names: Names) -> dict[str, Any]:
    """The parts in reading order, and each balance as a range of them: `Tree` in tree.ts."""
    if sbp is None:
        return {"parts": [], "short": [], "balances": [], "labels": dict(names.labels)}
    ids = {balance.key: y for y, balance in zip(sbp.ids, sbp.balances, strict=True)}
    # Where each part's smallest group so far starts; in the end, where the part itself is.
    position = dict.fromkeys(sbp.parts, 0)
    balances = []
    origins = set()
    for balance in level_order(sbp.balances, sbp.parts):
        start = position[balance.numerator[0]]
        cut = start + len(balance.numerator)
        position.update(dict.fromkeys(balance.denominator, cut))
        origin = lineage.origin(balance.key)
        while origin in origins:  # an undo can bring a balance back beside its heir
            origin += "'"
        origins.add(origin)
        balances.append(
            {
                "key": balance.key,
                "origin": origin,
                "id": ids[balance.key],
                "label": balance.shown(names).label,
                "colour": css_colour(balance.key),
                "named": balance.name is not None,
                "provisional": balance.provisional,
                "start": start,
                "cut": cut,
                "end": cut + len(balance.denominator),
            }
        )
    parts = sorted(position, key=position.__getitem__)
    whole = names.each(parts)
    short = abbreviated(whole, whole)
    return {
        "parts": parts,
        "short": [] if short == whole else short,
        "balances": balances,
        "labels": dict(names.labels),
    }


def estimates(sbp: SBP | None, result: Result | None, scheffe: bool) -> dict[str, Any] | None:
    """The fit read through this partition, if it is a fit to these parts: `Estimates`."""
    if sbp is None or result is None or set(result.parts) != set(sbp.parts):
        return None
    if scheffe and not result.spec.explored:
        result = result.refit(explored=True)
    scheffe = bool(result.spec.explored)
    terms = (result if result.sbp == sbp else result.with_sbp(sbp)).slopes
    bounds = "scheffe" if scheffe else "ci"
    numbers = (terms[name].tolist() for name in ("estimate", f"{bounds}_low", f"{bounds}_high"))
    rows = zip(terms["kind"], terms["key"], terms["verdict"], *numbers, strict=True)
    by_key = {
        key: [
            *(x if math.isfinite(x) else None for x in (value, low, high)),
            number(value),
            interval(low, high),
            str(verdict),
        ]
        for kind, key, verdict, value, low, high in rows
        if kind == "balance"
    }
    drawn = [0.0, *(x for row in by_key.values() for x in row[:3] if x is not None)]
    caption = f"{level_text(result.spec.confidence)} {'Scheffé' if scheffe else 'interval'}"
    caption = in_scope(caption, result.scope)
    if result.moderator is not None:
        caption += f", {result.group_label}"
    elif result.spec.curved:
        caption += ", at the centre"
    return {
        "caption": caption,
        "optional": not result.nested.has_dropped_parts,
        "domain": [min(drawn), max(drawn)] if any(drawn) else [-1, 1],
        "byKey": by_key,
    }


def loss(lost: Sequence[Balance]) -> str:
    """Owns up to the names that an edit cost."""
    if not lost:
        return ""
    names = listing([balance.name for balance in lost], most=3)
    noun = "name" if len(lost) == 1 else "names"
    return f"Removed the {noun} {names}: the parts changed. Undo takes this back."
