import numpy as np
import pandas as pd
import pytest

import coda_widgets as cw
from coda_widgets.charts.names import abbreviated
from tests.models.effects.cases import MODELS, PARTS, forest
from tests.widgets.page import Page

# Every chart that a result draws, as (model, method, arguments).
CALLS = [
    *(
        ("poisson", "plot_coefficients", {"view": view})
        for view in ("balances", "effects", "log_contrast", "pivot", "classical")
    ),
    *(
        ("poisson", f"plot_{name}", {"points": points})
        for name in ("diagnostics", "biplot", "ternary")
        for points in (True, False)
    ),
    *(
        ("poisson", f"plot_{name}", {})
        for name in (
            *("pairwise", "totals", "comparison", "reallocation", "effect_curves", "influence"),
            *("partial_residuals", "overdispersion", "dendrogram", "variation", "substitutions"),
        )
    ),
    *(("ordered_logit", f"plot_{name}", {}) for name in ("calibration", "proportional_odds")),
    *(("cox", f"plot_{name}", {}) for name in ("survival", "proportional_hazards")),
    ("mm", "plot_robustness_weights", {}),
    ("mixed", "plot_random_intercepts", {}),
]
STUDIES = {
    "cox": {"response": "felled", "time": "area"},
    "mm": {"response": "height", "estimator": "mm"},
    "mixed": {"response": "height", "random": "nests"},
}


def chart(model, method, arguments):
    result = cw.fit(forest(rows=80), PARTS[:3], **(MODELS | STUDIES)[model])
    others = [result.refit(total="sum")] if method == "plot_comparison" else []
    return getattr(result, method)(*others, **arguments)


def test_no_plot_method_is_missing():
    result = cw.fit(forest(), PARTS, "height")
    assert {name for name in dir(result) if name.startswith("plot_")} == {c[1] for c in CALLS}


@pytest.mark.parametrize(("model", "method", "arguments"), CALLS)
def test_a_chart_passes_the_schema_and_brings_its_own_display(model, method, arguments):
    drawn = chart(model, method, arguments)
    assert drawn.to_dict(validate=True)["datasets"]
    assert "application/vnd.jupyter.widget-view+json" in drawn._repr_mimebundle_()[0]


def test_only_long_names_lose_the_words_that_they_share():
    long = ["Spending last month on food", "Spending last month on fuel"]
    assert abbreviated([" / ".join(long)], long) == ["…food / …fuel"]
    for parts in (["spend_food", "spend_fuel"], [*long, "rent"]):
        assert abbreviated(parts, parts) == parts


def test_a_group_of_long_names_states_its_size_before_it_can_be_cut():
    parts = [f"{food} in grams a day, by questionnaire" for food in ("Rye", "Milk", "Fish", "Tea")]
    values = np.random.default_rng(0).lognormal(size=(30, 5))
    data = pd.DataFrame(values, columns=[*parts, "y"])
    lines = Page(cw.explore(data, sbp=cw.SBP.pivot(parts), response="y")).rows("Coefficients")
    starts = [[line[:7] for line in each.split("\n")] for each in lines["lines"][:3]]
    assert starts == [["Rye in ", "3 parts"], ["Milk in", "2 parts"], ["Fish in", "Tea in "]]
