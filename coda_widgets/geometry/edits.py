"""Edits of a partition: each takes an SBP and returns a new one.

Balances are addressed by `Balance.key`. An edit cuts the moved parts out and grafts them in
somewhere else, so the tree of all other parts keeps its shape. A split that an edit needs but the
user did not choose is provisional. A name stays only with exactly the parts that it was given to.
"""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Literal

from ..errors import CodaError
from ..text import listing
from .balance import Balance, Group
from .naming import require_own_name
from .sbp import SBP
from .tree import halved, level_order, part_names

Side = Literal["numerator", "denominator"]

_REVERSED = " (reversed)"
_OVER = re.compile(r"( (?:/|vs\.?|versus) )")


def find(sbp: SBP, key: str) -> Balance:
    """The balance with this key."""
    for balance in sbp.balances:
        if balance.key == key:
            return balance
    raise CodaError("That balance is no longer in the partition.")


def move(sbp: SBP, parts: Iterable[str], key: str, side: Side) -> SBP:
    """Put parts, old or new, on one side of a balance, which settles it.

    Parts already on that side stay where they are. Bringing over the whole of the other side
    swaps the sides, since neither may be empty.
    """
    moved = _distinct(parts)
    target = find(sbp, key)
    if set(target.parts) <= set(moved):
        raise CodaError(f"'{target.label}' needs at least one part on each side.")
    on_top = side == "numerator"
    settled = replace(target, provisional=False)
    if set(target.denominator if on_top else target.numerator) <= set(moved):
        settled = _flipped(settled)
    balances = [settled if balance is target else balance for balance in sbp.balances]
    host = settled.numerator if on_top else settled.denominator
    if arriving := _without(moved, host):
        # The newcomers go next to the line between the two sides, where they were dropped.
        sides = (host, arriving) if on_top else (arriving, host)
        balances = _grafted(balances, arriving, host, Balance(*sides, provisional=True))
    return _edited(sbp, balances, sbp.parts + _without(moved, sbp.parts))


def pair(sbp: SBP, parts: Iterable[str], partner: Iterable[str]) -> SBP:
    """Make a balance of parts, old or new, over a partner: one part, or the parts of a group."""
    moved, group = _distinct(parts), _distinct(partner)
    if unknown := _without(group, sbp.parts):
        raise CodaError(f"The composition no longer has {listing(unknown)}.")
    if len(group) > 1 and all(set(group) != set(balance.parts) for balance in sbp.balances):
        raise CodaError(f"{listing(group)} are not a group of the partition.")
    host = _without(group, moved)
    if not host:
        raise CodaError(f"{listing(group)} cannot be on both sides of a balance.")
    balances = _grafted(sbp.balances, moved, host, Balance(moved, host))
    return _edited(sbp, balances, sbp.parts + _without(moved, sbp.parts))


def flip(sbp: SBP, key: str) -> SBP:
    """Swap a balance's sides, which settles it. Its name is turned round too."""
    balance = find(sbp, key)
    flipped = replace(_flipped(balance), provisional=False)
    if any(other.name == flipped.name for other in sbp.balances if other.name and other != balance):
        flipped = replace(flipped, name=f"{balance.name}{_REVERSED}")
    return _swapped(sbp, key, flipped)


def rename(sbp: SBP, key: str, name: str | None) -> SBP:
    """Name a balance, which settles it. None or "" removes the name."""
    named = replace(find(sbp, key), name=name)
    require_own_name(named, sbp.balances)
    return _swapped(sbp, key, replace(named, provisional=named.provisional and not named.name))


def settle(sbp: SBP, key: str) -> SBP:
    """Accept a provisional split as the user's own."""
    return _swapped(sbp, key, replace(find(sbp, key), provisional=False))


def unsplit(sbp: SBP, key: str) -> SBP:
    """Make a balance and all within it provisional and nameless, for a suggestion to fill in."""
    group = set(find(sbp, key).parts)
    balances = (
        replace(balance, name=None, provisional=True)
        if group.issuperset(balance.parts)
        else balance
        for balance in sbp.balances
    )
    return SBP.from_balances(balances, keep_order=True, parts=sbp.parts)


