"""Simulated studies of survival."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from .studies import Draw, Rng, Study

LogHazard = Callable[[Rng, Study], Any]


@dataclass(frozen=True)
class FollowUp:
    """It ends when a `share` of the rows have failed. Failures are seen only at `visits`."""

    share: float = 0.6
    visits: int | None = None
    is_delayed: bool = False

    def columns(self, rng: Rng, eta: np.ndarray) -> dict[str, np.ndarray]:
        entry = rng.uniform(0, 1, len(eta)) if self.is_delayed else 0
        time = entry + rng.exponential(np.exp(-eta))
        end = np.maximum(np.quantile(time, self.share), entry + 1e-3)
        columns = {"y": time <= end, "time": np.minimum(time, end)}
        if self.visits:
            columns["time"] = np.ceil(columns["time"] / end * self.visits)
        return columns | ({"entry": entry} if self.is_delayed else {})


def surviving(
    predictors: Draw,
    follow_up: FollowUp,
    frailty: LogHazard | None = None,
    slope: float = 0,
    **options: Any,
) -> Draw:
    """A hazard that follows the log-ratio of the first two parts by `slope`, and nothing else."""

    def draw(rng: Rng) -> Study:
        study = predictors(rng)
        slopes = np.pad([slope, -slope], (0, study.parts.shape[1] - 2))
        columns = follow_up.columns(
            rng, study.logs @ slopes + (frailty(rng, study) if frailty else 0)
        )
        roles = {role: role for role in columns if role != "y"}
        return Study(study.parts, study.columns | columns, study.options | roles | options, slopes)

    return draw


def shared_frailty(rng: Rng, study: Study) -> np.ndarray:
    cluster = study.columns["cluster"]
    return rng.normal(size=cluster.max() + 1)[cluster]


def in_pairs(predictors: Draw) -> Draw:
    """Each two rows are a hazard stratum."""

    def draw(rng: Rng) -> Study:
        parts = predictors(rng).parts
        return Study(parts, {"pair": np.arange(len(parts)) // 2}, {"hazard_strata": "pair"})

    return draw
