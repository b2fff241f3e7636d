"""How often the region that is as good holds the true optimum, on simulated data.

python -m benchmarks.rates.optimum [runs]
"""

import sys
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import coda_widgets as cw

SHARE = 0.05


class Study(NamedTuple):
    """The linear predictor is a plane with this `slope`, or with none a bowl around `_PEAK`."""

    parts: int = 4
    rows: int = 200
    slope: float = 0.0
    noise: str = "even"
    arguments: dict[str, Any] = {}  # noqa: RUF012


_PEAK = 0.15
STUDIES = {
    "gaussian, weak slope": Study(slope=0.1),
    "gaussian, strong slope": Study(slope=1),
    "gaussian, 8 parts": Study(parts=8, slope=0.5),
    "gaussian, uneven noise": Study(slope=0.5, noise="uneven"),
    "gaussian, peak": Study(parts=3, arguments={"curved": True}),
    "logit, 100 rows": Study(rows=100, slope=1.5, noise="binary"),
    "logit, peak": Study(parts=3, rows=400, noise="binary", arguments={"curved": True}),
    "20 clusters": Study(slope=0.5, noise="clustered", arguments={"cluster": "site"}),
}


def _draw(study: Study, seed: int) -> tuple[pd.DataFrame, pd.Series]:
    """The table, and the true optimum among averages of its rows."""
    random = np.random.default_rng(seed)
    site = np.arange(study.rows) % 20
    logs = random.normal(0, 0.5, (study.rows, study.parts))
    if study.noise == "clustered":
        logs += random.normal(0, 0.4, (20, study.parts))[site]
    logs -= logs.mean(axis=1, keepdims=True)
    contrast = np.linspace(-1, 1, study.parts)
    if study.slope:
        signal = study.slope * logs @ contrast
        best = logs[np.argsort(signal)[: round(SHARE * study.rows)]].mean(axis=0)
    else:
        best = _PEAK * contrast
        signal = 2 * ((logs - best) ** 2).sum(axis=1) - 1
    errors = random.normal(size=study.rows)
    response = {
        "even": signal + errors,
        "uneven": signal + errors * np.exp(1.5 * logs[:, 1]),
        "clustered": signal + errors + random.normal(size=20)[site],
        "binary": (signal + random.logistic(size=study.rows) > 0).astype(int),
    }[study.noise]
    names = [f"x{number}" for number in range(study.parts)]
    days = pd.DataFrame(1440 * cw.closure(np.exp(np.vstack([logs, best]))), columns=names)
    return days[:-1].assign(w=response, site=site), days.iloc[-1]


def coverage(name: str, runs: int) -> dict[str, float]:
    """The share of runs in which the true optimum is in the region, and within all its ranges."""
    study, hits = STUDIES[name], []
    for seed in range(runs):
        data, truth = _draw(study, seed)
        found = cw.fit(data, list(truth.index), "w", **study.arguments).optimum("min", SHARE)
        is_within = truth.between(found.ranges["low"] - 1e-6, found.ranges["high"] + 1e-6).all()
        hits.append((found.is_as_good(truth).item(), is_within))
    return dict(zip(("region", "ranges"), np.mean(hits, axis=0).tolist(), strict=True))


if __name__ == "__main__":
    for name in STUDIES:
        rates = coverage(name, int(sys.argv[1]) if len(sys.argv) > 1 else 200)
        print(f"| {name} | {rates['region']:.1%} | {rates['ranges']:.1%} |", flush=True)
