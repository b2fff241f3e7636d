"""How often the answer is "Yes" where the textbook test finds an effect in 90% of runs."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import coda_widgets as cw

from . import studies as s
from .errors import seeded
from .studies import Draw, Study, lognormal

TESTS = ["total", "composition"]
_TEXTBOOK_POWER = 0.9
_WARM_UP = 80
_FIRST_STEP, _STEP = 0.25, 0.03


class Case(NamedTuple):
    """`noise` is roughly a row's, on the scale of the linear predictor."""

    name: str
    predictors: Draw
    family: s.Family
    noise: float
    options: dict[str, Any]


def cases() -> Iterator[Case]:
    for rows, parts in (15, 3), (30, 4), (60, 4), (80, 20):
        yield Case(f"Normal, {parts} parts in {rows} rows", lognormal(rows, parts), s.normal, 1, {})
    for rows, parts in (40, 4), (60, 15):
        name, options = f"Poisson, {parts} parts in {rows} rows", {"family": "poisson"}
        yield Case(name, lognormal(rows, parts), s.poisson(4), 0.5, options)
    yield Case("Logit, 4 parts in 200 rows", lognormal(200, 4), s.binary(0.5), 2.2, {})
    for name, rows, family, noise, chosen in (
        ("Gamma", 60, s.gamma(2), 0.7, "gamma"),
        ("Negative binomial", 150, s.overdispersed(10, 2), 0.8, "negbin"),
        ("Ordinal", 150, s.graded, 1.8, "ordered_logit"),
    ):
        options = {"family": chosen}
        yield Case(f"{name}, 4 parts in {rows} rows", lognormal(rows, 4), family, noise, options)
    yield Case("HC3, 4 parts in 80 rows", lognormal(80, 4), s.normal, 1, {"cov_type": "HC3"})


def power(case: Case, runs: int) -> pd.DataFrame:
    """For each test, the share of runs in which the `textbook` and `ours` find its effect.

    Each effect grows after a run in which the textbook misses it, and shrinks a ninth as much
    after one in which it does not. That holds the textbook's power at 90%.
    """
    rng, found = seeded(case.name), []
    effects = case.noise * np.array([3.3, 4.0])
    for run in range(-_WARM_UP, runs):
        parts = case.predictors(rng).parts
        response = case.family(rng, _signals(rng, np.log(parts.to_numpy())) @ effects)
        try:
            result = Study(parts, {"y": response}, case.options).fit()
        except cw.CodaError:
            continue
        textbook = result.refit(inference="textbook").tests["p_value"][TESTS].to_numpy() < 0.05
        effects *= np.exp((_FIRST_STEP if run < 0 else _STEP) * (_TEXTBOOK_POWER - textbook))
        if run >= 0:
            found.append([textbook, result.answers()["answer"][TESTS].to_numpy() == "Yes"])
    return pd.DataFrame(np.mean(found, axis=0), ["textbook", "ours"], TESTS)


def _signals(rng: s.Rng, logs: np.ndarray) -> np.ndarray:
    """The total and a random log-contrast, scaled so that what is their own has length 1."""
    logs = logs - logs.mean(axis=0)
    total = logs.mean(axis=1, keepdims=True)
    shares = logs - total
    contrast = shares @ rng.normal(size=(logs.shape[1], 1))
    return np.hstack(
        [
            signal / np.linalg.norm(signal - given @ np.linalg.lstsq(given, signal, 1e-10)[0])
            for signal, given in ((total, shares), (contrast, total))
        ]
    )
