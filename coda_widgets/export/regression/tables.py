"""The tables of a `Result`."""

import math

import pandas as pd

from ...api.result import Result
from ...geometry.balance import Balance
from ...interpret.questions import model_label, question
from ...interpret.summary import statistic_text
from ...models.advice import inference_notes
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


def title(result: Result) -> str:
    """`Logit regression of sold on glass, paper and bio`."""
    parts = listing(result.parts, quote=False) if len(result.parts) < 7 else None
    predictors = parts or f"a composition of {len(result.parts)} parts"
    return f"{result.nested.family.label} regression of {result.spec.response} on {predictors}"


def tables(result: Result) -> list[Table]:
    """The coefficients, the tests, the nested models, the partition and the accounting."""
    tests = as_asked(result.tests, result.spec.inference).join(result.answers()["answer"])
    questions = Column("Question", [question(result, name) for name in tests.index])
    return [
        _coefficients(result),
        Table("tests", "Tests of the nested models.", [questions, *statistic_columns(tests)]),
        _models(result),
        partition_table({"": result.sbp}),
        accounting_table(result.accounting),
    ]


def _in_words(balance: Balance) -> str:
    """A printed table has room for more parts than a label has."""
    sides = (balance.numerator, balance.denominator)
    return balance.name or " over ".join(listing(side, quote=False) for side in sides)


def _coefficients(result: Result) -> Table:
    frame = result.coefficients.assign(verdict=result.terms["verdict"])
    frame.loc[[kind == "intercept" for kind in result.terms["kind"]], "verdict"] = ""
    balances = dict(zip(result.sbp.ids, result.sbp.balances, strict=True))
    names = {}
    for term, kind, label in zip(frame.index, result.terms["kind"], frame["label"], strict=True):
        if kind == "balance":
            names[term] = f"Balance {_in_words(balances[term])} ({term})"
        elif kind != "intercept":
            names[term] = f"T{label[1:]}" if kind == "total" else label
    words, rows = list(names.values()), frame.loc[list(names)]
    if result.thresholds is None:
        words, rows = [*words, "Intercept"], pd.concat([rows, frame.iloc[:1]])
    else:
        words += [f"Threshold {name}" for name in result.thresholds.index]
        rows = pd.concat([rows, result.thresholds.assign(verdict="")])

    caption, test = f"{title(result)}.", result.nested.tests["global"]
    if not math.isnan(test["p_value"]):
        name = statistic_text(test).partition(" = ")[0]
        caption += f" Global test: {name} = {test['statistic']:.3f}, {p_phrase(test['p_value'])}."
    notes = [
        *result.nested.response.notes,
        f"Standard errors are {result.nested.errors.description}.",
    ]
    if result.total.kind != "none":
        notes.append(f"The total is {result.total.formula}.")
    if result.spec.exposure:
        notes.append(f"The offset is the log of '{result.spec.exposure}'.")
    if result.main.theta is not None:
        notes.append(f"θ = {number(result.main.theta, 4)}, for the variance μ + μ²/θ.")
    notes += inference_notes(result.nested)
    notes.append("Scheffé's p-value holds for a balance that was found by exploring.")
    if result.spec.explored:
        notes.append("These balances were, so their verdicts rest on it.")
    rows = as_asked(rows, result.spec.inference)
    columns = [Column("Term", words), *estimate_columns(rows, result.spec.confidence)]
    return Table("coefficients", caption, columns, notes)


def _models(result: Result) -> Table:
    frame, r2 = result.comparison, result.nested.r2_name
    wanted = {
        "n_params": ("Parameters", COUNT),
        "loglik": ("Log-likelihood", decimals(2)),
        "aic": ("AIC", decimals(1)),
        "bic": ("BIC", decimals(1)),
        "r2": (r2[0].upper() + r2[1:], decimals(3)),
        "adj_r2": ("Adjusted", decimals(3)),
    }
    names = Column("Model", [model_label(name) for name in frame.index])
    notes = ["Every model has the covariates."] * bool(result.spec.covariates)
    return Table("models", "Fit of each model.", [names, *numeric_columns(frame, wanted)], notes)
