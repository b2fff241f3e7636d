import numpy as np
import pandas as pd

import coda_widgets as cw

WEIGHTS = ["shucked", "viscera", "shell"]
PARTS = ["a", "b", "c", "d"]


def abalone():
    """The same columns as in tests/r/describe.R."""
    data = cw.datasets.load("abalone").iloc[:120]
    row = np.arange(len(data))
    young = np.where(data.sex == "infant", "yes", "no")
    return data.assign(weight=0.5 + (row % 7) / 2, young=young, pair=row // 2, side=row % 2)


def simulated(rows=90, seed=0):
    """The groups differ in the share of `a`. `site` has many levels, and `age` has gaps."""
    random = np.random.default_rng(seed)
    data = pd.DataFrame(random.lognormal(2, 0.4, (rows, 4)), columns=PARTS)
    data["group"] = np.resize(["north", "south", "south"], rows)
    data.loc[data.group == "north", "a"] *= 2
    data["site"] = [f"site {min(k % 20, 13):02}" for k in range(rows)]
    data["age"] = np.where(np.arange(rows) % 10 == 0, np.nan, random.uniform(20, 70, rows).round(1))
    data["y"] = np.log(data.a / data.b) + random.normal(size=rows)
    return data
