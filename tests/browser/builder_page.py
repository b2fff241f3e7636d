"""A builder in the page, as its tests see it."""

TREE = "cw.SBP((('a', 'b'), ('c', ('d', 'e'))))"


class Builder:
    """Shows `cw.SBPBuilder(arguments)`, which the kernel knows as `b`."""

    def __init__(self, lab, arguments=f"{TREE}, columns=list('abcdexy')", before=""):
        self.lab, self.page = lab, lab.page
        self.root = lab.show(f"{before}\nb = cw.SBPBuilder({arguments}); b")
        self.tree = self.root.get_by_role("grid")
        self.tray = self.root.locator(".cw-tray")
        self.outcome = self.root.locator(".cw-outcome")

    def part(self, name):
        return self.root.locator(f"[data-part='{name}']")

    def line(self, y):
        return self.root.locator(f"[data-balance={y}]")

    def badge(self, y):
        return self.line(y).locator(".cw-handle")

    def rail(self, y, side):
        return self.root.locator(f"[data-rail={y}][data-side={side}]")

    def beside(self, y, side):
        """A point just above or just below a balance's line."""
        self.lab.settle()
        box = self.line(y).locator(".cw-rule").bounding_box()
        middle = box["y"] + box["height"] / 2
        return box["x"] + box["width"] - 5, middle + (-9 if side == "numerator" else 9)

    def button(self, name):
        return self.root.get_by_role("button", name=name).first

    def drawn(self):
        """The rows from top to bottom: `a y3 b y1 c`."""
        self.lab.settle()
        names = "(rows) => rows.map((row) => row.dataset.balance ?? row.innerText).join(' ')"
        return self.tree.get_by_role("row").evaluate_all(names)

    def shows(self, nested):
        """Whether Python has these nested pairs, and the page has them too."""
        assert self.lab.eval("repr(b.sbp.nested)") == repr(nested)
        ids = self.lab.eval("{y: s.parts for y, s in zip(b.sbp.ids, b.sbp.balances)}")
        by_parts = {frozenset(parts): y for y, parts in ids.items()}

        def reading(node):
            if isinstance(node, str):
                return [node]
            top, bottom = map(reading, node)
            return [*top, by_parts[frozenset(top[::2] + bottom[::2])], *bottom]

        assert self.drawn() == " ".join(reading(nested))
        return True

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        self.lab.settle()

    def go_to(self, row):
        """Walks the keyboard's cursor to a part or a balance."""
        self.tree.focus()
        self.press("Home", *["ArrowDown"] * self.drawn().split().index(row))

    def said(self):
        return self.root.locator(".cw-notices .cw-unseen")
