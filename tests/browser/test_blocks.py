"""The blocks that views and menus are made of."""

from pathlib import Path

from playwright.sync_api import expect

SURFACE = """
import altair as alt
from coda_widgets.charts.plot import Plot, source, template
from coda_widgets.widgets import blocks
from coda_widgets.page.block_widget import BlockWidget

got = {}

def bound(name, start):
    return blocks.Bound(got.get(name, start), lambda value: got.update({name: value}))

class Drawn(BlockWidget):
    def _blocks(self):
        return [%s]

surface = Drawn()
surface.redraw()
surface
"""


def test_controls_reach_python_and_snap_back_when_refused(lab):
    root = lab.show(
        SURFACE
        % """blocks.slider("Dose", bound("dose", 0), 0, 100, 1),
        blocks.number("Rows", bound("rows", 5), 1, 9), blocks.entry("Name", bound("name", ""))"""
    )
    slider = root.get_by_role("slider")
    box = slider.bounding_box()
    lab.drag((box["x"] + 8, box["y"] + 8), (box["x"] + box["width"] + 20, box["y"] + 8), steps=30)
    root.get_by_label("Name").fill("<i>dd")
    root.get_by_label("Rows").fill("12")
    lab.page.keyboard.press("Enter")
    expect(root.get_by_role("alert")).to_have_text("Rows must be at most 9.")
    expect(root.get_by_label("Rows")).to_have_value("5")
    assert lab.eval("got") == {"dose": 100, "name": "<i>dd"}
    assert lab.serious_violations() == []


def test_a_menu_copies_downloads_and_takes_a_file_larger_than_one_message(lab, tmp_path):
    root = lab.show(
        SURFACE
        % """blocks.menu("Files", lambda: [
            blocks.copy("Copy", lambda: "ü"), blocks.download("Get", "a.txt", lambda: "é"),
            blocks.upload("Put", lambda name, content: got.update({name: content}))])"""
    )
    root.get_by_role("button", name="Files").click()
    root.get_by_role("button", name="Copy").click()
    expect(root.get_by_role("button", name="copied")).to_be_visible()
    assert lab.page.evaluate("navigator.clipboard.readText()") == "ü"
    with lab.page.expect_download() as saved:
        root.get_by_role("button", name="Get").click()
    assert saved.value.suggested_filename == "a.txt"
    assert Path(saved.value.path()).read_text("utf-8") == "é"

    (tmp_path / "big.bin").write_bytes(bytes(range(251)) * 45_000)
    root.get_by_role("button", name="Files").click()
    with lab.page.expect_file_chooser() as chooser:
        root.get_by_role("button", name="Put").click()
    chooser.value.set_files(tmp_path / "big.bin")
    lab.wait_for("got.get('big.bin') == bytes(range(251)) * 45_000")


def test_a_brush_on_a_canvas_reaches_python(lab):
    root = lab.show(
        SURFACE
        % """blocks.chart(Plot(
            template(lambda: source().mark_point().encode(x="x:Q").properties(height=80)
                .add_params(alt.selection_interval(name="brush", encodings=["x"])))(),
            {"x": np.linspace(0, 100, 1000)}, "Dots", {"x": "x"}), on_brush=got.update)"""
    )
    box = root.locator("canvas").bounding_box()
    quarter, y = box["width"] / 4, box["y"] + 30
    lab.drag((box["x"] + quarter, y), (box["x"] + 2 * quarter, y))
    lab.wait_for("got")
    assert [round(end / 5) * 5 for end in lab.eval("got['x']")] == [25, 50]
