"""Exercises and simulations, through the messages that a page gets and sends."""

import json
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

import coda_widgets as cw
from tests.widgets.page import Page

DATA = cw.datasets.load("concrete")
ARGUMENTS = cw.datasets.info("concrete").suggested
AGGREGATE = ["coarse_aggregate", "fine_aggregate"]
SOLUTION = ("water", (tuple(AGGREGATE), "binder"))
BUILD = cw.ask.balance("binder", AGGREGATE)
PREDICT = cw.ask.sign("binder", "water")
SAME_FIT = cw.ask.total("subset", "Which total keeps the fit the same?")


def opened(*questions, **arguments):
    return cw.exercise(DATA, **ARGUMENTS, ask=questions, **arguments)


def test_wrong_then_right_then_the_next_question():
    app = opened(BUILD, SAME_FIT)
    page, selector = Page(app), Page(app.total_selector)
    page.click("Check my answer")
    assert "'water' is not part of this comparison" in page.text
    app.sbp = SOLUTION
    assert "About your last try" in page.text
    page.click("Check my answer")
    assert "Right: y2 is" in page.text

    page.click("Next question")
    selector.choose("Total", "Subset")
    assert "It fits as the geometric" not in json.dumps(selector.state)
    page.click("Check my answer")
    assert "It fits as the geometric" in selector.text
    app.update(total="sum", sbp=cw.SBP.default(app.parts))
    assert app.check()[["right", "tries"]].to_numpy().tolist() == [[True, 2], [True, 1]]


def test_no_result_reaches_the_page_before_every_prediction_is_made():
    second = cw.ask.choice("Does size matter?", ["Yes", "No"], "Yes", predict=True)
    app = opened(PREDICT, second, lock=())
    page, builder, selector = pages = [Page(w) for w in (app, app.builder, app.total_selector)]

    def sent():
        return (
            json.dumps([[p.state, p.updates] for p in pages], default=str)
            + app._keeper.summary().html
        )

    for menu in ("Export", "Prepare", "Design", "Save"):
        page.open(menu)
    selector.choose("Total", "Sum")
    app.undo()
    app.view = "Meaning"
    assert "error" in builder.send("suggest", method="guided")
    page.choose("Answer", "Negative")
    page.click("Make this prediction")
    assert app.result is None
    assert "Noted" in page.text
    numbers = ["50.8", "50.76", "7,089", "The data say", "report.html"]
    assert [number for number in numbers if number in sent()] == []
    assert not page.blocks("chart")

    page.click("Next question")
    page.choose("Answer", "Yes")
    page.click("Make this prediction")
    page.choose("Question", "1 ✗")
    assert [number for number in numbers if number in sent()] == numbers
    assert builder.state["_sources"]["response"] == "strength"
    assert not app.answer(1, "Positive").right, "a prediction has one try"


def test_a_choice_may_be_tried_again():
    app = opened(cw.ask.choice("How many?", {3: "One fewer than parts.", 4: "Count lines."}, 3))
    assert app.result is not None
    assert app.answer(1, 4) == (False, "Not this one. Count lines.")
    with pytest.raises(cw.CodaError, match="Choose '3' or '4'"):
        app.answer(1, 5)
    assert app.answer(1, 3) == (True, "Right. One fewer than parts.")
    assert app.solved


def test_locked_controls_change_nothing():
    app = opened(BUILD)
    page, builder, before = Page(app), Page(app.builder), app.spec
    page.choose("Family", "Gamma")
    assert "parts are locked" in builder.send("remove", parts=["water"])["error"]
    assert "Design" not in [block.props["label"] for block in page.blocks("menu")]
    with pytest.raises(cw.CodaError, match="locks the design"):
        app.leave_out([0])
    assert (app.spec, app.builder.sbp) == (before, before.sbp)
    page.choose("Confidence", "90%")
    assert app.confidence == 0.9

    app = opened(PREDICT, lock=["partition", "total"])
    builder, before = Page(app.builder), app.spec
    assert "partition is locked" in builder.send("reset")["error"]
    assert len(Page(app).blocks("widget")) == 1
    with pytest.raises(cw.CodaError, match="locks the partition"):
        app.builder.sbp = SOLUTION
    assert (app.spec, app.builder.sbp) == (before, before.sbp)


