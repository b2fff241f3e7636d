"""The Aitchison geometry of the simplex, and its log-ratio coordinates.

Every function takes one composition (a vector or Series) or one a row (a matrix or DataFrame),
and answers in the same form, with the same labels.
"""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..errors import CodaError
from ..text import did_you_mean, listing
from .labelled import Labelled
from .logs import centred, log_covariance
from .sbp import SBP


def shares_of(logs: Floats) -> Floats:
    """exp(logs), closed to 1 without overflow."""
    shares = logs - logs.max(axis=-1, keepdims=True)
    np.exp(shares, out=shares)
    shares /= shares.sum(axis=-1, keepdims=True)
    return shares


def variation_of(covariance: Floats) -> Floats:
    """The variation matrix that goes with a covariance of log parts or clr coordinates."""
    own = np.diag(covariance)
    return np.maximum(own[:, None] + own - 2 * covariance, 0)


def closure(x: Any, total: float = 1.0) -> Any:
    """Each row rescaled to sum to `total`. Zeros are allowed."""
    rows = Labelled.of_parts(x, zeros=True)
    sums = rows.values.sum(axis=-1, keepdims=True)
    empty = np.broadcast_to(sums == 0, rows.values.shape)
    rows.refuse(empty, "zero", "So is every other part there, which leaves no shares.")
    return rows.rows(rows.values * (total / sums))


def perturb(x: Any, y: Any) -> Any:
    """x ⊕ y: the closed product of matching parts, the simplex's addition."""
    rows, other = Labelled.of_parts(x).matched(Labelled.of_parts(y))
    return rows.rows(shares_of(np.log(rows.values) + np.log(other)))


def power(x: Any, exponent: Any) -> Any:
    """exponent ⊗ x: the closed powers of the parts. The exponent is a number, or one a row."""
    rows = Labelled.of_parts(x)
    factor = np.asarray(exponent, dtype=float)
    if factor.ndim > 1 or (factor.ndim == 1 and rows.values.shape[:-1] not in ((), factor.shape)):
        raise CodaError("The exponent is a number, or one number for each row: power(x, 2).")
    return rows.rows(shares_of(np.log(rows.values) * factor[..., None]))


def inner(x: Any, y: Any) -> Any:
    """The Aitchison inner product, Σ clr(x) · clr(y), of each pair of rows."""
    rows, other = Labelled.of_parts(x).matched(Labelled.of_parts(y))
    return rows.per_row((centred(np.log(rows.values)) * centred(np.log(other))).sum(axis=-1))


def norm(x: Any) -> Any:
    """The Aitchison norm of each row: its distance from equal shares."""
    rows = Labelled.of_parts(x)
    return rows.per_row(np.linalg.norm(centred(np.log(rows.values)), axis=-1))


def distance(x: Any, y: Any) -> Any:
    """The Aitchison distance between each pair of rows."""
    rows, other = Labelled.of_parts(x).matched(Labelled.of_parts(y))
    return rows.per_row(np.linalg.norm(centred(np.log(rows.values) - np.log(other)), axis=-1))


def clr(x: Any) -> Any:
    """Centred log-ratios: ln(part / geometric mean of the row)."""
    rows = Labelled.of_parts(x)
    return rows.rows(centred(np.log(rows.values)))


def clr_inv(z: Any) -> Any:
    """The shares, summing to 1, that have these centred log-ratios."""
    rows = Labelled.of(z)
    return rows.rows(shares_of(rows.values))


def alr(x: Any, reference: Any = None) -> Any:
    """Additive log-ratios, labelled `ln(part / reference)`. The reference defaults to the last."""
    rows = Labelled.of_parts(x)
    names = list(rows.names)
    at = _position(reference, names)
    logs = np.log(rows.values)
    below = names.pop(at)
    labels = [f"ln({name} / {below})" for name in names]
    return rows.rows(np.delete(logs, at, axis=-1) - logs[..., [at]], labels)


