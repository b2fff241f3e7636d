"""Coefficients on a log scale as the odds, rate or hazard ratios that papers print."""

import numpy as np

from ..arrays import Floats
from ..models.regression import Regression
from ..text import capitalised, level_text


def ratio_fields(
    result: Regression, estimate: Floats, low: Floats, high: Floats
) -> dict[str, Floats]:
    """The ratio and its bounds by their headings; nothing, if the model's scale has no ratio."""
    if (name := result.nested.family.scale.ratio) is None:
        return {}
    level, title = level_text(result.spec.confidence), capitalised(name)
    headings = [title, f"{title}, lower {level}", f"{title}, upper {level}"]
    with np.errstate(over="ignore"):
        return dict(zip(headings, np.exp([estimate, low, high]), strict=True))
