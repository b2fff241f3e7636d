"""What each test asks, and what each nested model is called."""

from ..design.products import Factor
from ..design.terms import Size
from ..models.regression import Regression

_MODEL_LABELS = {
    "classical": "Classical (log parts)",
    "full": "Full",
    "composition_only": "Composition only",
    "total_only": "Total only",
    "unmoderated": "Without the moderation",
    "straight": "Without the curve",
    "null": "Null",
}
_JOINT_SUBJECTS = {"global": "the parts", "moderation": "the moderation", "curvature": "the curve"}


def model_label(result: Regression, name: str) -> str:
    """`Full`, or `Without the shares of food`."""
    if name in _MODEL_LABELS:
        return _MODEL_LABELS[name]
    return f"Without {subject(result, name.removeprefix('without '))}"


def subject(result: Regression, test: str) -> str:
    """What a test takes out of the model: `the shares`, `size within groups`, `the curve`."""
    if (factor := result.design.factors.get(test)) is None:
        return _JOINT_SUBJECTS[test]
    return _what(factor) + _where(factor)


def _what(factor: Factor) -> str:
    if factor.composition:
        return f"the {'size' if isinstance(factor, Size) else 'shares'} of {factor.composition}"
    return "size" if isinstance(factor, Size) else "the shares"


def _where(factor: Factor) -> str:
    return f" {factor.scope} groups" if factor.scope else ""


def question(result: Regression, test: str) -> str:
    """What one of the nested tests asks, which depends on the total."""
    if test == "moderation":
        return f"Does it depend on {result.names(result.spec.by)}?"
    if test == "curvature":
        return "Does the effect curve?"
    if test == "global":
        return "Do shares or size matter?" if result.nested.has_size else "Do shares matter?"
    factor = result.design.factors[test]
    what = _what(factor) if factor.composition else _what(factor).removeprefix("the ")
    if isinstance(factor, Size):
        return f"Does {what} matter{_where(factor)}?"
    given = {"sum": ", given the sum", "subset": ", given this total"}
    return (
        f"Do {what} matter{_where(factor)}{given.get(result.totals[factor.composition].kind, '')}?"
    )


def in_reading_order(result: Regression) -> list[str]:
    """The tests as a page lists them: shares before size, and all together last."""
    tests = [name for name in result.nested.tests if name != "global"]
    if tests[:2] == ["total", "composition"]:
        tests[:2] = ["composition", "total"]
    is_only_shares = not any(name.endswith("composition") for name in tests)
    return ["global", *tests] if is_only_shares else [*tests, "global"]
