"""Work that leaves the screen is offered back, to the explorer whose work it is."""

import json
import random
from functools import partial

import numpy as np
import pandas as pd
import pytest

import coda_widgets as cw
from tests.widgets.notebook import Notebook

PARTS = ("a", "b", "c", "d")
DATA = pd.DataFrame(
    np.random.default_rng(0).lognormal(size=(40, 7)).round(3), columns=[*PARTS, "y", "z", "age"]
)
SORTED = DATA.sort_values("y", ignore_index=True)
PIVOT = cw.SBP.pivot(PARTS[::-1])


@pytest.fixture
def notebook(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    notebook = Notebook(monkeypatch)
    yield notebook
    notebook.restart()


@pytest.fixture(params=["rerun", "restart"])
def again(request, notebook):
    """Runs the cell again, in the same kernel or in a new one."""

    def run(*makers):
        if request.param == "restart":
            notebook.restart()
        return notebook.run(*makers)

    return run


def call(data=DATA, parts=PARTS, response="y", **arguments):
    return partial(cw.explore, data, parts, response, **arguments)


def offered(page):
    labels = [block.props["label"] for block in page.blocks("button")]
    return next((each for each in labels if each.startswith(("Bring it", "Go back to"))), None)


def take_back(page):
    assert "error" not in page.click(offered(page))
    return page.widget


def upload(page, table):
    reply = page.upload("Upload a file…", "table.csv", table.to_csv(index=False).encode())
    assert "error" not in reply


def test_adding_a_state_file_keeps_the_work(notebook, again):
    notebook.run(call()).widget.sbp = PIVOT
    assert take_back(again(call(state="a.json"))).sbp == PIVOT
    page = again(call(state="a.json"))
    assert (page.widget.sbp, offered(page)) == (PIVOT, None)
    assert take_back(again(call())).sbp == PIVOT


def test_adding_a_state_file_keeps_the_answers(notebook, again):
    exercise = partial(cw.exercise, DATA, PARTS, "y", ask=cw.ask.sign("a", "b"))
    notebook.run(exercise).widget.answer(1, "Positive")
    app = take_back(again(partial(exercise, state="a.json")))
    assert not app.hidden
    assert app.check("a.json").tries.tolist() == [1]


def test_the_compositions_explorer_follows_the_same_rule(notebook, again):
    explore = partial(cw.explore_compositions, DATA, PARTS, {"other": ["y", "z"]})
    notebook.run(explore).widget.sbp = PIVOT
    app = take_back(again(partial(explore, covariates=["age"], state="a.json")))
    assert (app.sbp, app.covariates) == (PIVOT, ("age",))
    app = again(partial(explore, state="a.json")).widget
    assert (app.sbp, app.covariates, app.error) == (PIVOT, (), None)


def test_work_on_a_table_is_offered_when_that_table_returns(notebook):
    page = notebook.run(call())
    page.widget.sbp = PIVOT
    page.widget.load(DATA.add_prefix("other "))
    assert offered(page) is None
    page.widget.load(DATA)
    assert "Before you opened another table" in page.text
    assert take_back(page).sbp == PIVOT


def test_one_files_work_stays_out_of_another(notebook, again):
    cw.explore(DATA, PARTS, "y", state="bob.json")
    notebook.run(call(state="ada.json")).widget.sbp = PIVOT
    assert offered(again(call(state="bob.json"))) is None


@pytest.mark.parametrize("table", [DATA, SORTED])
def test_a_state_file_waits_for_its_upload(notebook, again, tmp_path, table):
    empty = partial(cw.explore, state="a.json")
    page = notebook.run(empty)
    upload(page, DATA)
    page.widget.update(sbp=PIVOT, response="y", exclude=[5])
    saved = (tmp_path / "a.json").read_bytes()
    page = again(empty)
    assert "Open that table again" in page.text
    assert (tmp_path / "a.json").read_bytes() == saved
    upload(page, table)
    if table is SORTED:
        assert "excluded have moved" in page.text
        take_back(page)
    assert page.widget.result.sbp == PIVOT
    assert page.widget.exclude == (() if table is SORTED else (5,))


def test_work_outlasts_a_wrong_upload(notebook, again):
    notebook.run(call(state="a.json")).widget.sbp = PIVOT
    upload(again(partial(cw.explore, state="a.json")), DATA.add_prefix("other "))
    assert take_back(again(call(state="a.json"))).sbp == PIVOT


@pytest.mark.parametrize("deleted", [{"covariates": ("age",)}, {"total": "sum"}, {"scheffe": True}])
def test_deleting_an_argument_takes_it_out_of_the_model(notebook, again, deleted):
    first = notebook.run(call(state="a.json", **deleted)).widget
    first.sbp = PIVOT
    spec = first.spec
    assert again(partial(cw.explore, DATA, state="a.json")).widget.spec == spec
    page = again(call(state="a.json"))
    assert page.widget.spec == cw.Spec(PARTS, "y", PIVOT)
    assert "This call changes the" in page.text
    assert take_back(page).spec == spec


def test_a_short_call_adds_to_the_file_and_deletes_nothing(notebook):
    cw.explore(DATA, PARTS, "y", covariates=["age"], state="a.json")
    app = cw.explore(DATA, total="sum", state="a.json")
    assert (app.covariates, app.total) == (("age",), "sum")


def test_positions_in_the_call_are_not_applied_to_other_rows(notebook):
    cw.explore(DATA, PARTS, "y", exclude=[5], state="a.json")
    with pytest.raises(cw.CodaError, match="excludes 1 row by position"):
        cw.explore(SORTED, PARTS, "y", exclude=[5], state="a.json")
    moved = SORTED.index[SORTED.y == DATA.y[5]]
    app = cw.explore(SORTED, PARTS, "y", exclude=moved, state="a.json")
    expected = cw.fit(DATA.drop(index=5), PARTS, "y").coefficients.estimate
    np.testing.assert_allclose(app.result.coefficients.estimate, expected)


def test_confirmed_rows_that_have_moved_are_no_longer_confirmed(notebook):
    app = cw.explore(DATA, PARTS, "y", real_rows=[5], state="a.json")
    assert cw.explore(DATA, state="a.json").real_rows == (5,)
    assert cw.explore(SORTED, PARTS, "y", real_rows=[5], state="a.json").real_rows == ()
    app = cw.explore(DATA, PARTS, "y", real_rows=[5])
    app.data = SORTED
    assert app.real_rows == ()


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (call(), call(response="z")),
        (call(DATA.head(20)), call(DATA.tail(20))),
        (call(), call()),
    ],
)
def test_each_explorer_of_a_cell_gets_its_own_work(notebook, again, first, second):
    pages = notebook.run(first, second)
    pages[0].widget.total = "sum"
    pages[1].widget.sbp = PIVOT
    specs = [page.widget.spec for page in pages]
    assert [take_back(page).spec for page in again(first, second)] == specs


