"""Saving on the page: two toolbar items, and the messages above the analysis."""

from dataclasses import replace
from functools import partial
from typing import Any

from ...text import counted, listing
from .. import blocks
from ..blocks import Block, Blocks
from ..context import Context
from .file import ConflictError, naming
from .snapshot import differences


def tools(ui: Context) -> Blocks:
    app: Any = ui.app
    if app.data is None:
        return []
    label = "Save" if app.state is None else "Not saved" if app.save_error else "Saved"
    return [
        blocks.copy("Copy call", app.call, f"Copy the cw.{app.opened_by}(…) that restores this"),
        blocks.menu(label, partial(_menu, app)),
    ]


def _menu(app: Any) -> Blocks:
    earlier = [each for each in app.document.replaced if each.spec != app.spec]
    return [
        blocks.text(
            f"Kept in '{app.state.name}'."
            if app.state
            else 'To save every change, add state="analysis.json" to the call.',
            "muted",
        ),
        blocks.download(
            "Download the analysis",
            app.state.name if app.state else "analysis.json",
            lambda: app.document.text(),
            "Your choices as JSON, without the data",
        ),
        blocks.upload("Open a saved analysis…", partial(_open, app), ".json"),
        blocks.heading("Earlier analyses") if earlier else None,
        *(
            blocks.button(
                f"Go back {number}",
                partial(app.restore, each),
                hint=f"Differs in {differences(each.spec, app.spec)}",
            )
            for number, each in enumerate(earlier, 1)
        ),
    ]


def _open(app: Any, name: str, content: bytes) -> None:
    with naming("open", name):
        saved = app.parse(content)
        saved.analysis.require(app.data)
    app.adopt(saved)


def banners(ui: Context) -> Blocks:
    return [_failure(ui.app), _notice(ui.app), _offer(ui.app)]


def _failure(app: Any) -> Block | None:
    if app.save_error is None:
        return None
    actions = [blocks.button("Try again", app.save)]
    if isinstance(app.save_error, ConflictError):
        actions = [
            blocks.button("Save mine", app.save, hint="The file's analysis is kept in the menu"),
            blocks.button("Load the file's", app.reload, hint="Yours is kept in the menu"),
        ]
    return blocks.note(f"Changes are not being saved. {app.save_error}", *actions, tone="error")


def _notice(app: Any) -> Block | None:
    if app.notice is None:
        return None
    text, earlier = app.notice
    back = earlier and blocks.button("Go back to the saved one", partial(app.restore, earlier))
    return blocks.note(text, back, blocks.button("Dismiss", partial(setattr, app, "notice", None)))


def _offer(app: Any) -> Block | None:
    offer = app.offer
    if offer is None:
        return _awaited_table(app)
    changed = differences(offer.analysis.spec, app.spec)
    answers = {q: tries for q, tries in offer.answers.items() if q not in app.document.answers}
    done = [f"changed the {changed}"] if changed else []
    done += [f"answered {counted(len(answers), 'question')}"] if answers else []
    if not done:
        return None

    def accept() -> None:
        app.adopt(replace(offer, answers=answers))
        app.offer = None

    return blocks.note(
        f"Before this cell ran again, you had {', and '.join(done)}.",
        blocks.button("Bring it back", accept, primary=True),
        blocks.button("Dismiss", partial(setattr, app, "offer", None)),
    )


def _awaited_table(app: Any) -> Block | None:
    columns = next((each.analysis.columns for each in app.earlier if each.analysis.columns), ())
    if app.data is not None or not columns:
        return None
    return blocks.note(
        f"Before this cell ran again, you were analysing {listing(columns)}. Open that table "
        "again to get your work back."
    )
