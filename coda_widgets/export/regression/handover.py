"""A regression as a statsmodels object, which its estimator builds."""

from typing import Any

import numpy as np
import pandas as pd

from ...arrays import Floats
from ...design.inputs import Inputs
from ...estimators.handover import Handover
from ...models.model import Model
from ...models.regression import Regression
from .script import require_few_cases
from .script_terms import rows_by_term


def statsmodels_results(result: Regression) -> Any:
    """See `Result.to_statsmodels`."""
    require_few_cases(result)
    sample, nested, model = result.sample, result.nested, result.main
    cases: Any = slice(None)
    if sample.frequencies is not None:
        cases = np.repeat(np.arange(result.n), sample.frequencies.round().astype(int))

    def by_case(values: Floats | None) -> Floats | None:
        return None if values is None else values[cases]

    index, measures = sample.index[cases], nested.comparison[model.name]
    handover = Handover(
        y=pd.Series(nested.response.values[cases], index, name=sample.response_name),
        levels=nested.response.levels,
        design=pd.DataFrame(_matrix(model)[cases], index, model.terms["term"]),
        offset=by_case(sample.offset),
        trials=by_case(sample.trials),
        weights=by_case(sample.survey_weights),
        fit=nested.main,
        estimates=model.with_thresholds,
        reference=model.reference,
        cov_type=nested.errors.kind,
        errors=nested.errors.description,
        aic=measures["aic"],
        bic=measures["bic"],
    )
    return nested.family.to_statsmodels(handover)


def _matrix(model: Model) -> Floats:
    """The column that each coefficient multiplies."""
    inputs = Inputs.of(model.nested.sample)
    blocks = [
        term.columns(inputs) @ np.linalg.pinv(model.weights[rows, model.design.places[term]])
        for term, rows in rows_by_term(model).items()
    ]
    return np.hstack(blocks)
