"""What all suggested partitions share: they split the groups that the user has left open."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from ..arrays import Floats, Ints
from ..errors import CodaError
from ..text import did_you_mean
from .balance import Balance, Group
from .tree import level_order

# A block is a part, or a group whose splits are settled. Blocks are arranged, never opened.
Blocks = Sequence[Group]
Splitter = Callable[[Blocks], list[Balance]]  # makes the balances among some blocks


def completed(steps: Sequence[Balance], parts: Group, split: Splitter) -> list[Balance]:
    """The chosen ones among `steps`, and what `split` makes of each provisional group."""
    balances = [balance for balance in steps if not balance.provisional]
    open_groups: dict[frozenset[str], list[Group]] = {}
    for balance in reversed(level_order(steps, parts)):
        if balance.provisional:
            sides = balance.numerator, balance.denominator
            open_groups[frozenset(balance.parts)] = [
                block for side in sides for block in open_groups.pop(frozenset(side), [side])
            ]
    position = {part: index for index, part in enumerate(parts)}
    for blocks in open_groups.values():
        balances += split(sorted(blocks, key=lambda block: min(map(position.__getitem__, block))))
    return balances


def joined(blocks: Iterable[Group]) -> Group:
    """The parts of several blocks."""
    return tuple(part for block in blocks for part in block)


def membership(blocks: Blocks, parts: Group) -> Floats:
    """Blocks × parts: 1 where the block holds the part."""
    column = {part: index for index, part in enumerate(parts)}
    matrix = np.zeros((len(blocks), len(parts)))
    for row, block in zip(matrix, blocks, strict=True):
        row[[column[part] for part in block]] = 1
    return matrix


def best_first(
    blocks: Blocks, totals: Floats, choose: Callable[[Floats, Floats], tuple[Ints, Ints]]
) -> list[Balance]:
    """Take the best balance, then the best that can stand with it in one partition, and so on.

    A balance leaves three independent problems: inside each of its sides, and among the other
    blocks with its own parts merged into one. `totals` is a vector or matrix that adds up when
    blocks merge; `choose(totals, sizes)` returns the blocks of the two sides.
    """
    balances = []
    problems = [(list(blocks), totals)]
    while problems:
        row, totals = problems.pop()
        if len(row) < 2:
            continue
        sides = choose(totals, np.array([len(block) for block in row], dtype=float))
        top, bottom = (joined(row[i] for i in np.sort(side)) for side in sides)
        balance = Balance(top, bottom)
        balances.append(balance)
        for side in map(np.sort, sides):
            problems.append(([row[i] for i in side], totals[np.ix_(*[side] * totals.ndim)]))
        used = np.concatenate(sides)
        rest = np.delete(np.arange(len(row)), used)
        for _ in range(totals.ndim):
            totals = np.concatenate([totals[rest], totals[used].sum(axis=0, keepdims=True)]).T
        problems.append(([*(row[i] for i in rest), balance.parts], totals))
    return balances


def best_ends(
    scores: Floats, sizes: Floats, merit: Callable[[Ints, Floats, Floats], Floats]
) -> tuple[Ints, Ints]:
    """The best balance of some highest-scoring blocks over some lowest-scoring ones.

    `merit(order, r, s)` is the squared difference of the sides' means, as a matrix over the
    r parts (a column) from the start of `order` and the s parts (a row) from its end.
    """
    order = np.argsort(-scores, kind="stable")
    r, s = np.cumsum(sizes[order])[:, None], np.cumsum(sizes[order[::-1]])
    table = np.where(r + s <= s[-1], merit(order, r, s) * (r * s / (r + s)), -np.inf)
    top, bottom = divmod(int(table.argmax()), len(order))
    return order[: top + 1], order[-bottom - 1 :]


def pivot_splitter(names: Group, first: object) -> Splitter:
    """See `SBP.pivot`."""
    if first is not None and str(first) not in names:
        raise CodaError(f"'{first}' is not one of the parts.{did_you_mean(first, names)}")

    def split(blocks: Blocks) -> list[Balance]:
        row = sorted(blocks, key=lambda block: first is None or str(first) not in block)
        return [Balance(row[i], joined(row[i + 1 :])) for i in range(len(row) - 1)]

    return split