def test_answers_are_saved_restored_and_marked_from_the_file(tmp_path):
    path = tmp_path / "ada.json"
    student = opened(BUILD, PREDICT, SAME_FIT, state=path)
    student.answer(1)
    student.sbp = SOLUTION
    student.answer(1)
    assert opened(BUILD, PREDICT, SAME_FIT, state=path).hidden
    student.answer(2, "Positive")
    student.total = "sum"
    saved = path.read_bytes()

    teacher = opened(BUILD, PREDICT, SAME_FIT)
    marks = teacher.check(path)
    assert (list(marks.right), list(marks.tries)) == ([True, True, False], [2, 1, 0])
    assert "You chose the sum" in marks.feedback[3]
    assert teacher.hidden
    again = opened(BUILD, PREDICT, SAME_FIT, state=path)
    assert again.result.total.kind == "sum"
    assert again.check().equals(marks)
    assert path.read_bytes() == saved


@pytest.mark.parametrize("resolve", ["save", "reload"])
def test_two_explorers_on_one_file_lose_no_answer(resolve, tmp_path):
    first, second = (opened(BUILD, PREDICT, state=tmp_path / "ada.json") for _ in range(2))
    first.answer(2, "Positive")
    with pytest.warns(UserWarning, match="not being saved"):
        second.answer(1)
    getattr(second, resolve)()
    assert second.result is not None
    assert list(first.check(tmp_path / "ada.json").tries) == [1, 1]


def test_answers_outlast_a_plain_explorer_and_come_back_with_an_upload(tmp_path):
    student = opened(BUILD, state=(path := tmp_path / "work.json"))
    student.answer(1)
    cw.explore(DATA, state=path).total = "sum"
    page = Page(other := opened(BUILD))
    page.open("Save")
    page.upload("Open a saved analysis…", "work.json", path.read_bytes())
    assert (other.total, other.check().tries.tolist()) == ("sum", [1])


def test_a_plain_explorers_file_is_marked_and_a_bad_one_refused(tmp_path):
    path, teacher = tmp_path / "work.json", opened(BUILD)
    with pytest.raises(cw.CodaError, match="no such file"):
        teacher.check(path)
    cw.explore(DATA, **ARGUMENTS, sbp=SOLUTION).save(path)
    assert teacher.check(path).right.all()
    path.write_text(json.dumps(json.loads(path.read_text()) | {"answers": {BUILD.text: [7]}}))
    with pytest.raises(cw.CodaError, match=r"work\.json.*damaged .its answers"):
        teacher.check(path)
    cw.simulate(1).explore().save(path, overwrite=True)
    with pytest.raises(cw.CodaError, match="which this table lacks"):
        teacher.check(path)


def test_the_chart_has_the_truth_only_while_there_is_one():
    app = cw.simulate("Ada", sbp=(("a", "b"), "c"), effects={"y2": 0.5, "t": 0.3}).explore()
    page = Page(app)
    assert page.rows("Coefficients")["truth"] == [0, 0.5, 0.3]
    app.sbp = ("c", ("b", "a"))
    assert page.rows("Coefficients")["truth"] == [0, -0.5, 0.3]
    app.total = None
    assert "truth" not in page.rows("Coefficients")
    assert "No truth to show. Size matters" in page.text
    app.undo()
    page.choose("Show the truth", False)
    assert "truth" not in page.rows("Coefficients")


def test_running_the_cell_again_offers_the_answers_back():
    opened(BUILD, PREDICT, confidence=0.94).answer(2, "Positive")
    again = opened(BUILD, PREDICT, confidence=0.94)
    page = Page(again)
    assert "See question 2" in page.text
    assert "you had answered 1 question" in page.text
    page.click("Bring it back")
    assert again.check().right.tolist() == [False, True]
    assert again.result.n == len(DATA)


