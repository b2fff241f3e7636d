"""When each row was at risk of the event."""

from dataclasses import dataclass

import pandas as pd

from ..arrays import Floats


@dataclass(frozen=True, eq=False)
class Survival:
    """A row is at risk after its `entry`, if any, and up to its `time`."""

    time: Floats
    entry: Floats | None
    strata: pd.Categorical | None  # each has a baseline hazard of its own
