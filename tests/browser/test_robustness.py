"""Page and Python agree, whatever happens between them."""

from playwright.sync_api import expect

import coda_widgets as cw
from tests.browser.explorer_page import Explorer, fitted


def expected(**changes):
    arguments = cw.datasets.info("concrete").suggested | changes
    return fitted(cw.fit(cw.datasets.load("concrete"), **arguments))


FLIPPED = (("coarse_aggregate", "fine_aggregate"), ("binder", "water"))


def test_two_views_agree_and_two_explorers_keep_apart(lab):
    lab.set_viewport(1366, 2200)
    first, again = Explorer.show(lab), Explorer(lab.show("app"))
    other = Explorer.show(lab, name="other")
    again.button("Flip y1").click()
    first.choose_total("Sum")
    assert first.estimates() == again.estimates() == expected(sbp=FLIPPED, total="sum")
    assert other.estimates() == expected()
    for view in (first, again):
        expect(view.root.get_by_role("radio", name="Sum")).to_be_checked()
    first.line("y2").hover()
    assert (again.lit(), other.lit()) == ([1], [])


def test_a_burst_of_edits_ends_on_the_last(lab):
    app = Explorer.show(lab)
    lab.execute("fits = []; app.observe(fits.append, 'result')")
    app.root.evaluate("""async (root) => {
        const totals = root.querySelectorAll(".cw-total [type=radio]");
        for (let edit = 0; edit < 25; edit++) {
            root.querySelector("[aria-label^='Flip y1']").click();
            totals[edit % 2 ? 3 : 1].click();
            await new Promise((resume) => setTimeout(resume));
        }
    }""")
    assert app.estimates() == expected(sbp=FLIPPED, total="sum")
    expect(app.root.get_by_role("radio", name="Sum")).to_be_checked()
    assert lab.eval("[len(fits), repr(app.sbp.nested), app.total]") == [50, repr(FLIPPED), "sum"]


def test_edits_made_while_a_cell_runs_are_waited_for_and_kept(lab):
    app = Explorer.show(lab)
    with lab.busy():
        app.button("Flip y1").click()
        app.choose_total("Sum")
        expect(app.root.get_by_text("Waiting for the kernel").first).to_be_visible()
    assert app.estimates() == expected(sbp=FLIPPED, total="sum")
    expect(app.root.get_by_text("Waiting for the kernel")).to_have_count(0)


def test_a_reload_restores_the_view_and_a_restart_is_reported(lab):
    app = Explorer.show(lab)
    app.button("Flip y1").click()
    lab.settle()
    lab.reload()
    app = Explorer(lab.page.locator(".cw").first)
    assert app.estimates() == expected(sbp=FLIPPED)
    app.choose_total("Sum")
    assert app.estimates() == expected(sbp=FLIPPED, total="sum")

    lab.kernel("restart")
    expect(
        app.root.get_by_text("is gone. Run the cell again").locator("visible=true")
    ).to_have_count(1)
    lab.wait_until_ready()
    lab.run("import coda_widgets as cw")
    assert Explorer.show(lab).estimates() == expected()


def test_closing_removes_the_view_and_frees_its_charts(lab):
    app = Explorer.show(lab)
    app.plot("Coefficients").evaluate("(plot) => { window.chart = new WeakRef(plot.vegaView) }")
    lab.execute("app.close()")
    expect(lab.page.locator(".cw")).to_have_count(0)
    # Vega holds on to whichever chart it drew last.
    Explorer.show(lab).rows()
    lab.page.request_gc()
    assert lab.page.evaluate("window.chart.deref() === undefined")
