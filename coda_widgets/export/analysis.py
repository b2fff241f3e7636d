"""The kinds of analysis that can be exported."""

from ..models.compositions.regression import CompositionsRegression
from ..models.regression import Regression
from .compositions.contents import compositions_contents
from .contents import Contents
from .regression.contents import regression_contents

Analysis = Regression | CompositionsRegression


def contents_of(result: Analysis, scheffe: bool = False) -> Contents:
    """`scheffe` takes a regression's balances as found by exploring, as the others always are."""
    if isinstance(result, Regression):
        return regression_contents(result.as_explored(scheffe))
    return compositions_contents(result)