def test_a_prediction_is_marked_though_another_is_blank(tmp_path):
    questions = PREDICT, cw.ask.sign()
    student = opened(*questions, state=tmp_path / "ada.json")
    student.answer(1, "Positive")
    assert student.check().right.tolist() == [None, False]
    assert opened(*questions).check(student.state).right.tolist() == [True, False]


def test_a_file_is_marked_only_against_its_own_data_and_exercise(tmp_path):
    def exercise(name, question=None, **arguments):
        return cw.exercise(cw.simulate(name), ask=question or cw.ask.sign(), **arguments)

    path, plain = tmp_path / "ada.json", cw.simulate("Ada").explore().save(tmp_path / "plain.json")
    exercise("Ada", state=path).answer(1, "Positive")
    cw.explore(cw.simulate("Ada").data, state=path).total = "sum"
    assert exercise(" ada").check(path).tries.tolist() == [1]
    for refused in (path, plain):
        with pytest.raises(cw.CodaError, match="made with other data"):
            exercise("Bob").check(refused)
    with pytest.raises(cw.CodaError, match="made with other data"):
        exercise("Bob", state=path)
    with pytest.raises(cw.CodaError, match="another exercise, which asks “Predict the sign"):
        exercise("Ada", cw.ask.sign("x1", "x2")).check(path)


def test_a_download_is_named_after_its_student():
    page = Page(cw.exercise(cw.simulate("Ada King"), ask=cw.ask.sign()))
    page.open("Save")
    assert page.find("Download the analysis").props["filename"].startswith("Ada-King-answers-")


def test_a_double_click_is_one_try():
    page = Page(app := opened(BUILD))
    page.click("Check my answer")
    page.click("Check my answer")
    assert app.check().tries.tolist() == [1]


def test_a_prediction_that_comes_back_is_the_one_that_counts():
    opened(PREDICT).answer(1, "Negative")
    page = Page(again := opened(PREDICT))
    again.answer(1, "Positive")
    page.click("Bring it back")
    assert again.check().right.tolist() == [False]


def test_feedback_follows_a_balance_that_is_dragged_apart():
    page = Page(app := opened(BUILD))
    app.sbp = SOLUTION
    page.click("Check my answer")
    app.undo()
    assert "Right" not in page.text
    assert "You solved this earlier" in page.text
    assert app.solved


def test_feedback_says_that_a_total_is_wrong_and_which_one_it_quotes():
    app = opened(SAME_FIT, PREDICT)
    app.total = "sum"
    assert app.answer(1).text.startswith("Not this total.")
    assert "as the exercise was set, with the geometric total" in app.answer(2, "Positive").text


def test_a_simulated_balance_can_be_asked_for():
    sim = cw.simulate("Ada", sbp=(("a", "b"), "c"), effects={"y2": 0.5})
    app = cw.exercise(sim, ask=cw.ask.balance("a", "b"))
    assert not app.solved
    app.sbp = sim.sbp
    assert app.solved
    with pytest.raises(cw.CodaError, match="answered before the student begins"):
        cw.exercise(sim, sbp=sim.sbp, ask=cw.ask.balance("a", "b"))


def test_taking_a_part_out_is_neither_locked_nor_marked_down():
    app = opened(BUILD, PREDICT, lock=["design"])
    app.answer(2, "Positive")
    app.sbp = ("binder", tuple(AGGREGATE))
    assert set(app.explored) == set(ARGUMENTS["parts"])
    assert app.solved


def test_the_copied_call_names_the_simulation(monkeypatch):
    sim = cw.simulate("Ada")
    shell = SimpleNamespace(user_ns={"sim": sim}, events=Mock())
    monkeypatch.setattr("coda_widgets.widgets.saving.notebook.get_ipython", lambda: shell)
    app = sim.explore()
    assert eval(app.call(), {"cw": cw, "sim": sim}).spec == app.spec
