import pickle
from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats

import coda_widgets as cw
from coda_widgets.selection.losses import LogisticLoss
from coda_widgets.selection.study import Study
from coda_widgets.selection.validation import Problem
from tests.community import community
from tests.reference import needs_reference, reference_data

TRUE = ["p0", "p1", "p2", "p3"]


def table(rows=80, parts=12, seed=0):
    rng = np.random.default_rng(seed)
    logs = rng.normal(size=(rows, parts)) + rng.normal(size=(rows, 1))
    effect, names = logs[:, :4] @ [1, 1, -1, -1], [f"p{i}" for i in range(parts)]
    age, exposure = rng.normal(size=rows), rng.uniform(1, 4, rows)
    columns = {
        "age": age,
        "y": rng.normal(effect + 2 * age),
        "noise": rng.normal(2 * age),
        "ill": np.where(rng.logistic(size=rows) < 2 * effect, "yes", "no"),
        "exposure": exposure,
        "count": rng.poisson(exposure * np.exp(effect / 3)),
        "days": rng.exponential(np.exp(-effect)),
        "died": (rng.uniform(size=rows) < 0.8).astype(int),
    }
    return pd.DataFrame(np.exp(logs), columns=names).assign(**columns), names


@cache
def four_of_400():
    data, parts = table(120, 400)
    return data, cw.select(data, parts, "y", covariates=["age"], max_parts=30)


def test_it_finds_4_parts_among_400_in_120_rows():
    _, chosen = four_of_400()
    assert set(chosen.parts[:2]) == {"p0", "p1"}
    assert set(chosen.parts[-2:]) == {"p2", "p3"}
    assert chosen.weights.sum() == pytest.approx(0, abs=1e-12)
    assert set(chosen.stability.index[:4]) == set(TRUE)
    first = chosen.sbp.balances[0]
    assert set(first.numerator) == set(chosen.weights.index[chosen.weights > 0])
    assert set(first.denominator) == set(chosen.weights.index[chosen.weights < 0])


def test_its_scores_are_those_of_new_rows():
    _, chosen = four_of_400()
    new, _ = table(2000, 400, seed=1)
    explained = 1 - ((new.y - chosen.predict(new)) ** 2).mean() / new.y.var()
    assert chosen.metric == "R²"
    assert chosen.score == pytest.approx(explained, abs=0.05)
    assert chosen.baseline == pytest.approx(4 / 9, abs=0.12)  # age's share of the variance


def test_it_predicts_row_by_row_and_after_pickling():
    data, chosen = four_of_400()
    again = pickle.loads(pickle.dumps(chosen))
    np.testing.assert_allclose(again.predict(data.iloc[7]), chosen.predict()[7])
    holed = data[:2].assign(p0=[np.nan, data.p0[1]])
    np.testing.assert_allclose(chosen.predict(holed), [np.nan, chosen.predict()[1]])
    with pytest.raises(cw.CodaError, match="'p5' has 2 zeros"):
        chosen.predict(data[:2].assign(p5=0))


def test_on_noise_it_chooses_nothing_and_says_so():
    data, parts = table(60, 150)
    chosen = cw.select(data, parts, "noise", covariates=["age"], max_parts=10)
    assert (chosen.parts, chosen.sbp) == ((), None)
    assert chosen.score <= chosen.baseline + 0.01
    assert "No parts were chosen" in repr(chosen)
    assert "No parts were chosen" in chosen._repr_html_()
    columns = np.column_stack([np.ones(60), data.age, np.log(data[parts]).sum(axis=1)])
    np.testing.assert_allclose(chosen.predict(), columns @ np.linalg.lstsq(columns, data.noise)[0])


def test_a_gain_that_is_small_but_certain_is_kept():
    data, parts = table(3000, 5)
    # It explains 2%, and the standard error of a mean square is 2.6% of it.
    data["faint"] = np.random.default_rng(1).normal(0.1 * np.log(data.p0 / data.p4))
    assert cw.select(data, parts, "faint", total=None, max_parts=3).parts == ("p0", "p4")


@pytest.mark.parametrize(
    ("response", "arguments", "family", "metric", "mean"),
    [
        ("ill", {}, "logit", "AUC", special.expit),
        ("count", {"exposure": "exposure"}, "poisson", "deviance", np.exp),
        ("died", {"time": "days"}, "cox", "concordance", np.exp),
    ],
)
def test_each_family_finds_them(response, arguments, family, metric, mean):
    data, parts = table(120)
    chosen = cw.select(data, parts, response, max_parts=5, **arguments)
    assert (chosen.family, chosen.metric) == (family, metric)
    assert set(TRUE) <= set(chosen.parts)
    assert chosen.score < 0.75 * chosen.baseline if metric == "deviance" else chosen.score > 0.75
    np.testing.assert_allclose(chosen.predict(data), mean(chosen.predict(scale="link")))


