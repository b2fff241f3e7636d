"""Explore, then confirm: the choice of a holdout, its banner, and the confirmation's tab."""

from contextlib import suppress
from functools import partial

from ...api.result import Result
from ...data.withheld import withheld_from
from ...errors import CodaError
from ...interpret.answers import answers
from ...interpret.confirmation import confirmation_table
from .. import blocks
from ..blocks import Block, Blocks
from ..context import App, Context
from .exports import report_downloads

TITLE = "Confirmation"
_SHARES = (0.2, 0.3, 0.4, 0.5)
_ONCE = "Confirm once, when the analysis is finished: every confirmation is recorded."


def holdout_choice(ui: Context) -> Blocks:
    """The share of rows to set aside, and what a change of it would cost."""
    app, share = ui.app, ui.argument("holdout")
    if app.analysis.supervisor:
        return []
    shares = {each: f"{100 * each:g}% of rows" for each in sorted({*_SHARES, share.value or 0.3})}
    advice = "Choose this, and any clusters, before the first fit: later the rows have been seen."
    if share.value:
        advice = "A smaller share, or other clusters, shows some of these rows for good."
    return [
        blocks.select("Set aside to confirm on", share, {None: "No rows"} | shares),
        blocks.text(advice, "muted"),
    ]


def holdout_banner(ui: Context) -> Blocks:
    """Above every view, while rows are set aside or once some have been confirmed on."""
    app, standing = ui.app, ui.app.analysis.now.standing
    if not (notes := standing.exploring_notes()):
        return []
    action = None
    if standing.split and app.view != TITLE:
        action = _confirm_button(app)
    return [blocks.note(" ".join(notes), action, tone="caution" if standing.seen else "info")]


def has_holdout(result: Result) -> bool:
    withheld = withheld_from(result.fitter.table)
    return withheld is not None and bool(withheld.rows.any())


def confirmation(ui: Context) -> Blocks:
    """The held rows' result, but only for the very analysis that was confirmed."""
    app = ui.app
    if (confirmed := app.confirmation) is None:
        return _invitation(ui)
    standing = app.analysis.now.standing
    found = [
        blocks.stack(
            blocks.text(f"{each['question']} {each['answer']}.", "strong"),
            blocks.text(each["evidence"], "muted"),
        )
        for each in answers(confirmed).values()
    ]
    return [
        blocks.heading(f"On the {standing.held:,} rows set aside"),
        *(blocks.note(caution.text, tone="caution") for caution in confirmed.cautions),
        blocks.table(confirmation_table(ui.result, confirmed)),
        blocks.text(
            "A balance is confirmed if it has a clear effect here, in the direction that exploring "
            "found. Each is tested on its own, so name beforehand the one that matters.",
            "muted",
        ),
        *found,
        blocks.text(str(confirmed.accounting), "muted"),
        blocks.row(
            blocks.text("Of the confirmation:"), *report_downloads(confirmed, "confirmation")
        ),
    ]


def _invitation(ui: Context) -> Blocks:
    app, standing = ui.app, ui.app.analysis.now.standing
    text = (
        f"Confirm fits this analysis to the {standing.held:,} rows set aside, with ordinary tests."
    )
    if standing.confirmations:
        text = f"The analysis on screen is not one that has been confirmed on these rows. {text}"
    failure = app.analysis.confirming.failure_of(app.spec)
    return [
        blocks.text(f"{text} {_ONCE}"),
        failure
        and blocks.note(
            f"The rows set aside cannot be fitted, so nothing was confirmed. {failure.on_screen}",
            *ui.remedies(failure.remedies),
            tone="error",
        ),
        blocks.row(_confirm_button(app)),
    ]


def _confirm_button(app: App) -> Block:
    if app.result is not None and app.analysis.holdout.confirmation_of(app.spec):
        return blocks.button("See the confirmation", partial(setattr, app, "view", TITLE))

    def confirm() -> None:
        with suppress(CodaError):  # the tab says why, with the remedies
            app.confirm()
        app.view = TITLE
        app.redraw()

    return blocks.button("Confirm", confirm if app.result else None, primary=True, hint=_ONCE)
