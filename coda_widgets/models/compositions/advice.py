"""The notes and cautions of a fit with a composition as response, and its summary."""

from typing import TYPE_CHECKING

import numpy as np

from ...errors import Caution
from ...inference.verdicts import UNCLEAR
from ...interpret.evidence import correction, statistic_text
from ...interpret.summary import Summary, coefficient_section, tests_section
from ...table import Table
from ...text import number, p_phrase
from .answers import answers
from .pairing import pairing_cautions
from .sample import shared_remedies

if TYPE_CHECKING:
    from .result import CompositionsResult

_FEW_CLUSTERS = 30
_MOST_COEFFICIENTS = 200


def notes(result: "CompositionsResult") -> tuple[str, ...]:
    """See `CompositionsResult.notes`."""
    sample = result.sample
    found = [str(result.accounting)] * bool(
        result.accounting.omissions or result.accounting.imputed
    )
    sides = [("Response", sample.response), *sample.predictors.items()]
    everywhere = [note for note in sample.response.notes if all(note in x.notes for _, x in sides)]
    found += everywhere
    found += [f"{name}: {note}" for name, x in sides for note in x.notes if note not in everywhere]
    if result.model == "scalar":
        found.append("Standard errors are clustered by row: a row's coordinates are correlated.")
        if any(correction(test) for test in result.test_rows.values()):
            found.append("Few rows carry some estimates, so they use Satterthwaite's df.")
    if np.isnan(result.q2):
        needed = sample.names[np.isnan(result.solution.loo_residuals[:, 0])]
        found.append(f"There is no Q², because the model cannot be fitted without {needed}.")
    return tuple(found)


def cautions(result: "CompositionsResult") -> tuple[Caution, ...]:
    """See `CompositionsResult.cautions`."""
    found = [
        Caution(caution.text, shared_remedies(caution.remedies))
        for composition in (result.sample.response, *result.sample.predictors.values())
        for caution in composition.cautions
    ]
    sides = [result.solution.response, *result.solution.design.predictors.values()]
    compositions = [result.sample.response, *result.sample.predictors.values()]
    found += [
        Caution(f"A total may measure how even the shares are, and not size: {each.sizeless}.")
        for side, each in zip(sides, compositions, strict=True)
        if each.nearly_closed and side.total.kind in ("geometric", "subset")
    ]
    if result.model == "scalar":
        found += pairing_cautions(result.spec)
        if result.n < _FEW_CLUSTERS and not result.is_calibrated:
            text = f"With only {result.n} rows, errors clustered by row tend to be too small."
            found.append(Caution(text))
    elif any(np.isnan(test["statistic"]) for test in result.test_rows.values()):
        found.append(
            Caution(
                "There are no multivariate tests: the response has more balances than the rows "
                "can support, or one of its ratios is fitted exactly. Merge some of its parts."
            )
        )
    return tuple(found)


def summarise(result: "CompositionsResult") -> Summary:
    """See `CompositionsResult.summary`."""
    items: list[str | Table] = [str(result.accounting)]
    confidence, calibrated = result.spec.confidence, result.is_calibrated
    items += [f"Caution: {caution.text}" for caution in result.cautions]
    if result.model == "scalar":
        pairing = result.pairing.reset_index()
        items.append(
            Table.of_rows(
                "Pairing", pairing.columns.tolist(), pairing.to_numpy().tolist(), len(pairing.T)
            )
        )
        table = result.coefficients
        items += [coefficient_section("Coefficients", table, confidence, calibrated)]
        items += result.readings.values()
    else:
        items += _matrix_sections(result)
    fits = [
        [name, str(row["n_params"]), number(row["r2"]), number(row["q2"])]
        for name, row in result.fits.items()
    ]
    items.append(Table.of_rows("Fit of the shares", ["Model", "Parameters", "R²", "Q²"], fits))
    if (test := result.scalar_test) is not None and not np.isnan(test["statistic"]):
        items.append(
            f"Does the matrix model add to the scalar one? {statistic_text(test)}, "
            f"{p_phrase(test['p_value'])}."
        )
    if result.r2_total is not None and result.q2_total is not None:
        items.append(
            f"Fit of the response's total: R² = {number(result.r2_total)}, "
            f"Q² = {number(result.q2_total)}."
        )
    items += [note for note in result.notes if note != str(result.accounting)]
    return Summary.of(f"{result.model.title()} model of {len(result.spec.response)} shares", items)


def _matrix_sections(result: "CompositionsResult") -> list[str | Table]:
    found = answers(result)
    tests = [(name, test, found[name]["answer"]) for name, test in result.test_rows.items()]
    items: list[str | Table] = [tests_section(tests, result.is_calibrated)]
    items += [
        f"{each['question']} Unclear: {each['evidence']}"
        for each in found.values()
        if each["answer"] == UNCLEAR
    ]
    table = result.coefficients
    if len(table) > _MOST_COEFFICIENTS:
        return [*items, f"The {len(table):,} coefficients are in `coefficients` and `slopes`."]
    for (name, label), rows in table.groupby(["response", "response_label"], sort=False):
        title = f"Response {name}: {label}"
        level = result.spec.confidence, result.is_calibrated
        items.append(coefficient_section(title, rows.droplevel("response"), *level))
    return items
