"""P-values and intervals against those of tests/r/inference.R."""

import numpy as np
import pytest

import coda_widgets as cw
from tests.models.against_r import close
from tests.reference import needs_reference, r_answers, reference_data, reference_study

FROM_R = r_answers("inference")
TERMS = ["y1", "y2", "t", "log_age"]


@pytest.fixture(scope="module")
def concrete():
    data = cw.datasets.load("concrete")
    i = np.arange(len(data))
    return data.assign(
        batch=np.floor((i / 30) ** 0.8).astype(int),
        pair=i // 2,
        weight=0.5 + i % 7 / 2,
        strong=(data["strength"] > 35).astype(int),
    )


def fit(data, response="strength", **options):
    sbp = ("cement", ("water", "fine_aggregate"))
    return cw.fit(data, response=response, sbp=sbp, covariates=["log_age"], **options)


def assert_as_in_r(result, case):
    for column, expected in FROM_R[case].items():
        assert result.coefficients.loc[TERMS, column].tolist() == close(expected), column


@pytest.mark.parametrize("cluster", ["batch", "pair"])
def test_clustered_errors_are_cr2_with_satterthwaites_df(concrete, cluster):
    assert_as_in_r(fit(concrete, cluster=cluster), f"cr2_{cluster}")


def test_a_logit_has_the_cr2_errors_of_its_working_model(concrete):
    errors = fit(concrete, "strong", cluster="batch").coefficients.loc[TERMS, "std_error"]
    assert errors.tolist() == close(FROM_R["cr2_logit"]["std_error"])


@needs_reference
def test_cr2_on_the_capital_of_48_states():
    study = reference_study("cr2_capital")
    call = study["call"]
    result = cw.fit(reference_data(study["data"]), **call, sbp=cw.SBP.pivot(call["parts"]))
    for column in ("estimate", "std_error", "p_value"):
        assert result.coefficients[column].drop("intercept").to_dict() == close(study[column])


@pytest.mark.parametrize("inference", ["calibrated", "textbook"])
@pytest.mark.parametrize(("case", "response"), [("linear", "strength"), ("logit", "strong")])
def test_regular_cases_keep_the_textbooks_numbers(concrete, case, response, inference):
    result = fit(concrete, response, inference=inference)
    assert_as_in_r(result, case)
    assert set(result.tests["kind"]) == {"F" if case == "linear" else "LR"}


@pytest.mark.parametrize(("case", "cluster"), [("survey", None), ("survey_batch", "batch")])
def test_the_textbook_reads_a_survey_on_the_df_of_svyglm(concrete, case, cluster):
    assert_as_in_r(fit(concrete, weights="weight", cluster=cluster, inference="textbook"), case)
