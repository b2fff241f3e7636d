"""Every estimator, with each kind of term, through all that the package does with a result.

Every pair of estimator and term is fitted and checked. The four long tours take turns, so that each
estimator and each term meets every tour. They find methods, charts and views by looking, so new
ones are covered.
"""

import ast
import html
import json
import pickle
import re
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import coda_widgets as cw
from coda_widgets.estimators.families import ESTIMATORS, FAMILIES, register
from coda_widgets.widgets.views import MENUS, VIEWS
from tests.export.running import assert_python_agrees, assert_r_agrees, run_in_r
from tests.toy_estimators import TOYS, GammaAgain
from tests.widgets.page import Page

NAMES = [*FAMILIES, *(toy.name for toy in TOYS)]
VARIANTS = {"mm": "gaussian", "firth": "logit"}  # with the family of each
MIXED = {
    "mixed-linear": {"family": "gaussian", "random": "site", "within": True},
    "mixed-logit": {"family": "logit", "random": "site"},
    "mixed-poisson": {"family": "poisson", "random": "site", "within": True},
}
TERMS = {
    "plain": {},
    "several": {"parts": {"food": ["a", "b", "c"], "drink": ["d", "e", "f"]}},
    "by-category": {"by": "group"},
    "by-number": {"by": "age"},
    "curved": {"curved": True},
    "log": {"transforms": {"age": "log"}},
    "spline": {"transforms": {"age": "spline"}},
}
ROWS = 240


@pytest.fixture(scope="module", autouse=True)
def _toys():
    register(*TOYS)
    yield
    for toy in TOYS:
        del FAMILIES[toy.name], ESTIMATORS[toy.name, toy.variant]


