"""What the exports of a regression hold."""

from functools import partial

import pandas as pd

from ...models.regression import Regression
from ..contents import Contents
from .report import charts, document
from .result_tables import tables
from .script import columns_used, script_context
from .wording import title


def regression_contents(result: Regression) -> Contents:
    """Of the whole model, whichever composition or group is in focus."""
    result = result.whole()
    return Contents(
        title=title(result),
        tables=partial(tables, result),
        charts=partial(charts, result),
        document=partial(document, result),
        coordinates=partial(_coordinates, result),
        columns_used=partial(columns_used, result),
        script_template="regression",
        script_context=partial(script_context, result),
    )


def _coordinates(result: Regression) -> pd.DataFrame:
    return pd.concat([each.coordinate_table() for each in result.each_reading()], axis=1)
