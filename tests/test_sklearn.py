"""The scikit-learn estimators."""

import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import coda_widgets as cw
from tests.community import community

pytest.importorskip("sklearn")

from sklearn.linear_model import Lasso, LinearRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks

from coda_widgets.sklearn import Balances, LogContrastClassifier, LogContrastRegressor

RNG = np.random.default_rng(0)
X = pd.DataFrame(RNG.lognormal(1, 1, (80, 6)), columns=list("abcdef"))
Y = np.log(X.a / X.d) + 0.3 * RNG.normal(size=80)
NAME_CHECKS = [
    estimator_checks.check_dataframe_column_names_consistency,
    estimator_checks.check_transformer_get_feature_names_out,
    estimator_checks.check_transformer_get_feature_names_out_pandas,
    estimator_checks.check_set_output_transform_pandas,
]


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    "estimator",
    [Balances(), LogContrastRegressor(0.02), LogContrastClassifier(0.02)],
    ids=repr,
)
def test_it_passes_every_estimator_check(estimator):
    estimator_checks.check_estimator(estimator, on_skip=None)
    for check in NAME_CHECKS if isinstance(estimator, Balances) else NAME_CHECKS[:1]:
        check(type(estimator).__name__, estimator)


def test_balances_are_those_of_their_definition_whatever_the_order_of_the_columns():
    step = Balances((("a", "b"), "c"), total="sum").set_output(transform="pandas")
    found = step.fit_transform(X[list("fcba")])
    assert list(found) == ["y1", "y2", "t"]
    np.testing.assert_allclose(found.y1, np.sqrt(2 / 3) * np.log(np.sqrt(X.a * X.b) / X.c))
    np.testing.assert_allclose(found.y2, np.sqrt(1 / 2) * np.log(X.a / X.b))
    np.testing.assert_allclose(found.t, np.log(X.a + X.b + X.c))
    np.testing.assert_allclose(step.fit_transform(X[list("abc")].to_numpy()), found)


def test_a_pipeline_is_the_model_of_fit():
    counts, facts = community(taxa=8)
    counts = counts.iloc[:, 3:]
    assert (counts == 0).any(axis=None)
    model = make_pipeline(Balances(zeros="gbm"), LinearRegression()).fit(
        counts[:90], facts.age[:90]
    )
    fitted = cw.fit(counts.join(facts)[:90], counts.columns, "age", zeros="gbm", family="gaussian")
    np.testing.assert_allclose(model.predict(counts[90:]), fitted.predict(counts[90:]).estimate)


def test_zeros_and_partitions_are_learnt_from_the_training_rows_alone():
    train = pd.DataFrame({"a": [2.0, 4, 0, 9], "b": [5.0, 1, 3, 30], "c": 0.0})
    test = pd.DataFrame({"a": [0, 0.001], "b": [1.0, 1], "c": [0, 7.0]})
    step = Balances((("a", "b"), "c")).fit(train)
    filled = pd.DataFrame({"a": [1.3, 0.001], "b": [1.0, 1], "c": [0.65, 7]})
    np.testing.assert_allclose(step.transform(test), np.log(filled) @ step.sbp_.basis)
    assert Balances("principal").fit(X[:40]).sbp_ == cw.SBP.principal(X[:40])


def test_a_row_of_zeros_is_not_passed_over_in_silence():
    step = Balances().fit(X)
    with pytest.warns(UserWarning, match="Every part is zero in 1 row"):
        np.testing.assert_allclose(step.transform(0 * X[:1])[0], step.transform(X).mean(axis=0))


def test_the_regressor_equals_a_lasso_whose_constraint_is_a_heavy_row():
    logs = np.log(X).to_numpy()
    design = np.vstack([logs - logs.mean(axis=0), np.full(6, 300)])
    lasso = Lasso(0.05 * 80 / 81, fit_intercept=False, tol=1e-12, max_iter=10**7, precompute=True)
    wanted = lasso.fit(design, np.append(Y - Y.mean(), 0)).coef_
    model = LogContrastRegressor(0.05).fit(X, Y)
    np.testing.assert_allclose(model.coef_, wanted, atol=1e-4)
    np.testing.assert_allclose(model.predict(X), logs @ model.coef_ + model.intercept_)
    np.testing.assert_allclose(model.predict(X.mul(X.f, axis=0)), model.predict(X))


def test_a_tiny_penalty_gives_the_logit_fit_with_its_total_and_covariate():
    table = X.assign(age=np.linspace(-2, 2, 80))
    ill = np.where(Y + table.age + np.random.default_rng(1).logistic(size=80) > 0, "yes", "no")
    model = LogContrastClassifier(1e-8, covariates=["age"], total="geometric").fit(table, ill)
    fitted = cw.fit(table.assign(ill=ill), X.columns, "ill", covariates=["age"])
    np.testing.assert_allclose(model.predict_proba(table)[:, 1], fitted.predict().estimate, 1e-4)
    wanted = fitted.coefficients.estimate[["age", "t"]]
    np.testing.assert_allclose([model.coef_[-1], model.total_coef_], wanted, 1e-4)


def test_the_classifier_finds_the_signature_in_a_grid_search():
    counts, facts = community(200, taxa=60)
    search = GridSearchCV(
        LogContrastClassifier(zeros="czm"), {"alpha": [0.1, 10]}, scoring="roc_auc"
    )
    best = search.fit(counts, facts.status).best_estimator_
    assert best.alpha == 0.1
    assert set(best.weights_.index[[0, 1]]) == {"ASV0", "ASV1"}
    assert set(best.weights_.index[[-1, -2]]) == {"ASV2", "ASV3"}
    assert (pickle.loads(pickle.dumps(best)).predict(counts) == best.predict(counts)).all()


def test_its_own_cross_validation_keeps_groups_whole():
    # Each row comes four times, so folds that parted the copies would find skill in noise.
    rng = np.random.default_rng(2)
    parts, noise = rng.lognormal(size=(30, 40)).repeat(4, axis=0), rng.normal(size=30).repeat(4)
    assert len(LogContrastRegressor().fit(parts, noise).weights_) > 15
    grouped = LogContrastRegressor().fit(parts, noise, groups=np.arange(120) // 4)
    assert len(grouped.weights_) < 6
    assert cross_val_score(LogContrastRegressor(), X, Y, cv=3).min() > 0.8


@pytest.mark.parametrize(
    ("estimator", "cause"),
    [
        (Balances(("a", "z")), "has 'z', but X has"),
        (Balances("best"), "'principal' or 'ward'"),
        (Balances(zeros=None), "zeros in 'b'"),
        (Balances(zeros="czm"), "is for counts"),
        (LogContrastRegressor(0), "a positive number"),
        (LogContrastRegressor(covariates=["z"]), "covariates= has 'z'"),
        (LogContrastRegressor(total="all"), "no total 'all'"),
    ],
)
def test_bad_arguments_are_refused(estimator, cause):
    with pytest.raises(cw.CodaError, match=cause):
        estimator.fit(X.assign(b=X.b.mask(X.b < 1, 0)), Y)


def test_the_missing_extra_is_named():
    code = "import sys; sys.modules['sklearn'] = None; import coda_widgets.sklearn"
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)
    assert "needs the sklearn extra" in run.stderr
