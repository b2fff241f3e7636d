"""Repeated measures, fitted with a random intercept."""

from typing import Any

import numpy as np
from scipy import signal

from .studies import Draw, Family, Noise, Rng, Study, named, normal


def repeated(sizes: Any, parts: int = 4, memory: float = 0) -> Draw:
    """Parts that differ as much within groups as between. Rows correlate by `memory` in turn."""
    group = np.repeat(np.arange(len(sizes)), sizes)

    def draw(rng: Rng) -> Study:
        logs = rng.normal(2, 0.5, (len(sizes), parts))[group]
        logs += 0.5 * _serial(rng, logs.shape, memory)
        return Study(named(logs), {"group": group}, {"random": "group"})

    return draw


def by_group(
    family: Family = normal, spread: float = 1, slopes: float = 0, memory: float = 0
) -> Noise:
    """Intercepts with this `spread`, and slopes on the log parts that average zero over groups.

    With `memory`, each row also has an unseen number that correlates with the next row's.
    """

    def draw(rng: Rng, study: Study) -> np.ndarray:
        group, logs = study.columns["group"], study.logs - 2
        eta = rng.normal(0, spread, group[-1] + 1)[group]
        eta += (rng.normal(0, slopes, (group[-1] + 1, logs.shape[1]))[group] * logs).sum(axis=1)
        if memory:
            eta += 2 * _serial(rng, eta.shape, memory)
        return family(rng, eta)

    return draw


def _serial(rng: Rng, shape: tuple[int, ...], memory: float) -> np.ndarray:
    return signal.lfilter([np.sqrt(1 - memory**2)], [1, -memory], rng.normal(size=shape), axis=0)