@cache
def table(name):
    """Simulated, with the response that the estimator draws."""
    if name in MIXED:  # in sites of eight rows that have similar responses
        data = table(MIXED[name]["family"])
        noisy = data["w"] / data["w"].std() + np.random.RandomState(4).normal(0, 2, ROWS)
        return data.assign(site=noisy.rank().astype(int) % ROWS // 8)
    name, random = VARIANTS.get(name, name), np.random.RandomState(3)
    logs = random.normal(3, 0.5, (ROWS, 6)) + random.normal(0, 0.3, (ROWS, 1))
    data = pd.DataFrame(np.exp(logs), columns=list("abcdef"))
    data.loc[data["c"].nsmallest(8).index, "c"] = 0
    return data.assign(
        age=random.uniform(20, 70, ROWS),
        group=random.choice(["north", "south"], ROWS),
        site=np.arange(ROWS) % 30,
        weight=random.uniform(1, 3, ROWS),
        **FAMILIES[name].draw_columns(random, (logs - 3) @ [0.7, -0.5, 0.2, 0, 0, 0], 1.0),
    ).rename(columns={"response": "w"})


def arguments(name, terms):
    if name in MIXED:
        return arguments(MIXED[name]["family"], terms) | MIXED[name]
    usual = {"parts": ["a", "b", "c"], "response": "w", "covariates": ["age", "group"]}
    if name in VARIANTS:
        name, usual = VARIANTS[name], usual | {"estimator": name}
    usual |= {role: role for role in FAMILIES[name].needs if role in table(name)}
    return usual | {"family": name, "zeros": "multiplicative"} | TERMS[terms]


def fit(name, terms="plain", **more):
    return cw.fit(table(name), **arguments(name, terms), **more)


def pairs(tour):
    return pytest.mark.parametrize(
        ("name", "terms"),
        [
            (name, terms)
            for row, name in enumerate([*NAMES, *VARIANTS, *MIXED])
            for column, terms in enumerate(TERMS)
            if (row + column) % len(TERMS) == tour
        ],
    )


def members(wanted):
    return [name for name in vars(cw.Result) if not name.startswith("_") and wanted(name)]


def is_chart(member):
    return member.startswith("plot_")


def is_export(member):
    return member.startswith(("to_", "export"))


def applies(member, result):
    if member == "overdispersion" or "proportional_" in member:
        return member.removeprefix("plot_") in result.nested.checks
    if member.endswith("robustness_weights"):
        return "weights" in result.nested.checks
    if member in ("variances", "random_intercepts", "plot_random_intercepts", "between_within"):
        return result.spec.within if member == "between_within" else result.spec.random is not None
    if member in ("survival", "plot_survival", "concordance"):
        return result.spec.time is not None
    return member != "by_group" or result.moderator is not None


def answers(result, member):
    """What a member gives for the whole model or, if it asks for one, for each composition."""

    def call(subject):
        found = getattr(subject, member)
        if member in ("compare", "plot_comparison"):
            return found(subject.refit(confidence=0.9))
        if member == "what_if":
            return found(move=1.0, source=subject.parts[0], target=subject.parts[1])
        return found() if callable(found) else found

    if not applies(member, result):
        with pytest.raises(cw.CodaError):
            call(result)
        return []
    try:
        return [call(result)]
    except cw.CodaError as error:
        if "result.of(" not in str(error):
            raise
    return [call(each) for each in result.each_composition()]


def assert_own_words(text, result):
    assert not re.search(r"\bnan\b", text)
    if result.nested.family.scale.ratio != "odds ratio":
        assert "odds" not in text


@pairs(0)
def test_every_method(name, terms):
    result = fit(name, terms)
    for member in members(lambda each: not is_chart(each) and not is_export(each)):
        for found in answers(result, member):
            if isinstance(found, pd.DataFrame):
                assert len(found), member
                assert np.isfinite(found.get("estimate", pd.Series([0.0]))).any(axis=None), member
    assert_own_words(" ".join([repr(result), *result.meaning()["sentence"]]), result)
    pd.testing.assert_frame_equal(pickle.loads(pickle.dumps(result)).tests, result.tests)


@pytest.mark.parametrize("terms", TERMS)
@pytest.mark.parametrize("name", [*NAMES, *VARIANTS])
def test_scenarios_residuals_and_handover_follow_the_fit(name, terms):
    result = fit(name, terms)
    start = result.typical_row()
    before, after = (
        result.predict(row)["estimate"].to_numpy().ravel()
        for row in (start, start | {"a": start["a"] - 2, "b": start["b"] + 2})
    )
    scenario = result.what_if(move=2, source="a", target="b")
    change = np.ravel(scenario.loc["difference", "estimate"])
    np.testing.assert_allclose(change, after - before, rtol=1e-8, atol=1e-12)
    quantiles = result.residuals()["quantile"]
    assert abs(quantiles.mean()) < 0.2
    assert 0.8 < quantiles.std() < 1.2

    handed, wanted = result.to_statsmodels(), result.coefficients
    np.testing.assert_allclose(handed.params[wanted.index], wanted["estimate"], 1e-6)
    np.testing.assert_allclose(handed.bse[wanted.index], wanted["std_error"], 1e-6)
    predicted = handed.predict()
    if result.spec.time:  # log hazards, which only differences can match
        predicted = np.exp(predicted.predicted_values - predicted.predicted_values.mean())
    np.testing.assert_allclose(predicted, result.predict()["estimate"], 1e-6)


@pairs(1)
def test_every_chart(name, terms):
    result = fit(name, terms)
    for member in members(is_chart):
        for chart in answers(result, member):
            text = json.dumps(chart.to_dict(validate=False), allow_nan=False)
            assert '"mark"' in text, member
            assert_own_words(text, result)


@pairs(2)
def test_every_view(name, terms):
    app = cw.explore(table(name), **arguments(name, terms))
    page = Page(app)
    offered = [x["label"] for x in page.find("Family").props["choices"]]
    assert FAMILIES[app.result.family].label in offered
    pd.testing.assert_frame_equal(app.result.coefficients, fit(name, terms).coefficients)
    app.pinned = app.result.refit(confidence=0.9)
    last = list(app.result.partitions)[-1]
    app.editing = last
    for view in VIEWS:
        if view.applies(app.result.of(last)):
            app.view = view.title
            faults = [x.props["text"] for x in page.blocks("note") if x.props["tone"] == "error"]
            assert not faults, view.title
            assert page.blocks("chart") or page.blocks("finding") or page.blocks("table"), (
                view.title
            )
            assert_own_words(page.text, app.result)
    for menu in MENUS:
        page.open(menu)
    assert b"y1" in page.fetch("CSV")


@pairs(3)
def test_every_export(name, terms, tmp_path):
    result = fit(name, terms)
    for suffix in ("html", "md", "tex", "csv", "R", "py"):
        text = result.export(tmp_path / f"out.{suffix}").read_text("utf-8")
        assert "y1" in text, suffix
    ast.parse(text)
    assert pd.read_excel(result.export(tmp_path / "out.xlsx"), None, engine="openpyxl")
    assert result.nested.family.method in html.unescape(result.to_html(rows=True))
    assert_own_words(result.to_markdown(), result)


@pytest.mark.parametrize("name", [*NAMES, *VARIANTS])
def test_the_simulator_draws_what_the_estimator_fits(name):
    simulation = cw.simulate(n=3000, family=VARIANTS.get(name, name), seed=1)
    result = simulation.fit(estimator=name if name in VARIANTS else "ml")
    found = result.coefficients.loc[simulation.effects.index]
    assert ((found["estimate"] - simulation.effects).abs() < 4 * found["std_error"]).all()


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"by": "half"}, "do not depend on 'half'"),
        ({"parts": {"one": ["x1", "x2"], "two": ["x3", "x4"]}, "sbp": None}, "one composition"),
    ],
)
def test_a_simulation_has_no_truth_for_terms_that_it_lacks(changes, words):
    simulation = cw.simulate(seed=1)
    data = simulation.data.assign(half=np.arange(len(simulation.data)) % 2)
    with pytest.raises(cw.CodaError, match=words):
        simulation.plot(cw.fit(data, **simulation.arguments(**changes)))


