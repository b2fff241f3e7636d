"""Which balance became which, as edits changed their parts and so their keys."""

from collections.abc import Collection

from ...errors import CodaError
from ...geometry.sbp import SBP, Balance

_MOST_REMEMBERED = 20_000


class Lineage:
    """Lets an edit that was made on an older drawing of the tree find its balance."""

    def __init__(self) -> None:
        self._origins: dict[str, str] = {}

    def copy(self) -> "Lineage":
        other = Lineage()
        other._origins = self._origins.copy()
        return other

    def origin(self, key: str) -> str:
        """The key that this balance had before any edit."""
        return self._origins.get(key, key)

    def record(self, before: SBP, after: SBP, moved: Collection[str]) -> None:
        """Note an edit. A balance lives on where its unmoved parts are still set apart."""
        gone = set(moved)
        old, new = ({balance.key: balance for balance in sbp.balances} for sbp in (before, after))
        forebears = {_landmarks(old[key], gone): key for key in old.keys() - new.keys()}
        for key in new.keys() - old.keys():
            landmarks = _landmarks(new[key], gone)
            if None not in landmarks and landmarks in forebears:
                self._origins[key] = self.origin(forebears[landmarks])
        while len(self._origins) > _MOST_REMEMBERED:
            del self._origins[next(iter(self._origins))]

    def heir(self, sbp: SBP, key: str) -> Balance | None:
        """The balance with this key, or the one that it has become."""
        origin = self.origin(key)
        heirs = [balance for balance in sbp.balances if self.origin(balance.key) == origin]
        return min(heirs, key=lambda balance: balance.key != key, default=None)

    def find(self, sbp: SBP, key: str) -> Balance:
        """Like `heir`, for an edit, which is refused if there is none."""
        if balance := self.heir(sbp, key):
            return balance
        raise CodaError("An earlier change removed that balance, so this edit was not made.")


def _landmarks(balance: Balance, moved: set[str]) -> frozenset[str | None]:
    """One unmoved part from each side. No other balance separates the two."""
    sides = balance.numerator, balance.denominator
    return frozenset(min(set(side) - moved, default=None) for side in sides)
