"""Simulated studies: tables of parts, responses for them, and what is true of each."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

import coda_widgets as cw

Rng = np.random.Generator


@dataclass(frozen=True)
class Study:
    """Positive `parts`, and what goes with them. `slopes` are the true ones, on the log parts."""

    parts: pd.DataFrame
    columns: dict[str, Any] = field(default_factory=dict)
    options: dict[str, Any] = field(default_factory=dict)
    slopes: np.ndarray | None = None

    @property
    def logs(self) -> np.ndarray:
        return np.log(self.parts.to_numpy())

    @property
    def table(self) -> pd.DataFrame:
        return pd.DataFrame(columns_of(self.parts) | self.columns)

    def fit(self) -> Any:
        return cw.fit(self.table, response="y", **{"parts": list(self.parts)} | self.options)


Draw = Callable[[Rng], Study]
Noise = Callable[[Rng, Study], np.ndarray]
Family = Callable[[Rng, np.ndarray], np.ndarray]  # a response, given the linear predictor


def named(logs: np.ndarray, stem: str = "x") -> pd.DataFrame:
    return pd.DataFrame(np.exp(logs), columns=[f"{stem}{j}" for j in range(logs.shape[1])])


def columns_of(table: pd.DataFrame) -> dict[str, np.ndarray]:
    return dict(zip(table.columns, table.to_numpy().T, strict=True))


def standardised(values: np.ndarray) -> np.ndarray:
    return (values - values.mean()) / values.std()


def lognormal(rows: int, parts: int, size_spread: float = 0.7) -> Draw:
    """Independent parts, times a size that the row's parts share."""
    return lambda rng: Study(
        named(rng.normal(0, 0.6, (rows, parts)) + rng.normal(2, size_spread, (rows, 1)))
    )


def in_clusters(sizes: Any, parts: int = 4) -> Draw:
    """Parts that differ mostly between clusters."""
    cluster = np.repeat(np.arange(len(sizes)), sizes)

    def draw(rng: Rng) -> Study:
        between = rng.normal(2, 0.6, (len(sizes), parts))[cluster]
        logs = between + rng.normal(0, 0.35, between.shape)
        return Study(named(logs), {"cluster": cluster}, {"cluster": "cluster"})

    return draw


def with_weights(predictors: Draw) -> Draw:
    """Survey weights that are log-normal, with a standard deviation of 1 in logs."""

    def draw(rng: Rng) -> Study:
        study = predictors(rng)
        columns = study.columns | {"weight": rng.lognormal(size=len(study.parts))}
        return Study(study.parts, columns, study.options | {"weights": "weight"})

    return draw


def with_groups(predictors: Draw) -> Draw:
    """Every effect may differ between a third of the rows and the rest."""

    def draw(rng: Rng) -> Study:
        parts = predictors(rng).parts
        group = np.where(np.arange(len(parts)) % 3, "most", "some")
        return Study(parts, {"group": group}, {"by": "group"})

    return draw


def with_far_row(predictors: Draw) -> Draw:
    """The first row has 300 times as much of the first part."""

    def draw(rng: Rng) -> Study:
        logs = predictors(rng).logs
        logs[0, 0] += np.log(300)
        return Study(named(logs))

    return draw


def normal(rng: Rng, eta: np.ndarray) -> np.ndarray:
    return rng.normal(eta)


def skewed(spread: float) -> Family:
    return lambda rng, eta: rng.lognormal(eta, spread)


def binary(chance: float) -> Family:
    return lambda rng, eta: rng.logistic(eta) > special.logit(1 - chance)


def events(count: int) -> Family:
    return lambda rng, eta: rng.logistic(eta).argsort().argsort() >= len(eta) - count


def graded(rng: Rng, eta: np.ndarray) -> np.ndarray:
    return np.digitize(rng.logistic(eta), special.logit([0.2, 0.4, 0.6, 0.8]))


def gamma(shape: float) -> Family:
    return lambda rng, eta: rng.gamma(shape, np.exp(eta) / shape)


def poisson(mean: float) -> Family:
    return lambda rng, eta: rng.poisson(mean * np.exp(eta))


def overdispersed(mean: float, theta: float) -> Family:
    return lambda rng, eta: rng.poisson(mean * gamma(theta)(rng, eta))


def even_noise(rng: Rng, study: Study) -> np.ndarray:
    return rng.normal(size=len(study.parts))


def loud_noise(rng: Rng, study: Study) -> np.ndarray:
    return 6 * even_noise(rng, study)


def noise_by_size(rng: Rng, study: Study) -> np.ndarray:
    sizes = study.parts.to_numpy().sum(axis=1)
    return rng.normal(0, sizes / sizes.mean())


