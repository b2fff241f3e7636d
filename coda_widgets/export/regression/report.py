"""What the report on a regression shows and says."""

from collections.abc import Callable, Mapping
from functools import partial

from ...charts.checks import diagnostic_plots
from ...charts.coefficients import coefficient_plot
from ...charts.data.dendrogram import dendrogram_plot
from ...charts.diagnostics.residuals import qq_scatter
from ...charts.nested import model_fit_plot, nested_tests_plot
from ...charts.plot import Plot
from ...charts.readings import effect_plot, part_plot
from ...charts.zeros import estimate_sensitivity_plot
from ...design.terms import named
from ...diagnose.diagnosis import Diagnosis
from ...diagnose.findings import Finding as Check
from ...diagnose.findings import every_finding
from ...diagnose.outliers import CROSSED_OUT, down_weighted
from ...interpret.answers import answers
from ...interpret.meaning import meaning_table
from ...interpret.moves import natural_factor
from ...interpret.sensitivity import zero_sensitivity
from ...models.regression import Regression
from ...table import Table
from ...text import level_text, of_composition
from ..document import Document, Figure, Finding, Options, Section
from .methods import methods
from .substitution_section import substitution_sections
from .wording import research_question


def charts(result: Regression) -> dict[str, Callable[[], Plot]]:
    """The charts that can be saved by name."""
    return {
        "coefficients": partial(coefficient_plot, result),
        "effects": lambda: effect_plot(result, natural_factor(result)),
        "parts": partial(part_plot, result),
        **{
            named(name, "partition"): partial(dendrogram_plot, result.of(name))
            for name in result.partitions
        },
        "tests": partial(nested_tests_plot, result),
        "models": partial(model_fit_plot, result),
        "residuals": lambda: diagnostic_plots(result, points=True)[0],
        **({"qq": lambda: qq_scatter(result).plot} if Diagnosis.of(result).has_quantiles else {}),
    }


def document(result: Regression, tables: Mapping[str, Table], options: Options) -> Document:
    """The question, its answers, and the evidence."""
    plots = charts(result)
    level = level_text(result.spec.confidence)
    bars = (
        f"The long bars are Scheffé's {level} intervals, which allow for the balances having been "
        "found by exploring."
        if result.spec.explored
        else f"Thick bars are {level} intervals, for balances chosen beforehand. Thin bars are "
        "Scheffé's, for balances found by exploring."
    )
    bars += " A filled dot marks a clear effect, and a half-filled one an unclear effect."
    meaning = meaning_table(result, None, None, None)
    sentences = [
        Finding(_heading(result, term, label), "", sentence)
        for term, label, sentence in meaning[["label", "sentence"]].itertuples()
    ]
    by_part = Figure(
        [plots["parts"]()],
        "The same fit by part. A composition's weights add up to zero, and no partition changes "
        "them.",
    )
    effects = Figure([plots["effects"]()], f"The effects: the {meaning.attrs['measure']} of each.")
    estimates = [tables[name] for name in ("coefficients", "groups", "scopes") if name in tables]
    sections = [
        _partitions(result, tables["partition"], plots),
        Section("Estimates", [*estimates, Figure([plots["coefficients"]()], bars)]),
        Section("What they mean", [meaning.attrs["preamble"], sentences, effects, by_part]),
        *substitution_sections(result, options),
        Section("Tests and fit", [tables["tests"], tables["models"]]),
        *([_zeros(result)] if result.rivals.has_unmeasured_values else []),
        _diagnostics(result, options.rows),
    ]
    found = [
        Finding(each["question"], each["answer"], each["evidence"])
        for each in answers(result).values()
    ]
    return Document(research_question(result), found, sections, methods(result))


def _heading(result: Regression, term: str, label: str) -> str:
    """The rows of a moderator's other groups have terms such as `y1 where sex is male`."""
    if by := result.spec.by:
        term = term.replace(f" where {by} is ", f" where {result.names(by)} is ", 1)
    return label if term == "t" else f"{term}: {label}"


def _partitions(
    result: Regression, table: Table, plots: Mapping[str, Callable[[], Plot]]
) -> Section:
    items: list[str | Table | Figure] = [table]
    for name, total in result.totals.items():
        caption = (
            f"The partition{of_composition(name)}. Each balance has a bar as long as its variance, "
            "and a box plot."
        )
        size = f"The size of {name}" if name else "Size"
        measure = (
            f"{size} is not in the model."
            if total.kind == "none"
            else f"{size} is measured by the {total.kind} total, "
            f"{total.shown(result.names).formula}. "
            f"{total.consequence}"
        )
        items += [Figure([plots[named(name, "partition")]()], caption), measure]
    is_one = len(result.partitions) == 1
    return Section("Partition and total" if is_one else "Partitions and totals", items)


def _zeros(result: Regression) -> Section:
    sensitivity = zero_sensitivity(result, None)
    caption = "The estimates, had every imputed value been smaller or larger."
    figure = Figure([estimate_sensitivity_plot(sensitivity)], caption)
    return Section("Do the replaced zeros matter?", [sensitivity.verdict, figure])


def _outcome(check: Check) -> str:
    if check.concern:
        return "Needs attention"
    return "Worth a look" if check.is_borderline else "No concern"


def _diagnostics(result: Regression, rows: bool) -> Section:
    findings = [
        Finding(each.title, _outcome(each), each.text, each.concern)
        for each in every_finding(Diagnosis.of(result)).values()
    ]
    caption = "Checks of the model." if rows else "Checks of the model, on groups of rows."
    if rows and len(down_weighted(result.nested)):
        caption += f" {CROSSED_OUT}"
    return Section("Diagnostics", [findings, Figure(diagnostic_plots(result, rows), caption)])
