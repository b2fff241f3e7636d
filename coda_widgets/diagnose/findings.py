"""The checks that suit a fit's family, each as a sentence. None names a row.

A check raises a concern only if the departure is both unlikely by chance and large enough to
matter, since with enough rows every model is rejected.
"""

import numpy as np
import pandas as pd
from scipy import special

from ..arrays import Floats
from ..design.transforms import Logarithm, Spline, spline_knots
from ..errors import CodaError, Remedy
from ..models.advice import overdispersion_caution
from ..text import counted, listing, number, p_phrase
from . import check_data
from .diagnosis import Diagnosis
from .finding import UNLIKELY, Finding
from .groups import evenly_picked
from .influence import ALONE
from .intercept_findings import OF_INTERCEPTS
from .outliers import weights_finding
from .proportional_hazards import Proportionality

_SUGGESTIVE = 0.1
_HARMFUL_CURVE = 0.1  # the correlation of the residuals with a curve
_HARMFUL_SPREAD = 1.5  # the ratio of standard deviations
_HARMFUL_SHIFT = 1.0  # in standard errors
_HARMFUL_COOK = 0.1  # with many coefficients, some combination always shifts by a standard error
_MARKEDLY_LESS = 0.8  # the ratio of variances
_FAR_OUT = 3
_GROSS = 5  # a residual that is too large however few such there are


def applicable(diagnosis: Diagnosis) -> list[str]:
    """The names of the checks that suit the family."""
    return list(diagnosis.nested.checks)


def every_finding(diagnosis: Diagnosis) -> dict[str, Finding]:
    """The outcome of each of the `applicable` checks."""
    return {name: finding(diagnosis, name) for name in applicable(diagnosis)}


def as_table(diagnosis: Diagnosis) -> pd.DataFrame:
    """See `Result.diagnostics`."""
    found = every_finding(diagnosis)
    return pd.DataFrame(
        [(f.title, f.concern, f.text, f.statistic, f.df, f.p_value) for f in found.values()],
        index=pd.Index(list(found), name="check"),
        columns=["title", "concern", "finding", "statistic", "df", "p_value"],
    )


def finding(diagnosis: Diagnosis, name: str) -> Finding:
    """The outcome of one of the `applicable` checks."""
    return diagnosis.remember(name, lambda: _CHECKS[name](diagnosis))


def _shape(diagnosis: Diagnosis) -> Finding:
    cases = diagnosis.trusted_cases
    bends = _bends(diagnosis.eta[cases.rows], cases.weight)
    found = [_association(diagnosis, bend, cases.residual) for bend in bends]
    correlations, statistics = np.array(found).T
    # Under unequal spread the two statistics are correlated, so they are not added up.
    statistic = float(statistics.max())
    p_value = min(len(bends) * float(special.chdtrc(1, statistic)), 1.0)
    is_large = np.hypot(*correlations) > _HARMFUL_CURVE
    if is_large and p_value < UNLIKELY:
        first, last = check_data.residual_bands(diagnosis)["mean"][[0, -1]]
        how = f": the model predicts too {'low' if last > 0 else 'high'} at both ends"
        how = how if first * last > 0 else ", in a wave"
        text = (
            f"The residuals curve along the fitted values ({p_phrase(p_value)}){how}. The partial "
            "residuals may show which term bends."
        )
        return Finding("Shape", True, text, statistic, 1, p_value, _ways_to_bend(diagnosis))
    if p_value < UNLIKELY:
        text = f"The residuals curve along the fitted values ({p_phrase(p_value)}), but slightly."
    elif is_large and p_value < _SUGGESTIVE:
        text = f"The residuals may curve along the fitted values ({p_phrase(p_value)})."
    else:
        text = "The residuals show no clear sign of a curve along the fitted values."
        return Finding("Shape", False, text, statistic, 1, p_value)
    return Finding("Shape", False, text, statistic, 1, p_value, is_borderline=True)


def _ways_to_bend(diagnosis: Diagnosis) -> tuple[Remedy, ...]:
    """A curve in the parts, and a spline for each covariate along which the residuals curve."""
    design, cases = diagnosis.nested.design, diagnosis.trusted_cases
    remedies = [] if "curvature" in design.aspects else [Remedy("Fit a curve", {"curved": True})]
    kinds = {Logarithm: "log", Spline: "spline"}
    chosen = {x.name: kinds[type(x)] for x in design.terms if isinstance(x, Logarithm | Spline)}
    for covariate in diagnosis.sample.covariates:
        name, values = covariate.name, covariate.values
        if (
            covariate.levels
            or name in chosen
            or not spline_knots(values, diagnosis.sample.frequencies)
        ):
            continue
        bends = _bends(values[cases.rows], cases.weight)
        statistic = max(_association(diagnosis, bend, cases.residual)[1] for bend in bends)
        if len(bends) * special.chdtrc(1, statistic) < UNLIKELY:
            remedies.append(Remedy(f"Let {name} bend", {"transforms": chosen | {name: "spline"}}))
    return tuple(remedies)


