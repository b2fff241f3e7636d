"""Clusters, sizes and covariates in the explorer of a compositional response."""

from playwright.sync_api import expect

SHOW = """
data, arguments = cw.datasets.load("regions"), cw.datasets.info("regions").suggested_compositions
jobs = list(arguments["predictors"]["jobs"])
data["workers"], data[jobs] = data[jobs].sum(axis=1), cw.closure(data[jobs], 100)
data["province"], data["age"] = [f"P{i // 8}" for i in data.index], 30 + data.index * 7 % 23
app = cw.explore_compositions(data, **arguments, covariates=["coast", "age"]); app
"""


def test_clusters_and_a_size_are_chosen_in_the_menus(lab):
    app = lab.show(SHOW)
    app.get_by_role("button", name="Design").click()
    app.get_by_label("Clusters").select_option(label="province")
    expect(app.get_by_role("table").first).to_contain_text("CR2")
    assert lab.eval("app.cluster") == "province"
    lab.page.keyboard.press("Escape")

    app.get_by_role("tab", name="jobs").click()
    app.get_by_role("button", name="Prepare").click()
    app.get_by_label("Multiply shares by").select_option(label="workers")
    lab.wait_for("app.size == {'jobs': 'workers'}")
    lab.page.keyboard.press("Escape")
    app.get_by_role("radio", name="Geometric").click()
    expect(app.get_by_role("table").first).to_contain_text("Total of jobs")


def test_what_if_moves_a_covariate(lab):
    app = lab.show(SHOW)
    app.get_by_role("tab", name="Elasticities").click()
    expect(app.get_by_role("figure", name="Share elasticities")).to_contain_text("age")
    app.get_by_role("tab", name="What if").click()

    def expect_shown(changes):
        share = lab.eval(f"app.result.what_if({changes}).loc['after', 'output_farming']")
        expect(app.get_by_role("figure", name="Predicted shares")).to_contain_text(f"{share:.1%}")

    app.get_by_label("Change", exact=True).select_option(label="coast")
    app.get_by_label("To", exact=True).select_option(label="inland")
    expect_shown({"coast": "inland"})
    app.get_by_label("Change", exact=True).select_option(label="age")
    app.get_by_role("slider", name="age").press("End")
    expect(app.get_by_role("slider", name="age")).to_have_value("52")
    expect_shown({"age": 52})
    assert lab.serious_violations() == []
