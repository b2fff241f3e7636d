import gc
import json
import shutil
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import coda_widgets as cw
from coda_widgets.geometry import edits
from coda_widgets.state.saving.document import SPECIFICATIONS, VERSION, Document
from coda_widgets.state.saving.snapshot import Snapshot
from coda_widgets.state.saving.work import Work
from tests.widgets.page import Page

DATA = cw.datasets.load("concrete")
PARTS = ("binder", "water", "coarse_aggregate", "fine_aggregate")
PIVOT = cw.SBP.pivot(PARTS[::-1]).rename({"y1": "sand / the rest"})
REGIONS = cw.datasets.load("regions")
SECTORS = cw.datasets.info("regions").suggested_compositions
SAVED = Path(__file__).with_name("saved")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "analysis.json"


def explore(path=None, data=DATA, **arguments):
    return cw.explore(data, PARTS, "strength", state=path, **arguments)


def test_every_change_is_saved_and_comes_back(path):
    app = explore(path)
    app.update(sbp=PIVOT, total=["water", "binder"], covariates=["log_age"], exclude=[3, 8])
    app.pinned = app.result
    Page(app).choose("Family", "Gamma")
    app.scheffe = True
    again = cw.explore(DATA, state=path)
    assert (again.spec, again.scheffe, again.pinned.spec) == (app.spec, True, app.pinned.spec)
    pd.testing.assert_frame_equal(again.result.coefficients, app.result.coefficients)
    assert [each.name for each in path.parent.iterdir()] == [path.name]


def test_a_partition_comes_back_with_its_names_order_and_provisional_splits(path):
    app = explore(path)
    signs = PIVOT.signs.iloc[[2, 0, 1]].to_numpy()
    for sbp in (
        edits.flip(app.sbp, app.sbp.balances[0].key),
        cw.SBP.from_signs(signs, PARTS[::-1]),
    ):
        app.sbp = sbp.rename({"y2": 'a "name" / π'})
        assert cw.explore(DATA, state=path).sbp.balances == app.sbp.balances


def test_the_file_wins_except_for_arguments_that_changed(path):
    explore(path, total="geometric").update(sbp=PIVOT, total="sum")
    assert explore(path, total="geometric").total == "sum"
    app = explore(path, total=None)
    assert (app.sbp, app.total) == (PIVOT, None)
    Page(app).click("Go back to the saved one")
    assert app.total == explore(path, total=None).total == "sum"


def test_both_explorers_save_without_state(path):
    app = cw.explore_compositions(REGIONS, **SECTORS)
    jobs = app.predictors["jobs"]
    app.update(sbps={"jobs": cw.SBP.pivot(jobs[::-1])}, totals={"jobs": "sum"})
    app.save(path)
    assert cw.explore_compositions(REGIONS, state=path).spec == app.spec
    with pytest.raises(cw.CodaError, match=r"made with cw\.explore_compositions"):
        cw.explore(REGIONS, state=path)


def test_files_of_version_1_open_whole(tmp_path):
    """These files are never written again: every later release must read them as they are."""
    folder = shutil.copytree(SAVED, tmp_path / "saved")
    app = cw.explore(DATA, state=folder / "version-1.json")
    assert app.spec == cw.Spec(
        PARTS,
        "strength",
        PIVOT,
        total=("water", "binder"),
        family="gamma",
        covariates=["log_age"],
        cov_type="HC3",
        exclude=[3, 8],
        confidence=0.9,
        explored=True,
    )
    assert (app.error, app.scheffe, app.pinned.spec.total) == (None, True, "sum")
    assert [each.analysis.spec.family for each in app.journal.earlier] == ["auto"]

    both = cw.explore_compositions(REGIONS, state=folder / "version-1-compositions.json")
    assert (both.error, both.model, both.totals) == (None, "matrix", {"jobs": "sum"})
    assert both.sbps["jobs"] == cw.SBP.pivot(SECTORS["predictors"]["jobs"][::-1])


def test_a_file_of_version_1_is_carried_over_to_the_present_one(path):
    content = json.loads((SAVED / "version-1.json").read_text("utf-8"))
    content["called_with"] = {"scheffe": True}
    content["answers"] = {"Why?": ["Because"]}
    path.write_text(json.dumps(content))
    app = cw.explore(DATA, scheffe=True, state=path)
    assert "This call changes" not in Page(app).text
    written = json.loads(path.read_text("utf-8"))
    arguments = written["analysis"]["arguments"]
    assert (arguments["explored"], arguments["inference"]) == (True, "calibrated")
    assert (written["version"], written["answers"]) == (VERSION, content["answers"])
    assert written["pins"]["Model 1"]["arguments"]["explored"] is False
    assert cw.explore(DATA, state=path).spec == app.spec


