"""Three parts or groups of parts, and what the model predicts as their shares change."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from ..arrays import Floats
from ..design.terms import CovariateTerm, Term
from ..errors import CodaError
from ..geometry.balance import Group, side_label
from ..geometry.sbp import SBP
from ..geometry.simplex import shares_of
from ..geometry.totals import log_sum
from ..interpret.start import Start
from ..interpret.survival import Horizon
from ..models.nested import NestedModels
from ..models.regression import Regression
from ..names import Names
from ..standard import column_names
from ..text import did_you_mean, listing
from .description import Description
from .distributions import expected_response


@dataclass(frozen=True)
class Corners:
    """Three groups of parts. A group's amount is the sum of its parts."""

    groups: tuple[Group, ...]

    @classmethod
    def of(cls, choice: Sequence[Any], parts: Sequence[str]) -> Self:
        """From three entries, each a part or a list of parts."""
        is_list = isinstance(choice, Iterable) and not isinstance(choice, str)
        groups = tuple(map(column_names, choice)) if is_list else ()
        if len(groups) != 3 or not all(groups):
            raise CodaError(
                "A ternary diagram needs three corners, each a part or a list of parts, as in "
                "['a', ['b', 'c'], 'd']."
            )
        named = [part for group in groups for part in group]
        for part in named:
            if part not in parts:
                raise CodaError(
                    f"'{part}' is not one of the parts, {listing(parts)}."
                    + did_you_mean(part, parts)
                )
            if named.count(part) > 1:
                raise CodaError(f"'{part}' is listed twice. Each part can be in one corner only.")
        return cls(groups)

    @classmethod
    def around(cls, sbp: SBP, key: str | None = None) -> Self:
        """The groups that a balance and its neighbour in the tree tell apart; by default y1's."""
        if len(sbp.parts) < 3:
            raise CodaError("A ternary diagram needs three parts, and the composition has two.")
        by_group = {frozenset(balance.parts): balance for balance in sbp.balances}
        chosen = next((each for each in sbp.balances if each.key == key), None)
        chosen = chosen or by_group[frozenset(sbp.parts)]
        if len(chosen.parts) == 2:
            pair = set(chosen.parts)
            parent = next(b for b in sbp.balances if pair in (set(b.numerator), set(b.denominator)))
            other = parent.denominator if set(parent.numerator) == pair else parent.numerator
            return cls((chosen.numerator, chosen.denominator, other))
        smaller, larger = sorted((chosen.numerator, chosen.denominator), key=len)
        split = by_group[frozenset(larger)]
        return cls((split.numerator, split.denominator, smaller))

    def labels(self, names: Names) -> list[str]:
        return [side_label(tuple(names.each(group))) for group in self.groups]

    def log_amounts(self, log_parts: Floats, parts: Sequence[str]) -> Floats:
        """Rows × 3."""
        return np.column_stack([log_sum(log_parts[:, each]) for each in self._columns(parts)])

    def shares(self, log_parts: Floats, parts: Sequence[str]) -> Floats:
        """Rows × 3, each row summing to 1."""
        return shares_of(self.log_amounts(log_parts, parts))

    def compositions(self, shares: Floats, start: Floats, parts: Sequence[str]) -> Floats:
        """Log parts that have these shares, and are otherwise as in the log parts `start`."""
        logs = np.tile(start, (len(shares), 1))
        moves = np.log(shares) - np.log(self.shares(start[None], parts))
        for columns, move in zip(self._columns(parts), moves.T, strict=True):
            logs[:, columns] += move[:, None]
        return logs

    def _columns(self, parts: Sequence[str]) -> list[list[int]]:
        return [[parts.index(part) for part in group] for group in self.groups]


def fitted_surface(result: Regression, corners: Corners, shares: Floats) -> Floats:
    """The expected response at each row of `shares`: for one unit of exposure, or by a `Horizon`.

    All else is as at the data's centre: the total, the three groups' combined share and their
    make-up, and the covariates' columns.
    """
    total, parts, start = result.total, result.parts, Description.of(result).mean_logs
    logs = corners.compositions(shares, start, parts)
    if total.kind != "none":
        here, grown = (total.values(each[None], parts)[0] for each in (start, start + 1))
        logs += ((here - total.values(logs, parts)) / (grown - here))[:, None]
    matrix = Start.centre(result).matrix(logs)[1:]
    for term, means in result.nested.remember(
        "mean columns", lambda: _mean_columns(result)
    ).items():
        matrix[:, result.design.places[term]] = means
    eta = result.main.estimates.combine(matrix).values
    if result.sample.survival is not None:
        return Horizon.of(result).risks(eta)
    return expected_response(result.nested, eta)


def _mean_columns(result: Regression) -> dict[Term, Floats]:
    """Of each category but the moderator: the share of the rows in each level."""
    sample = result.sample
    return {
        term: np.bincount(term.coding.values, sample.case_weights)[1:] / sample.observations
        for term in result.design.terms
        if isinstance(term, CovariateTerm) and term.coding.levels and term.name != result.spec.by
    }


def observed_response(nested: NestedModels, rows: Any) -> Floats:
    """The response on the scale of `fitted_surface`: per unit of exposure, or as a level's rank."""
    values, offset = nested.response.values[rows], nested.sample.offset
    if nested.family.has_thresholds:
        return values + 1.0
    return values if offset is None else values / np.exp(offset[rows])
