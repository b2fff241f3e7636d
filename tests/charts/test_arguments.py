"""Arguments of the wrong kind are refused in words."""

import numpy as np
import pytest

import coda_widgets as cw

RESULT = cw.fit(cw.datasets.load("concrete"), ["binder", "water", "fine_aggregate"], "strength")
ARGUMENTS = [
    (RESULT.plot_ternary, "corners"),
    (RESULT.plot_ternary, "centred"),
    (RESULT.plot_ternary, "points"),
    (RESULT.plot_biplot, "points"),
    (RESULT.plot_diagnostics, "points"),
    (RESULT.plot_partial_residuals, "term"),
    (RESULT.plot_proportional_odds, "term"),
    (RESULT.partial_residuals, "term"),
    (RESULT.sbp.rename, "names"),
    (cw.SBP.pivot, "parts"),
    (cw.SBP.from_hierarchy, "table"),
]


@pytest.mark.parametrize(("method", "argument"), ARGUMENTS)
def test_a_value_of_the_wrong_kind_is_a_coda_error(method, argument):
    for value in (3, 0.5, "no", np.ones(4), object()):
        with pytest.raises(cw.CodaError):
            method(**{argument: value})
