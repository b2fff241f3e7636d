"""What the report on a `CompositionsResult` shows and says."""

import math
from collections.abc import Callable, Mapping
from functools import partial

from ...charts.compositions.bars import fit_plot
from ...charts.compositions.coefficients import coefficient_plot, elasticity_plot
from ...charts.compositions.residuals import fitted_plot
from ...charts.plot import Plot
from ...models.compositions.result import CompositionsResult
from ...table import Table
from ...text import listing, number
from ..citations import SECOND_OPINION, data_sentences
from ..document import Document, Figure, Finding, Options, Section


def charts(result: CompositionsResult) -> dict[str, Callable[[], Plot]]:
    """The charts that can be saved by name."""
    elasticities = {"elasticities": partial(elasticity_plot, result)}
    return {
        "coefficients": partial(coefficient_plot, result),
        "models": partial(fit_plot, result),
        "residuals": partial(fitted_plot, result),
        **(elasticities if result.spec.predictors else {}),
    }


def document(result: CompositionsResult, tables: Mapping[str, Table], options: Options) -> Document:
    """The question, its answers, and the evidence."""
    spec, plots = result.spec, charts(result)
    scalar, level = result.model == "scalar", f"{100 * spec.confidence:g}%"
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
    if spec.predictors:
        elasticities = Figure(
            [plots["elasticities"]()],
            "The change in each share of the response that goes with 1% more of a predictor's "
            "share, as its other parts shrink in proportion, at the centre of the data.",
        )
        preamble = "These are associations between rows, not proof of cause."
        readings = [Finding(name, "", text) for name, text in result.readings.items()]
        sections.append(Section("What they mean", [preamble, readings, elasticities]))
    fit = Figure([plots["models"]()], "A Q² far below R² means that the model predicts poorly.")
    points = [Figure([plots["residuals"]()], "Observed against fitted shares.")] * options.rows
    sections.append(Section("Fit and diagnostics", [tables["models"], fit, *points]))
    response = listing(spec.response, most=6, quote=False)
    predictors = listing([*spec.predictors, *spec.covariates], quote=False)
    question = f"How do the shares of {response} vary with {predictors}?"
    return Document(question, _answers(result), sections, _methods(result))


def _answers(result: CompositionsResult) -> list[Finding]:
    answers = [Finding(*answer) for answer in result.answers().itertuples(index=False)]
    left_out = (
        "" if math.isnan(result.q2) else f"For rows left out of the fit, Q² = {number(result.q2)}."
    )
    return [*answers, Finding("How much is explained?", f"R² = {number(result.r2)}", left_out)]


def _methods(result: CompositionsResult) -> list[str]:
    sample, solution = result.sample, result.solution
    sentences = data_sentences(result.accounting, [sample.response, *sample.predictors.values()])
    sentences.append(
        "Compositions (Aitchison 1986) were expressed in isometric log-ratio coordinates (Egozcue "
        "and Pawlowsky-Glahn 2005)."
    )
    if result.model == "scalar":
        sentences.append(
            "With their parts paired, the response was regressed on the predictors by least "
            "squares in the Aitchison geometry, with one coefficient for each predictor (our "
            "reading of Wang et al. 2013). Standard errors are clustered by row (Zeileis et al. "
            "2020)."
        )
    else:
        sides = {"the response": solution.response, **solution.design.predictors}
        totals = [f"the {u.total.kind} total of {name}" for name, u in sides.items() if u.has_total]
        if totals:
            added = listing(totals, most=30, quote=False)
            sentences.append(f"Size entered as {added} (Coenders et al. 2017).")
        terms = listing([*result.spec.predictors, *result.spec.covariates], most=30, quote=False)
        sentences.append(
            f"The response's coordinates were regressed on {terms} by multivariate least squares "
            "(Chen et al. 2017), and each term was tested with Pillai's trace."
        )
    if result.is_calibrated:
        sentences.append(SECOND_OPINION)
    sentences.append(
        "R² and Q² rest on squared Aitchison distances from the fitted shares; for Q², each row "
        "was left out in turn."
    )
    return sentences
