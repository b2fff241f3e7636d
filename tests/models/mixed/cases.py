"""The shipped diaries, with the columns and the models of tests/r/mixed.R."""

from functools import cache

import numpy as np

import coda_widgets as cw

PARTS = ["sitting", "standing", "walking", "exercise"]
MODELS = {
    "gaussian": {},
    "gaussian_within": {"within": True},
    "gaussian_within_sum": {"within": True, "total": "sum"},
    "gaussian_uneven": {"random": "uneven"},
    "gaussian_zero": {"random": "turn"},
    "logit": {"response": "headache"},
    "logit_within": {"response": "headache", "within": True},
    "logit_trials": {"response": "snacks", "trials": "tries"},
    "poisson": {"response": "snacks", "family": "poisson"},
    "poisson_exposure": {"response": "snacks", "family": "poisson", "exposure": "hours"},
}


def diaries():
    data = cw.datasets.load("diaries")
    i = np.arange(len(data))
    return data.assign(
        hours=1 + i % 3,
        tries=data["snacks"] + 1 + i % 4,
        turn=i % 9,
        uneven=np.floor((i / 4) ** 0.5),
    )


def fit(data=None, **changes):
    usual = {"response": "fatigue", "random": "person", "covariates": ["weekend"]}
    usual |= {} if "parts" in changes else {"sbp": cw.SBP.pivot(PARTS)}
    return cw.fit(diaries() if data is None else data, **usual | changes)


@cache
def model(name):
    return fit(**MODELS[name])