def noise_by_ratio(rng: Rng, study: Study) -> np.ndarray:
    """Its spread is e times as large for each standard deviation of the first log-ratio."""
    logs = study.logs
    return rng.normal(0, np.exp(standardised(logs[:, 0] - logs[:, 1])))


def noise_of_first_row(rng: Rng, study: Study) -> np.ndarray:
    noise = even_noise(rng, study)
    noise[0] *= 8
    return noise


def noise_by_cluster(rng: Rng, study: Study) -> np.ndarray:
    """Half of its variance is shared within a cluster."""
    cluster = study.columns["cluster"]
    return rng.normal(size=cluster.max() + 1)[cluster] + even_noise(rng, study)


def of_family(family: Family) -> Noise:
    return lambda rng, study: family(rng, np.zeros(len(study.parts)))


def unrelated(predictors: Draw, noise: Noise, **options: Any) -> Draw:
    """A response whose mean depends on nothing."""

    def draw(rng: Rng) -> Study:
        study = predictors(rng)
        return Study(study.parts, study.columns | {"y": noise(rng, study)}, study.options | options)

    return draw


def following_ratio(predictors: Draw, family: Family, slope: float, **options: Any) -> Draw:
    """A response that follows the log-ratio of the first two parts, and nothing else."""

    def draw(rng: Rng) -> Study:
        study = predictors(rng)
        slopes = np.pad([slope, -slope], (0, study.parts.shape[1] - 2))
        eta = study.logs @ slopes
        return Study(study.parts, {"y": family(rng, eta - eta.mean())}, options, slopes)

    return draw


def following(predictors: Draw, signal: Callable[[np.ndarray], np.ndarray]) -> Draw:
    """A response that follows some `signal` of the shares, with as much noise."""

    def draw(rng: Rng) -> Study:
        parts = predictors(rng).parts
        shares = parts.to_numpy() / parts.to_numpy().sum(axis=1, keepdims=True)
        return Study(parts, {"y": rng.normal(standardised(signal(shares)))})

    return draw


def first_share(shares: np.ndarray) -> np.ndarray:
    return shares[:, 0]


def evenness(shares: np.ndarray) -> np.ndarray:
    return np.log(shares).mean(axis=1)


def nearly_closed(predictors: Draw) -> Draw:
    """Percentages whose sums stray from 100 by 2.5."""

    def draw(rng: Rng) -> Study:
        parts = predictors(rng).parts
        sums = rng.normal(100, 2.5, len(parts))
        return Study(parts.mul(sums / parts.sum(axis=1), axis=0))

    return draw


def spread_first_part(predictors: Draw) -> Draw:
    """The first part varies far more than the others, as a trace element does."""

    def draw(rng: Rng) -> Study:
        logs = predictors(rng).logs
        logs[:, 0] += rng.normal(0, 1.4, len(logs))
        return Study(named(logs))

    return draw


def below_limit(complete: Draw, method: str) -> Draw:
    """The lowest 30% of the first part are recorded as zeros."""

    def draw(rng: Rng) -> Study:
        study = complete(rng)
        first = study.parts.iloc[:, 0]
        limit = first.quantile(0.3)
        parts = study.parts.assign(**{first.name: first.where(first >= limit, 0)})
        options = {"zeros": method, "detection_limits": {first.name: limit}}
        return Study(parts, study.columns, options, study.slopes)

    return draw


class Search(Study):
    """All parts are fitted in an explorer, and the three with the smallest p-values are kept."""

    def fit(self) -> Any:
        app = cw.explore(self.table, list(self.parts), "y", **self.options)
        app.parts = list(app.result.per_part()["p_value"].nsmallest(3).index)
        result = app.result
        app.close()
        return result


def searched(complete: Draw) -> Draw:
    return lambda rng: Search(**vars(complete(rng)))


class OfCompositions(Study):
    """The `columns` named v… are the response, and those named u… a second predictor."""

    def fit(self) -> Any:
        response, other = ([name for name in self.columns if name[0] == stem] for stem in "vu")
        predictors = {"composition": list(self.parts), "other": other}
        return cw.fit_compositions(self.table, response, predictors, **self.options)


def composition_response(predictors: Draw, model: str, first: Noise, others: Noise) -> Draw:
    """The response follows a second predictor, which is correlated with the one that is tested.

    Its `first` part has one kind of noise, and the `others` another.
    """

    def draw(rng: Rng) -> Study:
        study = predictors(rng)
        logs = study.logs
        other = 0.5 * logs + rng.normal(0, 0.6, logs.shape)
        errors = np.column_stack(
            [noise(rng, study) for noise in [first] + [others] * (logs.shape[1] - 1)]
        )
        response = 0.7 * other + 0.1 * errors
        columns = columns_of(named(other, "u")) | columns_of(named(response, "v"))
        return OfCompositions(study.parts, columns, {"model": model})

    return draw
