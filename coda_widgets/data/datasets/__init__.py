"""Data sets to learn and teach with. They ship with the package, so nothing is downloaded.

>>> import coda_widgets as cw
>>> result = cw.fit(cw.datasets.load("concrete"), **cw.datasets.info("concrete").suggested)
"""

from copy import deepcopy
from importlib.resources import files

import pandas as pd

from ...errors import CodaError
from ...text import did_you_mean, listing
from .catalogue import CATALOGUE, Dataset

__all__ = ["Dataset", "info", "load", "names"]

_BY_NAME = {dataset.name: dataset for dataset in CATALOGUE}


def names() -> list[str]:
    """The names that `load` and `info` take."""
    return list(_BY_NAME)


def info(name: str) -> Dataset:
    """A data set's description, columns, suggested analysis, credit and licence."""
    if name not in _BY_NAME:
        hint = did_you_mean(name, _BY_NAME) or f" Choose {listing(_BY_NAME, most=20, last='or')}."
        raise CodaError(f"There is no data set called '{name}'.{hint}")
    return deepcopy(_BY_NAME[name])


def load(name: str) -> pd.DataFrame:
    """A data set as a new DataFrame."""
    ordinal = info(name).ordinal
    with files(__name__).joinpath(f"{name}.csv").open("rb") as file:
        table = pd.read_csv(file)
    for column, levels in ordinal.items():
        table[column] = pd.Categorical(table[column], levels, ordered=True)
    return table
