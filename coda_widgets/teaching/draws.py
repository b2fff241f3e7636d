"""Random parts and responses that depend on nothing but a seed."""

import unicodedata
from hashlib import sha256
from numbers import Integral

import numpy as np

from ..arrays import Floats
from ..errors import CodaError

_SPREAD = 0.5  # of each log part on its own, and of the log size that all share
_TYPICAL_AMOUNTS = 20.0, 80.0


def plain_seed(seed: str | int) -> str:
    """The form in which seeds that give the same data are equal."""
    if not isinstance(seed, str | Integral) or not str(seed).strip():
        raise CodaError(f"The seed must be a name or a whole number, not {seed!r:.60}.")
    return " ".join(unicodedata.normalize("NFKC", str(seed)).casefold().split())


def random_state(seed: str | int) -> np.random.RandomState:
    """The same for 7 and "7", and for a name in any case or spacing.

    NumPy freezes the streams of `RandomState`, unlike those of `Generator`, so a teacher can make
    a student's data again under another release.
    """
    digest = sha256(plain_seed(seed).encode(errors="surrogatepass")).digest()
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
