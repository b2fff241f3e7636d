"""A fit with a composition as response, as a page to read."""

from ...models.compositions.regression import CompositionsRegression
from ...table import Table
from ...text import number
from ..summary import Summary, coefficient_section, tests_section
from .answers import answers, matrix_gain, readings, unclear_notes

_MOST_COEFFICIENTS = 200


def summarise(result: CompositionsRegression) -> Summary:
    """The coefficients, tests, fit and notes."""
    items: list[str | Table] = [str(result.accounting)]
    confidence, calibrated = result.spec.confidence, result.is_calibrated
    items += [f"Caution: {caution.text}" for caution in result.cautions]
    if result.model == "scalar":
        pairing = result.pairing.reset_index().map(result.names)
        items.append(
            Table.of_rows(
                "Pairing", pairing.columns.tolist(), pairing.to_numpy().tolist(), len(pairing.T)
            )
        )
        table = result.coefficients
        items += [coefficient_section("Coefficients", table, confidence, calibrated)]
        items += readings(result).values()
    else:
        items += _matrix_sections(result)
    fits = [
        [name, str(row["n_params"]), number(row["r2"]), number(row["q2"])]
        for name, row in result.fits.items()
    ]
    items.append(Table.of_rows("Fit of the shares", ["Model", "Parameters", "R²", "Q²"], fits))
    if gain := matrix_gain(result):
        items.append(gain)
    if result.r2_total is not None and result.q2_total is not None:
        items.append(
            f"Fit of the response's total: R² = {number(result.r2_total)}, "
            f"Q² = {number(result.q2_total)}."
        )
    items += [note for note in result.notes if note != str(result.accounting)]
    return Summary.of(
        f"{result.model.title()} model of {len(result.spec.response)} shares",
        result.names.in_messages(items),
    )


def _matrix_sections(result: CompositionsRegression) -> list[str | Table]:
    found = answers(result)
    tests = [
        (result.term_name(name), test, found[name]["answer"])
        for name, test in result.test_rows.items()
    ]
    items: list[str | Table] = [tests_section(tests, result.is_calibrated)]
    items += unclear_notes(found)
    table = result.coefficients
    if len(table) > _MOST_COEFFICIENTS:
        return [*items, f"The {len(table):,} coefficients are in `coefficients` and `slopes`."]
    for (name, label), rows in table.groupby(["response", "response_label"], sort=False):
        title = f"Response {name}: {label}"
        level = result.spec.confidence, result.is_calibrated
        items.append(coefficient_section(title, rows.droplevel("response"), *level))
    return items
