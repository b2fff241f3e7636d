"""What the exports of a model of a compositional response hold."""

from functools import partial

from ...models.compositions.regression import CompositionsRegression
from ..contents import Contents
from .handover import coordinates
from .report import charts, document
from .result_tables import tables, title
from .script import columns_used, script_context


def compositions_contents(result: CompositionsRegression) -> Contents:
    return Contents(
        title=title(result),
        tables=partial(tables, result),
        charts=partial(charts, result),
        document=partial(document, result),
        coordinates=partial(coordinates, result),
        columns_used=partial(columns_used, result),
        script_template="compositions",
        script_context=partial(script_context, result),
    )
