"""What the report on a `CompositionsRegression` shows and says."""

import math
from collections.abc import Callable, Mapping
from functools import partial

from ...charts.compositions.bars import fit_plot
from ...charts.compositions.coefficients import coefficient_plot, elasticity_plot
from ...charts.compositions.residuals import fitted_plot
from ...charts.plot import Plot
from ...interpret.compositions.answers import answers, readings
from ...interpret.compositions.scenarios import has_elasticities
from ...interpret.evidence import correction
from ...models.compositions.advice import errors_description
from ...models.compositions.regression import CompositionsRegression
from ...table import Table
from ...text import level_text, listing, number
from ..citations import SECOND_OPINION, data_sentences
from ..document import Document, Figure, Finding, Options, Section


def charts(result: CompositionsRegression) -> dict[str, Callable[[], Plot]]:
    """The charts that can be saved by name."""
    elasticities = {"elasticities": partial(elasticity_plot, result)}
    return {
        "coefficients": partial(coefficient_plot, result),
        "models": partial(fit_plot, result),
        "residuals": partial(fitted_plot, result),
        **(elasticities if has_elasticities(result) else {}),
    }


def document(
    result: CompositionsRegression, tables: Mapping[str, Table], options: Options
) -> Document:
    """The question, its answers, and the evidence."""
    spec, plots = result.spec, charts(result)
    scalar, level = result.model == "scalar", level_text(spec.confidence)
    coefficients = Figure(
        [plots["coefficients"]()],
        f"Each predictor's coefficient, with its {level} interval."
        if scalar
        else f"The slopes. A star marks one whose {level} interval excludes zero, even for "
        "balances found by exploring; a question mark, one that a second opinion does not confirm.",
    )
    sections = [
        Section("Pairing" if scalar else "Partitions", [tables["partition"]]),
        Section("Estimates", [coefficients, tables["coefficients"], tables["tests"]]),
    ]
    if has_elasticities(result):
        elasticities = Figure(
            [plots["elasticities"]()],
            "The change in each share of the response that goes with 1% more of a predictor's "
            "share, as its other parts shrink in proportion, or of a numeric covariate; at the "
            "centre of the data.",
        )
        preamble = "These are associations between rows, not proof of cause."
        sentences = [Finding(name, "", text) for name, text in readings(result).items()]
        sections.append(Section("What they mean", [preamble, sentences, elasticities]))
    fit = Figure([plots["models"]()], "A Q² far below R² means that the model predicts poorly.")
    points = [Figure([plots["residuals"]()], "Observed against fitted shares.")] * options.rows
    sections.append(Section("Fit and diagnostics", [tables["models"], fit, *points]))
    response = result.names.listing(spec.response)
    predictors = listing([*spec.predictors, *result.names.each(spec.covariates)], quote=False)
    question = f"How do the shares of {response} vary with {predictors}?"
    return Document(question, _answers(result), sections, _methods(result))


def _answers(result: CompositionsRegression) -> list[Finding]:
    found = [
        Finding(each["question"], each["answer"], each["evidence"])
        for each in answers(result).values()
    ]
    unit = result.problem.sampling.unit
    left_out = (
        ""
        if math.isnan(result.q2)
        else f"For {unit}s left out of the fit, Q² = {number(result.q2)}."
    )
    return [*found, Finding("How much is explained?", f"R² = {number(result.r2)}", left_out)]


def _methods(result: CompositionsRegression) -> list[str]:
    sampling = result.problem.sampling
    sentences = data_sentences(result.accounting, result.compositions.values())
    sentences.append(
        "Compositions (Aitchison 1986) were expressed in isometric log-ratio coordinates (Egozcue "
        "and Pawlowsky-Glahn 2005)."
    )
    if result.model == "scalar":
        sentences.append(
            "With their parts paired, the response was regressed on the predictors by least "
            "squares in the Aitchison geometry, with one coefficient for each predictor (our "
            "reading of Wang et al. 2013)."
        )
    else:
        totals = [
            f"the {total.kind} total of {name or 'the response'}"
            for name, total in result.totals.items()
            if total.kind != "none"
        ]
        if totals:
            added = listing(totals, most=30, quote=False)
            sentences.append(f"Size entered as {added} (Coenders et al. 2017).")
        statistic = "Pillai's trace" if sampling.is_simple else "Wald's statistic"
        terms = listing(
            [*result.spec.predictors, *result.names.each(result.spec.covariates)],
            most=30,
            quote=False,
        )
        sentences.append(
            f"The response's coordinates were regressed on {terms} by multivariate least squares "
            f"(Chen et al. 2017), and each term was tested with {statistic}."
        )
    sentences += _on_errors(result)
    if result.is_calibrated:
        sentences.append(SECOND_OPINION)
    sentences.append(
        "R² and Q² rest on squared Aitchison distances from the fitted shares; for Q², each "
        f"{sampling.unit} was left out in turn."
    )
    return sentences


def _on_errors(result: CompositionsRegression) -> list[str]:
    if (errors := errors_description(result.solution, result.spec)) is None:
        return []
    source = "Zeileis et al. 2020" if result.spec.weights is None else "Lumley 2004"
    if result.is_calibrated and result.problem.sampling.has_cr2:
        source = "Bell and McCaffrey 2002; Pustejovsky and Tipton 2018"
    sentences = [f"Standard errors are {errors} ({source})."]
    if methods := sorted({correction(test) for test in result.test_rows.values()} - {""}):
        sentences.append(f"P-values were corrected for small samples ({'; '.join(methods)}).")
    return sentences
