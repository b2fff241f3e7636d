"""A student at work."""

import pytest
from playwright.sync_api import expect

from tests.browser.explorer_page import CONCRETE, Explorer


def test_an_exercise_is_solved_after_one_wrong_answer(lab):
    question = "cw.ask.balance('binder', ['coarse_aggregate', 'fine_aggregate'])"
    app = Explorer(lab.show(f"app = cw.exercise({CONCRETE}, ask={question}); app"))
    feedback = app.root.locator(".cw-banners .cw-note")

    app.drag("water", app.rail("y1", "denominator"))
    app.button("Check my answer").click()
    expect(feedback).to_contain_text("'water' is not part of this comparison")
    assert lab.eval("app.solved") is False

    app.drag("water", app.line("y1").locator(".cw-handle"))
    app.button("Check my answer").click()
    expect(feedback).to_contain_text("Right: y2 is 'binder' over")
    assert app.rows()[1]["texts"][1] == "binder /\ncoarse_aggregate, fine_aggregate"
    assert lab.eval("[app.solved, app.check().tries[1]]") == [True, 2]
    assert not lab.serious_violations()


def test_a_prediction_reveals_the_results_and_the_truth(lab):
    code = """
        sim = cw.simulate("Ada", sbp=(("a", "b"), "c"), effects={"y2": 0.9, "t": 0.3})
        app = cw.exercise(sim, ask=cw.ask.sign("a", "b"), lock="partition"); app
    """
    app = Explorer(lab.show(code))
    app.drag("a", app.part("c"))
    assert lab.eval("app.sbp == sim.sbp")
    expect(app.root.locator(".cw-estimate, .cw-plot")).to_have_count(0)

    app.root.get_by_role("radio", name="Positive").click()
    app.button("Make this prediction").click()
    expect(app.root.locator(".cw-banners .cw-note")).to_contain_text("Right.")
    # The diamonds are the last symbols of their rows.
    assert [row["dot"] for row in app.rows()] == pytest.approx([0, 0.9, 0.3], abs=1e-6)
