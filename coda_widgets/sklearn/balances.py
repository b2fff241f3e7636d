"""A transformer from parts to balances."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from ..arrays import Floats
from ..errors import CodaError, invalid
from ..geometry.logs import log_covariance
from ..geometry.sbp import SBP, principal_partition
from ..geometry.totals import Total
from ..spec import Spec
from ..text import listing
from .log_parts import LogParts, checked_amounts, feature_names

_LEARNT = {"principal": "auto", "ward": "ward"}


class Balances(TransformerMixin, BaseEstimator):
    """Turns parts into the balances `y1`, `y2`, … of a partition, and any total `t`.

    Parameters
    ----------
    sbp
        An `SBP` or its nested pairs, matched to a table's columns by name; columns that it lacks
        are not used. "principal" or "ward" learns one from the training rows. By default, a
        balanced partition of all columns.
    total
        None, "geometric", "sum", or a list of parts.
    zeros
        A method of `replace_zeros`, learnt from the training rows. None refuses zeros.

    Attributes
    ----------
    sbp_
        The partition in use. Its `labels` say what each balance compares.
    """

    def __init__(
        self, sbp: Any = None, *, total: Any = None, zeros: str | None = "multiplicative"
    ) -> None:
        self.sbp = sbp
        self.total = total
        self.zeros = zeros

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn the replacement of zeros, and any partition that is to be learnt."""
        X = validate_data(self, X, dtype=np.float64, ensure_min_features=2)
        names = feature_names(self)
        sbp = None if self.sbp is None or isinstance(self.sbp, str) else SBP(self.sbp)
        parts = names if sbp is None else sbp.parts
        self._columns = self._positions(parts, names)
        amounts = self._amounts(X)
        self._log_parts = LogParts.learn(amounts, parts, self.zeros)
        self.sbp_ = sbp or self._partition(self._log_parts(amounts), parts)
        self._total = Total.of(Spec(total=self.total).total, parts)
        return self

    def transform(self, X: Any) -> Floats:
        """Rows × balances, and then the total if there is one."""
        check_is_fitted(self)
        logs = self._log_parts(self._amounts(validate_data(self, X, dtype=np.float64, reset=False)))
        balances = logs @ self.sbp_.contrasts()
        if self._total.kind == "none":
            return balances
        return np.column_stack([balances, self._total.values(logs, self.sbp_.parts)])

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """`y1`, `y2`, … and any `t`, as in `Result.coordinates`."""
        check_is_fitted(self)
        if input_features is not None:
            if len(input_features) != self.n_features_in_:
                raise CodaError(
                    f"input_features should have length equal to {self.n_features_in_}."
                )
            if list(input_features) != list(getattr(self, "feature_names_in_", input_features)):
                raise CodaError("input_features is not equal to feature_names_in_.")
        total = [] if self._total.kind == "none" else ["t"]
        return np.array([*self.sbp_.ids, *total], dtype=object)

    def _amounts(self, X: Floats) -> Floats:
        return checked_amounts(self, X[:, self._columns])

    def _positions(self, parts: tuple[str, ...], names: tuple[str, ...]) -> list[int]:
        position = {name: i for i, name in enumerate(names)}
        if not hasattr(self, "feature_names_in_"):
            position |= {str(i): i for i in range(len(names))}
            if len(parts) == len(names) and position.keys().isdisjoint(parts):
                return list(range(len(parts)))  # an array is in the partition's own order
        if absent := [part for part in parts if part not in position]:
            raise CodaError(
                f"The partition has {listing(absent)}, but X has the columns {listing(names)}."
            )
        return [position[part] for part in parts]

    def _partition(self, logs: Floats, parts: tuple[str, ...]) -> SBP:
        if self.sbp is None:
            return SBP.default(parts)
        if self.sbp not in _LEARNT:
            raise invalid("sbp", self.sbp, f"a partition, {listing(_LEARNT, last='or')}")
        return principal_partition(log_covariance(logs), parts, _LEARNT[self.sbp])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.positive_only = True
        return tags
