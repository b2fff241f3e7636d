"""Which models are fitted beside the main one, and which test sets each against it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import product

from ..data.sample import Sample
from ..design.design import Design
from ..design.terms import Size, named
from ..geometry.totals import Total
from ..spec import Spec

# The model that is left when a test has dropped its terms.
_WITHOUT = {
    "total": "composition_only",
    "composition": "total_only",
    "moderation": "unmoderated",
    "curvature": "straight",
    "global": "null",
}


@dataclass(frozen=True)
class Hierarchy:
    """`designs` by the models' names, and for each test the model that it is `against`."""

    main: str
    designs: dict[str, Design]
    against: dict[str, str]
    shared: Design  # the main model without its totals, whose columns the others borrow

    @classmethod
    def of(cls, design: Design, totals: Mapping[str, Total]) -> "Hierarchy":
        tests = ["global"]
        if "" not in totals or any(design.scopes):
            each = product(totals, design.scopes, ("composition", "total"))
            tests += [named(scope, name, aspect) for name, scope, aspect in each]
        elif totals[""].kind != "none":
            tests += ["total", "composition"]
        tests = [test for test in [*tests, "moderation", "curvature"] if test in design.aspects]
        against = {test: _WITHOUT.get(test, f"without {test}") for test in tests}

        main = "composition_only" if totals.get("") == Total("none") else "full"
        designs = {main: design} | {against[x]: design.without(x) for x in [*tests[1:], "global"]}
        size = design.factor(Size, "")
        if isinstance(size, Size) and design.aspects.isdisjoint({"moderation", "curvature"}):
            geometric = replace(size, total=Total("geometric", size.parts))
            designs = {"classical": Design((*design.terms[:-1], geometric))} | designs
        return cls(main, designs, against, design.without_totals())

    def is_classical_again(self, name: str) -> bool:
        """Whether a model has a subset total, and so spans the classical one's columns."""
        size = self.designs[name].factor(Size, "") if name == self.main else None
        return (
            "classical" in self.designs and isinstance(size, Size) and size.total.kind == "subset"
        )

    def fitting_order(self, name: str) -> tuple[bool, int]:
        """Those that can start others come first. The main model is the likeliest to fail."""
        design = self.designs.get(name)
        if design is None:
            return False, 0
        is_start = self.shared.common_start(design) == design
        return not is_start, design.rank if is_start else -design.rank


def count_coefficients(sample: Sample, spec: Spec, totals: Mapping[str, Total]) -> int:
    """Of the main model, with an intercept."""
    slopes = sum(len(each.parts) - 1 for each in sample.compositions.values())
    slopes += sum(total.kind != "none" for total in totals.values())
    slopes *= 2 if spec.within else 1
    widths = {each.name: len(each.terms) for each in sample.covariates}
    count = 1 + slopes * (1 + widths.get(spec.by or "", 0)) + sum(widths.values())
    count += 3 * [spec.transforms.get(name) for name in widths].count("spline")
    return count + slopes * (slopes + 1) // 2 if spec.curved else count
