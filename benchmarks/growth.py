"""Whether a job's time and memory grow no faster than its rows."""

from collections.abc import Callable
from functools import partial

import pandas as pd

from .measuring import Rows, ms, ratio, seconds, verdict
from .scale import traced

_NEARLY_LINEAR = 15  # times as much, for ten times the rows


def tenfold(
    label: str, job: Callable[[pd.DataFrame], object], small: pd.DataFrame, large: pd.DataFrame
) -> Rows:
    """A row for the time, and one for the most memory held."""
    jobs = [partial(job, table) for table in (small, large)]
    for (first, second), text in [
        ([seconds(each, 3) for each in jobs], ms),
        ([traced(each)[1] for each in jobs], lambda size: f"{size / 1e6:.0f} MB"),
    ]:
        figures = [text(second), "a tenth of the rows", text(first), ratio(second / first)]
        yield [label, *figures, "linear", verdict(second / first <= _NEARLY_LINEAR)]
