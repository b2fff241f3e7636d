"""Fits of every family, on simulated rows whose true model is known."""

from functools import cache

import numpy as np
import pandas as pd
from scipy import special

import coda_widgets as cw

PARTS = ["oak", "ash", "elm", "yew", "fir"]
SBP = cw.SBP(((("oak", "ash"), "elm"), ("yew", "fir")))
SLOPES = np.array([0.6, -0.4, 0.3, 0.0, -0.2])
CUTS = np.array([-1.0, 0.0, 1.2])
TOTALS = {"geometric": "geometric", "sum": "sum", "subset": ["ash", "yew"], "none": None}
MODELS = {
    "gaussian": {"response": "height"},
    "gamma": {"response": "mass", "family": "gamma"},
    "logit": {"response": "sold", "event": "no"},
    "probit": {"response": "felled", "family": "probit"},
    "trials": {"response": "sprouted", "trials": "seeds"},
    "poisson": {"response": "nests", "family": "poisson", "exposure": "area"},
    "negbin": {"response": "beetles", "family": "negbin"},
    "ordered_logit": {"response": "grade", "family": "ordered_logit"},
    "ordered_probit": {"response": "rank", "family": "ordered_probit"},
}


def true_link(rows):
    return np.log(rows[PARTS].to_numpy(float) / 10) @ SLOPES + 0.3 * rows["age"].to_numpy(float)


def forest(seed=0, rows=400):
    rng = np.random.default_rng(seed)
    logs = rng.normal(0, 0.5, (rows, 5)) + rng.normal(0, 0.4, (rows, 1)) + [0.4, 0, -0.4, 0.2, 0]
    data = pd.DataFrame(10 * np.exp(logs), columns=PARTS)
    data["age"], data["soil"] = rng.normal(size=rows), rng.choice(["clay", "sand"], rows)
    eta, area = true_link(data), rng.uniform(1, 4, rows)
    return data.assign(
        area=area,
        seeds=12,
        height=eta + rng.normal(size=rows),
        mass=rng.gamma(5, np.exp(eta) / 5),
        sold=np.where(eta + rng.logistic(size=rows) > 0, "no", "yes"),
        felled=(eta + rng.normal(size=rows) > 0).astype(int),
        sprouted=rng.binomial(12, special.expit(eta)),
        nests=rng.poisson(area * np.exp(eta)),
        beetles=rng.poisson(rng.gamma(2, np.exp(eta) / 2)),
        grade=np.searchsorted(CUTS, eta + rng.logistic(size=rows)),
        rank=np.searchsorted(CUTS, eta + rng.normal(size=rows)),
    )


@cache
def fitted(model, total="geometric"):
    arguments = {"sbp": SBP, "covariates": ["age", "soil"], "total": TOTALS[total]}
    return cw.fit(forest(), PARTS, **arguments, **MODELS[model])


def closed_forest():
    data = forest()
    data[PARTS] = data[PARTS].div(data[PARTS].sum(axis=1), axis=0) * 100
    return data
