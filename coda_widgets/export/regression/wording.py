"""How the exports name a regression and its compositions."""

from ...models.regression import Regression
from ...text import listing

_MOST_NAMED_PARTS = 6


def title(result: Regression) -> str:
    """`Logit regression of sold on glass, paper and bio, by region`."""
    predictors = _predictors(result) or f"a composition of {len(result.parts)} parts"
    curved = ", curved" if result.spec.curved else ""
    by = f", by {result.names(result.spec.by)}" if result.spec.by else ""
    label, response = result.nested.family.label, result.names(result.spec.response)
    return f"{label} regression of {response} on {predictors}{curved}{by}"


def research_question(result: Regression) -> str:
    """`How does sold vary with the shares of glass, paper and bio?`"""
    aspects = "shares and the size" if result.nested.has_size else "shares"
    predictors = _predictors(result) or f"{len(result.parts)} parts"
    by = f", and does that depend on {result.names(result.spec.by)}" if result.spec.by else ""
    response = result.names(result.spec.response)
    return f"How does {response} vary with the {aspects} of {predictors}{by}?"


def _predictors(result: Regression) -> str | None:
    """The compositions' names, or else the parts' if they are few."""
    if "" not in result.partitions:
        return listing(result.partitions, quote=False)
    return result.names.listing(result.parts) if len(result.parts) <= _MOST_NAMED_PARTS else None
