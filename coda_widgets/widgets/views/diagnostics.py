"""The Diagnostics tab. Only partial residuals and slopes by cut change with the partition."""

import math
from collections.abc import Callable
from functools import partial

import pandas as pd

from ...api.result import Result
from ...charts.diagnostics.calibration import calibration_plot, dispersion_plot
from ...charts.diagnostics.influence import distance_scatter, leverage_scatter
from ...charts.diagnostics.intercepts import intercepts_plot
from ...charts.diagnostics.residuals import qq_scatter, residual_scatter
from ...charts.diagnostics.terms import partial_scatter, slopes_plot
from ...charts.diagnostics.weights import weight_scatter
from ...charts.points import Scatter
from ...charts.survival import drift_plot
from ...diagnose import findings
from ...diagnose.diagnosis import Diagnosis
from ...diagnose.intercept_findings import OF_INTERCEPTS
from ...diagnose.outliers import down_weighted
from ...diagnose.partial import continuous_terms
from ...table import Table
from ...text import number, p_value
from .. import blocks
from ..blocks import Block, Blocks, Bound
from ..context import Context, Draw, View
from .groups import in_chosen_group
from .rows import picked, scatter

_TALL = 230
_CELLS_TO_CHECK_AT_ONCE = 10_000


def residuals(ui: Context) -> Blocks:
    quantiles = [qq_scatter] if Diagnosis.of(ui.result).has_quantiles else []
    charts = _side_by_side(ui, residual_scatter, *quantiles)
    return [charts, *picked(ui), *_findings(ui, "shape", "spread", "tails")]


def influence(ui: Context) -> Blocks:
    charts = _side_by_side(ui, distance_scatter, leverage_scatter)
    return [charts, *picked(ui), *_findings(ui, "influence")]


def row_weights(ui: Context) -> Blocks:
    positions = ui.result.sample.positions[down_weighted(ui.result.nested)]
    select = blocks.button(
        "Select the crossed rows", partial(setattr, ui.app, "brushed", positions)
    )
    return [
        _side_by_side(ui, weight_scatter),
        *picked(ui),
        *_findings(ui, "weights"),
        blocks.row(select) if len(positions) else None,
    ]


def intercepts(ui: Context) -> Blocks:
    result = ui.result
    unmoved = (result.nested, result.names, result.spec.confidence)
    return [
        blocks.chart(ui.cached("plot", unmoved, lambda: intercepts_plot(result, _TALL))),
        *_findings(ui, *OF_INTERCEPTS),
    ]


def calibration(ui: Context) -> Blocks:
    result, confidence = ui.result, ui.result.spec.confidence
    plot = ui.cached("plot", (result.nested, confidence), lambda: calibration_plot(result, _TALL))
    return [
        blocks.chart(plot),
        blocks.text(
            f"Rows are grouped by their prediction. If the model is right, about {confidence:.0%} "
            "of the bars cross the diagonal.",
            "muted",
        ),
        _concordance(result),
        *_findings(ui, "shape"),
    ]


def _concordance(result: Result) -> Block | None:
    if result.sample.survival is None or math.isnan(result.concordance):
        return None
    return blocks.text(
        f"Concordance: of two rows at risk together, the one with the higher fitted hazard has the "
        f"event first {result.concordance:.1%} of the time. Chance gives 50%."
    )


def dispersion(ui: Context) -> Blocks:
    result = ui.result
    plot = ui.cached("plot", result.nested, lambda: dispersion_plot(result, _TALL))
    return [
        blocks.chart(plot),
        blocks.text("Points: the variance seen in groups of rows. Line: the model's.", "muted"),
        *_findings(ui, "overdispersion"),
    ]


def partial_residuals(ui: Context) -> Blocks:
    ui, groups = in_chosen_group(ui)
    result = ui.result
    choice, place = _term(ui, continuous_terms(result.main))
    term, terms = result.terms["term"][place], result.terms
    # A balance that an edit leaves alone keeps its picture.
    reading = result.main.weights[place].tobytes()
    state = (result.nested, terms["key"][place], terms["label"][place], reading, result.group)
    return [
        blocks.row(choice, groups) if groups else choice,
        scatter(ui, ui.cached("scatter", state, lambda: partial_scatter(result, term))),
        blocks.text(
            "The joined dots are group means. If they leave the line, the effect bends.", "muted"
        ),
        *picked(ui),
    ]


