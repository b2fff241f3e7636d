"""Each cause of an "Unclear", and every place where it must be said."""

import numpy as np
import pandas as pd
import pytest

import coda_widgets as cw
from benchmarks.rates import studies
from coda_widgets.text import p_phrase

from .drawn import drawn


def planted(noise, t_statistic=3.0):
    """The `noise`, with just such an effect of size that the textbook finds this t."""
    rng = np.random.default_rng(0)
    study = studies.lognormal(300, 3)(rng)
    size = studies.standardised(study.logs.mean(axis=1))
    columns = np.column_stack([np.ones(300), study.logs])
    y = noise(rng, size)
    y -= columns @ np.linalg.lstsq(columns, y)[0]
    y += t_statistic * y.std() * size / np.sqrt(300)
    return studies.Study(study.parts, {"y": y}).fit()


def uneven_noise():
    return planted(lambda rng, size: rng.choice([-1, 1], 300) * np.minimum(size**2, 3), 2.4)


def one_row():
    rng = np.random.default_rng(0)
    logs, y = studies.lognormal(40, 3)(rng).logs, rng.normal(size=40)
    logs[16] += 8
    y[16] += 12
    return studies.Study(studies.named(logs), {"y": y}).fit()


def zeros():
    return drawn("30% below a limit, `multiplicative`", seed=3).fit()


def evenness():
    return drawn("Total mostly evenness").fit()


# A fit, the p-value that disagrees, the reason and the remedy.
CAUSES = {
    "variance": (
        uneven_noise,
        lambda result: result.tests["p_robust"],
        "times as much as the model assumes",
        "Use robust errors",
    ),
    "one row": (
        one_row,
        lambda result: result.tests["p_robust"],
        "turns largely on one row",
        "see whether the answer holds without it",
    ),
    "zeros": (
        zeros,
        lambda result: result.refit(zeros="censored").tests["p_value"],
        "values that were never measured",
        "Estimate the zeros from the other parts",
    ),
    "evenness": (
        evenness,
        lambda result: result.refit(total="sum").tests["p_value"],
        "how even the shares are",
        "use their sum as the total",
    ),
}


@pytest.mark.parametrize("cause", CAUSES)
def test_unclear_comes_with_both_values_a_reason_and_a_remedy(cause):
    make, disagreeing, reason, remedy = CAUSES[cause]
    result = make()
    own, other = result.tests["p_value"]["total"], disagreeing(result)["total"]
    assert own < 0.05 <= other
    values = [p_phrase(own), p_phrase(other)]

    answer = result.answers().loc["total"]
    assert answer["answer"] == "Unclear"
    report = result.to_html().replace("&lt;", "<")
    for text in (answer["evidence"], str(result.summary()), report):
        assert [each for each in [*values, reason, remedy] if each not in text] == []

    meaning = result.meaning().loc["t"]
    assert meaning["verdict"] == "Unclear"
    assert all(each in meaning["sentence"] for each in ["may or may not", *values])
    lines = result.to_markdown().splitlines()
    for start in ("| Total (geometric)", "| Does size matter?"):
        assert "Unclear" in next(line for line in lines if line.startswith(start))

    textbook = result.refit(inference="textbook")
    assert textbook.answers()["answer"]["total"] == textbook.meaning()["verdict"]["t"] == "Yes"


def test_the_same_effect_under_even_noise_is_a_yes():
    result = planted(lambda rng, size: rng.normal(size=300), 2.4)
    assert result.answers()["answer"]["total"] == result.meaning()["verdict"]["t"] == "Yes"


def test_following_the_remedy_for_uneven_noise_settles_the_answer():
    answers = uneven_noise().refit(cov_type="HC3").answers()
    assert answers["answer"]["total"] == "No clear evidence"


def test_one_row_does_not_make_a_yes_for_a_composition_as_response():
    rng = np.random.default_rng(0)
    predictor, response = rng.normal(size=(2, 40, 3))
    predictor[0, 0] += 12
    response[0, 0] += 12
    data = pd.concat([studies.named(predictor), studies.named(response, "v")], axis=1)
    scalar = cw.fit_compositions(data, ["v0", "v1", "v2"], {"x": ["x0", "x1", "x2"]})
    assert scalar.refit(inference="textbook").answers()["answer"]["x"] == "Yes"
    assert scalar.answers()["answer"]["x"] == "No clear evidence"
    assert "no clear evidence" in scalar.readings["x"]

    matrix = scalar.refit(model="matrix")
    assert matrix.answers()["answer"]["x"] == "Unclear"
    values = [p_phrase(matrix.tests[name]["x"]) for name in ("p_value", "p_robust")]
    report = matrix.to_html().replace("&lt;", "<")
    for text in (matrix.answers()["evidence"]["x"], str(matrix.summary()), report):
        assert all(each in text for each in [*values, "turns largely on one row", "without it"])
    tables = matrix.to_markdown()
    assert "Unclear" in tables
    assert "Yes" not in tables


def test_a_responses_zeros_are_varied_up_to_their_limit():
    rng = np.random.default_rng(0)
    parts = studies.lognormal(200, 3)(rng).parts
    y = rng.lognormal(0.3 * np.log(parts["x0"] / parts["x1"]), 0.5)
    data = parts.assign(y=np.where(y < 0.7, 0, y))
    sensitivity = cw.fit(data, list(parts), "y", detection_limits={"y": 0.7}).zero_sensitivity()
    at_limit = cw.fit(parts.assign(y=np.maximum(y, 0.7)), list(parts), "y")
    np.testing.assert_allclose(
        sensitivity.coefficients.loc[1.5, "estimate"], at_limit.coefficients["estimate"]
    )
    assert f"the response's {(y < 0.7).sum()} zeros" in sensitivity.verdict
