"""Diagnostics as tables: those by row, and the grouped ones that hold no row's own values."""

from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from ..arrays import Floats
from ..errors import CodaError
from ..estimators.fit import Fit
from ..models.model import Model
from ..names import UNLABELLED, Names
from .diagnosis import Diagnosis
from .distributions import distribution, exceedance
from .groups import Groups, weighted_quantiles
from .influence import ALONE

Columns = dict[str, Any]  # a table as plain lists and arrays

_PERCENTILES = np.array([0.1, 0.5, *range(1, 100), 99.5, 99.9]) / 100


def residuals(diagnosis: Diagnosis) -> pd.DataFrame:
    """See `Result.residuals`."""
    observed = diagnosis.by_row(lambda rows: rows.observed)
    fitted = diagnosis.by_row(lambda rows: rows.mean)
    columns = {
        "observed": observed,
        "fitted": fitted,
        "linear_predictor": diagnosis.eta,
        "response": observed - fitted,
        "pearson": _pearson(diagnosis),
        "deviance": diagnosis.by_row(lambda rows: rows.deviance_residuals),
        "working": diagnosis.working[0],
        "quantile": diagnosis.quantile_residuals(),
    }
    return pd.DataFrame(columns, index=diagnosis.sample.index)


def influence(diagnosis: Diagnosis) -> pd.DataFrame:
    """See `Result.influence`."""
    sample, fit, measures = diagnosis.sample, diagnosis.fit, diagnosis.influence
    rest = np.where(measures.leverage < ALONE, 1 - measures.leverage, np.nan)
    weights = 1.0 if sample.survey_weights is None else sample.survey_weights
    columns = {
        "position": sample.positions,
        "leverage": measures.leverage,
        "std_residual": _pearson(diagnosis) * np.sqrt(weights / (rest * fit.dispersion)),
        "cooks_distance": measures.cooks_distance,
        "shift": np.sqrt(fit.n_coefficients * measures.cooks_distance),
    }
    return pd.DataFrame(columns, index=sample.index)


def residual_bands(diagnosis: Diagnosis) -> Columns:
    """The mean and spread of the charted residuals, in groups along the fitted value."""
    cases = diagnosis.trusted_cases
    fitted = diagnosis.fitted[cases.rows]
    groups = Groups(fitted, cases.weight, cases.count, most=12)
    mean = groups.mean(cases.residual)
    is_log = diagnosis.nested.family.scale.is_log
    return {
        "fitted": np.exp(groups.mean(np.log(fitted))) if is_log else groups.mean(fitted),
        "mean": mean,
        "std_error": groups.std_error(cases.residual),
        "spread": np.sqrt(groups.mean((cases.residual - mean[groups.codes]) ** 2)),
        "n": groups.total,
    }


def percentiles(diagnosis: Diagnosis) -> tuple[Floats, Floats]:
    """Normal and residual percentiles, none so far out that a row or two decide it."""
    cases = diagnosis.cases
    depth = np.minimum(_PERCENTILES, 1 - _PERCENTILES)
    at = _PERCENTILES[depth >= min(3 / effective_size(diagnosis), 0.25)]
    return special.ndtri(at), weighted_quantiles(cases.residual, cases.weight, at)


def effective_size(diagnosis: Diagnosis) -> float:
    """How many equally weighted residuals would tell as much as the charted ones."""
    weight = diagnosis.cases.weight
    return float(weight.sum() ** 2 / (weight**2).sum())


def order_band(diagnosis: Diagnosis, normal: Floats) -> Floats:
    """Where the residuals at these normal quantiles lie 95% of the time, if the model is right."""
    size = effective_size(diagnosis)
    rank = np.clip(special.ndtr(normal) * size + 0.5, 1, size)
    return special.ndtri(special.betaincinv(rank, size + 1 - rank, [[0.025], [0.975]]))


