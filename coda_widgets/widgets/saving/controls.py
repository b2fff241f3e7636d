"""Saving on the page: two toolbar items, and the messages above the analysis."""

import re
from functools import partial

from ...state.kinds import ModelResult, ModelSpec
from ...state.saving.file import ConflictError, naming
from ...state.saving.work import Work
from ...text import counted, listing
from .. import blocks
from ..blocks import Block, Blocks
from ..context import App, Context

_WORDS = {
    "sbp": "partition",
    "response_size": "size of the response",
    "by": "moderator",
    "curved": "curvature",
    "sbps": "predictors' partitions",
    "cov_type": "standard errors",
    "exclude": "excluded rows",
    "confidence": "confidence level",
    "explored": "record of exploring",
    "real_rows": "confirmed rows",
    "real_values": "confirmed values",
}
_ADVICE = (
    'To save every change, add state="analysis.json" to the call. '
    "What you have done so far will be offered back."
)


def tools(ui: Context[ModelSpec, ModelResult]) -> Blocks:
    app = ui.app
    if app.data is None:
        return []
    label = "Save" if app.state is None else "Not saved" if app.save_error else "Saved"
    return [
        blocks.copy(
            "Copy call",
            app.call,
            f"Copy the cw.{app.analysis.kind.opened_by}(…) that restores this",
        ),
        blocks.menu(label, partial(_menu, app)),
    ]


def _menu(app: App) -> Blocks:
    journal, now = app.journal, app.journal.work()
    earlier = [work for work in journal.earlier if work.adds_to(now)]
    name = re.sub(r"\W+", "-", app.download_name()).strip("-")
    return [
        blocks.text(f"Kept in '{app.state.name}'." if app.state else _ADVICE, "muted"),
        blocks.download(
            "Download the analysis",
            f"{name}.json",
            lambda: journal.document().text(),
            "Your choices as JSON, without the data",
        ),
        blocks.upload("Open a saved analysis…", partial(_open, app), ".json"),
        blocks.heading("Earlier analyses") if earlier else None,
        *(
            blocks.button(
                f"Go back {number}",
                partial(journal.restore, work),
                hint=f"You had {_done_in(work, now)}",
            )
            for number, work in enumerate(earlier, 1)
        ),
    ]


def _open(app: App, name: str, content: bytes) -> None:
    with naming("open", name):
        saved = app.journal.parse(content)
        saved.work.analysis.spec_for(app.analysis.whole_table)
    app.journal.adopt(saved)


def _differences(work: Work, now: Work) -> str:
    """The arguments in which two analyses differ: `partition and total`."""
    theirs, ours = vars(work.analysis.spec), vars(now.analysis.spec)
    names = [name for name in ours if ours[name] != theirs[name]]
    return listing([_WORDS.get(name, name.replace("_", " ")) for name in names], quote=False)


def _done_in(work: Work, now: Work) -> str:
    """What `work` has that is not on screen, to follow "You had"."""
    done = []
    if changed := _differences(work, now):
        done.append(f"changed the {changed}")
    if work.has_pins_beyond(now):
        done.append("pinned a model" if len(work.pins) == 1 else f"pinned {len(work.pins)} models")
    tries = now.sheet.after(work.sheet).tries
    if answered := [each for each in tries if tries[each] != now.sheet.tries.get(each)]:
        done.append(f"answered {counted(len(answered), 'question')}")
    return ", and ".join(done)


def banners(ui: Context) -> Blocks:
    app = ui.app
    return [_failure(app), _notice(app), _awaited_table(app) if app.data is None else _offer(app)]


def _failure(app: App) -> Block | None:
    if app.save_error is None:
        return None
    actions = [blocks.button("Try again", app.save)]
    if isinstance(app.save_error, ConflictError):
        actions = [
            blocks.button("Save mine", app.save, hint="The file's analysis is kept in the menu"),
            blocks.button("Load the file's", app.reload, hint="Yours is kept in the menu"),
        ]
    return blocks.note(f"Changes are not being saved. {app.save_error}", *actions, tone="error")


def _notice(app: App) -> Block | None:
    dismiss = blocks.button("Dismiss", partial(setattr, app.journal, "notice", None))
    return blocks.note(app.journal.notice, dismiss) if app.journal.notice else None


def _offer(app: App) -> Block | None:
    journal = app.journal
    if not journal.earlier:
        return None
    now = journal.work()
    offers = [(work, shown) for work, shown in journal.offers() if shown.adds_to(now)]
    if not offers:
        return None
    work, shown = offers[0]
    event = "you opened another table" if work.offered_after == "table" else "this cell ran again"
    text, label = f"Before {event}, you had {_done_in(shown, now)}.", "Bring it back"
    if work.offered_after == "call" and app.state and (changed := _differences(shown, now)):
        text = f"This call changes the {changed} saved in '{app.state.name}'."
        label = "Go back to the saved one"
    if not work.analysis.has_same_rows(app.analysis.whole_table):
        text += " The rows that you had excluded have moved, so it comes back without that."
    if older := len(offers) - 1:
        text += f" The Save menu has {counted(older, 'older version')} too."

    def dismiss() -> None:
        journal.withdraw(work for work, _ in offers)
        journal.record()

    return blocks.note(
        text,
        blocks.button(label, partial(journal.restore, shown, work), primary=True),
        blocks.button("Dismiss", dismiss, hint="It stays in the Save menu"),
    )


def _awaited_table(app: App) -> Block | None:
    if not (columns := app.journal.awaited_columns()):
        return None
    return blocks.note(
        f"Before this cell ran again, you were analysing {listing(columns)}. Open that table "
        "again to get your work back."
    )
