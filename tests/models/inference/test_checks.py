"""What a fit says about its own assumptions, and where."""

import runpy

import numpy as np
import pytest

import coda_widgets as cw
from benchmarks.rates import studies


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_negative_predictions_of_a_count_offer_a_count_family(rng):
    study = studies.following_ratio(studies.lognormal(200, 3), studies.poisson(2), 1.2)(rng)
    result = study.fit().refit(family="gaussian")
    below = (result.predict(study.parts)["estimate"] < 0).sum()
    (caution,) = (each for each in result.cautions if "less than zero" in each.text)
    assert f"{below} rows" in caution.text
    mended = result.refit(**caution.remedies[0].changes)
    assert mended.family == "negbin"
    assert not mended.cautions


@pytest.mark.parametrize("is_overdispersed", [False, True])
def test_the_verdicts_on_dispersion_agree_for_deaths_with_person_time(rng, is_overdispersed):
    parts = studies.lognormal(2000, 3)(rng).parts
    days = rng.uniform(1000, 5000, 2000)
    if is_overdispersed:
        deaths = rng.poisson(days / 1000 * rng.gamma(1, 1, 2000))
    else:
        deaths = rng.poisson(days / 10_000)
        days[:3], deaths[:3] = 1, 1  # these alone take Pearson's ratio to 16
    data = parts.assign(deaths=deaths, days=days)
    result = cw.fit(data, list(parts), "deaths", family="poisson", exposure="days")
    verdicts = [
        any("overdispersed" in caution.text for caution in result.cautions),
        result.diagnostics()["concern"]["overdispersion"],
        not any("not overdispersed" in note for note in result.refit(family="negbin").notes),
    ]
    assert verdicts == [is_overdispersed] * 3


def test_the_report_calls_a_slight_departure_worth_a_look(rng):
    study = studies.lognormal(400, 3)(rng)
    size = studies.standardised(study.logs.mean(axis=1))
    powers, noise = np.vander(size, 6), rng.normal(size=400)
    noise -= powers @ np.linalg.lstsq(powers, noise)[0]  # so that it has no curve of its own

    def outcomes(bend):
        y = 3 * size + bend * size**2 + noise
        report = studies.Study(study.parts, {"y": y}).fit().to_html()
        return [words for words in ("Worth a look", "Needs attention") if words in report]

    assert [outcomes(bend) for bend in (0, 0.15, 1)] == [[], ["Worth a look"], ["Needs attention"]]


def test_the_script_repeats_counts_with_a_load(rng, tmp_path, monkeypatch):
    counts = studies.lognormal(80, 4)(rng).parts.map(lambda mean: rng.poisson(mean / 2))
    counts["x0"] += 1
    data = counts.assign(load=rng.lognormal(8, 1, 80), y=rng.normal(size=80))
    result = cw.fit(data, list(counts), "y", zeros="czm", size="load")
    assert result.accounting.imputed
    by_hand = cw.closure(cw.replace_zeros(counts, list(counts), method="czm"))
    by_hand = by_hand.mul(data["load"], axis=0).assign(y=data["y"])
    expected = cw.fit(by_hand, list(counts), "y").coefficients["estimate"]
    monkeypatch.chdir(tmp_path)
    from_script = runpy.run_path(result.export("analysis.py"))["coefficients"]
    for found in (result.coefficients, from_script):
        np.testing.assert_allclose(found["estimate"], expected, 1e-6)
