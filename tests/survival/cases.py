"""The shipped cohort as tests/r/survival.R prepares it, and R's answers."""

from functools import cache

import numpy as np

import coda_widgets as cw
from tests.reference import r_answers

PARTS = ["light", "moderate", "vigorous"]
FROM_R = r_answers("survival")


@cache
def cohort():
    data = cw.datasets.load("cohort")
    row = np.arange(len(data))
    return data.assign(
        weight=0.5 + row % 7 / 2,
        count=1 + row % 3,
        visit=np.ceil(data["years"] / 3),
        region=(data["clinic"].str[1:].astype(int)) % 6,
        set=row // 4,
        older=(data["age"] > 60).astype(int),
    )


def fit(case="plain", data=None, **changes):
    usual = {"parts": PARTS, "sbp": cw.SBP.pivot(PARTS), "response": "died"}
    return cw.fit(cohort() if data is None else data, **usual | FROM_R[case]["call"] | changes)


@cache
def textbook(case):
    return fit(case, inference="textbook")
