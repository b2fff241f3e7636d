"""An explorer in the page, as its tests see it."""

from . import gestures

CONCRETE = "cw.datasets.load('concrete'), **cw.datasets.info('concrete').suggested"

# What the marks of a chart show, read from Vega's scene: one entry for each row.
_DRAWN_ROWS = """(plot) => {
    const rows = new Map();
    for (const mark of plot.vegaView.scenegraph().root.items[0].items) {
        for (const item of mark.role === "mark" ? mark.items : []) {
            const row = rows.get(item.datum.position) ?? {texts: []};
            rows.set(item.datum.position, row);
            if (mark.marktype === "rect" && !("band" in row)) {
                row.band = item.fillOpacity;
                row.y = item.y + item.height / 2 + plot.vegaView.origin()[1];
            }
            if (mark.marktype === "symbol") row.dot = plot.vegaView.scale("x").invert(item.x);
            if (mark.marktype === "text" && item.y > 0) {
                row.texts.push([item.text].flat().join(" "));
            }
        }
    }
    return [...rows].sort(([a], [b]) => a - b).map(([, row]) => row);
}"""


class Explorer:
    """`root` is the locator of an explorer or a model panel, on any host."""

    def __init__(self, root):
        self.root, self.page = root, root.page

    @classmethod
    def show(cls, lab, arguments=CONCRETE, name="app"):
        return cls(lab.show(f"{name} = cw.explore({arguments}); {name}"))

    def part(self, name):
        return self.root.locator(f"[data-part='{name}']")

    def rail(self, y, side):
        return self.root.locator(f"[data-rail={y}][data-side={side}]")

    def line(self, y):
        return self.root.locator(f"[data-balance={y}]")

    def button(self, name):
        return self.root.get_by_role("button", name=name, exact=True).first

    def choose_total(self, name):
        self.root.get_by_role("radio", name=name).click()

    def drag(self, part, target):
        gestures.drag(self.page, self.part(part), target)

    def plot(self, title):
        return self.root.get_by_role("figure", name=title, exact=True).locator(".cw-plot")

    def rows(self, title="Coefficients"):
        """Each row's `texts`, the value at its `dot`, and the opacity of its `band`."""
        self.plot(title).locator("svg").wait_for(state="attached")
        gestures.settle(self.page)
        return self.plot(title).evaluate(_DRAWN_ROWS)

    def estimates(self):
        """The coefficient chart's printed estimates, by term."""
        return {row["texts"][0]: row["texts"][2] for row in self.rows()}

    def lit(self, title="Coefficients"):
        return [number for number, row in enumerate(self.rows(title)) if row["band"] > 0]

    def point_at(self, title, row):
        box = self.plot(title).bounding_box()
        self.page.mouse.move(box["x"] + 60, box["y"] + self.rows(title)[row]["y"], steps=2)


def printed(estimates):
    """Estimates by term as the chart prints them."""
    return {term: f"{value:.3f}".replace("-", "−") for term, value in estimates.items()}


def fitted(result):
    return printed(result.coefficients.estimate.filter(regex=r"^(y\d+|t)$"))
