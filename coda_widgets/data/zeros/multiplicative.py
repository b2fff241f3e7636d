"""A fixed fraction of the detection limit (Martín-Fernández, Barceló-Vidal and Pawlowsky 2003)."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats

FRACTION = 0.65


@dataclass(frozen=True)
class FractionOfLimit:
    """In a closed row, the stand-in is that fraction once the row is back at its sum."""

    closed: bool

    def impute(self, amounts: Floats, limits: Floats) -> Floats:
        """An array like `amounts` that has the stand-in for each of its zeros."""
        if not self.closed:
            return FRACTION * limits
        return amounts_for_shares(amounts, FRACTION * limits / amounts.sum(axis=1, keepdims=True))


def amounts_for_shares(amounts: Floats, shares: Floats) -> Floats:
    """The amounts that give the zeros these shares, beside the seen amounts as they are.

    In a nearly empty row the shares may add up to more than the whole, which would leave the
    seen parts negative. Together they get no more than `FRACTION` of it.
    """
    taken = shares.sum(axis=1, where=amounts == 0, keepdims=True)
    allowed = np.minimum(taken, FRACTION)
    return shares * (allowed / taken * amounts.sum(axis=1, keepdims=True) / (1 - allowed))