def proportional_odds(ui: Context) -> Blocks:
    result = ui.result
    choice, place = _term(ui, list(range(len(result.terms["term"]))))
    return [
        choice,
        blocks.chart(slopes_plot(result, place)),
        blocks.text("Points: a binary model at each cut. Band: the model's one slope.", "muted"),
        *_findings(ui, "proportional_odds"),
        _tests_by_term(result, "Equal slopes, term by term", result.proportional_odds()),
    ]


def proportional_hazards(ui: Context) -> Blocks:
    result = ui.result
    tests = result.proportional_hazards()
    choice, place = _term(ui, list(range(len(result.terms["term"]))))
    return [
        choice,
        blocks.chart(drift_plot(result, place)),
        blocks.text(
            "Points: the coefficient in each period of follow-up. Band: the model's one value.",
            "muted",
        ),
        *_findings(ui, "proportional_hazards"),
        _tests_by_term(result, "Change over time, term by term", tests),
    ]


def _tests_by_term(result: Result, title: str, tests: pd.DataFrame) -> Block:
    cells = tests[["label", "statistic", "df", "p_value"]].iloc[1:].itertuples(index=False)
    rows = [[label, number(statistic), df, p_value(p)] for label, statistic, df, p in cells]
    table = Table.of_rows(title, ["Term", "χ²", "df", "p"], rows)
    return blocks.table(table, keys=result.terms["key"])


def _side_by_side(ui: Context, *makers: Callable[[Result], Scatter]) -> Block:
    drawn = ui.cached("scatters", ui.result.nested, lambda: [make(ui.result) for make in makers])
    return blocks.row(*(scatter(ui, each) for each in drawn), fill=True)


def _findings(ui: Context, *names: str) -> Blocks:
    """Concerns first. One that already stands above every view as a caution is not repeated."""
    diagnosis = Diagnosis.of(ui.result)
    found = [findings.finding(diagnosis, n) for n in findings.applicable(diagnosis) if n in names]
    cautioned = {caution.text for caution in ui.result.cautions}
    concerns, others = [], []
    for each in found:
        text = next((each.text.removeprefix(c) for c in cautioned if c in each.text), each.text)
        if each.concern and text == each.text:
            concerns.append(blocks.note(text, *ui.remedies(each.remedies), tone="caution"))
        elif text:
            others.append(text.strip())
    return [*concerns, blocks.text(" ".join(others)) if others else None]


def _term(ui: Context, places: list[int]) -> tuple[Block, int]:
    """A list of these rows of `terms` that follows the selected balance, and the row chosen."""
    terms, app = ui.result.terms, ui.app
    by_key = {terms["key"][place]: place for place in places}
    own = ui.option("term", next(iter(by_key)), among=by_key).value
    key = app.selected if app.selected in by_key else own

    def choose(key: str) -> None:
        ui.options["term"] = key
        app.selected = key if terms["kind"][by_key[key]] == "balance" else None

    def label(place: int) -> str:
        prefix = f"{terms['term'][place]}: " if terms["kind"][place] == "balance" else ""
        return prefix + terms["label"][place]

    labels = {key: label(place) for key, place in by_key.items()}
    return blocks.row(blocks.select("Term", Bound(key, choose), labels)), by_key[key]


def _has(check: str) -> Callable[[Result], bool]:
    return lambda result: check in findings.applicable(Diagnosis.of(result))


def _failed(*checks: str) -> Callable[[Result, bool], int | None]:
    """Counts the concerns among these checks. A large table waits until the page is idle."""

    def count(result: Result, wait: bool) -> int | None:
        diagnosis = Diagnosis.of(result)
        names = [name for name in findings.applicable(diagnosis) if name in checks]
        is_quick = result.n * result.design.width <= _CELLS_TO_CHECK_AT_ONCE
        if not (wait or is_quick or all(map(diagnosis.knows, names))):
            return None
        return sum(findings.finding(diagnosis, name).concern for name in names)

    return count


def _view(title: str, draw: Draw, *checks: str) -> View:
    """A view that shows these checks, and applies if the first does."""
    return View("Diagnostics", title, draw, _has(checks[0]), _failed(*checks), "failed checks")


DIAGNOSTICS = [
    _view("Residuals", residuals, "shape", "spread", "tails"),
    _view("Row weights", row_weights, "weights"),
    _view("Influence", influence, "influence"),
    _view("Groups", intercepts, *OF_INTERCEPTS),
    View("Diagnostics", "Calibration", calibration),
    View("Diagnostics", "Partial residuals", partial_residuals),
    _view("Dispersion", dispersion, "overdispersion"),
    _view("Proportional odds", proportional_odds, "proportional_odds"),
    _view("Proportional hazards", proportional_hazards, "proportional_hazards"),
]
