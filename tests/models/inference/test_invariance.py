"""How the parts and rows are arranged changes no p-value and no answer."""

from dataclasses import replace

import numpy as np
import pytest

import coda_widgets as cw

from .drawn import drawn

NAMES = [
    "Logit, 12 parts in 60 rows",
    "Logit near separation, 3 parts in 60 rows",
    "Ordinal, 30 parts in 100 rows",
    "Negative binomial, 25 parts in 100 rows",
    "HC1, 20 parts in 80 rows",
    "8 clusters",
    "50 clusters of 12 to 600 rows",
    "Uneven weights, 12 parts in 200 rows",
    "One far, noisy row in 40",
    "Gamma, log-normal noise",
    "30% below a limit, `censored`",
    "Total mostly evenness",
    "Matrix model, one part's noise grows with a ratio",
]


def assert_same_tests(result, other):
    columns = ["p_value", "p_robust"]
    np.testing.assert_allclose(other.tests[columns], result.tests[columns], rtol=1e-6)
    assert other.answers()["answer"].equals(result.answers()["answer"])


@pytest.mark.parametrize("name", [*NAMES, "Scalar model, one far, noisy row in 40"])
def test_the_order_of_rows(name):
    study = drawn(name)
    order = np.random.default_rng(0).permutation(len(study.parts))
    columns = {key: values[order] for key, values in study.columns.items()}
    shuffled = replace(study, parts=study.parts.iloc[order], columns=columns)
    assert_same_tests(study.fit(), shuffled.fit())


@pytest.mark.parametrize("name", NAMES)
def test_the_order_of_parts(name):
    study = drawn(name)
    assert_same_tests(study.fit(), replace(study, parts=study.parts.iloc[:, ::-1]).fit())


@pytest.mark.parametrize("name", NAMES[:-1])
def test_the_partition(name):
    study = drawn(name)
    *rest, a, b = study.parts.columns
    first, second = (
        replace(study, options=study.options | {"sbp": cw.SBP.pivot([*order, a, b])}).fit()
        for order in (rest, rest[::-1])
    )
    assert_same_tests(study.fit(), second)
    shared = [f"y{len(rest) + 1}", "t"]
    ours, theirs = (each.meaning().loc[shared] for each in (first, second))
    np.testing.assert_allclose(ours["p_robust"], theirs["p_robust"], rtol=1e-6)
    assert ours["verdict"].equals(theirs["verdict"])
