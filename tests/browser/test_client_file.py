"""From a client's file to a model, without typing code."""

import pytest
from playwright.sync_api import expect

import coda_widgets as cw

ACIDS = ["fixed_acidity", "volatile_acidity", "citric_acid"]


def press(widget, name):
    widget.get_by_role("button", name=name).first.click()


def upload(lab, widget, path):
    with lab.page.expect_file_chooser() as chooser:
        press(widget, "Upload a file")
    chooser.value.set_files(path)


def test_a_semicolon_file_with_zeros_becomes_a_model(lab, tmp_path):
    wine = cw.datasets.load("red_wine")
    text = "Dégustation 2024\n\n" + wine.to_csv(sep=";", decimal=",", index=False)
    (path := tmp_path / "vins.csv").write_bytes(text.encode("cp1252"))
    page = lab.show("app = cw.explore(); app")
    upload(lab, page, path)
    expect(page.get_by_text("1,599 rows, 12 columns")).to_be_visible()

    for part in ACIDS:
        page.get_by_role("button", name=part).first.click()
    press(page, "Use these 3 parts")
    page.get_by_label("What should the parts explain?").select_option(label="alcohol")
    expect(page.get_by_text("'citric_acid' has 132 zeros")).to_be_visible()
    expect(page.locator("svg text", has_text="132 (8%)")).to_be_visible()

    press(page, "Replace with 65%")
    expect(page.get_by_text("132 zeros in 'citric_acid' imputed")).to_be_visible()
    by_hand = cw.fit(wine.replace({"citric_acid": {0: 0.0065}}), ACIDS, "alcohol")
    total = by_hand.coefficients.loc["t", "estimate"]
    assert lab.eval("app.result.coefficients.loc['t', 'estimate']") == pytest.approx(total)
    expect(page.locator("svg text", has_text=f"{abs(total):.3f}").first).to_be_visible()

    page.get_by_role("tab", name="Zeros").click()
    expect(page.get_by_text("With imputed values 0.01 to 1.5 times")).to_be_visible()
    expect(page.locator("svg text", has_text="significant").first).to_be_visible()
    page.get_by_label("Limit of citric_acid").fill("0.005")
    lab.page.keyboard.press("Enter")
    lab.wait_for("app.detection_limits == {'citric_acid': 0.005}")


def test_an_ambiguous_file_asks_and_shares_get_their_size(lab, tmp_path):
    rows = [
        f"{a};{b};{100 - a - b};{a}.{b}0;{a * b % 7}" for a in (20, 35, 41) for b in (11, 23, 37)
    ]
    (path := tmp_path / "shares.csv").write_text("\n".join(["a;b;c;Total kg;y", *rows]))
    page = lab.show("app = cw.explore(parts=['a', 'b', 'c'], response='y'); app")
    upload(lab, page, path)
    press(page, "It is 20110")
    press(page, "Multiply by Total kg")
    expect(page.get_by_text("turned into amounts by 'Total kg'")).to_be_visible()
    assert lab.eval("[int(app.data['Total kg'][0]), app.result.total.kind]") == [20110, "geometric"]


def test_the_design_menu_on_a_teaching_set(lab):
    page = lab.show("app = cw.explore(); app")
    press(page, "Factory defects")
    expect(page.get_by_text("All 600 rows used")).to_be_visible()
    press(page, "Design")
    page.get_by_label("Standard errors").select_option(label="Robust (HC3)")
    page.get_by_label("Reference for shift").select_option(label="night")
    expect(page.get_by_text("shift: day vs night").first).to_be_attached()
    assert lab.eval("[app.cov_type, app.references]") == ["HC3", {"shift": "night"}]
    lab.page.keyboard.press("Escape")

    lab.execute("app.update(response='shift', covariates=[], exposure=None, references={})")
    page.get_by_label("1 (lowest)").select_option(label="night")
    expect(page.get_by_label("3 (highest)")).to_have_value("=evening")
    press(page, "Use this order")
    expect(page.get_by_text("night < day < evening")).to_be_visible()
    assert lab.eval("app.result.family") == "ordered_logit"


def test_suspect_rows_and_codes_are_answered_and_put_back(lab, tmp_path):
    wine = cw.datasets.load("red_wine")[:40][[*ACIDS[:2], "residual_sugar", "alcohol"]]
    wine.index = [f"W{i}" for i in wine.index]
    wine.loc[["W30", "W33"], "alcohol"] = -99
    wine.loc["First cellar"], wine.loc["Second cellar"] = wine[:12].sum(), wine[12:25].sum()
    wine.rename_axis("wine").round(2).to_csv(path := tmp_path / "wines.csv")
    page = lab.show(f"app = cw.explore({str(path)!r}, {[*wine.columns[:3]]}, 'alcohol'); app")
    expect(page.get_by_text("Are they data?")).to_contain_text("First cellar")
    press(page, "Leave them out")
    expect(page.get_by_text("Does that stand for a missing value?")).to_be_visible()
    press(page, "Treat −99 as missing")
    expect(page.get_by_text("38 of 42 rows used").first).to_be_visible()

    press(page, "Prepare")
    page.get_by_text("Put back some").click()
    page.get_by_label("Second cellar").click()
    expect(page.get_by_text("Is it data?")).to_contain_text("Second cellar")
    assert lab.eval("[app.exclude, app.missing_codes]") == [[40], {"alcohol": [-99]}]
