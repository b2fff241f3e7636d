"""The tables of a `CompositionsResult`."""

import math

from ...interpret.summary import statistic_text
from ...models.compositions.answers import judge_cells
from ...models.compositions.result import CompositionsResult
from ...text import listing, number, p_phrase
from ..table import (
    COUNT,
    Column,
    Table,
    accounting_table,
    as_asked,
    decimals,
    estimate_columns,
    numeric_columns,
    partition_table,
    statistic_columns,
)


def title(result: CompositionsResult) -> str:
    """`Scalar model of the shares of a, b and c on jobs`."""
    spec = result.spec
    response = listing(spec.response, most=4, quote=False)
    predictors = listing([*spec.predictors, *spec.covariates], quote=False)
    return f"{result.model.title()} model of the shares of {response} on {predictors}"


def tables(result: CompositionsResult) -> list[Table]:
    """The coefficients, the tests, the fit, the pairing or partitions, and the accounting."""
    tests = as_asked(result.tests, result.spec.inference).join(result.answers()["answer"])
    terms = Column("Term", tests.index.tolist())
    return [
        _coefficients(result),
        Table("tests", "Tests of each term, given the others.", [terms, *statistic_columns(tests)]),
        _models(result),
        _pairing(result) if result.model == "scalar" else _partitions(result),
        accounting_table(result.accounting),
    ]


def _coefficients(result: CompositionsResult) -> Table:
    frame = as_asked(result.coefficients, result.spec.inference)
    if result.grid is None:
        frame["verdict"] = result.answers()["answer"]
        names = [Column("Predictor", frame["label"].tolist())]
        note = "Standard errors are clustered by row."
    else:
        verdicts = judge_cells(result, result.grid)
        verdicts[0] = ""  # the intercepts
        frame["verdict"] = verdicts.T.ravel()
        names = [
            Column(header, list(map(_named, frame[label], frame.index.get_level_values(level))))
            for level, (header, label) in enumerate(
                [("Response", "response_label"), ("Term", "label")]
            )
        ]
        note = "Scheffé's p-value holds for balances found by exploring, and gives the verdict."
    caption = f"{title(result)}. R² = {number(result.r2)}, Q² = {number(result.q2)}."
    columns = [*names, *estimate_columns(frame, result.spec.confidence)]
    return Table("coefficients", caption, columns, [note])


def _named(label: str, term: str) -> str:
    return label if term == label or term.endswith("]") else f"{label} ({term})"


def _models(result: CompositionsResult) -> Table:
    frame, notes = result.comparison, []
    wanted = {
        "n_params": ("Parameters", COUNT),
        "r2": ("R²", decimals(3)),
        "q2": ("Q²", decimals(3)),
    }
    if (test := result.scalar_test) and not math.isnan(test["p_value"]):
        notes.append(f"Matrix against scalar: {statistic_text(test)}, {p_phrase(test['p_value'])}.")
    if result.r2_total is not None and result.q2_total is not None:
        fit = f"R² = {number(result.r2_total)}, Q² = {number(result.q2_total)}"
        notes.append(f"For the response's total, {fit}.")
    columns = [Column("Model", frame.index.str.title().tolist()), *numeric_columns(frame, wanted)]
    return Table("models", "Fit of the shares. Q² leaves out one row at a time.", columns, notes)


def _pairing(result: CompositionsResult) -> Table:
    sides = [("Response", result.spec.response), *result.spec.predictors.items()]
    return Table("partition", "The parts that the model pairs.", [Column(*each) for each in sides])


def _partitions(result: CompositionsResult) -> Table:
    return partition_table(
        {"": result.sbp} | {f"{name}:": sbp for name, sbp in result.sbps.items()}
    )