def test_idle_arguments_of_version_1_are_dropped(path):
    content = json.loads((SAVED / "version-1.json").read_text("utf-8"))
    idle = {"family": "auto", "event": "death", "references": {"site": "north"}}
    content["analysis"]["arguments"] |= idle
    path.write_text(json.dumps(content))
    app = cw.explore(DATA, state=path)
    assert (app.error, app.event, app.references) == (None, None, {})


def test_an_idle_argument_is_refused_when_given_and_left_out_of_the_call(path):
    with pytest.raises(cw.CodaError, match="event= would do nothing"):
        explore(path, event="death")
    assert not path.exists()
    app = explore(data=DATA.assign(site=DATA.index % 2), covariates=["site"], categorical=["site"])
    with pytest.raises(cw.CodaError, match="event= would do nothing"):
        app.event = "death"
    app.covariates = []
    assert app.categorical == ("site",)
    assert eval(app.call(), {"cw": cw, "data": app.data}).categorical == ()
    assert explore(detection_limits={"water": 1}).error is None


def test_files_of_version_2_open_whole(tmp_path):
    folder = shutil.copytree(SAVED, tmp_path / "saved")
    question = cw.ask.sign("binder", "water")
    teacher = cw.exercise(DATA, PARTS, "strength", ask=question)
    assert teacher.check(folder / "version-2.json").tries.tolist() == [1]
    app = cw.explore(DATA, state=folder / "version-2.json")
    assert app.spec == cw.Spec(
        PARTS[:3],
        "strength",
        cw.SBP.pivot(PARTS[:3]),
        exclude=[3, 8],
        inference="textbook",
        explored=PARTS,
        missing_codes={"strength": [-99], "water": []},
        real_rows=[5],
        real_values={"binder": [540]},
    )
    assert (app.error, app.pinned.spec.total) == (None, "sum")
    Page(app).click("Go back to the saved one")
    assert app.confidence == 0.9
    app.parts = PARTS
    assert app.explored is False

    both = cw.explore_compositions(REGIONS, state=folder / "version-2-compositions.json")
    assert (both.error, both.model, both.inference) == (None, "matrix", "textbook")


def test_a_file_of_version_2_with_several_compositions_opens_whole(tmp_path):
    folder = shutil.copytree(SAVED, tmp_path / "saved")
    app = cw.explore(DATA, state=folder / "version-2-several.json")
    paste, stone = cw.SBP(("water", "binder")), cw.SBP(PARTS[2:]).rename({"y1": "grading"})
    assert app.spec == cw.Spec(
        {"paste": PARTS[:2], "stone": PARTS[2:]},
        "strength",
        {"paste": paste, "stone": stone},
        total={"paste": "sum", "stone": None},
        covariates=["age_days"],
        by="superplasticizer",
        curved=True,
        transforms={"age_days": "spline"},
    )
    assert (app.error, app.pinned.spec.by, app.pinned.spec.parts) == (None, None, app.parts)


def test_a_file_of_version_2_with_a_clustered_compositional_response_opens_whole(tmp_path):
    folder = shutil.copytree(SAVED, tmp_path / "saved")
    table = DATA.assign(batch=DATA.index // 10)
    app = cw.explore_compositions(table, state=folder / "version-2-clustered.json")
    assert (app.error, app.response, app.predictors) == (None, PARTS[2:], {"paste": ("b", "water")})
    assert (app.merge, app.cluster, app.weights) == ({"b": ("cement", "slag")}, "batch", "age_days")


@pytest.mark.parametrize(
    ("kind", "suffix"), [("explore", ""), ("explore_compositions", "-compositions")]
)
def test_a_new_argument_needs_a_new_version(kind, suffix):
    """If this fails: raise VERSION, extend migration.py, and add files for the new version."""
    content = json.loads((SAVED / f"version-{VERSION}{suffix}.json").read_text("utf-8"))
    assert content["version"] == VERSION
    assert content["analysis"]["arguments"].keys() == vars(SPECIFICATIONS[kind]()).keys()


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text[:200], "damaged .not JSON at line"),
        (lambda text: text.replace(f'"version": {VERSION}', '"version": 99'), "newer release"),
        (lambda text: text.replace('"family"', '"future": 1, "family"'), "newer release.*'future'"),
        (lambda text: text.replace('"family": "auto"', '"family": 3'), "damaged"),
        (lambda text: text.replace('"analysis": {', '"other": {'), "damaged"),
        (lambda text: text.replace("water", "milk"), "'milk', which this table lacks"),
        (lambda text: '{"cells": []}', "not a saved analysis"),
    ],
)
def test_a_bad_file_is_explained_and_left_alone(path, spoil, message):
    app = explore()
    path.write_text(spoiled := spoil(app.save(path).read_text()))
    with pytest.raises(cw.CodaError, match=message):
        cw.explore(DATA, state=path)
    if "milk" not in message:
        with pytest.raises(cw.CodaError, match=message):
            app.save(path)
    assert path.read_text() == spoiled


