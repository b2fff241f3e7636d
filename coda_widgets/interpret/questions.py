"""What each test asks, and what each nested model is called."""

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


def model_label(name: str) -> str:
    """`Full`, or `Without the shares of food`."""
    if name in _MODEL_LABELS:
        return _MODEL_LABELS[name]
    return f"Without {subject(name.removeprefix('without '))}"


def subject(test: str) -> str:
    """What a test takes out of the model: `the shares`, `the size of food`, `the curve`."""
    composition, _, aspect = test.rpartition(":")
    if composition:
        return f"the {'size' if aspect == 'total' else 'shares'} of {composition}"
    words = {"total": "size", "composition": "the shares", "global": "the parts"}
    return words.get(aspect) or {"moderation": "the moderation", "curvature": "the curve"}[aspect]


def question(result: Regression, test: str) -> str:
    """What one of the nested tests asks, which depends on the total."""
    composition, _, aspect = test.rpartition(":")
    if aspect == "moderation":
        return f"Does it depend on {result.spec.by}?"
    if aspect == "curvature":
        return "Does the effect curve?"
    if aspect == "global":
        has_size = any(total.kind != "none" for total in result.totals.values())
        return "Do shares or size matter?" if has_size else "Do shares matter?"
    what = subject(test) if composition else subject(test).removeprefix("the ")
    if aspect == "total":
        return f"Does {what} matter?"
    given = {"sum": ", given the sum", "subset": ", given this total"}
    return f"Do {what} matter{given.get(result.totals[composition].kind, '')}?"


def in_reading_order(result: Regression) -> list[str]:
    """The tests as a page lists them: shares before size, and all together last."""
    tests = [name for name in result.nested.tests if name != "global"]
    if tests[:2] == ["total", "composition"]:
        tests[:2] = ["composition", "total"]
    is_only_shares = not any(name.endswith("composition") for name in tests)
    return ["global", *tests] if is_only_shares else [*tests, "global"]