def reset(sbp: SBP) -> SBP:
    """Start again with the same parts."""
    return SBP.default(sbp.parts)


def remove(sbp: SBP, parts: Iterable[str]) -> SBP:
    """Take parts out of the composition."""
    return with_parts(sbp, _without(sbp.parts, _distinct(parts)))


def with_parts(sbp: SBP | None, parts: Iterable[object]) -> SBP:
    """The partition of `parts` that keeps as much of `sbp` as it can.

    New parts form a provisional group set against all the old, so that no old balance changes.
    """
    names = part_names(parts)
    if sbp is None:
        return SBP.default(names)
    added, dropped = _without(names, sbp.parts), _without(sbp.parts, names)
    kept = _without(sbp.parts, dropped)
    if len(kept) < 2:
        return SBP.default(names)
    balances = _pruned(sbp.balances, dropped)
    if added:
        balances += [Balance(kept, added, provisional=True), *halved([(new,) for new in added])]
    return _edited(sbp, balances, names)


def in_order(sbp: SBP, parts: Iterable[str]) -> SBP:
    """The same balances, with `.parts` listed in this order."""
    order = tuple(parts)
    if order == sbp.parts:
        return sbp
    return SBP.from_balances(sbp.balances, keep_order=True, parts=order)


def merge(sbp: SBP, parts: Iterable[str], name: str) -> SBP:
    """Put one part, `name`, in the place of several. In `.parts` it is where the first of them was.

    A balance with all of them on one side keeps its name. If they are not a group of the tree,
    the new part goes where it saves a split that the user chose.
    """
    merged = _distinct(parts)
    if unknown := _without(merged, sbp.parts):
        raise CodaError(f"The composition no longer has {listing(unknown)}.")
    first = min(merged, key=sbp.parts.index)
    order = part_names(_replaced(_without(sbp.parts, set(merged) - {first}), first, (name,)))
    held = {
        side[0]
        for balance in sbp.balances
        for side in (balance.numerator, balance.denominator)
        if len(side) == 1 and not balance.provisional and not set(balance.parts) <= set(merged)
    }
    heir = next((part for part in merged if part in held), first)
    others = set(merged) - {heir}
    balances = []
    for balance in sbp.balances:
        sides = balance.numerator, balance.denominator
        top, bottom = (_replaced(_without(side, others), heir, (name,)) for side in sides)
        if top and bottom:
            whole = all(sum(part in merged for part in side) in (0, len(merged)) for side in sides)
            balances.append(
                Balance(top, bottom, balance.name if whole else None, balance.provisional)
            )
    return SBP.from_balances(balances, keep_order=_has_own_order(sbp), parts=order)


def split(sbp: SBP, part: str, into: Iterable[str]) -> SBP:
    """Put a provisional group in the place of one part. Every balance keeps its name."""
    group = _distinct(into)
    if part not in sbp.parts:
        raise CodaError(f"The composition no longer has '{part}'.")
    balances = [
        replace(
            balance,
            numerator=_replaced(balance.numerator, part, group),
            denominator=_replaced(balance.denominator, part, group),
        )
        for balance in sbp.balances
    ]
    return SBP.from_balances(
        balances + halved([(new,) for new in group]),
        keep_order=_has_own_order(sbp),
        parts=_replaced(sbp.parts, part, group),
    )


def with_names_of(sbp: SBP, earlier: SBP) -> SBP:
    """`sbp`, where a nameless balance that `earlier` also has takes the name that it had there."""
    return with_names(sbp, earlier.balances)


def with_names(sbp: SBP, earlier: Iterable[Balance]) -> SBP:
    """Like `with_names_of`, from any balances. A name that is in use is not given again."""
    in_use = {balance.name for balance in sbp.balances}
    named = {old.key: old for old in earlier if old.name and old.name not in in_use}
    if not named:
        return sbp
    balances = []
    for balance in sbp.balances:
        if not balance.name and (old := named.get(balance.key)):
            name = (old if old.numerator[0] in balance.numerator else _flipped(old)).name
            balance = replace(
                balance, name=name, provisional=balance.provisional and old.provisional
            )
        balances.append(balance)
    return SBP.from_balances(balances, keep_order=True, parts=sbp.parts)


