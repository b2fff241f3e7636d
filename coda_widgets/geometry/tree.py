"""Walks over a partition's tree. None recurses, so that a tree can be as deep as it is wide."""

from collections import Counter, deque
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ..errors import CodaError
from ..text import listing
from .balance import Balance, Group


def part_names(parts: Iterable[object]) -> Group:
    """The parts of a composition as text: at least two, and none twice."""
    is_one = isinstance(parts, str) or not isinstance(parts, Iterable)
    names = (str(parts),) if is_one else tuple(map(str, parts))
    if len(set(names)) < len(names):
        repeated = [name for name, count in Counter(names).items() if count > 1]
        raise CodaError(f"Each part can appear only once, but {listing(repeated)} is repeated.")
    if len(names) < 2:
        found = f"only {listing(names)}" if names else "none"
        raise CodaError(f"A composition needs at least two parts, but there is {found}.")
    return names


def halved(groups: Sequence[Group]) -> list[Balance]:
    """Provisional balances that halve a row of groups until each group stands alone."""
    balances = []
    rows = [groups]
    while rows:
        row = rows.pop()
        if len(row) > 1:
            middle = (len(row) + 1) // 2
            halves = row[:middle], row[middle:]
            top, bottom = (tuple(part for group in half for part in group) for half in halves)
            balances.append(Balance(top, bottom, provisional=True))
            rows.extend(halves)
    return balances


def read_nesting(nested: Any) -> tuple[Group, list[Balance]]:
    """The parts and the balances of nested pairs; a longer group gets provisional splits."""
    nodes = [nested]
    children: list[range | None] = []
    for node in nodes:
        if isinstance(node, str | bytes) or not isinstance(node, Iterable):
            children.append(None)
            continue
        if isinstance(node, Mapping):
            raise CodaError("Write a partition as nested pairs, like (('a', 'b'), 'c').")
        items = sorted(node, key=str) if isinstance(node, set | frozenset) else list(node)
        if not items:
            raise CodaError("The partition has an empty group. Give each side at least one part.")
        children.append(range(len(nodes), len(nodes) + len(items)))
        nodes.extend(items)

    balances = []
    groups: dict[int, Group] = {}
    for index in reversed(range(len(nodes))):
        below = children[index]
        sides = [(str(nodes[index]),)] if below is None else [groups.pop(i) for i in below]
        balances += [Balance(sides[0], sides[1])] if len(sides) == 2 else halved(sides)
        groups[index] = tuple(part for side in sides for part in side)
    return part_names(groups[0]), balances


def write_nesting(levels: Sequence[Balance], *, unsplit: bool = False) -> Any:
    """Nested pairs from balances in level order; `unsplit` merges provisional splits."""
    nodes: dict[frozenset[str], Any] = {}
    loose: set[frozenset[str]] = set()
    for balance in reversed(levels):
        merge = unsplit and balance.provisional
        items: list[Any] = []
        for side in (balance.numerator, balance.denominator):
            node = side[0] if len(side) == 1 else nodes.pop(frozenset(side))
            items += node if merge and frozenset(side) in loose else [node]
        nodes[frozenset(balance.parts)] = tuple(items)
        if merge:
            loose.add(frozenset(balance.parts))
    return nodes.popitem()[1]


def level_order(balances: Sequence[Balance], parts: Group) -> list[Balance]:
    """The balances level by level, denominator first; refuses what is not a whole partition."""
    waiting: dict[frozenset[str], int] = {}
    for step, balance in enumerate(balances):
        group = frozenset(balance.parts)
        if not (balance.numerator and balance.denominator) or len(group) < len(balance.parts):
            raise CodaError(_bad_sides(step, balance))
        if waiting.setdefault(group, step) != step:
            raise CodaError(
                f"Step {step + 1} splits {listing(balance.parts)}, which step "
                f"{waiting[group] + 1} already splits. Each group is split once."
            )

    ordered = []
    unsplit: list[tuple[Group, int | None]] = []
    queue: deque[tuple[Group, int | None]] = deque([(parts, None)])
    while queue:
        side, parent = queue.popleft()
        found = waiting.pop(frozenset(side), None) if len(side) > 1 else None
        if found is None:
            unsplit.append((side, parent))
        else:
            ordered.append(balances[found])
            queue += (balances[found].denominator, found), (balances[found].numerator, found)

    if waiting:
        # The smaller strays may be sound steps below a faulty one.
        step = waiting[max(waiting, key=len)]
        raise CodaError(_misfit(step, balances, ordered, unsplit))
    for side, parent in unsplit:
        if len(side) > 1:
            origin = "" if parent is None else f", which step {parent + 1} puts together"
            raise CodaError(
                f"No step splits {listing(side)}{origin}. {len(parts)} parts need "
                f"{len(parts) - 1} steps; this partition has {len(balances)}."
            )
    return ordered


def _bad_sides(step: int, balance: Balance) -> str:
    if not balance.parts:
        return f"Step {step + 1} has no parts. Give it at least one on each side."
    if not (balance.numerator and balance.denominator):
        side = "denominator (−1)" if balance.numerator else "numerator (+1)"
        return f"Step {step + 1} has no {side}: it puts {listing(balance.parts)} on one side."
    twice = [part for part, count in Counter(balance.parts).items() if count > 1]
    return f"Step {step + 1} uses {listing(twice)} twice. A part goes on one side only."


def _misfit(
    step: int,
    balances: Sequence[Balance],
    sound: Sequence[Balance],
    unsplit: Sequence[tuple[Group, int | None]],
) -> str:
    used = set(balances[step].parts)
    head = f"Step {step + 1} ({balances[step].label})"
    if unknown := used.difference(*(side for side, _ in unsplit)):
        return f"{head} uses {listing(sorted(unknown))}, which is not among the parts."
    for other in sound:
        above = [part for part in other.numerator if part in used]
        below = [part for part in other.denominator if part in used]
        if above and below:
            return (
                f"{head} uses {listing(above)} together with {listing(below)}, but step "
                f"{balances.index(other) + 1} separates them. A step splits one side of another."
            )
    side, parent = next(entry for entry in unsplit if used <= set(entry[0]))
    missing = listing([part for part in side if part not in used])
    if parent is None:
        return f"{head} leaves out {missing}. The first split must use every part."
    return (
        f"{head} leaves out {missing}. It must split the whole group that step {parent + 1} "
        f"makes: {listing(side)}."
    )
