"""The simulated regions, and R's answers for them (tests/r/compositions.R)."""

import json
from pathlib import Path

import coda_widgets as cw

DATA = cw.datasets.load("regions")
ARGUMENTS = cw.datasets.info("regions").suggested_compositions
OUTPUT = ARGUMENTS["response"]
JOBS, INVESTMENT = ARGUMENTS["predictors"].values()
R = json.loads((Path(__file__).parents[2] / "r" / "compositions.json").read_text())


def fit(data=DATA, **changes):
    return cw.fit_compositions(data, **ARGUMENTS | changes)
