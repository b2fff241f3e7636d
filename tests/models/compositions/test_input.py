import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose

import coda_widgets as cw
from coda_widgets.models.compositions.pairing import without_shared_words
from coda_widgets.models.compositions.spec import CompositionsSpec
from tests.models.compositions.regions import ARGUMENTS, DATA, INVESTMENT, JOBS, OUTPUT, fit

MATRIX = {"model": "matrix"}
CLOSED = DATA.assign(**cw.closure(DATA[JOBS], 100))


@pytest.mark.parametrize(
    ("data", "changes", "message"),
    [
        (DATA, {"predictors": {"jobs": JOBS[:2]}}, "'jobs' has 2 and the response has 3.*matrix"),
        (DATA, {"covariates": ["coast"]}, "takes no covariates"),
        (DATA, {"predictors": None}, "Choose what explains"),
        (DATA, {"predictors": JOBS}, "give a dict"),
        (DATA, {"predictors": {"own": OUTPUT}}, "explain itself"),
        (DATA, {"predictors": {"a": JOBS, "b": JOBS}}, "shares of 'a' and 'b' are collinear"),
        (DATA, {"totals": {"job": "sum"}}, "Did you mean 'jobs'"),
        (DATA, {"model": "vector"}, "'scalar' or 'matrix'"),
        (DATA, {"sbps": {"jobs": OUTPUT}}, "partition lacks 'jobs_farming'"),
        (DATA[:5], MATRIX, "at least 6, but has 5 rows"),
        (
            DATA.assign(jobs_farming=DATA["jobs_industry"] * 3),
            MATRIX,
            "'jobs_industry' are collinear: a ratio",
        ),
        (DATA.assign(x=0.1), MATRIX | {"covariates": ["x"]}, "'x' is constant"),
        (DATA.assign(**dict.fromkeys(OUTPUT, 2.0)), {}, "nothing to explain"),
        (DATA.assign(jobs_farming=-1), {}, "'jobs_farming' is negative"),
        (CLOSED, MATRIX | {"totals": {"jobs": "geometric"}}, "no size to put in a total of jobs"),
    ],
)
def test_bad_input_is_named(data, changes, message):
    with pytest.raises(cw.CodaError, match=message):
        fit(data, **changes)


def test_missing_rows_are_counted_and_zeros_can_be_replaced():
    data = DATA.copy()
    data.loc[3, JOBS[0]], data.loc[9, OUTPUT[1]] = np.nan, 0
    with pytest.raises(cw.CodaError, match=r"output_industry.*R010") as refusal:
        fit(data)
    assert all(fit(data, **remedy.changes).n > 200 for remedy in refusal.value.remedies)
    assert fit(data, zeros="drop").r2 == pytest.approx(fit(DATA.drop([3, 9])).r2)
    result = fit(data, zeros="multiplicative", detection_limits={OUTPUT[1]: 100})
    assert "239 of 240" in str(result.accounting)
    assert "1 zero in 'output_industry'" in str(result.accounting)
    assert result.r2 == pytest.approx(fit(data.replace(0, 65)).r2)
    assert result.predict(data).isna().any(axis=1).sum() == 1


def test_crossed_parts_get_a_caution_whose_remedy_pairs_them():
    crossed = fit(predictors={"jobs": JOBS[::-1], "investment": INVESTMENT})
    assert crossed.pairing.loc["output_farming", "jobs"] == "jobs_services"
    (caution,) = crossed.cautions
    mended = crossed.refit(**caution.remedies[0].changes)
    assert not mended.cautions
    assert mended.r2 == pytest.approx(fit().r2)


@pytest.mark.parametrize(
    ("parts", "short"),
    [
        (["pay <10k (%)", "pay >50k (%)"], ["<10k", ">50k"]),
        (["gdpFarm", "gdpHeavyIndustry"], ["Farm", "HeavyIndustry"]),
        (["sand", "sand_fine"], ["sand", "sand_fine"]),
        (["PM2.5", "PM2.9"], ["PM2.5", "PM2.9"]),
        ([], []),
    ],
)
def test_short_names_drop_only_whole_shared_words(parts, short):
    assert without_shared_words(parts) == short


def test_covariates_alone_give_each_groups_centre():
    result = fit(predictors=None, covariates=["coast"], **MATRIX)
    inland = cw.centre(DATA.loc[DATA["coast"] == "inland", OUTPUT])
    assert_allclose(result.predict({"coast": "inland"}).iloc[0], inland)
    assert result.elasticities().empty
    assert list(result.comparison.index) == ["matrix"]
    assert "coast: inland vs coastal" in result.summary()


@pytest.mark.parametrize("changes", [{}, MATRIX])
def test_a_row_that_the_fit_cannot_spare_leaves_no_q2(changes):
    data = DATA.assign(**dict.fromkeys(JOBS, 1.0))
    data.loc[7, JOBS[0]] = 2
    result = fit(data, response=OUTPUT[:2], predictors={"jobs": JOBS[:2]}, **changes)
    assert np.isnan(result.q2)
    assert "without R008" in result.summary()


def test_too_few_rows_for_a_multivariate_test_are_not_hidden():
    result = fit(DATA[:6], **MATRIX)
    assert result.tests["p_value"].isna().all()
    assert "Some terms have no test" in result.summary()


def test_partitions_and_totals_follow_the_parts():
    spec = CompositionsSpec(
        **ARGUMENTS, sbps={"jobs": cw.SBP.pivot(JOBS)}, totals={"jobs": JOBS[:2]}
    )
    fewer = spec.amend(predictors={"jobs": JOBS[1:]})
    assert (fewer.sbps, fewer.totals) == ({"jobs": cw.SBP(JOBS[1:])}, {"jobs": (JOBS[1],)})
    assert spec.amend(predictors={}) == CompositionsSpec(OUTPUT)


def test_the_summary_reads_the_coefficient_and_escapes_names():
    result = pickle.loads(pickle.dumps(fit(predictors={"<b>": JOBS})))
    assert f"about {result.coefficients['estimate'].iloc[0]:.2f}% higher" in result.summary()
    assert "of &lt;b&gt; is 1% higher" in result._repr_html_()


@pytest.mark.parametrize("changes", [{}, MATRIX])
def test_rounding_is_never_called_an_effect(changes):
    result = fit(
        DATA.assign(**dict(zip(OUTPUT, DATA[JOBS].to_numpy().T ** 0.5, strict=True))), **changes
    )
    assert "Yes" not in result.answers()["answer"].tolist()
    assert "follow exactly" in result.cautions[0].text
