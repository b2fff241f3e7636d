"""Models with several compositions, a moderator, curves or transforms, on simulated rows."""

from functools import cache

import coda_widgets as cw
from tests.models.effects.cases import MODELS, PARTS, forest

TWO = {"broadleaf": ["oak", "ash", "elm"], "conifer": ["yew", "fir"]}
SHAPES = {
    "several": {"parts": TWO, "total": {"broadleaf": "geometric", "conifer": "sum"}},
    "by_group": {"parts": PARTS, "by": "soil"},
    "by_number": {"parts": PARTS, "by": "age", "total": "sum"},
    "curved": {"parts": PARTS[:4], "curved": True},
    "spline": {"parts": PARTS, "covariates": ["age"], "transforms": {"age": "spline"}},
    "everything": {"parts": TWO, "by": "soil", "curved": True, "covariates": ["age"]},
}


@cache
def fitted(shape, model="gaussian"):
    return cw.fit(forest(), **SHAPES[shape], **MODELS[model])
