"""The simulated regions, and R's answers for them (tests/r/compositions.R)."""

import coda_widgets as cw
from tests.reference import r_answers

DATA = cw.datasets.load("regions")
ARGUMENTS = cw.datasets.info("regions").suggested_compositions
OUTPUT = ARGUMENTS["response"]
JOBS, INVESTMENT = ARGUMENTS["predictors"].values()
R = r_answers("compositions")


def fit(data=DATA, **changes):
    return cw.fit_compositions(data, **ARGUMENTS | changes)
