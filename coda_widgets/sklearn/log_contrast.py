"""The zero-sum lasso as a regressor and a classifier."""

from contextlib import suppress
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import check_consistent_length, check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from ..arrays import Floats, Ints, Mask
from ..errors import CodaError, invalid
from ..geometry.totals import Total
from ..selection.lasso import Lasso, Path, StalledError
from ..selection.losses import LogisticLoss, Loss, SquaredLoss
from ..selection.validation import MOST_PARTS, Columns, Problem, cross_validate, finished
from ..spec import Spec
from ..standard import column_names
from ..text import counted, listing
from .log_parts import LogParts, checked_amounts, feature_names

_FEWEST_TO_VALIDATE = 3

_DOCUMENTATION = """

    It minimises the mean loss plus `alpha` × Σ|coefficient| over the logs of the parts, whose
    coefficients add up to zero. The total and the covariates are not penalised.

    Parameters
    ----------
    alpha
        The penalty. By default it is chosen by 10-fold cross-validation, with the rule of one
        standard error, among those that leave at most `max_parts` parts.
    covariates
        The names or positions of the columns of X that are numeric covariates, and not parts.
    total
        None, "geometric" or "sum".
    zeros
        A method of `replace_zeros`, learnt from the training rows. None refuses zeros.
    random_state
        Decides the folds.

    Attributes
    ----------
    coef_
        For each column of X, the coefficient of a part's log or of a covariate.
    weights_
        Those of the chosen parts, by name and largest first.
    intercept_, total_coef_, alpha_
        The other coefficients, and the penalty in use.
    """


class _LogContrast(BaseEstimator):
    def __init__(
        self,
        alpha: float | None = None,
        *,
        covariates: Any = (),
        total: str | None = None,
        zeros: str | None = "multiplicative",
        max_parts: int = MOST_PARTS,
        random_state: Any = 0,
    ) -> None:
        self.alpha = alpha
        self.covariates = covariates
        self.total = total
        self.zeros = zeros
        self.max_parts = max_parts
        self.random_state = random_state

    def _fit(self, X: Floats, loss: Loss, groups: Any) -> None:
        self._check_parameters()
        names = np.array(feature_names(self), object)
        self._is_part = ~np.isin(np.arange(len(names)), self._covariate_positions())
        amounts, parts = checked_amounts(self, X[:, self._is_part]), tuple(names[self._is_part])
        self._log_parts = LogParts.learn(amounts, parts, self.zeros)
        whole = self._columns(self._log_parts, X)
        if self.alpha is None:
            units = np.arange(len(X)) if groups is None else _units(groups, X)

            def columns(rows: Mask) -> Columns:
                if rows.all() or amounts.all():
                    return whole
                return self._columns(LogParts.learn(amounts[rows], parts, self.zeros), X)

            path = self._validated(Problem(loss, columns, units, self.max_parts))
        else:
            path = _down_to(self.alpha, whole, loss)

        weights, fixed = np.zeros(len(parts)), path.fixed[-1]
        weights[self._log_parts.seen] = path.weights[-1]
        self.coef_ = np.empty(len(names))
        self.coef_[self._is_part] = weights
        self.coef_[~self._is_part] = fixed[: len(names) - len(parts)]
        self.total_coef_ = float(fixed[len(names) - len(parts) :].sum())
        self.intercept_, self.alpha_ = float(path.intercepts[-1]), float(path.penalties[-1])
        by_name = pd.Series(weights, pd.Index(parts, name="part"), name="weight")
        self.weights_ = by_name[by_name != 0].sort_values(ascending=False, kind="stable")
        self._solution = path[-1:]

    def _check_parameters(self) -> None:
        alpha, most = self.alpha, self.max_parts
        if alpha is not None and not (isinstance(alpha, Real) and float(alpha) > 0):
            raise invalid("alpha", alpha, "a positive number, or None")
        if not (isinstance(most, Integral) and int(most) >= 2):
            raise invalid("max_parts", most, "a whole number from 2 up")

    def _covariate_positions(self) -> list[int]:
        names = feature_names(self)
        position = {str(i): i for i in range(len(names))} | {x: i for i, x in enumerate(names)}
        wanted = column_names(self.covariates)
        if absent := [name for name in wanted if name not in position]:
            raise CodaError(f"covariates= has {listing(absent)}, but X has {listing(names)}.")
        if len(names) - len(set(wanted)) < 2:
            raise CodaError("X needs at least two parts beside the covariates.")
        return [position[name] for name in wanted]

    def _columns(self, log_parts: LogParts, X: Floats) -> Columns:
        """A part that was never seen is left out: its constant stand-in would measure size."""
        logs, fixed = log_parts(X[:, self._is_part])[:, log_parts.seen], X[:, ~self._is_part]
        parts = np.array(log_parts.parts, object)[log_parts.seen].tolist()
        if (total := Total.of(Spec(total=self.total).total, parts)).kind != "none":
            fixed = np.column_stack([fixed, total.values(logs, parts)])
        return Columns(logs, fixed)

    def _validated(self, problem: Problem) -> Path:
        everyone = np.ones(len(problem.units), bool)
        for rows in (everyone, *problem.loss.needs().values()):
            if (count := len(np.unique(problem.units[rows]))) < _FEWEST_TO_VALIDATE:
                raise CodaError(
                    f"To choose alpha takes {_FEWEST_TO_VALIDATE} samples or groups, of each class "
                    f"if there are classes, but it has {counted(count, 'sample')}. Give alpha=."
                )
        random = np.random.default_rng(check_random_state(self.random_state).randint(2**31))
        try:
            validated = finished(cross_validate(problem, everyone, random))
        except StalledError:
            raise _no_solution() from None
        return validated.path[: validated.step + 1]

    def _linear_predictor(self, X: Any) -> Floats:
        check_is_fitted(self)
        X = validate_data(self, X, dtype=np.float64, reset=False)
        checked_amounts(self, X[:, self._is_part])
        return self._solution.linear_predictor(*self._columns(self._log_parts, X))[0]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.positive_only = not len(column_names(self.covariates))
        return tags