def test_an_explorer_put_in_front_takes_nothing_from_the_other(notebook, again):
    notebook.run(call()).widget.sbp = PIVOT
    new, old = again(call(response="z"), call())
    assert offered(new) is None
    assert take_back(old).sbp == PIVOT


def test_a_copy_of_the_notebook_has_its_own_work(notebook):
    notebook.run(call()).widget.sbp = PIVOT
    notebook.restart("copy.ipynb")
    page = notebook.run(call())
    assert offered(page) is None
    page.widget.total = "sum"
    notebook.restart("first.ipynb")
    app = take_back(notebook.run(call()))
    assert (app.sbp, app.total) == (PIVOT, "auto")


def test_an_offer_lasts_until_it_is_taken_or_dismissed(notebook, again):
    notebook.run(call()).widget.sbp = PIVOT
    again(call()).widget.total = "sum"
    page = again(call())
    assert take_back(page).total == "sum"
    page.click("Dismiss")
    page.open("Save")
    page.click("Go back 1")
    assert page.widget.sbp == PIVOT


def test_a_dismissed_offer_does_not_return(notebook, again):
    notebook.run(call()).widget.sbp = PIVOT
    again(call()).click("Dismiss")
    assert offered(again(call())) is None


def test_work_that_the_cell_does_again_is_not_offered(notebook, again):
    def scripted():
        app = call()()
        app.total = "sum"
        return app

    notebook.run(scripted)
    page = again(scripted)
    page.widget.sbp = PIVOT
    assert offered(page) is None


def test_a_pin_alone_is_offered(notebook, again):
    app = notebook.run(call()).widget
    app.pinned = app.result
    page = again(call())
    assert "you had pinned a model" in page.text
    assert take_back(page).pinned.spec == page.widget.spec


def test_edits_come_back_on_top_of_a_changed_call(notebook, again):
    notebook.run(call()).widget.update(sbp=PIVOT, total="sum")
    app = take_back(again(call(covariates=["age"], total=None)))
    assert (app.sbp, app.total, app.covariates) == (PIVOT, "sum", ("age",))


