"""What the report on a `Result` shows and says."""

from collections.abc import Callable, Mapping
from functools import partial

from ...api.result import Result
from ...charts.checks import diagnostic_plots
from ...charts.coefficients import coefficient_plot
from ...charts.data.dendrogram import dendrogram_plot
from ...charts.nested import model_fit_plot, nested_tests_plot
from ...charts.plot import Plot
from ...charts.readings import effect_plot, part_plot
from ...charts.zeros import estimate_sensitivity_plot
from ...diagnose.diagnosis import Diagnosis
from ...diagnose.findings import Finding as Check
from ...diagnose.findings import every_finding
from ...interpret.moves import natural_factor
from ...text import listing
from ..document import Document, Figure, Finding, Options, Section
from ..table import Table
from .methods import methods


def charts(result: Result) -> dict[str, Callable[[], Plot]]:
    """The charts that can be saved by name."""
    return {
        "coefficients": partial(coefficient_plot, result),
        "effects": lambda: effect_plot(result, natural_factor(result)),
        "parts": partial(part_plot, result),
        "partition": partial(dendrogram_plot, result),
        "tests": partial(nested_tests_plot, result),
        "models": partial(model_fit_plot, result),
        "residuals": lambda: diagnostic_plots(result, points=True)[0],
        "qq": lambda: diagnostic_plots(result, points=True)[1],
    }


def document(result: Result, tables: Mapping[str, Table], options: Options) -> Document:
    """The question, its answers, and the evidence."""
    plots, total = charts(result), result.total
    level = f"{100 * result.spec.confidence:g}%"
    bars = (
        f"The long bars are Scheffé's {level} intervals, which allow for the balances having been "
        "found by exploring."
        if result.spec.explored
        else f"Thick bars are {level} intervals, for balances chosen beforehand. Thin bars are "
        "Scheffé's, for balances found by exploring."
    )
    bars += " A filled dot marks a clear effect, and a half-filled one an unclear effect."
    size = (
        "Size is not in the model."
        if total.kind == "none"
        else f"Size is measured by the {total.kind} total, {total.formula}. {total.consequence}"
    )
    meaning = result.meaning()
    sentences = [
        Finding(label if term == "t" else f"{term}: {label}", "", sentence)
        for term, label, sentence in meaning[["label", "sentence"]].itertuples()
    ]
    partition = Figure(
        [plots["partition"]()],
        "The partition. Each balance has a bar as long as its variance, and a box plot.",
    )
    by_part = Figure(
        [plots["parts"]()],
        "The same fit by part. These weights add up to zero, and no partition changes them.",
    )
    effects = Figure([plots["effects"]()], f"The effects, each as a {meaning.attrs['measure']}.")
    sections = [
        Section("Partition and total", [tables["partition"], partition, size]),
        Section("Estimates", [tables["coefficients"], Figure([plots["coefficients"]()], bars)]),
        Section("What they mean", [meaning.attrs["preamble"], sentences, effects, by_part]),
        Section("Tests and fit", [tables["tests"], tables["models"]]),
        *([_zeros(result)] if result.rivals.has_unmeasured_values else []),
        _diagnostics(result, options.rows),
    ]
    answers = result.answers()[["question", "answer", "evidence"]].itertuples(index=False)
    return Document(
        _question(result),
        [Finding(*answer) for answer in answers],
        sections,
        methods(result),
    )


def _question(result: Result) -> str:
    parts = listing(result.parts, quote=False) if len(result.parts) < 7 else None
    aspects = "shares" if result.total.kind == "none" else "shares and the size"
    of = parts or f"{len(result.parts)} parts"
    return f"How does {result.spec.response} vary with the {aspects} of {of}?"


def _zeros(result: Result) -> Section:
    sensitivity = result.zero_sensitivity()
    caption = "The estimates, had every imputed value been smaller or larger."
    figure = Figure([estimate_sensitivity_plot(sensitivity)], caption)
    return Section("Do the replaced zeros matter?", [sensitivity.verdict, figure])


def _outcome(check: Check) -> str:
    if check.concern:
        return "Needs attention"
    return "Worth a look" if check.is_borderline else "No concern"


def _diagnostics(result: Result, rows: bool) -> Section:
    findings = [
        Finding(each.title, _outcome(each), each.text, each.concern)
        for each in every_finding(Diagnosis.of(result)).values()
    ]
    caption = "Checks of the model." if rows else "Checks of the model, on groups of rows."
    return Section("Diagnostics", [findings, Figure(diagnostic_plots(result, rows), caption)])
