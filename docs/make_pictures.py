"""Records the README's pictures in JupyterLab: real mouse drags, and the Meaning view.

Run `python -m docs.make_pictures` in the checkout. It needs the `test` extra and Pillow.
"""

from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image, ImageDraw
from playwright.sync_api import sync_playwright

from tests.browser.gestures import centre
from tests.browser.hosts import launch_chromium
from tests.browser.lab import open_lab

CELL = """
data = cw.datasets.load("concrete")
cw.explore(data, **cw.datasets.info("concrete").suggested)
"""
ARROW = [(0, 0), (0, 17), (4, 13), (7, 20), (10, 19), (7, 12), (12, 12)]
FOLDER = Path(__file__).parent
HEIGHT = 640
FRAME_MS = 50


class Camera:
    """Photographs the widget after each step of the mouse, which screenshots leave out."""

    def __init__(self, lab, widget):
        self.lab = lab
        self.box = widget.bounding_box()
        self.box["height"] = min(self.box["height"], HEIGHT)
        self.at = self.box["x"] + self.box["width"] / 2, self.box["y"] + 20
        self.frames, self.durations = [], []

    def shoot(self, duration=FRAME_MS):
        self.lab.settle()
        shot = self.lab.page.screenshot(clip=self.box, animations="disabled")
        frame = Image.open(BytesIO(shot)).convert("RGB")
        x, y = self.at[0] - self.box["x"], self.at[1] - self.box["y"]
        ImageDraw.Draw(frame).polygon([(x + dx, y + dy) for dx, dy in ARROW], "black", "white")
        self.frames.append(frame)
        self.durations.append(duration)

    def glide(self, target, steps):
        start, end = self.at, centre(target)
        for step in range(1, steps + 1):
            eased = 1 - (1 - step / steps) ** 2
            self.at = tuple(a + (b - a) * eased for a, b in zip(start, end, strict=True))
            self.lab.page.mouse.move(*self.at)
            self.shoot()

    def drag(self, source, target):
        self.glide(source, 5)
        self.lab.page.mouse.down()
        self.shoot(250)
        self.glide(target, 10)
        self.shoot(1300)
        self.lab.page.mouse.up()
        self.shoot(1800)

    def save(self, path):
        # One palette for all frames, so that each stores only what changed.
        width, height = self.frames[0].size
        sheet = Image.new("RGB", (width, height * len(self.frames)))
        for number, frame in enumerate(self.frames):
            sheet.paste(frame, (0, height * number))
        sheet = sheet.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=1)
        tops = range(0, sheet.height, height)
        first, *rest = (sheet.crop((0, top, width, top + height)) for top in tops)
        first.save(path, save_all=True, append_images=rest, duration=self.durations, loop=0)


def record(lab):
    lab.set_viewport(1240, 1000)
    widget = lab.show(CELL)
    widget.locator(".cw-tree .cw-estimate").first.wait_for()
    widget.locator(".cw-plot svg").first.wait_for()

    def part(name):
        return widget.locator(f".cw-tree [data-part={name}]")

    camera = Camera(lab, widget)
    camera.shoot(1200)
    x, y = centre(widget.locator("[data-balance=y1] .cw-rule"))
    camera.drag(part("water"), (x + 20, y + 9))
    camera.drag(part("water"), part("fine_aggregate"))
    flip = widget.get_by_role("button", name="Flip y1")
    camera.glide(flip, 6)
    camera.shoot(700)
    flip.click()
    camera.shoot(2200)
    camera.save(FOLDER / "drag.gif")

    lab.set_theme("dark")
    widget.get_by_role("tab", name="Meaning").click()
    lab.page.mouse.move(0, 0)
    lab.screenshot(FOLDER / "meaning.png", widget)


if __name__ == "__main__":
    with (
        sync_playwright() as playwright,
        TemporaryDirectory() as folder,
        open_lab(launch_chromium(playwright), Path(folder)) as lab,
    ):
        record(lab)