def test_excluded_rows_are_not_applied_to_other_rows(path):
    explore(path).exclude = [3]
    shuffled = DATA.sample(frac=1, random_state=0)
    with pytest.raises(cw.CodaError, match="excludes 1 row by position"):
        explore(path, shuffled)
    assert explore(path, pd.concat([DATA, DATA.head(5)])).result.n == len(DATA) + 4
    assert explore(path, shuffled, exclude=[]).result.n == len(DATA)


def test_two_explorers_do_not_overwrite_each_other(path):
    first, second = explore(path), explore(path)
    first.sbp = PIVOT
    with pytest.warns(UserWarning, match="Another explorer"):
        second.total = "sum"
    assert cw.explore(DATA, state=shutil.copy(path, path.with_name("copy"))).spec == first.spec
    page = Page(second)
    assert "not being saved" in page.text
    page.click("Save mine")
    assert "not being saved" not in page.text
    restored = cw.explore(DATA, state=path)
    assert restored.spec == second.spec
    assert restored.journal.earlier[0].analysis.spec == first.spec


def test_a_failed_write_is_shown_and_can_be_tried_again(tmp_path):
    (folder := tmp_path / "stick").mkdir()
    app = explore(folder / "analysis.json")
    shutil.rmtree(folder)
    with pytest.warns(UserWarning, match="not being saved"):
        app.total = "sum"
    folder.mkdir()
    Page(app).click("Try again")
    assert cw.explore(DATA, state=app.state).total == "sum"


def test_the_menu_downloads_and_opens_an_analysis():
    first, second = explore(sbp=PIVOT), explore()
    pages = Page(first), Page(second)
    for page in pages:
        page.open("Save")
    saved = pages[0].fetch("Download the analysis")
    assert not any(str(value).encode() in saved for value in DATA.strength.head(20))
    pages[1].upload("Open a saved analysis…", "mine.json", saved)
    assert second.spec == first.spec
    second.undo()
    assert second.sbp != PIVOT


@pytest.mark.parametrize(
    "make",
    [
        lambda: explore(sbp=PIVOT, total=["water"], exclude=[1], scheffe=True),
        lambda: explore(total=None, zeros="lrem", detection_limits={"water": 0.5}),
        lambda: cw.explore(DATA.rename(columns={"water": "a\"'\\\n{}"}), ["binder", "a\"'\\\n{}"]),
        lambda: cw.explore_compositions(REGIONS, **SECTORS, totals={"jobs": "sum"}),
        lambda: cw.explore_compositions(REGIONS, **SECTORS),
    ],
)
def test_the_copied_call_restores_the_analysis(make):
    app = make()
    again = eval(Page(app).fetch("Copy call"), {"cw": cw, "data": app.data})
    assert again.spec == app.spec
    assert getattr(again, "scheffe", None) == getattr(app, "scheffe", None)


def test_the_same_call_offers_the_previous_partition_back():
    explore(confidence=0.91).sbp = PIVOT
    app = explore(confidence=0.91)
    assert app.sbp != PIVOT
    Page(app).click("Bring it back")
    assert app.sbp == PIVOT
    assert "Before this cell" not in Page(explore(confidence=0.92)).text


names = st.text(min_size=1, max_size=6).filter(lambda name: name.strip() == name)
levels = st.one_of(names, st.integers(), st.floats(allow_nan=False, allow_infinity=False))


@given(
    parts=st.lists(names, min_size=2, max_size=6, unique=True),
    levels=st.lists(levels, max_size=3),
    limit=st.floats(allow_nan=False),
)
def test_any_specification_survives_the_file(parts, levels, limit):
    spec = cw.Spec(
        sbp=cw.SBP.default(parts),
        levels=levels,
        references=dict(zip(parts, levels, strict=False)),
        detection_limits={parts[0]: np.float64(limit)},
        merge={parts[1]: parts},
    )
    text = Document("explore", Work(Snapshot(spec))).text()
    json.loads(text, parse_constant=pytest.fail)
    assert Document.parse(text.encode()).work.analysis.spec == spec


@pytest.mark.parametrize("wrong", [{"totl": "sum"}, {"state": 3}, {"view": "x"}, {"expect": "x"}])
@pytest.mark.parametrize("explorer", [cw.explore, cw.explore_compositions])
def test_a_refused_call_leaves_no_second_traceback(monkeypatch, explorer, wrong):
    unraisable = []
    monkeypatch.setattr(sys, "unraisablehook", unraisable.append)
    with pytest.raises(cw.CodaError):
        explorer(DATA, PARTS, **wrong)
    gc.collect()
    assert unraisable == []


def test_an_explorer_merges_as_a_fit_does():
    merge = {"aggregate": PARTS[2:]}
    assert explore(merge=merge).result.parts == ("binder", "water", "aggregate")
