"""Principal balances: each has the most variance that the ones before it allow."""

import numpy as np

from ..arrays import Floats, Ints
from ..errors import CodaError
from ..text import listing
from .balance import Balance, Group
from .suggest import Blocks, Splitter, best_ends, best_first, membership

METHODS = ("auto", "exact", "constrained", "ward")
# D parts have about 3^D / 2 balances, so each further part triples the time.
EXACT_LIMIT = 19
_CANDIDATES_AT_ONCE = 250_000
_FULL_EIGEN_LIMIT = 80


def principal_splitter(covariance: Floats, names: Group, method: str) -> Splitter:
    """Takes first the balance of most variance. See `SBP.principal` for the methods."""
    if method not in METHODS:
        raise CodaError(f"There is no method '{method}'. Choose {listing(METHODS, last='or')}.")

    def split(blocks: Blocks) -> list[Balance]:
        if method == "exact" and len(blocks) > EXACT_LIMIT:
            raise CodaError(
                f"Exact principal balances try every balance, which is too slow past "
                f"{EXACT_LIMIT} parts; here are {len(blocks)}. Use 'constrained' or 'ward'."
            )
        member = membership(blocks, names)
        sums = member @ covariance @ member.T
        if method == "ward":
            found = _ward(blocks, sums)
        else:
            exact = method != "constrained" and len(blocks) <= EXACT_LIMIT
            found = best_first(blocks, sums, _exact if exact else _constrained)
        return _in_column_order(found, names)

    return split


def _in_column_order(balances: list[Balance], parts: Group) -> list[Balance]:
    """Variance has no sign, so the side that holds the earliest part is the numerator."""
    position = {part: index for index, part in enumerate(parts)}.__getitem__
    tidy = []
    for balance in balances:
        a, b = (tuple(sorted(x, key=position)) for x in (balance.numerator, balance.denominator))
        tidy.append(Balance(a, b) if position(a[0]) < position(b[0]) else Balance(b, a))
    return tidy


def _assignments(count: int) -> tuple[Floats, Floats]:
    """Every way to put blocks above, below or outside a balance, as two 0/1 matrices."""
    digits = np.arange(3**count)[:, None] // 3 ** np.arange(count) % 3
    return (digits == 1).astype(float), (digits == 2).astype(float)


def _exact(sums: Floats, sizes: Floats) -> tuple[Ints, Ints]:
    """Try every balance, as a pair of assignments of the first and the second half of the blocks.

    Once the first half's counts of parts are fixed, the variance is a dot product of terms from
    one half with terms from the other, so a matrix product tries a great many at once.
    """
    half = len(sizes) // 2
    (up, down), (up2, down2) = _assignments(half), _assignments(len(sizes) - half)
    own, across, own2 = sums[:half, :half], sums[:half, half:], sums[half:, half:]
    squares = [((a @ own) * b).sum(axis=1) for a, b in ((up, up), (down, down), (up, down))]
    terms = np.column_stack([up, down, *squares, np.ones(len(up))])
    counts = np.column_stack([up @ sizes[:half], down @ sizes[:half]])
    above, below = up2 @ sizes[half:], down2 @ sizes[half:]

    best, winner = -np.inf, (0, 0)
    # A balance and its mirror image have the same variance.
    for r1, s1 in np.unique(counts[counts[:, 0] >= counts[:, 1]], axis=0):
        firsts = np.flatnonzero((counts == (r1, s1)).all(axis=1))
        seconds = np.flatnonzero((above + r1 > 0) & (below + s1 > 0))
        if not len(seconds):
            continue
        r, s = above[seconds, None] + r1, below[seconds, None] + s1
        weights = up2[seconds] / r - down2[seconds] / s
        shared = 2 * weights @ across.T
        alone = ((weights @ own2) * weights).sum(axis=1, keepdims=True)
        factors = np.hstack([shared / r, -shared / s, r**-2, s**-2, -2 / (r * s), alone])
        factors *= r * s / (r + s)
        chosen = terms[firsts].T
        step = _CANDIDATES_AT_ONCE // len(firsts)
        for start in range(0, len(seconds), step):
            variances = factors[start : start + step] @ chosen
            row, column = divmod(int(variances.argmax()), len(firsts))
            if variances[row, column] > best:
                best, winner = variances[row, column], (firsts[column], seconds[start + row])
    i, j = winner
    return np.flatnonzero(np.r_[up[i], up2[j]]), np.flatnonzero(np.r_[down[i], down2[j]])


def _constrained(sums: Floats, sizes: Floats) -> tuple[Ints, Ints]:
    """The best balance between the two ends of the first principal component."""
    root = np.sqrt(sizes)
    means = sums / np.outer(sizes, sizes)
    pull = means @ sizes / sizes.sum()
    scaled = (means - pull - pull[:, None] + pull @ sizes / sizes.sum()) * np.outer(root, root)

    def spread(order: Ints, r: Floats, s: Floats) -> Floats:
        # Sums over the leading rows and columns give those over any two ends.
        lead = np.zeros((len(order) + 1,) * 2)
        lead[1:, 1:] = sums[order][:, order].cumsum(axis=0).cumsum(axis=1)
        top = lead.diagonal()[1:, None]
        bottom = (lead[-1, -1] - 2 * lead[-1] + lead.diagonal())[-2::-1]
        between = lead[1:, -1:] - lead[1:, -2::-1]
        return top / r**2 + bottom / s**2 - 2 * between / (r * s)

    return best_ends(_leading_eigenvector(scaled) / root, sizes, spread)


def _leading_eigenvector(matrix: Floats) -> Floats:
    if len(matrix) <= _FULL_EIGEN_LIMIT or not matrix.any():
        return np.linalg.eigh(matrix)[1][:, -1]
    from scipy.sparse.linalg import eigsh

    start = np.random.default_rng(0).normal(size=len(matrix))
    return eigsh(matrix, k=1, which="LA", v0=start, tol=1e-8)[1][:, 0]


def _ward(blocks: Blocks, sums: Floats) -> list[Balance]:
    """Keep merging the two groups whose balance has the least variance."""
    groups = list(blocks)
    sizes = np.array([len(group) for group in groups], dtype=float)
    means = sums / np.outer(sizes, sizes)
    own = means.diagonal()
    cost = (own[:, None] + own - 2 * means) * np.outer(sizes, sizes) / (sizes[:, None] + sizes)
    np.fill_diagonal(cost, np.inf)
    balances = []
    for _ in range(len(groups) - 1):
        i, j = divmod(int(cost.argmin()), len(groups))
        balances.append(Balance(groups[i], groups[j]))
        merged = (sizes + sizes[i]) * cost[i] + (sizes + sizes[j]) * cost[j] - sizes * cost[i, j]
        cost[i] = cost[:, i] = merged / (sizes + sizes[i] + sizes[j])
        cost[j] = cost[:, j] = np.inf
        groups[i] += groups[j]
        sizes[i] += sizes[j]
    return balances
