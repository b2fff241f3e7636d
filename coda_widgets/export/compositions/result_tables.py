"""The tables of a `CompositionsRegression`."""

import math
from functools import partial

from ...inference.verdicts import UNCLEAR
from ...interpret.compositions.answers import answers, judge_cells
from ...interpret.evidence import statistic_text
from ...interpret.layouts import FULL_ESTIMATES, FULL_TESTS, estimate_columns, nested_test_columns
from ...models.compositions.advice import errors_description
from ...models.compositions.regression import CompositionsRegression
from ...table import COUNT, Column, Layout, Table, decimals, laid_out
from ...text import listing, number, p_phrase
from ..common_tables import accounting_table, partition_table


def title(result: CompositionsRegression) -> str:
    """`Scalar model of the shares of a, b and c on jobs`."""
    spec = result.spec
    response = result.names.listing(spec.response, most=4)
    predictors = listing([*spec.predictors, *result.names.each(spec.covariates)], quote=False)
    return f"{result.model.title()} model of the shares of {response} on {predictors}"


def tables(result: CompositionsRegression) -> list[Table]:
    """The coefficients, the tests, the fit, the pairing or partitions, and the accounting."""
    return [
        _coefficients(result),
        _tests(result),
        _models(result),
        _pairing(result) if result.model == "scalar" else _partitions(result),
        accounting_table(result.accounting),
    ]


def _tests(result: CompositionsRegression) -> Table:
    tests, found = result.test_rows, _answers(result)
    numbers = nested_test_columns(tests.values(), found, result.is_calibrated, FULL_TESTS)
    columns = [Column("Term", list(map(result.term_name, tests))), *numbers]
    return Table("Tests of each term, given the others.", columns, _doubts(result), name="tests")


def _doubts(result: CompositionsRegression) -> list[str]:
    unclear = {term: x for term, x in answers(result).items() if x["answer"] == UNCLEAR}
    return [
        f"Unclear for {result.term_name(term)}: {each['evidence']}"
        for term, each in unclear.items()
    ]


def _answers(result: CompositionsRegression) -> list[str]:
    return [each["answer"] for each in answers(result).values()]


def _coefficients(result: CompositionsRegression) -> Table:
    frame = result.coefficients
    if result.grid is None:
        frame["verdict"] = _answers(result)
        names = [Column("Predictor", frame["label"].tolist())]
        notes = _doubts(result)
    else:
        verdicts = judge_cells(result, result.grid)
        verdicts[0] = ""  # the intercepts
        frame["verdict"] = verdicts.T.ravel()
        named = partial(_named, result)
        names = [
            Column(header, list(map(named, frame[label], frame.index.get_level_values(level))))
            for level, (header, label) in enumerate(
                [("Response", "response_label"), ("Term", "label")]
            )
        ]
        notes = ["Scheffé's p-value holds for balances found by exploring, and gives the verdict."]
        if UNCLEAR in verdicts:
            zeros = ", or another treatment of the zeros," if result.rivals else ""
            notes.append(
                f"Unclear: a robust second opinion{zeros} does not confirm Scheffé's p-value."
            )
    if errors := errors_description(result.solution, result.spec):
        notes.insert(0, f"Standard errors are {errors}.")
    caption = f"{title(result)}. R² = {number(result.r2)}, Q² = {number(result.q2)}."
    confidence, calibrated = result.spec.confidence, result.is_calibrated
    columns = [*names, *estimate_columns(dict(frame), confidence, calibrated, FULL_ESTIMATES)]
    return Table(caption, columns, notes, name="coefficients")


def _named(result: CompositionsRegression, label: str, term: str) -> str:
    is_covariate = term in result.spec.covariates or term.endswith("]")
    return label if term == label or is_covariate else f"{label} ({term})"


def _models(result: CompositionsRegression) -> Table:
    frame, notes = result.comparison, []
    layout: Layout = {
        "n_params": ("Parameters", COUNT),
        "r2": ("R²", decimals(3)),
        "q2": ("Q²", decimals(3)),
    }
    if (test := result.scalar_test) and not math.isnan(test["p_value"]):
        notes.append(f"Matrix against scalar: {statistic_text(test)}, {p_phrase(test['p_value'])}.")
    if result.r2_total is not None and result.q2_total is not None:
        fit = f"R² = {number(result.r2_total)}, Q² = {number(result.q2_total)}"
        notes.append(f"For the response's total, {fit}.")
    columns = [Column("Model", frame.index.str.title().tolist()), *laid_out(dict(frame), layout)]
    return Table(
        f"Fit of the shares. Q² leaves out one {result.problem.sampling.unit} at a time.",
        columns,
        notes,
        "models",
    )


def _pairing(result: CompositionsRegression) -> Table:
    sides = [("Response", result.spec.response), *result.spec.predictors.items()]
    columns = [Column(name, result.names.each(parts)) for name, parts in sides]
    return Table("The parts that the model pairs.", columns, name="partition")


def _partitions(result: CompositionsRegression) -> Table:
    return partition_table(
        {"": result.sbp} | {f"{name}:": sbp for name, sbp in result.sbps.items()}, result.names
    )
