"""Random parts and responses that depend on nothing but a seed."""

import unicodedata
from hashlib import sha256
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..errors import CodaError
from ..estimators.families import Family

_SPREAD = 0.5  # of each log part on its own, and of the log size that all share
_TYPICAL_AMOUNTS = 20.0, 80.0
_GAUSSIAN_MEAN, _LOG_LINK_MEAN = 10.0, 8.0
_SHAPE = 4.0  # of gamma responses, and the negative binomial's θ
_CUT_QUANTILES = np.array([0.1, 0.35, 0.65, 0.9])
_MOST_LOG_MEAN = 20


def random_state(seed: str | int) -> np.random.RandomState:
    """The same for 7 and "7", and for a name in any case or spacing.

    NumPy freezes the streams of `RandomState`, unlike those of `Generator`, so a teacher can make
    a student's data again under another release.
    """
    if not isinstance(seed, str | Integral) or not str(seed).strip():
        raise CodaError(f"The seed must be a name or a whole number, not {seed!r:.60}.")
    text = " ".join(unicodedata.normalize("NFKC", str(seed)).casefold().split())
    digest = sha256(text.encode(errors="surrogatepass")).digest()
    return np.random.RandomState(np.frombuffer(digest, "<u4"))


def draw_effects(random: np.random.RandomState, count: int) -> Floats:
    """Effects that a few hundred rows can detect, and that many parts do not make extreme."""
    sizes = random.uniform(0.3, 0.8, count) * min(1.0, 2 / np.sqrt(count))
    return np.round(sizes * random.choice([-1, 1], count), 2)


def draw_parts(random: np.random.RandomState, n: int, count: int, drift: float) -> Floats:
    """Log-normal amounts. With `drift`, the first parts grow faster with size than the last."""
    typical = np.log(random.uniform(*_TYPICAL_AMOUNTS, count))
    growth = 1 + drift * np.linspace(1, -1, count)
    size = random.normal(0, _SPREAD, (n, 1))
    return np.exp(typical + size * growth + random.normal(0, _SPREAD, (n, count)))


def draw_response(
    random: np.random.RandomState, family: Family, effect: Floats, noise: float
) -> Any:
    """A response whose linear predictor is a constant plus `effect`."""
    if family.kind == "continuous":
        return random.normal(_GAUSSIAN_MEAN + effect, noise)
    if family.kind == "binary":
        return (random.uniform(size=len(effect)) < family.mean(effect)).astype(int)
    if family.kind == "ordinal":
        latent = effect + family.latent.quantile(random.uniform(size=len(effect)))
        codes = np.searchsorted(family.latent.quantile(_CUT_QUANTILES), latent)
        levels = pd.RangeIndex(1, len(_CUT_QUANTILES) + 2)
        return pd.Categorical.from_codes(codes, levels, ordered=True)
    if np.abs(effect).max() > _MOST_LOG_MEAN:
        raise CodaError(
            f"These effects are too large for the {family.name} family, whose mean is their "
            "exponential. Try effects between −1 and 1."
        )
    mean = _LOG_LINK_MEAN * family.mean(effect)
    if family.name != "poisson":
        mean = random.gamma(_SHAPE, mean / _SHAPE)
    return random.poisson(mean) if family.kind == "count" else mean