def test_a_toys_scripts_are_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    designs = {
        "curved": {},
        "several": {"cov_type": "HC3"},
        "by-category": {"cluster": "site"},
        "spline": {"weights": "weight"},
    }
    results = {
        f"{toy.name}-{terms}": fit(toy.name, terms, **design)
        for toy in TOYS
        for terms, design in designs.items()
    }
    for name, result in results.items():
        assert_python_agrees(result, result.export(f"{name}.py"))
    from_r = run_in_r(results, Path())
    for name, result in results.items():
        assert_r_agrees(result, from_r[name])


def test_a_name_is_registered_once():
    with pytest.raises(ValueError, match="'again' is taken"):
        register(GammaAgain())


def test_the_columns_that_an_estimator_needs_are_asked_for(monkeypatch):
    monkeypatch.setattr(FAMILIES["wald"], "needs", frozenset({"exposure"}))
    with pytest.raises(cw.CodaError, match="needs a column for the exposure"):
        fit("wald")
    assert fit("wald", exposure="weight").family == "wald"
    with pytest.raises(cw.CodaError, match="gamma, again or wald"):
        fit("cloglog", exposure="weight")


def test_nothing_outside_an_estimator_tests_a_name():
    package = Path(cw.__file__).parent
    name = f"""["']({"|".join(NAMES)})["']"""
    comparison = re.compile(rf"(==|!=| in [(\[{{])\s*{name}|{name}\s*(==|!=|:)")
    files = [*package.rglob("*.py"), *package.rglob("*.j2")]
    outside = [file for file in files if "estimators" not in file.relative_to(package).parts]
    assert len(outside) > 100
    assert [file.name for file in outside if comparison.search(file.read_text("utf-8"))] == []
