"""Simulated tables of any size, with a response for every family."""

import os
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import special

import coda_widgets as cw

RESPONSES = {
    "gaussian": "amount",
    "logit": "event",
    "probit": "event",
    "poisson": "visits",
    "negbin": "claims",
    "gamma": "cost",
    "ordered_logit": "rating",
    "ordered_probit": "rating",
}
Case = tuple[pd.DataFrame, list[str], str, str]  # table, parts, response, family


def simulated(rows: int, parts: int, family: str = "gaussian", seed: int = 0) -> Case:
    """Correlated log-normal parts, whose shares and size both matter."""
    random = np.random.default_rng([seed, rows, parts])
    logs = random.normal(size=(parts, rows))
    logs += random.normal(size=rows) * random.uniform(0.2, 1, (parts, 1))
    eta = random.normal(0.1, 1, parts) @ logs
    eta *= 0.7 / eta.std()
    draws = {
        "amount": lambda: eta + random.normal(size=rows),
        "event": lambda: random.binomial(1, special.expit(eta - 0.5)),
        "visits": lambda: random.poisson(np.exp(1 + eta)),
        "claims": lambda: random.poisson(np.exp(1 + eta) * random.gamma(2, 0.5, rows)),
        "cost": lambda: np.exp(eta) * random.gamma(3, 1, rows),
        "rating": lambda: np.digitize(eta + random.logistic(size=rows), [-2, -0.7, 0.5, 1.8]),
    }
    names, response = [f"p{number + 1}" for number in range(parts)], RESPONSES[family]
    table = pd.DataFrame(np.exp(logs, out=logs).T, columns=names)
    table[response] = draws[response]()
    return table, names, response, family


def waste() -> Case:
    """The paper's waste data if CODA_REFERENCE names their folder; else a table of that shape."""
    if "CODA_REFERENCE" not in os.environ:
        return simulated(215, 5)
    table = pd.read_csv(Path(os.environ["CODA_REFERENCE"], "data", "waste.csv"))
    parts = ["non_recyclable", "glass", "light_containers", "paper", "biodegradable"]
    return table, parts, "floating_population", "gaussian"


def tourism() -> Case:
    """19,142 rows, 3 parts and 11 levels."""
    table, suggested = cw.datasets.load("tourism"), cw.datasets.info("tourism").suggested
    response = suggested["response"]
    table[response] = table[response].cat.codes
    return table, suggested["parts"], response, "ordered_logit"


def fit(case: Case, **arguments: object) -> cw.Result:
    table, parts, response, family = case
    return cw.fit(table, parts, response, family=family, **arguments)
