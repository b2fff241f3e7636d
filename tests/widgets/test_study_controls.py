import shutil
from pathlib import Path

import numpy as np
import pytest

import coda_widgets as cw
from tests.models.test_surveys import DATA, DESIGN, PARTS, R

from .page import Page


def design_page(response="strength", **arguments):
    app = cw.explore(DATA, response=response, sbp=cw.SBP.pivot(PARTS), **arguments)
    page = Page(app)
    page.open("Design")
    return app, page


def labels(page):
    return {block.props.get("label") for block in page.blocks()}


def test_a_survey_is_built_by_following_the_screen():
    app, page = design_page()
    assert not {"Survey strata", "Subpopulation"} & labels(page)
    page.choose("Survey weights", "weight")
    page.choose("Clusters", "psu")
    assert app.result is None
    assert "choose its strata too" in page.text
    page.choose("Survey strata", "stratum")
    page.choose("Subpopulation", "young")
    errors = app.result.coefficients.std_error.iloc[1:]
    np.testing.assert_allclose(errors, R["subpopulation"]["std_error"], rtol=1e-6)
    assert "survey design" in page.text
    assert {"Survey strata: stratum", "Subpopulation: young"} <= labels(page)


def test_a_subpopulation_can_be_one_level_of_a_column():
    app, page = design_page(**DESIGN)
    page.choose("Subpopulation", "grade")
    page.choose("Only where grade is", "2")
    assert (app.subpopulation, app.result.n) == ({"grade": 2}, (DATA.grade == 2).sum())
    page.click("Subpopulation: grade = 2")
    assert app.result.n == len(DATA)
    assert "says which rows belong" in str(page.choose("Subpopulation", "binder"))
    assert app.subpopulation is None


def test_what_the_family_cannot_take_is_greyed_with_the_reason_that_fit_gives():
    app, page = design_page("whole", family="gaussian")
    reason = page.find("Exposure").props["reason"]
    assert "needs a log link" in reason
    with pytest.raises(cw.CodaError, match=reason):
        app.result.refit(exposure="weight")
    page.choose("Family", "Poisson")
    page.choose("Exposure", "weight")
    greyed = {each["label"]: each.get("disabled") for each in page.find("Family").props["choices"]}
    assert (greyed["Gaussian"], greyed["Gamma"]) == (reason, None)


@pytest.mark.parametrize(("argument", "value"), [("entry", "weight"), ("within", True)])
def test_an_argument_that_depends_on_another_names_it(argument, value):
    with pytest.raises(cw.CodaError, match=r"Name that column with (time|random)="):
        cw.fit(DATA, PARTS, "strength", **{argument: value})


def test_files_of_version_3_open_whole(tmp_path):
    """These files are never written again: every later release must read them as they are."""
    folder = shutil.copytree(Path(__file__).with_name("saved"), tmp_path / "saved")
    data = cw.datasets.load("concrete")
    data = data.assign(batch=data.index % 2, site=data.index // 50, old=data.age_days > 7)
    app = cw.explore(data, state=folder / "version-3.json")
    assert (app.error, app.weights, app.cluster) == (None, "age_days", "batch")
    assert (app.strata, app.subpopulation) == ("site", "old")
    regions = cw.datasets.load("regions")
    both = cw.explore_compositions(regions, state=folder / "version-3-compositions.json")
    assert both.result.n == len(regions)


def test_the_line_of_the_model_counts_parts_whose_names_are_long():
    labels = {
        part: f"{part}, in kilocalories a day by two recalled days of eating" for part in PARTS
    }
    app = cw.explore(DATA, PARTS, "y", labels=labels, cov_type="HC3")
    assert f"y on {labels[PARTS[0]]} and {len(PARTS) - 1} more" in Page(app).text.splitlines()