def calibration(diagnosis: Diagnosis, critical: float, names: Names = UNLABELLED) -> Columns:
    """See `Result.calibration`. `critical` is the intervals' half-width in standard errors."""
    nested, groups = diagnosis.nested, diagnosis.groups
    y, levels, response = (
        nested.response.values,
        nested.response.levels,
        names(nested.response.name),
    )
    if nested.family.has_thresholds:
        above = exceedance(nested, diagnosis.eta)
        outcomes = {
            f"{response} > {level}": (y > cut, above[:, cut])
            for cut, level in enumerate((levels or ())[:-1])
        }
    else:
        name = f"{response} = {levels[1]}" if levels else response
        # A row's mean may rest on its time or its group, as well as on the linear predictor.
        outcomes = {name: (y, diagnosis.by_row(lambda rows: rows.mean))}
    if (trials := diagnosis.sample.trials) is not None:
        cases = trials * (1 if (f := diagnosis.sample.frequencies) is None else f)
        groups = Groups(diagnosis.eta, groups.weights * trials, cases)
    tables = []
    for outcome, (observed, predicted) in outcomes.items():
        mean = groups.mean(np.asarray(observed, dtype=float))
        if nested.family.scale.is_probability and not nested.family.scale.is_proportion:
            low, high = _wilson(mean, groups.effective, critical)
        else:
            margin = critical * groups.std_error(observed - predicted)
            low, high = mean - margin, mean + margin
        if nested.family.scale.is_proportion:
            low, high = np.clip([low, high], 0, 1)
        tables.append(
            {
                "outcome": np.repeat(outcome, len(mean)),
                "predicted": groups.mean(predicted),
                "observed": mean,
                "ci_low": np.maximum(low, 0) if nested.family.scale.is_log else low,
                "ci_high": high,
                "n": groups.total,
            }
        )
    return {name: np.concatenate([table[name] for table in tables]) for name in tables[0]}


def spread(diagnosis: Diagnosis) -> Columns:
    """The squared errors seen and those that the model expects, along the fitted value."""
    groups = diagnosis.groups
    errors = diagnosis.by_row(lambda rows: (rows.observed - rows.mean) ** 2)
    variance = diagnosis.by_row(lambda rows: rows.variance) * diagnosis.fit.dispersion
    return {
        "fitted": groups.mean(diagnosis.fitted),
        "observed": groups.mean(errors),
        "expected": groups.mean(variance),
        "n": groups.total,
    }


def can_be_overdispersed(diagnosis: Diagnosis) -> bool:
    """Whether the response is a count, whose family fixes its variance."""
    return "overdispersion" in diagnosis.nested.checks


def overdispersion(diagnosis: Diagnosis) -> dict[str, float]:
    """See `Result.overdispersion`."""
    if not can_be_overdispersed(diagnosis):
        raise CodaError(
            f"Overdispersion is a matter for counts, not the {diagnosis.nested.family.name} "
            "family. It needs poisson, negbin, or logit or probit with trials."
        )
    fit, weights = Fit.of(diagnosis.fit.conditional), diagnosis.sample.case_weights_or_ones
    rows = distribution(diagnosis.nested, diagnosis.eta)
    statistic = fit.pearson_ratio * fit.df_resid
    return {
        "ratio": fit.pearson_ratio,
        "statistic": statistic,
        "df": fit.df_resid,
        "p_value": float(special.chdtrc(fit.df_resid, statistic)),
        "tempered_ratio": diagnosis.nested.dispersion.ratio,
        "zeros_observed": float(weights @ (rows.observed == 0)),
        "zeros_expected": float(weights @ rows.zero_probability),
    }


def proportional_odds(diagnosis: Diagnosis, model: Model) -> pd.DataFrame:
    """See `Result.proportional_odds`."""
    splits, terms = diagnosis.splits, model.terms
    overall, df = splits.overall
    each, steps = splits.chi_squares(model.weights), len(splits.fits) - 1
    p_values = model.reference.joint_p_value
    slopes = dict(zip(splits.fits, splits.slopes(model.weights)[0].T, strict=True))
    cuts = [f"{low}|{high}" for low, high in pairwise(diagnosis.nested.response.levels or ())]
    columns = {
        "label": ["all terms", *terms["label"]],
        "statistic": np.append(overall, each),
        "df": [df, *[steps] * len(each)],
        "p_value": np.append(p_values(overall, df), p_values(each, steps)),
        "estimate": np.append(np.nan, terms["estimate"]),
        **{cut: np.append(np.nan, slopes.get(cut, each * np.nan)) for cut in cuts},
    }
    return pd.DataFrame(columns, index=pd.Index(["overall", *terms["term"]], name="term"))


def _pearson(diagnosis: Diagnosis) -> Floats:
    return diagnosis.by_row(
        lambda rows: (rows.observed - rows.mean) / np.sqrt(np.maximum(rows.variance, 1e-300))
    )


def _wilson(share: Floats, size: Floats, critical: float) -> tuple[Floats, Floats]:
    """Wilson's interval, which keeps a width where a group has no events."""
    pull = critical**2 / size
    margin = np.sqrt(pull * np.maximum(share * (1 - share), 0) + pull**2 / 4)
    return (share + pull / 2 - margin) / (1 + pull), (share + pull / 2 + margin) / (1 + pull)
