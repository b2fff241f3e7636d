"""Stratified surveys, whose clusters are numbered within their strata."""

from typing import Any

import numpy as np

from .studies import Draw, Rng, Study, named


def stratified(sizes: Any, per_stratum: int = 2, parts: int = 4, share: float = 1) -> Draw:
    """Clusters of these `sizes`, with uneven weights. A `share` of the rows is analysed."""
    cluster = np.repeat(np.arange(len(sizes)), sizes)
    stratum, unit = np.divmod(cluster, per_stratum)

    def draw(rng: Rng) -> Study:
        logs = rng.normal(2, 0.4, (stratum[-1] + 1, parts))[stratum]
        logs += rng.normal(0, 0.4, (len(sizes), parts))[cluster] + rng.normal(0, 0.4, logs.shape)
        weight = rng.lognormal(0, 0.5, len(sizes))[cluster] * rng.lognormal(0, 0.7, len(cluster))
        belongs = rng.random(len(cluster)) < rng.beta(2, 2 / share - 2 + 1e-9, len(sizes))[cluster]
        columns = {"cluster": cluster, "stratum": stratum, "unit": unit}
        columns |= {"weight": weight, "belongs": belongs}
        options = {"weights": "weight", "strata": "stratum", "subpopulation": "belongs"}
        return Study(
            named(logs), columns, options | {"cluster": "unit" if max(sizes) > 1 else None}
        )

    return draw


def events_by_cluster(chance: float) -> Any:
    """A binary response whose chance differs between clusters."""

    def draw(rng: Rng, study: Study) -> np.ndarray:
        cluster = study.columns["cluster"]
        eta = rng.normal(np.log(chance / (1 - chance)), 0.5, cluster[-1] + 1)[cluster]
        return rng.logistic(eta) > 0

    return draw
