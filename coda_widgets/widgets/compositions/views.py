"""What the panel shows of a fit with a composition as response."""

from functools import partial

from ...charts.compositions.bars import fit_plot
from ...charts.compositions.coefficients import (
    MOST_COLUMNS,
    MOST_ROWS,
    coefficient_plot,
    elasticity_plot,
)
from ...charts.compositions.residuals import drawn_rows, fitted_plot, ternary_plot
from ...design.terms import Balances, Size, Term
from ...interpret.compositions.answers import answers, matrix_gain, readings, unclear_notes
from ...interpret.compositions.scenarios import has_elasticities
from ...interpret.layouts import BRIEF_TESTS, nested_test_columns
from ...models.compositions.regression import CompositionsRegression
from ...table import Column, Table
from .. import blocks
from ..blocks import Block, Blocks
from ..context import CompositionsContext, Draw, View
from ..views.design import compositions_design_menu
from ..views.exports import export_menu
from ..views.prepare import prepare_menu
from .pairing import pairing
from .what_if import what_if


def coefficients(ui: CompositionsContext) -> Blocks:
    result, app = ui.result, ui.app
    by_column = not app.edited
    plot = coefficient_plot(result, by_column)
    select = partial(_select, ui)
    yield blocks.chart(plot, on_click=select, selected=app.selected, max_height=300)
    if result.grid is None:
        for name, sentence in readings(result).items():
            yield blocks.text(sentence, "muted", key=f"effect:{name}")
    else:
        yield blocks.text(
            f"* differs from 0 at the {(1 - result.spec.confidence) * 100:.3g}% level, even for "
            "balances found by exploring; ? marks one that a second opinion does not confirm. "
            "Shading shows the partial correlation."
            f"{_cut(len(result.grid.terms) - 1, len(result.grid.responses))}",
            "muted",
        )
        yield _tests(result)
    yield blocks.chart(fit_plot(result), on_click=select, selected=app.selected, max_height=260)
    if gain := matrix_gain(result):
        yield blocks.text(gain, "muted")


def _cut(rows: int, columns: int) -> str:
    if rows <= MOST_ROWS and columns <= MOST_COLUMNS:
        return ""
    shown = f"{min(rows, MOST_ROWS)} × {min(columns, MOST_COLUMNS)}"
    return f" The first {shown} of {rows} × {columns} cells are drawn; the result has them all."


def _select(ui: CompositionsContext, key: str) -> None:
    """Select a balance, and bring its composition's builder into view."""
    for name, sbp in (None, ui.result.sbp), *ui.result.sbps.items():
        if any(balance.key == key for balance in sbp.balances):
            ui.app.set_trait("editing", name)
            return ui.select(key)


def _subject(name: str, term: Term) -> str:
    if isinstance(term, Size):
        return f"Total of {term.composition}"
    return f"Shares of {name}" if isinstance(term, Balances) else name


def _tests(result: CompositionsRegression) -> Block:
    found = answers(result)
    subjects = Column(
        "Does it matter?",
        [_subject(result.term_name(name), x) for name, x in result.problem.tested.items()],
    )
    tests, verdicts = result.test_rows.values(), [each["answer"] for each in found.values()]
    columns = [subjects, *nested_test_columns(tests, verdicts, result.is_calibrated, BRIEF_TESTS)]
    doubts = [blocks.text(note, "muted") for note in unclear_notes(found)]
    return blocks.stack(blocks.table(Table("Multivariate tests", columns)), *doubts)


def elasticities(ui: CompositionsContext) -> Blocks:
    result = ui.result
    plot = ui.cached("plot", result.solution, lambda: elasticity_plot(result))
    numbers = sum(each.levels is None for each in result.sample.covariates)
    cut = _cut(sum(map(len, result.spec.predictors.values())) + numbers, len(result.spec.response))
    causes = ["a covariate"] if numbers else []
    if result.spec.predictors:
        causes.append(
            "a predictor's share (say from 20% to 20.2%), as its other parts shrink in proportion "
            "and any total stays fixed"
        )
    return [
        blocks.chart(plot, max_height=380),
        blocks.text(
            "The change in each share of the response that goes with 1% more of "
            f"{', or of '.join(causes)}. They hold at the centre of the data, whatever the "
            f"partitions.{cut}",
            "muted",
        ),
    ]


def residuals(ui: CompositionsContext) -> Blocks:
    result = ui.result
    parts = result.spec.response
    corners: list[blocks.Bound] = []
    for place in range(3 if len(parts) > 2 else 0):
        free = [part for part in parts if part not in [each.value for each in corners]]
        corners.append(ui.option(f"corner {place}", free[0], free))
    chosen = tuple(corner.value for corner in corners)
    plots = [ui.cached("fitted", result.solution, lambda: fitted_plot(result))]
    if chosen:
        plots.append(
            ui.cached("ternary", (result.solution, chosen), lambda: ternary_plot(result, chosen))
        )
    yield blocks.row(*map(blocks.chart, plots), fill=True)
    if len(parts) > 3:
        yield blocks.row(
            *(
                blocks.select(
                    f"Corner {i + 1}",
                    corner,
                    ui.names.choices(x for x in parts if x not in chosen[:i]),
                )
                for i, corner in enumerate(corners)
            )
        )
    notes = []
    if chosen:
        notes.append(
            "Arrows run from a row's fitted shares to its observed ones. The worst fits are orange."
        )
    if len(parts) > 3:
        notes.append("The three parts are rescaled to add up to 100%.")
    if result.n > (drawn := drawn_rows(result)):
        notes.append(f"{drawn} of the {result.n:,} rows are drawn, among them the worst fitted.")
    yield blocks.text(" ".join(notes), "muted")


VIEWS: list[View] = [
    View("Coefficients", "Coefficients", coefficients),
    View("Pairing", "Pairing", pairing, lambda result: result.model == "scalar"),
    View("Elasticities", "Elasticities", elasticities, has_elasticities),
    View("Residuals", "Residuals", residuals),
    View("What if", "What if", what_if),
]

# The toolbar's menus, by the label of their buttons.
MENUS: dict[str, Draw] = {
    "Prepare": prepare_menu,
    "Design": compositions_design_menu,
    "Export": export_menu,
}