def _bends(eta: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """A U and an S along the linear predictor, at right angles to it and to each other.

    They level off at the ends. Otherwise one far row would supply most of a statistic and of its
    variance alike, and so hide a curve that all the other rows show.
    """
    low, middle, high = np.quantile(evenly_picked(eta), [0.2, 0.5, 0.8])
    wave = np.tanh((eta - middle) / max(high - low, 1e-300) * 2)
    line = _centred(eta, weights)
    u_shape = _without(_centred(wave**2, weights), line, weights)
    return u_shape, _without(_without(_centred(wave, weights), line, weights), u_shape, weights)


def _spread(diagnosis: Diagnosis) -> Finding:
    cases, codes = diagnosis.cases, diagnosis.groups.codes
    rank = _centred(codes.astype(float), cases.weight)
    _, statistic = _association(diagnosis, rank, np.abs(cases.residual))
    p_value = float(special.chdtrc(1, statistic))
    variances = diagnosis.groups.mean(cases.residual**2)
    third = max(len(variances) // 3, 1)
    low, high = (max(each.mean(), 1e-300) for each in (variances[:third], variances[-third:]))
    ratio = float(np.sqrt(max(low / high, high / low)))
    if ratio < _HARMFUL_SPREAD:
        text = "The residuals' spread does not change markedly with the fitted value."
        return Finding("Spread", False, text, statistic, 1, p_value)
    ends = ("high", "low") if high > low else ("low", "high")
    text = (
        f"The residuals spread {number(ratio, 2)} times as wide at {ends[0]} fitted values "
        f"as at {ends[1]}"
    )
    if p_value >= UNLIKELY:
        text += f", which may be chance ({p_phrase(p_value)})."
        return Finding("Spread", False, text, statistic, 1, p_value, is_borderline=True)
    if diagnosis.nested.errors.kind != "model":
        text += ", which these standard errors allow for."
        return Finding("Spread", False, text, statistic, 1, p_value)
    remedy = diagnosis.nested.errors.sturdier
    text += ", so the intervals may be off."
    return Finding("Spread", True, text, statistic, 1, p_value, (remedy,))


def _tails(diagnosis: Diagnosis) -> Finding:
    cases, chance = diagnosis.cases, float(2 * special.ndtr(-_FAR_OUT))
    share = float(np.average(np.abs(cases.residual) > _FAR_OUT, weights=cases.weight))
    size = check_data.effective_size(diagnosis)
    p_value = float(special.gammainc(share * size, chance * size)) if share else 1.0
    furthest = float(np.abs(cases.residual).max())
    is_gross = furthest > _GROSS and 2 * size * float(special.ndtr(-furthest)) < UNLIKELY
    concern = is_gross or (p_value < UNLIKELY and share > 2 * chance)
    text = f"No residual lies beyond ±{_FAR_OUT}."
    if share:
        verdict = ": the family may not suit, or some rows are errors" if concern else ""
        text = (
            f"{number(100 * share, 2)}% of the residuals lie beyond ±{_FAR_OUT}, where "
            f"{chance:.2%} are expected, and the furthest is {number(furthest, 2)} away{verdict}."
        )
    return Finding(
        "Outliers", concern, text, share, np.nan, p_value, _resisting(diagnosis, concern)
    )


def _resisting(diagnosis: Diagnosis, is_needed: bool) -> tuple[Remedy, ...]:
    return diagnosis.nested.family.remedies("outliers", diagnosis.sample) if is_needed else ()


def _influence(diagnosis: Diagnosis) -> Finding:
    measures, count = diagnosis.influence, diagnosis.fit.n_coefficients
    distances = np.nan_to_num(measures.cooks_distance)
    worst = float(distances.max())
    strong = int((distances > influential_distance(diagnosis)).sum())
    unit = "row" if diagnosis.sample.frequencies is None else "case"
    shift = f"{number(np.sqrt(count * worst), 2)} standard errors"
    text = f"Leaving out any one {unit} moves no estimate by more than about {shift}."
    if strong:
        text = (
            f"{counted(strong, 'row')} {'pulls' if strong == 1 else 'pull'} hard on the fit: "
            f"leaving out one {unit} can move an estimate by up to {shift}."
        )
    if alone := int((measures.leverage >= ALONE).sum()):
        text += f" In {counted(alone, 'row')}, a coefficient rests on that row alone."
    return Finding(
        "Influence", bool(strong or alone), text, worst, remedies=_resisting(diagnosis, strong > 0)
    )


def influential_distance(diagnosis: Diagnosis) -> float:
    """The Cook's distance above which a row is called influential."""
    return max(_HARMFUL_SHIFT**2 / diagnosis.fit.n_coefficients, _HARMFUL_COOK)


def _overdispersion(diagnosis: Diagnosis) -> Finding:
    found, dispersion = check_data.overdispersion(diagnosis), diagnosis.nested.dispersion
    caution = overdispersion_caution(diagnosis.nested)
    text = f"The counts vary {number(dispersion.ratio, 2)} times as much as the model expects."
    if caution:
        text = caution.text
    elif dispersion.is_harmful and diagnosis.nested.errors.kind != "model":
        text += " These standard errors allow for that."
    elif dispersion.p_value > 1 - UNLIKELY and dispersion.ratio < _MARKEDLY_LESS:
        text += " So model-based intervals are wider than they need be."
    if max(found["zeros_observed"], found["zeros_expected"]) >= 1:
        seen, expected = round(found["zeros_observed"]), round(found["zeros_expected"])
        text += f" Zeros: {seen:,} seen, {expected:,} expected."
    numbers = dispersion.statistic, dispersion.df, dispersion.p_value
    return Finding("Dispersion", bool(caution), text, *numbers, caution.remedies if caution else ())


def _proportional_odds(diagnosis: Diagnosis) -> Finding:
    what = diagnosis.nested.family.scale.multiplies
    title = f"Proportional {what}" if what else "Parallel slopes"
    try:
        splits = diagnosis.splits
    except CodaError as error:
        return Finding(title, False, str(error))
    statistic, df = splits.overall
    p_value = float(diagnosis.nested.errors.reference(diagnosis.fit).joint_p_value(statistic, df))
    test = f"Brant's test: χ²({df:,}) = {number(statistic)}, {p_phrase(p_value)}"
    if np.isnan(p_value):
        text = "There are too few rows or clusters to test all the slopes at once."
    elif p_value < 0.05:
        text = (
            f"The slopes differ between cuts ({test}), so each estimate is an average over them. "
            "With many rows, a harmless difference is enough: compare their sizes."
        )
    else:
        text = f"There is no clear sign that the slopes differ between cuts ({test})."
    if splits.skipped:
        text += f" The predictors separate the levels at {listing(splits.skipped)}: not compared."
    return Finding(title, p_value < 0.05, text, statistic, df, p_value)


def _proportional_hazards(diagnosis: Diagnosis) -> Finding:
    title, check = "Proportional hazards", Proportionality.of(diagnosis.nested)
    statistic, df, p_value = check.overall
    if np.isnan(statistic):
        return Finding(title, False, "There are too few event times or clusters to test for drift.")
    test = f"χ²({df:,}) = {number(statistic)}, {p_phrase(p_value)}"
    if p_value >= 0.05:
        text = f"There is no clear sign that the hazard ratios change over time ({test})."
        return Finding(title, False, text, statistic, df, p_value)
    if statistic - df < _HARMFUL_CURVE**2 * check.fit.events:
        text = f"The hazard ratios change over time ({test}), but slightly."
        return Finding(title, False, text, statistic, df, p_value, is_borderline=True)
    subject, remedies = check.clearest
    text = (
        f"The hazard ratios change over time ({test}), most clearly for {subject}. Each estimate "
        "is then an average over follow-up, and the survival curves may be off."
    )
    return Finding(title, True, text, statistic, df, p_value, remedies)


def _centred(values: Floats, weights: Floats) -> Floats:
    return values - np.average(values, weights=weights)


def _without(values: Floats, line: Floats, weights: Floats) -> Floats:
    return values - line * (weights @ (values * line)) / max(float(weights @ line**2), 1e-300)


def _association(diagnosis: Diagnosis, centred: Floats, values: Floats) -> tuple[float, float]:
    """The correlation over cases, and a χ²(1) statistic for it that allows for any clusters."""
    cases, clusters = diagnosis.trusted_cases, diagnosis.fit.scores.clusters
    values = _centred(values, cases.weight)
    products = cases.weight * centred * values
    scale = np.sqrt((cases.weight @ centred**2) * (cases.weight @ values**2))
    totals = products if clusters is None else np.bincount(clusters[cases.rows], products)
    # A continuous row with a frequency is that many identical cases; a discrete one draws anew.
    copies = None if diagnosis.discrete or clusters is not None else cases.count
    variance = (totals**2 / (1 if copies is None else copies)).sum()
    total = products.sum()
    return float(total / max(scale, 1e-300)), float(total**2 / max(variance, 1e-300))


_CHECKS = {
    "shape": _shape,
    "spread": _spread,
    "tails": _tails,
    "weights": weights_finding,
    "influence": _influence,
    "overdispersion": _overdispersion,
    "proportional_odds": _proportional_odds,
    "proportional_hazards": _proportional_hazards,
    **OF_INTERCEPTS,
}