def _distinct(parts: Iterable[str]) -> Group:
    names = (parts,) if isinstance(parts, str) else tuple(dict.fromkeys(map(str, parts)))
    if not names:
        raise CodaError("Choose at least one part.")
    return names


def _without(parts: Group, others: Collection[str]) -> Group:
    unwanted = others if isinstance(others, set) else set(others)
    return tuple(part for part in parts if part not in unwanted)


def _replaced(parts: Group, old: str, new: Group) -> Group:
    return tuple(each for part in parts for each in (new if part == old else (part,)))


def _has_own_order(sbp: SBP) -> bool:
    return level_order(sbp.balances, sbp.parts) != list(sbp.balances)


def _pruned(balances: Iterable[Balance], parts: Collection[str]) -> list[Balance]:
    """What is left of the balances without these parts."""
    gone = set(parts)
    left = []
    for balance in balances:
        if gone.isdisjoint(balance.parts):
            left.append(balance)
            continue
        top, bottom = _without(balance.numerator, gone), _without(balance.denominator, gone)
        if top and bottom:
            left.append(Balance(top, bottom, provisional=balance.provisional))
    return left


def _grafted(
    balances: Collection[Balance], moved: Group, host: Group, joint: Balance
) -> list[Balance]:
    """Cut `moved` out, and join it to the group `host` by the balance `joint`."""
    result = [joint, *_branch(balances, moved)]
    for balance in _pruned(balances, moved):
        top, bottom = balance.numerator, balance.denominator
        if len(top) >= len(host) and host[0] in top:
            balance = Balance(top + moved, bottom, provisional=balance.provisional)
        elif len(bottom) >= len(host) and host[0] in bottom:
            balance = Balance(top, moved + bottom, provisional=balance.provisional)
        result.append(balance)
    return result


def _branch(balances: Collection[Balance], moved: Group) -> list[Balance]:
    """The splits among the moved parts: whole groups travel as they are, the rest provisionally."""
    everything = max(balances, key=lambda balance: len(balance.parts)).parts
    new = _without(moved, everything)
    old = _without(moved, new)
    branch = []
    if len(old) > 1:
        whole = {id(balance) for balance in balances}
        branch = [
            balance if id(balance) in whole else replace(balance, provisional=True)
            for balance in _pruned(balances, _without(everything, old))
        ]
    return branch + halved(([old] if old else []) + [(part,) for part in new])


def _flipped(balance: Balance) -> Balance:
    name = balance.name and _reversed_name(balance.name)
    return Balance(balance.denominator, balance.numerator, name, balance.provisional)


def _reversed_name(name: str) -> str:
    """`wet / dry` becomes `dry / wet`; a name without two sides is marked as reversed."""
    if name.endswith(_REVERSED):
        return name.removesuffix(_REVERSED)
    pieces = _OVER.split(name) if " " in name else re.split("(/)", name)
    return "".join(reversed(pieces)) if len(pieces) == 3 and all(pieces) else name + _REVERSED


def _swapped(sbp: SBP, key: str, new: Balance) -> SBP:
    return _numbered(sbp, [new if old.key == key else old for old in sbp.balances], sbp.parts)


def _edited(before: SBP, balances: list[Balance], parts: Group) -> SBP:
    return with_names_of(_numbered(before, balances, parts), before)


def _numbered(before: SBP, balances: list[Balance], parts: Group) -> SBP:
    """Number the balances afresh, unless they are the same ones and had an order of their own."""
    by_key = {balance.key: balance for balance in balances}
    keys = [balance.key for balance in before.balances]
    if by_key.keys() == set(keys) and _has_own_order(before):
        return SBP.from_balances([by_key[key] for key in keys], keep_order=True, parts=parts)
    return SBP.from_balances(balances, parts=parts)
