"""What a scenario leaves as it is, in words."""

from collections.abc import Collection

from ..text import listing, number
from .start import Start


def held_fixed(start: Start, unsaid: Collection[str | None] = ()) -> str:
    """`Held fixed: age = 42 and drink.`, or nothing. A covariate made from the parts is not."""
    result, names = start.result, start.result.names
    follow = {each.name for each in start.inputs.covariates.values() if each.formula}
    fixed = [
        f"{names(name)} = {names.amount(number(x), name) if isinstance(x, float) else x}"
        for name, x in start.circumstances(result.spec.exposure).items()
        if name not in follow and name not in unsaid
    ]
    fixed += [name for name in result.partitions if name != result.focus]
    return f"Held fixed: {listing(fixed, most=12, quote=False)}." if fixed else ""
