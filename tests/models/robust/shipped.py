"""The shipped abalone data, with the columns of tests/r/robust.R."""

from functools import cache

import numpy as np

import coda_widgets as cw

PARTS = ["shucked", "viscera", "shell"]


@cache
def abalone():
    data = cw.datasets.load("abalone")
    i = np.arange(len(data))
    return data.assign(
        percent=((data["rings"] - 5) * 10).clip(0, 100),
        boat=i // 100,
        coast=i // 700,
        weight=0.5 + i % 7 / 2,
        old=(data["rings"] > 12).astype(int),
        count=1 + i % 3,
        heavy=(data["whole"] > 0.8).astype(int),
    )


def fit(response, rows=None, data=None, **arguments):
    table = abalone() if data is None else data
    return cw.fit(table.iloc[:rows], sbp=cw.SBP.pivot(PARTS), response=response, **arguments)


def remedy(trouble, words):
    """The changes behind the one button with these words, of an error, caution or finding."""
    (found,) = [each for each in trouble.remedies if words in each.label]
    return found.changes