def test_the_search_is_saved_with_the_work(notebook, again):
    app = notebook.run(call(state="a.json")).widget
    app.update(response="z")
    app = again(call(parts=PARTS[:3], state="a.json")).widget
    assert app.explored == PARTS
    app.explored = False
    app = again(call(parts=PARTS[:3], state="a.json")).widget
    assert app.explored is False
    app.response = "y"
    assert app.explored == PARTS
    app = again(call(state="a.json")).widget
    assert app.explored is False


def test_parts_chosen_beforehand_stay_so_when_work_comes_back(notebook, again):
    app = notebook.run(call()).widget
    app.parts = PARTS[:3]
    app.explored = False
    assert take_back(again(call())).explored is False


def test_a_copied_call_refuses_other_rows_than_its_own(notebook):
    notebook.variables["data"] = DATA
    assert "expect" not in cw.explore(DATA, PARTS, "y").call()
    subset = DATA[DATA.age > 1]
    for app, right, wrong in [
        (cw.explore(subset, PARTS, "y"), subset, DATA),
        (cw.explore(DATA, PARTS, "y", exclude=[5]), DATA, SORTED),
    ]:
        assert eval(app.call(), {"cw": cw, "data": right}).result.n == app.result.n
        with pytest.raises(cw.CodaError, match=f"copied for a table of {len(right)} rows"):
            eval(app.call(), {"cw": cw, "data": wrong})


@pytest.mark.parametrize("column", [*PARTS[:2], "y"])
def test_a_copied_call_refuses_other_values_but_may_be_edited(notebook, column):
    computed = DATA.assign(**{column: DATA[column] + 1})
    copied = cw.explore(computed, PARTS, "y").call()
    with pytest.raises(cw.CodaError, match="was copied for a table"):
        eval(copied, {"cw": cw, "data": DATA})
    edited = copied.replace("response=", "covariates=['age'], response=")
    assert eval(edited, {"cw": cw, "data": computed}).covariates == ("age",)


def test_a_copied_call_notices_that_its_variable_has_changed(notebook):
    notebook.variables["data"] = DATA
    app = cw.explore(DATA, PARTS, "y")
    notebook.variables["data"] = DATA.head(30)
    with pytest.raises(cw.CodaError, match="other rows"):
        eval(app.call(), {"cw": cw} | notebook.variables)


EDITS = [
    {"sbp": PIVOT},
    {"total": "sum"},
    {"total": None},
    {"parts": PARTS[:3]},
    {"parts": PARTS},
    {"response": "z"},
    {"exclude": [3]},
    {"covariates": ["age"]},
]
CALL_CHANGES = [
    {"state": "a.json"},
    {"covariates": ["age"]},
    {"total": "geometric"},
    {"confidence": 0.9},
    {"parts": PARTS[1:]},
]


def is_back(app, spec, pinned, names):
    same = all(getattr(app, name) == getattr(spec, name) for name in names if name != "explored")
    return same and pinned in (None, app.pinned and app.pinned.spec)


@pytest.mark.parametrize("seed", range(12))
def test_the_last_work_is_always_on_screen_or_on_offer(notebook, seed):
    """Under the same call all of it must come back, and under another whatever was edited."""
    choose = random.Random(seed).choice
    arguments = choose([{}, {"state": "a.json"}])
    page = notebook.run(call(**arguments))
    for _ in range(6):
        app = page.widget
        called = cw.Spec(PARTS, "y", total=arguments.get("total", "auto"))
        for _ in range(choose([1, 2, 3])):
            app.update(**choose(EDITS))
        if choose([False, False, True]):
            app.undo()
        if choose([False, False, True]):
            app.pinned = app.result
        last, pinned = app.spec, app.pinned and app.pinned.spec

        same_call = True
        for _ in range(choose([1, 1, 2, 3])):
            if choose([False, True]):
                notebook.restart()
            if choose([False, False, True]):
                ((name, value),) = choose(CALL_CHANGES).items()
                arguments = dict(arguments)
                if arguments.pop(name, None) is None:
                    arguments[name] = value
                same_call &= name == "state"
            page = notebook.run(call(**arguments))

        app = page.widget
        edited = [n for n in ("total", "response", "exclude") if vars(last)[n] != vars(called)[n]]
        while not is_back(app, last, pinned, vars(last) if same_call else edited):
            assert offered(page), f"lost: {last}"
            take_back(page)
        if app.state:
            assert json.loads(app.state.read_text())["analysis"]["arguments"]["total"] == app.total
