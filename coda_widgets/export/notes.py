"""What goes with any table or chart that leaves the screen."""

import re

from ..models.compositions.regression import CompositionsRegression
from ..models.described import DescribedSample

_NAMES_ROWS = re.compile(r"\b(in|without) rows? (?!used).*", re.DOTALL)


def without_rows(text: str) -> str:
    """A note up to where it starts to name rows, whose labels may identify people."""
    return _NAMES_ROWS.sub(r"\1 some rows.", text)


def standing_notes(result: DescribedSample | CompositionsRegression) -> list[str]:
    """The rows behind the numbers, and any reason to distrust them."""
    cautions = (f"Caution: {without_rows(each.text)}" for each in result.cautions)
    return [result.names.in_message(note) for note in (str(result.accounting), *cautions)]
