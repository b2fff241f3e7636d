import pytest

import coda_widgets as cw
from tests.models.compositions.regions import ARGUMENTS, DATA, JOBS, OUTPUT
from tests.widgets.page import Page


@pytest.mark.parametrize("column", [OUTPUT[0], JOBS[0]])
def test_each_remedy_on_screen_gives_a_fit_and_can_be_undone(column):
    data = DATA.assign(**{column: DATA[column].mask(DATA.index % 3 > 0, 0)})
    app = cw.explore_compositions(data, **ARGUMENTS)
    page, labels = Page(app), [remedy.label for remedy in app.failure.remedies]
    assert any(label.startswith(("Merge", "Leave out")) for label in labels)
    for label in labels:
        page.click(label)
        assert app.result.n >= 80
        app.undo()
        assert app.result is None
    app.close()


def test_a_total_of_percentages_is_taken_back_with_a_click():
    data = DATA.assign(**cw.closure(DATA[OUTPUT], 100).mul(0.9 + DATA.index % 9 / 100, axis=0))
    app = cw.explore_compositions(data, **ARGUMENTS, response_total="sum")
    Page(app).click("Use no total")
    assert app.response_total is None
    app.close()