def test_the_auc_is_the_share_of_pairs_in_order():
    rng = np.random.default_rng(0)
    eta, y = rng.integers(0, 6, 50).astype(float), rng.integers(0, 2, 50).astype(float)
    pairs = stats.mannwhitneyu(eta[y == 1], eta[y == 0]).statistic
    found = LogisticLoss(y).tally(eta[None], np.ones(50, bool)).means
    assert found == pytest.approx(pairs / y.sum() / (1 - y).sum())


@pytest.mark.parametrize("zeros", ["multiplicative", "gbm", "czm"])
def test_held_out_rows_teach_nothing_about_zeros_or_rare_parts(zeros):
    counts, facts = community(60, 30)
    train = np.arange(60) < 45
    changed = counts.copy()
    changed[~train] = np.random.default_rng(0).integers(1, 10**6, (15, 30))
    spec = cw.Spec(parts=list(counts), response="status", zeros=zeros, total="sum")
    one, other = (
        Study(each.join(facts), spec, prevalence=0.8).columns(train) for each in (counts, changed)
    )
    assert one.logs.shape[1] == ((counts[train] > 0).mean() >= 0.8).sum() < 30
    np.testing.assert_array_equal(one.logs[train], other.logs[train])
    np.testing.assert_array_equal(one.fixed[train], other.fixed[train])


def test_counts_are_searched_though_some_parts_are_in_one_row_or_none():
    counts, facts = community(80, 20, effect=2.5)
    counts = counts.assign(never=0, once=np.arange(80) == 3).astype(int)
    chosen = cw.select(counts.join(facts), list(counts), "status", zeros="czm", max_parts=5)
    assert len({"ASV0", "ASV1", "ASV2", "ASV3"} & set(chosen.parts)) >= 3
    assert chosen.stability["never"] == 0
    assert "Left out for being zero in every row: 1 part." in chosen.notes
    np.testing.assert_allclose(chosen.predict(counts), chosen.predict())


def test_a_cluster_stays_in_one_fold_and_events_are_shared_out():
    units = np.repeat(np.arange(30), 3)
    problem = Problem(LogisticLoss((units < 10).astype(float)), None, units)
    folds = problem.folds(units < 25, 5, np.random.default_rng(0))
    assert (np.sum(folds, axis=0) == (units < 25)).all()
    assert [len(set(units[fold])) for fold in folds] == [5] * 5
    assert [np.count_nonzero(units[fold] < 10) for fold in folds] == [6] * 5


def test_repeated_persons_give_no_false_skill():
    data, parts = table(30, 40)
    repeated = data.assign(person=range(30)).loc[np.repeat(range(30), 4)]
    repeated[parts] *= np.random.default_rng(0).lognormal(0, 0.05, (120, 40))
    chosen = cw.select(repeated, parts, "noise", total=None, cluster="person", max_parts=12)
    assert chosen.parts == ()
    assert chosen.score < 0.05


@pytest.mark.parametrize(
    ("rows", "response", "arguments", "message"),
    [
        (8, "y", {}, "at least 10, but there are 8"),
        (80, "y", {"cluster": "died"}, "at least 5 clusters in 'died', but there are 2"),
        (80, "rare", {}, "at least 5 rows with the event, but there are 3"),
        (80, "ill", {"family": "probit"}, "choose gaussian, logit, poisson or cox"),
        (80, "died", {"time": "days", "covariates": ["order"]}, "predicted perfectly with the cov"),
        (80, "y", {"max_parts": 1}, "max_parts=1 is not valid"),
        (80, "y", {"seed": "a"}, "seed='a' is not valid"),
        (80, "y", {"prevalence": 10}, "prevalence=10 is not valid"),
    ],
)
def test_refusals(rows, response, arguments, message):
    data, parts = table(rows)
    data["rare"] = (np.arange(rows) < 3).astype(int)
    data["order"] = data["days"].rank()
    with pytest.raises(cw.CodaError, match=message):
        cw.select(data, parts, response, **arguments)


def test_too_many_parts_are_refused_before_the_table_is_read():
    with pytest.raises(cw.CodaError, match="20,001 parts, and the limit is 20,000"):
        cw.select("no such file.csv", map(str, range(20_001)), "y")


def test_a_fit_of_too_many_parts_points_here():
    with pytest.raises(cw.CodaError, match=r"cw\.select"):
        cw.fit(*table(30, 40), "y")


@needs_reference
def test_crohns_disease_is_predicted_as_well_as_by_all_pairs():
    data = reference_data("crohn.csv")
    chosen = cw.select(data, data.columns[:48], "crohn")
    assert chosen.score >= 0.82
    assert len(chosen.parts) <= 22