def alr_inv(z: Any, parts: Sequence[Any] | None = None, reference: Any = None) -> Any:
    """The shares that have these additive log-ratios.

    Coordinates labelled by `alr` name their own parts; `parts` then only sets their order.
    """
    rows = Labelled.of(z)
    ratios = [re.fullmatch(r"ln\((.*) / (.*)\)", name, re.S) for name in rows.names]
    if parts is None and all(ratios):
        found = [ratio for ratio in ratios if ratio]
        parts, reference = [*(ratio[1] for ratio in found), found[0][2]], None
    names = list(map(str, range(rows.width + 1) if parts is None else parts))
    if len(names) != rows.width + 1:
        raise CodaError(
            f"{rows.width} log-ratios describe {rows.width + 1} parts, not {len(names)}."
        )
    if reference is None and ratios[0]:
        reference = ratios[0][2]
    at = _position(reference, names)
    labels = [f"ln({name} / {names[at]})" for name in names if name != names[at]]
    return rows.rows(shares_of(np.insert(rows.ordered(labels), at, 0, axis=-1)), names)


def ilr(x: Any, sbp: Any = None) -> Any:
    """The balances y1, y2, … of an SBP (by default, the pivot partition of the columns).

    Labelled parts are found by name; those of an array follow `sbp.parts`.
    """
    if sbp is not None and isinstance(x, pd.DataFrame | pd.Series):
        labels, wanted = x.axes[-1].map(str), SBP(sbp).parts
        if absent := [part for part in wanted if part not in labels]:
            raise CodaError(f"The data have no {listing(absent)}, which the partition needs.")
        x = x.loc[:, labels.isin(wanted)] if isinstance(x, pd.DataFrame) else x[labels.isin(wanted)]
    rows = Labelled.of_parts(x)
    sbp = SBP.pivot(rows.names) if sbp is None else SBP(sbp)
    basis = sbp.contrasts(None if rows.columns is None else rows.names)
    if len(basis) != rows.width:
        raise CodaError(f"The partition has {len(basis)} parts, but the data have {rows.width}.")
    return rows.rows(np.log(rows.values) @ basis, sbp.ids)


def ilr_inv(z: Any, sbp: Any = None) -> Any:
    """The shares, in the order of `sbp.parts`, that have these balances."""
    rows = Labelled.of(z)
    sbp = SBP.pivot(range(rows.width + 1)) if sbp is None else SBP(sbp)
    if len(sbp.ids) != rows.width:
        raise CodaError(f"The partition has {len(sbp.ids)} balances, but got {rows.width} values.")
    return rows.rows(shares_of(rows.ordered(sbp.ids) @ sbp.contrasts().T), sbp.parts)


def centre(x: Any) -> Any:
    """The closed geometric mean of the rows that have no missing part."""
    rows = Labelled.of_parts(x)
    logs = centred(np.log(np.atleast_2d(rows.values)))
    if np.isnan(logs).all():
        raise CodaError("A centre needs at least one row with no missing part.")
    return rows.rows(shares_of(np.nanmean(logs, axis=0)))


def variation(x: Any) -> Any:
    """The variation matrix: the variance (divisor n − 1) of ln(part i / part j)."""
    rows = Labelled.of_parts(x)
    matrix = variation_of(log_covariance(np.atleast_2d(rows.values), logged=False))
    return matrix if rows.columns is None else pd.DataFrame(matrix, rows.columns, rows.columns)


def total_variance(x: Any) -> float:
    """The sum of the variances of the balances, which is the same for every SBP."""
    values = np.atleast_2d(Labelled.of_parts(x).values)
    return float(np.trace(log_covariance(values, logged=False)))


def _position(reference: Any, names: list[str]) -> int:
    if reference is None:
        return len(names) - 1
    if str(reference) in names:
        return names.index(str(reference))
    if isinstance(reference, int) and -len(names) <= reference < len(names):
        return reference % len(names)
    raise CodaError(
        f"The reference '{reference}' is not one of the parts, {listing(names)}."
        + did_you_mean(reference, names)
    )