class LogContrastRegressor(RegressorMixin, _LogContrast):
    __doc__ = f"Least squares on the log-contrast of a few parts.{_DOCUMENTATION}"

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """While `alpha` is chosen, the rows of each of the `groups` stay in one fold."""
        X, y = validate_data(self, X, y, dtype=np.float64, y_numeric=True, ensure_min_features=2)
        self._fit(X, SquaredLoss(y.astype(np.float64)), groups)
        return self

    def predict(self, X: Any) -> Floats:
        return self._linear_predictor(X)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.regressor_tags.poor_score = True  # the checks' data are no compositions
        return tags


class LogContrastClassifier(ClassifierMixin, _LogContrast):
    __doc__ = f"Logistic regression on the log-contrast of a few parts.{_DOCUMENTATION}"

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """While `alpha` is chosen, the rows of each of the `groups` stay in one fold."""
        X, y = validate_data(self, X, y, dtype=np.float64, ensure_min_features=2)
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        if len(self.classes_) != 2:
            raise CodaError(
                "Only binary classification is supported, but y has "
                f"{counted(len(self.classes_), 'class', 'classes')}. For more, wrap this in "
                "OneVsRestClassifier."
            )
        self._fit(X, LogisticLoss(codes.astype(np.float64)), groups)
        return self

    def predict_proba(self, X: Any) -> Floats:
        log_odds = self._linear_predictor(X)
        return expit(np.column_stack([-log_odds, log_odds]))

    def predict(self, X: Any) -> np.ndarray:
        is_later = self._linear_predictor(X) > 0
        return self.classes_[is_later.astype(int)]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.classifier_tags.poor_score = True  # the checks' data are no compositions
        return tags


def _units(groups: Any, X: Floats) -> Ints:
    check_consistent_length(groups, X)
    return pd.factorize(np.asarray(groups), use_na_sentinel=False)[0]


def _down_to(alpha: float, columns: Columns, loss: Loss) -> Path:
    """Some larger penalties give it a good start."""
    with suppress(StalledError):
        lasso = Lasso(columns.logs, loss, columns.fixed)
        larger = lasso.penalties()
        penalties = np.append(larger[larger > alpha][::3], alpha)
        if len(path := lasso.path(penalties)) == len(penalties):
            return path
    raise _no_solution()


def _no_solution() -> CodaError:
    return CodaError(
        "The fit has no finite solution, as when the classes are perfectly separated. Raise alpha, "
        "or leave out a covariate that separates them."
    )
