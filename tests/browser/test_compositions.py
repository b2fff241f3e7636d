from playwright.sync_api import expect

SHOW = """
data, arguments = cw.datasets.load("regions"), cw.datasets.info("regions").suggested_compositions
app = cw.explore_compositions(data, **arguments); app
"""


def table_of(app, title):
    """Opens a chart's table view."""
    figure = app.get_by_role("figure", name=title)
    figure.get_by_role("button", name="table").click()
    return figure.get_by_role("table")


def test_drags_repartition_and_refit(lab):
    app = lab.show(SHOW)
    expect(app).to_contain_text("is about 0.65% higher")
    app.get_by_role("radio", name="Matrix").click()
    app.get_by_role("tab", name="jobs").click()

    def part(name):
        return app.locator(f"[data-part='{name}']")

    expect(part("jobs_farming")).to_be_visible()
    lab.drag(part("jobs_industry"), part("jobs_services"))
    expect(app.locator("svg.marks").first).to_contain_text("jobs y2:industry / services")
    assert lab.eval("app.sbps['jobs'].labels[1]") == "jobs_industry / jobs_services"
    lab.execute("fresh = cw.fit_compositions(data, **arguments, model='matrix', sbps=app.sbps)")
    slope = lab.eval("fresh.slopes.loc['jobs:y2', 'y1']")
    expect(app.locator("svg.marks").first).to_contain_text(f"{slope:.3f}".replace("-", "−"))

    before = lab.eval("app.result.r2")
    lab.drag(part("jobs_farming"), app.locator(".cw-tray"))
    lab.wait_for("app.predictors['jobs'] == ('jobs_industry', 'jobs_services')")
    after = lab.eval("app.result.r2")
    assert after < before - 0.05
    expect(app.locator("svg.marks").last).to_contain_text(f"{after:.3f}")

    app.get_by_role("radio", name="Geometric").click()
    expect(app.get_by_role("table")).to_contain_text("Total of jobs")
    assert lab.eval("app.totals") == {"jobs": "geometric"}
    assert lab.serious_violations() == []


def test_pairing_residuals_and_what_if(lab):
    app = lab.show(SHOW)
    app.get_by_role("tab", name="Pairing").click()
    app.get_by_label("output_farming ↔").first.select_option(label="jobs_services")
    expect(app).to_contain_text("Their names suggest otherwise")
    assert lab.eval("app.predictors['jobs'][0]") == "jobs_services"
    app.get_by_role("button", name="Pair by name").click()
    lab.wait_for("app.predictors['jobs'][0] == 'jobs_farming'")

    app.get_by_role("tab", name="Residuals").click()
    expect(app.locator(".cw-plot .marks")).to_have_count(2)
    expect(table_of(app, "From fitted to observed")).to_contain_text("Aitchison distance")

    app.get_by_role("tab", name="What if").click()
    app.get_by_role("slider", name="farming").fill("60")
    share = lab.eval("app.result.what_if({'jobs_farming': 0.6}).loc['after', 'output_farming']")
    expect(app.locator("svg.marks")).to_contain_text(f"{share:.1%}")
