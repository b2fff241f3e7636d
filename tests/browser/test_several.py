from playwright.sync_api import expect

from .explorer_page import Explorer

SIMULATED = """
import numpy as np, pandas as pd
rng = np.random.default_rng(0)
food, drink = ["bread", "fruit", "meat", "milk"], ["tea", "juice"]
data = pd.DataFrame(rng.lognormal(size=(200, 6)), columns=food + drink)
data["sex"] = rng.choice(["female", "male"], 200)
data["bmi"] = 25 + np.log(data.meat / data.fruit) * (data.sex == "male") + rng.normal(size=200)
"""


def tab(app, name):
    return app.root.get_by_role("tab", name=name, exact=True)


def name_the_tab(app, name):
    app.button("Edit").click()
    app.root.get_by_role("textbox", name="Name").fill(name)
    app.page.keyboard.press("Enter")
    expect(tab(app, name)).to_have_attribute("aria-selected", "true")
    app.page.keyboard.press("Escape")


def test_two_compositions_and_a_moderator_are_built_by_mouse(lab):
    lab.execute(SIMULATED)
    app = Explorer.show(lab, "data, food, 'bmi'")
    app.button("Add another composition").click()
    expect(app.root).to_contain_text("Which columns are parts of a whole?")
    app.part("tea").click()
    app.part("juice").click()
    app.button("Use these 2 parts").click()
    name_the_tab(app, "drink")
    tab(app, "composition 1").click()
    expect(app.part("milk")).to_be_visible()
    name_the_tab(app, "food")
    app.drag("milk", tab(app, "drink"))
    app.button("Design").click()
    app.root.get_by_label("Depends on", exact=True).select_option(label="sex")
    lab.page.keyboard.press("Escape")

    expect(app.root.locator(".cw-model")).to_contain_text("bmi on food and drink, by sex")
    parts = {"food": ["bread", "fruit", "meat"], "drink": ["tea", "juice", "milk"]}
    assert lab.eval("[app.parts, app.by, app.explored]") == [parts, "sex", False]
    lab.execute(f"fresh = cw.fit(data, {parts}, 'bmi', sbp=app.sbp, by='sex')")
    slope = lab.eval("fresh.coefficients.estimate['food:y1']")
    expect(app.plot("Coefficients, by sex")).to_contain_text(f"{slope:.3f}".replace("-", "−"))
    assert lab.serious_violations() == []

    app.button("Remove: Depends on sex").click()
    lab.wait_for("app.by is None")


def test_parts_go_to_another_composition_by_keys_or_by_button(lab):
    lab.execute(SIMULATED)
    app = Explorer.show(lab, "data, {'food': food, 'drink': drink}, 'bmi'")
    app.root.get_by_role("grid").focus()
    for key in ("Home", "Space", "Home", "Space"):
        lab.page.keyboard.press(key)
    lab.wait_for("app.parts['drink'] == ('tea', 'juice', 'bread')")
    expect(app.part("bread")).to_have_count(0)
    app.part("milk").click()
    app.button("Move to drink").click()
    lab.wait_for("app.parts['food'] == ('fruit', 'meat')")
    app.button("Undo").click()
    expect(app.part("milk")).to_be_visible()
