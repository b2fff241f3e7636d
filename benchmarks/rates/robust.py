"""Proportions, outliers and rare levels."""

from dataclasses import replace

import numpy as np
from scipy import special

from . import studies as s
from .studies import Draw, Rng, Study


def beta(mean: float, precision: float) -> s.Family:
    def draw(rng: Rng, eta: np.ndarray) -> np.ndarray:
        means = special.expit(eta + special.logit(mean))
        return rng.beta(precision * means, precision * (1 - means))

    return draw


def mostly_zero(rng: Rng, eta: np.ndarray) -> np.ndarray:
    return beta(0.4, 2)(rng, eta) * (rng.random(len(eta)) < 0.15)


def of_uneven_precision(mean: float) -> s.Noise:
    """Large rows are the noisiest: theirs are mostly near 0 or 1."""

    def draw(rng: Rng, study: Study) -> np.ndarray:
        precision = 10 * np.exp(-1.5 * s.standardised(study.logs.mean(axis=1)))
        return rng.beta(mean * precision, (1 - mean) * precision)

    return draw


def proportion_by_cluster(rng: Rng, study: Study) -> np.ndarray:
    return special.expit(s.noise_by_cluster(rng, study) - 1)


def with_outliers(share: float) -> s.Family:
    """All on one side, ten standard deviations out."""
    return lambda rng, eta: rng.normal(eta) + 10 * (rng.random(len(eta)) < share)


def heavy_tailed(rng: Rng, eta: np.ndarray) -> np.ndarray:
    return eta + rng.standard_t(2, len(eta))


def with_rare_level(predictors: Draw, rows: int) -> Draw:
    def draw(rng: Rng) -> Study:
        study = predictors(rng)
        kind = np.where(np.arange(len(study.parts)) < rows, "rare", "common")
        return replace(study, columns={"kind": kind}, options={"covariates": ["kind"]})

    return draw
