"""The checks of a model with random intercepts, each as a sentence. None names a group."""

from dataclasses import replace

import numpy as np
from scipy import special

from ..errors import Remedy
from ..text import counted, number, p_phrase
from .diagnosis import Diagnosis
from .finding import UNLIKELY, Finding
from .intercepts import Intercepts

_HARMFUL_SHIFT = 2.0  # in standard errors
_TIMES_THE_USUAL = 3.0  # among few groups, each moves the estimates far
_HARMFUL_VARIANCE = 1.4  # the ratio of what is seen to what is expected
_HARMFUL_CORRELATION = 0.1
_TOO_NARROW = "The second opinion allows for that, but the intervals may be too narrow."


def _intercepts(diagnosis: Diagnosis) -> Finding:
    found = Intercepts(diagnosis.nested)
    distances, shifts = np.abs(found.standardised), found.shifts
    chances = np.minimum(2 * special.ndtr(-distances) * len(distances), 1)
    text = "No group's intercept lies further out than a normal law allows."
    if far := int((chances < UNLIKELY).sum()):
        text = (
            f"{counted(far, 'group')} {'lies' if far == 1 else 'lie'} far from the others, by up "
            f"to {number(distances.max(), 2)} standard deviations."
        )
    usual = np.sqrt(diagnosis.fit.n_coefficients / len(diagnosis.fit.tally.weight))
    pulls = shifts.max() > max(_HARMFUL_SHIFT, _TIMES_THE_USUAL * usual)
    how_far = "can move an estimate by up to" if pulls else "moves no estimate by more than about"
    unit = "group" if diagnosis.sample.clusters is None else "cluster"
    text += f" Leaving out one {unit} {how_far} {number(shifts.max(), 2)} standard errors."
    return Finding("Groups", bool(far or pulls), text, distances.max(), np.nan, chances.min())


def _scopes(diagnosis: Diagnosis) -> Finding:
    title, design = "Between and within", diagnosis.nested.design
    if any(design.scopes):
        return Finding(title, False, "Effects between and within groups are estimated apart.")
    statistic, df, p_value = Intercepts(diagnosis.nested).between_against_within()
    if not df:
        text = "The parts vary only between groups or only within them, so no effect mixes the two."
        return Finding(title, False, text)
    test = f"χ²({df:,}) = {number(statistic)}, {p_phrase(p_value)}"
    if p_value >= UNLIKELY:
        text = f"There is no strong sign that effects between and within groups differ ({test})."
        return Finding(title, False, text, statistic, df, p_value, is_borderline=p_value < 0.05)
    text = (
        f"The effects between groups differ from those within them ({test}). Each estimate is a "
        "mix of the two, and may describe neither."
    )
    can_split = df == sum(factor.basis.shape[1] for factor in design.factors.values())
    split = Remedy("Split between and within groups", {"within": True})
    return Finding(title, True, text, statistic, df, p_value, (split,) if can_split else ())


def _slopes(diagnosis: Diagnosis) -> Finding:
    title, (ratio, df, p_value) = "Equal slopes", Intercepts(diagnosis.nested).unequal_slopes()
    if not df:
        return Finding(title, False, "The parts never vary within a group, so none has a slope.")
    text = f"The groups' own slopes vary {number(ratio, 2)} times as much as the model expects"
    if ratio < _HARMFUL_VARIANCE or p_value >= UNLIKELY:
        by_chance = "" if ratio < _HARMFUL_VARIANCE else ", which may be chance"
        return Finding(title, False, f"{text}{by_chance}.", ratio, df, p_value, (), bool(by_chance))
    text += f" ({p_phrase(p_value)})."
    return _of_dependence(diagnosis, Finding(title, True, text, ratio, df, p_value))


def _serial(diagnosis: Diagnosis) -> Finding:
    title = "Order within groups"
    correlation, df, p_value = Intercepts(diagnosis.nested).serial_correlation()
    if not df:
        return Finding(title, False, "No group has rows enough to check for serial correlation.")
    if correlation < _HARMFUL_CORRELATION or p_value >= UNLIKELY:
        text = "In the order of the table, a group's successive residuals are not markedly alike."
        return Finding(title, False, text, correlation, df, p_value)
    text = (
        "In the order of the table, a group's successive residuals are alike (correlation "
        f"{correlation:.2f}, {p_phrase(p_value)}). If that is the order of time, a covariate for "
        "time may help."
    )
    return _of_dependence(diagnosis, Finding(title, True, text, correlation, df, p_value))


def _of_dependence(diagnosis: Diagnosis, found: Finding) -> Finding:
    """A concern about rows that share more than an intercept, with what follows from it."""
    errors = diagnosis.nested.errors
    if errors.kind != "model":
        return replace(found, concern=False, text=f"{found.text} These errors allow for that.")
    effect = _TOO_NARROW if errors.calibrated else "The intervals may be too narrow."
    return replace(found, text=f"{found.text} {effect}", remedies=(errors.sturdier,))


OF_INTERCEPTS = {"intercepts": _intercepts, "scopes": _scopes, "slopes": _slopes, "serial": _serial}
