"""A balance's name is its own: it is no other balance's, and no id."""

import re
from collections.abc import Iterable
from dataclasses import replace

from ..errors import CodaError
from .balance import Balance

_ID = re.compile(r"[yY]\d+|t")


def require_own_name(balance: Balance, partition: Iterable[Balance]) -> None:
    """Refuse a name by which a reader would take this balance for another term."""
    if balance.name is None:
        return
    if _ID.fullmatch(balance.name):
        raise CodaError(
            f"'{balance.name}' cannot be a name: y1, y2, … number the balances, and t is the "
            "total. Say what the balance compares, such as 'wet / dry'."
        )
    for other in partition:
        if other.key != balance.key and other.label == balance.name:
            parts = replace(other, name=None).label
            raise CodaError(f"'{balance.name}' already stands for {parts}. Choose another name.")


def told_apart(balances: Iterable[Balance]) -> tuple[Balance, ...]:
    """With a number after each repeat of a name, as a lookup table or a pasted matrix may bring."""
    steps = list(balances)
    given = {balance.name for balance in steps}
    seen = set()
    for at, balance in enumerate(steps):
        if balance.name and balance.name in seen:
            number = 2
            while (name := f"{balance.name} ({number})") in given:
                number += 1
            given.add(name)
            steps[at] = replace(balance, name=name)
        seen.add(balance.name)
    return tuple(steps)
