"""Input that cannot be fitted gets a CodaError that names the culprit."""

import numpy as np
import pandas as pd
import pytest

import coda_widgets as cw
from coda_widgets.estimators import newton
from tests.models.simulated import simulated

PARTS = ["a", "b", "c", "d"]


def with_cell(column, value, family="gaussian"):
    data = simulated(PARTS, family)
    data[column] = data[column].where(data.index != 7, value)
    return data


def with_columns(family="gaussian", **columns):
    return simulated(PARTS, family).assign(**columns)


def closed():
    data = simulated(PARTS)
    data[PARTS] = data[PARTS].div(data[PARTS].sum(axis=1), axis=0) * 100
    return data


def all_of_group_c(value, family):
    return with_columns(family, w=lambda d: d["w"].where(d["group"] != "c", value))


def ratio(data):
    return np.log(data["a"] / data["b"])


GROUP = {"covariates": ["group"]}
REFUSALS = {
    "zero part": (with_cell("b", 0), {}, "'b'.*zero"),
    "negative part": (with_cell("b", -1), {}, "'b' is negative in row 7"),
    "infinite part": (with_cell("b", np.inf), {}, "'b' is infinite in row 7"),
    "infinite response": (with_cell("w", np.inf), {}, "'w' is infinite in row 7"),
    "constant response": (with_columns(w=2.0), {}, "'w' is 2.0 in every row"),
    "unknown column": (with_columns(), {"covariates": ["agex"]}, "Did you mean 'age'"),
    "unknown family": (with_columns(), {"family": "poison"}, "Did you mean 'poisson'"),
    "unknown total": (with_columns(), {"total": "mean"}, "no total 'mean'"),
    "unknown errors": (with_columns(), {"cov_type": "HC9"}, "no cov_type 'HC9'"),
    "one part": (with_columns(), {"parts": ["a"]}, "at least two"),
    "repeated part": (with_columns(), {"parts": ["a", "b", "a"]}, "'a' more than once"),
    "response as part": (with_columns(), {"response": "a"}, "'a' is both"),
    "other partition": (with_columns(), {"sbp": (("a", "b"), ("c", "e"))}, "lacks 'd' and has 'e'"),
    "subset outside": (with_columns(), {"total": ["age"]}, "'age', not in the composition"),
    "total of closed": (closed(), {"total": "geometric"}, "closed: rows add up to 100"),
    "sum of closed": (closed(), {"total": "sum", "closed": False}, "total is constant"),
    "fractional count": (with_cell("w", 1.5, "poisson"), {"family": "negbin"}, "whole.*row 7"),
    "negative count": (with_cell("w", -1, "poisson"), {"family": "poisson"}, "negative in row 7"),
    "zero for gamma": (
        with_cell("w", 0, "gamma"),
        {"family": "gamma"},
        "zero or negative in row 7",
    ),
    "three for logit": (with_cell("w", 2, "logit"), {"family": "logit"}, "3 different values"),
    "text for gaussian": (
        with_columns(),
        {"response": "group", "family": "gaussian"},
        "categories",
    ),
    "unordered text": (with_columns(), {"response": "group"}, "no known order"),
    "unordered ordinal": (
        with_columns(),
        {"response": "group", "family": "ordered_logit"},
        "no known order",
    ),
    "unlisted level": (with_columns(), {"response": "group", "levels": ["a", "b"]}, "'c', not in"),
    "id as ordinal": (with_columns(), {"family": "ordered_probit"}, "300 different values"),
    "id as covariate": (
        with_columns(id=[f"row {i}" for i in range(300)]),
        {"covariates": ["id"]},
        "'id' has 300 levels",
    ),
    "exposure for logit": (
        with_columns("logit"),
        {"family": "logit", "exposure": "age"},
        "log link",
    ),
    "zero exposure": (with_cell("age", 0, "poisson"), {"exposure": "age"}, "'age' is zero.*row 7"),
    "too many successes": (
        with_columns("poisson", m=2),
        {"trials": "m"},
        "'w' is too large in rows",
    ),
    "too few rows": (with_columns().head(5), {}, "at least 6 rows, but has 5"),
    "no rows left": (with_columns(age=np.nan), {"covariates": ["age"]}, "No rows.*'age'"),
    "proportional parts": (with_columns(d=lambda d: 3 * d["b"]), {}, "parts 'b' and 'd' are coll"),
    "constant covariate": (with_columns(age=0.1), {"covariates": ["age"]}, "'age' is constant"),
    "zero covariate": (with_columns(age=0), {"covariates": ["age"]}, "'age' is constant"),
    "twin covariates": (
        with_columns(months=lambda d: 12 * d["age"]),
        {"covariates": ["age", "group", "months"]},
        "^'age' and 'months' are collinear",
    ),
    "covariate is a ratio": (with_columns(r=ratio), {"covariates": ["r"]}, "^'r', 'a' and 'b' are"),
    "covariate is a log part": (
        with_columns(r=lambda d: np.log(d["a"])),
        {"covariates": ["r"]},
        "total is .*collinear.*'r'",
    ),
    "separation": (with_columns(w=lambda d: ratio(d) > 0), {}, "Separation.*'a' and 'b'"),
    "probit separation": (with_columns(w=lambda d: ratio(d) > 0), {"family": "probit"}, "Separat"),
    "ordinal separation": (
        with_columns(w=lambda d: pd.qcut(ratio(d), 3, labels=False)),
        {"family": "ordered_logit"},
        "Separation.*'a' and 'b'",
    ),
    "leverage of one": (with_cell("group", "z"), {**GROUP, "cov_type": "HC3"}, "HC3.*row 7"),
    **{
        f"quasi-separation, {family}": (
            all_of_group_c(0, family),
            {**GROUP, "family": family},
            r"Separation.* by 'group\[c\]', so",
        )
        for family in ("logit", "probit", "poisson", "negbin", "ordered_logit", "ordered_probit")
    },
}


@pytest.mark.parametrize("name", REFUSALS)
def test_refusal_names_the_culprit(name):
    data, arguments, message = REFUSALS[name]
    before = data.copy()
    with pytest.raises(cw.CodaError, match=message):
        cw.fit(data, **{"parts": PARTS, "response": "w", **arguments})
    pd.testing.assert_frame_equal(data, before)


def test_a_fit_that_does_not_converge_gives_no_numbers(monkeypatch):
    monkeypatch.setattr(newton, "MAX_ITERATIONS", 2)
    with pytest.raises(cw.CodaError, match="'w' did not converge"):
        cw.fit(simulated(PARTS, "logit"), PARTS, "w")


def test_closed_data_get_the_composition_only_model_and_the_reason():
    result = cw.fit(closed(), PARTS, "w")
    assert list(result.comparison.index) == ["composition_only", "null"]
    assert list(result.tests.index) == ["global"]
    assert "rows add up to 100" in result.notes[-1]


def test_a_response_computed_from_the_parts_is_flagged():
    (caution,) = cw.fit(with_columns(w=ratio), PARTS, "w").cautions
    assert "follows exactly" in caution.text


def test_prediction_refuses_a_level_that_the_fit_never_saw():
    result = cw.fit(simulated(PARTS), PARTS, "w", **GROUP)
    with pytest.raises(cw.CodaError, match="'z', which the fit never saw, in row 7"):
        result.predict(with_cell("group", "z"))
