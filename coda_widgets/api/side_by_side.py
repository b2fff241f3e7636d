"""Crude and adjusted models, or any others, in one table."""

from collections.abc import Mapping, Sequence

from ..errors import CodaError
from ..export.printed import PrintedTable
from ..export.regression.side_by_side import side_by_side_table
from .result import Result


def side_by_side(results: Mapping[str, Result] | Sequence[Result]) -> PrintedTable:
    """A column for each result, and a row for each term, as a paper prints them.

    `results` is a dict by name, such as an explorer's `pins`, or a list. Balances are matched by
    their parts, and point the way that they do in the first model to have them.

    >>> adjusted = crude.refit(covariates=["age", "sex"])
    >>> cw.side_by_side({"Crude": crude, "Adjusted": adjusted}).export("table2.docx")
    """
    if isinstance(results, list | tuple):
        results = {f"Model {number}": each for number, each in enumerate(results, 1)}
    if not isinstance(results, Mapping) or not results:
        raise CodaError("Give the results as a list, or as a dict such as {'Crude': crude}.")
    for name, each in results.items():
        if not isinstance(each, Result):
            raise CodaError(f"'{name}' is a {type(each).__name__}, not a result of fit().")
    named = {str(name): each for name, each in results.items()}
    return PrintedTable.of(side_by_side_table(named))
